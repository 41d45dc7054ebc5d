"""What the relevance networks weigh. A match is the share of the query's weight that is found."""

from typing import Annotated

import numpy as np

from submax.core.jit import Records, records_of

DIRECT = (
    "own",  # matched by the unit itself
    "own_relative",  # ... over the best unit's
    "titled",  # matched by the unit and its label
    "titled_relative",
    "near_relative",  # the same, with near words
    "best",  # the best unit's near match: if it is high, the question needs no second hop
    "label",  # matched by the label
    "beyond_label",  # nearly matched by the unit, and not by its label
    "behind_siblings",  # how far that falls short of the best in its passage
    "common",  # the same match, without names
    "related",  # matched only by related words
    "names",  # the names and numbers matched
    "phrase",  # matched side by side, as in the query
    "cosine",
    "before",  # what the unit before adds
    "after",
    "region",  # matched within a dozen units or so
    "passage",  # matched by the passage
    "passage_rarity",  # the same, with terms weighed by how few passages have them
    "passage_near",  # what near words add to the passage
    "subject",  # how much of the passage's subject the query names
    "subject_weight",  # ... and how much of the query that is
    "subject_relative",  # that, over the best of the subjects that use the same words
    "answers",  # has a new date if the query asks when, or a new number if it asks how many
    "new_names",  # if it asks who or where
    "first",  # in its passage
    "early",
    "labelled",
    "length",
    "passage_length",
    "anaphor",  # opens with "He" or "This"
    "query_length",
)
LINKED = (
    "chance",  # from the direct signals, relative to the best unit's
    "log_chance",
    "chance_after",
    "passage_chance",
    "named_by_unit",  # a likely unit names this passage's subject
    "named_by_passage",  # a unit of a likely passage does
    "completes",  # matched by this passage together with a unit that names it
    "names_likely",  # the unit names a likely passage's subject
    "names_any",
    "leads_on",  # what a passage that the unit names adds to its match
    "completed",  # matched by the two together
    "shared_name",  # a rare name, not in the query, is also in a likely unit of another passage
    "shared_names",
    "shared_words",  # the same, for rare words without a capital
    "passage_shared_name",
    "open",  # matched here, and left open by other passages
)
CENTRAL = (
    "early",  # in its document
    "depth",  # the log of its place
    "progress",
    "late",
    "first",  # in its passage
    "length",
    "frequent",  # how often its terms recur
    "topical",  # ... those that are not everywhere
    "topical_around",
    "phrases",  # the share of its word pairs that recur
    "fresh",  # the weight of the recurring terms that it brings in
    "echoes",  # how many of its terms the opening has
    "centroid",
    "numbers",
    "names",
    "function_words",
    "anaphor",
    "announces",  # has a word such as "conclude" or "aim"
    "spread",  # how far through the text its terms reach
    "unique",  # the share of its terms that nothing else has
)

QUERY_SIGNALS = np.dtype([(name, np.float32) for name in DIRECT + LINKED], align=True)
CENTRAL_SIGNALS = np.dtype([(name, np.float32) for name in CENTRAL], align=True)
Signals = Annotated[Records, records_of(QUERY_SIGNALS)]
CentralSignals = Annotated[Records, records_of(CENTRAL_SIGNALS)]
