"""One game's machine code, and the record that gives it a set of rules."""

import ctypes
import re
import sys
import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.contract.functions import HOOKS
from sims.engine.contract.game import Game
from sims.engine.contract.idle_fields import names_read
from sims.engine.contract.observing import senses_of
from sims.engine.contract.open_locals import closed_locals
from sims.engine.contract.reading import ReadRules
from sims.engine.lowering import linking
from sims.engine.lowering.entries import ENTRIES, entry_names
from sims.engine.lowering.errors import CannotLower, Unsupported
from sims.engine.lowering.library import (
    counters,
    formats,
    grids,
    guards,
    hooks,
    iterables,
    lists,
    ordered,
    ranges,
    redealing,
    scalars,
    selections,
    senses,
)
from sims.engine.lowering.library.registry import TWINS
from sims.engine.lowering.linking import Entry
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import attributes
from sims.engine.lowering.model.images import Image, constants_image
from sims.engine.lowering.model.variants import Renumbering
from sims.engine.lowering.translation import catching, comprehensions, patterns, statements
from sims.engine.lowering.translation.driving import Table
from sims.engine.lowering.translation.functions import write_unit
from sims.engine.lowering.translation.program import Program
from sims.engine.memory import plain

# Imported for the twins and the translators that they register.
_REGISTERED = counters, formats, grids, guards, iterables, lists, ordered, ranges, scalars, selections
_TRANSLATORS = catching, comprehensions, patterns, statements
_translating = threading.RLock()
_DEEPEST = 20_000  # the translator follows every call that it writes in place
_SECRECY = ("start", "asked", "answered", "shown", "shuffled", "mix", "redealt")


def _given(game: Game) -> dict[str, Any]:
    """What the library reads as `GAME`."""
    secrecy, layout = game.secrecy, game.row_layout
    return {
        **{name: game.hooks.get(name) for name in HOOKS},
        **{name: getattr(secrecy, name, None) for name in _SECRECY},
        "closed_locals": closed_locals(game),
        "script": game.script,
        "bots": list(game.bots.values()),
        "row": [(each.name, layout.offset(each.name), each.kind, each.per_seat) for each in game.columns],
        "fields": [(name, name in names_read(game)) for name in game.fields],
        "has_secrets": secrecy is not None,
        "has_redeal": "redeal" in game.hooks,
        "redeals": secrecy is not None or "redeal" in game.hooks,
        "shows": secrecy is not None and any(re.search(r"\bshow\(", text) for text in game.source.code.values()),
        **vars(senses_of(game)),
    }


@dataclass(frozen=True)
class _Loaded:
    addresses: dict[str, int]
    constants: NDArray[np.int64]
    extent: tuple[int, ...]  # of what was known when it was linked


