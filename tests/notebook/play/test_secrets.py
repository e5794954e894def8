"""A person sees only what their seat may."""

import random
from pathlib import Path

import pytest

from balance.charts.positions import position_html
from balance.charts.positions.text import position_text
from balance.notebook.play.match import Match
from balance.notebook.play.telling import offers
from balance.runs.spec import Plan
from sims.games.campo4.cards import CARD_NAMES
from tests.notebook.driving import plain

ROOT = Path(__file__).parents[3]
REGATTA = ROOT / "examples" / "sky_regatta" / "sky_regatta.py"
EVERYDAY = ROOT / "tests" / "everyday" / "games"
BIDS = '''"""Bids: each seat bids in secret."""

import sims

PLAYERS = 2


class State(sims.State):
    bids: sims.PerSeat[sims.Private[int]]


@sims.script
def game(state, rules, rng):
    for seat in range(2):
        state.bids[seat] = yield sims.ask(seat, [707, 808, 909], "bid", secret=True)


def score(state, rules, seat):
    return state.bids[seat]
'''


def played(game, moves, **run):
    """A match with random moves, after each of them."""
    plan, chance = Plan.of(game, run), random.Random(0)
    match = Match(plan.run(plan.players[0], games=1), frozenset({0}), 0)
    while len(match.turns) < moves and match.position.mover >= 0:
        match.turns.append(match.turn(chance.choice(match.position.moves)))
        yield match


@pytest.mark.parametrize(("game", "run"), [("campo4", {}), ("catrina", {"rules": {"face_down": True}})])
def test_a_games_own_picture_is_the_same_for_deals_that_the_seat_cannot_tell_apart(game, run):
    differs = False
    for match in played(game, 20, **run):
        position, other = match.position, match.position.as_seen(0, 12345)
        assert position_html(position, 0) == position_html(other, 0)
        differs |= position_html(position) != position_html(other)
    assert differs


def test_rivals_draws_and_hands_are_left_out_of_the_words():
    *_, match = played("campo4", 16)
    for turn, seen, whole in zip(match.turns, match.story(0), match.story(None), strict=True):
        drawn = seen.partition("draws")[2].partition(";")[0]
        assert turn.before.mover == 0 or not any(name in drawn for name in CARD_NAMES[:-1])
        assert seen.split()[:3] == whole.split()[:3]
    own, *rivals = position_text(match.position, 0).splitlines()[:4]
    assert "…" not in own and all("holds …" in line or "the foul" in line for line in rivals)


def test_an_option_does_not_tell_what_the_dice_or_the_deck_will_do():
    assert [each.label for each in offers(next(played("pig", 1)).opening)] == ["Banks 0 and has 0", "Rolls …"]
    assert all(each.label.endswith("draws …") for each in offers(next(played("campo4", 1)).opening)[-4:-1])


def test_a_simultaneous_choice_is_told_once_all_have_chosen():
    match = None
    for match in played(REGATTA, 4):
        seen, whole = match.story(3), match.story(None)
        if len(match.turns) < 4:
            assert all(line.endswith("chooses …") for line in seen)
            assert position_text(match.position, 3) == position_text(match.opening, 3)
    assert seen == whole


def test_private_cards_are_face_down_and_the_seats_own_are_not():
    *_, match = played(EVERYDAY / "bell_ringers.py", 1)
    shown, hands = position_text(match.position, 2), match.position.state.hands
    faces = [[f"[{card.suit} {card.rank}]" in shown for card in hand] for hand in hands]
    assert all(faces[2]) and not any(faces[0] + faces[1] + faces[3])


def test_a_secret_answer_is_neither_drawn_nor_told(tmp_path):
    (tmp_path / "bids.py").write_text(BIDS)
    match = next(played(tmp_path / "bids.py", 1))
    bid = str(match.position.state.bids[0])
    assert bid in plain(position_html(match.position, 0)) and bid in match.story(0)[0]
    assert bid not in position_html(match.position, 1) and match.story(1) == ["Seat 1, bid: chooses in secret"]
