"""What the relevance networks weigh, besides `Shape`. Each is a row, with a column for each piece.

A *match* is the share of the query's weight that is found somewhere. Most are relative to the best unit's.
"""

from enum import IntEnum, auto


class Direct(IntEnum):
    """How a unit and the text around it match the query. `windows.py` defines the first block."""

    OWN = 0
    OWN_ABSOLUTE = auto()
    EXACT = auto()
    RAREST = auto()
    EVEN = auto()
    NAMES = auto()
    COMMON = auto()
    PARENTS = auto()
    TITLED = auto()
    BEYOND_PARENTS = auto()
    FRESH = auto()
    CLOSE = auto()
    AROUND = auto()
    AROUND_ABSOLUTE = auto()
    WIDE = auto()
    PASSAGE = auto()
    JUST_BEFORE = auto()
    BEFORE = auto()
    LONG_BEFORE = auto()
    JUST_AFTER = auto()
    AFTER = auto()
    LONG_AFTER = auto()
    RELATED_OWN = auto()
    RELATED_AROUND = auto()

    COSINE = auto()  # of its word vectors with the query's, in standard deviations
    PHRASE = auto()  # matched side by side, as in the query
    PRECISION = auto()  # the share of its terms that the query has, times `OWN`: high for the right heading
    PRECISION_BEFORE = auto()  # the best of that above it, fading with distance
    PREVIOUS = auto()  # `OWN` of the piece before
    NEXT = auto()
    ANSWER_TYPE = auto()  # it has a new date if the query asks when, or a new number if it asks how many
    NEW_NAMES = auto()  # if the query asks who or where
    SUBJECT = auto()  # how much of its passage's subject the query names
    SUBJECT_WEIGHT = auto()  # ... and how much of the query that is
    SUBJECT_RELATIVE = auto()  # that, over the best of the subjects that use the same words
    BEST = auto()  # the best unit's match: if it is high, the question needs no second hop
    BEST_SUBJECT = auto()  # the highest `SUBJECT_WEIGHT`: whether the query names any passage
    HAS_VECTORS = auto()


class Linked(IntEnum):
    """How a unit is tied to those that are likely by their direct signals. The rows go on from those."""

    CHANCE = len(Direct)  # relative to the best unit's
    LOG_CHANCE = auto()
    PREVIOUS_CHANCE = auto()
    NEXT_CHANCE = auto()
    CHANCE_BEFORE = auto()  # the best above it, fading with distance
    CHANCE_LONG_BEFORE = auto()
    CHANCE_AFTER = auto()
    SECTION_CHANCE = auto()  # of the best unit under the same label
    PASSAGE_CHANCE = auto()
    NAMED_BY_UNIT = auto()  # a likely unit names this passage's subject
    NAMED_BY_PASSAGE = auto()  # a unit of a likely passage does
    COMPLETES = auto()  # matched by this passage together with a unit that names it
    NAMES_LIKELY = auto()  # the unit names a likely passage's subject
    NAMES_ANY = auto()
    LEADS_ON = auto()  # what a passage that the unit names adds to its match
    COMPLETED = auto()  # matched by the two together
    SHARED_NAME = auto()  # a rare name, not in the query, is also in a likely unit of another passage
    SHARED_NAMES = auto()
    SHARED_WORDS = auto()  # the same, for rare words without a capital
    PASSAGE_SHARED_NAME = auto()
    OPEN = auto()  # matched here, and left open by other passages


class Bearing(IntEnum):
    """Whether anything in the context bears on the query. This table has one column."""

    FOUND = 0  # the share of the query's weight that the context has anywhere, word for word
    NEARLY_FOUND = auto()
    BEST_UNIT = auto()  # the share that the best unit has
    BEST_STRETCH = auto()
    BEST_PHRASE = auto()
    BEST_COSINE = auto()
    TOPICAL = auto()  # how often the context uses the query's terms
    RARE_ID = auto()  # 1 if the query has an id that only a few units have
    QUERY_LENGTH = auto()
    CONTEXT_LENGTH = auto()


class Opinion(IntEnum):
    """What a sentence model makes of the stretch of text that a unit is in, and what was known before."""

    LOG_CHANCE = 0
    DIRECT_LOG_CHANCE = auto()
    STRETCH_LOG_CHANCE = auto()
    AGREEMENT = auto()  # of direct and linked chances. Where it is low the question has hops.
    STRETCH_READ = auto()  # whether the model read the stretch; the next two are 0 if not
    STRETCH_SCORE = auto()  # in standard deviations among those that it read
    STRETCH_TOP = auto()  # 1 for its favourite, and soon 0 below that
    UNIT_READ = auto()  # the same for the unit by itself
    UNIT_SCORE = auto()
    UNIT_TOP = auto()


class Central(IntEnum):
    """With no query: how central a unit is to the text."""

    EARLY = 0  # in its document
    DEPTH = auto()
    PROGRESS = auto()
    LATE = auto()
    FREQUENT = auto()  # how often its terms recur
    TOPICAL = auto()  # ... those that are not everywhere
    TOPICAL_AROUND = auto()
    PHRASES = auto()  # the share of its word pairs that recur
    FRESH = auto()  # the weight of the recurring terms that it brings in
    ECHOES = auto()  # how many of its terms the opening has
    ANNOUNCES = auto()  # it has a word such as "conclude" or "aim"
    SPREAD = auto()  # how far through the text its terms reach
    UNIQUE = auto()  # the share of its terms that nothing else has
