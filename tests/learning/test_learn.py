import io
import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import balance
from balance import BalanceError
from balance.cli import main
from balance.learning import training
from balance.learning.budget import EFFORTS
from sims.engine import checked_play
from sims.engine.runtime.routes import Route
from tests.chance import ERRORS

GAMES = Path(__file__).with_name("games")
SAMPLE = Path(__file__).with_name("samples") / "pig_format_1.bot"
pytestmark = [pytest.mark.xdist_group("learning"), pytest.mark.filterwarnings("ignore:The learned bot may be weak")]


def share(game, bots, games, seat=1):
    return balance.simulate(game, bots=bots, games=games)[f"win_{seat}"].fillna(0).mean()


def doubt(games):
    """A share's standard deviation is at most a half."""
    return ERRORS * 0.5 / math.sqrt(games)


@pytest.fixture(scope="module")
def pig(small_efforts):
    return balance.learn("pig", "standard")


def test_self_play_beats_random_players_from_the_worse_seat(pig):
    assert share("pig", ["random", pig], 2000, seat=2) > 0.9
    assert "It beats random." in pig.notes


def test_history_follows_the_training_and_the_strategy_is_short(pig):
    against_random = pig.history[pig.history["opponent"] == "random"]
    assert len(against_random) == 4 and against_random["trained"].is_monotonic_increasing
    assert 1 <= len(pig.strategy) <= 5


def test_a_seed_gives_the_same_bot_on_any_workers():
    one, two, other = (balance.learn("pig", "quick", workers=n, seed=seed) for n, seed in ((1, 0), (2, 0), (2, 1)))
    assert one.name == two.name != other.name


