import pytest

from tests.pins.rows import HERE, OWN_BOTS, digest, pinned, played, playthrough


def searches(run):
    return "mcts" in str(run["bots"])


def changed(game, wanted):
    pins = [pin for pin in pinned(game) if wanted(pin[0])]
    assert pins
    return [run for run, columns, expected in pins if digest(played(game, run), columns) != expected]


@pytest.mark.parametrize("game", OWN_BOTS)
def test_a_seed_gives_the_rows_that_it_always_gave(game):
    assert changed(game, lambda run: not searches(run)) == []


@pytest.mark.parametrize("game", [game for game in OWN_BOTS if any(searches(pin[0]) for pin in pinned(game))])
def test_search_plays_the_games_that_it_always_played(game):
    assert changed(game, searches) == []


@pytest.mark.parametrize("game", OWN_BOTS)
def test_a_game_is_told_as_it_always_was(game):
    assert playthrough(game) == (HERE / "playthroughs" / f"{game}.txt").read_text("utf-8")
