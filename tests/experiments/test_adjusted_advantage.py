"""Simulated clubs, in which the strength of each seat, role and person is known."""

import itertools

import numpy as np
import pandas as pd
import pytest

import balance


def club(rng, games, host_starts=0.6, seats=(0, 0, 0, 0), people=7, spread=0.6):
    """A log, and the true share of each of its rows. The host is strong, and has a favourite role."""
    size = len(seats)
    effects = {
        "seat": np.array(seats, float),
        "role": rng.normal(0, spread / 1.5, 5),
        "player": rng.normal(0, spread, people),
    }
    effects["player"][0] = 1.2
    who = np.argsort(rng.random((games, people)) - (np.arange(people) == 0) * (rng.random((games, 1)) < host_starts))
    who, roles = who[:, :size], np.argsort(rng.random((games, 5)) - 0.3 * (np.arange(5) == 0))[:, :size]
    winner = (effects["seat"] + effects["role"][roles] + effects["player"][who] + rng.gumbel(size=who.shape)).argmax(1)
    log = pd.DataFrame({"players": np.full(games, size)})
    for k in range(size):
        log[f"win_{k + 1}"] = (winner == k).astype(float)
        log[f"role_{k + 1}"], log[f"player_{k + 1}"] = roles[:, k].astype(str), who[:, k].astype(str)
    truth = {}
    for factor, values in effects.items():
        for own in range(len(values) if len(values) < 20 else 0):
            rivals = np.array(list(itertools.combinations(np.exp(np.delete(values, own)), size - 1))).sum(axis=1)
            truth[factor, str(own + (factor == "seat"))] = np.mean(1 / (1 + rivals / np.exp(values[own])))
    return log, truth


def coverage(clubs, games, **habits):
    """For each factor, the share of its intervals that hold, and the share of clubs in which they all do."""
    rng, held = np.random.default_rng(games), []
    for number in range(clubs):
        log, truth = club(rng, games, **habits)
        for row in balance.adjusted_advantage(log).itertuples():
            if (row.factor, row.name) in truth:
                held.append((row.factor, number, row.low <= truth[row.factor, row.name] <= row.high))
    by_club = pd.DataFrame(held, columns=["factor", "club", "held"]).groupby(["factor", "club"])["held"]
    return by_club.mean().groupby("factor").mean(), by_club.all().groupby("factor").mean()


@pytest.mark.filterwarnings("ignore:.*can't tell")
@pytest.mark.parametrize("games", [30, 300])
def test_the_intervals_cover(games):
    # Four or more intervals hold together, so each should miss 1.25% of the time at most: 7% is over five
    # standard errors away, even if a club's intervals always missed in pairs.
    each, _ = coverage(60, games, seats=(0.4, 0, 0, -0.2))
    assert each.min() >= 0.93


def test_a_strong_host_is_not_blamed_on_the_seat():
    log, _ = club(np.random.default_rng(1), 1500)
    assert balance.seat_advantage(log)["verdict"][0] == "favoured"
    found = balance.adjusted_advantage(log).set_index(["factor", "name"])
    assert list(found) == ["players", "win_share", "low", "high", "games", "verdict"]
    assert found.loc[("seat", "1"), "low"] < 0.25 < found.loc[("seat", "1"), "high"]
    assert found.loc[("player", "0"), "verdict"] == "favoured"
    assert found.loc["seat", "win_share"].sum() == pytest.approx(1)
    assert found.attrs["notes"] == []


def test_a_strong_seat_is_still_found():
    log, _ = club(np.random.default_rng(2), 300, seats=(0, 1, 0, 0))
    assert balance.adjusted_advantage(log)["verdict"][1] == "favoured"


@pytest.mark.parametrize("games", [12, 3000])
def test_a_host_who_always_starts_cannot_be_told_from_the_seat(games):
    log, _ = club(np.random.default_rng(3), games, host_starts=1)
    with pytest.warns(UserWarning, match=f"seat 1 went with 0 in {games:,} of its .* can't tell them apart"):
        found = balance.adjusted_advantage(log).set_index(["factor", "name"])
    assert set(found.loc[[("seat", "1"), ("player", "0")], "verdict"]) == {"undecided"}


def test_a_log_with_no_turn_order_has_no_seat_rows():
    log, _ = club(np.random.default_rng(4), 40)
    assert set(balance.adjusted_advantage(log.assign(seated=False))["factor"]) == {"role", "player"}
    with pytest.raises(balance.BalanceError, match="turn order"):
        balance.adjusted_advantage(log.filter(regex="players|win").assign(seated=False))


def test_a_team_is_one_side_and_versions_stay_apart():
    won = np.r_[np.tile([1.0, 1, 1, 0], 100), np.tile([1.0, 0], 200)]
    log = pd.DataFrame({"players": 4, "version": ["a"] * 400 + ["b"] * 400})
    for seat in range(1, 5):
        log[f"win_{seat}"], log[f"team_{seat}"] = won if seat % 2 else 1 - won, seat % 2
    found = balance.adjusted_advantage(log)
    np.testing.assert_allclose(found["win_share"], [0.75, 0.25] * 2 + [0.5] * 4, atol=0.01)
    assert found.attrs["fair_share"] == {"4": 0.5}


def test_the_chart_shows_names_as_text():
    log, _ = club(np.random.default_rng(5), 300)
    chart = balance.plot.adjusted_advantage(log.replace({"0": r"$\frac{"}))
    assert chart.png().startswith(b"\x89PNG")
    assert any(r"$\frac{" in label.get_text() for label in chart.axes[0].get_yticklabels())
