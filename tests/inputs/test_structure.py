"""A kept unit brings all that is needed to read it rightly, whatever form the text has."""

import random
import re
import textwrap

import pytest
from promises import compress

import submax

STAFF = [("Wages", "1,900", "2,050"), ("Pensions", "210", "230"), ("Travel", "75", "90")]
SALES = [("North", "4,100", "4,650"), ("South", "2,300", "2,180"), ("East", "800", "950")]
TABLES = {
    "bare": ("{} {} {}", ""),
    "padded": ("{:<14}{:>8}{:>8}", ""),
    "tabs": ("{}\t{}\t{}", ""),
    "markdown": ("| {} | {} | {} |", "|---|---|---|"),
    "no outer bars": ("{} | {} | {}", "---|---|---"),
    "grid": ("| {:<12}| {:>6} | {:>6} |", "+=============+========+========+"),
    "a cell a line": ("{}\n{}\n{}", ""),
}


def table(form, *rows):
    row, rule = TABLES[form]
    lines = [row.format("Item", "2023", "2024"), rule, *(row.format(*cells).rstrip() for cells in rows)]
    return "\n".join(filter(None, lines))


def least(text, keep):
    """The least output that holds `keep`."""
    with pytest.raises(submax.BudgetError) as refusal:
        submax.compress(text, keep=keep, budget=1, mode="fast")
    return compress(text, keep=keep, budget=refusal.value.least_budget, mode="fast").text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", TABLES)
def test_a_row_brings_its_caption_header_and_group(filler, form, newline):
    groups = [("Costs", "", ""), *STAFF, ("Income", "", ""), *SALES]
    text = "\n\n".join([*filler(3), "The accounts are in thousands.", table(form, *groups), *filler(3, 3)])
    shown = least(text.replace("\n", newline), "South")
    assert all(part in shown for part in ("in thousands", "2023", "Income", "2,300", "2,180")), shown
    assert not any(part in shown for part in ("Costs", "Wages", "Travel", "day")), shown


