"""Tagged prompts, few-shot prompts, transcripts, and whole prompts in one string."""

import json
import re
from xml.etree import ElementTree

import pytest
from promises import compress

import submax
from submax.formats.writing.tags import DEEPEST

FACT, QUESTION = "The zeppelin moors at Kestrel Point.", "Where does the zeppelin moor?"
RATIOS = [0.15, 0.3, 0.6]


@pytest.fixture
def passages(filler):
    texts = [" ".join(filler(12, 12 * n)) for n in range(6)]
    texts[4] = texts[4].replace("day 53.", f"day 53. {FACT}")
    return texts


def pinned(context, query=None, **options):
    decisions = compress(context, query, ratio=0.5, mode="fast", **options).explain()
    return " ".join(decision.text for decision in decisions if decision.reason == "pinned")


WRAPPERS = {
    "attribute": '<document id="{n}" title="Log {n}">\n{text}\n</document>',
    "child": "<document>\n<source>Log {n}</source>\n<content>\n{text}\n</content>\n</document>",
    "one line": "<doc><title>Log {n}</title><date>May</date>{text}</doc>",
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("ratio", RATIOS)
@pytest.mark.parametrize("kind", [None, "tagged"])
def test_tags_stay_balanced_and_all_outside_them_is_kept(passages, wrapper, ratio, kind):
    documents = "\n".join(WRAPPERS[wrapper].format(n=n, text=text) for n, text in enumerate(passages))
    before, after = "We run an airfield. Stay polite.\n\n", f"\n\nNo guesses.\n{QUESTION}"
    text = compress(f"{before}<documents>\n{documents}\n</documents>{after}", ratio=ratio, kind=kind).text
    assert text.startswith(before)
    assert text.endswith(after)
    shown = [
        ElementTree.tostring(d, "unicode") for d in ElementTree.fromstring(text[len(before) : -len(after)])
    ]
    assert all(re.search(r"Log \d", document) for document in shown)
    assert any(FACT in document and "Log 4" in document for document in shown)


def test_the_outside_is_kept_with_a_query_too_and_a_tag_that_it_mentions_is_text(passages):
    outside = "Use the <context> tag. Some words."
    assert (
        pinned(f"{outside} <context>{' '.join(passages)}</context> Thanks.", "rope") == f"{outside} Thanks."
    )


def test_tagged_instructions_and_questions_are_not_documents(passages):
    context = f"<context>{' '.join(passages)}</context>"
    text = f"<instructions>Be brief.</instructions>\n{context}\n<question>{QUESTION}</question>"
    assert pinned(text) == f"Be brief. {QUESTION}"
    assert FACT in compress(text, budget=60).text


def test_a_document_that_ends_inside_a_fence_still_closes(passages):
    text = "\n".join(f"<doc>\n{passage}\n```\ncut off\n</doc>" for passage in passages)
    shown = compress(text, QUESTION, ratio=0.2, mode="fast").text
    assert any(FACT in document.text for document in ElementTree.fromstring(f"<all>{shown}</all>"))


def test_tags_nest_up_to_a_limit(passages):
    def nested(depth):
        return "<a>\n" * depth + " ".join(passages) + "\n</a>" * depth

    shown = compress(nested(DEEPEST), ratio=0.8, mode="fast").text
    assert shown.count("<a>") == shown.count("</a>") == DEEPEST
    with pytest.raises(submax.InputError, match=f"limit of {DEEPEST}"):
        submax.compress(nested(DEEPEST + 1), ratio=0.8, mode="fast")


SHOTS = {
    "reasoning": ("Question: {a}\nLet's think step by step\n{b}\nThe answer is {n}", "\n\n"),
    "no blank lines": ("Q: {a}\nA: {b}", "\n"),
    "paragraphs": ("Input: {a}\n\nOutput: {b}\n\nSo it is {n}.", "\n\n"),
    "own labels": ("English: {a}\nPirate: {b}", "\n\n"),
    "context first": ("Passage: {a}\nQuestion: Who? Why?\nAnswer: {b}", "\n\n"),
    "headings": ("### Example {n}\n{a}\n\n{b}", "\n\n"),
    "code": ("Question: {a}\nAnswer:\n```python\n# add\n\nprint({n})\n```", "\n\n"),
    "tags": ("<example>\n<q>{a}</q>\n<a>{b}</a>\n</example>", "\n"),
    "Chinese": ("问题：第{n}个是什么。请说明。\n答案：是{n}。很简单。", "\n\n"),
}


def shots(form, filler):
    return [
        form.format(n=n, a=" ".join(filler(2, 4 * n)), b=" ".join(filler(2, 4 * n + 2))) for n in range(10)
    ]


@pytest.mark.parametrize("name", SHOTS)
def test_an_example_is_kept_or_dropped_whole(filler, units, name):
    examples = shots(SHOTS[name][0], filler)
    prompt = SHOTS[name][1].join(examples)
    assert units(prompt) == examples
    text = compress(prompt, "kettle", ratio=0.4, mode="fast").text
    omitted = sum(map(int, re.findall(r"(\d+) examples? omitted", text)))
    assert 0 < omitted == sum(example not in text for example in examples) < 10


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("reasoning", "Question: Who lost an anvil?\nLet's think step by step"),
        ("no blank lines", "Q: Who lost an anvil?\nA:"),
        ("own labels", "English: I lost an anvil.\nPirate:"),
        ("context first", "Passage: I lost an anvil.\nQuestion: Who?\nAnswer:"),
    ],
)
def test_the_unanswered_example_is_the_question(filler, units, name, last):
    examples = shots(SHOTS[name][0], filler)
    prompt = SHOTS[name][1].join(["Answer like the following examples.", *examples, last])
    assert units(prompt)[1:11] == examples
    assert pinned(prompt).split() == ["Answer", "like", "the", "following", "examples.", *last.split()]


