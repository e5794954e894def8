"""A game that went wrong, as text. `replay` can't show it, since it has no end."""

import contextlib
from collections.abc import Iterator
from typing import Any

from sims.engine.checker.dynamic.budget import Budget, quietly
from sims.engine.checker.dynamic.referee import Playthrough
from sims.engine.contract.rewriting import ENDLESS_LOOP
from sims.engine.memory import plain
from sims.engine.pieces.options import in_words
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.position import positions

FIRST_MOVES, LAST_MOVES = 50, 150
_STEPS = 3_000_000


def _move_text(played: Playthrough, before: Any, after: Any, move: int) -> str:
    game, rules = hosted(played.trial.game), played.trial.rules
    if after is not None and "describe_move" in game.hooks:
        with contextlib.suppress(Exception):
            return str(game.hooks["describe_move"](plain.snapshot(before), plain.snapshot(after), rules, move))
    with contextlib.suppress(Exception):
        if played.trial.game.everyday:
            return f"Seat {before.step.seat + 1} chooses {in_words(game.options_of(before, [move])[move])}"
        seat = f"Seat {game.hooks['turn'](plain.snapshot(before), rules) + 1}"
        return f"{seat} plays {game.move_name(plain.snapshot(before), rules, move)}" if game.has_decisions else seat
    return f"Move {move}"


def _lines(played: Playthrough) -> Iterator[str]:
    game, moves, before = hosted(played.trial.game), played.moves, None
    made = 0
    try:
        for made, position in enumerate(positions(game, played.trial.batch(played.number), moves)):
            state = position.opened.state
            if 0 < made <= FIRST_MOVES or (made and made > len(moves) - LAST_MOVES):
                yield f"{made}. {_move_text(played, before, state, moves[made - 1])}"
            elif made == FIRST_MOVES + 1:
                yield "..."
            if made < FIRST_MOVES or made >= len(moves) - LAST_MOVES:
                before = state
    except Exception:
        if before is None:
            yield "The setup fails."
            return
        yield f"{made + 1}. {_move_text(played, before, None, moves[made])}, which fails. The position before it:"
    else:
        yield "The position then:" if moves else "The position after the setup:"
    if "describe_state" in game.hooks:
        with contextlib.suppress(Exception):
            yield str(game.hooks["describe_state"](plain.snapshot(before), played.trial.rules))
    if not played.trial.game.everyday:
        yield repr(before)


def told(played: Playthrough) -> str:
    """The moves so far and the position that they lead to."""
    lines = [f"{played.trial.game.title}, {played.trial.name(played.number)}"]
    spins = any(problem.message == ENDLESS_LOOP for problem in played.problems)
    with Budget(_STEPS, played.trial.game.source, spins).counting(), quietly():
        for line in _lines(played):
            lines.append(line)  # one at a time, so that what was told stays if the budget ends
    return "\n".join(lines)