# Each is a text, what is kept of it, what that must bring, and what it must not.
NEEDS = {
    "a list with no colon": (
        "These are safe.\n\n- Soap\n- Salt\n\nThe next group is poisonous.\n\n- Ammonia\n- Vinegar",
        "Vinegar", ["poisonous"], ["safe", "Ammonia"],
    ),
    "a list from a PDF": (
        "These are safe.\n• Soap\n• Salt\nThe next group is poisonous.\n• Ammonia\n• Vinegar\nRinse well.",
        "Vinegar", ["poisonous"], ["safe", "Rinse"],
    ),
    "a list that lost its bullets": (
        "Side effects\nThese are common and pass in a day:\nHeadache\nRash\nThese are rare, so call us:\n"
        "Fainting\nFits\nKeep the leaflet in a dry place.",
        "Fits", ["Side effects", "are rare"], ["common", "leaflet"],
    ),
    "lists in groups": (
        "In children we saw these:\nCommon:\n- rash\nRare:\n- fits\nIn adults we saw these:\n"
        "Common:\n- thirst\n"
        "Rare:\n- cramp",
        "cramp", ["In adults", "Rare:"], ["children", "Common"],
    ),
    "lettered clauses": (
        "The tenant must not:\n(a) keep pets;\n(b) use the yard to\n(i) park, or\n(ii) burn waste;\n"
        "(c) smoke.",
        "burn", ["must not", "(b) use"], ["pets", "park"],
    ),
    "a list around a sidebar": (
        "These need a stamp:\na. Letters.\nb. Cards.\n2.0 Flats\n3.0 Parcels\nc. Tubes.\nd. Keys in a bag.",
        "Keys", ["need a stamp"], ["Parcels"],
    ),
    "inside an item": (
        "* `retries` How often to try. **Default:** `3`.\n* `workers` Parts sent at once. **Default:** `8`.",
        "`8`", ["`workers`"], ["retries"],
    ),
    "under a step in a PDF": (
        "Fit the blade as follows:\n1. Stop the belt.\nThe lamp goes out.\n2. Open the guard.\n"
        "It may be hot.\n"
        "3. Lift the blade.",
        "hot", ["as follows", "2. Open"], ["belt", "lamp"],
    ),
    "a bold lead-in": (
        "**Clerks.** They start at nine. They get 20 days.\n\n**Drivers.** They start at six.\n\n"
        "They get 26 days.",
        "26 days", ["**Drivers.**"], ["Clerks", "six"],
    ),
    "a note is no heading": (
        "**Note:** The lift is slow.\n\nThe canteen opens at noon. It shuts at two.",
        "noon", [], ["Note"],
    ),
    "an indented definition": (
        "The options follow.\n\n--keep\n    Leaves the input. It is off by default.\n\n--small\n"
        "    Saves memory. It halves the speed.",
        "halves", ["--small"], ["--keep"],
    ),
    "headings over pages": (
        "[Page 1]\n2. Dosing\n2.1 Adults\nTake two tablets a day with water.\n2.2 Children\n"
        "Ask a doctor before use.\n\n"
        "[Page 2]\nGive half a tablet at night.\n3. Storage\nKeep the box in a dry place.",
        "half", ["2. Dosing", "2.2 Children", "[Page 1]", "[Page 2]"], ["Adults", "Storage"],
    ),
    "a heading above lower case": (
        "3.1. Open\nint open_file ( char *name );\nReturn values:\nFAILED\nif there is no such file\n"
        "3.2. Shut\nint shut_file ( int handle );\nIt frees the handle. It never fails.",
        "never", ["3.2. Shut"], ["Open", "FAILED"],
    ),
    "a row that shares its label": (
        "Costs were as follows:\n2023 2024\nResearch 65 63\nShare of sales 12% 13%\nMarketing 95 92\n"
        "Share of sales 18% 19%",
        "18%", ["2023 2024", "Marketing"], ["Research"],
    ),
    "a table of words": (
        "Plan      Support     Storage\nBasic     mail        shared\nTeam      phone       private\n"
        "Firm      on site     own\nState     on call     sealed\n\n"
        "Ask us for a quote at any time of the week.",
        "Team", ["Plan", "private"], ["State", "quote"],
    ),
    "wordy rows with no outer bars": (
        "The name of the plan that you choose when you sign up | What it gives you\n---|---\n"
        "The basic plan which is meant for one person at home | Support by mail\n"
        "The team plan which is meant for ten people at work | Support by phone\n"
        "The firm plan which is meant for a hundred people | Support on site",
        "by phone", ["The name of", "team plan"], ["basic"],
    ),
    "items with tabs": (
        "These are banned.\n1.\tRope of any length\n2.\tTar in drums or tins\n3.\tKnives\n4.\tOil for lamps",
        "Oil", ["banned"], ["Rope"],
    ),
    "a sentence with a twin": (
        "For Alvex, start low. The most you may take is 20 mg. For Corda, start late. The most you may"
        " take is 30 mg. Swallow them whole, with water, and keep the box in a dry place.",
        "30 mg", ["For Corda"], ["Alvex"],
    ),
    "a question": (
        "Can I ship wine?\nYes. An adult must sign for it.\n\nCan I ship paint?\nOnly by road, and in tins.",
        "wine", ["Yes. An adult"], ["paint"],
    ),
    "a long question": (
        "1. Is it free?\n\n   Yes.\n\n2. The checker finds a fault.\n   Is that a bug?\n\n"
        "   No. It is meant.\n\n"
        "   The output does not change.\n\n3. Is it fast?\n\n   Very.",
        "output", ["2. The checker", "a bug?", "No."], ["free"],
    ),
    "an interview": (
        "Host: Welcome. Did you know of the debt?\nMayor: Not before May. Nobody told me.\n"
        "Host: Did you sign the deal?\nMayor: Yes, I did.\nHost: Thank you.\nMayor: Good night.",
        "debt", ["Mayor: Not before May."], ["Yes"],
    ),
    "forwarded mail": (
        "See below.\n\n---------- Forwarded message ---------\nFrom: Ann <ann@example.org>\n"
        "Date: 3 May 2025\n"
        "Subject: Re: Hall\nTo: Bo\n\nThe hall is free. It costs 90.",
        "90", ["From: Ann", "3 May"], ["See below", "To: Bo"],
    ),
    "quoted mail": (
        "Agreed.\n\nOn 4 May 2025, Bo wrote:\n> On 3 May 2025, Ann wrote:\n"
        "> > The hall is free. It costs 90.\n>\n"
        "> That is too much.\n\nNo.\n\n> I can pay 70.",
        "pay 70", ["4 May 2025, Bo wrote:", "> I can"], ["Ann"],
    ),
    "mail quoted twice": (
        "On 4 May 2025, Bo wrote:\n> On 3 May 2025, Ann wrote:\n> > The hall is free. It costs 90.\n"
        ">\n> Too much.",
        "90", ["3 May 2025, Ann wrote:"], ["Too much"],
    ),
    "records": (
        "Train 412 to Leeds\nDeparts 09:10\nFare 34.50\n\nTrain 518 to York\nDeparts 11:40\nFare 21.00",
        "21.00", ["Train 518"], ["412"],
    ),
    "records of fields": (
        "".join(f"Train: {n}\nDeparts: {n}:10\nFare: {n}.50\n" for n in range(11, 16)),
        "13.50", ["Train: 13"], ["Train: 11", "Train: 12"],
    ),
    "records with no line between": (
        "Leeds Express\nDeparts: 9:00\nFare: 9.50\nYork Express\nDeparts: 9:10\nFare: 11.50\n"
        "Hull Express\nDeparts: 9:20\nFare: 21.50",
        "11.50", ["York Express"], ["Leeds"],
    ),
    "an HTML table": (
        "<p>Rates are in euros.</p><table><tr><th>Room</th><th>Season</th><th>Rate</th></tr>"
        "<tr><td>Single</td><td>Summer</td><td>80</td></tr>"
        "<tr><td rowspan=2>Double</td><td>Summer</td><td>120</td></tr>"
        "<tr><td>Winter</td><td>95</td></tr></table>",
        "95", ["euros", "<th>Rate", "Double", "Winter"], ["Single"],
    ),
    "a long row of HTML": (
        "<table>\n<thead><tr><th>Level</th><th>Signs</th></tr></thead>\n<tbody>\n"
        "<tr><td>P1</td><td>Leaks.</td></tr>\n"
        f"<tr><td>P2</td><td>{'Mail is late. ' * 50}The shop is down.</td></tr>\n</tbody>\n</table>",
        "shop", ["Level", "P2"], ["P1"],
    ),
    "an HTML list": (
        "<h2>Soap</h2>\n<p>It is mild.</p>\n<h2>Bleach</h2>\n"
        "<p>It stains. Never mix it with these.</p>\n<ul>\n"
        "<li>Ammonia.</li>\n<li>Vinegar. It frees chlorine.</li>\n</ul>",
        "chlorine", ["Bleach", "Never mix", "Vinegar"], ["Soap", "stains", "Ammonia"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", NEEDS)
def test_a_unit_brings_what_it_needs_and_no_more(name, newline):
    text, keep, needed, unneeded = NEEDS[name]
    shown = least(text.replace("\n", newline), keep)
    assert all(part in shown for part in needed), shown
    assert not any(part in shown for part in unneeded), shown


class Document:
    """Random plain text of every structure, with the names that each named unit needs above it."""

    def __init__(self, seed):
        self.random, self.needs, self.above, self.sections = random.Random(seed), {}, [], 0
        blocks = [self.section, self.items, self.steps, self.table, self.question, self.record, self.lead_in]
        parts = [self.section(), *(self.random.choice(blocks)() for _ in range(self.random.randint(4, 16)))]
        self.text = "\n\n".join(parts)

    def name(self, *needs):
        name = "Q" + "".join(chr(97 + int(digit)) for digit in str(len(self.needs))) + "x"
        self.needs[name] = [*self.above, *needs]
        return name

    def paragraph(self, *needs):
        count = self.random.randint(1, 3)
        words = (
            f"The {self.name(*needs)} wheel turns in the stream beside the old mill." for _ in range(count)
        )
        return textwrap.fill(" ".join(words), self.random.choice([60, 80, 1000]))

    def section(self):
        self.above, self.sections = [], self.sections + 1
        self.above = [self.name()]
        return f"1.{self.sections} {self.above[0]}\n\n{self.paragraph()}"

    def items(self, mark="•"):
        lead, lines = self.name(), []
        for n in range(1, self.random.randint(3, 6)):
            opening = self.name(lead)
            lines.append(f"{mark.format(n)} Turn the {opening} valve. Then {self.name(lead, opening)} opens.")
        return "\n".join([f"Mind the {lead} rules{self.random.choice('.:')}", *lines])

    def steps(self):
        return self.items("{}.")

    def table(self):
        caption, form = self.name(), self.random.choice(list(TABLES))
        header = self.name(caption)
        rows = [
            (self.name(caption, header), f"{n},100", f"{n}50") for n in range(1, self.random.randint(4, 8))
        ]
        return f"The {caption} figures follow.\n\n" + table(form, *rows).replace("Item", header)

    def question(self):
        question = self.name()
        return f"Is the {question} wheel safe?\n\n{self.paragraph(question)}"

    def record(self):
        head = self.name()
        record = f"Train {head}\nCrew: {self.name(head)}\nDepot: {self.name(head)}"
        return "\n\n".join([self.paragraph(), record, self.paragraph()])

    def lead_in(self):
        lead = self.name()
        return f"**{lead}.** {self.paragraph(lead)}"


@pytest.mark.parametrize("seed", range(150))
def test_random_documents_keep_their_structure_and_the_promises(seed):
    document = Document(seed)
    name = document.random.choice(list(document.needs))
    query = document.random.choice([None, name, f"list all of {name}", f"how do I turn the {name} valve?"])
    budget = max(int(document.random.uniform(0.05, 0.9) * submax.Compressor("fast").count(document.text)), 70)
    result = compress(document.text, query, budget=budget, mode="fast")
    for found in re.finditer(r"Q[a-j]+x", result.text):
        assert all(needed in result.text[: found.start()] for needed in document.needs[found[0]]), result.text
    assert not re.search(
        r"^(1\.\d+ \w+|Is .*\?|\*\*\w+\.\*\*)\s+\[…\]\s*(\Z|1\.\d+ )", result.text, re.MULTILINE
    )
    assert compress(document.text, query, budget=budget, mode="fast") == result


def test_the_rest_of_a_sentence_that_is_too_long_goes_on_over_its_line(units):
    text = "Send it " + "by any road that is open, " * 22 + "for a price no\nmore than the cost of the trip."
    assert units(text)[-1].endswith("price no\nmore than the cost of the trip.")


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n1. Scope . . . . . . 2\n2. Returns . . . . . . 3\n3. Warranty . . . . . . 5",
        "Contents\nScope 2\nReturns 3\nWarranty 5",
        "What is in this leaflet\n1. Scope\n2. Returns\n3. Warranty",
        "- [Scope](#scope)\n- [Returns](#returns)\n- [Warranty](#warranty)",
    ],
)
def test_a_table_of_contents_is_never_kept(filler, contents):
    sections = (
        f"{n}. {title}\n{' '.join(filler(6, 6 * n))}"
        for n, title in enumerate(["Scope", "Returns", "Warranty"], 1)
    )
    text = "\n\n".join(["The shop has these terms.", contents, *sections])
    assert compress(text, "warranty", ratio=0.8, mode="fast").text.count("Warranty") == 1


def test_the_contents_of_a_box_are_kept(filler):
    text = "\n\n".join(["Contents\n- Charger\n- Cable\n- Wall bracket", *filler(12)])
    assert "Wall bracket" in compress(text, "bracket", ratio=0.4, mode="fast").text


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hold the\nService\nkey until\nDrain\nappears, then press\nOK\n.", "Choose\nSettings\nand wait."],
        ["•\nPack the boxes.", "•\nSeal them."],
        [
            "コンピューターを学ぶことは新しい外国語を学ぶことに似てい\nると考えます。",
            "実際に使って学ぶことが必要です。",
        ],
        ["Der Umbau kostete 12 Mio. Franken.", "Es waren 3 Mrd.", "Das ist viel."],
        ["Not by air, no.", " See the guide."],
    ],
)
def test_lines_broken_in_mid_sentence_are_joined(units, sentences):
    separator = "\n" if "•" in sentences[0] else " "
    assert units(separator.join(sentences)) == [sentence.strip() for sentence in sentences]


def test_a_run_in_title_is_kept_only_with_text_under_it(filler):
    titles = ["Grant of Patent License", "Trademarks", "Disclaimer of Warranty", "Limitation of Liability"]
    text = "\n\n".join(f"{k + 1}. {title}. {' '.join(filler(8, 8 * k))}" for k, title in enumerate(titles))
    for budget in range(30, 120, 7):
        kept = submax.compress(text, "trademarks, warranty, liability", budget=budget).text
        assert not re.search(rf"({'|'.join(titles)})\. \[…\](\n|$)", kept)
