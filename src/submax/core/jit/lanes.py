"""Sixteen floats or characters at a time, in vector registers.

Left alone, LLVM vectorises a loop for hundreds of rounds, and runs one of 32 mostly in scalars.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import StarArgTuple
from numba.extending import intrinsic, models, register_model

from submax.core.jit.arrays import Bytes, Chars, Floats

LANES = 16
Lanes = NewType("Lanes", object)

_VECTOR, _INT = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any, emit: Callable[..., Any]) -> Any:
    """A function for steps to call. `emit` gets LLVM's builder, and then each argument or array's data."""

    def lower(context: Any, code: Any, signature: Any, packed: Any) -> Any:
        arguments = zip(signature.args[0], cgutils.unpack_tuple(code, packed[0]), strict=True)
        values = (
            context.make_array(kind)(context, code, value).data if isinstance(kind, types.Array) else value
            for kind, value in arguments
        )
        return emit(code, *values) or context.get_dummy_value()

    return intrinsic(lambda _, *kinds: (result(StarArgTuple.from_types(kinds)), lower))


def _address(code: Any, data: Any, at: Any) -> Any:
    return code.bitcast(code.gep(data, [at]), ir.VectorType(data.type.pointee, LANES).as_pointer())


def _load(code: Any, data: Any, at: Any) -> Any:
    cells = code.load(_address(code, data, at), align=1)
    return cells if cells.type == _VECTOR else code.sitofp(cells, _VECTOR)


def _store(code: Any, data: Any, at: Any, lanes: Any) -> None:
    address = _address(code, data, at)
    cells = address.type.pointee
    code.store(lanes if cells == _VECTOR else code.fptosi(lanes, cells), address, align=1)


def _prefetch(code: Any, data: Any, at: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(code.module, kind, "llvm.prefetch.p0")
    code.call(function, [code.bitcast(code.gep(data, [at]), cgutils.voidptr_t), _INT(0), _INT(2), _INT(1)])


def _shuffle(code: Any, lanes: Any, order: list[int]) -> Any:
    return code.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INT, LANES), order))


def _splat(code: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(None)
    return _shuffle(code, code.insert_element(empty, value, _INT(0)), [0] * LANES)


def _within(code: Any, data: Any, at: Any, first: Any, last: Any) -> Any:
    first, last = (_splat(code, code.trunc(bound, _INT)) for bound in (first, last))
    cells = code.load(_address(code, data, at), align=1)
    flags = code.icmp_unsigned("<=", code.sub(cells, first), code.sub(last, first))
    return code.zext(code.bitcast(flags, ir.IntType(LANES)), at.type)


def _multiply_add(code: Any, a: Any, b: Any, c: Any) -> Any:
    return code.fadd(code.fmul(a, b, flags=["contract"]), c, flags=["contract"])


def _maximum(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.fcmp_ordered(">", a, b), a, b)


def _total(code: Any, lanes: Any) -> Any:
    for half in (8, 4, 2, 1):
        lanes = code.fadd(lanes, _shuffle(code, lanes, [lane ^ half for lane in range(LANES)]))
    return code.extract_element(lanes, _INT(0))


load = cast(Callable[[Floats | Bytes, int], Lanes], _instruction(_LANES, _load))
"""The cells of a contiguous array from a flat index on. There must be sixteen."""
store = cast(Callable[[Floats | Bytes, int, Lanes], None], _instruction(types.void, _store))
prefetch = cast(Callable[[Any, Any], None], _instruction(types.void, _prefetch))
"""Start to bring a cell into the cache. Any flat index will do: nothing is read."""
splat = cast(Callable[[Any], Lanes], _instruction(_LANES, _splat))
"""One float32 in every lane."""
multiply_add = cast(Callable[[Lanes, Lanes, Lanes], Lanes], _instruction(_LANES, _multiply_add))
maximum = cast(Callable[[Lanes, Lanes], Lanes], _instruction(_LANES, _maximum))
total = cast(Callable[[Lanes], Any], _instruction(types.float32, _total))
within = cast(Callable[[Chars, int, int, int], int], _instruction(types.int64, _within))
"""One bit for each of the sixteen characters from an index on: whether it is between two code points."""
