"""A draft's problems come at once, each at its line, and each cause once."""

import re
import warnings
from pathlib import Path

import pytest

import balance
from balance.cli import main
from sims.engine import checker
from sims.engine.checked_once import check_once
from sims.engine.contract.loading import load_game
from tests.sims.slips import planted

SCRIPT = '''"""Ponds: fish from a hidden pond, or cook what you caught."""
from collections import defaultdict
from dataclasses import dataclass, field
import sims

PLAYERS = 2
PRICES = {"carp": 1, "eel": 3}
POND = ["carp"] * 9 + ["eel"] * 5


class Rules(sims.Rules):
    rounds: int = sims.printed(4, low=1, high=6, doc="Rounds in a game")
    ending: str = sims.reading("most", choices=("most", "least"), doc="Which purse wins")


@dataclass
class Angler:
    hand: sims.Private[list[str]] = field(default_factory=list)
    coins: int = 0

    def sell(self, fish):
        self.hand.remove(fish)
        self.coins += PRICES[fish]


class State(sims.State):
    deck: sims.Hidden[list[str]]
    anglers: sims.PerSeat[Angler]
    sold: defaultdict[str, int]
    days: int


def cook(state, seat, me):
    fish = yield sims.ask(seat, me.hand, "cook")
    me.sell(fish)
    state.sold[fish] += 1


@sims.script
def game(state, rules, rng):
    state.deck = list(POND)
    rng.shuffle(state.deck)
    for _ in range(rules.rounds):
        state.days += 1
        for seat, me in enumerate(state.anglers):
            action = yield sims.ask(seat, ["fish", "cook"] if me.hand else ["fish"])
            if action == "fish":
                me.hand.append(state.deck.pop())
            else:
                yield from cook(state, seat, me)


def score(state, rules, seat):
    coins = state.anglers[seat].coins + 0 * state.sold["pike"]
    return coins if rules.ending == "most" else -coins
'''
BOT = "\ndef heuristic(state, rules, legal, rng):\n"
DAY, SCORE, END = "state.days += 1", "    coins = state", "else -coins\n"
SLIPS = {
    "no yield": ("missing yield", True, {"action = yield sims": "action = sims"}),
    "no yield from": ("missing yield", True, {"yield from cook": "cook"}),
    "a new field": ("misspelt name", True, {DAY: "state.day = 1"}),
    "a field of a record": ("misspelt name", False, {DAY: "state.anglers[0].coinz = 1"}),
    "a choice": ("misspelt name", False, {'ending == "most"': 'ending == "mots"'}),
    "chance in a method": ("unseeded chance", True, {"+= PRICES[fish]": "+= random.randint(1, 3)"}),
    "chance in a table": ("unseeded chance", True, {'"eel": 3}': '"eel": 3, "": lambda: random.random()}'}),
    "a table as the deck": ("changes a constant", True, {"list(POND)": "POND"}),
    "a rule changed": ("crash", True, {DAY: "rules.rounds -= 1"}),
    "a score that writes": ("changes the state", True, {SCORE: "    state.days += 1\n    coins = state"}),
    "a score that sorts": ("changes the state", False, {SCORE: "    state.deck.sort()\n    coins = state"}),
    "or": ("likely slip", False, {'action == "fish":': 'action == "fish" or "net":'}),
    "an open deck": ("no redeal", False, {"sims.Hidden[list[str]]": "list[str]"}),
    "a person's answer": ("unseeded chance", True, {DAY: "input()"}),
}


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    for steps in ("SHORT_STEPS", "FULL_STEPS", "STRETCHED_STEPS", "GLANCE_STEPS"):
        monkeypatch.setattr(checker, steps, 30_000)


def draft(folder, changes):
    """The file, and the lines that were changed."""
    text = SCRIPT.replace("import sims", "import random, sims")
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "ponds.py").write_text(text)
    sound = SCRIPT.replace("import sims", "import random, sims").split("\n")
    return folder / "ponds.py", [number for number, line in enumerate(text.split("\n"), 1) if line not in sound]


def short(path):
    return checker.short_check(load_game(path), compiling=False)[0]


def test_a_sound_script_has_no_problems(tmp_path):
    assert short(draft(tmp_path, {})[0]) == []
    assert short(draft(tmp_path, {"sims.Hidden[list[str]]": "list[str]  # face up", DAY: "print(state.days)"})[0]) == []


def test_everyday_habits_raise_no_alarm(tmp_path):
    top = """
import enum, functools, typing
class Spot(typing.NamedTuple):
    x: int
    def add(self, other): return Spot(self.x + other.x)
class Sky(enum.Flag):
    SUN = 1
    RAIN = 2
EAST, WEIGHTS = Spot(1), {"carp": lambda state: state.days, "eel": lambda pond: 2}
@functools.cache
def worth(state): return len(state.upper())
def each_fish(me):
    yield from me.hand
def choose(seat, options): return sims.ask(seat, options)
def wait(seat):
    question = sims.ask(seat, [None])
    yield question
PRICES ="""
    day = """state.days += EAST.add(EAST).x + worth("ab") + WEIGHTS["carp"](state) * (Sky.SUN | Sky.RAIN).value
        fish = each_fish(state.anglers[0])
        later = wait(0)
        yield from later
        yield choose(1, [len(list(fish))])"""
    assert short(draft(tmp_path, {"\nPRICES =": top, DAY: day})[0]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("everyday/games/*.py")), ids=lambda each: each.stem
)
def test_a_game_in_everyday_python_gets_no_warning(path):
    assert short(path) == []


