"""Arrays that pass from one builder to the next through Python, without being unpacked for it."""

from typing import Generic, TypeVar

from numba.core.types.containers import StructRef
from numba.experimental import structref

T = TypeVar("T")


class Sealed(structref.StructRefProxy, Generic[T]):  # type: ignore[misc]
    """A builder makes one as `Sealed(contents)`, and only a builder can look inside.

    Each array that crosses into Python and back costs most of a microsecond. This costs as much as three.
    """

    contents: T


@structref.register
class _SealedType(StructRef):  # type: ignore[misc]
    pass


structref.define_proxy(Sealed, _SealedType, ["contents"])
