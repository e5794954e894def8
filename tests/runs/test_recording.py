import json
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

import balance
from balance import BalanceError
from balance.runs import chunks
from balance.runs.storage import load, record

SAMPLE = Path(__file__).parent / "samples" / "format_1"
pytestmark = pytest.mark.xdist_group("race")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(record, "PART_CELLS", 1)
    monkeypatch.setattr(chunks, "chunk_size", lambda runs: 1024)


@pytest.fixture
def pig(tmp_path):
    return balance.record("pig", tmp_path / "run", games=3000)


def assert_same(loaded, simulated):
    pd.testing.assert_frame_equal(loaded, simulated, check_exact=True, check_index_type=True)
    assert loaded.attrs == simulated.attrs


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def parts(folder):
    return sorted(folder.glob("*.parquet"))


@pytest.mark.parametrize("players", [3, [4, 2]])
def test_load_gives_the_frame_that_simulate_gives(race, tmp_path, players):
    run = {"games": 2500, "players": players, "seed": 2**63 - 1, "rules": {"goal": {2: 20, 4: 12}}, "feel": True}
    simulated = balance.simulate(race, **run)
    assert simulated["win_1"].isna().any()
    assert_same(balance.load(balance.record(race, tmp_path / "run", **run)), simulated)


def test_a_loaded_run_can_be_summarised_and_replayed(tmp_path):
    run = {"games": 1500, "players": [3, 2]}
    loaded, simulated = balance.load(balance.record("pig", tmp_path, **run)), balance.simulate("pig", **run)
    pd.testing.assert_frame_equal(balance.summary(loaded), balance.summary(simulated))
    assert balance.replay(loaded, 2900) == balance.replay(simulated, 2900)


def test_load_needs_no_game_file(race, tmp_path):
    simulated, folder = balance.simulate(race, games=100), balance.record(race, tmp_path / "run", games=100)
    shutil.rmtree(race)
    assert_same(balance.load(folder), simulated)


def test_load_reads_only_the_columns_asked_for(pig):
    assert_same(balance.load(pig, columns=["win_2", "length"]), balance.load(pig)[["win_2", "length"]])
    assert list(balance.load(pig, "length")) == ["length"]
    with pytest.raises(BalanceError, match="Did you mean 'length'"):
        balance.load(pig, ["lenght"])


def test_pandas_and_duckdb_read_the_folder_as_it_is(race, tmp_path):
    folder = balance.record(race, tmp_path / "run", games=2500, players=[2, 4])
    loaded, plain = balance.load(folder), pd.read_parquet(folder)
    assert list(plain.pop("game_")) == [*range(2500)] * 2
    pd.testing.assert_frame_equal(plain, loaded.reset_index(drop=True), check_categorical=False)
    query = f"select count(*), avg(win_1), count(role_4) from read_parquet('{folder}')"
    assert duckdb.sql(query).fetchall()[0] == pytest.approx((5000, loaded["win_1"].mean(), 2500))


def test_the_manifest_says_what_was_played(tmp_path):
    balance.record("pig", tmp_path, games=10, seed=7, rules={"target": 30})
    manifest = json.loads((tmp_path / "_manifest.json").read_text())
    told = {name: manifest[name] for name in ("format", "rules", "bots", "seed")}
    assert told == {"format": 1, "rules": {"target": 30}, "bots": ["random"], "seed": 7}
    assert manifest["source_hash"] == balance.simulate("pig", games=1).attrs["source_hash"]


def test_asking_for_more_games_adds_them_and_keeps_the_old_parts(tmp_path):
    before = {path: path.stat().st_ino for path in parts(balance.record("pig", tmp_path, games=1500, players=[2, 3]))}
    balance.record("pig", tmp_path, games=2700, players=[2, 3])
    assert_same(balance.load(tmp_path), balance.simulate("pig", games=2700, players=[2, 3]))
    assert before == {path: path.stat().st_ino for path in before}


@pytest.mark.parametrize("games", [10, 3000, None])
def test_asking_for_no_more_games_changes_nothing(pig, games):
    before = contents(pig)
    assert contents(balance.record("pig", pig, games=games)) == before


def test_another_spelling_of_the_same_run_is_the_same_run(pig):
    balance.record("pig", pig, games=3100, players=[2], bots=["random", "random"], rules={"target": 100})
    assert balance.load(pig).equals(balance.simulate("pig", games=3100))


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"rules": {"target": 50}}, {"bots": "mcts:2"}, {"players": [2, 3]}, {"feel": True}]
)
def test_a_different_run_is_refused_and_the_folder_left_alone(pig, change):
    before = contents(pig)
    with pytest.raises(BalanceError, match=f"different run: it has {next(iter(change))}="):
        balance.record("pig", pig, games=4000, **change)
    assert contents(pig) == before


