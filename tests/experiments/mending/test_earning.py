"""`mended` can be earned: in games whose fault, and so whose mend, is known."""

import warnings

import pytest

import balance
from balance.experiments import mend as mending
from balance.stats.intervals import TOLERANCE
from balance.text.wording import BalanceWarning

pytestmark = pytest.mark.slow

# Each seat adds four rolls of a small or a large die. The large is always best, and the first seat has a head start.
DICE = """
import sims
PLAYERS = 2
class State(sims.State):
    points: sims.PerSeat[int]
    rolls: int
def setup(state, rules, rng):
    state.points[0] = 6
def turn(state, rules):
    return sims.OVER if state.rolls == 8 else state.rolls % 2
def moves(state, rules, legal):
    legal.add(0)
    legal.add(1)
def play(state, rules, move, rng):
    state.points[state.rolls % 2] += rng.below(6 + 6 * move)
    state.rolls += 1
def score(state, rules, seat):
    return state.points[seat]
def heuristic(state, rules, legal, rng):
    return 1
"""
# Nobody decides anything: each seat scores a roll of 40 sides, and the points of a card.
DEALT = """
import sims
PLAYERS = 2
{roles}
CARDS = sims.Cards("clans.csv")
class Rules(sims.Rules):
    cards: sims.Cards = CARDS
class State(sims.State):
    clan: sims.PerSeat[int]
    points: sims.PerSeat[int]
    is_over: bool
def setup(state, rules, rng):
    state.clan[0] = {first}
    state.clan[1] = (state.clan[0] + 1 + rng.below(2)) % 3
def turn(state, rules):
    return sims.OVER if state.is_over else 0
def play(state, rules, move, rng):
    for seat in range(2):
        state.points[seat] = rng.below(40) + rules.cards.points[state.clan[seat]]
    state.is_over = True
def score(state, rules, seat):
    return state.points[seat]
"""
ROLES = """ROLES = ("Bears", "Otters", "Wrens")
def role(state, rules, seat):
    return state.clan[seat]"""


def mend(path, text, seconds, monkeypatch, **options):
    path.write_text(text)
    path.with_name("clans.csv").write_text("Name,Points\nBears,12\nOtters,4\nWrens,4\n")
    monkeypatch.setitem(mending.SECONDS, "quick", seconds)
    with warnings.catch_warnings():
        warnings.simplefilter("error", BalanceWarning)
        frame = balance.mend(path, effort="quick", **options)
    best = frame.iloc[0]
    assert (best["mended"], best["changes"], best["catch"]) == (True, 1, "")
    assert best["high"] <= TOLERANCE and best["exploit_gain"] <= TOLERANCE
    return frame


def test_a_game_that_declares_no_rule_is_mended_with_points_by_seat(tmp_path, monkeypatch):
    frame = mend(tmp_path / "dice.py", DICE, 10, monkeypatch)
    first, second = frame["rules"][0]["extra_points"]
    # A point is worth about 4 games in 100, so only these are within the tolerance of the head start of 6.
    assert first == 0 and second in (5.5, 6, 6.5)
    assert {"heuristic", "learned"} <= {each["bots"] for each in frame.attrs["checks"]}


def test_a_seat_that_starts_with_the_best_card_is_mended_with_that_card(tmp_path, monkeypatch):
    cells = ["cards.Bears.points", "cards.Otters.points"]
    frame = mend(tmp_path / "first.py", DEALT.format(roles="", first=0), 4, monkeypatch, vary=cells)
    # A point is worth 2.5 games in 100.
    assert frame["rules"][0]["cards.Bears.points"] in (3, 4, 5)


def test_a_role_that_is_too_strong_is_mended_with_its_cell(tmp_path, monkeypatch):
    frame = mend(tmp_path / "clans.py", DEALT.format(roles=ROLES, first="rng.below(3)"), 4, monkeypatch)
    assert frame["rules"][0]["cards.Bears.points"] in (3, 4, 5)
    assert "win_Bears" in {each["measure"] for each in frame.attrs["checks"]}
