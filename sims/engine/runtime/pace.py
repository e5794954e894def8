"""How long a move takes, compiled and in plain Python. It is counted in lines, since a clock never repeats."""

import math
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from sims.engine import pieces
from sims.engine.contract.game import Game
from sims.engine.runtime.batches import play_interpreted
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.jobs import Batch
from sims.errors import BalanceError

SECONDS_A_LINE = 0.55e-9  # compiled, on one core of an ordinary processor
SECONDS_AN_EVERYDAY_LINE = 4e-9
# In plain Python. A line that reads a flat state checks each index, and the kernel's own work on a move counts too.
SECONDS_A_PYTHON_LINE, SECONDS_A_CHECKED_LINE, SECONDS_A_PYTHON_MOVE = 2e-7, 6e-7, 2.5e-5
PILOT_GAMES = 16
_LINES_TO_COUNT = 20_000
_FEWEST_LINES = 6  # compiled, the engine's own work on a move is worth this many
_PIECES = str(Path(pieces.__file__).parent)


def lines_a_move(game: Game, rules: Any, bot: str) -> float:
    """The lines of the game's own Python that a move runs through."""
    batch, played = Batch(rules, (bot,) * rules.players, count=PILOT_GAMES), hosted(game)
    lines = moves = 0
    is_flat = played is game  # for others, the pieces' lines depend on what has been played before
    play = played.hooks["play"].__code__

    def count(frame: FrameType, event: str, arg: Any) -> Any:
        nonlocal lines, moves
        if event == "line":
            lines += 1
            batch.stop[0] = lines > _LINES_TO_COUNT and moves > 1
        moves += event == "call" and frame.f_code is play
        filename = frame.f_code.co_filename
        return count if filename in game.source.code or (is_flat and filename.startswith(_PIECES)) else None

    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        play_interpreted(played, batch)
    finally:
        sys.settrace(debugger)
    return lines / max(moves, 1)


def seconds_in_python(game: Game, lines: float) -> float:
    return lines * (SECONDS_A_PYTHON_LINE if game.everyday else SECONDS_A_CHECKED_LINE) + SECONDS_A_PYTHON_MOVE


def compiled_gain(game: Game) -> int | None:
    """About how many times as fast random play would be compiled, to one figure. None for a game that fails."""
    try:
        lines = max(lines_a_move(game, game.make_rules(game.default_players), "random"), _FEWEST_LINES)
    except BalanceError:
        return None
    gain = seconds_in_python(game, lines) / lines / (SECONDS_AN_EVERYDAY_LINE if game.everyday else SECONDS_A_LINE)
    return int(round(gain, -int(math.log10(gain))))
