"""`summary` and `seat_advantage` on frames whose answers can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import balance
from balance.stats.moments import Counts, Moments
from balance.text.wording import advantage_sentence


def duel(wins, losses, **columns):
    won = np.repeat([1.0, 0.0], [wins, losses])
    return pd.DataFrame({"players": 2, "finished": True, "win_1": won, "win_2": 1 - won, **columns})


@pytest.mark.parametrize(
    ("wins", "losses", "tolerance", "verdicts"),
    [
        (51_000, 49_000, 0.03, ["fair", "fair"]),
        (51_000, 49_000, 0.005, ["favoured", "handicapped"]),
        (5300, 4700, 0.03, ["undecided", "undecided"]),
        (15, 15, 0.03, ["undecided", "undecided"]),
        (2, 28, 0.03, ["handicapped", "favoured"]),
    ],
)
def test_a_verdict_needs_the_whole_interval_inside_or_outside_the_tolerance(wins, losses, tolerance, verdicts):
    assert list(balance.seat_advantage(duel(wins, losses), tolerance)["verdict"]) == verdicts


@pytest.mark.parametrize(
    ("wins", "start"), [([700, 300], "Seat 1 is favoured"), ([0, 330, 330, 340], "Seat 1 is handicapped")]
)
def test_the_sentence_names_the_favoured_seat_unless_another_lags_by_far_more(wins, start):
    winners = np.repeat(range(len(wins)), wins)
    games = pd.DataFrame({"players": len(wins), **{f"win_{seat + 1}": winners == seat for seat in range(len(wins))}})
    assert advantage_sentence(balance.seat_advantage(games)).startswith(start)


def test_unfinished_games_count_for_length_and_not_for_wins_and_their_rate_is_always_shown():
    games = balance.simulate("campo4", games=300, rules={"max_turns": 70})
    finished = games["finished"].sum()
    table = balance.summary(games, measures=["length", "win_1"]).set_index("measure")
    assert 0 < finished < 300 and (games["length"][~games["finished"]] == 70).all()
    assert table["games"].to_dict() == {"length": 300, "win_1": finished, "unfinished": 300}
    assert list(table["estimate"]) == pytest.approx([games["length"].mean(), games["win_1"].mean(), 1 - finished / 300])
    assert balance.seat_advantage(games)["unfinished"][0] == pytest.approx(1 - finished / 300)


def test_no_seat_gets_a_verdict_when_no_game_finished():
    table = balance.seat_advantage(balance.simulate("campo4", games=20, rules={"max_turns": 1}))
    assert set(table["verdict"]) == {"undecided"} and table["win_share"].isna().all()


def test_a_label_is_never_averaged():
    assert not {"opening", "catrina", "cells_1"} & set(balance.estimate("catrina", games=10)["measure"])


def test_any_percentile_of_any_quantity_is_a_measure():
    games = balance.simulate("pig", games=999)
    table = balance.summary(games, measures=(name for name in ["score_2_p25", "length_p99"]))
    expected = [
        np.quantile(games[name], part, method="inverted_cdf") for name, part in (("score_2", 0.25), ("length", 0.99))
    ]
    assert list(table["estimate"][:2]) == expected


def test_sums_over_chunks_equal_sums_over_the_whole():
    values = np.concatenate([np.full(10, 1e9 + 0.123), 1e9 + np.random.default_rng(0).normal(size=90)])
    parts = np.split(values, 10)
    assert sum(map(Moments.of, parts), Moments()).spread == pytest.approx(values.var() * 100, rel=1e-5)
    assert list(sum(map(Counts.of, parts), Counts()).values) == list(Counts.of(values).values)


@pytest.mark.parametrize("call", [balance.seat_advantage, balance.role_advantage, balance.summary])
def test_versions_of_playtests_are_never_pooled(call):
    roles = {"role_1": "Elf", "role_2": "Orc"}
    table = call(
        pd.concat([duel(30, 0, version="v1", **roles), duel(0, 20, version="v2", **roles), duel(5, 0, **roles)])
    )
    assert list(table.groupby("version", dropna=False)["games"].max()) == [30, 20, 5]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ("games.csv", "games.csv"),
        (duel(1, 1).drop(columns="players"), "frame of games"),
        (duel(0, 0), "no games"),
        (duel(1, 1).assign(players="two"), "whole number"),
        (duel(1, 1).assign(win_1=[100, 0]), "from 0 to 1"),
        (duel(1, 1).assign(win_1=["yes", "no"]), "from 0 to 1"),
        (duel(1, 1).drop(columns="win_2"), "every seat"),
        (pd.concat([duel(1, 1)] * 2, axis=1).iloc[:, :-3].iloc[:, [0, 2, 2]], "two columns called win_1"),
        (pd.DataFrame({"players": [4], "all_found": [True]}), "cooperative"),
        (balance.summary(duel(1, 1)), "not a summary"),
    ],
)
def test_a_frame_that_is_not_one_of_games_is_refused(frame, message):
    with pytest.raises(balance.BalanceError, match=message):
        balance.seat_advantage(frame)


def test_a_tolerance_in_percent_and_an_unknown_measure_are_refused():
    with pytest.raises(balance.BalanceError, match=r"is 0\.03"):
        balance.seat_advantage(duel(1, 1), 3)
    with pytest.raises(balance.BalanceError, match="Did you mean 'seat_gap'"):
        balance.summary(duel(1, 1), measures="seatgap")


@pytest.mark.parametrize("renumbered", [False, True])
def test_a_run_joined_to_itself_is_not_taken_for_twice_the_evidence(renumbered):
    twice = pd.concat([balance.simulate("pig", games=100) for _ in range(2)], ignore_index=renumbered)
    for judge in (balance.summary, balance.seat_advantage):
        with pytest.warns(UserWarning, match="more than once"):
            judge(twice)


@pytest.mark.filterwarnings("error")
def test_runs_of_different_seeds_may_be_joined():
    both = pd.concat([balance.simulate("pig", games=100, seed=seed) for seed in range(2)])
    assert list(balance.seat_advantage(both)["games"]) == [200, 200]


@pytest.mark.parametrize("ask", [balance.seat_advantage, balance.summary])
def test_a_game_gives_what_its_frame_gives(ask):
    run = {"players": [3, 2], "games": 3000, "seed": 4}
    direct, framed = ask("pig", **run), ask(balance.simulate("pig", **run))
    pd.testing.assert_frame_equal(direct, framed)
    assert direct.attrs == framed.attrs


def test_games_that_were_played_take_no_run_keywords():
    with pytest.raises(balance.BalanceError, match="already played, so seed="):
        balance.seat_advantage(duel(1, 1), seed=3)


def test_a_table_of_one_has_no_verdict_on_seats():
    alone = pd.DataFrame({"players": 1, "win_1": [1.0] * 500})
    with pytest.raises(balance.BalanceError, match="table of one"):
        balance.seat_advantage(alone)
    mixed = balance.seat_advantage(pd.concat([alone, duel(5, 5)]))
    assert set(mixed["players"]) == {2}
    assert "1 player are left out" in mixed.attrs["notes"][0]
