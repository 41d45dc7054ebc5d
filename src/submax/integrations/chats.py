"""What the adapters for chats share."""

from typing import TypedDict

from submax import Compressor, compress_messages
from submax.chat.policy import Exempt, Tools
from submax.options import Mode


class ChatOptions(TypedDict, total=False):
    """The options of `compress_messages`."""

    ratio: float | None
    budget: int | None
    threshold: int
    floor: int | None
    exempt: Exempt
    drop_records: Tools
    cut_code: Tools
    cut_user_text: bool
    fold: bool
    compressor: Compressor | Mode


def checked(options: ChatOptions) -> ChatOptions:
    """Refuse bad options now, and not in the middle of someone's chat."""
    compress_messages([], **options)
    return options
