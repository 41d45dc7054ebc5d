"""JSON and JSON Lines: the output parses, says nothing false, and counts what it leaves out."""

import base64
import json
import random
import re

import pytest
from promises import compress, count

import submax
from submax.formats.json import DEEPEST

WORDS = [
    "The lamp is lit. ",
    'He said "no." ',
    "\n\n",
    "\\",
    "北京是首都。",
    "é",
    "😀",
    "a/b, ",
    "\t",
    "\x00",
    "x" * 90,
]
KEYS = ["id", "name", "", "_omitted", "]", '"', "a: b,", "é\n"]
USERS = [{"id": k, "name": f"user{k}", "city": "Oslo" if k == 31 else "Lima"} for k in range(60)]


def any_value(rng, depth=0):
    form = rng.randrange(2) if depth == 0 else rng.randrange(2 * (depth > 3), 6)
    size = rng.choice([1, 3, 6] if depth == 0 else [0, 1, 3, 6])
    if form == 0:
        return [any_value(rng, depth + 1) for _ in range(size)]
    if form == 1:
        return {key: any_value(rng, depth + 1) for key in rng.sample(KEYS, size)}
    if form == 2:
        return "".join(rng.choices(WORDS, k=rng.choice([0, 1, 3, 70])))
    return rng.choice(
        [None, True, False, rng.randrange(-99, 9999), rng.random() * 1e30, list(range(size * 9))]
    )


