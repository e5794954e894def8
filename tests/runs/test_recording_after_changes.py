import json
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import balance
from balance import BalanceError
from balance.runs.storage import sample
from balance.runs.storage.manifest import Manifest
from balance.runs.storage.parts import write_part

pytestmark = pytest.mark.xdist_group("race")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def old_pig(tmp_path, monkeypatch):
    """500 games from another release, of which the sample takes the first 100."""
    monkeypatch.setattr(sample, "PART_OF_A_USUAL_RUN", 1000)
    folder = balance.record("pig", tmp_path / "run", games=500)
    manifest = Manifest.read(folder)
    replace(manifest, attrs=manifest.attrs | {"release": "0.0.1"}).write(folder)
    return folder


def test_an_edit_that_changes_no_game_lets_the_run_go_on_quietly(race, tmp_path):
    run = {"players": [2, 4], "feel": True}
    folder = balance.record(race, tmp_path / "run", games=300, **run)
    Path("goal.txt").write_text(Path("goal.txt").read_text() + "\n")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "The run in")
        balance.record(race, folder, games=400, **run)
    simulated = balance.simulate(race, games=400, **run)
    assert balance.load(folder).equals(simulated)
    assert json.loads((folder / "_manifest.json").read_text())["source_hash"] == simulated.attrs["source_hash"]


def test_an_edit_that_changes_a_game_is_refused_with_that_game_and_the_folder_left_alone(race, tmp_path):
    folder = balance.record(race, tmp_path / "run", games=50)
    before = contents(folder)
    Path("goal.txt").write_text("15")
    with pytest.raises(BalanceError, match=r"edited since, and game \d+ with \d players had \w+ \S+, and now has"):
        balance.record(race, folder, games=100)
    assert contents(folder) == before


def test_a_run_that_was_only_sampled_goes_on_with_a_warning(old_pig):
    with pytest.warns(UserWarning, match=r"release 0\.0\.1: 1\d\d of its 500 games were played again"):
        balance.record("pig", old_pig, games=600)
    assert balance.load(old_pig).equals(balance.simulate("pig", games=600))


def test_the_sample_takes_in_a_game_that_was_unlike_all_others(old_pig):
    manifest, frame = Manifest.read(old_pig), balance.load(old_pig)
    frame.loc[432, "length"] = 9999
    replace(manifest, parts=[write_part(old_pig, 2, frame)]).write(old_pig)
    with pytest.raises(BalanceError, match="game 432 with 2 players had length 9999"):
        balance.record("pig", old_pig, games=600)


def test_a_run_with_nothing_intact_to_compare_is_refused(old_pig):
    for part in old_pig.glob("*.parquet"):
        part.unlink()
    with pytest.raises(BalanceError, match="no part with 2 players is intact"):
        balance.record("pig", old_pig)


def test_another_game_is_a_different_run(old_pig):
    with pytest.raises(BalanceError, match="it has game='pig'"):
        balance.record("tic_tac_toe", old_pig)
