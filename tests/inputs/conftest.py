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
