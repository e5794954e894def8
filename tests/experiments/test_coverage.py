"""The intervals hold the truth at least 93 times in 100.

Where the outcomes can be listed, the coverage is exact. Elsewhere it is simulated, and `least_rate` allows for that.
"""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import balance
from balance.stats import intervals
from balance.stats.measures import Schema
from balance.stats.moments import Counts, Moments, Paired
from balance.stats.pairing import PairedTally
from balance.stats.tally import Tally
from tests.chance import least_rate

COVERAGE = 0.93
TRIALS = 1000
few_games = pytest.mark.parametrize("games", [20, 50])


def holds(interval, truth):
    return interval.low - 1e-12 <= truth <= interval.high + 1e-12


def worst_coverage(games, interval_of, truth_of):
    """Over all chances of three outcomes, in steps of 1 in 50. `interval_of` takes how often each came up."""
    counts = np.array([(a, b, games - a - b) for a in range(games + 1) for b in range(games + 1 - a)])
    chances = np.array([(a, b, 50 - a - b) for a in range(51) for b in range(51 - a)]) / 50
    low, high = np.array([interval_of(each)[1:3] for each in counts]).T
    ways = [math.comb(games, a) * math.comb(games - a, b) for a, b, _ in counts.tolist()]
    odds = np.array(ways, float) * (chances[:, None] ** counts).prod(axis=2)
    truth = truth_of(chances.T)[:, None]
    return (odds * ((low <= truth + 1e-12) & (truth - 1e-12 <= high))).sum(axis=1).min()


@pytest.mark.parametrize("games", [20, 21, 25, 30, 50, 200])
def test_a_rate_is_covered_at_every_chance_from_0_to_1(games):
    chances = np.concatenate([np.linspace(0, 1, 1001), np.geomspace(1e-6, 1e-2, 50)])[:, None]
    wins = np.arange(games + 1)
    low, high = np.array([intervals.bounded(Moments.of(1.0 * (np.arange(games) < k)))[1:3] for k in wins]).T
    assert (stats.binom.pmf(wins, games, chances) * ((low <= chances) & (chances <= high))).sum(
        axis=1
    ).min() >= COVERAGE


@few_games
@pytest.mark.parametrize("tie", [1 / 2, 1 / 3])
def test_a_share_is_covered_with_any_rate_of_ties(games, tie):
    def interval_of(counts):
        return intervals.bounded(Moments.of(np.repeat([1, tie, 0], counts)))

    assert worst_coverage(games, interval_of, lambda p: p[0] + tie * p[1]) >= COVERAGE


@few_games
def test_the_gap_between_two_seats_is_covered(games):
    def interval_of(counts):
        return intervals.gap([Moments.of(np.repeat([1.0, 0, -1], counts))])

    assert worst_coverage(games, interval_of, lambda p: abs(p[0] - p[2])) >= COVERAGE


@few_games
def test_a_paired_change_in_a_share_is_covered_however_few_or_many_games_it_turns(games):
    def interval_of(counts):
        before, after = np.repeat([0.0, 0, 1], counts), np.repeat([1.0, 0, 0], counts)
        return intervals.change(Moments.of(before), Moments.of(after), Paired.of(before, after), reach=1)

    assert worst_coverage(games, interval_of, lambda p: p[0] - p[2]) >= COVERAGE


def wins_of(chances, ties, luck):
    """Each seat's column, from a uniform number for each game. A tie is between the first two seats."""
    winner = np.searchsorted(np.cumsum([*(np.array(chances) * (1 - ties)), ties]), luck)
    tied = winner == len(chances)
    return {f"win_{seat + 1}": (winner == seat) + tied * (seat < 2) / 2 for seat in range(len(chances))}


def shares_of(chances, ties):
    return np.array(chances) * (1 - ties) + (np.arange(len(chances)) < 2) * ties / 2


def schema_of(columns):
    return Schema(tuple(columns), frozenset(columns))


