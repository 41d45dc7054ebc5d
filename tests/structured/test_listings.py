"""`git log`, `git status`, listings of files, and code with line numbers."""

import hashlib
import re

import pytest
from promises import compress

from submax import Every, Span
from submax.errors import InputError

NAMES = [
    f"{verb}_{noun}" for noun in ("order", "tax", "fare", "stock", "route") for verb in "abcdefghijklmnop"
]
HASHES = [hashlib.sha1(name.encode()).hexdigest() for name in NAMES]
CODE = "class Shop:\n" + "\n".join(
    f"    def {name}(self):\n        return total({k})\n" for k, name in enumerate(NAMES)
)


def counted(text):
    """The lines that are shown, and those that the markers count."""
    omitted = [int(count) for count in re.findall(r"\[… (\d+) line", text)]
    return sum(omitted) + len(text.splitlines()) - len(omitted)


@pytest.mark.parametrize(
    "patch", ["", "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-old\n+{1}\n\n"]
)
def test_the_text_of_a_commit_brings_its_hash(patch):
    log = "".join(
        f"commit {sha}\nAuthor: Dev <dev@example.org>\nDate:   Mon Mar 2 10:00:00 2026 +0000\n\n"
        f"    Tidy {name}\n\n    It was topic{k}.\n\n{patch.format(name, f'added{k}')}"
        for k, (name, sha) in enumerate(zip(NAMES, HASHES, strict=True))
    )
    for word in ["topic37", "added37"][: 1 + bool(patch)]:
        text = compress(log, word, budget=160, mode="fast").text
        assert re.findall(r"commit (\w+)", text[: text.index(word)])[-1] == HASHES[37]


LISTINGS = {
    "git status": "On branch main\nYour branch is up to date with 'origin/main'.\n\n"
    "Changes to be committed:\n"
    '  (use "git restore --staged <file>..." to unstage)\n'
    + "".join(f"\tmodified:   src/{name}.py\n" for name in NAMES[:40])
    + "\nUntracked files:\n"
    + "".join(f"\tsrc/{name}.py\n" for name in NAMES[40:]),
    "ls": "\n".join(NAMES),
    "git status -s": "".join(f" M src/{name}.py\n" for name in NAMES),
    "git log --oneline": "".join(
        f"{sha[:9]} Tidy {name}. It is late.\n" for sha, name in zip(HASHES, NAMES, strict=True)
    ),
    "ls -R": "".join(
        f"./dir{k}:\n" + "".join(f"{n}.py\n" for n in NAMES[k : k + 8]) + "\n" for k in range(0, 80, 8)
    )[:-1],
    "tree": ".\n"
    + "".join(
        f"├── dir{k}\n" + "".join(f"│   ├── {n}.py\n" for n in NAMES[k : k + 8]) for k in range(0, 80, 8)
    ),
}
ABOVE = {"git status": "Untracked files:", "ls -R": "./dir48:", "tree": "├── dir48"}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_is_cut_by_whole_lines_with_counts(name):
    listing = LISTINGS[name]
    text = compress(listing, "c_stock", budget=70, mode="fast").text
    assert all(line in listing.splitlines() or line.startswith("[… ") for line in text.splitlines())
    assert counted(text) == len(listing.splitlines())
    assert ABOVE.get(name, "") in text[: text.index("c_stock")]


@pytest.mark.parametrize("prefix", ["{:6}\t", "{}\t", "{:6}→", "{}:", "{}: ", "{:4} | "])
def test_code_with_line_numbers_is_code(prefix):
    lines = [prefix.format(k) + line for k, line in enumerate(CODE.splitlines(), 1)]
    text = compress("\n".join(lines), "c_stock", budget=60, mode="fast").text
    assert f"{lines[0]}\n" in text
    assert f"{lines[151]}\n{lines[152]}" in text
    assert counted(text) == len(lines)
    assert compress("\n".join(lines), ratio=1, keep=Every.CODE).text == "\n".join(lines)


def test_a_table_whose_first_column_counts_is_still_a_table():
    table = "id\tname\tprice\n" + "".join(f"{k}\t{name}\t{k * 7}\n" for k, name in enumerate(NAMES, 1))
    assert "rows omitted" in compress(table, "c_stock", budget=40, mode="fast").text


def test_keep_takes_spans():
    documents = ["One is here. Two is here. Three is here.", "Four is here. Five is here. Six is here."]
    result = compress(documents, budget=16, keep=[Span(0, 14, 15), Span(1, 28, 40)], mode="fast")
    assert "Two is here." in result.text
    assert "Six is here." in result.text
    with pytest.raises(InputError, match="no slice"):
        compress(documents, budget=16, keep=Span(2, 0, 1), mode="fast")
