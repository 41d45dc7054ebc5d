import random
import re

import pytest
from promises import compress

import submax

GUIDE = """\
---
title: Mill guide
---
# Mill

The mill stands by the river. It was built of stone.

## Wheel

The wheel is oak. It turns all year. Grease the axle weekly.

| Part | Price |
|:-----|------:|
| paddle, with two bolts | 12 |
| axle | 90 |
| rim | 45 |
| spoke, of seasoned ash or of elm | 8 |

Gears
-----

- The pit wheel is iron. It is heavy.
  - Its cogs are applewood.
  - Its shaft is square.
- The wallower is small.

> The miller wrote this down himself in the winter. Nobody has read the ledger since.

```text
open the sluice by a quarter turn of the handle
wait
close the sluice again before the pond runs dry
```
"""
NEEDS = {
    "Grease": "# Mill\n## Wheel\nGrease the axle weekly.",
    "rim": "# Mill\n## Wheel\nGrease the axle weekly.\n| Part | Price |\n|:-----|------:|\n"
    "[… 2 rows omitted]\n| rim | 45 |\n[… 1 row omitted]",
    "square": "# Mill\nGears\n-----\n- The pit wheel is iron.\n- Its shaft is square.",
    "ledger": "# Mill\nGears\n-----\n>  Nobody has read the ledger since.",
    "wait": "# Mill\nGears\n-----\n```text\n[… 1 line omitted]\nwait\n[… 1 line omitted]\n```",
}


def kept(text, keep, **options):
    """The least output that holds `keep`."""
    with pytest.raises(submax.BudgetError) as refusal:
        submax.compress(text, keep=keep, budget=1, mode="fast", **options)
    return compress(text, keep=keep, budget=refusal.value.least_budget, mode="fast", **options).text


@pytest.mark.parametrize("kind", [None, "markdown"])
@pytest.mark.parametrize("keep", NEEDS)
def test_a_unit_brings_what_it_needs_and_no_more(keep, kind):
    shown = kept(GUIDE, keep, kind=kind).replace("[…]", "")
    assert [line.strip() for line in shown.splitlines() if line.strip()] == NEEDS[keep].splitlines()


def test_a_comment_in_a_fence_is_no_heading(filler):
    text = "# Setup\n\n```sh\n# install it\nmake\n```\n\n" + " ".join(filler(9))
    assert "install" not in kept(text, "day 4.")


def test_html_in_markdown_pins_nothing_and_leaves_headings_in_force(filler):
    text = f"# Top\n\n<details>\n{' '.join(filler(9))}\n</details>\n\n{' '.join(filler(9, 9))}"
    assert kept(text, "day 12.").startswith("# Top")
    assert not compress(text, "ladder", ratio=0.3, mode="fast").warnings


class Page:
    """Random Markdown, with the text that each numbered unit needs."""

    def __init__(self, seed):
        self.random, self.needs, self.links, self.headings = random.Random(seed), {}, [], []
        blocks = [self.heading, self.paragraph, self.table, self.items, self.fence]
        self.text = "\n\n".join(self.random.choice(blocks)() for _ in range(self.random.randint(4, 25)))

    def unit(self, needs=()):
        name = f"u{len(self.needs)}x"
        self.needs[name] = [*(heading for _, heading in self.headings), *needs]
        return name

    def sentence(self, needs=()):
        name = self.unit(needs)
        words = " ".join(
            self.random.choices(["river", "mill", "stone", "北京", "3.5", "**oak**", "`a. B`"], k=5)
        )
        if self.random.random() < 0.3:
            self.links.append(f'[See {name}. More (here)](https://example.org/{name}_(a) "One. Two")')
            words += " " + self.links[-1]
        return f"The {name} {words} turns."

    def heading(self):
        level = self.random.randint(1, 4)
        self.headings = [heading for heading in self.headings if heading[0] < level]
        name = f"Part {self.unit()}"
        underlined = level < 3 and self.random.random() < 0.3
        self.headings.append(
            (level, f"{name}\n{' =-'[level] * 4}" if underlined else f"{'#' * level} {name}")
        )
        return self.headings[-1][1]

    def paragraph(self):
        return " ".join(self.sentence() for _ in range(self.random.randint(1, 5)))

    def table(self):
        header = f"| Name {self.unit()} | Size |\n|---|:-:|"
        return "\n".join(
            [header, *(f"| {self.unit([header])} | Big. Old |" for _ in range(self.random.randint(1, 6)))]
        )

    def items(self):
        lines, above = [], []
        for _ in range(self.random.randint(1, 7)):
            above = above[: self.random.randint(0, len(above))]
            first = f"{self.random.choice(['-', '*', '1.'])} {self.sentence(above)}"
            lines.append("   " * len(above) + first + " " + self.sentence(above))
            above.append(first)
        return "\n".join(lines)

    def fence(self):
        mark = self.random.choice(["```", "~~~", "````"])
        opening = mark + self.random.choice(["", "sh", "text"])
        starts = ["echo", "# note", "- dash", "| bar"]
        lines = [
            f"{self.random.choice(starts)} {self.unit([opening])}" for _ in range(self.random.randint(1, 6))
        ]
        return "\n".join([opening, *lines, mark])


