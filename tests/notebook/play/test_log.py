"""Finished games go into a CSV that `read_playtests` reads."""

import shutil
from pathlib import Path

import pytest

import balance
from balance.cli import main

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
HERE = Path(__file__).parent
BELLS = HERE.parents[1] / "everyday" / "games" / "bell_ringers.py"
REGATTA = HERE.parents[2] / "examples" / "sky_regatta" / "sky_regatta.py"


def test_each_finished_game_is_added_once_and_help_is_marked(seated, tmp_path):
    log = tmp_path / "new folder" / "games.csv"
    table, results = seated("catrina", rules={"size": 3, "komi": 0.5}, log=log), []
    for help_button in ("", "Hint", "Undo"):
        table["option"].click()
        if help_button:
            table[help_button].click()
        table.finish()
        results.append(table.text("status"))
        table["komi"] = table["komi"].value
        table["Restart"].click()
    games = balance.read_playtests(log)
    assert (games["hint"].tolist(), games["undo"].tolist()) == ([0, 1, 0], [0, 0, 1])
    assert [
        f"Seat {2 - int(row.win_1)} wins. Scores: {row.score_1:g}, {row.score_2:g}." for row in games.itertuples()
    ] == results
    assert set(games["version"]) == {"size = 3, komi = 0.5"} and len(games.query("undo == 0 and hint == 0")) == 1


@pytest.mark.parametrize(("game", "column"), [(BELLS, "team_3"), (REGATTA, "role_4")])
def test_teams_and_roles_are_read_back(seated, tmp_path, game, column):
    seated(game, log=tmp_path / "games.csv").finish()
    games = balance.read_playtests(tmp_path / "games.csv")
    assert games[column].notna().all() and games.filter(like="win_").sum(axis=1).tolist()[0] >= 1


def test_a_log_of_the_first_format_is_added_to_and_takes_another_player_count(seated, tmp_path):
    log = Path(shutil.copy(HERE / "log_1.csv", tmp_path))
    before = log.read_bytes()
    seated("pig", players=3, rules={"target": 10}, log=log).finish()
    assert log.read_bytes().startswith(before) and balance.read_playtests(log)["players"].tolist() == [2, 3]


@pytest.mark.parametrize("content", ["Game,Winner\n1,2\n", (HERE / "log_1.csv").read_text()])
def test_a_file_that_holds_anything_else_is_left_alone(tmp_path, content):
    (tmp_path / "club.csv").write_text(content)
    with pytest.raises(balance.BalanceError, match="left alone"):
        balance.play("catrina", log=tmp_path / "club.csv")
    assert (tmp_path / "club.csv").read_text() == content


def test_a_game_whose_log_fails_can_still_go_into_another(seated, tmp_path):
    table = seated("tic_tac_toe", log=tmp_path / "games.csv")
    (tmp_path / "games.csv").mkdir()
    table.finish()
    assert "games.csv can't be" in table.text("message")
    table["Log finished games to"] = tmp_path / "other.csv"
    assert len(balance.read_playtests(tmp_path / "other.csv")) == 1


def test_the_terminal_plays_hints_undoes_and_logs(monkeypatch, capsys, tmp_path):
    keys = iter(["nine", "5", "u", "1", "3", "1", "3", "h", "1", "w", "q"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(keys))
    assert main(["play", "tic_tac_toe", "--seat", "1,2", "--log", str(tmp_path / "games.csv")]) == 0
    said = capsys.readouterr().out
    assert "Type a number from 1 to 9" in said and "X X X" in said and "1. Marks row 1, column 3: 100 in 100" in said
    assert "cost most" in said
    assert balance.read_playtests(tmp_path / "games.csv").loc[0, ["win_1", "undo", "hint"]].tolist() == [1, 1, 1]
