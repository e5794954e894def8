"""What can't be compiled still plays, with one warning."""

import warnings

import pandas as pd
import pytest

import balance
from balance.runs import workers
from balance.runs.cost import DEFAULT_GAMES
from balance.runs.spec import Plan
from sims.engine.checked_play import is_interpreted
from sims.engine.runtime import routes
from sims.engine.runtime.pace import compiled_gain
from tests.chance import is_near
from tests.everyday.writing import game_of, rows, script_of

HOOKS = """
from fractions import Fraction
PLAYERS = 2
class State(sims.State):
    points: sims.PerSeat[int]
    made: int
def turn(state, rules):
    return state.made if state.made < 2 else sims.OVER
def moves(state, rules, legal):
    for move in {moves}:
        legal.add(move)
def play(state, rules, move, rng):
    state.points[state.made] += {gain}
    state.made += 1
def score(state, rules, seat):
    return state.points[seat]
"""
TURNS = "for seat in range(2):\n    yield sims.ask(seat, [0, 1])\n"
SCRIPT = """
for seat in range(2):
    take = yield sims.ask(seat, [1, 2], "take")
    state.points[seat] += int(Fraction(take * rng.roll(6), 2))
"""


def slow_script(comment=""):
    return script_of("", SCRIPT, top=f"from fractions import Fraction\n# {comment}")


def test_hooks_that_cant_be_compiled_play_with_one_warning():
    game = game_of(HOOKS.format(moves="range(2)", gain="int(Fraction(move * 4, 2))"))
    with pytest.warns(UserWarning, match=r"(?s)line \d+:\n    state.points.*Fraction.*about [\d,]+ times") as caught:
        frames = [balance.simulate(game, games=200, seed=seed) for seed in range(2)]
    assert len(caught) == 1 and is_near((frames[0]["score_1"] == 2).mean(), 0.5, 200)
    assert set(balance.simulate(game, games=3, bots="mcts:20")["score_2"]) == {2}
    assert Plan.of(game, {"bots": "mcts:1000"}).runs()[0].games < 1000


def test_a_script_that_cant_be_compiled_plays_with_one_warning():
    game = slow_script("warns")
    with pytest.warns(UserWarning, match=r"(?s)line \d+:\n    state.points.*Fraction.*about [\d,]+ times") as caught:
        frames = [balance.simulate(game, games=20, bots=bots) for bots in ("random", "mcts:5")]
    assert len(caught) == 1 and all(frame["finished"].all() for frame in frames)


def test_the_gain_that_the_warning_names_is_less_for_a_game_whose_own_lines_take_the_time():
    busy = script_of("", f"{TURNS}    for _ in range(200):\n        state.points[0] += 1")
    assert 40 <= compiled_gain(busy) <= 100 < 500 <= compiled_gain(slow_script())
    assert compiled_gain(script_of("", f"{TURNS}state.points[2] = 1")) is None


def test_hooks_over_numbers_with_a_dict_and_a_key_are_compiled():
    gain = "max({'low': 1, 'high': 2 * move}.items(), key=lambda each: each[1])[1]"
    game = game_of(HOOKS.format(moves="range(2)", gain=gain))
    with warnings.catch_warnings(action="error"):
        assert set(balance.simulate(game, games=50)["score_1"]) == {1, 2}
    assert not is_interpreted(game) and balance.start(game).play(1).scores == (2, 0)


def test_a_rare_game_that_compiled_play_cant_follow_is_played_as_written():
    game = script_of("", f"{TURNS}state.points[0] = (rng.roll(9) ** (30 if rng.below(40) == 7 else 1)) % 1000")
    with pytest.warns(UserWarning, match="those games are played in plain Python") as caught:
        frame = balance.simulate(game, games=300)
    assert len(caught) == 1 and not is_interpreted(game) and frame["score_1"].max() > 9
    assert list(frame["score_1"]) == list(rows(game, games=300)["score_1"])


def test_a_rare_fault_in_compiled_play_is_told_at_its_line():
    game = script_of("", f"{TURNS}state.points[0] = [1][rng.below(2000) == 7]")
    with pytest.raises(balance.GameError, match=r"(?s)state.points\[0\] = .*IndexError.*in game \d+ of seed 0"):
        balance.simulate(game, games=50_000)


