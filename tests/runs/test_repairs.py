import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import balance
from balance import BalanceError
from balance.runs.chunks import batch_of
from balance.runs.remote import tasks
from balance.runs.spec import Plan
from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import define_game, load_game
from sims.engine.runtime.batches import play_interpreted

# Whoever takes the first prize gets the best one, so the first place always wins.
GRAB = """
import sims
PLAYERS = (2, 3)
class State(sims.State):
    taken: int
    made: int
    points: sims.PerSeat[int]
class Columns(sims.Columns):
    haul: sims.PerSeat[int] = sims.column("Points taken")
def turn(state, rules):
    return sims.OVER if state.made == 6 else state.made % rules.players
def moves(state, rules, legal):
    for prize in range(6, 0, -1):
        if not state.taken >> prize & 1:
            legal.add(prize)
def play(state, rules, move, rng):
    state.points[state.made % rules.players] += move
    state.taken |= 1 << move
    state.made += 1
def score(state, rules, seat):
    return state.points[seat]
def columns(state, rules, row):
    for seat in range(rules.players):
        row.haul[seat] = state.points[seat]
def heuristic(state, rules, legal, rng):
    return legal[0]
"""
SCRIPT = """
import sims
PLAYERS = (2, 3)
class State(sims.State):
    points: sims.PerSeat[int]
@sims.script
def game(state, rules, rng):
    prizes = [6, 5, 4, 3, 2, 1]
    for made in range(6):
        prize = yield sims.ask(made % rules.players, prizes, "prize")
        prizes.remove(prize)
        state.points[made % rules.players] += prize
def score(state, rules, seat):
    return state.points[seat]
def heuristic(state, rules, legal, rng):
    return legal[0]
"""
ALL = {"extra_points_2": 1.5, "ties_to_later_seat": True, "swap_rule": True, "random_first_moves": 1, "turn_limit": 4}


@pytest.fixture(scope="module", params=["hooks", "script"])
def game(request):
    return define_game(f"grab_{request.param}", GRAB if request.param == "hooks" else SCRIPT)


def run_of(game, rules, bots="heuristic", players=2, games=1):
    return Plan.of(game, {"rules": rules, "bots": bots}).run(players, games)


def played(game, rules, **options):
    run = run_of(game, rules, **options)
    lines = play_interpreted(run.game, batch_of(run, 0, run.games))
    return pd.DataFrame(dict(zip((line.name for line in run.outputs), lines, strict=True)))


def ends(game, rules, *columns, **options):
    return played(game, rules, **options).loc[0, list(columns)].tolist()


def test_extra_points_count_toward_the_score_and_the_win(game):
    assert ends(game, {}, "score_1", "score_2", "win_2") == [12, 9, 0]
    assert ends(game, {"extra_points_2": 3.5}, "score_1", "score_2", "win_2") == [12, 12.5, 1]


def test_a_tie_goes_to_the_latest_of_the_tied_seats(game):
    level = {"extra_points": [0, 2, 0]}
    assert ends(game, level, "win_1", "win_2", "win_3", players=3) == [0.5, 0.5, 0]
    assert ends(game, level | {"ties_to_later_seat": True}, "win_1", "win_2", "win_3", players=3) == [0, 1, 0]


def test_a_games_own_bot_swaps_only_into_the_place_that_wins(game):
    assert ends(game, {"swap_rule": True}, "score_1", "score_2", "length") == [9, 12, 7]
    assert ends(game, {"swap_rule": True, "extra_points_2": 4}, "score_1", "score_2") == [12, 13]


def test_a_seats_own_columns_follow_it_through_a_swap():
    assert ends(define_game("grab_hooks", GRAB), {"swap_rule": True}, "haul_1", "haul_2") == [9, 12]


def test_random_first_moves_are_no_bots_choice(game):
    games = played(game, {"random_first_moves": 1}, games=60)
    assert set(games["length"]) == {5}
    assert set(games["score_1"]) == {12, 11, 10, 9}  # by the first prize: 6, then 5 or 4, then 3 or 2, then 1


