"""The few hundred words whose grammar matters to splitting, matching and telling repeats apart."""

from functools import cache
from typing import NamedTuple

import numpy as np

from submax.jit import Ints, index, step
from submax.text.hashing import Hash, Table, find, word_table

FUNCTION, ANAPHOR, OPENER, ABBREVIATION, NEGATION, QUANTITY, DATE, ANNOUNCES = (1 << bit for bit in range(8))
ASKS_TIME, ASKS_AMOUNT, ASKS_NAME = (1 << bit for bit in range(8, 11))

_WORDS = {
    # Words that carry no topic. Other languages' are discounted by their frequency alone.
    FUNCTION: """a about after also am an and any are as at be been being but by can could d did do does
        doing for from had has have having he her hers him his how i if in into is it its just ll m may me
        might my nor not of on or our re s shall she should so some such t than that the their theirs them
        then there these they this those to too ve very was we were what when where which while who whom
        whose why will with would you your""",
    # Near the start of a sentence, these point back at the one before.
    ANAPHOR: "he her his it its she such their these they this those",
    # After an abbreviation, these start a new sentence.
    OPENER: """after although as but he her his however if in it its our she that the their there these they
        this those we what when while you""",
    ABBREVIATION: """al approx apr aug ave blvd bros bzw ca capt cf cmdr co col corp dec dept dr dra eq eqs
        est etc feb fig figs fr ft gen ggf gov hon inc jan jr jul jun lt ltd maj messrs mlle mme mr mrs ms mt
        no nos nov nr oct op ph pp pres prof pvt ref rep rev sec sen sep sept sgt sr sra st usw viz vol vs
        гг им ул стр""",
    NEGATION: """cannot neither never no nobody none nor not nothing t without
        nicht nie kein keine keinen ne pas jamais aucun nunca non nao niet geen inte ikke nu degil khong
        не ни нет никогда δεν μην όχι لا لم لن ليس नहीं न मत""",
    QUANTITY: """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
        thousand million billion trillion dozen half twice first second third fourth fifth""",
    DATE: """january february march april may june july august september october november december
        monday tuesday wednesday thursday friday saturday sunday yesterday today tomorrow""",
    # With these, writers announce their main point.
    ANNOUNCES: """aim aimed conclude conclusion conclusions demonstrate findings objective overall propose
        purpose report showed study suggest summary we""",
    ASKS_TIME: "when year date century older younger earlier later",
    ASKS_AMOUNT: "many much percent percentage population",
    ASKS_NAME: "who whom whose where",
}


class Lexicon(NamedTuple):
    table: Table
    traits: Ints  # the flags above, by number


@cache
def lexicon() -> Lexicon:
    entries = [(word, trait) for trait, words in _WORDS.items() for word in words.split()]
    table, numbers = word_table([word for word, _ in entries])
    traits = np.zeros(len(entries), np.int32)
    np.bitwise_or.at(traits, numbers, np.array([trait for _, trait in entries], np.int32))
    return Lexicon(table, traits)


@step
def traits_of(known: Lexicon, word: Hash) -> int:
    entry = find(known.table, word)
    return index(known.traits[entry]) if entry >= 0 else 0
