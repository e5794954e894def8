"""OpenSpiel on its fastest paths, all inside C++; and its tree search against ours."""

import math
import random
import statistics
from pathlib import Path

import pyspiel

from benchmarks.measuring import Contender, Sample, timed
from sims.engine.checked_play import trace_moves
from sims.engine.contract.loading import load_game
from sims.engine.runtime.jobs import Batch
from sims.games.connect_four import STRIDE

CONNECT_FOUR = pyspiel.load_game("connect_four")
MIDGAME = Path(__file__).with_name("connect_four_midgame.py")
EXPLORATION = math.sqrt(2)  # UCT's usual constant for results from -1 to 1, and the same as ours on that scale
MEMORY_MB = 1000


def _searcher(game, simulations: int, seed: int, rollouts: int = 1, solver: bool = False):
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(game, evaluator, EXPLORATION, simulations, MEMORY_MB, solver, seed, False)


def _mean_of_rollouts(game, state, rollouts: int, seed: int) -> float:
    """The mover's mean result. Python can reach the C++ rollouts only as a search of one simulation."""
    return _searcher(game, 1, seed, rollouts).mcts_search(state).total_reward


def random_connect_four(games: int) -> Contender:
    def sample(seed: int) -> Sample:
        mean, seconds = timed(lambda: _mean_of_rollouts(CONNECT_FOUR, CONNECT_FOUR.new_initial_state(), games, seed))
        return Sample(games / seconds, {"first's share": (mean + 1) / 2}, games)

    return sample


def random_crazy_eights(deals: int, rollouts: int, players: int) -> Contender:
    """Actions a second, those of chance too. The deal is left out of both the time and the count."""
    game, rng = pyspiel.load_game("crazy_eights", {"players": players}), random.Random(0)
    starts, lengths = [], []
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]
    for _ in range(deals):
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        starts.append(state)
        for _ in range(20):  # rollouts don't tell their length, so it is measured on other games from the same deals
            pyspiel.evaluate_bots(end := state.clone(), bots, rng.getrandbits(31))
            lengths.append(len(end.history()) - len(state.history()))

    def sample(seed: int) -> Sample:
        _, seconds = timed(lambda: [_mean_of_rollouts(game, state, rollouts, seed) for state in starts])
        return Sample(deals * rollouts * statistics.fmean(lengths) / seconds)

    return sample


def _choices(columns: list[int]) -> int:
    """The moves of a whole game that weren't forced. Neither program searches the others."""
    state, choices = CONNECT_FOUR.new_initial_state(), 0
    for column in columns:
        choices += len(state.legal_actions()) > 1
        state.apply_action(column)
    if not state.is_terminal():
        raise RuntimeError("This game is not over by OpenSpiel's rules.")
    return choices


def uct_connect_four(games: int, simulations: int) -> Contender:
    """Simulations a second over whole games. Without the solver, every choice takes all its simulations."""

    def sample(seed: int) -> Sample:
        bots = [_searcher(CONNECT_FOUR, simulations, 2 * seed + seat) for seat in range(2)]
        states = [CONNECT_FOUR.new_initial_state() for _ in range(games)]
        _, seconds = timed(lambda: [pyspiel.evaluate_bots(state, bots, seed) for state in states])
        return Sample(sum(_choices(state.history()) for state in states) * simulations / seconds)

    return sample


def our_results(games: int, simulations: int, solver: bool) -> list[float]:
    """Our search's share of each game against OpenSpiel's, going first in every other one. OpenSpiel referees."""
    midgame, results = load_game(MIDGAME), []
    for number in range(games):
        theirs, our_seat = _searcher(CONNECT_FOUR, simulations, number, solver=solver), number % 2
        state, discs = CONNECT_FOUR.new_initial_state(), [0, 0]
        while not state.is_terminal():
            seat, filled = state.current_player(), discs[0] | discs[1]
            if seat == our_seat:
                rules = midgame.make_rules(2, {"filled": filled, "theirs": discs[1 - seat]})
                batch = Batch(rules, (f"mcts:{simulations}", "random"), seed=number, first=filled.bit_count())
                column = trace_moves(midgame, batch)[1][0] // STRIDE
            else:
                column = theirs.step(state)
            discs[seat] |= 1 << STRIDE * column + state.history().count(column)
            state.apply_action(column)
        results.append((state.returns()[our_seat] + 1) / 2)
    return results
