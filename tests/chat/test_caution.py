"""What each kind of tool result keeps by default, and the options that widen it."""

import base64
import csv
import io
import json
import random

import pytest
from chats import NEEDLE, QUESTION, completions, prose, result_of
from promises import count

from submax import Compressor, Every, compress_messages
from submax.chat.notice import NOTICE

FARES = [{"flight": f"SK{n:03}", "price": 90 + n * 37 % 400, "seats": n % 9} for n in range(400)]
ROWS = [f"{fare['flight']},{fare['price']},{fare['seats']}" for fare in FARES]
CODE = "\n\n".join(
    f"def step_{n}(value):\n    total = value * {n}\n    return total + 1\n" for n in range(300)
)
DIFF = "".join(
    f"--- a/f{n}.py\n+++ b/f{n}.py\n@@ -1,2 +1,2 @@\n import os\n-size = {n}\n+size = {n + 1}\n"
    for n in range(150)
)
SCRIPT = "#!/bin/sh\n" + "".join(f"echo Now we are at step {n} of the long install\n" for n in range(400))
RECORDS = {
    "json": json.dumps(FARES),
    "json in an object": json.dumps({"fares": FARES}, indent=2),
    "json lines": "\n".join(map(json.dumps, FARES)),
    "csv": "\n".join(["flight,price,seats", *ROWS]),
    "csv with padded fields": '"name"," note"\n'
    + "".join(f'"item {n}"," a short note"\n' for n in range(400)),
    "table": "\n".join(f"|{row.replace(',', '|')}|" for row in ["flight,price,seats", "---,---,---", *ROWS]),
}


def through(text, **options):
    return result_of(compress_messages(completions(QUESTION, ("tool", {}, text)), fold=False, **options)[-1])


@pytest.mark.parametrize("text", RECORDS.values(), ids=RECORDS)
def test_records_stay_unless_their_tool_is_widened(text):
    assert through(text) == through(text, budget=100) == text
    assert through(text, drop_records=["other"], cut_code=True) == text
    dropped = through(text, drop_records=["tool"], budget=500)
    assert count(dropped) <= 500
    assert dropped.count(NOTICE) == 1


@pytest.mark.parametrize(
    "text", [CODE, DIFF, f"```python\n{CODE}```", SCRIPT], ids=["code", "diff", "fenced", "script"]
)
def test_code_stays_unless_its_tool_is_widened(text):
    assert through(text) == through(text, cut_code="other", drop_records=True) == text
    assert count(through(text, cut_code="tool", budget=500)) <= 500


def test_long_imports_between_paragraphs_stay():
    imports = "".join(
        f"import org.springframework.boot.autoconfigure.web.servlet.{name}Configuration;\n"
        for name in "ABCDE"
    )
    text = f"{prose()}\n\n{imports}\n{prose(seed=1)}"
    assert imports in through(text)
    assert Compressor("fast").prepare(text).required_tokens(Every.CODE) >= count(imports)


@pytest.mark.parametrize("options", [{"ratio": 1}, {"budget": 100_000}, {"floor": 100_000}])
def test_a_block_that_may_stay_whole_needs_no_model(options, tmp_path):
    text = prose()
    assert through(text, threshold=50, compressor=Compressor(model=tmp_path), **options) == text


def test_json_still_parses_when_records_are_dropped():
    kept = json.loads(through(RECORDS["json"], drop_records=True))
    assert sum(item.get("_omitted", 1) for item in kept) == len(FARES)
    lines = through(RECORDS["json lines"], drop_records=True).splitlines()
    assert sum(json.loads(line).get("_omitted", 1) for line in lines) == len(FARES)


@pytest.mark.parametrize("ascii_only", [True, False])
@pytest.mark.parametrize("options", [{}, {"ratio": 0.05, "floor": 0}, {"budget": 100}])
def test_json_loses_only_prose_in_long_strings(options, ascii_only):
    pages = [{"id": n, "price": n * 1.5, "body": f'Café "{n}"\n{prose(60, n)}'} for n in range(20)]
    text = json.dumps({"pages": pages}, ensure_ascii=ascii_only)
    output = through(text, **options)
    assert count(output) <= 0.3 * count(text)
    assert NEEDLE in output
    assert NOTICE in output
    blank = {"body": ""}
    assert [page | blank for page in json.loads(output)["pages"]] == [page | blank for page in pages]


def test_prose_keeps_its_share_beside_records_that_fill_the_allowance():
    text = json.dumps({"fares": FARES, "terms": prose(400)})
    output = json.loads(through(text))
    assert output["fares"] == FARES
    assert 0.2 < len(output["terms"]) / len(prose(400)) < 0.35


def test_csv_keeps_every_row():
    rows = [["id", "price", "review"], *([str(n), str(n * 7), prose(40, n)] for n in range(20))]
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(rows)
    output = through(file.getvalue()).partition(f"\n[{NOTICE}")[0]
    assert [row[:2] for row in csv.reader(io.StringIO(output))] == [row[:2] for row in rows]


def test_a_page_loses_prose_but_not_its_table_or_its_code():
    parts = RECORDS["table"], f"```python\n{CODE}```"
    text = f"# Fares\n\n{prose(300)}\n\n{parts[0]}\n\n{prose(300, 1)}\n\n{parts[1]}\n"
    output = through(text)
    assert all(part in output for part in parts)
    assert count(output) < count(text) - count(prose(300))


def test_logs_are_compressed():
    lines = [
        f"2024-05-01 10:{n // 60:02}:{n % 60:02} INFO served /page/{n} in {n % 50} ms" for n in range(900)
    ]
    lines[500] = "2024-05-01 10:08:20 ERROR the zeppelin slipped its mooring"
    output = through("\n".join(lines))
    assert lines[500] in output
    assert count(output) <= 0.3 * count("\n".join(lines))


@pytest.mark.parametrize("repeats", [200, 2000])
def test_repeats_never_collapse_to_less_than_the_floor(repeats):
    text = "\n".join(f"2024-05-01 10:00:{n % 60:02} INFO heartbeat {n} acknowledged" for n in range(repeats))
    output = through(text)
    assert 1850 <= count(output) <= max(2000, 0.3 * count(text))
    assert text[-2000:] in output


DISGUISED = {
    "repr": repr(FARES),
    "tuples": repr([tuple(fare.values()) for fare in FARES]),
    "truncated json": RECORDS["json"][:-99],
    "json and a remark": f"{RECORDS['json in an object']}\n(exit code 0)",
    "xml": "".join(
        f"<fare><id>{fare['flight']}</id><price>{fare['price']}</price></fare>\n" for fare in FARES
    ),
    "aligned": "\n".join(row.replace(",", "     ") for row in ["FLIGHT,PRICE,SEATS", *ROWS]),
    "psql": "\n".join(row.replace(",", " | ") for row in ["flight,price,seats", "------+------", *ROWS]),
    "csv with carriage returns": RECORDS["csv"].replace("\n", "\r"),
    "base64": base64.b64encode(random.Random(0).randbytes(9000)).decode(),
    "json in json": json.dumps({"body": RECORDS["json"]}),
    "csv in json": json.dumps({"body": RECORDS["csv"]}),
    "code in json": json.dumps({"path": "steps.py", "content": CODE}),
    "numbered code": "".join(f"{n:6}→{line}\n" for n, line in enumerate(CODE.splitlines(), 1)),
}


@pytest.mark.parametrize("text", DISGUISED.values(), ids=DISGUISED)
def test_records_and_code_in_other_forms_stay_too(text):
    assert through(text) == text
    assert count(through(text, drop_records=True, cut_code=True, budget=900)) <= 900
