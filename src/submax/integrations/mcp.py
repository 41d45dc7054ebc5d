"""An MCP server with two tools: the way back to what was cut, and reading a large file for a question."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

import submax
from submax.chat import expand

DEFAULT_BUDGET = 2000
_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def mcp_server(compressor: submax.Compressor, folders: Sequence[Path]) -> MCPServer:
    """With no folders, it offers only `submax_expand`."""
    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise submax.InputError(f"{missing[0]} is not a folder: give the folders that the agent may read")
    roots = [folder.resolve() for folder in folders]

    def submax_expand(
        id: Annotated[str, Field(description=expand.ID_DESCRIPTION)],
        query: Annotated[str, Field(description=expand.QUERY_DESCRIPTION)] = "",
    ) -> str:
        return expand.UNFILLED

    def submax_read(
        path: Annotated[str, Field(description="The file. A relative path starts at the first folder.")],
        query: Annotated[str, Field(description="The question that the file should answer.")],
        budget: Annotated[int, Field(description="The most tokens to return.", gt=0)] = DEFAULT_BUDGET,
    ) -> str:
        try:
            return _excerpt(compressor, _inside(roots, path), query, budget)
        except submax.SubmaxError as error:
            raise ToolError(str(error)) from error

    server = MCPServer("submax", version=submax.__version__, log_level="WARNING")
    server.add_tool(
        submax_expand, description=expand.DESCRIPTION, annotations=_READ_ONLY, structured_output=False
    )
    if roots:
        description = (
            "Read a large file, log, HTML page, DOCX or PDF for a question. Returns the passages that bear "
            f"on it, verbatim, with a mark at each gap. It reads only under: {', '.join(map(str, roots))}"
        )
        server.add_tool(submax_read, description=description, annotations=_READ_ONLY, structured_output=False)
    return server


def _excerpt(compressor: submax.Compressor, file: Path, query: str, budget: int) -> str:
    """The model is the only reader of the warnings, so they follow the text, inside the budget."""
    prepared = compressor.prepare(file)
    result = prepared.compress(query, budget=budget)
    if remarks := "".join(f"\n[{warning}]" for warning in result.warnings):
        result = prepared.compress(query, budget=max(budget - compressor.count(remarks), 1))
    return result.text + remarks


def _inside(roots: list[Path], path: str) -> Path:
    """The file, with every link followed. The error is the same whether or not a file outside exists."""
    with suppress(OSError, RuntimeError, ValueError):  # no such file, a loop of links, or no valid path
        real = (roots[0] / path).resolve(strict=True)
        if any(map(real.is_relative_to, roots)) and real.is_file():
            return real
    raise ToolError(f"{path!r:.200} is not a file under {', '.join(map(str, roots))}")
