"""Which facts a bot attends to, and how each becomes rows of its network. All of it comes from a survey of play."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from balance.learning.cells import cell_table, stretches_over
from balance.learning.comparisons import comparisons_in
from sims.engine.contract.game import Game
from sims.engine.kernel.learning import records
from sims.engine.kernel.learning.records import FIXED_ROWS, LEAD_FACT, MARGIN_FACT, PILE, TO_SCORE, TO_WIN
from sims.engine.kernel.learning.survey import CHOSEN_NOTE, ENDING, GAIN_NOTE, SEEN, SEEN_AGAIN
from sims.engine.memory.records import Block, layout_of

MOST_KEYS = 5000
MOST_KNOTS = 13
NOISE = 0.25  # a fact that two re-deals disagree on so often is a secret, and tells a seat nothing
SURELY_BITS = 2**24
RANGES = np.dtype([("key", int), ("low", float), ("high", float), ("whole", bool), ("bits", int), ("option", bool)])
SLOT = layout_of(records.Slot).dtype


def _bit_count(values: NDArray[np.float64]) -> int:
    """How many bits it has if it looks like a set. Amounts are about as common as their neighbours, and sets aren't."""
    if values.min() < 0 or not 24 < values.max() < 2**52:
        return 0
    distinct, counts = np.unique(values, return_counts=True)
    adjoining = np.minimum(counts[:-1], counts[1:])[np.diff(distinct) == 1].sum()
    return int(values.max()).bit_length() if adjoining < 0.6 * len(values) else 0


def ranges_in(notes: NDArray[np.void]) -> NDArray[np.void]:
    """The range of each fact that is no secret."""
    frame = pd.DataFrame(notes[(notes["part"] != ENDING) & ~np.isin(notes["key"], (GAIN_NOTE, CHOSEN_NOTE))])
    summed = frame.groupby(["key", "decision", "part"], sort=False)["value"].sum().reset_index()
    seen, again = (
        summed[summed["part"] == part].set_index(["key", "decision"])["value"] for part in (SEEN, SEEN_AGAIN)
    )
    unsteady = seen.sub(again, fill_value=0).ne(0).groupby("key").mean()
    secrets = unsteady.index[unsteady > NOISE].difference([LEAD_FACT, MARGIN_FACT])
    known = summed[(summed["part"] != SEEN_AGAIN) & ~summed["key"].isin(secrets) & (summed["value"] != 0)]
    known = known[known["key"].isin(known["key"].value_counts().index[:MOST_KEYS])].sort_values("key", kind="stable")
    keys, starts = np.unique(known["key"], return_index=True)
    rows = []
    for key, part, values in zip(
        keys, known["part"].to_numpy()[starts], np.split(known["value"].to_numpy(), starts[1:]), strict=False
    ):
        low, high, whole = values.min(), values.max(), bool((values == np.rint(values)).all())
        bits = _bit_count(values) if whole else 0
        if high - low > MOST_KNOTS and not bits:
            low, high = np.quantile(values, [0.002, 0.998], method="nearest")
        rows.append((key, min(low, 0), max(high, 0), whole, bits, part >= 0))
    return np.array(rows, RANGES)


def joined(old: NDArray[np.void], new: NDArray[np.void]) -> NDArray[np.void]:
    """Ranges that cover both."""
    both = pd.DataFrame(np.concatenate([old, new])).groupby("key")
    merged = both.agg({"low": "min", "high": "max", "whole": "min", "bits": "max", "option": "max"})
    return np.array(merged.to_records(), RANGES)


