"""Reports on small games whose truth is known by construction."""

from pathlib import Path

import numpy as np
import pytest

import balance
from balance.findings.exploits import Exploit, Exploits, Strategy
from balance.findings.fairness import fairness
from balance.findings.formula import Formula
from balance.findings.levels import Levels
from balance.findings.runner import EFFORTS, Runner
from balance.findings.skill import one_against_one
from balance.findings.survey import survey
from balance.runs.spec import Plan
from balance.stats.measures import Schema
from balance.stats.tally import Tally

pytestmark = pytest.mark.xdist_group("verdicts")
SAMPLES = Path(__file__).parent / "samples"
DICE, FLOOD, MARKET = (SAMPLES / f"{name}.py" for name in ("dice", "flood", "market"))


def test_a_guess_that_spoils_any_table_changes_a_fair_verdict(written):
    report = written(DICE, games=5000, rules={"counted": {"teams": False}})
    assert report.data["verdict"]["status"] == "fair"
    assert report.data["verdict"]["finding"]["players"] != [3]
    assert report.data["guess"].startswith("gift")
    assert "with 3 players" in report.data["guess"]
    assert report.section("guesses")["tables"][0]["rows"][0][-1].startswith("fails")
    assert "A roll each" in report.markdown


def test_a_seat_that_lags_at_every_count_is_named_and_mended_at_every_count(written):
    report = written(DICE, players=[3, 4], games=5000, rules={"burden_3": 6})
    assert report.verdict.startswith("Seat 3 is handicapped")
    assert report.data["changes"][0]["rules"] == {"start_3": {"3": 6, "4": 6}}


def test_a_playtest_for_two_teams_is_sized_for_two_sides(written):
    report = written(DICE, players=4, games=5000, rules={"teams": True, "burden_1": 12})
    assert report.verdict.startswith("Seat 2's side is favoured")
    edge = report.data["verdict"]["finding"]["estimate"] - 0.5
    assert report.data["playtest"]["games"] == balance.playtests_needed(2, edge)


def test_tables_are_not_levelled_down_to_one_that_never_wins(written):
    report = written(FLOOD, games=5000)
    assert report.data["settings"]["bots"] == ["random"]
    assert report.data["changes"][0]["rules"]["water"] | {"2": 20} == {"1": 10, "2": 20, "3": 30}
    assert "1 players" not in report.markdown.partition("## Games to read")[0]


def test_tables_are_not_called_alike_on_the_word_of_random_bots(written):
    report = written(FLOOD, players=[2, 3], games=500, rules={"water": 1})
    assert report.data["verdict"]["status"] == "undecided"
    assert report.verdict.startswith("Only random bots played")


def test_a_move_that_is_always_the_best_is_on_the_first_page(written):
    report = written(MARKET, games=100)
    (gold,) = report.data["highlights"]
    assert gold["text"].startswith('"gold" is dominant')
    assert "too few to clear it" in report.on("no_trick")[0]["text"]


@pytest.mark.parametrize(("after", "fate"), [([True], "remains"), ([False], "undecided"), ([], "stopped")])
def test_a_change_stops_a_trick_only_if_the_games_rule_it_out(after, fate):
    def draws(sure):
        return Exploit("draws", Strategy("copy"), None, (0.85, 1), sure, 0.9)

    assert Exploits([], list(map(draws, after))).fate_of(draws(True)) == fate


def test_a_share_against_a_table_is_compared_as_a_duel():
    assert one_against_one(0.25, fair=0.25) == 0.5
    assert one_against_one(0.5, fair=0.25) == 0.75  # as many wins as three rivals together


def test_a_game_that_always_ties_gets_no_clean_page(written):
    report = written(DICE, players=2, games=5000, rules={"sides": 1})
    assert {cell["verdict"] for cell in report.data["grid"]} == {"fair"}
    assert report.data["verdict"]["status"] != "fair"
    assert report.first["verdict"].startswith("Most games end in a tie")
    assert "Nothing needs changing" not in report.markdown


@pytest.mark.parametrize(("wins", "grows"), [((5000, 5250), True), ((5250, 5000), False), ((5000, 5040), False)])
def test_an_edge_that_grows_with_skill_is_a_finding_and_keeps_a_game_from_being_fair(wins, grows, monkeypatch):
    """Of 100,000 games, so that every table alone is fair."""
    levels = [("mcts:10",), ("mcts:100",)]

    def tallies(workers, runs, measures):
        for run in runs:
            won = (np.arange(100_000) < 10 * wins[levels.index(run.bots[:1])]).astype(float)
            columns = {"win_1": won, "win_2": 1 - won}
            yield Tally.of(Schema(tuple(columns), frozenset(columns)), columns)

    monkeypatch.setattr("balance.findings.runner.tallies", tallies)
    monkeypatch.setattr("balance.findings.runner.paired_tallies", lambda workers, groups: [])
    monkeypatch.setattr(Formula, "is_paired", False)
    runner = Runner(Plan.of(MARKET, {}), EFFORTS["quick"], None, Levels(levels, beats={(levels[1], levels[0])}))
    found = fairness(runner, survey(runner, 1), "seats")
    assert found.whole.verdict.status == "fair"
    assert (bool(found.trend), found.status) == (grows, "undecided" if grows else "fair")


def test_a_stall_between_weak_bots_is_no_verdict(written):
    report = written(MARKET, games=3000, rules={"gold_ends_it": True})
    rows = {row[1]: row[-1] for row in report.section("length")["tables"][0]["rows"]}
    assert int(rows["random"].split()[0].partition(".")[0]) > 50
    assert all(stall["bots"] != ["random"] and stall["high"] < 0.5 for stall in report.on("trick_stalls"))
