"""The native layouts of HotpotQA, SQuAD and LongBench, rewritten in submax's own."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]

_LONGBENCH_SUMMARIES = ("dureader", "gov_report", "multi_news", "qmsum", "samsum", "vcsum")


def translate(record: Record) -> Iterator[Record]:
    """The rows in one record. A whole SQuAD file is one record."""
    if "supporting_facts" in record:
        yield _hotpot(record)
    elif "data" in record and "context" not in record and "documents" not in record:
        for article in record["data"]:
            yield from translate(article)
    elif "paragraphs" in record:
        for paragraph in record["paragraphs"]:
            yield from (_squad(question | {"context": paragraph["context"]}) for question in paragraph["qas"])
    elif isinstance(record.get("answers"), dict):
        yield record | {"answers": record["answers"]["text"]}
    elif "input" in record and "context" in record:
        yield _longbench(record)
    else:
        yield record


def _hotpot(record: Record) -> Record:
    paragraphs = _pairs(record["context"], "title", "sentences")
    sentences = dict(paragraphs)
    return (
        record
        | {
            "documents": [
                {"title": title, "text": " ".join(map(str.strip, text))} for title, text in paragraphs
            ],
            "evidence": [  # a few of the published labels point past the end of their paragraph
                sentence
                for title, number in _pairs(record["supporting_facts"], "title", "sent_id")
                for sentence in sentences.get(title, [])[number : number + 1]
            ],
        }
    )


def _pairs(value: Any, first: str, second: str) -> list[tuple[Any, Any]]:
    """The authors' files list pairs, where Hugging Face's have two columns."""
    pairs = zip(value[first], value[second], strict=True) if isinstance(value, dict) else value
    return [(left, right) for left, right in pairs]


def _squad(question: Record) -> Record:
    return question | {"answers": [answer["text"] for answer in question["answers"]]}


def _longbench(record: Record) -> Record:
    task = str(record.get("dataset", "")).removesuffix("_e")  # LongBench-E has the same tasks
    row = record | {"query": record["input"], "lang": record.get("language"), "longbench_task": task}
    if task in _LONGBENCH_SUMMARIES:
        return row | {"summary": record["answers"][0], "answers": []}
    return row