def test_the_caller_can_name_examples_or_pass_units(filler, units):
    examples = shots("{a}\n=> {b}", filler)
    assert units("\n\n".join(examples), "examples") == examples
    assert units([f" {example}\n" for example in examples], "unit") == examples
    assert {d.text for d in compress(examples, ratio=0.4, kind="unit", mode="fast").documents} < set(examples)


TURNS = {
    "plain": "{name}: {speech}\n",
    "bold": "**{name}:** {speech}\n\n",
    "timed": "[00:{n:02}:10] {name} (guest): {speech}\n",
    "own line": "{name}  {n}:05\n{speech}\n\n",
    "paragraphs": "{name}:\n{speech}\n\n- And a point.\n\n",
    "Chinese": "{name}：{speech}\n",
    "dated": "12/03/2024, 10:{n:02} - {name}: {speech}\n",
    "dated in brackets": "[3/12/24, 9:{n:02}:10 PM] {name}: {speech}\n",
}


@pytest.mark.parametrize("form", TURNS)
@pytest.mark.parametrize("ratio", RATIOS)
@pytest.mark.parametrize("kind", [None, "transcript"])
def test_kept_speech_keeps_its_speaker(filler, form, ratio, kind):
    names = ["讲者1", "讲者2"] if form == "Chinese" else ["Chair", "Project Manager", "Speaker 3"]
    turns = [
        TURNS[form].format(name=names[n % len(names)], n=n, speech=" ".join(filler(4, 4 * n)))
        for n in range(20)
    ]
    text = compress("".join(turns), "kettle", ratio=ratio, mode="fast", kind=kind).text
    days = list(re.finditer(r"day (\d+)\.", text))
    assert days
    for day in days:
        assert re.findall("|".join(names), text[: day.start()])[-1] == names[int(day[1]) // 4 % len(names)]


def test_notes_in_an_article_are_not_speakers(passages):
    text = "\n\n".join(f"Note: this is part {n}.\n\n{passage}" for n, passage in enumerate(passages))
    assert "Note:" not in compress(text, QUESTION, budget=16).text


def test_labels_in_a_manual_are_neither_speakers_nor_examples(passages, filler, units):
    sections = [
        f"## Part {n}\n\nExtends: x\n\n{text}\n\nExample: see above.\n\nSince: May"
        for n, text in enumerate(passages)
    ]
    assert {*filler(72), "Extends: x"} <= set(units("\n\n".join(sections)))


@pytest.mark.parametrize(
    ("opening", "closing", "separator"),
    [
        ("Answer the question using the passages below.", f"Question: {QUESTION}\nAnswer:", "\n\n"),
        ("You are a careful assistant.\nDo not guess.", QUESTION, "\n\n"),
        ("Read the following text.", f"{QUESTION} Be brief.", "\n"),
        ("Use this text.", f"Question: {QUESTION}", " "),
        ("Beantworte die Frage anhand der Texte.", f"Frage: {QUESTION}", "\n\n"),
        ("", QUESTION, "\n\n"),
        ("You are a support bot.", f"User question: {QUESTION}\n\nBe brief.", "\n\n"),
        ("### Instruction\nBe exact.", f"### Question\n{QUESTION}\n\n### Response", "\n\n"),
    ],
)
def test_the_instruction_and_question_are_kept_and_the_question_is_the_query(
    passages, opening, closing, separator
):
    prompt = separator.join([opening, *passages, closing]).strip()
    text = compress(prompt, budget=60).text
    assert text.startswith(opening)
    assert text.endswith(closing)
    assert FACT in text
    assert not pinned(prompt, "rope")
    assert not pinned(prompt, kind="prose")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("It was a quiet year.", "But who will mend the kettle and the ladder?"),
        ("Use of rope fell in the following years.", "What could possibly go wrong?"),
        ("You are never alone on an island.", "The ladder is gone. Where is the kettle now?"),
        ("Read all about it.", "Have you ever lost a ladder or a kettle?"),
        ("A short start.", "Is happiness even measurable?"),
        ("A short start.", "Related:"),
    ],
)
def test_an_article_has_no_pins(passages, opening, closing):
    assert not pinned("\n\n".join([opening, *passages, closing]))


