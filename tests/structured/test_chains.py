"""A Python statement with very many clauses is cut between them, and still compiles."""

import pytest
from promises import compress

CHAINS = {  # the opening, each clause and the close
    "elif": ("if x < 0:\n    pass\n", "elif x == N:\n    y = 'code N'\n", "else:\n    y = None\n"),
    "one-line elif": ("if x < 0: pass\n", "elif x == N: y = 'code N'\n", "z = y\n"),
    "match": ("match x:\n", "    case N:\n        y = 'code N'\n", "    case _:\n        pass\n"),
    "except": ("try:\n    f()\n", "except EN:\n    y = 'code N'\n", "finally:\n    g()\n"),
}


@pytest.mark.parametrize("ratio", [0.1, 0.3, 0.8])
@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_gives_up_the_clauses_that_do_not_matter(chain, ratio):
    opening, clause, close = CHAINS[chain]
    program = opening + "".join(clause.replace("N", str(n)) for n in range(150)) + close
    output = compress(program, "code 77", ratio=ratio, kind="python", mode="fast").text
    assert "'code 77'" in output
    compile(output, chain, "exec")
