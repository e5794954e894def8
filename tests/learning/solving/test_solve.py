"""Exact values, against known ones and against slow, obvious twins."""

import math
import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np
import pytest

import balance
from balance.learning.solving import walker
from balance.learning.solving.solution import find_solution, solution_of
from balance.learning.solving.walker import Refusal
from balance.runs.progress import reported_to
from balance.runs.spec import Plan
from balance.runs.workers import Cancelled, cancelled_by
from sims.engine.contract.loading import define_game
from tests.chance import ERRORS
from tests.everyday.writing import script_of
from tests.learning.solving.games import maze
from tests.learning.solving.toys import run_of, toy

STAIRS = """
import sims
PLAYERS = 1
class State(sims.State):
    steps: list[int]
@sims.script
def game(state, rules, rng):
    while len(state.steps) < 400 and (yield sims.ask(0, [True, False])):
        state.steps.append(len(state.steps))
def score(state, rules, seat):
    return len(state.steps)
"""


def shares(name, players=None, **rules):
    return list(balance.solve(toy(name), players=players, rules=rules)["win_share"])


def test_tic_tac_toe_is_a_draw_of_5478_positions():
    frame = balance.solve("tic_tac_toe")
    assert list(frame.columns) == ["players", "seat", "win_share", "positions"]
    assert frame.values.tolist() == [[2, 1, 0.5, 5478], [2, 2, 0.5, 5478]]


def test_seat_1_of_pig_wins_its_known_share():
    assert shares("pig") == pytest.approx([0.5306, 0.4694], abs=5e-5)


def test_nim_is_lost_by_the_starter_exactly_when_the_heaps_are_equal():
    for left, right in [(5, 5), (5, 6), (0, 3), (12, 12)]:
        assert shares("heaps", left=left, right=right) == ([0, 1] if left == right else [1, 0])


def test_a_counter_that_play_never_reads_adds_no_positions():
    # Of 4 x 4 heaps and 2 seats, only one seat can meet heaps that each lack at most one stone.
    assert balance.solve(toy("heaps"), rules={"left": 3, "right": 3})["positions"][0] == 2 * 16 - 4


def sure_of(slippery, side, sides=2, plans=16):
    """Each maze's value, worked back from the move limit."""
    slips, leads_to = maze.SLIPS[:plans] * slippery, maze.LEADS_TO[:plans]
    values = np.tile([0.0] * maze.ROOMS + [1 - paid if side else paid for paid in maze.PAYS], (plans, 1))
    for made in reversed(range(10_000)):
        after = values[np.arange(plans)[:, None, None, None], leads_to]
        doors = (1 - slips) * after[..., 0] + slips * after[..., 1]
        values[:, : maze.ROOMS] = (np.maximum if made % sides == side else np.minimum)(doors[..., 0], doors[..., 1])
    return values[:, 0]


@pytest.mark.parametrize("slippery", [False, True])
def test_values_with_cycles_and_chance_agree_with_plain_backward_induction(slippery):
    for plan, expected in enumerate(zip(sure_of(slippery, 0), sure_of(slippery, 1), strict=True)):
        run = run_of("maze", plan=plan, slippery=slippery)
        assert solution_of(run.game, run.rules).sure_of == pytest.approx(expected, abs=1e-8), plan


def test_a_table_of_perfect_wins_what_solve_says_and_an_unfinished_game_is_nobodys():
    games, odds, stalled = 300, math.log(2e5), 0
    for plan in range(16):
        solved = balance.solve(toy("maze"), rules={"plan": plan})
        played = balance.simulate(toy("maze"), rules={"plan": plan}, bots="perfect", games=games)
        for seat, share in zip(solved["seat"], solved["win_share"], strict=True):
            # Bernstein's bound, which holds for rare results too.
            error = math.sqrt(2 * share * (1 - share) * odds / games) + 2 * odds / (3 * games)
            assert abs(played[f"win_{seat}"].fillna(0).mean() - share) <= error, plan
        stalled += "unfinished" in solved
        assert solved["win_share"].sum() + solved.get("unfinished", [0])[0] == pytest.approx(1)
    assert 0 < stalled < 16


def test_teammates_share_their_sides_value():
    for plan in range(4):
        assert shares("maze", 4, plan=plan) == pytest.approx(shares("maze", 2, plan=plan) * 2, abs=1e-8)


