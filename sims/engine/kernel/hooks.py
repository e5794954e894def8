"""The names that a game replaces, with what they do where it doesn't."""

from collections.abc import Callable, Sequence
from typing import Any

from sims.engine.kernel.records import Facts, Lines, Position, Rules, State
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

# Far from any seat, so that a slip such as `seat - 1` is an error and not the end of the game.
OVER, UNFINISHED = -100, -101
NO_KIND = -1

MOVE_LIMIT = 0
ROLE_COUNT = 0
COOPERATIVE = False
EVALUATED = False  # whether this copy's search asks an evaluator
TAILORED = False  # whether it has `constant_rules` in place of the job's
HAS_MOVES = HAS_SCORE = HAS_LENGTH = HAS_ROLE = HAS_TEAM = HAS_TIE_BREAK = HAS_COLUMNS = False
HAS_RANDOM_MOVE = HAS_PLAYOUT_MOVE = HAS_SIMULTANEOUS = HAS_PLAY_ON = HAS_BOTS = False


def _supplied(*args: Any) -> Any:
    raise RuntimeError("The kernel runs only as a copy that is bound to a game.")


turn: Callable[[State, Rules], int] = _supplied
play: Callable[[State, Rules, int, Rng], None] = _supplied
moves: Callable[[State, Rules, Moves], None] = _supplied
length: Callable[[State, Rules], int] = _supplied
columns: Callable[[State, Rules, object], None] = _supplied
role: Callable[[State, Rules, int], int] = _supplied
random_move: Callable[[State, Rules, Rng], int] = _supplied
playout_move: Callable[[State, Rules, Rng], int] = _supplied
# (state, rules, most, streams, rng) -> how many random moves it made. With 0 for `streams`, `rng` picks them too.
play_on: Callable[[State, Rules, int, object, Rng], int] = _supplied
own_move: Callable[[int, State, Rules, Sequence[int], Rng], int] = _supplied
write_columns: Callable[[object, Lines, int, int], int] = _supplied  # (row, out, line, game) -> the next free line
new_state: Callable[[], State] = _supplied
new_position: Callable[[], Position] = _supplied
new_rules: Callable[[], Rules] = _supplied
new_row: Callable[[], object] = _supplied
position_at: Callable[[int], Position] = _supplied
rules_at: Callable[[int], Rules] = _supplied
fix_players: Callable[[Rules], None] = _supplied  # make the player count a constant, if the game has only one
constant_rules: Callable[[], Rules] = _supplied


def setup(state: State, rules: Rules, rng: Rng) -> None:
    return None


def score(state: State, rules: Rules, seat: int) -> float:
    return 0.0


def tie_break(state: State, rules: Rules, seat: int) -> float:
    return 0


def team(state: State, rules: Rules, seat: int) -> int:
    return seat


def lead(state: State, rules: Rules, seat: int) -> float:
    return score(state, rules, seat)


def move_kind(state: State, rules: Rules, move: int) -> int:
    return move


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    return None


def simultaneous(state: State, rules: Rules) -> bool:
    return False


def observe(state: State, rules: Rules, seat: int, facts: Facts) -> None:
    """All that `seat` may see. A flat state needs no such hook, as learners read its layout."""


def describe_option(state: State, rules: Rules, move: int, facts: Facts) -> None:
    """The parts of an option, such as a card's suit and rank."""


def fingerprint(state: State, rules: Rules, whole: int) -> int:
    """The same for positions that play alike; or, if `whole`, that are equal. The solver reads a flat state itself."""
    return 0


class HookError(RuntimeError):
    """A hook gave an answer that the contract doesn't allow."""

    def __init__(self, hook: str, message: str) -> None:
        super().__init__(message)
        self.hook = hook
