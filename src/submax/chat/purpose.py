"""What a call is for, as far as its name and its arguments tell. A wrong guess only leaves a result whole."""

import re
from collections.abc import Iterator

from submax.chat.calls import ToolCall, values

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PATH_KEYS = frozenset(["file", "files", "filename", "filenames", "filepath", "path", "paths"])
_COMMAND_KEYS = frozenset(["args", "argv", "cmd", "code", "command", "commands", "input", "script"])
_READING = frozenset(["cat", "content", "contents", "download", "fetch", "get", "head", "load", "open"]) | {
    "read",
    "reader",
    "show",
    "tail",
    "view",
    "viewer",
}
_INSTRUCTING = re.compile(
    r"skill|instruction|guideline|playbook|runbook|procedure|polic(?:y|ies)|rules?\b|prompts?\b|memor(?:y|ies)"
)
_INSTRUCTION_FILE = re.compile(r"(?:SKILL|AGENTS|CLAUDE|GEMINI|CONTRIBUTING)\.md\b")
_INSTRUCTION_TEXT = re.compile(
    r"""\A\s*+---\r?\n(?:.*+\n){0,8}?description:                          # the front matter of a skill
      | \A\s*+(?:<[\w-]*(?:skill|instructions|rules)|You\ are\ |You\ must\ )
      | ^\#+\ (?:\w+\ ){0,2}(?:Instructions|Rules|Guidelines)\b""",
    re.VERBOSE | re.MULTILINE,
)
_URL = re.compile(r"\b(?:https?|wss?)://\S*")
_PROGRAM = re.compile(r"(?:^|[;&|]) *+(?:(?:cd|python3?|node|bash|sh|ruby) ++(?!-)\S++|\./\S++)")
_FILE_NAME = re.compile(r"[\w*]\.[a-z][a-z\d]{0,5}(?![\w.(@])|(?<![^\s'\"])(?:[.~]{0,2}/|\.)[\w.]")
_PRINTS_FILE = re.compile(
    r"""(?<![\w./-])(?:cat|bat|nl|tac|less|more|head|tail|zcat|Get-Content|type)
          (?:[ \t]++(?:[-+][\w=+-]*+|\d++\b))*+[ \t]++(?:<[ \t]*+)?[^\s|;&<>)]   # options, then an operand
      | (?<![\w./-])(?:sed|awk|jq|yq)(?:[ \t]++-[\w-]++)*+
          [ \t]++(?:'[^']*+'|"[^"]*+"|[^\s|;&]++)[ \t]++[^\s|;&>)-]              # a script, then an operand
      | \bxargs\ +cat\b | \bgit\ +(?:cat-file|show\ +\S*:) | \bopen\( | \bread_text\( | \breadFile""",
    re.VERBOSE,
)
_GREP = re.compile(r"(?<![\w./-])(?:[efz]?grep|rg|ag|ack|findstr|Select-String) (?!-\w*v)")
_OPENING = 2_000


def names_file(call: ToolCall) -> bool:
    """Whether the call names a file, other than a program to run, so that its result may be its text."""
    for key, text in _arguments(call.arguments):
        words = _words(key)
        if not _PATH_KEYS.isdisjoint(words) or text.startswith("file:"):
            return True
        is_command = not _COMMAND_KEYS.isdisjoint(words)
        operands = _PROGRAM.sub("", text[:_OPENING]) if is_command and key != "input" else text[:_OPENING]
        if (is_command or " " not in text) and _FILE_NAME.search(_URL.sub("", operands)):
            return True
    return reads_in_shell(call)


def reads_file(call: ToolCall) -> bool:
    """Whether the call reads a file, whose text an edit may have to quote exactly."""
    names = [call.name, *(text for text in values(call.arguments) if text.replace("-", "_").isidentifier())]
    reading = any(not _READING.isdisjoint(_words(name)) for name in names)
    return (reading and names_file(call)) or reads_in_shell(call)


def searches(call: ToolCall) -> bool:
    """Whether the call lists the lines that match a pattern, each of which is then an answer."""
    return "grep" in call.name.lower() or bool(_GREP.search(command_of(call)))


def reads_in_shell(call: ToolCall) -> bool:
    return bool(_PRINTS_FILE.search(command_of(call)))


def command_of(call: ToolCall) -> str:
    """The shell command or the program that a call runs, if any."""
    return " ".join(text for key, text in _arguments(call.arguments) if key.lower() in _COMMAND_KEYS)


def gives_instructions(call: ToolCall, result: str) -> bool:
    """Whether a result is a skill, or other instructions of which the model must follow every one."""
    arguments = list(_arguments(call.arguments))
    names = [call.name, *(text for key, text in arguments if "tool" in key.lower())]
    return bool(
        _INSTRUCTING.search(" ".join(word for name in names for word in _words(name)))
        or any("skill" in key.lower() or _INSTRUCTION_FILE.search(text) for key, text in arguments)
        or _INSTRUCTION_TEXT.search(result, 0, _OPENING)
    )


def _words(name: str) -> list[str]:
    """The words of a name in snake, kebab or camel case."""
    return [word.lower() for word in _WORD.findall(name)]


def _arguments(data: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string among the arguments, at any depth, with the key that it stands under."""
    if isinstance(data, dict):
        for name in sorted(data):
            yield from _arguments(data[name], str(name))
    elif isinstance(data, list | tuple):
        for item in data:
            yield from _arguments(item, key)
    elif isinstance(data, str):
        yield key, data
