"""A report from a log of people's games, with no game."""

import json
import shlex
from pathlib import Path

import jsonschema
import pandas as pd
import pytest

import balance
from balance.cli import main
from balance.findings.log_alone import study_log

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "balance/reporting/report.schema.json").read_text())


def log(*lines):
    """Each line is how many games, their version, who started, and which seat won. Al and Bo play them all."""
    rows = [
        {"players": 2, "version": version, "minutes": 30 + game % 3, "player_1": first}
        | {"player_2": "Bo" if first == "Al" else "Al", "win_1": float(seat == 1), "win_2": float(seat == 2)}
        for count, version, first, seat in lines
        for game in range(count)
    ]
    return pd.DataFrame(rows)


def first_page(games, folder):
    data = json.loads(balance.report(playtests=games, out=folder).with_suffix(".json").read_text("utf-8"))
    jsonschema.validate(data, SCHEMA)
    return data["first_page"]


def test_the_latest_version_is_judged_and_set_beside_the_one_before(tmp_path):
    even = [(20, "v9", first, seat) for first in ("Al", "Bo") for seat in (1, 2)]
    page = first_page(log((40, "v10", "Al", 1), (36, "v10", "Bo", 1), (4, "v10", "Bo", 2), *even), tmp_path)
    assert (page["status"], page["verdict"]) == ("unfair", "Seat 1 wins too often.")
    assert "from 50 in 100 in v9 to 95 in 100 in v10." in page["answer"]
    assert "usually takes 31 minutes" in page["answer"]


def test_a_host_who_always_starts_is_moved_and_the_seat_is_not_blamed(tmp_path):
    page = first_page(log((45, "v1", "Al", 1), (5, "v1", "Al", 2)), tmp_path)
    assert page["status"] == "undecided"
    assert "can't tell them apart" in page["found"][0]
    assert "Bo, then Al" in page["next_step"]


def test_a_log_with_no_turn_order_is_never_called_fair():
    games = log(*[(3000, "v1", first, seat) for first in ("Al", "Bo") for seat in (1, 2)])
    assert (study_log(games).status, study_log(games.assign(seated=False)).status) == ("fair", "undecided")


@pytest.mark.parametrize("anonymous", [False, True])
def test_names_stay_text_or_are_left_out(tmp_path, monkeypatch, anonymous):
    monkeypatch.chdir(tmp_path)
    Path("club.csv").write_text("Game,P1,P2,Winner\n" + "Hex,<b>Zoë</b>,$Léa$,1\nGo,a,b,1\n" * 7, "utf-8")
    assert main(["report", "--playtests", "club.csv", "--column", "title=Hex", *["--anonymous"] * anonymous]) == 0
    texts = {path.suffix: path.read_text("utf-8") for path in Path("reports").glob("hex_report.*")}
    assert [("Zoë" in text, "Léa" in text) for text in texts.values()] == [(not anonymous,) * 2] * 3
    assert "<b>Zoë" not in texts[".html"] + texts[".md"]
    assert main(shlex.split(json.loads(texts[".json"])["settings"]["command"])[1:]) == 0
    assert Path("reports/hex_report.json").read_text("utf-8") == texts[".json"]


def test_a_cooperative_log_says_how_often_the_table_wins(tmp_path):
    (tmp_path / "log.csv").write_text("Players,Result\n2,win\n3,loss\n3,win\n")
    assert first_page(tmp_path / "log.csv", tmp_path)["verdict"] == "The table won 2 of 3 games."


@pytest.mark.parametrize(
    ("options", "message"), [({}, "needs a game"), ({"playtests": "x", "bots": "random"}, "bots=")]
)
def test_what_needs_a_game_is_refused(options, message):
    with pytest.raises(balance.BalanceError, match=message):
        balance.report(**options)
