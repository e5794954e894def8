"""What solving's steps cost, in seconds of an ordinary core. Counted, so that a budget repeats."""

from balance.runs.cost import moves_a_game, seconds_a_game, seconds_a_watched_move
from balance.runs.spec import Run

_A_STEP = 3e-8  # calls between programs
_A_LOOKUP = 1e-7  # a copy, a fingerprint and a miss of the processor's cache
_SLOWER_THAN_THE_LOOP = 3  # where the state lives in registers


def random_length(run: Run) -> float:
    return moves_a_game(run.game, run.rules, ("random",) * run.players)


def seconds_a_step(run: Run) -> float:
    """To list the options and play one."""
    in_the_loop = seconds_a_game(run.game, run.rules, ("random",) * run.players) / random_length(run)
    if run.game.everyday:  # its state is copied and read pile by pile
        return _A_STEP + _SLOWER_THAN_THE_LOOP * (in_the_loop + seconds_a_watched_move(run.game, run.rules))
    return _A_STEP + _SLOWER_THAN_THE_LOOP * in_the_loop


def seconds_an_outcome(run: Run) -> float:
    return seconds_a_step(run) + _A_LOOKUP