def test_an_edited_data_file_makes_a_different_run(race, tmp_path):
    balance.record(race, tmp_path / "run", games=10)
    Path("goal.txt").write_text("15")
    with pytest.raises(BalanceError, match="the game was edited since"):
        balance.record(race, tmp_path / "run", games=20)


def test_a_game_that_plays_otherwise_from_the_same_files_makes_a_different_run(race, tmp_path, monkeypatch):
    balance.record(race, tmp_path / "run", games=100)
    monkeypatch.setenv("RACE_LONGER", "3")
    with pytest.raises(BalanceError, match="first games end otherwise"):
        balance.record(shutil.copytree(race, race.with_name("moved")), tmp_path / "run", games=200)


def test_a_faulty_game_leaves_the_folder_free(race, tmp_path, monkeypatch):
    monkeypatch.setattr(record, "PROBE_GAMES", 1)
    with pytest.raises(balance.GameError, match=r"It happened in game [1-9]"):
        balance.record(race, tmp_path / "run", games=500, rules={"trap": 19})
    assert len(balance.load(balance.record(race, tmp_path / "run", games=500))) == 500


def test_a_folder_of_other_files_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BalanceError, match=r"notes\.txt"):
        balance.record("pig", tmp_path, games=10)
    assert contents(tmp_path) == {"notes.txt": b"mine"}


def test_a_part_of_another_run_is_a_stranger(pig):
    shutil.copy(parts(pig)[0], pig / "players-02-from-0000000009000.parquet")
    with pytest.raises(BalanceError, match="not part of a recorded run: players-02-from-0000000009000"):
        balance.record("pig", pig, games=10_000)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "state"),
    [
        (Path.unlink, "missing"),
        (flip_a_bit, "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: shutil.copy(parts(path.parent)[0], path), "damaged"),
    ],
)
def test_load_names_a_spoilt_part_and_record_mends_it(pig, spoil, state):
    part = parts(pig)[1]
    spoil(part)
    with pytest.raises(BalanceError, match=f"{part.name} is {state}"):
        balance.load(pig, columns="length")
    assert_same(balance.load(balance.record("pig", pig)), balance.simulate("pig", games=3000))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2.*Upgrade"),
        (lambda text: text.replace('"seed": 0', '"seed": 1'), "damaged, or was edited"),
        (lambda text: text[:100], "damaged"),
        (lambda text: "[]", "damaged"),
    ],
)
def test_a_newer_or_damaged_manifest_is_refused(pig, edit, message):
    manifest = pig / "_manifest.json"
    manifest.write_text(edit(manifest.read_text()))
    before = contents(pig)
    for use in (balance.load, lambda folder: balance.record("pig", folder)):
        with pytest.raises(BalanceError, match=message):
            use(pig)
    assert contents(pig) == before


def test_parts_without_their_manifest_are_kept_and_the_manifest_is_named(pig):
    (pig / "_manifest.json").unlink()
    before = contents(pig)
    for use in (balance.load, lambda folder: balance.record("pig", folder)):
        with pytest.raises(BalanceError, match=r"_manifest\.json that says which run is missing"):
            use(pig)
    assert contents(pig) == before


def test_what_is_not_a_run_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for folder, message in [(tmp_path / "no", "no such folder"), (tmp_path, "has no"), (tmp_path / "file", "a file")]:
        with pytest.raises(BalanceError, match=message):
            balance.load(folder)
    for folder, message in [(tmp_path / "file" / "run", "can't be written"), (None, "can't be None"), ("", "can't be")]:
        with pytest.raises(BalanceError, match=message):
            balance.record("pig", folder, games=10)


def test_load_refuses_what_would_not_fit_in_memory(pig, monkeypatch):
    monkeypatch.setattr(load, "free_memory", lambda: 50_000)
    with pytest.raises(BalanceError, match="fewer columns"):
        balance.load(pig)
    assert len(balance.load(pig, "length")) == 3000


def test_a_run_saved_in_format_1_still_opens():
    frame = balance.load(SAMPLE)
    assert list(frame["players"]) == [3] * 8 + [2] * 8
    assert (frame.attrs["seed"], frame.attrs["games"], frame.attrs["rules"]) == (5, [8, 8], {"goal": 16})
    assert list(frame["role_3"].cat.codes) == [0] * 8 + [-1] * 8
    assert np.allclose(frame["score_1"] * 7, frame["game"])
    assert "win_1" in set(balance.summary(frame)["measure"])
