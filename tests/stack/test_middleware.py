import asyncio

import pytest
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
