"""Compiled, everyday Python gives the very values that Python does."""

import re
from functools import cache
from pathlib import Path

import pytest

from sims.engine.lowering import CannotLower, lower
from sims.engine.runtime.position import Position
from tests.lowering.twins import compiled_state, exactly, game_of, tables

PHRASES = "\n".join(path.read_text() for path in sorted(Path(__file__).with_name("phrases").glob("*.py")))
NAMES = re.findall(r"def say_(\w+)", PHRASES)
COMMON = ["lists", "aliases", "dicts", "dataclasses", "match", "recursion", "garbage"]
COMMON += ["what_a_test_shows_holds_only_on_its_side", "fields_named_like_methods"]
RARE = [name for name in NAMES if name not in COMMON]
SCRIPT = """
import sims
PLAYERS = 1
class State(sims.State):
    said: object
@sims.script
def game(state, rules, rng):
    say = yield sims.ask(0, [{}])
    state.said = say((yield sims.ask(0, range(6))))
def score(state, rules, seat):
    return 0
"""


@cache
def starts(*names):
    game = game_of(PHRASES + SCRIPT.format(", ".join(f"say_{name}" for name in names)))
    return [Position.start(table) for table in tables(game)]


@pytest.mark.parametrize("name", [*COMMON, *(pytest.param(name, marks=pytest.mark.slow) for name in RARE)])
def test_a_phrase_means_what_it_does_in_python(name):
    names = COMMON if name in COMMON else RARE
    fast, slow = (start.after(start.moves[names.index(name)]) for start in starts(*names))
    assert fast.moves == slow.moves
    for move in slow.moves:
        assert exactly(compiled_state(fast.after(move)).said) == exactly(slow.after(move).state.said)


@pytest.mark.parametrize(
    ("line", "what", "rewrite"),
    [
        ("try: pass\n    finally: pass", "`finally`", "after the `try`"),
        ("print(n)", "print()", "balance.replay"),
        ("state.said = f'{n:,}'", "The format ,", "Leave it out"),
        ("odd = (x for x in [1, 3]); next(odd); next(odd)", "used more than once", "Make a list of it"),
        ("state.said = [lambda: n]", "An inner function", "function of the file's own"),
        ("state.said = n & 0xFFFFFFFFFFFFFFFF", "more than 60 bits", "a set or a list"),
        ("state.said = fractions.Fraction(n, 3)", "Fraction()", "plain Python"),
    ],
)
def test_what_cannot_be_exact_is_refused_at_its_line(line, what, rewrite):
    text = "import sims, fractions\nPLAYERS = 1\nclass State(sims.State):\n    said: object\n"
    text += f"def helper(state, n):\n    {line}\n"
    text += "@sims.script\ndef game(state, rules, rng):\n    helper(state, (yield sims.ask(0, [1, 2])))\n"
    game = game_of(text + "def score(state, rules, seat):\n    return 0\n")
    with pytest.raises(CannotLower) as caught:
        lower(game).pack_rules(game.make_rules(1), watched=False)
    assert caught.value.line == 6
    assert what.lower() in caught.value.reason.lower()
    assert rewrite in caught.value.rewrite
