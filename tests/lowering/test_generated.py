"""Hypothesis writes scripts: branches and loops around questions, with variables of changing kinds and aliases."""

import os
import random
import textwrap

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.lowering.twins import game_of, in_step, tables

NUMBERS, LISTS, ANYTHING = ("i", "j", "k"), ("xs", "ys", "state.pile", "me.hand"), ("u", "v", "state.thing")
TOP = """
import sims
from dataclasses import dataclass, field
PLAYERS = 2
@dataclass
class Player:
    hand: list[int] = field(default_factory=list)
class State(sims.State):
    pile: list[int]
    thing: object
    players: sims.PerSeat[Player]
    ends: list
def size(value):
    return len(value) if isinstance(value, (list, tuple, str)) else int(value or 0)
def bid(seat, pile, depth):
    mine = yield sims.ask(seat % 2, [0, 1, 2], "bid")
    if mine and depth > 0:
        pile.append(mine + (yield from bid(seat + 1, pile, depth - 1)))
    return mine + depth
def score(state, rules, seat):
    return sum(state.players[seat].hand)
@sims.script
def game(state, rules, rng):
"""
PART = """
def part_{number}(state, rng):
    i, j, k, xs, ys, u, v, me = 0, 1, 2, [], [3], None, 0.5, state.players[0]
{body}
    state.ends.append([i, j, k, xs, ys, u, v, me])
    yield sims.ask(0, [0])
"""


def filled(patterns, depth):
    """Text in which N stands for a number, L for a list, A for anything, C for a condition and B for a block."""

    @st.composite
    def fill(draw):
        pattern = draw(st.sampled_from(patterns[: len(patterns) if depth else 3]))
        makers = {"N": NUMBER, "L": LIST, "A": ANY, "C": CONDITION}
        names = {"n": NUMBERS, "l": LISTS, "a": ANYTHING}
        text, *rest = pattern.split("$")
        for part in rest:
            if part[0] == "B":
                steps = draw(st.lists(filled(STATEMENT, depth - 1), min_size=1, max_size=3))
                text += "\n" + textwrap.indent("\n".join(steps), "    ")
            elif part[0] in names:
                text += draw(st.sampled_from(names[part[0]]))
            else:
                text += draw(filled(makers[part[0]], min(max(depth - 1, 0), 2)))
            text += part[1:]
        return text

    return fill()


NUMBER = [
    *("$n", "len($l)", "rng.below(4)", "($N - $N) % 7", "($N * $N) // 5 % 9", "size($A)", "($N if $C else $N)"),
    *("(yield sims.ask($N % 2, [$N, 1, 2]))", "sum(x for x in $l if x != $n) % 11", "max($L, default=$N)"),
    *("(yield from bid($N, $l, 2))", "($C + $C)", "(j := $N)"),
]
LIST = [
    *("$l", "[$n, 1]", "$l[:3]", "($L or $L)", "[x + $n for x in $l[:5] if x % 3]", "[x for x in $l if x > $n]"),
    *("sorted($L, key=lambda x: (x % 3, -x))", "($L if $C else $L)", "$L[-4:] + [$N]"),
]
ANY = ["$a", "None", "$n", "'text'", "($N, $A)", "$L", "$N / 4", "($A if $C else $A)", "($A or $A)", "$C"]
CONDITION = [
    *("($a is None)", "($n < $n)", "bool($l)", "isinstance($a, int)", "($A == $A)", "($N in $L)", "($C and $C)"),
    *("($C or not $C)", "($l is $l)", "rng.chance(0.5)", "(($N, $N) <= ($N, $N))"),
]
STATEMENT = [
    *("$n = $N", "$l.append($N)", "$a = $A", "$l = $L", "$n, $a = $N, $A", "me = state.players[$N % 2]"),
    *("$a = yield sims.ask($N % 2, [None, 'pass', ($N, 1), *$l[:3]])", "if $C:$B", "if $C:$B\nelse:$B", "if $a:$B"),
    *("for $n in range($N % 3):$B", "for $n in $l[:3]:$B\n    if $C: break\nelse:$B", "del $l[:$N]"),
    *("for _ in range(2):\n    if $C: continue$B", "while rng.below(3):$B\n    if $C: break"),
    "match $a:\n    case None | 'pass': $n = $N\n    case (int(i), _): $a = $A\n    case _: $l.clear()",
]


def agrees(bodies):
    parts = [PART.format(number=at, body=textwrap.indent("\n".join(body), "    ")) for at, body in enumerate(bodies)]
    calls = "".join(f"    yield from part_{at}(state, rng)\n" for at in range(len(parts)))
    both = tables(game_of(TOP + calls + "".join(parts)))
    for seed in range(6):
        *_, (fast, _) = in_step(both, random.Random(seed).choice, seed)
        assert fast.mover < 0


SCRIPTS = st.lists(st.lists(filled(STATEMENT, 3), min_size=4, max_size=6), min_size=2, max_size=2)
FIXED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck), "phases": [Phase.generate]}


@pytest.mark.slow
@settings(max_examples=int(os.environ.get("SCRIPTS", 5)), derandomize=True, **FIXED)  # each is a compile
@given(SCRIPTS)
def test_a_generated_script_plays_as_written(bodies):
    agrees(bodies)
