"""All that the functions of one game share while they are translated."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

from sims.engine.lowering.machine.routines import Routine
from sims.engine.lowering.model.constants import Constants
from sims.engine.lowering.model.kinds import Inference
from sims.engine.lowering.translation.code import Code, Regions
from sims.engine.lowering.translation.sources import definition
from sims.engine.lowering.translation.values import Definition

RETURNS, IS_INLINED, HAS_EFFECTS = "returns", "is inlined", "has effects"


@dataclass(eq=False)
class Unit:
    """A function that gets code of its own."""

    function: FunctionType
    name: str
    code: Code | None = None
    is_open: bool = False
    called_at: tuple[str, int] | None = None  # the game's line, for a function that isn't the game's own
    calls: dict[Unit, None] = field(default_factory=dict)
    routines: dict[Routine, None] = field(default_factory=dict)


class Program:
    """`twins` stand in for built-in functions and classes. `given` is what the library reads as `GAME`."""

    def __init__(
        self,
        trees: Mapping[str, ast.Module],
        twins: Mapping[Any, Any],
        given: Mapping[str, Any],
        write: Callable[[Program, Unit], None],
    ) -> None:
        self.trees, self.twins, self.given, self._write = trees, twins, given, write
        self.facts, self.regions = Inference(self.node_of), Regions()
        self.constants = Constants(self.facts)
        self.units: dict[FunctionType, Unit] = {}
        self._numbers: dict[Hashable, int] = {}
        self._nodes: dict[int, Definition] = {}  # by the identity of the code
        self._functions: dict[Definition, FunctionType] = {}

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def node_of(self, function: FunctionType) -> Definition:
        key = id(function.__code__)
        if key not in self._nodes:
            self._nodes[key] = definition(function, self.trees)
        return self._nodes[key]

    def function_of(self, node: Definition, maker: FunctionType) -> FunctionType:
        """An inner function that reads none of its maker's variables, as a function of the module."""
        if node not in self._functions:
            step = node if isinstance(node, ast.FunctionDef) else ast.copy_location(ast.Expr(node), node)
            module = compile(ast.Module([step], []), maker.__code__.co_filename, "exec")
            code = [part for part in module.co_consts if isinstance(part, CodeType)][-1]
            self._functions[node] = FunctionType(code, maker.__globals__)
            self._nodes[id(code)] = node
        return self._functions[node]

    def unit(self, function: FunctionType) -> Unit:
        if function not in self.units:
            name = "".join(letter for letter in function.__name__ if letter.isascii() and letter.isalnum())
            self.units[function] = Unit(function, f"@f{len(self.units)}.{name}")
            self.facts.outdated[self.units[function]] = None
        return self.units[function]

    def update(self, unit: Unit) -> None:
        """Translate `unit` until nothing that it read has grown since."""
        while unit in self.facts.outdated and not unit.is_open:
            del self.facts.outdated[unit]
            outer, self.facts.reader, unit.is_open = self.facts.reader, unit, True
            unit.calls, unit.routines = {}, {}
            try:
                self._write(self, unit)
            finally:
                self.facts.reader, unit.is_open = outer, False

    def settle(self) -> None:
        while outdated := [unit for unit in self.units.values() if unit in self.facts.outdated]:
            self.update(outdated[0])
