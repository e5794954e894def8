"""One judge each for seats, roles and stalls, whoever asks."""

import numpy as np
import pandas as pd
import pytest

import balance
from balance.experiments.tables import tables_of
from balance.stats.measures import TIES, Measure, Schema, main_measure
from balance.stats.tally import Tally
from balance.stats.verdicts import judge_roles, judge_seats, judge_stalls
from balance.text.wording import advantage_sentence, verdict_sentence
from sims.engine.runtime.results import Output


def games_won(*wins):
    winner = np.repeat(range(len(wins)), wins)
    return pd.DataFrame({"players": len(wins), **{f"win_{n + 1}": 1.0 * (winner == n) for n in range(len(wins))}})


def tally_of(frame):
    return next(tables_of(frame)).tally()


@pytest.mark.parametrize(
    ("wins", "seat"),
    [((3200, 2600, 2500, 1700), 1), ((3250, 3250, 3250, 250), 4), ((4000, 6000), 2), ((5100, 4900), 1)],
    ids=["favoured before lagging", "unless far behind", "of two, the favoured", "of two fair ones, the higher"],
)
def test_the_seat_that_is_named_is_the_same_in_a_frame_and_a_tally(wins, seat):
    verdict = judge_seats(tally_of(games_won(*wins)))
    assert verdict.worst.who == seat
    assert advantage_sentence(balance.seat_advantage(games_won(*wins))) == verdict_sentence(verdict)


def test_a_table_of_one_has_no_sides():
    assert not judge_seats(tally_of(games_won(500)))


@pytest.mark.parametrize(("unfinished", "suspected", "sure"), [(0, False, False), (60, True, False), (90, True, True)])
def test_a_game_stalls_if_surely_over_1_in_200_is_unfinished(unfinished, suspected, sure):
    stalls = judge_stalls(tally_of(pd.DataFrame({"players": 2, "finished": np.arange(10_000) >= unfinished})))
    assert (stalls.is_suspected, stalls.is_sure) == (suspected, sure)


def test_roles_tallied_in_chunks_give_the_interval_of_the_whole():
    source, frame = np.random.default_rng(0), games_won(500, 300, 200)
    for seat, chances in enumerate([(0.7, 0.3), (0.5, 0.5), (0.1, 0.9)], 1):  # a role may fill several seats
        frame[f"role_{seat}"] = pd.Categorical(source.choice(["Elf", "Orc"], len(frame), p=chances))
    whole, parts = judge_roles(tally_of(frame)), judge_roles(tally_of(frame[:321]) + tally_of(frame[321:]))
    assert [side.share for side in parts.sides] == [pytest.approx(side.share) for side in whole.sides]
    by_seat = [frame.loc[frame[f"role_{seat}"] == "Elf", f"win_{seat}"].mean() for seat in (1, 2, 3)]
    assert whole.sides[0].share.estimate == pytest.approx(np.mean(by_seat))


def test_a_games_own_column_wins_over_a_measure_of_the_same_name():
    schema = Schema(("length", "length_p50"), frozenset())
    assert (schema.measure("length_p50").kind, schema.measure("length_p90").kind) == ("mean", "percentile")


def test_ties_and_a_part_of_the_games_are_measured_on_request():
    columns = {"win_1": np.array([1, 0.5, 0, 1]), "win_2": np.array([0, 0.5, 1, 0]), "opening": np.array([3, 3, 4, 5])}
    part = Measure.of("win_1").where("opening", [3, 4])
    tally = Tally.of(Schema(("win_1", "win_2"), frozenset(columns)).asking([TIES, part]), columns)
    assert (tally.interval(TIES).estimate, tally.interval(part).estimate, tally.interval(part).games) == (0.25, 0.5, 3)


def test_without_rivals_the_main_measure_is_the_score_or_else_the_first_yes_or_no():
    usual, own = [Output("length"), Output("finished", "bool")], [Output("scored_cards"), Output("saved", "bool")]
    assert main_measure([*usual, *own]) == "saved"
    assert main_measure([*usual, Output("score"), *own]) == "score"
