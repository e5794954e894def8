"""The Python that works does what Python does, and the rest gets a line, a reason and a remedy."""

import ast
import re

import numpy as np
import pytest

from sims.engine.checked_play import play_compiled
from sims.engine.checker.examination import Examination
from sims.engine.contract.loading import load_game
from sims.engine.contract.rewriting import rewritten
from sims.engine.runtime.jobs import Batch
from tests.sims.slips import planted

SLIPS = {
    "dict": ("COST = {0: 1}", "state.made = COST[0]", "Declare those as lists"),
    "library": ("import math", "state.made = math.comb(5, 2)", "Declare those as lists"),
    "print": ("", "print(state.made)", "balance.replay"),
    "text": ("", "state.made = 'draw'", "Store a number"),
    "fraction": ("", "state.made = 7 / 2", "//"),
    "float range": ("", "for n in range(state.made / 2): pass", "//"),
    "rules written": ("", "rules.rounds = 2", "in the State"),
}
JARGON = re.compile(r"(?i)numba|nopython|unituple|literal|signature|\$\w|(?<!np\.)(int|float)64")


@pytest.mark.parametrize(("top", "code", "remedy"), SLIPS.values(), ids=SLIPS)
def test_what_cannot_be_compiled_beside_arrays_gets_its_line_and_a_remedy(tmp_path, top, code, remedy):
    path, line = planted(tmp_path, top=top, end=f"def setup(state, rules, rng):\n    {code}  # here")
    examination = Examination(load_game(path), cells=False)
    assert not examination.compiles()
    (obstacle,) = (each for each in examination.problems if each.is_obstacle)
    assert obstacle.where[1] == line and remedy in obstacle.message and not JARGON.search(obstacle.message)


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
