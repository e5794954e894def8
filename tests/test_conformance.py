"""What holds for every built-in game, at every player count."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import balance
from balance.runs import chunks
from balance.runs.spec import Plan
from sims.engine.checked_play import play_compiled
from sims.engine.compiler import programs
from sims.engine.contract.loading import load_game
from sims.engine.runtime.batches import play_interpreted

GAMES = list(balance.list_games()["game"])
TABLES = [(name, players) for name in GAMES for players in load_game(name).players]
every_table = pytest.mark.parametrize(("game", "players"), TABLES)


def lineups(game, players):
    """Each bot at a whole table; and a small search in the last seat, since interpreted search is slow."""
    loaded = load_game(game)
    searching = [["random"] * (players - 1) + ["mcts:3"]] * loaded.has_decisions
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


@every_table
def test_a_replay_ends_in_the_scores_of_its_row(game, players):
    frame = balance.simulate(game, players=players, games=5, seed=11)
    told = balance.replay(frame, 4)
    assert list(told.scores) == list(frame.filter(regex=r"^score(_\d+)?$").loc[4])
    assert len(told) > 0 and all(step.text for step in told.steps)


@pytest.mark.parametrize(("game", "players"), [table for table in TABLES if not load_game(table[0]).cooperative])
def test_win_shares_add_up_to_one_and_go_to_the_best_score(game, players):
    frame = balance.simulate(game, players=players, games=500)
    wins, scores = (frame[[f"{what}_{seat + 1}" for seat in range(players)]].to_numpy() for what in ("win", "score"))
    finished = frame["finished"].to_numpy()
    np.testing.assert_allclose(wins[finished].sum(axis=1), 1)
    assert np.isnan(wins[~finished]).all()
    assert (scores == scores.max(axis=1, keepdims=True))[wins > 0].all()


@pytest.mark.parametrize("game", GAMES)
def test_estimate_equals_the_summary_of_simulate(game):
    run = {"players": load_game(game).players[::-1], "games": 1100, "feel": True, "bots": "random"}
    pd.testing.assert_frame_equal(balance.estimate(game, **run), balance.summary(balance.simulate(game, **run)))


@pytest.mark.parametrize("game", GAMES)
def test_changing_a_parameter_the_bots_or_the_players_never_recompiles(game, monkeypatch):
    loaded = load_game(game)
    balance.simulate(game, games=1)
    monkeypatch.setattr(programs.disk, "fetch", lambda key: pytest.fail("Another program was asked for."))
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
