"""Chats in every format, and bulky texts to put in them."""

import json
import random

SUBJECTS = ["ferry", "keeper", "harbour", "nurse", "puffin", "turbine", "baker", "surveyor", "hostel"]
VERBS = ["inspected", "painted", "measured", "described", "replaced", "ignored", "praised", "sold"]
NEEDLE = "The zeppelin is moored at Quillfeather Quay."
QUESTION = "Where is the zeppelin moored?"


def prose(sentences=400, seed=0):
    """Filler of about 14 tokens a sentence, with `NEEDLE` in the middle."""
    pick = random.Random(seed)
    filler = [
        f"The {pick.choice(SUBJECTS)} {pick.choice(VERBS)} {pick.randrange(2, 900)} crates near the "
        f"{pick.choice(SUBJECTS)} in {pick.randrange(1800, 2000)}."
        for _ in range(sentences)
    ]
    filler[sentences // 2] = NEEDLE
    return "\n\n".join(" ".join(filler[at : at + 5]) for at in range(0, sentences, 5))


def completions(question, *uses):
    """A user's question, then for each use `(tool, arguments, result)` a call and its result."""
    messages = [{"role": "user", "content": question}]
    for number, (tool, arguments, result) in enumerate(uses):
        function = {"name": tool, "arguments": json.dumps(arguments)}
        call = {"id": f"call_{number}", "type": "function", "function": function}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return messages


def responses(question, *uses):
    items = [{"role": "user", "content": [{"type": "input_text", "text": question}]}]
    for number, (tool, arguments, result) in enumerate(uses):
        call = {"call_id": f"call_{number}"}
        items.append({"type": "function_call", **call, "name": tool, "arguments": json.dumps(arguments)})
        items.append({"type": "function_call_output", **call, "output": result})
    return items


def anthropic(question, *uses):
    messages = [{"role": "user", "content": question}]
    for number, (tool, arguments, result) in enumerate(uses):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": arguments}
        block = {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": [{"type": "text", "text": result}],
        }
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [block]}]
    return messages


def result_of(message):
    """The text of a tool's result, in any shape."""
    if "parts" in message:
        return message["parts"][0]["functionResponse"]["response"]["output"]
    content = message.get("output") or message["content"]
    return (
        content
        if isinstance(content, str)
        else content[0].get("toolResult", content[0])["content"][0]["text"]
    )


def gemini(question, *uses):
    contents = [{"role": "user", "parts": [{"text": question}]}]
    for tool, arguments, result in uses:
        contents.append({"role": "model", "parts": [{"functionCall": {"name": tool, "args": arguments}}]})
        response = {"name": tool, "response": {"output": result}}
        contents.append({"role": "user", "parts": [{"functionResponse": response}]})
    return contents


def bedrock(question, *uses):
    messages = [{"role": "user", "content": [{"text": question}]}]
    for number, (tool, arguments, result) in enumerate(uses):
        call = {"toolUseId": f"use_{number}"}
        messages.append(
            {"role": "assistant", "content": [{"toolUse": {**call, "name": tool, "input": arguments}}]}
        )
        messages.append(
            {"role": "user", "content": [{"toolResult": {**call, "content": [{"text": result}]}}]}
        )
    return messages


def ollama(question, *uses):
    messages = [{"role": "user", "content": question}]
    for tool, arguments, result in uses:
        messages.append(
            {"role": "assistant", "tool_calls": [{"function": {"name": tool, "arguments": arguments}}]}
        )
        messages.append({"role": "tool", "tool_name": tool, "content": result})
    return messages


SHAPES = [completions, responses, anthropic, gemini, bedrock, ollama]


def module(seed, lines=60):
    """A file as a coding agent's tool shows it, of about 12 tokens a line."""
    pick = random.Random(seed)
    return "\n".join(
        f"{n}\t{pick.choice(SUBJECTS)}_{seed}_{n} = {pick.choice(VERBS)}({pick.randrange(999)})"
        for n in range(1, lines + 1)
    )


def reads(count, lines=60):
    """Uses of a tool that each read another file."""
    return [("read", {"path": f"src/m{seed}.py"}, module(seed, lines)) for seed in range(count)]
