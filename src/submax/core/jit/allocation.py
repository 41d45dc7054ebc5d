"""`np.empty` and `np.zeros` for builders. Numba's own take a tenth of a second to compile for each type."""

from collections.abc import Callable
from typing import Any, cast

from numba.core import cgutils
from numba.core.types.containers import BaseTuple
from numba.core.types.npytypes import Array
from numba.extending import intrinsic
from numpy.typing import NDArray

Allocate = Callable[[int | tuple[int, int], Any], NDArray[Any]]
_ALIGNMENT = 64  # of a cache line, and of `Lanes`


def _allocator(zeroed: bool) -> Allocate:
    def typed(_: Any, shape: Any, dtype: Any) -> Any:
        kinds = shape if isinstance(shape, BaseTuple) else (shape,)
        result = Array(dtype.dtype, len(kinds), "C")

        def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
            sizes = cgutils.unpack_tuple(code, arguments[0]) if len(kinds) > 1 else arguments[:1]
            strides = [cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(result.dtype)))]
            for size in reversed(sizes):
                strides.insert(0, code.mul(strides[0], size))
            memory = context.nrt.meminfo_alloc_aligned(code, strides[0], _ALIGNMENT)
            array, data = context.make_array(result)(context, code), context.nrt.meminfo_data(code, memory)
            if zeroed:
                cgutils.memset(code, data, strides[0], 0)
            data = code.bitcast(data, array.data.type)
            context.populate_array(
                array, data=data, shape=sizes, strides=strides[1:], itemsize=strides[-1], meminfo=memory
            )
            return array._getvalue()

        return result(shape, dtype), emit

    return cast(Allocate, intrinsic(typed))


empty, zeros = _allocator(zeroed=False), _allocator(zeroed=True)
