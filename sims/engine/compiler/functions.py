"""Compiles plain functions, and links them into one program.

`numba.njit` would optimise and emit machine code at every level of the call tree, and leave symbols that two games
could share. Here each function only becomes LLVM code, and the entry point is optimised once, as a whole.
"""

import inspect
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import cgutils, compiler, sigutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import fix_returning_optional, impl_ret_new_ref, lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from sims.engine.compiler import llvm
from sims.engine.compiler.faults import CompileFault, fault_in
from sims.engine.compiler.inlining import is_inlined
from sims.engine.compiler.interrupts import take_interrupt
from sims.engine.compiler.machine_code import MachineCode
from sims.engine.compiler.reach import reach
from sims.engine.compiler.stand_ins import BUILT_INS, with_stand_ins
from sims.engine.compiler.struct_types import Fields
from sims.engine.compiler.typed_checks import Pipeline

_KERNEL = "sims.engine.kernel"


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """One function's code, kept for linking and never run alone."""

    size = 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@dataclass(frozen=True)
class _Compiled:
    result: Any
    inlined_size: int
    call_attributes: tuple[str, ...]  # they go on each call, as older llvmlites can't add one to a parsed function


_in_progress: list[FunctionType] = []


def _compile(function: FunctionType, args: tuple[Any, ...]) -> Any:
    take_interrupt()
    if function in _in_progress:
        line = function.__code__.co_firstlineno
        raise CompileFault([(function.__code__.co_filename, line)], f"recursion: {function.__name__} calls itself")
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # The kernel allocates nothing, and its caller keeps its arrays alive. Counting references is atomic and slow.
    flags.nrt = not function.__module__.startswith(_KERNEL)
    # The kernel's own indices never come from a game unchecked.
    flags.boundscheck = not function.__module__.startswith(_KERNEL)
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _Part(cpu_target.target_context.codegen(), function.__name__)
    _in_progress.append(function)
    try:
        return compiler.compile_extra(*contexts, with_stand_ins(function), args, None, flags, {}, library, Pipeline)
    except Exception as error:
        raise fault_in(function, error) from error
    finally:
        _in_progress.pop()


@cache
def _part(function: FunctionType, args: tuple[Any, ...]) -> _Compiled:
    result = _compile(function, args)
    code = result.library.get_function(result.fndesc.llvm_func_name)
    size = result.library.size + sum(1 for block in code.blocks for _ in block.instructions)
    if is_inlined(function, size):
        return _Compiled(result, size, ("alwaysinline",))
    return _Compiled(result, 0, ("noinline",) if hasattr(function, "inline") else ())


@cache
def compilable(function: FunctionType) -> Any:
    """Let compiled code call `function`, which may be a method of a layout. Gives its typing template."""
    written = inspect.signature(function)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        this = None  # Numba sets it for a method

        def generic(self, args: Any, keywords: Any) -> Any:
            if Fields.template_of is not compilable:  # `numba.njit` has taken over
                return None
            given = [types.unliteral(arg) for arg in (*filter(None, [self.this]), *args)]
            named = {name: types.unliteral(arg) for name, arg in keywords.items()}
            try:
                written.bind(*given, **named)
            except TypeError as error:
                raise CompileFault([], f"call: {function.__name__}{written} is called wrongly: {error}") from None
            typed = fold_arguments(
                written,
                given,
                named,
                lambda index, name, kind: kind,
                lambda index, name, default: self.context.resolve_value_type(default),
                lambda index, name, kinds: types.StarArgTuple(kinds),
            )
            signature = _part(function, typed).result.signature.replace(pysig=written)
            return signature.as_method() if self.this else signature

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = _part(function, tuple(signature.args))
        context.add_linking_libs([part.result.library])
        caller = context.active_code_library
        caller.size = getattr(caller, "size", 0) + part.inlined_size
        callee = context.declare_function(builder.module, part.result.fndesc)
        status, value = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, args, attrs=part.call_attributes
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        value = fix_returning_optional(context, builder, signature, status, value)
        return impl_ret_new_ref(context, builder, signature.return_type, value)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return Template


def _optimised(module: Any, entry: str) -> Any:
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = binding.Linkage.internal
    for level in (0, 3):  # the first round only inlines, after which reference counts can be pruned
        # A game's loops are short. Numba leaves SLP off, but a board's four directions fill one vector.
        vectors = {"loop_vectorization": level > 0, "slp_vectorization": level > 0}
        llvm.optimise(module, level, prune_references=True, loop_interleaving=False, **vectors)
    return module


def link_program(entry: FunctionType, signature: str) -> MachineCode:
    """`entry` and all that it calls, as one object file."""
    Fields.template_of = compilable
    for function in (*BUILT_INS.values(), *reach(entry)):
        if not hasattr(function, "is_native"):
            compilable(function)
    with global_compiler_lock:
        result = _compile(entry, sigutils.normalize_signature(signature)[0])
        result.library.finalize()
        name = result.fndesc.llvm_func_name
        module = _optimised(result.library._final_module, name)
        return MachineCode.of(module, name, signature, str(result.signature.return_type))