@pytest.mark.parametrize(("kind", "fatal", "changes"), SLIPS.values(), ids=SLIPS)
def test_a_slip_in_a_script_is_found_once_at_its_line(tmp_path, kind, fatal, changes):
    path, lines = draft(tmp_path, changes)
    assert [(each.kind, each.fatal, each.where[1]) for each in short(path)] == [(kind, fatal, lines[0])]


def test_a_bot_that_reads_a_hidden_pile_is_named(tmp_path):
    path, _ = draft(tmp_path, {END: f'{END}{BOT}    return legal[0] if state.deck[-1] == "eel" else legal[-1]\n'})
    examination = checker._refereed(load_game(path), 400_000)
    assert {(each.kind, each.fatal) for each in examination.problems} == {("sees hidden cards", False)}


def test_a_table_that_play_has_changed_is_refused_the_second_time_too(tmp_path):
    path, _ = draft(tmp_path, {DAY: 'alias = PRICES; alias["eel"] = 9'})
    assert [[each.kind for each in short(path)] for _ in range(2)] == [["changes a constant"]] * 2


def test_faults_that_hide_each_other_come_in_one_round(tmp_path):
    changes = {
        ', doc="Which purse wins"': "",
        DAY: 'state.days += "one"',
        "state.sold[fish] += 1": "state.sold[fish] += len(seat)",
        "self.coins += PRICES[fish]": "self.coins += PRIZES[fish]",
        "rng.shuffle(state.deck)": "random.random()",
    }
    path, lines = draft(tmp_path, changes)
    assert sorted(balance.check(path)["line"]) == lines


def test_what_a_left_out_line_would_have_done_is_not_held_against_others(tmp_path):
    path, lines = draft(tmp_path, {"list(POND)": "list(POND) + 1"})  # so the deck is empty, and pop() fails
    assert list(balance.check(path)["line"]) == lines


def test_a_missing_declaration_does_not_hide_the_rest(tmp_path):
    path, lines = draft(
        tmp_path, {"PLAYERS = 2": "", "def score(state, rules,": "def score(state,", DAY: "state.dys = 1"}
    )
    problems = balance.check(path)
    assert "needs PLAYERS" in problems["message"][0] and sorted(problems["line"].dropna()) == lines


def test_a_name_that_is_missing_on_many_lines_is_one_problem(tmp_path):
    path, _ = draft(tmp_path, {"    anglers: sims": "    people: sims"})
    (problem,) = short(path)
    assert problem.where[1] == 45 and problem.message.endswith("The same goes for line 54.")


def test_a_game_with_hooks_gets_all_its_faults_at_once_in_a_screenful(tmp_path, capsys):
    rules = [f"state.trak_{number} = 1" for number in range(20)]
    rules += ["state.track[move + 16] = 1", "state.flag = move + 2", "bonus(state)", "state.made == 2"]
    path, _ = planted(tmp_path, rule="\n".join(rules))
    assert sorted(balance.check(path, players=2)["line"]) == list(range(41, 41 + len(rules)))
    assert main(["check", str(path), "--players", "2"]) == 1
    printed = capsys.readouterr().out.split("\n")
    assert len(printed) <= 50 and "And 8 more" in printed[-2]
    with pytest.raises(balance.GameError) as raised:
        balance.simulate(path, games=1)
    assert len(re.findall(r"line \d+:", str(raised.value))) == 16


@pytest.mark.slow
def test_a_fault_at_the_end_of_a_range_is_a_note_unless_the_value_is_plausible(tmp_path, capsys):
    path, _ = draft(tmp_path, {"high=6": "high=600"})
    assert main(["check", str(path)]) == 0
    (note,) = capsys.readouterr().out.strip().split("\n")
    assert note.startswith("Note: ponds.py, line 48: With rounds at 600, an end of its range:")
    path, _ = draft(tmp_path, {"high=6": "high=600, plausible=(600,)"})
    assert list(balance.check(path)["fatal"]) == [True]


def test_what_can_only_be_interpreted_is_no_fatal_problem(tmp_path, capsys):
    path, line = planted(tmp_path, rule="print(move)  # here")
    with warnings.catch_warnings(action="error"):
        obstacle = check_once(load_game(path))
    assert (obstacle.where[1], obstacle.fatal, capsys.readouterr().out) == (line, False, "")


@pytest.mark.slow
def test_compiled_play_finds_a_scripts_rare_fault(tmp_path):
    path, lines = draft(tmp_path, {DAY: "state.days += 1 // rng.below(3000)"})
    assert balance.check(path)[["problem", "line"]].to_numpy().tolist() == [["crash", *lines]]


def test_check_names_the_line_that_keeps_a_script_interpreted(tmp_path):
    path, lines = draft(tmp_path, {DAY: "state.days += len(repr(random))"})
    assert balance.check(path)[["problem", "fatal", "line"]].to_numpy().tolist() == [["can't compile", False, *lines]]


def test_a_game_of_numbers_may_offer_tuples(tmp_path):
    path, _ = planted(tmp_path, swap=("legal.add(card)", "legal.add((card, 1))"), rule="move = move[0]")
    path.write_text(path.read_text().replace("move // 3", "move[1]"))
    assert not balance.check(path, players=2)["fatal"].any()
