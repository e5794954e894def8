"""Each slip is found at its line, and sound games are left in peace."""

# ruff: noqa: C408

import warnings

import pytest

import balance
from sims.engine import checker
from sims.engine.checked_once import check_once
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.examination import Examination
from sims.engine.contract.loading import built_in_games, load_game
from tests.sims.slips import planted

BOT = "(state, rules, legal, rng):"
FIRST, SECOND = "state.hand[0]", "state.hand[1, :]"
FATAL = {
    "index": ("index out of range", "size is 16", dict(rule="state.track[state.made + 12] = 1  # here")),
    "seat beyond the table": ("index out of range", "State.points", dict(rule="state.points[seat + 1] += 1  # here")),
    "fraction as index": ("index out of range", "//", dict(rule="state.track[move / 2] = 1  # here")),
    "no move": ("no legal move", "Offer a pass", dict(end="def moves(state, rules, legal):  # here\n    pass")),
    "returned moves": ("no legal move", "legal.add", dict(end="def moves(s, r, legal):  # here\n    return [0]")),
    "float move": ("overflow", "whole number", dict(swap=("legal.add(card)", "legal.add(card + 0.5)  # here"))),
    "append": ("misspelt name", "add", dict(swap=("legal.add(card)", "legal.append(card)  # here"))),
    "huge": ("overflow", "63 bits", dict(rule="state.track[0] = (state.track[0] + 9) ** 9  # here")),
    "fraction": ("overflow", "//", dict(rule="state.made = 7 / 2  # here")),
    "count in a bool": ("overflow", "True or False", dict(rule="state.flag += 1  # here")),
    "field": ("misspelt name", "'points'", dict(rule="state.pionts[seat] = 0  # here")),
    "rules written": ("crash", "can't be changed", dict(rule="rules.rounds = 2  # here")),
    "random": ("unseeded chance", "rng.roll", dict(top="import random", rule="random.randint(1, 6)  # here")),
    "renamed": ("unseeded chance", "rng", dict(top="from random import choice as pick", rule="pick((1, 2))  # here")),
    "numpy": ("unseeded chance", "rng", dict(top="import numpy as np", rule="np.random.rand()  # here")),
    "generator": ("unseeded chance", "rng", dict(top="import random\nG = random.Random(1)", rule="G.random()  # here")),
    "at loading": ("unseeded chance", "same draw", dict(top="import random\nA = random.random()  # here")),
    "in derive": ("unseeded chance", "rng", dict(top="import random", end="def derive(r):\n random.random()  # here")),
    "clock": ("reads the clock", "clock", dict(top="import time", rule="time.time()  # here")),
    "global": ("changes a constant", "State", dict(top="N = 0", rule="global N  # here\nN += 1")),
    "shared list": ("changes a constant", "SEEN", dict(top="SEEN = [0]", rule="SEEN[0] += 1  # here")),
    "by another name": ("changes a constant", "SEEN", dict(top="SEEN = [0]", rule="s = SEEN  # here\ns[0] += 1")),
    "table from derive": (
        "changes a constant",
        "derived",
        dict(top="T = [0]", rule="move += T[0]", end="def derive(rules):\n    T[0] = rules.rounds  # here"),
    ),
    "choice as text": ("text for a number", "'least' is 1", dict(rule="if rules.ending == 'least':  # here\n    pass")),
    "hook": ("misspelt name", "tie_break", dict(end="def tiebreak(state, rules, seat):  # here\n    return seat")),
    "decorated hook": (
        "misspelt name",
        "decorator",
        dict(top="import functools", end="@functools.cache\ndef team(state, rules, seat):  # here\n    return 0"),
    ),
    "no return": ("wrong answer", "`return`", dict(end="def score(state, rules, seat):  # here\n    state.made")),
    "text score": ("wrong answer", "a number", dict(end="def score(state, rules, seat):  # here\n    return 'won'")),
    "seat from 1": ("wrong answer", "players - 1", dict(end="def turn(state, rules):  # here\n    return 4")),
    "kind": ("wrong answer", "MOVE_KINDS", dict(end="def move_kind(state, rules, move):  # here\n    return move")),
    "bot's move": ("illegal move", "offer", dict(end=f"def heuristic{BOT}  # here\n    return 9")),
    "random move": ("illegal move", "offer", dict(end="def random_move(state, rules, rng):  # here\n    return 9")),
    "playout": ("illegal move", "offer", dict(end="def playout_move(state, rules, rng):  # here\n    return 9")),
    "uneven": (
        "uneven random move",
        "evenly",
        dict(end="def random_move(s, r, rng):  # here\n    return sims.random_card(s.hand[turn(s, r)] ** 4, rng)"),
    ),
    "score writes": (
        "changes the state",
        "state.points",
        dict(end="def score(state, rules, seat):\n    state.points[seat] += 1  # here\n    return rules.ending"),
    ),
    "bot writes": (
        "changes the state",
        "state.track",
        dict(end=f"def heuristic{BOT}\n    state.track[0] += 1  # here\n    return legal[0]"),
    ),
    "peeking": (
        "sees hidden cards",
        "state.hand",
        dict(end=f"def heuristic{BOT}\n    return legal[-state.hand[turn(state, rules) - 1, 5] % len(legal)]  # here"),
    ),
    "own hand re-dealt": (
        "redeal",
        "own hand",
        dict(end="def redeal(state, rules, seat, rng):  # here\n    rng.shuffle(state.hand[seat])"),
    ),
    "twice at once": ("simultaneous round", "twice", dict(end="def simultaneous(s, r):  # here\n    return True")),
    "choice shows": (
        "simultaneous round",
        "gives their choice away",
        dict(
            rule="state.hand[(seat + 1) % rules.players, move] += 1",
            end="def simultaneous(state, rules):  # here\n    return state.made % rules.players > 0",
        ),
    ),
    "grid shuffled": ("shuffled rows", "one row", dict(rule="rng.shuffle(state.hand)  # here")),
    "hands swapped": ("shuffled rows", ".copy()", dict(rule=f"{FIRST}, {SECOND} = {SECOND}, {FIRST}  # here")),
    "arguments swapped": ("can't load", "(state, rules, seat)", dict(end="def lead(rules, state, seat): 0  # here")),
    "plays itself": ("can't load", "__main__", dict(end="import balance\nbalance.simulate(__file__)  # here")),
    "size from the rules": ("can't load", "largest", dict(swap=("array(16)", "array(Rules.rounds)  # here"))),
    "no sentence": ("can't load", "add doc=", dict(parameter="n: int = sims.printed(1, low=0, high=2)  # here")),
    "die from and to": ("crash", "rng.roll(6)", dict(rule="rng.roll(1, 6)  # here")),
    "no card discarded": (
        "crash",
        "NO_CARD",
        dict(swap=("flag: bool", "deck: sims.Deck = sims.deck(9)"), rule="state.deck.discard(sims.NO_CARD)  # here"),
    ),
    "largest table": ("index out of range", "is 16", dict(rule="state.track[4 * rules.players] = 1  # here")),
    "syntax": ("can't load", "isn't Python", dict(rule="if move = 1:  # here\n    pass")),
    "import": ("can't load", "nowhere", dict(top="import nowhere  # here")),
}
SUSPECT = {
    "== for =": ("likely slip", dict(rule="state.flag == True  # here")),
    "+ for +=": ("likely slip", dict(rule="state.points[seat] + 1  # here")),
    "no brackets": ("likely slip", dict(rule="state.track.sort  # here")),
    "sorted copy": ("likely slip", dict(rule="sorted(state.track)  # here")),
    "loop's copy": ("likely slip", dict(rule="for points in state.points:  # here\n    points += 1")),
    "or": ("likely slip", dict(top="A, B = 1, 2", rule="state.flag = bool(move == A or B)  # here")),
    "percent": ("likely slip", dict(rule="state.flag = rng.chance(30)  # here")),
    "twice": ("likely slip", dict(top="def bonus(): return 1\ndef bonus(): return 2  # here")),
    "row put aside": ("likely slip", dict(rule=f"old = {FIRST}\n{FIRST} = {SECOND}\n{SECOND} = old  # here")),
    "hands put aside": (
        "likely slip",
        dict(rule="old = state.hand\nfor k in range(2):\n    state.hand[k] = old[1 - k]  # here"),
    ),
    "one score": ("likely slip", dict(end="def score(state, rules, seat):  # here\n    return rules.ending")),
    "unread": ("unread parameter", dict(parameter='made: int = sims.printed(1, low=0, high=2, doc="Unused")  # here')),
    "below zero": ("negative index", dict(rule="state.track[state.made - 1] = 1  # here")),
    "constant": ("misspelt name", dict(top="MOVES_LIMIT = 50  # here")),
    "unmarked bot": ("misspelt name", dict(end=f"def eager{BOT}  # here\n    return legal[0]")),
    "description": ("crash", dict(end="def describe_state(state, rules):\n    return 1 // 0  # here")),
    "endless": (
        "never ends",
        dict(top="MOVE_LIMIT = 3", swap=("def turn(state, rules):", "def turn(state, rules):  # here")),
    ),
}
INNOCENT = {
    "nothing": {},
    "starts at zero": dict(swap=("made: int", "made: int = 0")),
    "copied row": dict(rule=f"old = {FIRST}.copy()\n{FIRST} = {FIRST}\n{FIRST} = old"),
    "two rows stored": dict(rule=f"if state.flag: {FIRST}, state.hand[2] = {SECOND}, state.hand[3]"),
    "swapped numbers": dict(rule="state.track[0], state.track[1] = state.track[1], state.track[0]"),
    "loop's copy, used": dict(rule="for points in state.points:\n    points += 1\n    state.track[0] = points"),
    "or a switch": dict(top="ALWAYS = False", rule="state.flag = move == 1 or ALWAYS or state.flag"),
    "named move": dict(end="def describe_move(a, b, rules, move):\n    move = str(move)\n    return move == 'pass'"),
    "last entry": dict(rule="state.track[-1] = state.points[seat - 1]"),
    "seeded table": dict(top="import numpy as np\nT = np.random.default_rng(1).integers(0, 2, 6)", rule="T[move]"),
    "run as a script": dict(end="if __name__ == '__main__':\n    import random\n    random.random()"),
    "helper like a hook": dict(rule="teams(state)", end="def teams(state):\n    return 2"),
    "move and take back": dict(
        end=f"def heuristic{BOT}\n    state.made += 1\n    state.made -= 1\n    return legal[0]"
    ),
    "bot that guesses": dict(
        end=f"""def heuristic{BOT}
    for _ in range(state.hand[turn(state, rules) - 1, 5]):
        rng.uniform()
    return legal[rng.below(len(legal))]"""
    ),
    "even random move": dict(
        end="def random_move(s, r, rng):\n    return sims.random_card(1 * (s.hand[turn(s, r)] > 0), rng)"
    ),
}