def test_without_room_to_play_out_a_stall_the_shares_are_those_that_are_sure(monkeypatch):
    rules = next(
        each for plan in range(16) if "unfinished" in balance.solve(toy("maze"), rules=(each := {"plan": plan}))
    )
    run = Plan.of(toy("maze"), {"rules": rules}).run(2, 1)
    monkeypatch.setattr("balance.learning.solving.walker.MOST_BYTES", 1)
    with pytest.warns(UserWarning, match="only what each side is sure of"):
        solved = balance.solve(toy("maze"), rules=rules)
    assert tuple(solved["win_share"]) == solution_of(run.game, run.rules).sure_of


def test_one_side_plays_for_its_score_and_never_stalls_to_dodge_a_negative_one():
    best = sure_of(True, 0, sides=1, plans=4)[3]
    frame = balance.solve(toy("maze"), players=1, rules={"plan": 3, "toll": 2})
    assert frame["score"][0] == pytest.approx(best - 2) and np.isnan(frame["win_share"][0])
    played = balance.simulate(toy("maze"), players=1, rules={"plan": 3, "toll": 2}, bots="perfect", games=50)
    assert played["finished"].all()


@cache
def red_or_black(red, black):
    """What the right to stop is worth, with a point for each red card and a point off for each black."""
    drawn = (red and red * (1 + red_or_black(red - 1, black))) + (black and black * (red_or_black(red, black - 1) - 1))
    return max(0, drawn / max(red + black, 1))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["stall", "stall_script"])
@pytest.mark.parametrize(
    ("stall", "column", "expected"),
    [
        ("dice", "score", 4.25),
        ("deck", "score", red_or_black(3, 3)),
        ("shuffle", "win_share", 9 / 24),
        ("sixes", "score", 1 / 5),
        ("coin", "win_share", 0.27),
        ("choice", "score", 3),
    ],
)
def test_each_kind_of_chance_is_listed(game, stall, column, expected):
    assert balance.solve(toy(game), rules={"stall": stall})[column][0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
def test_neither_a_decks_order_nor_a_scripts_log_makes_a_new_position():
    # 4 x 4 counts of cards left, with a stop or without, but for the empty deck. A script ends in 7 scores.
    counts = [balance.solve(toy(game), rules={"stall": "deck"})["positions"][0] for game in ("stall", "stall_script")]
    assert counts == [2 * 16 - 1, 15 + 7]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["stall", "stall_script"])
def test_a_continuous_draw_is_refused_with_its_remedy(game):
    with pytest.raises(balance.BalanceError, match=r"write rng\.chance\(p\)"):
        balance.solve(toy(game), rules={"stall": "spinner"})


@pytest.mark.slow
def test_chance_with_too_many_outcomes_is_refused():
    with pytest.raises(balance.BalanceError, match="more than 4 million ways"):
        balance.solve(toy("stall"), rules={"stall": "bucket"})


@pytest.mark.slow
def test_a_fault_in_the_game_is_told_at_its_line():
    with pytest.raises(balance.GameError, match=r"line \d+:\s+state.points = PRIZES"):
        balance.solve(toy("stall"), rules={"stall": "broken"})


def test_three_sides_are_refused():
    with pytest.raises(balance.BalanceError, match="for 3 players: it has 3 sides"):
        balance.simulate("pig", players=3, bots="perfect")


def test_a_redeal_hook_refuses_only_the_rules_that_hide_something():
    assert shares("catrina", size=3, komi=0.5) == [0, 1]
    with pytest.raises(balance.BalanceError, match="can't see everything"):
        shares("catrina", size=3, face_down=True)


