"""Text to time on. A supply never gives the same text twice, so no cache can flatter a figure."""

import ast
import json
import re
import sysconfig
from collections.abc import Callable, Iterator
from itertools import chain, count
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import toktok

from benchmarks.common import novel
from benchmarks.generated.words import ADJECTIVES, NOUNS, filler, name
from submax.evaluation.loading import read_rows

_HAN = "\u4e00-\u9fff"
_ATOM = re.compile(rf"(?:[{_HAN}]|[^\s{_HAN}]+)\s*")
_TOPIC = re.compile(rf"[{_HAN}]{{4}}|[^\W\d_]{{5,20}}")
_BLANK_LINE = re.compile(r"(?<=\n\n)(?!\n)")


class Sample(NamedTuple):
    text: str
    query: str
    tokens: int


class Supply:
    """Successive texts made of whole `blocks`, each with a query on words that it holds."""

    def __init__(self, blocks: Iterator[str], join: Callable[[list[str]], str] = "".join) -> None:
        self._blocks, self._join, self._random = blocks, join, Random(0)

    def take(self, tokens: int, repeats: int) -> list[Sample]:
        return [self._next(tokens) for _ in range(repeats)]

    def _next(self, tokens: int) -> Sample:
        blocks = []
        while tokens > 0:
            blocks.append(next(self._blocks))
            tokens -= count_tokens(blocks[-1])
        text = self._join(blocks)
        start = self._random.randrange(max(1, len(text) - 1000))
        topics = list(dict.fromkeys(_TOPIC.findall(text, start, start + 1000)))[1:5]
        return Sample(text, f"What is said of {' and '.join(topics)}?", count_tokens(text))


def count_tokens(text: str) -> int:
    return toktok.batch_count([text], "o200k_base", threads=1)[0]


def english(data: Path | None, *, real: bool = True) -> Supply:
    """War and Peace while it lasts, unless not `real`, and then new text remixed from it."""
    text = _prose(data)
    return Supply(chain(_BLANK_LINE.split(text) if real else (), _remix(text)))


def paragraphs(data: Path | None) -> Supply:
    """Remixed text with a paragraph to a line. A chat would keep ragged lines, as it does records."""
    return Supply(" ".join(paragraph.split()) + "\n\n" for paragraph in _remix(_prose(data)))


def kinds(data: Path | None, files: list[Path]) -> Iterator[tuple[str, Supply]]:
    yield "English", english(data)
    if data and (paths := [*data.glob("people_daily.jsonl*"), *data.glob("vcsum.jsonl*")]):
        yield "Chinese", _lines("\n".join(row.documents[0].text for path in paths for row in read_rows(path)))
    yield "Markdown", Supply(_markdown(_remix(_prose(data))))
    yield "JSON", Supply(_records(), lambda records: "[\n" + ",\n".join(records) + "\n]")
    yield "Code", Supply(_definitions())
    yield "Logs", Supply(_log_lines(data))
    for path in files:
        yield path.name, _lines(path.read_text("utf-8"))


def _prose(data: Path | None) -> str:
    random = Random(0)
    return novel(data) or "".join(
        " ".join(filler(random) for _ in range(random.randint(1, 6))) + "\n\n" for _ in range(2000)
    )


def _lines(text: str) -> Supply:
    """The lines or, where they are long, the Chinese sentences of `text`, and then remixed ones."""
    texts = chain([text], _remix(text))
    return Supply(part for whole in texts for part in re.split(r"(?<=[\n。])", whole))


def _remix(text: str) -> Iterator[str]:
    """Endless paragraphs from walks through `text` that often jump to another use of the word at hand.

    The vocabulary and the phrases are the text's own, but hardly a sentence is.
    """
    atoms, ids, random = np.array(_ATOM.findall(text), object), {}, np.random.default_rng(0)
    words = np.array([ids.setdefault(atom, len(ids)) for atom in atoms])
    uses, totals = np.argsort(words), np.bincount(words)
    firsts = np.cumsum(totals) - totals
    while True:
        walks = [random.integers(len(atoms), size=200)]
        for _ in range(1000):
            word = words[walks[-1]]
            elsewhere = uses[firsts[word] + random.integers(totals[word])]
            walks.append((np.where(random.random(len(word)) < 0.4, elsewhere, walks[-1]) + 1) % len(atoms))
        yield from _BLANK_LINE.split("".join(atoms[np.transpose(walks).ravel()]))


def _markdown(paragraphs: Iterator[str]) -> Iterator[str]:
    random = Random(0)

    def line() -> str:
        return " ".join(next(paragraphs).split())

    while True:
        key, noun = random.choice(ADJECTIVES), random.choice(NOUNS)
        yield f"{'#' * random.randint(1, 3)} The {key} {noun} of {name(random)}\n\n"
        yield f"{line()} See [the **{noun}**](https://example.com/{key}/{noun}).\n\n"
        yield f"- {line()}\n  - {filler(random)}\n- {filler(random)}\n\n"
        rows = (f"| {name(random)} | {random.choice(NOUNS)} | {random.randrange(9999)} |\n" for _ in range(4))
        yield f"| Place | Item | Count |\n|---|---|---|\n{''.join(rows)}\n"
        yield f"```python\n{noun} = load({key!r}, limit={random.randrange(999)})\nprint({noun})\n```\n\n"
        yield f"{line()}\n\n"


def _records() -> Iterator[str]:
    random = Random(0)
    for number in count():
        yield json.dumps(
            {
                "id": number,
                "name": f"{random.choice(ADJECTIVES)} {random.choice(NOUNS)}",
                "price": random.randrange(100_000) / 100,
                "tags": random.sample(NOUNS, 3),
                "seller": {"town": name(random), "verified": random.random() < 0.5},
                "description": filler(random),
            },
            indent=2,
        )


def _definitions() -> Iterator[str]:
    """The shorter functions and classes of Python's own library, and then of the installed packages."""
    roots = (Path(sysconfig.get_path(place)) for place in ("stdlib", "purelib"))
    for path in (path for root in roots for path in sorted(root.rglob("*.py"))):
        if {"test", "tests", "encodings"}.isdisjoint(path.parts):
            lines = path.read_text("utf-8", "replace").split("\n")
            try:
                module = ast.parse("\n".join(lines))
            except (SyntaxError, ValueError):
                continue
            for node in module.body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.end_lineno - node.lineno < 150:
                    yield "\n".join(lines[node.lineno - 1 : node.end_lineno]) + "\n\n\n"


def _log_lines(data: Path | None) -> Iterator[str]:
    """Loghub's lines, or a few made-up ones, and then the same again with other digits."""
    random = Random(0)
    lines = (
        [line for path in sorted(data.glob("logs/*.log")) for line in path.open(encoding="utf-8")]
        if data
        else []
    )
    lines = lines or [
        f"2026-03-14 09:26:53 {level} {noun}: request 40817 from 10.0.3.41 took 212 ms\n"
        for level, noun in zip(random.choices(["INFO", "WARN"], k=len(NOUNS)), NOUNS, strict=True)
    ]
    yield from lines
    while True:
        yield from (re.sub(r"\d\b", lambda _: str(random.randrange(10)), line) for line in lines)
