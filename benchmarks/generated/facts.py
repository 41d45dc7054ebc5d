"""Overlapping search results: each fact about a made-up place appears five times, in different words.

A row's `facts` lists the wordings of each fact. A fact survives if any one of its wordings does.
"""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from benchmarks.generated.words import name

_FACTS_A_ROW = 10
_RESULTS = 10
_PLACES = ("Museum", "Library", "Observatory", "Gallery", "Aquarium", "Archive")


class _Fact(NamedTuple):
    topic: str
    value: Callable[[Random], object]
    wordings: tuple[str, str, str, str, str]


def _between(low: int, high: int) -> Callable[[Random], object]:
    return lambda random: f"{random.randint(low, high):,}"


def _year(low: int, high: int) -> Callable[[Random], object]:
    return lambda random: random.randint(low, high)


def _one_of(*values: str) -> Callable[[Random], object]:
    return lambda random: random.choice(values)


_FACTS = (
    _Fact("when it opened", _year(1850, 1930), (
        "The {it} opened to the public in {x}.",
        "It was in {x} that the {it} first opened its doors.",
        "The public was first admitted to the {it} in {x}.",
        "{x} saw the official opening of the {it}.",
        "Since opening in {x}, the {it} has welcomed the public.",
    )),
    _Fact("what it cost", _between(200_000, 990_000), (
        "The {it} cost {x} crowns to build.",
        "Construction of the {it} came to a cost of {x} crowns.",
        "A total of {x} crowns was spent on building the {it}.",
        "The final bill for the {it} was {x} crowns.",
        "Building the {it} took a sum of {x} crowns.",
    )),
    _Fact("its visitors", _between(40_000, 190_000), (
        "The {it} has {x} visitors a year.",
        "Each year {x} people visit the {it}.",
        "Annual attendance at the {it} stands at {x}.",
        "Some {x} visitors pass through the {it} every year.",
        "The yearly number of visits to the {it} is {x}.",
    )),
    _Fact("where it is", name, (
        "The {it} is located in the town of {x}.",
        "The town of {x} is home to the {it}.",
        "You will find the {it} in central {x}.",
        "{x} is the town where the {it} stands.",
        "The {it} lies in the middle of {x}.",
    )),
    _Fact("its staff", _between(110, 480), (
        "The {it} employs {x} staff.",
        "A staff of {x} works at the {it}.",
        "There are {x} employees at the {it}.",
        "{x} people are on the payroll of the {it}.",
        "The workforce of the {it} numbers {x}.",
    )),
    _Fact("its collection", _between(5_000, 39_000), (
        "The collection of the {it} holds {x} objects.",
        "{x} objects make up the collection at the {it}.",
        "The {it} has collected {x} items in all.",
        "In its catalogue the {it} lists {x} objects.",
        "The holdings of the {it} run to {x} items.",
    )),
    _Fact("the fire", _year(1935, 1975), (
        "A fire damaged the {it} in {x}.",
        "In {x} the {it} was badly damaged by fire.",
        "The {it} partly burned down in {x}.",
        "Flames swept through the {it} during a fire in {x}.",
        "The blaze of {x} did great harm to the {it}.",
    )),
    _Fact("its tower", _between(31, 99), (
        "The tower of the {it} is {x} metres tall.",
        "At {x} metres high, a tower rises over the {it}.",
        "The {it} has a tower with a height of {x} metres.",
        "A {x}-metre tower crowns the {it}.",
        "From base to tip, the tower at the {it} measures {x} metres.",
    )),
    _Fact("what it is built of", _one_of("sandstone", "granite", "limestone", "basalt", "marble"), (
        "The {it} is built of local {x}.",
        "Local {x} was used for the walls of the {it}.",
        "The walls of the {it} are made from {x}.",
        "Masons raised the {it} in {x} quarried nearby.",
        "The main building material of the {it} is {x}.",
    )),
    _Fact("ticket prices", _between(6, 29), (
        "A ticket to the {it} is priced at {x} euros.",
        "Admission to the {it} is {x} euros.",
        "The {it} charges {x} euros for entry.",
        "For {x} euros you can buy a ticket to the {it}.",
        "The entrance fee at the {it} comes to {x} euros.",
    )),
    _Fact("its closing day", _one_of("Monday", "Tuesday", "Wednesday", "Thursday"), (
        "The {it} is closed every {x}.",
        "{x} is the weekly closing day of the {it}.",
        "Each {x} the {it} stays shut.",
        "The doors of the {it} remain closed on a {x}.",
        "One day a week, on {x}, the {it} closes.",
    )),
    _Fact("its renovation", _year(1985, 2020), (
        "The {it} was renovated in {x}.",
        "A full renovation of the {it} was finished in {x}.",
        "In {x} workers completed the restoration of the {it}.",
        "The {it} underwent a thorough refurbishment in {x}.",
        "{x} was the year in which the {it} was restored.",
    )),
)  # fmt: skip


def fact_rows(rows: int = 100, seed: int = 0) -> list[dict[str, Any]]:
    """Rows of ten facts in ten results. One wording of each fact is a fifth of the text."""
    return [_row(row, Random(f"{seed}/{row}")) for row in range(rows)]


def _row(row: int, random: Random) -> dict[str, Any]:
    place, chosen = f"{name(random)} {random.choice(_PLACES)}", random.sample(_FACTS, _FACTS_A_ROW)
    values = [fact.value(random) for fact in chosen]
    facts = [
        [wording.format(it=place, x=value) for wording in fact.wordings]
        for fact, value in zip(chosen, values, strict=True)
    ]
    results: list[list[str]] = [[] for _ in range(_RESULTS)]
    for wordings in facts:
        for wording, result in zip(wordings, random.sample(results, len(wordings)), strict=True):
            result.insert(random.randint(0, len(result)), wording)
    queries = (
        f"What is known about the {place}?",
        f"Tell me about the {place}, including {chosen[0].topic} and {chosen[1].topic}.",
        f"{place} history and visitor information",
    )
    return {
        "id": str(row),
        "query": queries[row % len(queries)],
        "documents": [{"title": None, "text": " ".join(result)} for result in results if result],
        "lang": "en",
        "facts": facts,
    }
