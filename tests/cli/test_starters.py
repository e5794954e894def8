"""`balance new --kind`."""

import pytest

import balance
from balance.cli import main
from balance.cli.starter import KINDS, write_starter
from sims.engine.contract.loading import load_game
from tests.everyday.writing import STARTERS, rows


def test_every_starter_has_a_kind():
    assert sorted(kind.replace("-", "_") for kind in KINDS) == [path.stem for path in STARTERS]


@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_plays_under_any_name_and_its_heuristic_beats_random_play(kind, tmp_path):
    game = load_game(write_starter(tmp_path / "Bo's game", kind))
    if game.cooperative:
        assert rows(game, "heuristic", 30)["score"].mean() > rows(game, "random", 30)["score"].mean()
    elif kind == "race":  # its two paces are worth the same
        assert rows(game, "heuristic", 30)["finished"].all()
    else:
        others = ["random"] * (game.default_players - 1)
        assert rows(game, [*others, "heuristic"], 30)[f"win_{game.default_players}"].mean() > 1 / game.default_players


def test_the_command_takes_a_kind_as_people_spell_it(tmp_path):
    assert main(["new", str(tmp_path / "mine.py"), "--kind", "Deckbuilding"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.py", "mine_cards.csv"]


def test_an_unknown_kind_lists_the_others(tmp_path):
    with pytest.raises(balance.BalanceError, match=r"no kind 'wargame'.*trick-taker"):
        write_starter(tmp_path / "mine.py", "wargame")


def test_a_card_sheet_is_never_overwritten(tmp_path):
    (tmp_path / "mine_cards.csv").write_text("mine")
    with pytest.raises(balance.BalanceError, match=r"mine_cards\.csv already exists"):
        write_starter(tmp_path / "mine.py", "draft")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine_cards.csv": "mine"}
