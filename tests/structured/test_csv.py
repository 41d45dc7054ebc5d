"""CSV and TSV: the header stays, rows are whole, and the counts add up."""

import csv
import io
import random
import re

import pytest
from promises import compress

import submax

HEADER = ["id", "name", "note"]
ROWS = [[str(k), f"item{k}", "rope,\n\ntar" if k % 3 else ""] for k in range(50)]
FRAGMENTS = ["a", "The end. ", ",", ";", '"', "\n", "\r\n", "\t", "7", "é"]


def write(rows, **dialect):
    csv.writer(output := io.StringIO(), **dialect).writerows(rows)
    return output.getvalue()


def assert_true_part(text, rows, delimiter=","):
    at = 0
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
        if omitted := re.fullmatch(r"\[… (\d+) rows? omitted\]", row[0]):
            assert at > 0
            at += int(omitted[1])
        else:
            assert row == rows[at]
            at += 1
    assert at == len(rows)


def test_any_table_comes_out_as_whole_rows_under_its_header():
    for rng in map(random.Random, range(200)):
        cells = ["".join(rng.choices(FRAGMENTS, k=rng.randrange(5))) for _ in range(50)]
        rows, delimiter = [HEADER, *([str(k), cells[k], cells[-k]] for k in range(25))], rng.choice(",;\t")
        result = compress(write(rows, delimiter=delimiter), ratio=rng.uniform(0.3, 0.9), mode="fast")
        assert_true_part(result.text, rows, delimiter)


def test_a_query_finds_its_row():
    result = compress(write([HEADER, *ROWS], lineterminator="\n"), "item31", budget=34, mode="fast")
    assert '\n31,item31,"rope,\n\ntar"\n' in result.text
    assert_true_part(result.text, [HEADER, *ROWS])


@pytest.mark.parametrize("above", ["\ufeff", "Stock report\n\n", "Stock report,,\n,,\n", "sep=,\n"])
def test_what_stands_above_the_header_does_not_hide_it(above):
    text = compress(above + write([HEADER, *ROWS]), "item31", budget=60, mode="fast").text
    assert "id,name,note" in text
    assert '31,item31,"rope,\n\ntar"' in text
    assert "rows omitted" in text


def test_an_inch_mark_opens_no_field():
    rows = [HEADER, *([str(k), f'{k}" disk', "spare"] for k in range(40))]
    assert_true_part(compress("\n".join(map(",".join, rows)), ratio=0.3, mode="fast").text, rows)


def test_a_single_column_needs_its_kind_named():
    rows = [["name"], *([f"item {k}"] for k in range(40))]
    assert_true_part(compress(write(rows), ratio=0.3, kind="csv", mode="fast").text, rows)


def test_equal_rows_are_not_merged():
    rows = [HEADER, *[["1", "nail", "steel"]] * 40]
    text = compress(write(rows), "nail", ratio=0.5, mode="fast").text
    assert text.count("nail") > 5
    assert_true_part(text, rows)


def test_a_table_of_huge_rows_leaves_something_to_choose():
    text = "id,blob\n" + "".join(f"{k},{'word ' * 20_000}\n" for k in range(3))
    assert "word" in submax.compress(text, budget=500, kind="csv", mode="fast").text


def test_every_record_pins_every_row():
    table, prose = write([HEADER, *ROWS]), " ".join(f"Ferry {k} left on time." for k in range(200))
    assert (
        table.strip()
        in compress([prose, table], "ferry", ratio=0.4, keep=submax.Every.RECORD, mode="fast").text
    )


def test_columns_padded_with_spaces_keep_their_header():
    rows = [f"web-{k:02}   1/1     {'Evicted' if k == 33 else 'Running'}   {k}d" for k in range(70)]
    header = "NAME     READY   STATUS    AGE"
    text = compress("\n".join([header, *rows]), "evicted", budget=38, mode="fast").text
    assert text == f"{header}\n[… 33 rows omitted]\n{rows[33]}\n[… 36 rows omitted]"
