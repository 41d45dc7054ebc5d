import pytest

import submax


@pytest.fixture(scope="session")
def units():
    """The units that a context is cut into, as a user sees them."""
    compressor = submax.Compressor("fast", tokenizer=len)

    def split(context, kind=None):
        size = compressor.prepare(context).original_tokens
        return [unit.text for unit in compressor.compress(context, budget=size - 1, kind=kind).explain()]

    return split


@pytest.fixture(scope="session")
def filler():
    """Different sentences that bear on nothing."""
    subjects = ["The baker", "A sailor", "The clerk", "Her cousin", "The mason", "A pilot", "The nurse"]
    deeds = ["painted", "sold", "mended", "borrowed", "hid", "weighed", "washed", "found", "lost"]
    things = [
        "a ladder",
        "the kettle",
        "some rope",
        "an anvil",
        "the quilt",
        "a lantern",
        "the oars",
        "a map",
    ]

    def sentences(count, first=0):
        return [
            f"{subjects[n % 7]} {deeds[n % 9]} {things[n % 8]} on day {n}."
            for n in range(first, first + count)
        ]

    return sentences
