import io
import os
import re
import subprocess
import sys
import zipfile

import pytest
from promises import compress

from submax import InputError
from submax.files import read, read_documents

TEXT = "Señor Müller’s café opens at 9 — “sharp”.\nIt costs €5.\n\nThe crème brûlée is naïve.\n"


@pytest.fixture
def load(tmp_path):
    def load(data, name="file.txt"):
        (tmp_path / name).write_bytes(data)
        (document,), warnings = read_documents([str(tmp_path / name)])
        return document, warnings

    return load


def pdf(*pages, trailer=""):
    """A PDF with the given lines on each page."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        stream = "BT /F 10 Tf 14 TL 50 750 Td " + "".join(f"({line})' " for line in lines) + "ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def docx(body):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
    return data.getvalue()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", [TEXT, "Café – 5 €", "Plain.\n" * 9000 + TEXT], ids=["usual", "short", "long"]
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, encoding, newline, text):
    document, warnings = load(text.replace("\n", newline).encode(encoding))
    assert (document.text, document.title, warnings) == (text, "file.txt", [])


def test_a_stray_nul_is_text(load):
    assert load(b"One \x00 here, and the rest is words.")[0].text == "One \x00 here, and the rest is words."


def test_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "notes.txt" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("Words.")
    assert [d.title for d in read_documents(list(map(str, paths)))[0]] == list(map(str, paths))


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
BAD = {
    "binary": bytes(range(256)) * 8,
    "binary file": bytes(4000),
    "scanned": pdf([], []),
    "is encrypted: save a copy": pdf(["Secret."], trailer=LOCK),
    "damaged PDF": b"%PDF-1.4 and no more",
    "damaged or not a Word": docx("<w:p>"),
    "old Office": b"\xd0\xcf\x11\xe0" + bytes(600),
    "nest too deeply": b"<html>" + b"<div>" * 3000,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_file_that_cannot_be_read_names_the_cause(load, cause):
    with pytest.raises(InputError, match=f"file.txt.*{cause}"):
        load(BAD[cause])


@pytest.mark.parametrize("data", [b"x" * 5001, docx(paragraph("x" * 6000))], ids=["text", "archive"])
def test_a_file_past_the_limit_is_refused(load, monkeypatch, data):
    monkeypatch.setattr(read, "MOST_BYTES", 5000)
    with pytest.raises(InputError, match="limit of 5,000 bytes"):
        load(data)


def run(*arguments, stdin=b""):
    command = [sys.executable, "-m", "submax", "compress", "--mode", "fast", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def test_a_missing_or_binary_file_gets_one_line(tmp_path):
    for result in run(tmp_path / "none.txt"), run(stdin=BAD["binary"]):
        assert result.returncode
        assert not result.stdout
        assert len(result.stderr.splitlines()) == 1


def test_empty_input_gives_empty_output(tmp_path):
    (tmp_path / "empty.txt").touch()
    for result in run(), run(tmp_path / "empty.txt"):
        assert (result.returncode, result.stdout) == (0, b"")


def test_a_pdf_keeps_page_numbers_and_sentences_that_run_over_pages(load, filler):
    bodies = [
        [*filler(8), "The zeppelin, which was built in the northern yards, moors at"],
        ["Kestrel Point in winter. It is grey.", *filler(8, 8)],
        [],
        filler(8, 16),
    ]
    pages = [["Harbour Report", *body, f"Page {n} of 4"] if body else [] for n, body in enumerate(bodies, 1)]
    document, warnings = load(pdf(*pages), "report.pdf")
    assert warnings[0].endswith("report.pdf has no text on page 3")
    assert document.text.count("Harbour Report") == 1
    assert "of 4" not in document.text

    text = compress(document, keep=["zeppelin", "day 10.", "day 20."], budget=90, mode="fast").text
    for words, page in [("moors at Kestrel Point in winter.", "1"), ("day 10.", "2"), ("day 20.", "4")]:
        assert re.findall(r"\[Page (\d)\]", text[: text.index(words)])[-1] == page


def test_a_header_that_names_its_chapter_splits_no_sentence(load, filler):
    heads = ["Oars 11", "Ropes 12", "Sails 13"]
    pages = [
        [head, f"week {n}.", *filler(6, 6 * n), f"Boat {n} left in"]
        for n, head in zip([3, 7, 9], heads, strict=True)
    ]
    assert "Boat 3 left in week 7." in load(pdf(*pages), "boats.pdf")[0].text


def test_speech_that_runs_over_pages_keeps_its_speaker_and_its_page(load, filler):
    names = ["Anna", "Boris", "Carla"]
    pages = [
        [*filler(2, 9 * n), *(f"{name}: {filler(1, 9 * n + 2 + k)[0]}" for k, name in enumerate(names))]
        for n in range(5)
    ]
    document = load(pdf(*pages), "talk.pdf")[0]
    text = compress(document, keep="day 36.", budget=34, mode="fast").text
    assert re.findall(r"Page \d|Anna|Boris|Carla", text) == ["Page 4", "Carla", "Page 5"]


def test_a_line_that_only_looks_like_a_running_header_is_not_lost(load):
    pages = [[f"Invoice {1041 + n}", f"We sold {n * 7} oars.", f"Total: {n * n}"] for n in range(2, 8)]
    text = load(pdf(*pages), "bills.pdf")[0].text
    assert all(line in text for page in pages for line in page)


def test_word_and_html_keep_headings_and_tables(load):
    rows = [("Part", "Price"), ("oak_axle", "90")]
    expected = "# Mill\n\nCafé &c.\n\n| Part | Price |\n| --- | --- |\n| oak_axle | 90 |"
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    word = docx(paragraph("Mill", "Heading1") + paragraph("Café &amp;c.") + table)
    assert load(word, "mill.docx")[0].text == expected
    html = "<style>p {}</style><script>f()</script><h1>Mill</h1><p>Caf&eacute; &amp;c.</p><table>"
    html += "".join(f"<tr><td>{a}<td>{b}" for a, b in rows) + "</table>"
    assert load(html.encode(), "mill.html")[0].text == expected


def test_html_may_leave_its_items_unclosed(load):
    assert load(b"<!DOCTYPE html><ul>" + b"<li>oar" * 2000)[0].text == "\n".join(["- oar"] * 2000)


def test_arguments_are_utf_8_under_an_ascii_locale(tmp_path, filler):
    (tmp_path / "é.txt").write_text(" ".join([*filler(30), "Try the café.", "Or the crêpe."]), "utf-8")
    flags = ["-q", "café", "--keep", "crêpe", "--budget", "18", "--mode", "fast"]
    run = subprocess.run(
        [sys.executable, "-m", "submax", "compress", tmp_path / "é.txt", *flags],
        env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        check=True,
    )
    assert run.stdout.decode() == "é.txt\n[…] Try the café. Or the crêpe."


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "the disk is full"), ("<&-", "standard input is closed")]
)
def test_a_broken_stream_gets_one_line(redirection, cause):
    script = f'"$0" -m submax compress --mode fast {redirection}'
    run = subprocess.run(["sh", "-c", script, sys.executable], input="Hi.", capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert run.stderr.startswith(f"submax: {cause}")
