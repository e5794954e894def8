"""An everyday game as the kernel runs it compiled."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.interrupts import interrupts_held
from sims.engine.contract.game import MOST_VARIANTS, Game
from sims.engine.contract.repairs import packed_repairs, repaired, unrepaired
from sims.engine.lowering import kernel_hooks
from sims.engine.lowering.entries import ENTRIES, entry_names
from sims.engine.lowering.errors import OutOfRoom
from sims.engine.memory.layout import SEATS, USED, Field, Layout

if TYPE_CHECKING:
    from sims.engine.lowering.building import Build
    from sims.engine.lowering.model.variants import Renumbering

CAPACITIES = (64 << 10, 256 << 10, 512 << 10)  # bytes; several states live on a thread's stack
_NUMBERS = (SEATS, "players", "_start", "_constants", "_capacity", "_watched", *(f"_{name}" for name in ENTRIES))
_RULES = Layout("Rules", tuple(Field(name, int) for name in _NUMBERS), read_only=True)


def _state_layout(capacity: int) -> Layout:
    header = Field(USED, int), Field("_turn", int), Field("_error", int), Field("_number", float)
    return Layout("State", (*header, Field("_rest", int, (capacity // 8 - len(header),))))


@lru_cache(maxsize=2 * MOST_VARIANTS)
def _build(game: Game, watched: bool) -> Build:
    from sims.engine.lowering.building import Build  # the translator is slow to import, and flat games never need it

    return Build(game, watched)


@lru_cache(maxsize=32 * MOST_VARIANTS)
def _renumbering(game: Game, cells: tuple[Any, ...], players: int) -> Renumbering | None:
    from sims.engine.lowering.model.variants import renumbering

    return renumbering(game, game.with_cells(cells), players)


class Lowered(Game):
    """Its rules are the written game's, which the kernel is given by `pack_rules`."""

    written: Game
    capacity: int

    @property
    def has_decisions(self) -> bool:
        return self.written.has_decisions

    def pack_rules(self, rules: Any, watched: bool = True) -> NDArray[np.uint8]:
        """Only `watched` rules can re-deal or observe. Raises `CannotLower` or `OutOfRoom`."""
        with interrupts_held():  # half a translation could not be taken up again
            cells = self.written.changed_cells(rules)
            changes = _renumbering(self.written, cells, rules.players) if cells else None
            build = _build(self.written if changes else self.written.for_rules(rules), watched)
            record = build.record(rules, self.written.as_read(rules), self.capacity, changes)
        vars(rules).setdefault("_builds", {})[id(build)] = build  # which owns all that the record points to
        if record is None:
            raise OutOfRoom
        return record if unrepaired(self) is self else np.concatenate([record, packed_repairs(rules)])

    def grown(self) -> Lowered | None:
        """The same game with a larger state, if there can be one."""
        larger = [capacity for capacity in CAPACITIES if capacity > self.capacity]
        twin = _twin(self.written, larger[0]) if larger else None
        return repaired(twin) if twin and unrepaired(self) is not self else twin


@cache
def _twin(game: Game, capacity: int) -> Lowered:
    twin = Lowered.__new__(Lowered)
    vars(twin).update(vars(game))
    twin.written, twin.capacity, twin.everyday = game, capacity, False
    twin.state_layout, twin.rules_layout = _state_layout(capacity), _RULES
    names = {*entry_names(game), "turn", "redeal", "move_kind", "tie_break"} - {"own_move", "play_at_random"}
    names |= set() if "random_move" in game.hooks or not game.has_decisions else {"play_on"}
    names -= set() if game.has_decisions else {"moves", "random_move"}
    twin.hooks = {name: getattr(kernel_hooks, name) for name in sorted(names)}
    twin.bots = {name: kernel_hooks.own_bot(number, len(game.bots)) for number, name in enumerate(game.bots)}
    twin.make_rules = game.make_rules  # type: ignore[method-assign]
    return twin


def lower(game: Game) -> Lowered:
    """The twin of an everyday game. Nothing is compiled, or refused, before `pack_rules`."""
    return _twin(game, CAPACITIES[0])
