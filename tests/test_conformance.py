"""What holds for every built-in game at every player count, and for every starter and everyday sample at its most."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import balance
from balance.runs import chunks
from balance.runs.spec import Plan
from sims.engine.checked_play import is_interpreted, play_compiled
from sims.engine.compiler import programs
from sims.engine.contract.loading import load_game
from sims.engine.runtime.batches import play_interpreted
from tests.chance import ERRORS
from tests.everyday.writing import SAMPLES, STARTERS

GAMES = list(balance.list_games()["game"])
TABLES = [(name, players) for name in GAMES for players in load_game(name).players]
EVERYDAY = [str(path) for path in SAMPLES + STARTERS]
SEARCHED = ("magpie", "fog_runners", "draft", "saltmarsh")  # search takes a second, longer compile of each


def case(game, *others):
    """Of the games that are compiled here alone, one stands for the rest in a quick run."""
    name = Path(game).stem
    marks = [pytest.mark.slow] * (game in EVERYDAY and name != "magpie")
    return pytest.param(game, *others, id="-".join(map(str, [name, *others])), marks=marks)


TABLES += [(game, load_game(game).players[-1]) for game in EVERYDAY]
every_table = pytest.mark.parametrize(("game", "players"), [case(*table) for table in TABLES])
every_game = pytest.mark.parametrize("game", [case(game) for game in GAMES + EVERYDAY])


def lineups(game, players):
    """Each bot at a whole table; and a small search in the last seat, since interpreted search is slow."""
    loaded = load_game(game)
    searching = [["random"] * (players - 1) + ["mcts:3"]] * loaded.has_decisions
    if game in EVERYDAY and loaded.name not in SEARCHED:
        searching = []
    return ["random", *loaded.bots, *searching]


@every_table
def test_a_seed_gives_the_same_games_whatever_the_workers_chunks_and_number_of_games(game, players, monkeypatch):
    for bots in lineups(game, players):
        run = {"players": players, "bots": bots, "seed": 7}
        whole = balance.simulate(game, games=23, workers=1, **run)
        with monkeypatch.context() as patch:
            patch.setattr(chunks, "chunk_size", lambda runs: 5)
            pd.testing.assert_frame_equal(balance.simulate(game, games=31, workers=3, **run).head(23), whole)


@every_table
def test_another_seed_gives_other_games(game, players):
    one, other = (balance.simulate(game, players=players, games=50, seed=seed) for seed in (0, 1))
    assert not one.equals(other)


@every_table
def test_measuring_the_feel_changes_no_game(game, players):
    plain, felt = (balance.simulate(game, players=players, bots="random", games=200, feel=on) for on in (False, True))
    pd.testing.assert_frame_equal(felt[plain.columns], plain)
    assert "choices" in felt and "choices" not in plain


@every_table
def test_compiled_and_interpreted_games_agree(game, players):
    for bots in lineups(game, players):
        run = Plan.of(game, {"players": players, "bots": bots, "seed": 3}).run(players, games=1)
        if isinstance(bots, list):  # the shortest of a few games, as each move of a search plays whole games
            lengths = play_compiled(run.game, chunks.batch_of(run, 0, 30))[0]
            batches = [chunks.batch_of(run, int(lengths.argmin()), 1)]
        else:
            batches = [chunks.batch_of(replace(run, feel=feel), feel, 1) for feel in (False, True)]
        for batch in batches:
            np.testing.assert_allclose(play_interpreted(run.game, batch), play_compiled(run.game, batch), rtol=1e-12)


@every_game
def test_it_is_compiled(game):
    assert not is_interpreted(load_game(game))


@pytest.mark.parametrize("game", [case(str(path)) for path in SAMPLES])
def test_a_sample_agrees_with_its_values_from_plain_python(game):
    for known in json.loads(Path(game).with_name("expected.json").read_text())[Path(game).name]:
        frame = balance.simulate(game, players=known["players"], rules=known["rules"], bots="random", games=20_000)
        for name, (mean, error) in known["measures"].items():
            assert abs(frame[name].mean() - mean) <= ERRORS * math.hypot(error, frame[name].sem()), name


@every_table
def test_a_replay_ends_in_the_scores_of_its_row(game, players):
    frame = balance.simulate(game, players=players, games=5, seed=11)
    told = balance.replay(frame, 4)
    assert list(told.scores) == list(frame.filter(regex=r"^score(_\d+)?$").loc[4])
    assert len(told) > 0 and all(step.text for step in told.steps)


@pytest.mark.parametrize(("game", "players"), [case(*table) for table in TABLES if not load_game(table[0]).cooperative])
def test_win_shares_add_up_to_one_and_go_to_the_best_score(game, players):
    frame = balance.simulate(game, players=players, games=500)
    wins, scores = (frame[[f"{what}_{seat + 1}" for seat in range(players)]].to_numpy() for what in ("win", "score"))
    finished = frame["finished"].to_numpy()
    teams = frame.filter(regex=r"^team_\d+$").to_numpy()
    partners = (teams[:, :, None] == teams[:, None, :]).sum(axis=2) if teams.size else 1  # each gets the side's share
    np.testing.assert_allclose((wins / partners)[finished].sum(axis=1), 1)
    assert np.isnan(wins[~finished]).all()
    assert (scores == scores.max(axis=1, keepdims=True))[wins > 0].all()


@every_game
def test_estimate_equals_the_summary_of_simulate(game):
    run = {"players": load_game(game).players[::-1], "games": 1100, "feel": True, "bots": "random"}
    pd.testing.assert_frame_equal(balance.estimate(game, **run), balance.summary(balance.simulate(game, **run)))


@pytest.mark.parametrize("game", GAMES)
def test_changing_a_parameter_the_bots_or_the_players_never_recompiles(game, monkeypatch):
    loaded = load_game(game)
    balance.simulate(game, games=1)
    monkeypatch.setattr(programs, "_fetch_or_build", lambda *_: pytest.fail("Another program was asked for."))
    for players in loaded.players:
        for bots in lineups(game, players):
            balance.simulate(game, games=1, players=players, bots=bots, feel=True)
    for name, parameter in loaded.parameters.items():
        values = [parameter.default_for(loaded.default_players), *parameter.alternatives(loaded.default_players)]
        tried = Plan.of(game, {})
        valid = [value for value in values if is_valid(tried.changed({name: value}))]
        for value in valid:
            balance.simulate(game, games=1, rules={name: value})


def is_valid(plan):
    try:
        plan.run(plan.players[0], games=1)
    except balance.BalanceError:
        return False
    return True
