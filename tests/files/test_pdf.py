import re

import pytest
from makers import pdf
from promises import compress


def test_a_pdf_keeps_page_numbers_and_sentences_that_run_over_pages(load, filler):
    bodies = [
        [*filler(8), "The zeppelin, which was built in the northern yards, moors at"],
        ["Kestrel Point in winter. It is grey.", *filler(8, 8)],
        [],
        filler(8, 16),
    ]
    pages = [["Harbour Report", *body, f"Page {n} of 4"] if body else [] for n, body in enumerate(bodies, 1)]
    document = load(pdf(*pages), "report.pdf")
    assert document.warnings[0].endswith("report.pdf has no text on page 3")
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
    assert "Boat 3 left in week 7." in load(pdf(*pages), "boats.pdf").text


def test_speech_that_runs_over_pages_keeps_its_speaker_and_its_page(load, filler):
    names = ["Anna", "Boris", "Carla"]
    pages = [
        [*filler(2, 9 * n), *(f"{name}: {filler(1, 9 * n + 2 + k)[0]}" for k, name in enumerate(names))]
        for n in range(5)
    ]
    document = load(pdf(*pages), "talk.pdf")
    text = compress(document, keep="day 36.", budget=34, mode="fast").text
    assert re.findall(r"Page \d|Anna|Boris|Carla", text) == ["Page 4", "Carla", "Page 5"]


def test_a_line_that_only_looks_like_a_running_header_is_not_lost(load):
    pages = [[f"Invoice {1041 + n}", f"We sold {n * 7} oars.", f"Total: {n * n}"] for n in range(2, 8)]
    text = load(pdf(*pages), "bills.pdf").text
    assert all(line in text for page in pages for line in page)


def test_a_hyphen_that_belongs_to_a_name_stays(load):
    lines = ["Order spare part AB-", "1234 before the anti-", "TNF trial of long-", "term effects."]
    text = load(pdf(lines)).text
    assert text == "[Page 1]\nOrder spare part AB-1234 before the anti-TNF trial of long-term effects."


def test_a_hyphenated_document_has_its_words_joined(load):
    lines = ["Compression is well known, and the sentences are self-made.", "Compres-", "sion of sen-"]
    lines += ["tences is won-", "derful, well-", "known, self-", "made and pro-", "EU."]
    assert "Compression of sentences is wonderful, well-known, self-made and pro-EU." in load(pdf(lines)).text


@pytest.mark.parametrize("numbers", [["1", "2", "3"], ["17", "40", "9"]], ids=["running", "irregular"])
def test_a_page_number_is_not_glued_to_a_word(load, filler, numbers):
    bodies = [[*filler(5), "We rely on compres-"], ["sion for this.", *filler(5, 5)], ["Compression works."]]
    text = load(pdf(*([*body, number] for body, number in zip(bodies, numbers, strict=True)))).text
    assert not re.search(r"compres-?\d", text)
    assert "We rely on compression for this." in text


def test_raised_and_lowered_digits_stay_apart_from_their_neighbours(load):
    def script(text, rise):
        return f"/F 7 Tf {rise} Ts ({text}) Tj /F 10 Tf 0 Ts"

    page = (
        f"(It holds 10) Tj {script('6', 4)} ( cells of H) Tj {script('2', -2)} (O, 10) Tj {script('-3', 4)}"
    )
    page += f" ( each, since 1990.) Tj {script('12', 4)} (106 is plain.)'"
    assert (
        load(pdf(page)).text == "[Page 1]\nIt holds 10⁶ cells of H₂O, 10⁻³ each, since 1990.¹²\n106 is plain."
    )


def test_a_scanned_page_is_marked_though_it_has_a_stamp(load, filler):
    scan = "ET q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q BT /F 10 Tf 50 750 Td"
    document = load(pdf(filler(3), scan, f"{scan} (Exhibit B) Tj", f"{scan} (Exhibit B) Tj"))
    assert document.text.count("[no text could be read here]") == 3
    assert "Exhibit B" in document.text
    assert document.warnings[0].endswith("has no text on pages 2, 3, 4")