def test_a_turn_limit_ends_the_game_and_scores_it(game):
    assert ends(game, {"turn_limit": 3}, "length", "finished", "score_1", "score_2") == [3, 1, 10, 5]


def test_a_turn_limit_counts_in_the_games_own_unit():
    assert ends("campo4", {"turn_limit": 7, "referees": 0}, "length", "finished", bots="staller") == [7, 1]


def test_a_repair_that_never_bites_changes_no_row(game):
    options = {"bots": "random", "games": 30}
    pd.testing.assert_frame_equal(played(game, {"turn_limit": 100}, **options), played(game, {}, **options))


def test_a_run_without_repairs_plays_the_game_itself():
    pig = load_game("pig")
    assert run_of(pig, {"extra_points": 0, "turn_limit": 0}, "random").game is pig
    assert run_of(pig, {"turn_limit": 9}, "random").game is run_of(pig, {"swap_rule": True}, "random").game is not pig


def test_a_games_own_parameter_wins_over_a_repair():
    own = GRAB + "class Rules(sims.Rules):\n    turn_limit: int = sims.printed(1, low=1, high=3, doc='Unused')\n"
    game = define_game("grab_own", own)
    assert ends(game, {"turn_limit": 2, "extra_points_1": 1}, "length", "score_1") == [6, 13]


def test_repairs_are_listed_only_when_asked_for():
    assert list(balance.parameters("pig")["parameter"]) == ["target"]
    listed = set(balance.parameters("pig", repairs=True)["parameter"])
    assert listed == {"target", *(name.removesuffix("_2") for name in ALL)}


@pytest.mark.parametrize(
    ("name", "rules", "players", "message"),
    [
        ("fiesta", {"extra_points_2": 1}, 4, "needs rivals"),
        ("campo4", {"swap_rule": True}, 2, "nothing hidden"),
        ("big_bazar", {"random_first_moves": 1}, 4, "needs decisions"),
        ("pig", {"swap_rule": True}, 3, "for 2 players, not 3"),
        ("pig", {"extra_points_3": 1}, 2, "names seat 3"),
        ("pig", {"turn_limt": 1}, 2, "Did you mean 'turn_limit'"),
    ],
)
def test_a_repair_that_makes_no_sense_is_refused(name, rules, players, message):
    with pytest.raises(BalanceError, match=message):
        run_of(name, rules, "random", players)


def test_repairs_are_saved_and_read_as_other_rules_are(game, tmp_path):
    path = balance.save_rules(ALL, tmp_path / "house.toml")
    assert run_of(game, path).setting == run_of(game, ALL).setting


def test_a_run_keeps_its_repairs_on_the_way_to_a_worker(tmp_path):
    run = run_of("pig", ALL, "random")
    with (tmp_path / "run").open("w+b") as file:
        tasks._Packer(file, pickle.HIGHEST_PROTOCOL).dump(run)
        file.seek(0)
        arrived = tasks._Unpacker(file).load()
    assert arrived.game is run.game and arrived.rules._turn_limit == 4


def test_a_person_is_offered_the_swap():
    position = balance.start(define_game("grab_script", SCRIPT), rules={"swap_rule": True}).play(6)
    assert (position.seat, position.options) == (2, ["keep", "swap"])
    assert (position.play("swap").seat, position.play("swap").scores) == (1, (0, 6))


@pytest.mark.slow
def test_compiled_repairs_give_the_rows_of_interpreted_ones(game):
    run = run_of(game, ALL, ["random", "heuristic"], games=40)
    batch = batch_of(run, 0, 40)
    np.testing.assert_array_equal(play_compiled(run.game, batch), play_interpreted(run.game, batch))
    with ThreadPoolExecutor(1) as executor:
        swept = balance.sweep(game, {"extra_points_2": [2, 4]}, bots="heuristic", games=10, executor=executor)
    assert list(swept.loc[swept["measure"] == "win_2", "estimate"]) == [0, 1]
