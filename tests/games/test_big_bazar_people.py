"""Big Bazar over many games: the known values, and the model of the players."""

import itertools
import math

import numpy as np
import pytest

from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.results import outputs

SURE = 4.5  # standard errors: a right model strays further in one comparison of 150,000
CHILD = [1.8, 1, 1, 1]
KNOWN_GAMES = 400_000


def played(players=4, games=10_000, **setting):
    game = load_game("big_bazar")
    lines = play_compiled(game, Batch(game.make_rules(players, setting), ("random",) * players, count=games))
    return {output.name: line for output, line in zip(outputs(game, players), lines, strict=True)}


def error_of(values):
    return values.std() / math.sqrt(len(values))


def assert_rises(measure, runs):
    for before, after in itertools.pairwise(runs):
        rise = after[measure] - before[measure]
        assert rise.mean() > SURE * error_of(rise)


def test_the_known_values():
    games = 300_000
    run = played(games=games)
    known = {"duels": (22.33, 0.005)}  # each with its rounding
    known |= {f"score_{seat}": (mean, 0.005) for seat, mean in enumerate([12.56, 12.48, 12.37, 12.28], 1)}
    known |= {f"win_{seat}": (share, 0.0005) for seat, share in enumerate([0.263, 0.254, 0.246, 0.237], 1)}
    for measure, (value, rounding) in known.items():
        error = run[measure].std() * math.sqrt(1 / games + 1 / KNOWN_GAMES)  # they are estimates too
        assert run[measure].mean() == pytest.approx(value, abs=3.5 * error + rounding), measure


def test_between_equal_players_the_timing_model_does_not_matter():
    other = played(games=30_000, slowness=3, error_rate=0.5, thinking_spread=0, question_contrast=1.5, switch_ms=2000)
    usual = played(games=30_000)
    for seat in range(1, 5):
        change = other[f"score_{seat}"] - usual[f"score_{seat}"]
        assert abs(change.mean()) < SURE * error_of(change)


def test_the_most_cards_wins_and_a_tie_is_shared():
    run = played()
    scores, wins = (np.array([run[f"{name}_{seat}"] for seat in range(1, 5)]) for name in ("score", "win"))
    best = scores == scores.max(axis=0)
    assert (best.sum(axis=0) > 1).any()
    assert (wins == best / best.sum(axis=0)).all()


@pytest.mark.parametrize(("players", "colours", "per_colour", "bombs"), [(6, 2, 4, 0), (2, 5, 20, 10), (6, 5, 20, 10)])
def test_the_smallest_and_largest_decks_make_a_game(players, colours, per_colour, bombs):
    assert played(players, colours=colours, cards_per_colour=per_colour, bombs=bombs)["finished"].all()


def test_a_slower_player_wins_fewer_cards():
    assert_rises("score_1", [played(slowness=[slowness, 1, 1, 1]) for slowness in (1.8, 1.5, 1, 0.8)])


def test_a_careless_player_wins_fewer_cards():
    assert_rises("score_1", [played(error_rate=[rate, 0.1, 0.1, 0.1]) for rate in (0.5, 0.1, 0)])


def test_a_wider_spread_of_thinking_times_helps_the_slower_player():
    assert_rises("score_1", [played(slowness=CHILD, thinking_spread=spread) for spread in (0.3, 0.6, 0.9)])


def test_changed_questions_bring_errors_and_bombs_bring_changed_questions():
    assert_rises("wrong_answers", [played(switch_errors=factor) for factor in (1, 3)])
    assert_rises("switched_duels", [played(players=5, bombs=bombs) for bombs in (0, 5, 10)])


def test_error_rate_is_the_chance_that_an_answer_is_wrong():
    run = played(2, error_rate=0.2, switch_errors=1)  # a duel of two has exactly one answer
    excess = run["wrong_answers"] - 0.2 * run["duels"]
    assert abs(excess.mean()) < SURE * error_of(excess)


def test_a_head_start_changes_nothing_but_that_seats_score():
    without, ahead = played(), played(head_start=[3, 0, 0, 0])
    assert (ahead["score_1"] == without["score_1"] + 3).all()
    assert (ahead["score_2"] == without["score_2"]).all()


def test_other_people_meet_the_same_cards_and_duels():
    adults, mixed = played(), played(slowness=CHILD, error_rate=0, thinking_ms=0, flipper_edge_ms=200)
    for measure in ("duels", "longest_chain", "switched_duels", "cards_left"):
        assert (adults[measure] == mixed[measure]).all()


def test_bombs_decided_marks_the_games_that_end_otherwise_when_bombs_score_nothing():
    scoring, worthless = played(), played(bomb_points=0)
    changed = np.any([scoring[f"win_{seat}"] != worthless[f"win_{seat}"] for seat in range(1, 5)], axis=0)
    assert changed.any()
    assert (scoring["bombs_decided"] == changed).all()
    assert not worthless["bombs_decided"].any()
