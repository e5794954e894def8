"""Files that the first release wrote. Add a sample for each new format, and never write these again."""

import json
import shutil
from importlib import resources
from pathlib import Path

import jsonschema
import pandas as pd
import pytest

import balance

STORED = Path(__file__).parent / "stored"
RUNS = {
    "catrina": {"games": 400, "seed": 5, "rules": {"komi": 1.5}, "feel": True},
    "campo4": {"games": 6, "players": [3, 2], "bots": "mcts:10", "rules": {"goalkeepers": {2: 4, 3: 7}}},
}


@pytest.mark.parametrize("game", RUNS)
def test_an_old_run_loads_as_the_frame_that_simulate_gives(game):
    loaded = balance.load(STORED / f"{game}_run")
    pd.testing.assert_frame_equal(loaded, balance.simulate(game, **RUNS[game])[loaded.columns])


@pytest.mark.parametrize("game", RUNS)
def test_a_game_of_an_old_run_replays(game):
    loaded = balance.load(STORED / f"{game}_run")
    assert balance.replay(loaded, 8).scores == tuple(loaded.loc[8, ["score_1", "score_2"]])


@pytest.mark.parametrize("game", RUNS)
def test_an_old_run_goes_on(game, tmp_path):
    longer = RUNS[game] | {"games": RUNS[game]["games"] + 3}
    folder = balance.record(game, shutil.copytree(STORED / f"{game}_run", tmp_path / "run"), **longer)
    pd.testing.assert_frame_equal(balance.load(folder), balance.simulate(game, **longer))


def test_an_old_rules_file_gives_its_rules():
    saved = balance.simulate("pig", games=50, players=[2, 3], rules=STORED / "tuned_rules.toml")
    assert saved.equals(balance.simulate("pig", games=50, players=[2, 3], rules={"target": 20}))


def test_an_old_report_is_valid_under_the_schema():
    schema = json.loads(resources.files("balance.reporting").joinpath("report.schema.json").read_text("utf-8"))
    jsonschema.validate(json.loads((STORED / "pig_report.json").read_text("utf-8")), schema)
