"""The few hundred words whose grammar matters to splitting, matching and telling repeats apart."""

import numpy as np

from submax.core.jit import Hashes, Ints, constant, step
from submax.core.text.hashing import Hash, slot_of, word_table

FUNCTION, ANAPHOR, OPENER, ABBREVIATION, NEGATION, QUANTITY, DATE, ANNOUNCES = (1 << bit for bit in range(8))
ORDINAL_CUE, ASKS_TIME, ASKS_AMOUNT, ASKS_NAME = (1 << bit for bit in range(8, 12))
DIVISION, CALLOUT = 1 << 28, 1 << 29

_WORDS = {
    # Words that carry no topic. Those that are also English words, such as "die" and "son", are left out.
    FUNCTION: """a about after also am an and any are as at be been being but by can could d did do does
        doing each every
        for from had has have having he her hers him his how i if in into is it its just ll m may me
        might my nor not of on or our re s shall she should so some such t than that the their theirs them
        then there these they this those to too ve very was we were what when where which while who whom
        whose why will with would you your
        auf aus bei das dem der des ein eine einem einen einer im ist nach sich sind und vom von wann warum
        welche welchem welchen welcher welches wer werden wie wird wo wurde wurden zu zum zur
        como cual cuales cuando cuantas cuantos de del donde el en es fue la las los para por que quien se una
        avec combien dans du et le les ont ou pourquoi quand quel quelle qui sont sur une
        был была были было в где для и из как какая какие какой когда кто на о по почему с сколько что это
        إلى التي الذي أين عن على في كان كانت كم كيف لماذا ما ماذا متى من هل هو هي
        और कब कहाँ का कितने किस की के कैसे को कौन क्या था थी थे ने पर में से है हैं
        什么 如何 多少 哪个 哪些 哪里""",
    # Near the start of a sentence, these point back at the one before.
    ANAPHOR: "he her his it its she such their these they this those",
    # After an abbreviation, these start a new sentence.
    OPENER: """after although as but he her his however if in it its our she that the their there these they
        this those we what when while you aber das der die doch ein eine er es ich sie wir""",
    ABBREVIATION: """al approx apr aug ave blvd bros bzw ca capt cf cmdr co col corp dec dept dr dra eq eqs
        est etc feb fig figs fr ft gen ggf gov hon inc jan jr jul jun lt ltd maj messrs mlle mme mr mrs ms mt
        no nos nov nr oct op ph pp pres prof pvt ref rep rev sec sen sep sept sgt sr sra st usw viz vol vs
        abb bspw bzgl dipl evtl exkl inkl jh mio mrd mwst sog std str tel tsd vgl zzgl
        avda dña env mlles mln mld mmes núm pág sig srta ud uds
        гг им ул стр млн млрд тыс руб""",
    # After these, German writes an ordinal with a full stop: "am 28. Mai".
    ORDINAL_CUE: "ab am bis das dem den der des die im seit vom zum zur",
    NEGATION: """cannot neither never no nobody none nor not nothing t without
        nicht nie kein keine keinen ne pas jamais aucun nunca non nao niet geen inte ikke nu degil khong
        не ни нет никогда δεν μην όχι لا لم لن ليس नहीं न मत""",
    # "One" and "first" seldom count anything. "Two" and "second" still differ from them.
    QUANTITY: """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
        thousand million billion trillion dozen half twice second third fourth fifth""",
    DATE: """january february march april may june july august september october november december
        monday tuesday wednesday thursday friday saturday sunday yesterday today tomorrow""",
    # With these, writers announce their main point.
    ANNOUNCES: """aim aimed conclude conclusion conclusions demonstrate findings objective overall propose
        purpose report showed study suggest summary we""",
    ASKS_TIME: "when year date century older younger earlier later",
    ASKS_AMOUNT: "many much percent percentage population",
    ASKS_NAME: "who whom whose where",
    # Before a number, these open a heading: "Article 9".
    DIVISION: """annex appendix article chapter clause exhibit item note part schedule section
        abschnitt anhang artikel kapitel teil artículo capítulo chapitre partie глава раздел статья""",
    # These title the one paragraph below them, and no section.
    CALLOUT: """attention caution danger example hint important note notes notice tip warning
        achtung hinweis warnung nota remarque 注意 注記 警告""",
}


def words_with(trait: int) -> list[str]:
    return _WORDS[trait].split()


@constant
def _lexicon() -> tuple[Ints, Hashes, Ints]:
    entries = [(word, trait) for trait, words in _WORDS.items() for word in words.split()]
    table, numbers = word_table([word for word, _ in entries])
    traits = np.zeros(len(entries), np.int32)
    np.bitwise_or.at(traits, numbers, np.array([trait for _, trait in entries], np.int32))
    return table.slots, table.keys, traits


@step
def traits_of(word: Hash) -> int:
    """The flags above."""
    slots, keys, traits = _lexicon()
    entry = slots[slot_of(slots, keys, word)] - 1
    return int(traits[entry]) if entry >= 0 else 0