def test_a_large_game_is_refused_from_a_sample_with_a_true_bound():
    run, walked = run_of("catrina"), []
    with pytest.raises(Refusal) as refusal:
        find_solution(run.game, run.rules, tell=lambda positions, work: walked.append(positions))
    every_board = sum(math.comb(24, placed) * math.comb(placed, placed // 2) for placed in range(25))
    assert walked[-1] < 200_000 and walker.MOST_POSITIONS < refusal.value.positions < every_board
    with pytest.raises(balance.BalanceError, match=r"at least [\d,]{10,} positions, and the limit is 20,000,000"):
        balance.solve("catrina")


def test_the_limit_on_positions_is_exact():
    run = run_of("tic_tac_toe")
    assert find_solution(run.game, run.rules, limit=5478).positions == 5478
    with pytest.raises(Refusal):
        find_solution(run.game, run.rules, limit=5477)


def test_a_game_that_would_pass_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(walker, "MOST_BYTES", 10**6)
    with pytest.raises(balance.BalanceError, match="don't fit in 2 GB"):
        shares("pig", target=61)


def test_solving_reports_progress_and_can_be_called_off(monkeypatch):
    monkeypatch.setattr("balance.runs.progress.DELAY", 0)
    stop = threading.Event()
    with (
        cancelled_by(stop),
        reported_to(lambda done, words: "Solving" in words and stop.set()),
        pytest.raises(Cancelled),
    ):
        shares("pig", target=60)
    assert 0.5 < shares("pig", target=60)[0] < 0.6


def test_perfect_never_loses_and_varies_its_play():
    frame = balance.simulate("tic_tac_toe", bots=["random", "perfect"], games=2000)
    assert frame["win_2"].min() == 0.5 and frame["win_2"].max() == 1
    assert len({balance.start("tic_tac_toe", seed=seed).ask("perfect") for seed in range(30)}) > 1


def test_perfect_takes_the_quickest_win():
    position = balance.start("tic_tac_toe").play(0).play(1).play(4).play(2)  # 3 and 6 win too, later
    assert position.ask("perfect") == 8


def test_perfect_says_so_when_play_cannot_reach_a_position():
    with pytest.raises(balance.BalanceError, match="play can reach"):
        balance.start("tic_tac_toe").replace(board=[[1, 1, 0], [1, 1, 0], [0, 0, 0]]).ask("perfect")


@pytest.mark.slow
def test_perfect_plays_a_script():
    frame = balance.simulate(toy("stall_script"), rules={"stall": "deck"}, bots="perfect", games=4000)
    assert frame["score_1"].mean() == pytest.approx(red_or_black(3, 3), abs=ERRORS * frame["score_1"].sem())


def test_solve_takes_no_other_bot():
    with pytest.raises(balance.BalanceError, match="takes no bots"):
        balance.solve("tic_tac_toe", bots="mcts:10")


CLIMB = """
import sims
PLAYERS = 2
MOVE_LIMIT = {limit}
class Rules(sims.Rules):
    top: int = sims.printed(3, low=1, high=50, doc="Rungs")
    floor: bool = sims.printed(True, doc="Whether the ladder has a foot")
class State(sims.State):
    rung: int
def turn(state, rules):
    return sims.OVER if state.rung == rules.top else state.rung % 2
def moves(state, rules, legal):
    legal.add(0)
def play(state, rules, move, rng):
    state.rung += 1 if rng.chance(0.5) else 0 if rules.floor else -1
def score(state, rules, seat):
    return seat == 0
@sims.bot
def perfect(state, rules, legal, rng):
    return 0
"""


@pytest.mark.slow
def test_a_move_limit_that_matters_is_kept_and_a_games_own_perfect_wins(monkeypatch):
    monkeypatch.setattr(walker, "MOST_BYTES", 10**7)  # with no foot, only the limit ends the ladder
    game = define_game("climb", CLIMB.format(limit=4))
    assert list(balance.solve(game)["win_share"]) == [5 / 16, 0]  # three heads or more in four tosses
    assert list(balance.solve(game, rules={"top": 2, "floor": False})["win_share"]) == [1 / 4 + 2 / 16, 0]

    assert Plan.of(game, {"bots": "perfect"}).run(2, 1).seated() == ("perfect", "perfect")


@pytest.mark.slow
def test_a_list_may_grow_far_longer_than_in_any_random_game(tmp_path):
    (tmp_path / "stairs.py").write_text(STAIRS)
    assert balance.solve(tmp_path / "stairs.py")["score"][0] == 400


@pytest.mark.slow
def test_a_secret_answer_in_a_script_is_refused():
    secret = script_of(
        "",
        """
        first = yield sims.ask(0, [0, 1], secret=True)
        state.points[int(first == (yield sims.ask(1, [0, 1])))] = 1
        """,
    )
    with pytest.raises(balance.BalanceError, match="can't see everything"):
        balance.solve(secret)


@pytest.mark.slow
def test_perfect_plays_the_same_games_in_another_process():
    run = {"bots": ["perfect", "random"], "games": 500, "rules": {"target": 20}}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert balance.simulate("pig", executor=executor, **run).equals(balance.simulate("pig", **run))
