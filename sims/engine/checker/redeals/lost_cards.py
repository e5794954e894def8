"""Finds a re-deal that makes or loses cards.

Nothing declares which fields hold cards, or how. So every way of counting cards in a few fields is tried, and a way is
believed only where play itself keeps to it.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.checker.redeals.parts import Part, Parts
from sims.engine.checker.redeals.samples import Samples
from sims.engine.diagnostics.problems import Problem
from sims.errors import listing

# Under a sound re-deal, an oddity is as likely in play. So it falls on the re-deal's side in this many games, and never
# in play, less than once in 2^16 tries.
WITNESSES = 16
MOST_FIELDS, MOST_KINDS = 5, 400
Counts = NDArray[np.int64]
Reading = Callable[[Part], Iterable[tuple[Hashable, int]]]


def _listed(part: Part) -> Iterator[tuple[Hashable, int]]:
    return ((card, 1) for card in part.items if not (isinstance(card, int) and card < 0))


def _listed_from_1(part: Part) -> Iterator[tuple[Hashable, int]]:
    return ((card, 1) for card in part.items if isinstance(card, int) and card > 0)


def _counted(part: Part) -> Iterator[tuple[Hashable, int]]:
    return ((place % part.width, copies) for place, copies in enumerate(part.items))


def _as_bits(part: Part) -> Iterator[tuple[Hashable, int]]:
    return ((card, 1) for bits in part.items for card in range(bits.bit_length()) if bits >> card & 1)


def _readings(parts: list[Part]) -> list[Reading]:
    """The ways in which these may hold cards: by name, with 0 for a gap, as a count of each kind, or as bits."""
    items, form = {item for part in parts for item in part.items}, parts[0].form
    if form == "deck" or not items or not all(isinstance(item, int) and item >= 0 for item in items):
        return [_listed] if len(items) <= MOST_KINDS else []
    fitting: dict[Reading, bool] = {
        _counted: form == "array" and max(items) <= MOST_KINDS,
        _listed: len(items) <= MOST_KINDS and (max(items) > 1 or form != "array"),
        _listed_from_1: 2 < len(items) <= MOST_KINDS and 0 in items and form != "list",
        _as_bits: form == "value" and max(items) > 7,
    }
    return [reading for reading, fits in fitting.items() if fits]


@dataclass(frozen=True)
class _Count:
    """One way to count the cards of some fields: a row for each sample, and a column for each kind of card."""

    ways: frozenset[tuple[str, Reading]]
    real: Counts
    redealt: Counts

    @cached_property
    def fields(self) -> set[str]:
        return {name for name, _ in self.ways}

    @cached_property
    def families(self) -> set[tuple[str, Reading]]:
        return {(name, _listed if reading is _listed_from_1 else reading) for name, reading in self.ways}

    @cached_property
    def broken(self) -> NDArray[np.bool_]:
        return np.array((self.real != self.redealt).any(axis=1))


class _Census:
    def __init__(self, samples: Samples) -> None:
        self.samples, self.games = samples, np.array([each.moment.game for each in samples.all])
        self.kinds: dict[Hashable, int] = {}
        phases = defaultdict(list)
        for row, each in enumerate(samples.all):
            phases[each.moment.made].append(row)
        self.phases = [rows for _, rows in sorted(phases.items()) if len(rows) >= WITNESSES]
        piles = {key.field for key, part in samples.all[-1].moment.parts.items() if part.form != "value"}
        fields = dict.fromkeys([*samples.secret_fields, *(name for name in samples.varying_fields if name in piles)])
        read = [self._read(name) for name in list(fields)[:MOST_FIELDS]]
        self.choices = [[(way, *map(self._table, sides)) for way, sides in each.items()] for each in read]

    def _read(self, name: str) -> dict[tuple[str, Reading], list[list[Counter[int]]]]:
        def own(parts: Parts) -> tuple[Part, ...]:
            return tuple(part for key, part in parts.items() if key.field == name)

        @cache
        def counted(parts: tuple[Part, ...], reading: Reading) -> Counter[int]:
            cards = Counter[int]()
            for card, copies in itertools.chain.from_iterable(map(reading, parts)):
                cards[self.kinds.setdefault(card, len(self.kinds))] += copies
            return cards

        sides = [own(each.moment.parts) for each in self.samples.all], [own(each.redealt) for each in self.samples.all]
        readings = _readings([part for parts in sides[0] for part in parts])
        return {(name, each): [[counted(parts, each) for parts in side] for side in sides] for each in readings}

    def _table(self, rows: list[Counter[int]]) -> Counts:
        table = np.zeros((len(rows), len(self.kinds) + 1), np.int64)
        for row, cards in zip(table, rows, strict=True):
            row[list(cards)] = list(cards.values())
        return table

    def counts(self) -> Iterator[_Count]:
        """Every way to count that takes in a secret field, those of the fewest fields first."""
        for size in range(1, len(self.choices) + 1):
            for fields in itertools.combinations(self.choices, size):
                for chosen in itertools.product(*fields):
                    ways, real, redealt = zip(*chosen, strict=True)
                    if any(name in self.samples.secret_fields for name, _ in ways):
                        yield _Count(frozenset(ways), sum(real[1:], real[0]), sum(redealt[1:], redealt[0]))

    def is_dealt(self, count: _Count, rows: list[int]) -> bool:
        """Whether each of the fields differs from game to game in this phase, as they do once cards are dealt."""
        first, *others = (self.samples.all[row].moment.parts for row in rows)
        varied = {key.field for parts in others for key in first if parts.get(key) != first[key]}
        return varied >= count.fields & set(self.samples.secret_fields)

    def witnesses(self, odd: NDArray[np.bool_]) -> int:
        return len(set(self.games[odd]))


def _other_pack(census: _Census, count: _Count) -> int | None:
    """Where play deals from one fixed pack and never adds to it, a re-deal may only move cards about."""
    for rows in census.phases[:4]:
        pack = count.real[rows[0]]
        if (count.real[rows] == pack).all() and np.count_nonzero(pack) > 1 and (count.real <= pack).all():
            enough = census.witnesses(count.broken) >= WITNESSES // 4
            return int(count.broken.argmax()) if enough and census.is_dealt(count, rows) else None
    return None


def _other_number(census: _Census, count: _Count) -> int | None:
    """A phase in which play always has one number of cards, and the re-deal often another."""
    real, redealt = count.real.sum(axis=1), count.redealt.sum(axis=1)
    for rows in census.phases:
        odd = [row for row in rows if redealt[row] != real[row]]
        if len(odd) >= WITNESSES and (real[rows] == real[rows[0]]).all() and census.is_dealt(count, rows):
            return odd[0]
    return None


def _extra_copies(census: _Census, count: _Count) -> int | None:
    """More copies of a card than play ever has, where play often has that many."""
    real, redealt = count.real.max(axis=1), count.redealt.max(axis=1)
    odd = redealt > real.max()
    is_odd = min(census.witnesses(odd), census.witnesses(real == real.max())) >= WITNESSES
    return int(odd.argmax()) if is_odd and len(count.ways) == 1 else None


def _problem(census: _Census, count: _Count, row: int) -> Problem:
    real, redealt, sample = count.real[row], count.redealt[row], census.samples.all[row]
    fields = listing(f"state.{name}" for name in sorted(count.fields))
    if real.sum() != redealt.sum():
        change = f"the total in {fields} goes from {real.sum()} to {redealt.sum()}"
    else:
        gained = np.flatnonzero(redealt > real)
        kind: Any = gained[redealt[gained].argmax()]
        change = f"the copies of {list(census.kinds)[kind]!r} in {fields} go from {real[kind]} to {redealt[kind]}"
    message = (
        f"redeal() makes or loses cards: {change}. So search plans for games that can't happen. Gather just the cards "
        "that the seat can't see, shuffle them, and put as many back in each place as came from it."
    )
    where = f"{census.samples.trial.name(sample.moment.game)}, before move {sample.moment.made + 1}"
    return Problem("redeal changes the cards", census.samples.game.place_of("redeal"), message, False, where)


def lost_cards(samples: Samples) -> Iterator[Problem]:
    if not samples.secret_fields:
        return
    census = _Census(samples)
    kept = [count.families for count in census.counts() if not count.broken.any()]
    only_moved = {name for ways in kept for name, _ in ways}
    for test in (_other_pack, _other_number, _extra_copies):
        for count in census.counts():
            # An array that still lists the cards dealt from it looks like a pack, until the hands are counted too.
            if test is _other_pack:
                excused = any(count.families <= ways for ways in kept)
            else:
                excused = count.fields & set(samples.secret_fields) <= only_moved
            if not excused and (row := test(census, count)) is not None:
                yield _problem(census, count, row)
                return
