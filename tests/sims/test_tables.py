"""Simultaneous choices, teams, roles, solo and cooperative play, large tables and moves out of turn."""

import math
from pathlib import Path

import pytest

import balance
from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.runtime.batches import play_interpreted
from sims.engine.runtime.jobs import Batch

pytestmark = pytest.mark.xdist_group("parlour")
PARLOUR = Path(__file__).with_name("parlour.py")


def played(kind, games=4000, rules=(), **run):
    return balance.simulate(PARLOUR, games=games, rules={"game": kind, **dict(rules)}, **run)


def near(share, games):
    """Four standard errors of a share, which is at least that of a win share with ties."""
    return pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) / games))


@pytest.mark.parametrize("bot", ["peeker", "mcts:60"])
def test_the_later_seat_gains_nothing_from_a_choice_made_at_the_same_time(bot):
    assert played("throws", bots=["random", bot])["win_2"].mean() == near(0.5, 4000)
    assert played("throws", bots=["random", bot], rules={"blind": False})["win_2"].mean() > 0.95


@pytest.mark.parametrize("bot", ["peeker", "mcts:60"])
def test_even_a_rival_who_always_throws_rock_is_not_seen_through(bot):
    assert played("throws", bots=["rock", bot])["win_2"].mean() == near(0.5, 4000)


@pytest.mark.parametrize("players", [2, 3])
def test_no_seat_is_favoured_when_all_search_at_once(players):
    wins = played("throws", games=3000, players=players, bots="mcts:40").filter(like="win_").mean()
    assert list(wins) == [near(1 / players, 3000)] * players


def test_an_even_game_of_one_against_three_is_fair_by_seat_and_by_role():
    games = played("hunt", games=20_000, players=4)
    for table in (balance.seat_advantage(games), balance.role_advantage(games)):
        assert set(table["verdict"]) == {"fair"} and set(table["fair_share"]) == {0.5}


def test_a_role_that_mostly_sits_in_the_better_seat_is_not_blamed_for_it():
    games = played("duel", games=50_000, rules={"seat_edge": 0.2, "fox_first": 0.8})
    assert games["win_1"].where(games["role_1"] == "Fox", games["win_2"]).mean() == near(0.62, 50_000)
    assert list(balance.role_advantage(games)["verdict"]) == ["fair", "fair"]
    assert list(balance.seat_advantage(games)["verdict"]) == ["favoured", "handicapped"]


def test_a_strong_role_shows_by_role_and_not_by_seat():
    games = played("duel", games=20_000, rules={"fox_edge": 0.2})
    assert list(balance.role_advantage(games)["win_share"]) == [near(0.7, 20_000), near(0.3, 20_000)]
    assert list(balance.seat_advantage(games)["verdict"]) == ["fair", "fair"]


def test_search_finds_the_best_score_of_a_solo_game():
    assert played("picks", players=1)["score_1"].mean() == pytest.approx(4, abs=4 * math.sqrt(4 * 2 / 3 / 4000))
    assert set(played("picks", games=50, players=1, bots="mcts:300")["score_1"]) == {8}


def test_eight_seats_share_the_wins_when_they_move_out_of_turn():
    games = played("snap", games=20_000, players=8)
    assert set(balance.seat_advantage(games)["verdict"]) == {"fair"}
    seats = [step.seat for step in balance.replay(games, 0).steps]
    assert seats != [1 + move % 8 for move in range(32)] and len(seats) == 32


def test_search_credits_a_move_out_of_turn_to_the_seat_that_made_it():
    games = played("snap", games=300, players=3, bots=["random", "mcts:200", "random"])
    assert games["win_2"].mean() > 1 / 3 + 4 * math.sqrt(2 / 9 / 300)


def test_each_seat_draws_through_a_deck_of_its_own():
    scores = played("piles", games=50, players=3).filter(like="score_").drop_duplicates()
    assert scores.to_numpy().tolist() == [[0 + 1 + 2, 10 + 11 + 12, 20 + 21 + 22]]


@pytest.mark.parametrize("kind", ["throws", "hunt", "snap", "piles"])
def test_compiled_and_interpreted_play_agree(kind):
    game = load_game(PARLOUR)
    batch = Batch(game.make_rules(3, {"game": kind}), ("random", "peeker", "mcts:4"), count=2)
    assert (play_compiled(game, batch) == play_interpreted(game, batch)).all()


RELAY = """
import sims
PLAYERS, COOPERATIVE = 3, True
class State(sims.State):
    made: int
    last: int
    chain: int
def turn(state, rules): return sims.OVER if state.made == 6 else state.made % 3
def moves(state, rules, legal):
    for move in range(3): legal.add(move)
def play(state, rules, move, rng):
    state.chain += move == (state.last + 1) % 3
    state.last, state.made = move, state.made + 1
def score(state, rules, seat): return state.chain
"""


def test_search_plays_a_cooperative_game_for_the_table(tmp_path):
    (tmp_path / "relay.py").write_text(RELAY)
    by_chance, by_search = (
        balance.simulate(tmp_path / "relay.py", games=200, bots=bot)["score"].mean() for bot in ("random", "mcts:300")
    )
    assert by_chance == pytest.approx(2, abs=4 * math.sqrt(6 * 2 / 9 / 200))
    assert by_search > 5.5