def test_compiled_play_follows_a_change_to_a_table():
    game = script_of("", f"{TURNS}state.points[0] = PRIZES['large']", top="PRIZES = {'small': 1, 'large': 2}")
    scores = [balance.simulate(game, games=1, rules={"PRIZES.large.value": n})["score_1"].item() for n in (2, 9)]
    assert scores == [2, 9] and not is_interpreted(game)


@pytest.mark.slow
def test_a_list_grows_as_long_as_it_must():
    fill = "state.pile = list(range(20_000 if rng.below(40) == 7 else 3))"
    body = f"{TURNS}{fill}\n{TURNS}state.points[0] = len(state.pile)"
    game = script_of("pile: list[int]", body)
    with warnings.catch_warnings(action="error"):
        assert set(balance.simulate(game, games=300)["score_1"]) == {3, 20_000}


def test_a_compiled_game_that_departs_from_the_file_is_never_used(monkeypatch):
    game, compiled = script_of("", f"{TURNS}state.points[0] = 77"), routes.run_program

    def faulty(*given):
        lines, job = compiled(*given)
        return lines + 1, job

    monkeypatch.setattr(routes, "run_program", faulty)
    with pytest.warns(UserWarning, match="goes another way than the file says"):
        assert set(balance.simulate(game, games=5)["score_1"]) == {77}


@pytest.mark.filterwarnings("ignore:(?s).*plain Python")
def test_hooks_over_numbers_may_offer_text_and_tuples():
    game = game_of(HOOKS.format(moves="[('add', 3), None]", gain="int(Fraction(move[1])) if move else 0"))
    assert balance.start(game).options == [("add", 3), None]
    assert balance.start(game).play(("add", 3)).scores == (3, 0)
    assert "Seat 1 plays add, 3" in str(balance.replay(balance.simulate(game, games=1, bots="mcts:30"), 0))


@pytest.mark.filterwarnings("ignore:(?s).*plain Python")
def test_interpreted_games_are_fewer_by_default():
    game = script_of(
        "", "for _ in range(500):\n    yield sims.ask(0, [Fraction(1)])", top="from fractions import Fraction"
    )
    assert is_interpreted(game) and 100 <= Plan.of(game, {}).runs()[0].games < DEFAULT_GAMES / 10


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:(?s).*plain Python")
def test_a_long_interpreted_run_moves_to_processes_and_gives_the_same_games(monkeypatch):
    game, pools = slow_script(), []
    alone = balance.simulate(game, games=300, workers=1)
    start = workers.process_pool
    monkeypatch.setattr(workers, "WORTH_PROCESSES", 0)
    monkeypatch.setattr(workers, "process_pool", lambda *given: pools.append(start(*given)) or pools[-1])
    pd.testing.assert_frame_equal(balance.simulate(game, games=300, workers=2), alone)
    assert len(pools) == 1


@pytest.mark.filterwarnings("ignore:(?s).*plain Python")
def test_an_interpreted_game_is_recorded_and_swept(tmp_path):
    top = "from fractions import Fraction\nPRIZES = {'small': 1, 'large': 2}"
    game = script_of("", "state.points[:] = int(Fraction(PRIZES[(yield sims.ask(1, PRIZES))])), 5", top=top)
    balance.record(game, tmp_path / "run", games=50)
    assert balance.load(tmp_path / "run")["score_1"].equals(balance.simulate(game, games=50)["score_1"])
    swept = balance.sweep(game, {"PRIZES.large.value": [1, 9]}, games=200, measures=["score_1"])
    swept = swept[swept["measure"] == "score_1"]
    assert swept["estimate"].iloc[0] == 1 and is_near((swept["estimate"].iloc[1] - 1) / 8, 0.5, 200)


@pytest.mark.parametrize(
    ("field", "line", "said"),
    [
        ("last: deque[int] = deque(maxlen=2)", "state.last.append(1)", "A deque with a maxlen"),
        ("", "state.points[0] = len(deque([1, 2, 3], maxlen=2))", "A deque with a maxlen"),
        ("", "state.points[0] = int(statistics.mean([rng.uniform(), 4]))", "statistics.mean of fractions"),
        ("", "state.points[0] = int(np.argmax([1, rng.roll()]))", "This NumPy function"),
    ],
)
def test_the_warning_names_what_the_designer_wrote(field, line, said):
    top = "import statistics\nfrom collections import deque\nimport numpy as np"
    with pytest.warns(UserWarning, match=f"{said} can't be compiled"):
        balance.simulate(script_of(field, f"{TURNS}{line}", top=top), games=2)
