"""`submax mcp`, through the official client."""

import asyncio
import os
import sys

import pytest
from chats import NEEDLE, QUESTION, prose
from mcp import Client, StdioServerParameters
from promises import count

import submax
from submax.integrations.mcp import mcp_server


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "harbour.txt").write_text(prose())
    (tmp_path / "notes-private").mkdir()
    (tmp_path / "notes-private" / "diary.txt").write_text(prose())
    (folder / "inner").symlink_to(folder / "harbour.txt")
    (folder / "outer").symlink_to(tmp_path / "notes-private")
    (folder / "loop").symlink_to(folder / "loop")
    return folder


def use(server, tool, **arguments):
    async def session():
        async with Client(server) as client:
            return (await client.list_tools()).tools, await client.call_tool(tool, arguments)

    tools, result = asyncio.run(session())
    return {tool.name: tool for tool in tools}, result.is_error, result.content[0].text


def test_the_command_reads_a_file_for_a_question(folder):
    arguments = ["-m", "submax", "mcp", "--mode", "fast", str(folder)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    tools, failed, text = use(server, "submax_read", path="inner", query=QUESTION, budget=60)
    assert (list(tools), failed) == (["submax_expand", "submax_read"], False)
    assert NEEDLE in text
    assert count(text) <= 60


def test_the_model_is_told_when_a_file_has_nothing_on_its_question(folder):
    server = mcp_server(submax.Compressor(), [folder])
    _, _, text = use(server, "submax_read", path="harbour.txt", query="quasar redshift", budget=60)
    assert text.endswith("\n[the query shares no word with the context]")
    assert count(text) <= 60


@pytest.mark.parametrize(
    "path",
    [
        "../notes-private/diary.txt",
        "outer/diary.txt",
        "{}-private/diary.txt",
        "loop",
        "loop/../outer/diary.txt",
        ".",
        "none",
        "a\0",
    ],
)
def test_nothing_outside_the_folders_is_read(folder, path):
    server = mcp_server(submax.Compressor("fast"), [folder])
    _, failed, text = use(server, "submax_read", path=path.format(folder), query=QUESTION)
    assert failed
    assert "is not a file under" in text


def test_with_no_folder_it_offers_only_the_way_back():
    tools, failed, text = use(mcp_server(submax.Compressor("fast"), []), "submax_expand", id="1")
    assert list(tools) == ["submax_expand"]
    assert tools["submax_expand"].description == submax.expand_tool("anthropic")["description"]
    assert not failed
    assert "did not go through submax" in text


def test_a_folder_that_is_missing_is_refused(tmp_path):
    with pytest.raises(submax.InputError, match="not a folder"):
        mcp_server(submax.Compressor("fast"), [tmp_path / "none"])
