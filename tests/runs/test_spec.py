"""The keywords of a run: every form that is allowed, and bad input."""

import numpy as np
import pytest

import balance
from balance.runs import chunks, cost
from balance.runs.spec import Plan


@pytest.mark.parametrize(
    ("players", "counts"),
    [
        (None, [2]),
        (3, [3]),
        (3.0, [3]),
        (np.int64(3), [3]),
        ([4, 2, 4], [4, 2]),
        (range(2, 4), [2, 3]),
        (np.array([5]), [5]),
    ],
)
def test_players_takes_a_count_or_several(players, counts):
    assert list(balance.simulate("pig", players=players, games=1)["players"]) == counts


def test_a_smaller_table_has_missing_values_for_the_seats_that_it_lacks():
    games = balance.simulate("pig", players=[2, 3], games=10)
    assert list(games["win_3"].isna()) == [True] * 10 + [False] * 10
    assert list(games["score_1"][10:]) == list(balance.simulate("pig", players=3, games=10)["score_1"])


@pytest.mark.parametrize(
    ("game", "bots", "seated"),
    [
        ("catrina", None, ("heuristic", "heuristic")),
        ("pig", None, ("random", "random")),
        ("catrina", "mirror", ("mirror", "mirror")),
        ("catrina", ["mirror"], ("mirror", "mirror")),
        ("catrina", ("random", " mcts: 050"), ("random", "mcts:50")),
    ],
)
def test_bots_takes_one_name_or_one_for_each_seat(game, bots, seated):
    assert Plan.of(game, {"bots": bots}).run(2, games=1).bots == seated


def test_one_seats_bot_does_not_change_the_deal():
    run = {"games": 20, "rules": {"random_opening": 5}}
    one, other = (balance.simulate("catrina", bots=bots, **run) for bots in ("random", ["mcts:5", "mirror"]))
    assert balance.replay(one, 19).start == balance.replay(other, 19).start


def test_games_is_100000_unless_the_bots_are_slow():
    quick, slow, slower = (
        Plan.of("catrina", {"bots": bots}).run(2).games for bots in (None, "mcts:1000", "mcts:99999")
    )
    assert quick == cost.DEFAULT_GAMES == 100_000 > slow > slower >= 100


def test_search_in_a_game_without_decisions_gets_a_warning():
    with pytest.warns(UserWarning, match="no decisions"):
        balance.simulate("big_bazar", bots="mcts:10", games=1)


def test_a_row_of_catrina_takes_at_most_64_bytes():
    assert balance.simulate("catrina", games=1e4, bots="random").memory_usage(deep=True).sum() <= 64 * 10_000


@pytest.fixture
def nothing_is_played(monkeypatch):
    monkeypatch.setattr(chunks, "play_compiled", lambda *args: pytest.fail("A game was played."))


@pytest.mark.parametrize(
    ("game", "run", "message"),
    [
        ("catrine", {}, "Did you mean 'catrina'"),
        ("no_such_game.py", {}, "no game file"),
        (None, {}, "built-in name or the path"),
        ("catrina", {"bots": "miror"}, "Did you mean 'mirror'"),
        ("pig", {"bots": "heuristic"}, "Choose from random, mcts:N, learned or perfect"),
        ("pig", {"bots": "mcts"}, "write mcts:N"),
        ("pig", {"bots": "mcts:0"}, "write mcts:N"),
        ("pig", {"bots": []}, "no bot"),
        ("pig", {"bots": "random, mcts:5"}, "as a list"),
        ("pig", {"bots": {"random", "mcts:5"}}, "no order"),
        ("pig", {"bots": ["random"] * 2, "players": [2, 3]}, "2 names for 3 players"),
        ("catrina", {"rules": {"kommi": 1}}, "Did you mean 'komi'"),
        ("catrina", {"rules": {"komi": 11}}, "from -10 to 10"),
        ("catrina", {"rules": {"komi": 0.3}}, "steps of 0.5"),
        ("catrina", {"rules": {"komi": float("nan")}}, "can't be nan"),
        ("catrina", {"rules": {"komi": [1, 2]}}, "can't be"),
        ("catrina", {"rules": {"contact": "diagonl"}}, "Did you mean 'diagonal'"),
        ("catrina", {"rules": {"komi": {3: 1}}}, "is for 2"),
        ("catrina", {"rules": {"komi": {2: 1, "2": 2}}}, "two values"),
        ("catrina", {"rules": {"players": 2}}, "not a rule"),
        ("catrina", {"rules": ["komi"]}, "a dict or the path"),
        ("catrina", {"rules": "missing.toml"}, "no rules file"),
        ("catrina", {"komi": 1}, r"rules=\{'komi': 1\}"),
        ("catrina", {"game_count": 1}, "no keyword"),
        ("big_bazar", {"rules": {"head_start": [1, 2]}}, "2 values for 4 players"),
        ("big_bazar", {"rules": {"head_start_0": 1}}, "seats count from 1"),
        ("big_bazar", {"rules": {"head_start_4": 1}, "players": [4, 3]}, "the game has 3 players"),
        ("fiesta", {"rules": {"cards_shown": 5}, "players": [4, 6]}, "6 or more"),
        *[("pig", {"games": games}, "whole number from 1") for games in (0, -5, 2.5, "many", True, float("inf"))],
        *[("pig", {"players": players}, "2, 3, 4, 5 or 6") for players in (1, 7, [], [2, 9], "3", range(10**12))],
        ("pig", {"seed": -1}, "seed can't be -1"),
        ("pig", {"workers": 0}, "workers can't be 0"),
        ("pig", {"feel": "yes"}, "True or False"),
        ("pig", {"executor": "dask"}, "Leave it out"),
    ],
)
@pytest.mark.parametrize("call", [balance.simulate, balance.estimate])
def test_bad_input_is_refused_before_anything_is_played(call, game, run, message, nothing_is_played):
    with pytest.raises(balance.BalanceError, match=message):
        call(game, **run)


def test_more_rows_than_memory_holds_are_refused_with_what_to_do(nothing_is_played):
    with pytest.raises(balance.BalanceError, match=r"GB.*use estimate"):
        balance.simulate("pig", games=1e12)