def parse(text):
    def unique(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    return json.loads(text, object_pairs_hook=unique)


def is_part(part, whole, marker):
    """Whether `part` is `whole` with some values left out, each run of them counted in its place."""
    if isinstance(part, str) and isinstance(whole, str) and part != whole:
        slices = [re.escape(kept.strip()) for kept in part.split("[…]")]
        return len(slices) > 1 and bool(re.fullmatch(rf"\s*{'.+'.join(slices)}\s*", whole, re.DOTALL))
    if type(part) is not type(whole) or not isinstance(part, list | dict):
        return part == whole and type(part) is type(whole)
    at, items = 0, list(whole.items() if isinstance(whole, dict) else enumerate(whole))
    for key, value in part.items() if isinstance(part, dict) else enumerate(part):
        if isinstance(key, str) and re.fullmatch(rf"{marker}(_\d+)?", key):
            at += value
        elif isinstance(key, int) and isinstance(value, dict) and list(value) == [marker]:
            at += value[marker]
        elif (isinstance(key, int) or key == items[at][0]) and is_part(value, items[at][1], marker):
            at += 1
        else:
            return False
    return at == len(items)


def squeeze(text, query=None, **options):
    try:
        return compress(text, query, mode="fast", **options)
    except submax.BudgetError as error:
        options.pop("ratio", None)
        return compress(text, query, mode="fast", **options | {"budget": error.least_budget})


def marker_in(text):
    return "__omitted" if '"_omitted' in text else "_omitted"


def test_any_json_comes_out_as_a_true_part_of_itself():
    for rng in map(random.Random, range(300)):
        value = any_value(rng)
        text = json.dumps(value, indent=rng.choice([None, 0, 2, "\t"]), ensure_ascii=rng.random() < 0.5)
        output = squeeze(text, rng.choice([None, "lamp", "首都"]), ratio=rng.uniform(0.05, 0.9)).text
        assert is_part(parse(output), value, marker_in(text)), text


def test_each_line_of_any_json_lines_parses():
    for rng in map(random.Random, range(100)):
        values = [any_value(rng) for _ in range(rng.randint(2, 5))]
        text = rng.choice(["\n", "\r\n", "\n\n"]).join(map(json.dumps, values)) + "\n"
        lines = squeeze(text, ratio=rng.uniform(0.05, 0.9)).text.split("\n")
        assert is_part([parse(line) for line in lines if line.strip()], values, marker_in(text)), text


def test_the_check_turns_down_a_wrong_count_and_a_changed_value():
    assert is_part([1, {"_omitted": 2}], [1, 2, 3], "_omitted")
    assert not is_part([1, {"_omitted": 1}], [1, 2, 3], "_omitted")
    assert not is_part({"a": "x […] z"}, {"a": "x y"}, "_omitted")


def test_records_are_whole_and_written_as_the_source_wrote_them():
    text = json.dumps({"users": USERS}).replace('"id": 31', '"id" : 3.10E1')
    result = compress(text, "Oslo", budget=48, mode="fast")
    assert result.text == (
        '{"users": [{"_omitted": 31}, {"id" : 3.10E1, "name": "user31", "city": "Oslo"}, {"_omitted": 28}]}'
    )
    assert not result.warnings


@pytest.mark.parametrize(
    ("filler", "fact", "query"),
    [
        ("Ferry {} left on time.\n", 'The "keeper" is Zoë.', "Zoë"),
        ("第{}班渡轮准时出发。", "灯塔看守人住在北边。", "灯塔看守人"),
    ],
)
def test_a_long_string_is_prose_and_keeps_the_rest_of_its_record(filler, fact, query):
    body = "".join(map(filler.format, range(40))) + fact + " " + "".join(map(filler.format, range(40, 80)))
    records = [*USERS[:20], {"id": "doc-7", "body": body, "year": 1990}]
    kept = parse(compress(json.dumps(records), query, budget=150, mode="fast").text)[-1]
    assert (kept["id"], kept["year"]) == ("doc-7", 1990)
    assert fact in kept["body"]
    assert "[…]" in kept["body"]


def test_a_record_that_does_not_fit_is_opened_with_a_warning():
    records = [{f"field{k}": f"value{row}x{k}" for k in range(40)} for row in range(5)]
    text = json.dumps(records)
    assert records[3] in parse(compress(text, "value3x17", ratio=0.3, mode="fast").text)
    result = compress(text, "value3x17", budget=50, mode="fast")
    assert '"field17": "value3x17"' in result.text
    assert is_part(parse(result.text), records, "_omitted")
    assert result.warnings == ("a record was split to fit the budget",)


def test_a_string_is_never_cut_inside_an_escape():
    text = json.dumps({"a": '"😀é\\' * 60})
    for budget in range(20, 50):
        cut = parse(squeeze(text, budget=budget).text)["a"]
        assert ('"😀é\\' * 60).count(cut.replace("[…]", "").strip().encode().decode())


def test_json_inside_a_prompt_still_parses():
    prompt = f"The users are listed here.\n\n{json.dumps(USERS, indent=1)}\n\nWho lives in Oslo?"
    text = compress(prompt, "Oslo", ratio=0.1, mode="fast").text
    assert USERS[31] in parse(text[text.index("[\n") : text.rindex("\n]") + 2])


def test_a_byte_order_mark_is_no_obstacle():
    text = compress("\ufeff" + json.dumps(USERS), "Oslo", budget=60, mode="fast").text
    assert USERS[31] in parse(text.removeprefix("\ufeff"))


def test_a_megabyte_of_base64_leaves_something_to_choose():
    blob = base64.b64encode(random.Random(0).randbytes(750_000)).decode()
    result = submax.compress(json.dumps({"image": blob}), budget=2000, mode="fast")
    assert all(part.strip() in blob for part in parse(result.text)["image"].split("[…]"))
    assert result.tokens > 1000


def test_every_record_pins_the_values_but_not_the_prose():
    records = [*USERS, {"note": " ".join(f"Ferry {k} left on time." for k in range(300))}]
    with pytest.raises(submax.BudgetError) as refusal:
        compress(json.dumps(records), budget=20, keep=submax.Every.RECORD, mode="fast")
    least = refusal.value.least_budget
    assert least == count(json.dumps([*USERS, {"note": "[…]"}], ensure_ascii=False))
    result = compress(json.dumps(records), budget=least, keep=list(submax.Every), mode="fast")
    assert parse(result.text)[:-1] == USERS
    assert not result.warnings


@pytest.mark.parametrize("depth", [DEEPEST + 1, 100_000])
def test_nesting_past_the_limit_is_refused(depth):
    text = "[" * depth + "1" + "]" * depth
    with pytest.raises(submax.InputError, match=f"limit of {DEEPEST} levels"):
        submax.compress(text, ratio=0.5, mode="fast")


def test_nesting_up_to_the_limit_is_compressed():
    text = "[" * DEEPEST + ", ".join(map(str, range(2000))) + "]" * DEEPEST
    assert is_part(parse(compress(text, ratio=0.3, mode="fast").text), parse(text), "_omitted")


@pytest.mark.parametrize("kind", [None, "json"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(USERS)[:-9],
        json.dumps(USERS, indent=2)[:-9],
        repr(USERS),
        "[" * 20_000,
        '{"a": "' + "b " * 900,
    ],
    ids=["cut off", "cut off in lines", "single quotes", "never closed", "open string"],
)
def test_malformed_json_is_text(text, kind):
    result = compress(text, ratio=0.3, kind=kind, mode="fast")
    assert "omitted]" in result.text or "[…]" in result.text


def test_a_text_that_is_one_json_string_stays_one(handbook):
    kept = submax.compress(json.dumps(handbook), "When was the lighthouse lit?", ratio=0.2).text
    assert "1874" in json.loads(kept)
