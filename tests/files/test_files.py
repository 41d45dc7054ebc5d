import os
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from makers import docx, paragraph, pdf

import submax
from submax import InputError
from submax.cli import main
from submax.files import read
from submax.files.decoding import decode
from submax.files.notes import Notes
from submax.files.read import read_documents

TEXT = "Señor Müller’s café opens at 9 — “sharp”.\nIt costs €5.\n\nThe crème brûlée is naïve.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", [TEXT, "Café – 5 €", "Plain.\n" * 9000 + TEXT], ids=["usual", "short", "long"]
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, encoding, newline, text):
    document = load(text.replace("\n", newline).encode(encoding))
    assert (document.text, document.title) == (text, "file.txt")
    assert bool(document.warnings) == (encoding == "cp1252")


def log(words, lines=100):
    return "".join(f"2024-03-01 10:00:00 INFO order {n} {words}\n" for n in range(lines))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("OK ✅\n")
@example("a +AGEAYgBj- b, or ~{<:Ky2;S{#,NpJ)l6HK!#~}")
@example("GIF89a is a format.")
def test_valid_utf_8_is_always_utf_8(text):
    notes = Notes("file")
    assert (decode(text.encode(), None, notes), notes.warnings()) == (text, ())


OLDER = {
    "gbk": "订单已发货",
    "big5": "訂單已經發貨",
    "euc_kr": "주문이 발송되었습니다",
    "shift_jis": "注文を発送しました",
    "cp1250": "zamówienie zostało wysłane",
    "cp1251": "заказ отправлен",
    "cp1253": "η παραγγελία στάλθηκε",
    "cp1256": "تم شحن الطلب",
}


@pytest.mark.parametrize("encoding", OLDER)
@pytest.mark.parametrize("plain_lines", [0, 9000])
def test_an_older_encoding_is_read_and_the_guess_is_named(load, encoding, plain_lines):
    text = log("sent", plain_lines) + log(OLDER[encoding])
    document = load(text.encode(encoding))
    assert document.text == text
    assert "is not Unicode, and was read as" in document.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_unicode_needs_no_warning(load, encoding):
    assert load(log("sent").encode(encoding)) == submax.Document(log("sent"), "file.txt")


@pytest.mark.parametrize("stray", [b"\xff", b"\xe8\xae"])
@pytest.mark.parametrize("lines_after", [0, 50])
def test_a_stray_byte_spoils_only_itself(load, stray, lines_after):
    before, after = log("订单已发货"), log("café", lines_after)
    document = load(before.encode() + stray + after.encode())
    assert document.text == f"{before}\ufffd{after}"
    assert "not utf-8, first on line 101" in document.warnings[0]


def test_a_named_encoding_is_used_and_a_guess_goes_to_standard_error(tmp_path, capsys):
    (path := tmp_path / "a.txt").write_bytes("Kůň".encode("cp852"))
    assert main(["compress", str(path), "--mode", "fast"]) == 0
    assert "a.txt is not Unicode" in capsys.readouterr().err
    assert main(["compress", str(path), "--mode", "fast", "--encoding", "cp852"]) == 0
    assert capsys.readouterr() == ("a.txt\nKůň", "submax: kept 6 of 6 tokens (100%)\n")
    for unknown in ("klingon", "rot13"):
        with pytest.raises(InputError, match="unknown encoding"):
            submax.read(path, encoding=unknown)


def test_a_path_is_read_and_a_string_is_text(tmp_path, handbook):
    (path := tmp_path / "guide.html").write_text(f"<img src=map.png><pre>{handbook}</pre>", "utf-8")
    compressor, document = submax.Compressor("fast"), submax.read(path)
    for ratio in (0.3, 1):
        result = compressor.compress([path, "A note."], ratio=ratio)
        assert result == compressor.compress([document, "A note."], ratio=ratio)
        assert result.warnings == (f"{path} has 1 image that could not be read, marked [image]",)
    assert next(compressor.compress_many([path])).inputs == (document,)
    assert compressor.compress(str(path)).text == str(path)


def test_a_stray_nul_is_text(load):
    assert load(b"One \x00 here, and the rest is words.").text == "One \x00 here, and the rest is words."


def test_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "notes.txt" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("Words.")
    assert [d.title for d in read_documents(list(map(str, paths)))] == list(map(str, paths))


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
    ("redirection", "cause"),
    [
        (">/dev/full", "the disk is full"),
        ("<&-", "standard input is closed"),
        (">&-", "standard output is closed"),
    ],
)
def test_a_broken_stream_gets_one_line(redirection, cause):
    script = f'"$0" -m submax compress --mode fast {redirection}'
    run = subprocess.run(["sh", "-c", script, sys.executable], input="Hi.", capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert run.stderr.startswith(f"submax: {cause}")
