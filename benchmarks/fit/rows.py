"""The questions that the networks learn from: public sets, and exercises that are made from their texts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.quality import tasks
from submax import Document
from submax.evaluation.rows import Row, shuffled
from submax.evaluation.words import words

_PASSAGES = 20
_HEADING = re.compile(r"(?m)^ *(?:\d[\d.]* +)?([A-Z][A-Za-z ,/&'-]{8,70})[.:?]? *\n")
_TURNS = ("Q: {}\nA: {}\n\n", "Customer: {}\nAgent: {}\n", "## {}\n\n{}\n\n", "{}\n{}\n\n")


class Source(NamedTuple):
    weight: float  # in the loss
    load: Callable[[Path], list[Row]]


def _train(name: str, most: int = 1000) -> Callable[[Path], list[Row]]:
    return lambda data: shuffled(tasks.read(f"{name}_train", data))[:most]


def _even(name: str) -> Callable[[Path], list[Row]]:
    return lambda data: tasks.rows(name, data, "even")


def _searches(data: Path) -> list[Row]:
    """Each Natural Question's passage among those that share the most rare words with the question."""
    rows, holders, random = _train("nq", 5000)(data), defaultdict(list), Random(0)
    for at, row in enumerate(rows):
        for word in set(words(f"{row.documents[0].title} {row.documents[0].text}")):
            holders[word].append(at)

    def among_rivals(row: Row) -> Row:
        scores = np.zeros(len(rows))
        for word in sorted(set(words(row.query))):
            scores[holders[word]] += np.log(len(rows) / (1 + len(holders[word])))
        close = (rows[at].documents[0] for at in np.argsort(-scores)[: 2 * _PASSAGES])
        rivals = [document for document in close if document.title != row.documents[0].title]
        documents = [*row.documents, *rivals[: _PASSAGES - 1]]
        return replace(row, documents=tuple(random.sample(documents, len(documents))))

    return [among_rivals(row) for row in rows[:1500]]


def _lookups(data: Path) -> Iterator[Row]:
    """A few words of a sentence as its query, as in plain search."""
    random = Random(0)
    for row in (row for name in ("multi_news", "pubmed", "qmsum") for row in _even(name)(data)):
        documents = (Document("\n\n".join(document.text for document in row.documents)[:12_000]),)
        sentences = [s for s in documents[0].text.split(". ") if 12 < len(s.split()) < 40 and "\n" not in s]
        for sentence in random.sample(sentences, min(len(sentences), 2)):
            long = [word for word in sentence.split() if len(word) > 4] or sentence.split()
            places = sorted(random.sample(range(len(long)), min(len(long), random.randint(1, 5))))
            yield Row(row.id, documents, " ".join(long[at] for at in places), evidence=(sentence,))


def _dialogues(data: Path) -> Iterator[Row]:
    """SQuAD as questions and replies, where a reply does not repeat its question's words.

    The query is another question about the same sentence, so it matches the turn before the answer.
    """
    random, articles = Random(0), defaultdict(lambda: defaultdict(list))
    for row in tasks.read("squad_train", data):
        articles[id(row.documents)][row.evidence].append(row.query)
    for questions in list(articles.values())[:150]:
        form, replies = random.choice(_TURNS), {}
        for evidence, asked in list(questions.items())[:80]:
            said = set(words(" ".join(asked)))
            kept = [
                w
                for w in evidence[0].split()
                if len(w) < 4 or not said & set(words(w)) or random.random() < 0.25
            ]
            replies[" ".join(kept).capitalize()] = asked
        documents = (Document("".join(form.format(asked[0], reply) for reply, asked in replies.items())),)
        twice = [(reply, asked[1]) for reply, asked in replies.items() if len(asked) > 1]
        yield from (Row("", documents, query, evidence=(reply,)) for reply, query in twice[:3])


def _sections(data: Path) -> Iterator[Row]:
    """Most of a heading's words as the query, and all that stands under it as the evidence."""
    random = Random(0)
    for name, most in (("help_pages", 200), ("contracts", 300), ("trials", 150)):
        for row in _train(name, most)(data):
            text = random.choice(row.documents).text
            sections = [(a[1], text[a.end() : b.start()]) for a, b in pairwise(_HEADING.finditer(text))]
            if sections := [(h, body) for h, body in sections if " " in h.strip() and 200 < len(body) < 1500]:
                heading, body = random.choice(sections)
                asked = [word for word in heading.lower().split() if random.random() < 0.85]
                query = " ".join(["What about", *asked, *random.sample(body.split(), 2)])
                yield Row(row.id, row.documents, query, evidence=(body,))


QUESTIONS = {
    "contracts": Source(1, _train("contracts")),
    "trials": Source(1, _train("trials")),
    "papers": Source(0.7, _train("papers")),
    "help_pages": Source(0.7, _train("help_pages")),
    "reports": Source(0.7, _train("reports")),
    "claims": Source(0.8, _train("claims")),
    "squad": Source(0.6, _train("squad")),
    "nq": Source(1.2, _searches),
    "cmrc": Source(0.15, _train("cmrc", 250)),
    "jsquad": Source(0.15, _train("jsquad", 250)),
    "hotpotqa": Source(2.5, _even("hotpotqa")),
    "2wiki": Source(1.2, _even("2wiki")),
    "musique": Source(0.7, _even("musique")),
    "nq20": Source(0.3, _even("nq20")),
    "xquad": Source(1, _even("xquad")),
    "qmsum": Source(0.3, _even("qmsum")),
    "lookups": Source(0.4, lambda data: list(_lookups(data))),
    "dialogues": Source(0.3, lambda data: list(_dialogues(data))),
    "sections": Source(0.4, lambda data: list(_sections(data))),
}
SUMMARIES = {name: Source(1, _even(name)) for name in ("pubmed", "multi_news", "vcsum")}
