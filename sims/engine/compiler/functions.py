"""Compiles plain functions, and links them into one program.

`numba.njit` would optimise and emit machine code at every level of the call tree, and leave symbols that two games
could share. Here each function only becomes LLVM code, and the entry point is optimised once, as a whole.
"""

import inspect
import warnings
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import compiler, sigutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import impl_ret_new_ref, lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from sims.engine.compiler.inlining import is_inlined
from sims.engine.compiler.stand_ins import BUILT_INS, with_stand_ins
from sims.engine.compiler.typed_checks import CompileFault, Pipeline, fault_in

_KERNEL = "sims.engine.kernel"


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """One function's code, kept for linking and never run alone."""

    size = 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(JITCodeLibrary):  # type: ignore[misc]
    size = 0

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name.startswith("_ZN") and not function.is_declaration and self.name not in function.name:
                function.linkage = binding.Linkage.internal
        for level in (0, 3):  # the first round only inlines, after which reference counts can be pruned
            options = binding.create_pipeline_tuning_options(speed_level=level)
            options.loop_interleaving = False  # a game's loops are short
            options.loop_vectorization = level > 0
            options.slp_vectorization = level > 0  # Numba leaves it off, but a board's four directions fill one vector
            builder = binding.create_pass_builder(self._codegen._tm, options)
            passes = builder.getModulePassManager()
            passes.add_refprune_pass()
            passes.run(self._final_module, builder)


@dataclass(frozen=True)
class _Compiled:
    result: Any
    inlined_size: int


_in_progress: list[FunctionType] = []


def _compile(function: FunctionType, args: tuple[Any, ...], library: Any) -> Any:
    if function in _in_progress:
        line = function.__code__.co_firstlineno
        raise CompileFault([(function.__code__.co_filename, line)], f"recursion: {function.__name__} calls itself")
    flags = compiler.Flags()
    flags.release_gil = flags.no_cfunc_wrapper = True
    # The kernel allocates nothing, and its caller keeps its arrays alive. Counting references is atomic and slow.
    flags.nrt = not (isinstance(library, _Part) and function.__module__.startswith(_KERNEL))
    flags.no_compile = flags.no_cpython_wrapper = isinstance(library, _Part)
    # The kernel's own indices never come from a game unchecked.
    flags.boundscheck = not function.__module__.startswith(_KERNEL)
    contexts = cpu_target.typing_context, cpu_target.target_context
    _in_progress.append(function)
    try:
        return compiler.compile_extra(*contexts, with_stand_ins(function), args, None, flags, {}, library, Pipeline)
    except Exception as error:
        raise fault_in(function, error) from error
    finally:
        _in_progress.pop()


@cache
def _part(function: FunctionType, args: tuple[Any, ...]) -> _Compiled:
    library = _Part(cpu_target.target_context.codegen(), function.__name__)
    result = _compile(function, args, library)
    code = library.get_function(result.fndesc.llvm_func_name)
    size = library.size + sum(1 for block in code.blocks for _ in block.instructions)
    if is_inlined(function, size):
        code.add_function_attribute("alwaysinline")
        return _Compiled(result, size)
    if hasattr(function, "inline"):
        code.add_function_attribute("noinline")
    return _Compiled(result, 0)


@cache
def compilable(function: FunctionType) -> Any:
    """Let compiled code call `function`, which may be a method of a layout. Gives its typing template."""
    written = inspect.signature(function)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        this = None  # Numba sets it for a method

        def generic(self, args: Any, keywords: Any) -> Any:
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
        value = context.call_internal(builder, part.result.fndesc, signature, args)
        return impl_ret_new_ref(context, builder, signature.return_type, value)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return Template


for _stand_in in BUILT_INS.values():
    compilable(_stand_in)


def compile_program(entry: FunctionType, signature: str, key: str) -> Any:
    """Compile `entry`, under a symbol that no other program has. All that it calls must be `compilable`."""
    entry.__qualname__ = f"program_{key[:32]}"
    with global_compiler_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        library = _Program(cpu_target.target_context.codegen(), entry.__qualname__)
        library.enable_object_caching()
        return _compile(entry, sigutils.normalize_signature(signature)[0], library)
