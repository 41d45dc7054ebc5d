"""Numba's way from a function to machine code, cut to a third of its time for deep trees of small steps."""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.datamodel.models import TupleModel
from numba.core.types.containers import NamedTuple
from numba.extending import register_model


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is optimised lightly. The loops are short, so more effort makes them no faster."""

    def add_linking_library(self, library: Any) -> None:
        """Link each fragment once, and after all that call it."""
        for part in (library, *(library._linking_libraries if isinstance(library, _Fragment) else ())):
            if part in self._linking_libraries:
                self._linking_libraries.remove(part)
            super().add_linking_library(part)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        passes, settings = self._codegen._module_pass_manager(opt=1, loop_vectorize=False)
        passes.run(self._final_module, settings)


class _Fragment(_Whole):
    """LLVM code that is linked, optimised and assembled only as a part of a `_Whole`."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "_Fragment":
        return self

    def set_env(self, *_: object) -> None:
        """There is no machine code yet, which Numba could tell where its Python objects are."""


def _pipeline(library_class: type[_Whole]) -> Any:
    class Pipeline(Compiler):  # type: ignore[misc]
        def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
            library = library_class(target.codegen(), "submax")
            library.enable_object_caching()
            super().__init__(typing, target, library, *rest)

    return Pipeline


WHOLE, FRAGMENT = _pipeline(_Whole), _pipeline(_Fragment)


class _Unflattened(TupleModel):  # type: ignore[misc]
    """A tuple that is passed as one value. Numba would take it apart and rebuild it at each call."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, code: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


def _tuple_model(manager: Any, kind: Any) -> Any:
    ours = kind.instance_class.__module__.startswith("submax.")
    return (_Unflattened if ours else TupleModel)(manager, kind)


register_model(NamedTuple)(_tuple_model)
