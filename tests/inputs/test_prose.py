import base64
import random
import textwrap

import pytest
import regex
from promises import compress

import submax
from submax.core.text.source import MOST_CHARACTERS
from submax.core.units.sentences import LONGEST

SPLITS = {
    "ordinals": ["Die Brücke wurde am 28. Mai eröffnet.", "Er war damals 28.", "Sie kam im 19. Jahrhundert."],
    "abbreviations": ["Dr. Okoro met J. R. Hale at 5 p.m. on Main St. near the U.S. embassy.", "They left."],
    "decimals": ["Version 2.1.0 costs $3.50, or 1.5% more.", "That is fine."],
    "addresses": ["See https://example.org/a.b?c=d.E or write to a.b@example.org today.", "It is free."],
    "quotes": ['She said "wait here.', "Nobody came.", '"Why?" he asked.', "(It was late."],
    "lower case": ["the rate rose by 3.5 % , e.g. in fig . 2 .", "smith et al . found no change ."],
    "footnotes": ["It opened in 1902.[3][4]", "It closed soon."],
    "links": ['Read [Part 1. The start](https://example.org/a "One. Two") and `a. B` first.', "Then stop."],
    "Russian": ["А. С. Пушкин родился в Москве.", "Он поэт!"],
    "German": ["Das kostet ca. 5 Euro, bzw. mehr.", "„Zu viel.“", "Er ging."],
    "Hindi": ["दिल्ली भारत की राजधानी है।", "यह बड़ा शहर है।"],
    "Arabic": ["أين تقع القاهرة؟", "تقع في مصر."],
    "Korean": ["서울은 한국의 수도이다.", "인구가 많다."],
}
UNSPACED = {
    "Chinese": ["北京是首都。", "他说：“走吧！”", "价格是3.5元。"],
    "Japanese": ["東京は首都です。", "「本当ですか？」", "はい。"],
    "mixed": ["我们用 Python 3.11 写的。", "It works.", " 很好！"],
}


@pytest.mark.parametrize("name", SPLITS)
def test_sentences(units, name):
    assert units(" ".join(SPLITS[name])) == SPLITS[name]


@pytest.mark.parametrize("name", UNSPACED)
def test_sentences_with_no_space_between(units, name):
    assert units("".join(UNSPACED[name])) == [sentence.strip() for sentence in UNSPACED[name]]


def test_thai_is_cut_at_its_spaces(units):
    clause = "น้ำในแม่น้ำเจ้าพระยาไหลผ่านกรุงเทพมหานครลงสู่อ่าวไทย"
    found = units(" ".join([clause] * 8))
    assert len(found) > 2
    assert {part for unit in found for part in unit.split()} == {clause}


@pytest.mark.parametrize("width", [60, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapping_changes_no_sentence(units, handbook, width, newline):
    paragraphs = [" ".join(paragraph.split()) for paragraph in handbook.split("\n\n") if len(paragraph) > 200]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs)
    assert [" ".join(unit.split()) for unit in units(wrapped.replace("\n", newline))] == units(
        "\n\n".join(paragraphs)
    )


@pytest.mark.parametrize(
    "piece", ["word ", "x", "字", "क्षि", "น้ำ", "👩\u200d👩\u200d👧", "e\u0301", "[a](", "`a "]
)
def test_no_unit_is_too_long_to_choose_and_no_grapheme_is_cut(units, piece):
    text = piece * 3000
    found = units(text, "prose")
    assert max(map(len, found)) <= 2 * LONGEST
    assert [g for unit in found for g in regex.findall(r"\X", unit) if g != " "] == [
        g for g in regex.findall(r"\X", text) if g != " "
    ]


def test_titled_documents_in_one_string_split_as_their_list_does(units, filler):
    titles = ["Alien: Covenant", "Mill Lane", "Henry Hale Jr.", "List of the mills of the northern valleys"]
    texts = ["Alien: Covenant is a film. " + " ".join(filler(5)), " ".join(filler(6, 5)), *filler(2, 20)]
    string = "\n\n".join(f"{title}\n{text}" for title, text in zip(titles, texts, strict=True))
    assert units(string) == units(list(map(submax.Document, texts, titles)))
    assert "Mill Lane\n" in compress(string, keep="day 8.", budget=30, mode="fast").text


@pytest.mark.parametrize(
    "pair",
    [
        ("The zeppelin toll is 40 crowns.", "The zeppelin toll is 45 crowns."),
        ("The zeppelin toll rose on 3 March.", "The zeppelin toll rose on 3 April."),
        ("The zeppelin toll is refundable.", "The zeppelin toll is not refundable."),
    ],
)
def test_sentences_that_differ_in_a_number_date_or_negation_both_survive(filler, pair):
    text = " ".join([*filler(30), pair[0], *filler(30, 30), pair[1], *filler(30, 60)])
    kept = compress(text, "zeppelin toll", budget=45).text
    assert all(sentence in kept for sentence in pair)


@pytest.mark.parametrize(
    "context",
    [
        "A lone \ud800 surrogate. A NUL \x00 byte. The <|endoftext|> token. " * 50,
        base64.b64encode(random.Random(0).randbytes(75_000)).decode(),
        "The same again. " * 20_000,
        [f"Note {n} is short." for n in range(2000)],
        '{"cut": ["off", {"in": "the middle' + " of a long string." * 80,
        "def broken(:\n    return (\n" * 80,
    ],
    ids=["odd characters", "base64", "repeats", "many documents", "broken JSON", "broken code"],
)
def test_odd_input_is_just_text(context):
    assert compress(context, ratio=0.2, mode="fast").text


def test_input_past_the_size_limit_is_refused():
    with pytest.raises(submax.InputError, match="limit of 100,000,000 characters"):
        submax.compress(["x" * (MOST_CHARACTERS // 10)] * 11)