def without_compiling(path):
    examination = Examination(load_game(path), cells=True)
    examination.referee(examination.seated([Trial(examination.game, 2)]), 12, 100_000)
    examination.review_turns()
    return [problem for problem, _ in examination.found]


@pytest.mark.parametrize(("kind", "words", "slip"), FATAL.values(), ids=FATAL)
def test_a_fatal_slip_is_found_at_its_line_and_stops_a_run(tmp_path, monkeypatch, kind, words, slip):
    monkeypatch.setattr(checker, "FULL_STEPS", 100_000)
    path, line = planted(tmp_path, **slip)
    first = balance.check(path).iloc[0]
    assert (first["problem"], first["file"], first["line"], first["fatal"]) == (kind, str(path), line, True)
    assert words in first["message"]
    with pytest.raises(balance.GameError, match=f"bids.py, line {line}:"):
        balance.simulate(path, games=1)


@pytest.mark.parametrize(("kind", "slip"), SUSPECT.values(), ids=SUSPECT)
def test_a_suspect_line_is_named_but_is_not_fatal(tmp_path, kind, slip):
    path, line = planted(tmp_path, **slip)
    assert {(each.kind, each.where[1], each.fatal) for each in without_compiling(path)} == {(kind, line, False)}


@pytest.mark.parametrize("change", INNOCENT.values(), ids=INNOCENT)
def test_sound_code_raises_no_alarm(tmp_path, change):
    assert without_compiling(planted(tmp_path, **change)[0]) == []


