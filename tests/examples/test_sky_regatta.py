"""The example of a designer's own game, and the two faults that are planted in it."""

import math
from pathlib import Path

import pytest

import balance
from sims.engine import checker
from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.results import outputs

pytestmark = pytest.mark.xdist_group("sky regatta")
GAME = Path(__file__).parents[2] / "examples" / "sky_regatta" / "sky_regatta.py"


@pytest.mark.slow
def test_the_check_finds_no_problem(monkeypatch):
    for steps in ("FULL_STEPS", "STRETCHED_STEPS", "COMPILED_STEPS"):
        monkeypatch.setattr(checker, steps, getattr(checker, steps) // 4)
    assert balance.check(GAME, players=4).to_dict("records") == []


def test_only_the_stargazers_are_handicapped_and_no_seat_is():
    games = balance.simulate(GAME, games=10_000)
    roles = balance.role_advantage(games)
    assert list(roles["role"][roles["verdict"] == "handicapped"]) == ["Stargazers"]
    assert set(balance.seat_advantage(games)["verdict"]) == {"fair"}


def test_going_without_the_storm_kite_costs_far_more_than_going_without_any_other_card():
    game, games = load_game(GAME), 3000
    line = [output.name for output in outputs(game, 4)].index("win_1")
    shares = {
        card: play_compiled(game, Batch(game.make_rules(4), ("heuristic",) * 4, count=games, banned=(kind,)))[
            line
        ].mean()
        for kind, card in enumerate(game.move_kinds)
    }
    assert shares.pop("Storm Kite") + 4 * math.sqrt(2 * 0.25 / games) < min(shares.values())


def test_every_cell_of_the_sheet_is_a_parameter():
    cells = balance.parameters(GAME).set_index("parameter").filter(like="cards.", axis=0)
    assert len(cells) == 12 * 5
    assert list(cells.loc["cards.Storm Kite.speed", ["default", "low", "high"]]) == [9, 0, 12]
    assert cells.loc["cards.Jib.kind", "allowed"] == "cargo, engine, instrument or sail"


def test_a_cell_is_changed_alike_by_a_dict_and_by_a_rules_file(tmp_path):
    (tmp_path / "dotted.toml").write_text('cards."Storm Kite".cost = 12\ncards.Jib.kind = "cargo"')
    (tmp_path / "tables.toml").write_text('[cards."Storm Kite"]\ncost = 12\n[cards.Jib]\nkind = "cargo"')
    changed = balance.simulate(GAME, games=500, rules={"cards.Storm Kite.cost": 12, "cards.Jib.kind": "cargo"})
    for name in ("dotted.toml", "tables.toml"):
        assert balance.simulate(GAME, games=500, rules=tmp_path / name).equals(changed)
    assert changed["score_1"].mean() < balance.simulate(GAME, games=500)["score_1"].mean()


def test_a_card_with_no_copies_is_never_played():
    games = balance.simulate(GAME, games=5, rules={"cards.Storm Kite.copies": 0})
    assert not any("Storm Kite" in str(balance.replay(games, index)) for index in games.index)


def test_a_misspelt_card_gets_the_nearest_cell():
    with pytest.raises(balance.BalanceError, match=r"Did you mean 'cards\.Boiler\.cost'"):
        balance.simulate(GAME, rules={"cards.Boilr.cost": 1})


def test_search_beats_chance():
    games = balance.simulate(GAME, games=100, players=2, bots=["random", "mcts:40"])
    assert games["win_2"].mean() > 0.5 + 4 * math.sqrt(0.25 / 100)
