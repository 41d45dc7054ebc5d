"""Arrays that pass from one kernel to the next through Python, without being unpacked for it."""

from typing import Generic, TypeVar

from numba import types
from numba.experimental import structref

T = TypeVar("T")


class Sealed(structref.StructRefProxy, Generic[T]):  # type: ignore[misc]
    """A kernel makes one as `Sealed(contents)`, and only a kernel can look inside.

    Each array that crosses into Python and back costs most of a microsecond. This costs as much as three.
    """

    contents: T


@structref.register
class SealedType(types.StructRef):  # type: ignore[misc]
    pass


structref.define_proxy(Sealed, SealedType, ["contents"])
