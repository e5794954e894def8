"""Compiles with `numba.njit` and `overload`, for a Numba whose insides `functions.py` doesn't fit.

The rows are the same. Compiling and playing take longer, and nothing is cached.
"""

import inspect
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin, overload

from sims.engine.compiler.machine_code import Program
from sims.engine.compiler.reach import is_kernel, reach
from sims.engine.compiler.stand_ins import BUILT_INS, with_stand_ins
from sims.engine.compiler.struct_types import Fields


@cache
def _overload(function: FunctionType) -> None:
    def choose(*args: Any, **named: Any) -> FunctionType:
        return with_stand_ins(function)

    choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    overload(function, strict=False, jit_options={"boundscheck": not is_kernel(function)})(choose)


@cache
def _method(function: FunctionType) -> Any:
    """`overload_method` would do, but it allows one signature for a name, and several layouts have an `add`."""
    _overload(function)
    cpu_target.typing_context.refresh()

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = (function, "as a method")

        def generic(self, args: Any, keywords: Any) -> Any:
            kind = self.context.resolve_value_type(function)
            return self.context.resolve_function_type(kind, (self.this, *args), keywords).as_method()

    @lower_builtin(Template.key, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = context.typing_context.resolve_value_type(function)
        typed = kind.get_call_type(context.typing_context, signature.args, {})
        return context.get_function(kind, typed)(builder, args)

    return Template


def jit_program(entry: FunctionType, signature: str) -> Program:
    Fields.template_of = _method
    for function in (*BUILT_INS.values(), *reach(entry)):
        if not hasattr(function, "is_native"):
            _overload(function)
    call = numba.njit(signature, nogil=True, boundscheck=not is_kernel(entry))(with_stand_ins(entry))
    (result,) = call.overloads.values()
    return Program(call, lambda: int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name)))