def test_training_on_keeps_what_was_learned(pig, monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", 1e-4)  # a few batches, from which a new bot learns next to nothing
    assert share("pig", [balance.learn("pig", "quick", bots=pig), "random"], 1000) > 0.9
    assert share("pig", [balance.learn("pig", "quick"), "random"], 1000) < 0.9


def test_a_saved_bot_plays_the_same_games_and_holds_no_pickle(pig, tmp_path):
    path = pig.save(tmp_path / "my bot")
    frame = balance.simulate("pig", bots=str(path), games=50)
    assert frame.equals(balance.simulate("pig", bots=pig, games=50))
    assert all(part.dtype != object for part in np.load(path, allow_pickle=False).values())
    assert "(learned)" in balance.replay(frame, 3).title


@pytest.mark.parametrize("game, version", [("pig", 1), ("tic_tac_toe", 2)])
def test_a_bot_of_each_format_plays_as_it_did(game, version):
    sample = SAMPLE.with_name(f"{game}_format_{version}.bot")
    frame = balance.simulate(game, bots=[sample, "random"], games=200)
    assert [frame["length"].sum(), frame["score_1"].sum()] == json.loads(sample.with_suffix(".json").read_text())


@pytest.mark.parametrize("crippled", ["BY_LATE_RESULTS", "BY_TRIALS"])
def test_of_two_ways_to_learn_the_one_that_works_is_kept(crippled, monkeypatch):
    monkeypatch.setattr(training, crippled, getattr(training, crippled)._replace(rate=0.0))
    bot = balance.learn("pig", "quick")
    assert bot.brains[2].sees_changes == (crippled == "BY_TRIALS")
    assert share("pig", [bot, "random"], 1000) > 0.5 + 3 * doubt(1000)


def test_a_bot_is_refused_by_another_game_or_player_count(pig):
    with pytest.raises(BalanceError, match="made for Pig, and doesn't fit Tic-tac-toe"):
        balance.simulate("tic_tac_toe", bots=pig)
    with pytest.raises(BalanceError, match="players=3"):
        balance.simulate("pig", bots=pig, players=3, games=5)


def rewritten(**changes):
    content = io.BytesIO()
    np.savez(content, **dict(np.load(SAMPLE)) | changes)
    return content.getvalue()


@pytest.mark.parametrize(
    "content, words",
    [
        (lambda: b"", "not a saved bot"),
        (lambda: SAMPLE.read_bytes()[:-999], "damaged"),
        (lambda: pickle.dumps({}), "not a saved bot"),
        (lambda: rewritten(weights_2=np.zeros((3, 64), np.float32)), "damaged"),
        (lambda: rewritten(weights_2=np.array([print], object)), "damaged"),
        (lambda: rewritten(about=np.frombuffer(b'{"format": 99}', np.uint8)), "Upgrade"),
    ],
)
def test_a_file_that_is_no_sound_bot_is_named(content, words, tmp_path):
    (tmp_path / "x.bot").write_bytes(content())
    with pytest.raises(BalanceError, match=words):
        balance.simulate("pig", bots=tmp_path / "x.bot", games=1)


def test_the_name_learned_trains_once_for_each_set_of_rules(monkeypatch):
    monkeypatch.setitem(EFFORTS, "standard", 0.1)
    first = balance.simulate("pig", bots="learned", games=30, rules={"target": 31})
    monkeypatch.setattr("balance.learning.learn.train", lambda *_: pytest.fail("It trained again."))
    assert balance.simulate("pig", bots="learned", games=30, rules={"target": 31}).equals(first)
    with pytest.raises(pytest.fail.Exception):
        balance.simulate("pig", bots="learned", games=30, rules={"target": 32})


def test_the_command_saves_a_bot_that_the_next_command_plays(tmp_path, capsys):
    assert not main(["learn", "pig", "--effort", "quick", "--save", str(tmp_path / "p.bot")])
    assert not main(["estimate", "pig", "--bots", f"{tmp_path / 'p.bot'},random", "--games", "50"])
    assert "Played by learned, random bots" in capsys.readouterr().out


@pytest.mark.slow
def test_search_with_a_learned_evaluator_beats_search_with_playouts(pig):
    assert share("pig", ["mcts:20", pig.with_search(20)], 200, seat=2) > 0.5 + doubt(200)


@pytest.mark.slow
def test_a_bot_that_looks_ahead_never_loses_tic_tac_toe_and_varies_its_games(monkeypatch):
    monkeypatch.setitem(EFFORTS, "standard", 3)  # with less, it is hurried into looking too little ahead
    bot = balance.learn("tic_tac_toe", "standard")
    assert (balance.simulate("tic_tac_toe", bots=["perfect", bot], games=100)["win_2"] == 0.5).all()
    frame = balance.simulate("tic_tac_toe", bots=bot, games=8)
    assert len({balance.replay(frame, game).end for game in range(8)}) > 1


@pytest.mark.slow
def test_a_bot_cannot_learn_what_its_seat_does_not_see():
    bot = balance.learn(GAMES / "pebbles.py", "quick")
    frame = balance.simulate(GAMES / "pebbles.py", bots=bot, games=4000)
    assert frame[["score_1", "score_2"]].mean().max() < 0.25 + doubt(4000)


@pytest.mark.slow
@pytest.mark.parametrize("game, value", [("bluff", 0.5 - 1 / 72), ("duel", 0.5)])
def test_a_bot_mixes_so_that_a_best_answer_gains_little(game, value, monkeypatch):
    monkeypatch.setitem(EFFORTS, "standard", 3)
    bot = balance.learn(GAMES / f"{game}.py")
    found = balance.find_exploits(GAMES / f"{game}.py", bot, "quick", games=100_000)
    assert (found["win_share"] - [value, 1 - value] < 0.03 + doubt(100_000)).all()


@pytest.mark.slow
def test_a_cooperative_script_is_learned_compiled_and_interpreted(monkeypatch, tmp_path):
    game = GAMES / "doors.py"
    bot = balance.learn(game, "standard")
    compiled = balance.simulate(game, bots=bot, games=40)
    assert compiled["score"].mean() > 2.8  # of 3, where guessing gets 1.5
    monkeypatch.setattr(checked_play, "route_of", lambda game: Route(game, None))
    assert balance.simulate(game, bots=bot, games=40).equals(compiled)
    monkeypatch.setitem(EFFORTS, "standard", 4)
    game = tmp_path / "doors.py"  # another game, whose costs weren't counted as compiled
    game.write_text((GAMES / "doors.py").read_text() + "# interpreted\n")
    assert balance.simulate(game, bots=balance.learn(game), games=100)["score"].mean() > 1.5 + 3 * doubt(300)


def test_a_game_without_decisions_has_nothing_to_learn():
    with pytest.raises(BalanceError, match="no decisions"):
        balance.learn("big_bazar")
