"""Findings are computed: they agree with known values, and under other rules they change or go away."""

import json
import re
from pathlib import Path

import pytest

import balance
from balance.findings.steps import STEPS, StepBar
from balance.learning.budget import Budget
from balance.runs.progress import progress_bar
from balance.runs.workers import Workers

pytestmark = pytest.mark.xdist_group("findings")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def catrina(written):
    return written("catrina", games=20_000)


def test_an_exploit_comes_before_the_word_fair(catrina):
    assert catrina.data["verdict"]["status"] == "exploit"
    assert catrina.verdict.index("mirror strategy forces a draw") < catrina.verdict.index("fair")


def test_catrina_is_fair_only_between_random_bots(catrina):
    labels = {cell["bots"]: cell["label"] for cell in catrina.data["grid"]}
    assert labels["random"] == "Even, in weak play"
    assert labels["heuristic"] == labels[catrina.data["settings"]["bots"][-1]] == "Seat 1 favoured"
    assert "Fair" not in labels.values()
    assert "Seat 1 is favoured" in catrina.verdict


def test_the_forced_draw_is_told_from_the_seat_that_would_otherwise_lose(catrina):
    assert "from seat 2" in catrina.on("trick_draws")[0]["text"]
    assert catrina.first["wrong"][0].startswith("Seat 2 can force a draw.")


def test_a_replay_shows_the_trick(catrina):
    shown = catrina.data["replays"][0]
    assert "mirror" in shown["game"]
    assert "After move 24" in catrina.html
    assert re.search("share|tie|draw", shown["result"])


def test_a_change_that_stops_mirror_but_favours_seat_2_is_no_mend(catrina):
    (change,) = catrina.data["changes"]
    assert "It stops the mirror strategy." in change["side_effects"]
    assert not change["mended"]
    assert "Seat 2 wins" in catrina.first["catch"]


def test_the_games_own_bots_are_levels_and_play_each_other(catrina):
    assert {"random", "mcts:10", "heuristic", "mirror"} < set(catrina.data["settings"]["bots"])
    assert ["mirror", "heuristic"] in [row[:2] for row in catrina.section("skill")["tables"][0]["rows"]]


def test_a_finding_names_the_reading_that_it_depends_on(catrina):
    (draw,) = catrina.on("trick_draws")
    assert draw["guesses"]["status"] == "depends"
    assert "catrina_tie" in draw["guesses"]["parameters"]
    assert "forgetting" not in draw["guesses"]["parameters"]
    assert catrina.on("length")[0]["guesses"]["status"] == "holds"


def test_the_table_of_guesses_agrees_with_the_first_page(catrina):
    assert catrina.data["guess"].startswith("catrina_tie")
    rows = catrina.section("guesses")["tables"][0]["rows"]
    assert all(row[-1].startswith("fails") for row in rows if row[0].startswith("catrina_tie"))
    assert "with guesses where the rulebook is unclear" in catrina.html


def test_where_most_kinds_of_move_are_needed_none_is_called_dominant(catrina):
    verdicts = [row[-1] for row in catrina.section("moves")["tables"][0]["rows"]]
    assert "needed" in verdicts
    assert "dominant" not in verdicts


def test_every_finding_has_its_interval_and_its_bots(catrina):
    assert len(catrina.findings) > 20
    for finding in catrina.findings:
        assert finding["low"] <= finding["estimate"] <= finding["high"]
        assert any(bot in finding["text"] for bot in finding["bots"]), finding["text"]


def test_the_exploit_goes_away_under_the_rule_that_stops_it(written):
    changed = written("catrina", games=300, rules={"turn_order": "one_two_two"})
    assert changed.page.name == "catrina_changed_turn_order-one_two_two.html"
    assert not changed.on("trick_draws")
    assert "mirror" not in changed.verdict
    assert changed.data["differences"][0].startswith("turn_order is one_two_two; as printed it is alternate")


