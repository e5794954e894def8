"""Hypothesis picks the moves of a script that does whatever it is told to lists, dicts and sets."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lowering.twins import game_of, in_step, tables

STEPS = [
    "a.append(value)",
    "a.insert(n, value)",
    "a.extend(b[:8])",
    "a += [value] * n",
    "if a: state.last = a.pop(n % len(a) - 1)",
    "if value in a: a.remove(value)",
    "a[n:m] = b[:5]",
    "del a[n:m]",
    "a.reverse()",
    "a.sort(key=VALUES.index, reverse=n > 0)",
    "state.last = a[n:m:n or None], a.count(value), a == b",
    "state.rows[n % 3] = a",
    "state.rows[n % 3] = list(b)",
    "a, b = b, state.rows[m % 3]",
    "state.table[value] = a",
    "state.last = state.table.pop(value, None)",
    "state.table.setdefault(value, []).append(value)",
    "state.table.update({(n, k): b for k in range(m * 3)})",
    "a = state.table.get(value, a)",
    "state.table = {key: row for key, row in state.table.items() if len(row) != n}",
    "state.bag.update(a)",
    "state.bag -= Counter(b)",
    "state.last = state.bag.most_common(n), state.bag[value]",
    "state.group ^= {value, n}",
    "state.group |= set(a)",
    "state.last = list(state.group), len(set(a))",
    "rng.shuffle(a)",
    "state.last = copy.deepcopy((a, state.rows))",
]
GAME = f"""
import copy
from collections import Counter
from dataclasses import dataclass
import sims
PLAYERS = 1
@dataclass(frozen=True)
class Card:
    suit: str
    rank: int
VALUES = [0, 1, True, 1.0, -7, 2.5, 64, None, "", "a", (1, "a"), (True, "a"), (), Card("a", 1), Card("a", 2)]
class State(sims.State):
    rows: list[list] = [[], [], []]
    table: dict
    bag: Counter
    group: set
    last: object
@sims.script
def game(state, rules, rng):
    a, b = state.rows[:2]
    while (step := (yield sims.ask(0, range({len(STEPS)} + 1), "step"))) < {len(STEPS)}:
        value, n, m = rng.choice(VALUES), rng.below(9) - 3, rng.below(9) - 3
{"".join(f"        if step == {number}:{chr(10)}            {step}{chr(10)}" for number, step in enumerate(STEPS))}
        yield sims.ask(0, [(item,) for item in [*a, value]], "look")
def score(state, rules, seat):
    return 0
"""


@cache
def both():
    return tables(game_of(GAME))


@pytest.mark.slow
@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(0, len(STEPS) - 1), min_size=15, max_size=40), st.integers(0, 2**30))
def test_containers_change_as_they_do_in_python(plan, seed):
    picks = iter([pick for step in plan for pick in (step, 0)] + [len(STEPS)])
    positions = list(in_step(both(), lambda moves: moves[next(picks)], seed))
    assert len(positions) == 2 * len(plan) + 2
