"""Each study's findings agree with what is known of its game, and answer its question on the first page."""

import pytest

from balance.charts.studies import own_view
from balance.runs.spec import Plan
from sims.games.fiesta import exact
from tests.chance import is_near

pytestmark = pytest.mark.xdist_group("findings")  # whose reports these share


def test_the_catrina_finding_agrees_with_the_census(written):
    at_random = next(each for each in written("catrina", games=20_000).on("catrina") if each["bots"] == ["random"])
    assert is_near(at_random["estimate"], 1_956_268 / 2_704_156, at_random["games"])


def test_catrinas_first_page_shows_where_to_open_on_the_board(written):
    report = written("catrina", games=20_000)
    assert "hole" in report.first["answer"]
    assert "open" in report.first["chart"]["alt"]
    assert report.on("placements")[0]["low"] > 0


@pytest.mark.slow
def test_campo4s_tie_break_is_a_gift_to_seat_1_and_its_goalkeepers_are_answered(written):
    report = written("campo4", rules={"counted": {"forwards": 14}})
    assert next(each for each in report.on("tie_break") if each["bots"] == ["random"])["low"] > 0.03
    assert all(map(report.on, ("goalkeepers", "blocking", "stalling")))
    assert report.first["question"] == "Are 5, 8 and 10 goalkeepers right for 2, 3 and 4 players?"
    assert report.first["answer"].startswith("Not for equal length")


@pytest.mark.slow
def test_what_a_bone_adds_in_fiesta_agrees_with_the_exact_solver(written):
    report = written("fiesta", players=[4, 6], games=10_000, rules={"model": "independent"})
    (bone,) = report.on("each_bone")
    odds = exact.odds_by_bones(bone["players"][0])
    now = {4: 0, 6: 2}[bone["players"][0]]
    assert is_near(bone["estimate"], odds[now + 1].all_found - odds[now].all_found, bone["games"])


@pytest.mark.slow
def test_fiestas_groups_are_tried_with_the_bones_that_the_report_recommends(written):
    report = written("fiesta", players=[4, 6], games=10_000, rules={"model": "independent"})
    bones = report.data["changes"][0]["rules"]["golden_bones"]["6"]
    assert report.section("bones")["tables"][-1]["rows"][0] == ["Bones", "0", str(bones)]


@pytest.mark.slow
def test_big_bazars_first_page_gives_the_childs_head_start(written):
    report = written("big_bazar", players=4, games=10_000)
    assert "a child needs a head start" in report.first["verdict"]
    assert "a child of about 10 adds 10 " in report.first["rulebook"]


@pytest.mark.parametrize(("players", "seat", "cards"), [(4, 3, 10), (6, 2, 7)])
@pytest.mark.slow
def test_big_bazars_view_follows_the_child_to_its_seat(players, seat, cards):
    plan = Plan.of("big_bazar", {"players": players, "games": 3000, "rules": {f"slowness_{seat}": 1.8}})
    title = own_view(plan.game)(plan).get_label()
    assert f" {cards} cards" in title
    assert f"seat {seat} of {players}" in title