class Build:
    """With `watched`, the code follows who knows what, and has the hooks that re-deal and observe."""

    def __init__(self, game: Game, watched: bool) -> None:
        self.game, self.watched = game, watched
        self._refusal: CannotLower | None = None
        given = _given(game) | ({} if watched else {"has_secrets": False, "redeals": False, "shows": False})
        self.program = Program(game.source.trees, TWINS, given | {"watched": watched}, write_unit)
        self._loaded: list[_Loaded] = []  # states in play may still point into the earlier ones
        self._packed: dict[bytes, tuple[Any, ...]] = {}

    def _entries(self) -> dict[str, Entry]:
        unwatched = () if self.watched else ("redeal", "observe", "describe_option", "fingerprint")
        functions = vars(redealing) | vars(senses) | vars(hooks)
        return {
            name: Entry(
                self.program.unit(functions[name]),
                name in ("setup", "play", "play_at_random", "redeal"),
                name == "setup",
            )
            for name in entry_names(self.game)
            if name not in unwatched
        }

    def _extent(self) -> tuple[int, ...]:
        constants, shapes = self.program.constants, self.program.facts.shapes.values()
        return len(constants.symbols), len(constants.objects), len(shapes), sum(len(each.fields) for each in shapes)

    def _note(self, first: Table) -> None:
        """Tell the inference of all that a game starts with."""
        facts, constants = self.program.facts, self.program.constants
        rules = constants.kind_of(first.rules, "rules")
        constants.kind_of(first, "table", {id(first.rules): (first.rules, rules)})
        for column in self.game.columns:
            facts.field_place(facts.shape(hooks.Row), column.name)
        for record in (first, first.state, first.rules):
            facts.shape(type(record)).certain.update(attributes(record))

    def _load(self) -> _Loaded:
        entries = self._entries()
        if self._loaded and not self.program.facts.outdated and self._loaded[-1].extent == self._extent():
            return self._loaded[-1]
        sys.setrecursionlimit(max(limit := sys.getrecursionlimit(), _DEEPEST))
        try:
            self.program.settle()
        finally:
            sys.setrecursionlimit(limit)
        text = linking.module_text(self.program, entries)
        addresses = linking.load(text, ["finish", *(f"hook.{name}" for name in entries)])
        self._loaded.append(_Loaded(addresses, self._placed_constants(addresses, {}), self._extent()))
        return self._loaded[-1]

    def _placed_constants(self, addresses: dict[str, int], copies: dict[int, Any]) -> Any:
        return constants_image(self.program.constants, copies).placed(partial(_finish, addresses["finish"], 0))

    def _pack(self, rules: Any, read: ReadRules, changes: Renumbering | None) -> tuple[Any, ...]:
        first = Table(changes.state if changes else self.game.new_state(rules.players), read)
        self._note(first)
        loaded, constants, copies = self._load(), self.program.constants, changes.copies if changes else {}
        if copies:
            loaded = replace(loaded, constants=self._placed_constants(loaded.addresses, copies))
        finish = partial(_finish, loaded.addresses["finish"], loaded.constants.ctypes.data)
        fixed, start = Image(constants, {}), Image(constants, copies, flags=0, reserved=w.ARENA // 8)
        fixed.add(read)
        rules_words, first.rules = fixed.placed(finish), None
        start.add(first)
        state = start.placed(finish)
        state[w.ARENA // 8 + 2 + self.program.facts.shape(Table).fields.index("rules")] = rules_words.ctypes.data + 1
        state[[w.USED // 8, w.HOME // 8, w.TIDY_AT // 8]] = state.nbytes, state.ctypes.data, 2 * state.nbytes + 2048
        return loaded, state, rules_words

    def _try_to_pack(self, key: bytes, rules: Any, read: ReadRules, changes: Renumbering | None) -> None:
        place = self.game.source.filename, 0
        try:
            self._packed[key] = self._pack(rules, read, changes)
        except CannotLower as refusal:
            self._refusal = refusal
        except Unsupported as error:
            self._refusal = CannotLower(*place, error.reason, error.rewrite)
        except Exception as error:  # the game can still be played as written
            reason = f"Compiling the game stopped with {type(error).__name__}: {str(error)[:200]}."
            self._refusal = CannotLower(*place, reason, "That is a fault in tabletop-balance.")
            self._refusal.__cause__ = error

    def record(
        self, rules: Any, read: ReadRules, capacity: int, changes: Renumbering | None
    ) -> NDArray[np.uint8] | None:
        """What the kernel takes as `rules`; None if the first position doesn't fit. Raises `CannotLower`."""
        if (key := plain.pack(rules).tobytes()) not in self._packed:
            with _translating:
                if key not in self._packed and not self._refusal:
                    self._try_to_pack(key, rules, read, changes)
            if self._refusal and key not in self._packed:
                raise self._refusal
        loaded, state, _ = self._packed[key]
        numbers = [
            rules.players,
            rules.players,
            state.ctypes.data,
            loaded.constants.ctypes.data,
            capacity,
            self.watched,
        ]
        numbers += [loaded.addresses.get(f"hook.{name}", 0) for name in ENTRIES]
        return np.array(numbers, np.int64).view(np.uint8) if 2 * state.nbytes <= capacity else None


def _finish(routine: int, constants: int, item: int) -> None:
    ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(routine)(constants, item)