@pytest.mark.slow
def test_the_ties_that_a_change_brings_are_its_catch_and_counted_cards_are_no_guesses(written):
    report = written("campo4", rules={"counted": {"forwards": 14}})
    assert "staller" in report.verdict
    assert "games in 100 are tied" in report.first["catch"]
    tried = {row[0].partition(":")[0] for row in report.section("guesses")["tables"][0]["rows"]}
    assert "defenders" in tried
    assert "forwards" not in tried


@pytest.mark.slow
def test_fiesta_is_levelled_with_the_bones_that_the_exact_solver_gives(written):
    report = written("fiesta", players=[4, 6], games=10_000, rules={"model": "independent"})
    assert report.data["verdict"]["status"] == "unfair"
    assert report.data["changes"][0]["rules"] == {"golden_bones": {"4": 0, "6": 4}}
    assert all(finding["model_of_people"] for finding in report.findings)
    assert all("not clearly harder" in finding["text"] for finding in report.on("level"))
    assert not any("choices" in replay["result"] for replay in report.data["replays"])


def test_a_report_counts_all_its_games_and_names_all_its_steps(tmp_path, monkeypatch, capsys):
    played, play = [], Workers.play

    def counted(workers, chunks):
        for chunk, result in play(workers, chunks):
            played.append(chunk.count * len(chunk.runs))
            yield chunk, result

    monkeypatch.setattr(Workers, "play", counted)
    page = balance.report("fiesta", tmp_path, effort="quick", players=4, games=40, progress=True)
    assert json.loads(page.with_suffix(".json").read_text("utf-8"))["settings"]["games_played"] == sum(played)
    shown = capsys.readouterr().err
    assert all(f"{step}]" in shown for step in STEPS)
    assert f"{(len(STEPS) - 1) / len(STEPS):.0%}" in shown


def test_the_bar_moves_within_a_step_and_never_passes_its_end():
    with progress_bar(True, total=len(STEPS)) as whole:
        (bar := StepBar(whole)).begin("seats", 10)
        Budget(10, None, bar).spend(4)
        assert whole.n == pytest.approx(2.4)
        bar.update(100)
        assert 2.9 < whole.n < 3


@pytest.mark.slow
def test_big_bazar_needs_no_change_until_a_child_sits_down(written):
    adults = written("big_bazar", players=4, games=10_000)
    assert (adults.data["verdict"]["status"], adults.data["changes"]) == ("fair", [])
    assert "Nothing needs changing" not in adults.markdown
    child = written("big_bazar", players=4, games=3000, rules={"slowness_3": 1.8})
    assert child.verdict.startswith("Seat 3 is handicapped")
    assert child.data["differences"][0].startswith("slowness is 1.8 for seat 3;")
    ((name, cards),) = child.data["changes"][0]["rules"].items()
    cards = cards["4"] if isinstance(cards, dict) else cards
    assert name == "head_start_3"
    assert 9 <= cards <= 11


def test_too_few_games_decide_nothing_and_propose_nothing(written):
    report = written("big_bazar", players=4, games=40)
    assert (report.data["verdict"]["status"], report.data["changes"]) == ("undecided", [])
    assert "doesn't decide" in report.data["advice"]


@pytest.mark.slow
def test_the_planted_card_and_faction_are_both_found(written):
    report = written(ROOT / "examples/sky_regatta/sky_regatta.py", players=4, games=20_000)
    assert "Stargazers is handicapped" in report.verdict
    assert '"Storm Kite" is dominant' in report.verdict
    assert "Stargazers handicapped" in {cell["bots"]: cell["label"] for cell in report.data["grid"]}["heuristic"]
    changed = [name for change in report.data["changes"] for name in change["rules"]]
    assert any(name.startswith("cards.Storm Kite.") for name in changed)


def test_people_are_shown_beside_bots_and_a_disagreement_is_named(written):
    report = written("pig", players=[3, 4], games=2000, playtests=str(ROOT / "tests/playtests/samples/winner_only.csv"))
    (apart,) = report.on("people_disagree")
    assert (apart["players"], apart["games"], apart["estimate"]) == ([4], 20, 11.5 / 20)
    assert report.data["highlights"] == [apart]
    assert report.on("people_agree")[0]["players"] == [3]
