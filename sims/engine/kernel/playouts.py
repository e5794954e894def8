"""The evaluator that every game has: play on at random, and see who wins."""

from sims.engine.compiler.inlining import always_inline
from sims.engine.kernel.hooks import HAS_PLAY_ON, HAS_PLAYOUT_MOVE, MOVE_LIMIT, play, play_on, playout_move
from sims.engine.kernel.records import Rules, State
from sims.engine.kernel.turns import any_move, next_seat
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng


@always_inline
def play_out(trial: State, rules: Rules, legal: Moves, rng: Rng, depth: int) -> int:
    """Gives `OVER`, unless the game is left unfinished."""
    if HAS_PLAY_ON and not HAS_PLAYOUT_MOVE:
        depth += play_on(trial, rules, MOVE_LIMIT - depth, 0, rng)
    seat = next_seat(trial, rules)
    while seat >= 0 and depth < MOVE_LIMIT:
        if HAS_PLAYOUT_MOVE:
            play(trial, rules, playout_move(trial, rules, rng), rng)
        else:
            play(trial, rules, any_move(trial, rules, legal, rng), rng)
        seat, depth = next_seat(trial, rules), depth + 1
    return seat
