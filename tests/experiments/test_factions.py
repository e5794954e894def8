"""A duel in which the Giants win 7 games in 10 against anyone else, until their edge is taken away."""

import pytest

import balance
from balance.cli import main

SOURCE = '''"""Duel: one roll decides."""
import sims

PLAYERS = (2,)
ROLES = ("Giants", "Elves", "Gnomes")


class Rules(sims.Rules):
    edge: int = sims.printed(2, low=0, high=4, doc="Tenths that the Giants add to their chance")


class State(sims.State):
    faction: sims.PerSeat[int]
    won: sims.PerSeat[int]


def setup(state, rules, rng):
    state.faction[0] = rng.below(3)
    state.faction[1] = (state.faction[0] + 1 + rng.below(2)) % 3


def turn(state, rules):
    return sims.OVER if state.won[0] + state.won[1] else 0


def play(state, rules, move, rng):
    tenths = 5 + rules.edge * (int(state.faction[0] == 0) - int(state.faction[1] == 0))
    state.won[0 if rng.below(10) < tenths else 1] = 1


def score(state, rules, seat):
    return state.won[seat]


def role(state, rules, seat):
    return state.faction[seat]
'''


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    path = tmp_path_factory.mktemp("factions") / "duel.py"
    path.write_text(SOURCE)
    return path


def test_each_role_and_their_gap_are_measures(duel):
    found = balance.estimate(duel, games=20_000).set_index("measure")
    for name, truth in {"win_Giants": 0.7, "win_Elves": 0.4, "role_gap": 0.3}.items():
        assert truth - 0.04 < found.loc[name, "low"] < truth < found.loc[name, "high"] < truth + 0.04


def test_tune_closes_the_gap_between_roles(duel):
    assert balance.tune(duel, {"edge": range(5)}, {"role_gap": "min"}, games=20_000)["edge"].iloc[0] == 0


def test_compare_finds_the_change_in_the_gap(duel):
    change = balance.compare(duel, {}, {"edge": 0}, measures="role_gap", games=20_000).iloc[0]
    assert change["low"] < -0.3 < change["high"] < -0.2


def test_a_role_is_judged_against_each_other_role(duel):
    table = balance.role_advantage(duel, by="opponent", games=40_000)
    verdicts = table.set_index(["role", "opponent"])["verdict"]
    assert (verdicts["Giants", "Elves"], verdicts["Elves", "Gnomes"]) == ("favoured", "fair")
    assert "Giants wins" in balance.plot.role_advantage(table).get_label()


def test_a_role_is_judged_in_each_seat(duel):
    table = balance.role_advantage(balance.simulate(duel, games=20_000), by="seat")
    truth = table["role"].map({"Giants": 0.7, "Elves": 0.4, "Gnomes": 0.4})
    assert len(table) == 6 and ((table["low"] < truth) & (truth < table["high"])).all()
    assert balance.plot.role_advantage(table).get_label().startswith("The strongest start: Giants")


def test_an_unknown_split_is_refused(duel):
    with pytest.raises(balance.BalanceError, match="'opponent' or 'seat'"):
        balance.role_advantage(duel, by="colour")


def test_the_command_splits_the_roles_by_seat(duel, capsys):
    assert main(["role-advantage", str(duel), "--by", "seat", "--format", "csv"]) == 0
    assert "role,seat,games,win_share" in capsys.readouterr().out