def test_hands_without_a_redeal_are_suspect(tmp_path):
    path, _ = planted(tmp_path, swap=("def redeal", "def _unused"))
    assert [(each.kind, each.where[2][:4]) for each in without_compiling(path)] == [("no redeal", "hand")]


def test_a_secret_role_without_a_redeal_is_suspect(tmp_path):
    path, _ = planted(tmp_path, swap=("flag: bool", "spy: int"), end="def team(s, r, seat):\n    return seat == s.spy")
    path.write_text(path.read_text().replace("def redeal", "def _unused").replace("hand", "row"))
    assert [(each.kind, each.where[2]) for each in without_compiling(path)] == [("no redeal", "spy: int")]


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        ("sims.OVER if rules.rounds else 0", "before its first move"),
        ("0 if state.made < 1 else sims.OVER", "first seat"),
    ],
)
def test_a_game_in_which_seats_never_move_is_suspect(tmp_path, turn, words):
    path, _ = planted(tmp_path, end=f"def turn(state, rules):\n    return {turn}")
    assert [each.kind for each in without_compiling(path) if words in each.message] == ["likely slip"]


@pytest.mark.parametrize("name", built_in_games())
def test_a_built_in_game_has_no_problems(name, monkeypatch):
    for steps in ("FULL_STEPS", "STRETCHED_STEPS", "COMPILED_STEPS"):
        monkeypatch.setattr(checker, steps, getattr(checker, steps) // 4)
    assert balance.check(name).to_dict("records") == []


def test_the_game_that_fails_can_be_read_up_to_the_fault(tmp_path):
    path, _ = planted(tmp_path, rule="state.track[state.made + 13] = 1")
    problem = balance.check(path, players=2).iloc[0]
    assert problem["game"] == "game 0 of seed 0, with 2 players (random)"
    _, *moves, position = problem["replay"].split("\n")
    assert [move[:9] for move in moves] == ["1. Seat 1", "2. Seat 2", "3. Seat 1", "4. Seat 2"]
    assert "which fails" in moves[-1] and "made = 3" in position


def test_bad_input_to_check_is_an_error_and_not_a_row(tmp_path):
    for call in (dict(game=tmp_path / "none.py"), dict(game="pig", players=9), dict(game="pig", rules={"goal": 1})):
        with pytest.raises(balance.BalanceError):
            balance.check(**call)


# One compiled game holds every fault that only compiled play can find. The default of `fault` picks one, and a
# default is no part of the program.
DEEP = """if rules.fault == 1 and rng.below(5000) == 0:
    state.track[16] = 1  # rare
if rules.fault == 2:
    state.points[seat] += (move + 2) ** 70 % 7
while rules.fault == 3:  # spins
    state.flag = True
if rules.fault == 4:
    return
if rules.fault == 5 and rules.rounds == 4:
    state.track[16] = 2  # at the end of a range"""


@pytest.fixture
def deep(tmp_path, monkeypatch):
    monkeypatch.setattr(checker, "FULL_STEPS", 30_000)
    monkeypatch.setattr(checker, "SHORT_STEPS", 30_000)

    def write(fault, **more):
        parameter = f'fault: int = sims.printed({fault}, low={fault}, high={fault}, doc="Which fault")'
        return planted(tmp_path, rule=DEEP, parameter=parameter, **more)[0]

    return write


@pytest.mark.xdist_group("deep")
@pytest.mark.parametrize(
    ("fault", "kind", "code"),
    [
        (1, "index out of range", "# rare"),
        (2, "differs when compiled", "def play"),
        (3, "never ends", "# spins"),
        (4, "never ends", "def turn"),
        (5, "index out of range", "# at the end of a range"),
    ],
)
def test_compiled_play_finds_what_a_few_interpreted_games_miss(deep, fault, kind, code):
    problems = balance.check(deep(fault), players=2)
    assert list(problems["problem"]) == [kind]
    assert code in problems["code"][0] and problems["replay"][0].startswith("Bids, game")
    assert ("rounds at 4" in problems["message"][0]) == (fault == 5)


@pytest.mark.xdist_group("deep")
def test_the_game_that_check_names_is_the_one_that_fails_in_a_run(deep):
    path = deep(1)
    number = int(balance.check(path, players=2)["game"][0].split()[1])
    assert len(balance.simulate(path, games=number)) == number
    with pytest.raises(balance.GameError, match=rf"(?s)# rare.*game {number} of seed 0"):
        balance.simulate(path, games=number + 1)


@pytest.mark.xdist_group("deep")
def test_an_edit_is_checked_even_when_the_program_is_already_compiled(deep):
    with warnings.catch_warnings(action="error"):
        balance.simulate(deep(0), games=1)
    assert "goes another way" in check_once(load_game(deep(2))).message
    with pytest.raises(balance.GameError, match="tie_break"):
        balance.simulate(deep(0, end="def tie_breaker(state, rules, seat):\n    return seat"), games=1)
    with pytest.warns(UserWarning, match="still going after 10,000 moves"):
        assert not balance.simulate(deep(4), games=2)["finished"].any()
