"""Search proves what can be proved, and nothing else."""

from pathlib import Path

import pytest

from sims.engine.contract.loading import load_game
from sims.engine.runtime.batches import play_interpreted
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.results import outputs

PUZZLES = load_game(Path(__file__).with_name("puzzles.py"))


def results(column, simulations, players=2, **rules):
    batch = Batch(PUZZLES.make_rules(players, rules), (f"mcts:{simulations}",) * players, count=12)
    names = [line.name for line in outputs(PUZZLES, players, False)]
    return set(play_interpreted(PUZZLES, batch)[names.index(column)])


@pytest.mark.parametrize("table", [{"players": 2}, {"players": 4, "partners": True}])
@pytest.mark.parametrize("pile", range(1, 9))
def test_search_solves_nim_and_stops_there(pile, table):
    # The mover loses exactly when the pile is a multiple of four.
    assert results("win_1", 10_000_000, pile=pile, **table) == {float(pile % 4 != 0)}


def test_a_win_in_one_is_taken_as_soon_as_each_move_was_tried():
    assert results("length", 3, pile=3) == {1}


def test_a_lucky_first_trial_is_not_taken_for_a_proof():
    assert results("win_1", 300, game="gamble") == {0.5}


def test_a_seat_with_nothing_to_gain_is_expected_to_name_either_winner():
    # Half a chance of the win is worth more than a third of it, so the second seat always gets its turn.
    assert results("length", 300, players=3, game="kingmaker") == {2}


def test_an_unfinished_game_is_not_the_leaders_win():
    game = load_game(Path(__file__).with_name("search_stalls.py"))
    finished = play_interpreted(game, Batch(game.make_rules(2), ("mcts:60",) * 2, count=12))[1]
    assert finished.all()
