"""How functions become machine code, and the arrays that they pass around."""

from submax.core.jit import notice
from submax.core.jit.allocation import empty, zeros
from submax.core.jit.arrays import (
    Bools,
    Bytes,
    Chars,
    Doubles,
    Floats,
    Hashes,
    Ints,
    Records,
    index,
    power_above,
)
from submax.core.jit.functions import builder, constant, kernel, step
from submax.core.jit.sealed import Sealed

__all__ = [
    "Bools",
    "Bytes",
    "Chars",
    "Doubles",
    "Floats",
    "Hashes",
    "Ints",
    "Records",
    "Sealed",
    "builder",
    "constant",
    "empty",
    "index",
    "kernel",
    "power_above",
    "step",
    "zeros",
]

notice.listen()
