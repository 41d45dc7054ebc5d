"""Keep the sentences that matter, verbatim, inside a hard token budget."""

from importlib import import_module
from typing import TYPE_CHECKING

from submax.errors import BudgetError, InputError, ModelError, SubmaxError

if TYPE_CHECKING:
    from submax.chat.calls import ToolCall
    from submax.chat.chats import ChatResult
    from submax.chat.expand import expand_tool
    from submax.chat.messages import compress_chat, compress_messages
    from submax.compressor import Compressor, compress
    from submax.core.models.protocols import Encoder, Reranker
    from submax.core.selection.arrays import Selection, select
    from submax.decisions import Decision, KeptDocument, Span
    from submax.document import Document
    from submax.files.read import read
    from submax.options import Every, Keep, Kind, Mode, Weights
    from submax.prepared import Prepared
    from submax.result import Result

__version__ = "0.2.0"
__all__ = [
    "BudgetError",
    "ChatResult",
    "Compressor",
    "Decision",
    "Document",
    "Encoder",
    "Every",
    "InputError",
    "Keep",
    "KeptDocument",
    "Kind",
    "Mode",
    "ModelError",
    "Prepared",
    "Reranker",
    "Result",
    "Selection",
    "Span",
    "SubmaxError",
    "ToolCall",
    "Weights",
    "compress",
    "compress_chat",
    "compress_messages",
    "expand_tool",
    "read",
    "select",
]

# Names load on first use, so that `submax --help` does not wait for Numba.
_HOMES = {
    "ChatResult": "chat.chats",
    "Compressor": "compressor",
    "Decision": "decisions",
    "Document": "document",
    "Encoder": "core.models.protocols",
    "Every": "options",
    "Keep": "options",
    "KeptDocument": "decisions",
    "Kind": "options",
    "Mode": "options",
    "Prepared": "prepared",
    "Reranker": "core.models.protocols",
    "Result": "result",
    "Selection": "core.selection.arrays",
    "Span": "decisions",
    "ToolCall": "chat.calls",
    "Weights": "options",
    "compress": "compressor",
    "compress_chat": "chat.messages",
    "compress_messages": "chat.messages",
    "expand_tool": "chat.expand",
    "read": "files.read",
    "select": "core.selection.arrays",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'submax' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"submax.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
