"""How functions become machine code, and the arrays that they pass around."""

from submax.core.jit.ahead import compile_ahead, load_all
from submax.core.jit.arrays import (
    Bools,
    ByteRows,
    Bytes,
    Chars,
    DoubleRows,
    Doubles,
    FloatRows,
    Floats,
    Hashes,
    Indices,
    IntRows,
    Ints,
    Masks,
    Records,
    records_of,
)
from submax.core.jit.functions import builder, constant, kernel, step
from submax.core.jit.sealed import Sealed

__all__ = [
    "Bools",
    "ByteRows",
    "Bytes",
    "Chars",
    "DoubleRows",
    "Doubles",
    "FloatRows",
    "Floats",
    "Hashes",
    "Indices",
    "IntRows",
    "Ints",
    "Masks",
    "Records",
    "Sealed",
    "builder",
    "compile_ahead",
    "constant",
    "kernel",
    "load_all",
    "records_of",
    "step",
]
