"""What a query asks for is kept whole, and a tight budget still shows the right thing."""

import json
import re

import pytest
from promises import compress

import submax

STEPS = [
    "Press the red stop button.",
    "Turn the isolator off and padlock it.",
    "Wait five minutes for the heater to cool.",
    "Put on thick gloves.",
    "Undo both screws.",
    "Fit the new one with its bevel down.",
    "Refit the guard before you restore power.",
]
CHATTER = (
    "The blade cuts the film. A worn blade tears it. Our team can change the blade once a year. "
    "Record each blade change in the log. Thick film wears the blade faster. Blades come in boxes of ten."
)
PROCEDURES = {
    "numbered": ("To change the blade:\n\n", "{n}. {step}\n"),
    "under a heading": ("## Changing the blade\n\n", "{n}) {step}\n\n"),
    "bullets": ("Change the blade like this.\n", "• {step}\n"),
    "named steps": ("Changing the blade\n\n", "Step {n}: {step}\n\n"),
}


@pytest.fixture
def manual(filler):
    def around(block):
        return f"## About\n\n{CHATTER}\n\n{block}\n## Other matters\n\n{' '.join(filler(40))}"

    return around


def procedure(form):
    opening, line = PROCEDURES[form]
    return opening + "".join(line.format(n=n, step=step) for n, step in enumerate(STEPS, 1))


@pytest.mark.parametrize("form", PROCEDURES)
def test_a_procedure_is_kept_whole(manual, form):
    result = compress(manual(procedure(form)), "How do I change the blade?", budget=125)
    assert all(step in result.text for step in STEPS)
    assert not result.warnings


@pytest.mark.parametrize("budget", [45, 55, 65])
@pytest.mark.parametrize("form", PROCEDURES)
def test_a_procedure_that_cannot_fit_says_how_many_steps_are_missing(manual, form, budget):
    result = compress(manual(procedure(form)), "How do I change the blade?", budget=budget)
    omitted = sum(map(int, re.findall(r"(\d+) steps? omitted", result.text)))
    assert STEPS[0] in result.text
    assert 0 < omitted == sum(step not in result.text for step in STEPS)
    assert result.warnings == ("part of the procedure that the query asks for did not fit the budget",)


BANNED = ["Fireworks of any kind", "Paint and thinner", "Wet cells", "Live animals", "Knives", "Dry ice"]


@pytest.mark.parametrize("query", ["List all banned goods", "Which goods are banned?"])
def test_a_named_list_is_kept_whole_or_counted(manual, query):
    text = manual("These goods are banned:\n" + "".join(f"- {goods}\n" for goods in BANNED))
    assert all(goods in compress(text, query, budget=55).text for goods in BANNED)
    tight = compress(text, query, budget=32)
    omitted = sum(map(int, re.findall(r"(\d+) items? omitted", tight.text)))
    assert 0 < omitted == sum(goods not in tight.text for goods in BANNED)
    assert tight.warnings


def test_each_of_several_queries_gets_its_block(manual):
    banned = "\nThese goods are banned:\n" + "".join(f"- {goods}\n" for goods in BANNED)
    queries = ["How do I change the blade?", "List all banned goods"]
    text = compress(manual(procedure("numbered") + banned), queries, budget=140).text
    assert all(part in text for part in STEPS + BANNED)


@pytest.mark.parametrize("form", ["{n}. Terms\n{text}\n\n", "## Section {n}\n\n{text}\n\n", "{n}. {text}\n"])
def test_a_section_is_found_by_its_number(filler, form):
    text = "".join(form.format(n=n, text=" ".join(filler(5, 100 + 5 * n))) for n in range(1, 13))
    assert " ".join(filler(5, 145)) in compress(text, "Summarise section 9", budget=90).text


def test_a_long_table_is_no_block():
    rows = "".join(f"| {n} | {'Oslo' if n == 170 else 'Lima'} |\n" for n in range(200))
    result = compress(
        f"# Orders\n\n| Order | City |\n|---|---|\n{rows}", "list all orders to Oslo", budget=60
    )
    assert "| 170 | Oslo |" in result.text
    assert not result.warnings


def test_the_entry_that_was_asked_about_outranks_a_lead_in_with_the_other_words():
    text = (
        "You can use the cleaner with the following products, in any amount.\n\n- Soda\n- Soap\n- Salt\n\n"
        "The next group gives off poisonous fumes.\n\n- Ammonia\n- Vinegar\n- Drain opener"
    )
    assert re.search(
        r"(?s)fumes\..*- Vinegar", compress(text, "can I use the cleaner with vinegar?", budget=28).text
    )


@pytest.mark.parametrize("header", ["From: Vendor\nSent: {} March\n\n{}", "On {} March, Vendor wrote:\n> {}"])
def test_a_correction_is_kept_with_what_it_corrects(filler, header):
    messages = [
        (13, "I have to correct my last mail. The best we can do is 415 each."),
        (12, " ".join(filler(12))),
        (10, "The price per scanner is 380. " + " ".join(filler(12, 12))),
    ]
    text = compress("\n\n".join(header.format(*m) for m in messages), "price per scanner?", budget=90).text
    assert re.search(r"13 March.*415 each.*10 March.*is 380", text, re.DOTALL)


@pytest.mark.parametrize("name", ["Alvex", "Borin"])
@pytest.mark.parametrize("form", ["For {}, start low. {}", "# Doses\n\n## {}\n\n{}\n\n"])
def test_equal_words_about_another_subject_are_no_repeat(filler, form, name):
    limit = "The most you may take is 2000 mg. "
    text = form.format("Alvex", limit) + form.format("Borin", limit) + " ".join(filler(9))
    shown = compress(text, f"what is the most {name} I may take?", ratio=0.9).text
    assert "2000 mg" in re.split("For |# Doses", shown[shown.index(name) :])[0]


@pytest.mark.parametrize("budget", range(4, 14))
def test_a_marker_and_a_title_are_no_result(budget):
    log = "".join(f"2024-03-01 10:00:{n:02} INFO lamp {n}\n" for n in range(6))
    context = [submax.Document(log), submax.Document("", title="a.py")]
    with pytest.raises(submax.BudgetError) as refusal:
        submax.compress(context, budget=budget, mode="fast")
    assert compress(context, budget=refusal.value.least_budget, mode="fast").spans


@pytest.mark.parametrize("budget", range(30, 90, 5))
def test_json_shows_the_record_that_was_asked_for_and_no_other_in_its_place(budget):
    orders = [{"id": n, "customer": f"Customer {n}", "city": "Lima", "total": 20.5 + n} for n in range(40)]
    orders[23] |= {"city": "Reykjavik", "note": "Leave it with the harbour office, which shuts at four."}
    text = json.dumps({"status": "ok", "orders": orders})
    shown = submax.compress(text, "Which order went to Reykjavik?", budget=budget).text
    assert "Reykjavik" in shown or ("Lima" not in shown and budget < 45)
    for record in json.loads(shown).get("orders", []):
        if record.get("city") == "Reykjavik":
            assert sum(value if key.startswith("_") else 1 for key, value in record.items()) == len(
                orders[23]
            )
