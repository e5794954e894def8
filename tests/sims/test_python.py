"""The Python that works does what Python does, and the rest gets a line, a reason and a remedy."""

import ast
import re

import numpy as np
import pytest

import balance
from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.contract.rewriting import rewritten
from sims.engine.runtime.batches import compile_for
from sims.engine.runtime.jobs import Batch
from tests.sims.slips import planted

ENUM = "import enum\nclass Suit(enum.IntEnum):\n    RED = 0"
SLIPS = {
    "dict": ("COST = {0: 1}", "state.made = COST[0]", "use a list"),
    "list of dicts": ("CARDS = [{'cost': 1}]", "state.made = CARDS[0]['cost']", "sims.Cards"),
    "ragged": ("NEXT = [[1], [0, 2]]", "state.made = NEXT[state.made][0]", "differ in length"),
    "functions": ("EFFECTS = (abs, int)", "EFFECTS[state.made](1)", "`if` and `elif`"),
    "generator": ("", "each = (point for point in state.points)", "square brackets"),
    "recursion": ("def fall(n):\n    return fall(n - 1) if n else 0  # here", "fall(2)", "Use a loop"),
    "enum loop": (ENUM, "for suit in Suit: pass", "range(2)"),
    "walrus": ("", "if state.made: pass\nelif (n := state.made + 1) > 2: state.made = n", "line of its own"),
    "text": ("", "state.made = 'draw'", "Store a number"),
    "format": ("", "label = f'{state.made:2d}'", "everything is a number"),
    "print": ("", "print(state.made)", "balance.replay"),
    "no return": ("def more(n):\n    n + 1", "state.made = more(1) + 1", "`return`"),
    "two returns": ("def find(n):\n    if n: return 1  # here\n    return 1, 2", "find(state.made)", "one kind"),
    "mixed": (
        "",
        "row = state.points if state.made else 0  # here\nwhile len(row): pass",
        "an array in",
    ),
    "try": ("", "try:  # here\n    state.made = state.track[20]\nexcept IndexError: pass", "with an `if`"),
    "with": ("", "with open('cards.txt'): pass", "top of the game"),
    "class": ("class Card:\n    cost = 1", "state.made = Card().cost", "arrays in the State"),
    "declaration": ("", "state.made = Rules.rounds", "small letter"),
    "math": ("import math", "state.made = math.comb(5, 2)", "math.comb can't"),
    "numpy": ("import numpy as np", "np.pad(state.track, 1)", "np.pad can't"),
    "dtype": ("import numpy as np", "np.zeros(3, int)", "np.int64"),
    "axis": ("", "state.hand.max(axis=0)", "Loop over the rows"),
    "itertools": ("import itertools", "for a in itertools.permutations((1, 2)): pass", "loops out"),
    "cache": ("import functools\n@functools.cache\ndef f(n): return n", "f(1)", "Remove it"),
    "key": ("", "sorted(range(2), key=lambda seat: state.points[seat])", "best so far"),
    "append": ("", "state.track.append(1)", "keeps its size"),
    "empty list": ("", "found = []", "empty list"),
    "float index": ("", "state.track[state.made / 2] = 1", "//"),
    "float range": ("", "for n in range(state.made / 2): pass", "//"),
    "float die": ("", "rng.below(state.made / 2)", "//"),
    "field read": ("", "if state.made > 99: state.made = state.pionts[0]", "Did you mean 'points'?"),
    "field written": ("", "if state.made > 99: state.mad = 1", "Did you mean 'made'?"),
    "parameter": ("", "state.made = rules.round", "Did you mean 'rounds'?"),
    "bare field": ("", "state.flag = made > 1", "state.made"),
    "method": ("", "rng.randint(1, 6)", "below, roll"),
    "arguments": ("", "rng.below()", "'count'"),
    "rules written": ("", "rules.rounds = 2", "in the State"),
    "None as index": ("", "b = None\nfor k in range(2):\n    if b is None or state.track[b]: b = k  # here", "use -1"),
    "range in a slice": ("", "state.track[:] = range(16)", "np.arange"),
    "fraction": ("", "state.made = 7 / 2", "//"),
    "array in a number": ("", "state.made = state.points", "an array"),
    "array replaced": ("", "state.points = [0, 0]", "points[:]"),
}
JARGON = re.compile(r"(?i)numba|nopython|unituple|literal|signature|\$\w|(?<!np\.)(int|float)64")


