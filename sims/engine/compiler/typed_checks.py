"""Refuses what Numba would compile into a silently wrong number."""

import re
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.typed_passes import NopythonTypeInference

from sims.engine.compiler.faults import CompileFault
from sims.engine.memory.layout import Layout

_WORDS = {
    r"bool|Literal\[bool": "True or False",
    r"u?int|Literal\[int": "a whole number",
    r"float": "a fraction",
    r"none|Optional": "None",
    r"unicode|Literal\[str": "text",
    r"(readonly )?array\(\w+, 1d": "an array",
    r"(readonly )?array": "an array of rows",
    r"\w*Tuple": "a tuple",
    r"(reflected |Literal)?[lL]ist": "a list",
    r"\w*Function": "a function",
    r"\w*Enum": "an Enum",
    r"Deck_": "a deck",
    r"Decks_": "a deck for each seat",
    r"State_": "the state",
    r"Rules": "the rules",
    r"Moves_": "the list that moves() fills",
    r"Rng_": "rng",
    r"slice": "a slice",
    r"range": "a range",
}


def in_words(kind: str) -> str:
    """One of Numba's types, as a designer would call it.

    >>> in_words("array(int64, 1d, C)")
    'an array'
    """
    return next((words for pattern, words in _WORDS.items() if re.match(pattern, kind)), "another kind of value")


def store_fault(holder: Any, name: str, slot: Any, value: Any) -> str:
    is_field = isinstance(getattr(holder, "layout", None), Layout)
    if is_field and holder.layout.read_only:
        return f"store: rules.{name} can't be changed during a game. Keep what changes in the State."
    if is_field and not isinstance(slot, types.Number | types.Boolean):
        return f"store: {name} can't be replaced whole. Write into it, as in {name}[:] = 0."
    number = types.Number | types.Boolean | types.IntEnumMember | types.Optional
    if is_field and not isinstance(value, number):
        fixes = {"None": " End the function that it calls with `return`.", "a function": " Add its brackets."}
        kind = in_words(str(value))
        return f"store: {name} holds one number, and this is {kind}.{fixes.get(kind, ' Store a number instead.')}"
    value = getattr(value, "type", value) if isinstance(value, types.Optional) else value
    if isinstance(slot, types.Integer | types.Boolean) and isinstance(getattr(value, "dtype", value), types.Float):
        advice = "Divide with //, wrap the value in int() or round(), or declare the field as float."
        return f"store: {name} holds whole numbers, and would lose the fraction of this value. {advice}"
    return ""


@register_pass(mutates_CFG=False, analysis_only=True)
class _CheckStores(AnalysisPass):  # type: ignore[misc]
    _name = "tabletop_check_stores"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        kinds = state.typemap
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                counts = getattr(kinds[call.func.name], "typing_key", None) is range
                if counts and any(isinstance(kinds[arg.name], types.Float) for arg in call.args):
                    reason = "call: range() counts in whole numbers. Divide with //, or use int() or round()."
                    raise CompileFault([(call.loc.filename, call.loc.line)], reason)
            for step in block.find_insts((ir.SetAttr, ir.SetItem, ir.StaticSetItem, ir.Print)):
                if isinstance(step, ir.Print):
                    raise CompileFault([(step.loc.filename, step.loc.line)], "print")
                holder, value = kinds[step.target.name], kinds[step.value.name]
                if isinstance(step, ir.SetAttr):
                    reason = store_fault(holder, step.attr, state.typingctx.resolve_getattr(holder, step.attr), value)
                else:
                    reason = store_fault(holder, "This array", getattr(holder, "dtype", None), value)
                if reason:
                    raise CompileFault([(step.loc.filename, step.loc.line)], reason)
        return False


class Pipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_CheckStores, NopythonTypeInference)
        passes.finalize()
        return [passes]
