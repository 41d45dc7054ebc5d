"""Rows of different lengths, in two flat arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from submax.core.jit import Ints, builder, empty, zeros


class Ragged(NamedTuple):
    offsets: Ints
    items: Ints


@builder
def empty_ragged(rows: int, capacity: int) -> Ragged:
    return Ragged(zeros(rows + 1, np.int32), empty(capacity, np.int32))


def _typed_row(_: Any, ragged: Any, at: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        parts = zip(ragged, cgutils.unpack_tuple(code, arguments[0]), strict=True)
        offsets, items = (context.make_array(kind)(context, code, value) for kind, value in parts)
        edges = code.gep(offsets.data, [arguments[1]])
        start, end = (code.sext(code.load(cgutils.gep(code, edges, k)), cgutils.intp_t) for k in (0, 1))
        items.data, items.nitems = code.gep(items.data, [start]), code.sub(end, start)
        items.shape, items.meminfo = cgutils.pack_array(code, [items.nitems]), items.meminfo.type(None)
        return items._getvalue()

    return ragged[1](ragged, types.intp), emit


row = cast(Callable[[Ragged, int], Ints], intrinsic(_typed_row))
"""`items[offsets[at] : offsets[at + 1]]`, for steps, which may not return a slice."""
