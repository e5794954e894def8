"""Compiles plain functions, and links them into one program.

`numba.njit` would optimise and emit machine code at every level of the call tree, and leave symbols that two games
could share. Here each function only becomes LLVM code, and the entry point is optimised once, as a whole.
"""

import contextlib
import gc
import inspect
import itertools
from collections.abc import Iterator
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from llvmlite import binding
from numba import types
from numba.core import callconv, cgutils, compiler, sigutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import fix_returning_optional, impl_ret_new_ref, lower_builtin
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from sims.engine.compiler import llvm
from sims.engine.compiler.direct import flow
from sims.engine.compiler.faults import CompileFault, fault_in
from sims.engine.compiler.inlining import growth_of, is_inlined
from sims.engine.compiler.interrupts import take_interrupt
from sims.engine.compiler.machine_code import MachineCode
from sims.engine.compiler.parts import Library, Part
from sims.engine.compiler.reach import is_kernel, reach
from sims.engine.compiler.stand_ins import BUILT_INS, with_stand_ins
from sims.engine.compiler.struct_types import Fields
from sims.engine.compiler.typed_checks import Pipeline

_in_progress: list[FunctionType] = []
_serial_numbers = itertools.count()


class _Code(NamedTuple):
    symbol: str
    signature: Any
    library: Library
    size: int  # in LLVM instructions
    can_fail: bool = True


def _flags(function: FunctionType) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = not is_kernel(function)
    return flags


@cache
def _direct_context(checks_bounds: bool) -> Any:
    context = cpu_target.target_context
    errors = callconv.create_error_model("python", context)
    return context.subtarget(enable_boundscheck=checks_bounds, enable_nrt=False, error_model=errors)


def _written_directly(function: FunctionType, args: tuple[Any, ...]) -> _Code | None:
    flags, library = _flags(function), Library(function.__name__)
    context, symbol = _direct_context(flags.boundscheck), f"_ZN.{function.__name__}.{next(_serial_numbers)}"
    symbol = symbol.encode("ascii", "replace").decode()
    try:
        with context.push_code_library(library), ConfigStack().enter(flags):
            writer, answer = flow.write(context, with_stand_ins(function), args, symbol, part_of)
        library.add_as_written(writer.module)
    except CompileFault:
        raise
    except Exception:
        return None
    library.writes_items = writer.writes_items
    for callee in writer.callees:
        library.calls(callee)
    library.finalize()
    blocks = writer.function.blocks
    exits = sum(block.terminator.opname == "ret" for block in blocks)
    return _Code(symbol, answer(*args), library, sum(len(block.instructions) for block in blocks), exits > 1)


def _from_pipeline(function: FunctionType, args: tuple[Any, ...]) -> _Code:
    contexts, library = (cpu_target.typing_context, cpu_target.target_context), Library(function.__name__)
    twin, flags = with_stand_ins(function), _flags(function)
    try:
        result = compiler.compile_extra(*contexts, twin, args, None, flags, {}, library, Pipeline)
    except Exception as error:
        raise fault_in(function, error) from error
    library.finalize()
    blocks = library.get_function(symbol := result.fndesc.llvm_func_name).blocks
    return _Code(symbol, result.signature, library, sum(1 for block in blocks for _ in block.instructions))


@cache
def part_of(function: FunctionType, args: tuple[Any, ...]) -> Part:
    take_interrupt()
    if function in _in_progress:
        place = function.__code__.co_filename, function.__code__.co_firstlineno
        raise CompileFault([place], f"recursion: {function.__name__} calls itself")
    _in_progress.append(function)
    try:
        code = _written_directly(function, args) or _from_pipeline(function, args)
    finally:
        _in_progress.pop()
    size = code.size + code.library.inlined_size
    return Part(code.symbol, code.signature, code.library, code.can_fail, size, is_inlined(function, size))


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
            signature = part_of(function, typed).signature.replace(pysig=written)
            return signature.as_method() if self.this else signature

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part, caller = part_of(function, tuple(signature.args)), context.active_code_library
        if isinstance(caller, Library):
            caller.calls(part)
        else:
            caller.add_linking_library(part.library)
        callee = part.declared_in(builder.module)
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


def _optimised(module: Any, entry: str, writes_items: bool) -> Any:
    module.verify()
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = binding.Linkage.internal
    counts_references = any(function.name == "NRT_decref" for function in module.functions)
    for level in (0, 3) if counts_references else (3,):  # a first round only inlines, so that counts can be pruned
        # A game's loops are short. Numba leaves SLP off, but a board's four directions fill one vector.
        # Not where single items are written: to read them back as a vector, the processor waits for its cache.
        vectors = {"loop_vectorization": level > 0, "slp_vectorization": level > 0 and not writes_items}
        llvm.optimise(module, level, prune_references=counts_references, loop_interleaving=False, **vectors)
    return module


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """Compiling makes so many objects that looking for garbage among them would take a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def link_program(entry: FunctionType, signature: str) -> MachineCode:
    """`entry` and all that it calls, as one object file."""
    Fields.template_of = compilable
    reached = reach(entry)
    seats = max(getattr(function, "seats", 0) for function in reached)
    # A game that catches errors would catch that of a refused index.
    wraps = any(each.__code__.co_exceptiontable for each in reached)
    wraps |= all(getattr(function, "wraps_indices", True) for function in reached)
    for function in (*BUILT_INS.values(), *reached):
        if not hasattr(function, "is_native"):
            compilable(function)
    with global_compiler_lock, _no_collections():
        cpu_target.target_context.refresh()
        part = part_of(entry, sigutils.normalize_signature(signature)[0])
        module = part.library.linked(seats, wraps, growth_of(entry, is_tailored=seats > 0))
        module = _optimised(module, part.symbol, part.library.writes_items)
        return MachineCode.of(module, part.symbol, signature, str(part.signature.return_type))