@few_games
@pytest.mark.parametrize(
    ("chances", "ties"), [([1 / 3] * 3, 0), ([0.25] * 4, 0), ([0.5, 0.3, 0.19, 0.01], 0.3), ([0.96, 0.02, 0.02], 0)]
)
def test_all_seats_are_covered_together_and_so_is_their_gap(games, chances, ties):
    truth, seats, gaps = shares_of(chances, ties), 0, 0
    for luck in np.random.default_rng(0).random((TRIALS, games)):
        columns = wins_of(chances, ties, luck)
        tally = Tally.of(schema_of(columns), columns)
        seats += all(holds(tally.interval(name), share) for name, share in zip(columns, truth, strict=True))
        gaps += holds(tally.interval("seat_gap"), np.ptp(truth))
    assert min(seats, gaps) / TRIALS >= least_rate(COVERAGE, TRIALS)


@pytest.mark.parametrize(
    ("before", "after"), [([0.6, 0.4], [0.4, 0.6]), ([0.5, 0.3, 0.2], [1 / 3] * 3), ([0.7, 0.2, 0.1], [0.6, 0.2, 0.2])]
)
@pytest.mark.parametrize("games", [50, 1000])
def test_a_paired_change_in_the_gap_is_covered(games, before, after):
    covered, trials = 0, 300
    for luck in np.random.default_rng(0).random((trials, games)):
        old, new = wins_of(before, 0, luck), wins_of(after, 0, luck)
        pair = PairedTally.of(Tally.of(schema_of(old), old), old, schema_of(new), new)
        covered += holds(pair.change("seat_gap"), np.ptp(after) - np.ptp(before))
    assert covered / trials >= least_rate(COVERAGE, trials)


@few_games
def test_a_paired_change_is_covered_when_some_games_are_unfinished(games):
    covered = 0
    for luck, lost, lost_after in np.random.default_rng(0).random((TRIALS, 3, 2 * games)):
        old, new = np.where(lost < 0.2, np.nan, luck < 0.5), np.where(lost_after < 0.4, np.nan, luck < 0.6)
        covered += holds(intervals.change(Moments.of(old), Moments.of(new), Paired.of(old, new), reach=1), 0.1)
    assert covered / TRIALS >= least_rate(COVERAGE, TRIALS)


@pytest.mark.parametrize(("games", "percent"), [*itertools.product([20, 50], [10, 50, 90, 99]), (1200, 90)])
@pytest.mark.parametrize("shape", [stats.nbinom(4, 0.1), stats.expon()], ids=["lengths", "waiting times"])
def test_a_percentile_is_covered_even_where_it_may_lie_beyond_every_game(games, percent, shape):
    samples, truth = shape.rvs((500, games), random_state=0).astype(float), shape.ppf(percent / 100)
    covered = np.mean([holds(intervals.percentile(Counts.of(values), percent), truth) for values in samples])
    assert covered >= least_rate(COVERAGE, len(samples))


def test_the_mean_of_a_bell_shaped_measure_is_covered():
    samples = np.random.default_rng(0).normal(30, 5, (5000, 20))
    assert np.mean([holds(intervals.mean(Moments.of(each)), 30) for each in samples]) >= least_rate(0.95, len(samples))


@pytest.mark.parametrize("elf_first", [0.5, 0.8])
def test_a_roles_share_is_covered_apart_from_the_seat_that_it_mostly_has(elf_first):
    """Seat 1 wins 4 games in 5 whoever sits there, so both roles are worth a half. Each version is one trial."""
    trials, games, source = 200, 50, np.random.default_rng(0)
    first, won = source.random(trials * games) < elf_first, 1.0 * (source.random(trials * games) < 0.8)
    roles = {"role_1": np.where(first, "Elf", "Orc"), "role_2": np.where(first, "Orc", "Elf")}
    frame = pd.DataFrame(
        {"players": 2, "version": np.arange(len(won)) // games, "win_1": won, "win_2": 1 - won, **roles}
    )
    table = balance.role_advantage(frame)
    covered = ((table["low"] <= 0.5) & (table["high"] >= 0.5)).groupby(table["version"]).all()
    assert covered.mean() >= least_rate(COVERAGE, trials)
