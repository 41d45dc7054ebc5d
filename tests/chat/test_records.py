"""At the defaults a chat keeps every record, however a tool prints it, and all that is in doubt."""

import json
import random

import pytest
from chats import NEEDLE, QUESTION, completions, prose, result_of

from submax import compress_messages

WORDS = "oak pine iron brass lamp rope sail hull mast keel deck error passed info warning".split()  # noqa: SIM905
FIELDS = {
    "created": lambda rng: f"2024-03-{rng.randint(1, 28):02} 10:{rng.randrange(60):02}:00",
    "name": lambda rng: " ".join(rng.choices(WORDS, k=rng.randint(1, 4))),
    "price": lambda rng: f"{rng.uniform(1, 900):.2f}",
    "state": lambda rng: rng.choice(["ok", "PASSED", "FAILED", "ERROR", "open"]),
    "note": lambda rng: f"It has a {rng.choice(WORDS)} and is sold with a {rng.choice(WORDS)}.",
    "path": lambda rng: f"src/{rng.choice(WORDS)}.py",
}


def joined(separator, start="", end=""):
    return lambda rows: "\n".join(start + separator.join(row.values()) + end for row in rows)


def labelled(form, separator, between="\n"):
    return lambda rows: between.join(
        separator.join(form.format(*item) for item in row.items()) for row in rows
    )


def sentences(between):
    return lambda rows: between.join(
        f"The item has {' and '.join(row.values()).rstrip('.')}." for row in rows
    )


FORMS = [
    *map(joined, [",", "\t", "|", " | ", ";", "   ", " - ", ", "]),
    *[joined(" | ", "| ", " |"), joined(", ", "- "), joined(" ", "* ", "."), joined("', '", "('", "')")],
    *[joined("</td><td>", "<tr><td>", "</td></tr>"), joined(" ", "[x] ")],
    *[labelled("{}: {}", "\n", "\n\n"), labelled("  {}: {}", "\n", "\n-\n"), labelled("{}={}", " ")],
    *[labelled('{}="{}"', " "), labelled("**{}**: {}", "\n", "\n\n---\n\n"), labelled("{} is {}", ", ")],
    *[sentences("\n"), sentences("\n\n"), sentences(" "), repr, json.dumps],
    lambda rows: "\n\n".join(f"## {k}\n\n{' '.join(row.values())}." for k, row in enumerate(rows)),
    lambda rows: "\n".join(f"{k}. {' '.join(row.values())}" for k, row in enumerate(rows, 1)),
]
WRAPPERS = [
    lambda text: text,
    lambda text: json.dumps({"output": text}),
    lambda text: json.dumps({"output": f"{text}\nend"})[:-4],
    lambda text: json.dumps({"content": [{"type": "text", "text": json.dumps({"rows": text})}]}, indent=2),
    lambda text: f"content=[TextContent(type='text', text={text!r})]",
    lambda text: f"```\n{text}\n```",
    lambda text: f"<result>\n{text}\n</result>",
    lambda text: f"{prose(150)}\n\n{text}\n\n{prose(150, 1)}",
    lambda text: json.dumps({"page": f"{prose(150)}\n\n{text}"}),
    lambda text: (
        "2024-03-01 10:00:00 INFO ready\n" * 150 + f"{text}\n" + "2024-03-01 10:00:01 INFO idle\n" * 150
    ),
    lambda text: f"{text}\n" + "tests/test_a.py::test_b PASSED\n" * 200 + "200 passed in 1.00s",
    lambda text: text.replace("\n", "\r\n"),
]


def through(text, tool="lookup", arguments=None, **options):
    chat = completions(QUESTION, (tool, arguments or {}, text))
    return result_of(compress_messages(chat, compressor="fast", **options)[-1])


@pytest.mark.parametrize("wrapper", range(len(WRAPPERS)))
def test_every_record_is_in_the_output(wrapper):
    for number, form in enumerate(FORMS):
        rng = random.Random(wrapper * len(FORMS) + number)
        keys = rng.sample(sorted(FIELDS), rng.randint(1, 4))
        keys.insert(rng.randint(0, len(keys)), "id")
        ids = [f"SKU{k:04}" for k in range(60)]
        rows = [{key: FIELDS[key](rng) if key != "id" else sku for key in keys} for sku in ids]
        output = through(WRAPPERS[wrapper](form(rows)), threshold=100, floor=0)
        assert [sku for sku in ids if sku not in output] == [], form(rows[:3])


def test_a_list_with_ticks_is_no_test_run():
    text = "\n".join(f"✓ item {k}: {WORDS[k % 11]}" for k in range(600))
    assert through(text) == text


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_list_of_sentences_with_no_ids_stays(between):
    text = between.join(
        f"The {a} {b} costs {k} pounds."
        for k, (a, b) in enumerate(zip(WORDS * 30, sorted(WORDS * 30), strict=True))
    )
    assert through(text) == text


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Read", {"file_path": "/srv/notes"}),
        ("editor", {"command": "view", "path": "notes.md"}),
        ("bash", {"command": "cd docs && tail -n 900 notes"}),
        ("bash", {"command": "pdftotext report.pdf -"}),
        ("Skill", {"skill": "release"}),
        ("get_refund_policy", {}),
        ("fetch", {"url": "https://example.com/AGENTS.md"}),
    ],
)
def test_a_file_that_is_read_and_instructions_stay_whole(tool, arguments):
    assert through(prose(), tool, arguments) == prose()


def test_a_file_may_be_cut_where_code_may():
    assert len(through(prose(), "Read", {"file_path": "notes.md"}, cut_code=["Read"])) < len(prose()) / 2


def test_one_shell_tool_reads_files_searches_and_runs_programs():
    log = "\n".join(f"2024-05-01 10:00:{k % 60:02} INFO served page {k}" for k in range(900))
    assert through(log, "bash", {"command": "cat app.log"}) == log
    assert through(log, "bash", {"command": "docker logs web | grep served"}) == log
    matches = "\n".join(f"logs/app.log:{k}:{line}" for k, line in enumerate(log.splitlines()))
    assert through(matches, "search") == matches
    assert len(through(log, "bash", {"command": "python serve.py | tail -n 900"})) < len(log) / 2


def test_prose_is_cut_but_not_what_a_later_call_may_quote():
    handles = ["See https://example.com/a for more.", "Run `make all` first.", "Your order is ORD-10293."]
    text = "\n\n".join(f"{prose(200, seed)} {handle}" for seed, handle in enumerate(handles))
    output = through(text, "fetch", {"url": "https://example.com/page.html"})
    assert all(sentence in output for sentence in [NEEDLE, *handles])
    assert len(output) < len(text) / 2