RECORDS = [{"id": n, "ship": "zeppelin" if n == 31 else f"barge {n}", "port": f"Quay {n}"} for n in range(50)]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "form",
    [
        "Answer from the data below.\n\n{}\n\nWhere is the zeppelin?",
        "We met today. It rained.\nThe list was:\n{}\nThat was all. Then we left.\n\nWhere is the zeppelin?",
        "Here is the data: {} Where is the zeppelin?",
        "# Ships\n\n```json\n{}\n```\n\nWhere is the zeppelin?",
        "<context>\n{}\n</context>\n\nWhere is the zeppelin?",
    ],
)
def test_json_inside_a_prompt_still_parses(form, indent):
    text = compress(form.format(json.dumps(RECORDS, indent=indent)), ratio=0.2, mode="fast").text
    records, _ = json.JSONDecoder().raw_decode(text, re.search(r"\[\s*\{", text).start())
    assert RECORDS[31] in records
    assert sum(record.get("_omitted", 1) for record in records) == len(RECORDS)
    assert text.endswith("Where is the zeppelin?")


@pytest.mark.parametrize("separator", ["\n\n", "\n\n---\n\n"])
@pytest.mark.parametrize(
    "fields",
    ["Source: {n}.pdf\nTitle: Part {n}\n\n", "From: a{n}@b.org\nTo: me\n\n", "Title: Part {n}\nContent: "],
)
def test_documents_under_fields_are_not_examples(filler, fields, separator):
    documents = [fields.format(n=n) + " ".join(filler(12, 12 * n)) for n in range(6)]
    text = compress(separator.join(documents), "day 41", budget=40, mode="fast").text
    assert fields.format(n=3) in text
    assert filler(1, 41)[0] in text


def test_no_cut_is_marked_between_a_page_and_its_first_speaker(filler):
    pages = (f"[Page {n + 1}]\n\nAnna: {filler(1, n)[0]}\nBob: {filler(1, n + 20)[0]}" for n in range(6))
    text = compress("\n\n".join(pages), keep="day 3.", budget=26, mode="fast", kind="transcript").text
    assert f"[Page 4]\n\nAnna: {filler(1, 3)[0]}" in text