@pytest.mark.parametrize("seed", range(200))
def test_random_markdown_keeps_its_structure(seed):
    page = Page(seed)
    query = page.random.choice([None, *page.random.choices(list(page.needs), k=2)])
    budget = max(int(page.random.uniform(0.1, 0.8) * submax.Compressor("fast").count(page.text)), 200)
    text = compress(page.text, query, budget=budget, mode="fast").text

    for name in re.finditer(r"u\d+x", text):
        assert all(needed in text[: name.start()] for needed in page.needs[name[0]])
    fences = re.findall(r"^(`{3,}|~{3,})", text, re.MULTILINE)
    assert fences[::2] == fences[1::2]
    assert text.count("[See ") == text.count('Two")') == sum(link in text for link in page.links)
    assert all(row.endswith("| Big. Old |") for row in re.findall(r"^\| u\d+x.*", text, re.MULTILINE))


def test_a_sentence_that_is_cut_short_keeps_its_link_whole():
    text = "See [the long guide to mills. Part one of many](https://example.org/a) for all the rest of it."
    for budget in range(4, 22):
        kept = submax.compress(text, "guide", budget=budget, mode="fast").text
        assert "[the" not in kept or "(https://example.org/a)" in kept


@pytest.mark.parametrize(
    "block",
    [
        "- Open the case.\n- Drop the zeppelin.",
        "\n1. Open the case.\n\n2. Wait.\n   - Drop the zeppelin.",
        "\n```sh\nrm -r zeppelin\n```",
        "> Drop the zeppelin.",
        "\n| Deed | Fine |\n|---|---|\n| zeppelin | 5 |",
    ],
)
def test_a_block_brings_the_sentence_that_introduces_it(filler, block):
    text = f"Take care. Dr. Lee forbids this:\n{block}\n\nThe end is near.\n\n{' '.join(filler(20))}"

    def least(keep):
        with pytest.raises(submax.BudgetError) as error:
            submax.compress(text, keep=keep, budget=1, mode="fast")
        return compress(text, keep=keep, budget=error.value.least_budget, mode="fast").text

    assert least("zeppelin").startswith("[…] Dr. Lee forbids this:\n")
    assert "forbids" not in least("The end")


@pytest.mark.parametrize(
    ("form", "needed"),
    [
        ("Banned items\n- rope\n- zeppelins", "Banned items"),
        ("You must not:\n(a) keep pets;\n(b) fly zeppelins.", "You must not:"),
        ("**Banned**\n\nRope is one. Tar is another.\n\nSo are zeppelins.", "**Banned**"),
    ],
)
def test_informal_headings_and_lists_count_too(filler, form, needed):
    text = f"{' '.join(filler(20))}\n\n{form}"
    assert needed in compress(text, "kettle", keep="zeppelins", budget=22, mode="fast").text