@dataclass(frozen=True, eq=False)
class Lens:
    ranges: NDArray[np.void]
    players: int
    aim: int = TO_WIN
    leads: bool = True  # whether the game can say who leads before its end
    lead_scale: float = 1.0
    score_centre: float = 0.0
    score_scale: float = 1.0

    def __reduce__(self) -> tuple[Any, ...]:
        """What is cached holds addresses, so it doesn't travel."""
        return Lens, (self.ranges, *(getattr(self, name) for name in SETTINGS))

    @cached_property
    def slots(self) -> NDArray[np.void]:
        """Slot 0 is none, and the rest follow `ranges`. The last only says where the rows end."""
        slots: list[tuple[float, ...]] = [(0,) * len(layout_of(records.Slot).fields)]
        row = FIXED_ROWS
        wide = {key for key, _, high, *_ in self.ranges.tolist() if high >= SURELY_BITS}
        for key, low, high, whole, bits, option in self.ranges.tolist():
            span = high - low or 1.0
            only_bits = key - 1 in wide or (bits and key in wide)
            bits = max(bits, int(high).bit_length()) if only_bits else bits
            knots = int(span) + 1 if whole and span < 2 * MOST_KNOTS else MOST_KNOTS
            scale, grain = (0, 0) if only_bits else (1 / max(high, -low, 1e-12), (knots - 1) / span)
            knots = 0 if only_bits or knots == 2 else knots
            changes = row + 1 + knots + bits
            slots.append((row, scale, knots, low, grain, bits, 0 if option else changes, 0))
            row = changes + (0 if option else 2 + 2 * bits)
        table = np.array([*slots, (row, *slots[0][1:])], SLOT)
        table["first_comparison"] = np.searchsorted(self._comparisons["part"], np.arange(len(table)))
        return table

    @cached_property
    def _comparisons(self) -> pd.DataFrame:
        return comparisons_in(self.ranges["key"], self.ranges["option"])

    @cached_property
    def _relations(self) -> NDArray[np.int64]:
        """Each has a row, after those of the slots."""
        return np.unique(self._comparisons["relation"])

    @property
    def rows(self) -> int:
        return int(self.slots["row"][-1]) + len(self._relations)

    @cached_property
    def input_rows(self) -> NDArray[np.bool_]:
        inputs = np.zeros(self.rows, bool)
        for slot in self.slots[self.slots["change_row"] > 0]:
            inputs[slot["row"] : slot["change_row"]] = True
        return inputs

    @cached_property
    def _table(self) -> dict[str, Any]:
        size = 1 << (4 * len(self.ranges)).bit_length()
        keys, slot_of = np.zeros(size, np.int64), np.zeros(size, np.int64)
        for slot, key in enumerate(self.ranges["key"].tolist(), 1):
            place = key % size
            while slot_of[place]:
                place = (place + 1) % size
            keys[place], slot_of[place] = key, slot
        rows = self.slots["row"][-1] + np.searchsorted(self._relations, self._comparisons["relation"])
        rows[self._comparisons.duplicated(["part", "relation"], keep="last")] = 0
        comparisons = np.ascontiguousarray(np.column_stack([self._comparisons["seen"], rows]), np.int64)
        return {"mask": size - 1, "keys": keys, "slot_of": slot_of, "comparisons": comparisons}

    @cached_property
    def block(self) -> Callable[[Game], Block]:
        """For the game whose steps are taken. It is only read, so all the minds share one."""
        return lru_cache(maxsize=4)(self._block)

    def _block(self, game: Game) -> Block:
        cells = cell_table(game, self.players).copy()
        if len(self.ranges) and cells.size:
            keys, firsts = self.ranges["key"], cells[0]
            read = np.isin(firsts["key"], keys) | np.isin(firsts["key"] + 1, keys)
            for place in np.flatnonzero(firsts["form"] == PILE):
                read[place] = ((keys - firsts["key"][place]).view(np.uint64) < 2**32).any()
            cells = np.ascontiguousarray(cells[:, read])
            for name, sought in (("slot", cells["key"]), ("high_slot", cells["key"] + 1)):
                cells[name] = np.where(np.isin(sought, keys), np.searchsorted(keys, sought) + 1, 0)
        numbers = {name: getattr(self, name) for name in SETTINGS}
        hooks = {"observes": "observe", "kinds": "move_kind", "parts": "describe_option"}
        stretches, number_count = stretches_over(cells), (cells[0]["form"] != PILE).sum()
        counts = {"cell_count": cells.shape[1], "number_count": number_count, "stretch_count": stretches.shape[1]}
        has = {name: hook in game.hooks for name, hook in hooks.items()}
        tables = {"cells": cells, "stretches": stretches, "slots": self.slots, **self._table}
        return Block(layout_of(records.Lens), **tables, **numbers, **counts, **has)

    def carried(self, old: Lens, weights: NDArray[np.float32], fresh: NDArray[np.float32]) -> NDArray[np.float32]:
        """`fresh` weights for this lens, overwritten so that each fact of `old` acts as it did with `weights`."""
        fresh[:FIXED_ROWS] = weights[:FIXED_ROWS]
        _, befores, afters = np.intersect1d(old._relations, self._relations, return_indices=True)
        fresh[self.slots["row"][-1] + afters] = weights[old.slots["row"][-1] + befores]
        _, befores, afters = np.intersect1d(old.ranges["key"], self.ranges["key"], return_indices=True)
        for was, now in zip(old.slots[befores + 1].tolist(), self.slots[afters + 1].tolist(), strict=True):
            (
                (row, scale, knots, low, grain, bits, changes, _),
                (to, new_scale, new_knots, new_low, new_grain, new_bits, new_changes, _),
            ) = was, now
            fresh[to : to + 1 + new_knots + new_bits] = 0
            fresh[to] = weights[row] * (scale / new_scale if new_scale else 0)
            if knots and new_knots:
                places = np.clip((new_low + np.arange(new_knots) / new_grain - low) * grain, 0, knots - 1)
                blend = np.maximum(1 - abs(places[:, None] - np.arange(knots)), 0)
                fresh[to + 1 : to + 1 + new_knots] = np.einsum("nk,kw->nw", blend, weights[row + 1 : row + 1 + knots])
            kept = min(bits, new_bits)
            fresh[to + 1 + new_knots :][:kept] = weights[row + 1 + knots :][:kept]
            if changes and new_changes:
                fresh[new_changes:][: 2 + kept] = weights[changes:][: 2 + kept]
                fresh[new_changes + 2 + new_bits :][:kept] = weights[changes + 2 + bits :][:kept]
        return fresh


def aim_in(game: Game, players: int) -> int:
    return TO_SCORE if game.cooperative or players == 1 else TO_WIN


@cache
def blank_lens(players: int, aim: int, leads: bool) -> Lens:
    """For programs that gather facts, and weigh none."""
    return Lens(np.empty(0, RANGES), players, aim, leads)


SETTINGS = ("players", "aim", "leads", "lead_scale", "score_centre", "score_scale")
