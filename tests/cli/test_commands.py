import io
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.cli import main

SAMPLES = Path(__file__).parents[1] / "playtests/samples"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(shlex.split(line)) == code
        return capsys.readouterr()

    return run


def rows(output):
    return pd.DataFrame(json.loads(output.out))


def test_the_flags_mean_what_the_keywords_do(run):
    output = run(
        "estimate big_bazar --players 2,3 --games 1e3 --seed 4 --set bombs={2=0,3=9} --set slowness_1=1.5 --format json"
    )
    rules = {"bombs": {2: 0, 3: 9}, "slowness_1": 1.5}
    pd.testing.assert_frame_equal(
        rows(output), balance.estimate("big_bazar", players=[2, 3], games=1000, seed=4, rules=rules)
    )
    assert "model" in output.err


def test_csv_holds_every_game_and_nothing_else(run):
    games = pd.read_csv(io.StringIO(run("simulate pig --games 100 --bots random,mcts:2 --format csv").out), index_col=0)
    assert list(games["score_2"]) == list(balance.simulate("pig", games=100, bots=["random", "mcts:2"])["score_2"])


def test_set_goes_on_top_of_a_rules_file(run):
    Path("house.toml").write_text("komi = 5\nsize = 3\n")
    games = rows(run("simulate catrina --games 5 --rules house.toml --set komi=0.5 --format json"))
    assert (games["length"] == 8).all()
    assert (games["score_2"] % 1 == 0.5).all()


def test_tuned_rules_are_saved_and_can_be_compared(run):
    run("tune fiesta --set model=independent --players 4,6 --vary golden_bones --target all_found=match --save b.toml")
    line = "compare fiesta --before model=independent --after b.toml --measure all_found --format json"
    assert rows(run(line))["after"][0] == pytest.approx(0.466, abs=4 * 0.5 / 100_000**0.5)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("list-games", "big_bazar"),
        ("parameters catrina", "one_two_two"),
        ("seat_advantage tic_tac_toe --games 1e4", "Seat 1 is favoured"),
        ("replay tic_tac_toe 3", "game 3 of seed 0"),
        ("sweep catrina --vary komi=-1:1:0.5 --vary bots=random,mirror --games 50 --measure win_1", "-0.5"),
        ("tournament tic_tac_toe --bots random,mcts:50 --games 100", "Skill decides"),
        ("sensitivity catrina --bots random --games 2e4", "does not survive catrina_tie"),
        ("solve tic_tac_toe", "neither seat has an edge"),
        ("move-values connect_four --games 2000", "centre column"),
        ("playtests-needed --players 2 --edge 0.1", str(balance.playtests_needed(2, 0.1))),
        (f"playtests {SAMPLES / 'club.xlsx'}", "So few games decide very little"),
        (f"playtests {SAMPLES / 'by_player.csv'} --roles", "Smiths"),
        ("check tic_tac_toe", "No problem was found"),
    ],
)
def test_each_job_has_a_subcommand(run, line, expected):
    assert expected in run(line).out


def test_a_recorded_run_can_be_summed_up_and_replayed(run):
    run("record pig kept --games 200")
    pd.testing.assert_frame_equal(
        *(rows(run(f"{line} --format json")) for line in ("summary kept", "estimate pig --games 200"))
    )
    assert run("replay kept 7").out == run("replay pig 7").out
    assert len(rows(run("load kept --columns length --format json"))) == 200


def test_a_sheet_of_simulated_games_calibrates(run):
    Path("sheet.csv").write_text(run("simulate pig --games 200 --seed 1 --set target=50 --format csv").out)
    fit = rows(run("calibrate pig sheet.csv --vary target=30:80 --games 2000 --format json")).iloc[0]
    assert fit["low"] <= 50 <= fit["high"]


def test_a_chart_is_saved_in_the_format_of_its_name(run):
    run("seat-advantage pig --games 100 --chart out/seats.svg")
    assert "<svg" in Path("out/seats.svg").read_text()


def test_check_exits_with_1_and_gives_the_line(run):
    Path("broken.py").write_text("import sims\nPLAYERS = 2 +\n")
    assert "broken.py, line 2" in run("check broken.py", code=1).out


def test_new_never_overwrites(run):
    run("new mine.py")
    Path("mine.py").write_text("mine")
    run("new mine.py", code=2)
    assert Path("mine.py").read_text() == "mine"


def test_help_after_a_game_lists_its_parameters(capsys):
    with pytest.raises(SystemExit):
        main(["simulate", "pig", "--help"])
    assert "target = 100 (printed; a whole number from 10 to 200)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulat pig", "Did you mean 'simulate'"),
        ("simulate", "required"),
        ("estimate pig --measures=length", "Did you mean '--measure'"),
        ("estimate pig 3", "no place for '3'"),
        ("simulate catrin", "Did you mean 'catrina'"),
        ("simulate pig --games many", "games can't be 'many'"),
        ("simulate pig --set target", "name=value"),
        ("simulate catrina --set komi=1,5", "komi can't be '1,5'"),
        ("simulate pig --set target=20 --set target=30", "twice"),
        ("simulate pig --chart x.doc", ".png"),
        ("sweep pig --vary target=50:20", "no values"),
        ("tune pig --vary target --target lenght=min", "Did you mean 'length'"),
        (f"playtests {SAMPLES / 'no_turn_order.csv'}", "order"),
        (f"summary {SAMPLES / 'by_game.csv'} --bots random", "already played"),
        ("report", "Name one game"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(run, line, message):
    output = run(line, code=2)
    assert message in output.err
    assert not output.out
