"""Few-shot examples: runs of lines that repeat one pattern of labels, such as "Q:" and "A:"."""

import re
from collections import Counter
from itertools import pairwise

from submax.formats.writing.labels import Label
from submax.formats.writing.shapes import Survey

LONGEST_EXAMPLE = 8000
"""Characters. What is longer is a section that happens to have a label, unless the caller names the kind."""

QUESTIONS = frozenset(
    """q question query problem frage pregunta pergunta domanda
    вопрос 问 问题 問題 質問 질문 سؤال प्रश्न คำถาม""".split()  # noqa: SIM905
)
_OPENERS = QUESTIONS | {"example", "input", "instruction", "prompt"}
ANSWERS = frozenset(
    """a answer output response solution completion label sentiment category translation sql
    antwort respuesta resposta réponse risposta ответ 答 答案 回答 답변 جواب उत्तर คำตอบ""".split()  # noqa: SIM905
)
_BODIES = frozenset(["body", "content", "description", "excerpt", "page_content", "snippet", "text"])
_SECTION_END = re.compile(rb" #|P")
_PARAGRAPH, _LINE = re.compile(rb"[^ ]+"), re.compile(rb"[^ ]\.*")


def find_examples(lines: Survey, labels: list[Label], named: bool) -> list[range]:
    """The lines of each example. If the caller `named` the kind, examples need no labels."""
    opener = _opener(lines.shapes, labels)
    if opener is None:
        return _unlabelled(lines.shapes) if named else []
    heads = [at for at, label in enumerate(labels) if label.name.lower() == opener]
    examples = []
    for head, following in pairwise([*heads, len(labels)]):
        last = labels[following].line if following < len(labels) else len(lines.shapes)
        answers = [label for label in labels[head:following] if label.name.lower() in ANSWERS]
        section_end = _SECTION_END.search(lines.shapes, max([labels[head], *answers]).line, last)
        examples.append(range(labels[head].line, section_end.start() if section_end else last))
    if len(examples) > 1:
        examples[-1] = _like_the_others(lines.shapes, examples)
    if named:
        return examples
    examples = [e for e in examples if lines.shapes.find(b"P", e.start, e.stop) < 0]  # or the page is lost
    sizes = {e: size for e in examples if (size := lines.ends[e[-1]] - lines.starts[e[0]]) <= LONGEST_EXAMPLE}
    asks = opener in QUESTIONS or any(label.name.lower() in ANSWERS for label in labels)
    return list(sizes) if asks or 2 * sum(sizes.values()) > lines.ends[-1] - lines.starts[0] else []


def find_field_headers(lines: Survey, labels: list[Label]) -> dict[int, int]:
    """If the labels open documents, as "Source:" and "Title:" do, where the fields of each end."""
    if any(label.name.lower() in _OPENERS or label.name.lower() in ANSWERS for label in labels):
        return {}
    by_line, ends, bodies = {label.line: label for label in labels}, {}, 0
    opener = _opener(lines.shapes, labels)
    heads = [label.line for label in labels if label.name.lower() == opener]
    for first, stop in pairwise([*heads, len(lines.shapes)]):
        last = first
        while last + 1 in by_line and last + 1 < stop:
            last += 1
        named = last > first and by_line[last].name.lower() in _BODIES
        below = lines.shapes[last + 1 : stop].rstrip(b" =")
        ends[first] = lines.ends[last] if below and not named else by_line[last].end
        bodies += named or (below.startswith(b" ") and last + 2 not in by_line)
    return ends if 2 * bodies > len(heads) else {}


def _opener(shapes: bytearray, labels: list[Label]) -> str | None:
    """The label that starts each example."""
    counts = Counter(label.name.lower() for label in labels)  # in order of first use
    if answer := max((name for name in counts if name in ANSWERS), key=counts.__getitem__, default=None):
        answers = counts[answer]
        for name, count in counts.items():
            if name == answer:
                break
            if (name in _OPENERS and count >= answers) or (answers > 1 and 0 <= count - answers <= 1):
                return name
    repeated = [name for name, count in counts.items() if count > 1]
    if known := next((name for name in repeated if name in _OPENERS), None):
        return known
    # Any other labels must come in blocks, or they are speakers who take turns.
    if len(repeated) > 1 and counts[repeated[0]] - counts[repeated[1]] in (0, 1):
        later = [label for label in labels if counts[label.name.lower()] > 1][1:]
        if all((shapes[label.line - 1] in b" =") == (label.name.lower() == repeated[0]) for label in later):
            return repeated[0]
    return None


def _like_the_others(shapes: bytearray, examples: list[range]) -> range:
    """The last example, which nothing closes: if the others have n paragraphs each, so has it."""
    sizes = {len(_PARAGRAPH.findall(shapes, example.start, example.stop)) for example in examples[:-1]}
    last = examples[-1]
    if len(sizes) > 1:
        return last
    ends = [paragraph.end() for paragraph in _PARAGRAPH.finditer(shapes, last.start, last.stop)]
    return range(last.start, ends[: sizes.pop()][-1])


def _unlabelled(shapes: bytearray) -> list[range]:
    block = _PARAGRAPH if b" " in shapes.strip() else _LINE
    return [range(*found.span()) for found in block.finditer(shapes)]