def complaint(path, line):
    with pytest.raises(balance.GameError) as raised:
        compile_for(load_game(path))
    place, _, message = str(raised.value).split("\n")
    assert place == f"{path}, line {line}:" and not JARGON.search(message)
    return message


@pytest.mark.parametrize(("top", "code", "remedy"), SLIPS.values(), ids=SLIPS)
def test_what_cannot_be_compiled_gets_its_line_and_a_remedy(tmp_path, top, code, remedy):
    code += "" if "# here" in top + code else "  # here"
    body = code.replace("\n", "\n    ")
    assert remedy in complaint(*planted(tmp_path, top=top, end=f"def setup(state, rules, rng):\n    {body}"))


@pytest.mark.parametrize(
    ("hook", "remedy"),
    [
        ("def turn(state, rules):  # here\n    return 'over'", "the seat to move"),
        ("def moves(state, rules, legal):\n    legal.add(state.made / 1)  # here", "one whole number"),
    ],
)
def test_a_hook_that_hands_the_engine_the_wrong_kind_of_value_is_blamed(tmp_path, hook, remedy):
    assert remedy in complaint(*planted(tmp_path, end=f"def setup(state, rules, rng):\n    pass\n{hook}"))


TABLES = "COSTS = [3, 1, 2]\nODDS = [1, 0.5]\nLINES = [[0, 1], [1, 2]]\nSAFE = {1, 5}\nCELLS = range(3)\n"
WORKING = [
    "COSTS[n] + len(COSTS) + sum(COSTS) + max(COSTS)",
    "ODDS[n]",
    "(n in SAFE) + 2 * (n + 1 in SAFE)",
    "sum(cell * n for cell in CELLS if cell != n)",
    "any(COSTS[cell] == n for cell in range(99))",  # it must stop at the first, or the index leaves the list
    "any(all(COSTS[cell] < 2 + n for cell in line) for line in LINES)",
    "all(COSTS) + 2 * any([cost > 3 for cost in COSTS])",
    "min(a * b + n for a, b in LINES)",
    "list(reversed(COSTS))[0]",
    "float(n == 1)",
]


def test_everyday_python_gives_compiled_what_it_gives_in_python(tmp_path):
    lines = [
        "import sims",
        "PLAYERS = 1",
        TABLES,
        "class State(sims.State):\n    n: int",
        "class Columns(sims.Columns):",
    ]
    lines += [f"    c{index}: float = sims.column('A case')" for index in range(len(WORKING))]
    lines += ["def turn(state, rules): return sims.OVER if state.n else 0", "def score(state, rules, seat): return 0"]
    lines += ["def play(state, rules, move, rng): state.n = 1", "def columns(state, rules, row):\n    n = state.n"]
    lines += [f"    row.c{index} = {case}" for index, case in enumerate(WORKING)]
    (tmp_path / "cases.py").write_text("\n".join(lines))
    game, scope = load_game(tmp_path / "cases.py"), {"n": 1}
    exec(TABLES, scope)
    row = play_compiled(game, Batch(game.make_rules(1), ("random",)))
    np.testing.assert_array_equal(row[-len(WORKING) :, 0], [eval(case, scope) for case in WORKING])


@pytest.mark.parametrize(
    "body",
    [
        "return sum(x for x in x)",
        "return [any(x > k for x in range(3)) for k in x]",
        "return sum(k for k in x) + sum(k * y for y in x)",
        "return sum(a * b for a in x for b in range(a) if b if a > 2)",
        "seen = []\n    any(seen.append(k) or k > 1 for k in x)\n    return seen",
        "sum = max\n    return sum(k for k in x)",
        "return any((last := k) > 1 for k in x), last",
    ],
)
def test_a_generator_keeps_its_meaning_as_a_loop(body):
    text, plain, changed = f"k = 10\ndef f(x):\n    {body}", {}, {}
    exec(text, plain)
    exec(compile(rewritten(ast.parse(text)), "game", "exec"), changed)
    assert changed["f"]([1, 2, 3]) == plain["f"]([1, 2, 3])
