"""Reports on small games whose truth is known by construction."""

from pathlib import Path

import pytest

import balance
from balance.findings.quantities import Quantity
from balance.findings.remedies import _fate
from balance.findings.survey import Survey
from balance.findings.tricks import Trick

pytestmark = pytest.mark.xdist_group("verdicts")
DICE, FLOOD, MARKET = (Path(__file__).parent / "samples" / f"{name}.py" for name in ("dice", "flood", "market"))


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
    assert report.data["changes"][0]["rules"] == {"water": {"1": 10, "3": 30}}
    assert "1 players" not in report.markdown.partition("## Two games")[0]


def test_tables_are_not_called_alike_on_the_word_of_random_bots(written):
    report = written(FLOOD, players=[2, 3], games=500, rules={"water": 1})
    assert report.data["verdict"]["status"] == "undecided"
    assert report.verdict.startswith("Only random bots played")


def test_a_move_that_is_always_the_best_is_on_the_first_page(written):
    report = written(MARKET, games=100)
    (gold,) = report.data["highlights"]
    assert gold["text"].startswith('"gold" is dominant')
    assert "too few to clear it" in report.on("no_trick")[0]["text"]


@pytest.mark.parametrize(
    ("after", "fate"), [([True], "does not stop"), ([False], "isn't shown to stop"), ([], "stops")]
)
def test_a_change_stops_a_trick_only_if_the_games_rule_it_out(after, fate):
    def survey(sureness):
        return Survey({}, [], [Trick("draws", "copy", "", Quantity(()), (0.85, 1), 0.9, sure) for sure in sureness])

    assert _fate(survey([True]), survey(after), "copy") == fate
