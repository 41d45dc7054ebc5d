import asyncio
import re

import pytest
from chats import module
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from promises import count

import submax
from submax.integrations.langchain import SubmaxMiddleware

QUESTION = "What does a return ticket on the ferry cost?"


class Scripted(GenericFakeChatModel):
    """Gives the answers that it was made with, and notes what it was sent."""

    prompts: list = []  # noqa: RUF012 (pydantic copies it)

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *arguments, **options):
        self.prompts.append(messages)
        return super()._generate(messages, *arguments, **options)


def call(number, topic):
    return AIMessage("", tool_calls=[{"id": f"c{number}", "name": "guide", "args": {"topic": topic}}])


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_model_sees_short_results_and_the_state_keeps_them_whole(handbook, asynchronous):
    @tool(response_format="content_and_artifact")
    def guide(topic: str):
        """Look something up."""
        return handbook, {"page": 1}

    model = Scripted(messages=iter([call(1, "ferry"), call(2, "ferry"), "£18."]))
    middleware = SubmaxMiddleware(budget=120, threshold=100)
    agent = create_agent(model, [guide], system_prompt=handbook, middleware=[middleware])
    chat = {"messages": [HumanMessage(QUESTION)]}
    state = asyncio.run(agent.ainvoke(chat)) if asynchronous else agent.invoke(chat)

    system, question, _, first, _, repeated = model.prompts[-1]
    assert (system.text, question.text, repeated.text) == (handbook, QUESTION, handbook)
    assert "£18" in first.text
    assert count(first.text) <= 120
    assert model.prompts[-1][:4] == model.prompts[-2]
    assert state["messages"][2] == first.model_copy(update={"content": handbook})


def test_blocks_keep_their_shape(handbook):
    image = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
    document = f"<document>{handbook}</document>"
    blocks = [
        document,
        image,
        {"type": "text", "text": document, "cache_control": {"type": "ephemeral"}},
        QUESTION,
    ]
    model = Scripted(messages=iter(["£18."]))
    agent = create_agent(model, middleware=[SubmaxMiddleware(budget=120, threshold=100)])
    state = agent.invoke({"messages": [HumanMessage(blocks)]})
    sent = model.prompts[0][0].content
    assert count(sent[0]) <= 120
    assert sent[1:] == [image, blocks[2] | {"text": sent[0]}, QUESTION]
    assert state["messages"][0].content[2]["text"] == document


def test_bad_options_are_refused_at_once():
    with pytest.raises(submax.InputError):
        SubmaxMiddleware(ratio=20)
    with pytest.raises(TypeError, match="rate"):
        SubmaxMiddleware(rate=0.2)


@tool
def read(path: str):
    """Read a file."""
    return module(int(path))


def reading(count, content=""):
    return [
        AIMessage(content, tool_calls=[{"id": f"c{n}", "name": "read", "args": {"path": str(n)}}])
        for n in range(count)
    ]


def test_the_model_gets_back_what_the_window_cut():
    def replies():
        yield from reading(8)
        (identifier,) = re.findall(r"submax_expand id (\d+)", model.prompts[-1][2].text)
        yield AIMessage("", tool_calls=[{"id": "e", "name": "submax_expand", "args": {"id": identifier}}])
        yield "Done."

    model = Scripted(messages=replies())
    agent = create_agent(model, [read], middleware=[SubmaxMiddleware(window=3000, dedupe=True)])
    state = agent.invoke({"messages": [HumanMessage(QUESTION)]})
    assert model.prompts[-1][-1].text == state["messages"][2].text == module(0)
    assert all(sum(count(message.text) for message in prompt) < 3000 for prompt in model.prompts)


def test_old_arguments_are_cut_wherever_a_message_holds_them():
    arguments = {"path": "0", "note": module(99, 200)}
    block = {"type": "tool_use", "id": "w", "name": "read", "input": arguments}
    first = AIMessage([block], tool_calls=[{"id": "w", "name": "read", "args": arguments}])
    model = Scripted(messages=iter([first, *reading(5), "Done."]))
    create_agent(model, [read], middleware=[SubmaxMiddleware(window=4500)]).invoke({"messages": [QUESTION]})
    sent = model.prompts[-1][1]
    assert sent.content[0]["input"] == sent.tool_calls[0]["args"] != arguments


def test_signed_thinking_keeps_its_history():
    thinking = [{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}]
    model = Scripted(messages=iter([*reading(6, thinking), "Done."]))
    agent = create_agent(model, [read], middleware=[SubmaxMiddleware(window=3000)])
    with pytest.warns(UserWarning, match="signed thinking"):
        state = agent.invoke({"messages": [HumanMessage(QUESTION)]})
    assert model.prompts[-1] == state["messages"][:-1]
