import ast

import pytest

from sims.engine.contract.game import Game
from sims.engine.contract.loading import built_in_games
from sims.engine.contract.source import Source

PIG = built_in_games()["pig"].read_text()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """As a new process would, with the cache beside the game."""
    monkeypatch.setenv("TABLETOP_BALANCE_CACHE", str(tmp_path))

    def loaded(text, name="game.py"):
        (tmp_path / name).write_text(text)
        return Game("game", Source(tmp_path / name))

    return loaded


def test_a_game_that_lies_flat_is_parsed_only_once(load, monkeypatch):
    first = load(PIG)
    monkeypatch.delattr(ast, "parse")
    again = load(PIG)
    monkeypatch.undo()
    assert again.hooks["play"].__code__ == first.hooks["play"].__code__
    assert again.source.files == first.source.files == {first.source.path: PIG.encode()}


def test_an_edit_of_the_same_size_in_the_same_second_is_seen(load):
    assert [load(f"{PIG}\nMOVE_LIMIT = {limit}\n").move_limit for limit in (5, 6, 5)] == [5, 6, 5]


def test_a_copy_of_a_game_names_its_own_file(load, tmp_path):
    load(PIG)
    assert load(PIG, "copy.py").hooks["play"].__code__.co_filename == str(tmp_path / "copy.py")


def test_a_stored_game_still_shows_that_it_needs_lists(load):
    text = f"{PIG}\n\ndef heuristic(state, rules, legal, rng):\n    return legal[legal.index(legal[0])]\n"
    assert [load(each).everyday for each in (text, text, PIG)] == [True, True, False]


def test_a_damaged_module_is_made_again(load, tmp_path):
    first = load(PIG)
    (stored,) = (tmp_path / "modules").iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert load(PIG).hooks["play"].__code__ == first.hooks["play"].__code__
