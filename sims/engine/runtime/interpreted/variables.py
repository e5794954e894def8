"""The local variables of a script that is waiting for an answer."""

import dis
import enum
from collections.abc import Iterator
from functools import cache, lru_cache
from types import CodeType, FrameType
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.contract.open_locals import closed_locals
from sims.engine.contract.rewriting import ROUNDS
from sims.engine.runtime.interpreted.playing import Play, ScriptPlay

_ENDS = ("RETURN", "RAISE", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")


@cache
def _is_read_later(code: CodeType, offset: int, name: str) -> bool:
    """Whether the code after `offset` can read `name` before it gives it a new value."""
    steps = list(dis.get_instructions(code))
    places = {step.offset: place for place, step in enumerate(steps)}
    waiting, seen = [places.get(offset, 0)], set[int]()
    while waiting:
        if (place := waiting.pop()) in seen or place >= len(steps):
            continue
        seen.add(place)
        step = steps[place]
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if (step.opcode in dis.haslocal or step.opcode in dis.hasfree) and name in names:
            if step.opname.startswith("STORE") and (names[0] == name or "LOAD" not in step.opname):
                continue
            return True
        waiting += [places[step.argval]] if step.opcode in dis.hasjrel else []
        waiting += [] if step.opname.startswith(_ENDS) else [place + 1]
    return False


def live_locals(frame: FrameType) -> Iterator[tuple[str, Any]]:
    """Those that the code will read again."""
    for name, value in frame.f_locals.items():
        if not name.startswith(ROUNDS) and _is_read_later(frame.f_code, frame.f_lasti, name):
            yield name, value


@lru_cache(maxsize=1024)
def _secret_names(game: Game, function: str) -> set[str]:
    closed = closed_locals(game).items()
    return {name for node, (names, _) in closed if getattr(node, "name", "") == function for name in names}


def open_locals(play: Play) -> Iterator[tuple[str, Any]]:
    """The numbers and words that every seat could work out, such as the round or the highest bid."""
    for frame in play.frames() if isinstance(play, ScriptPlay) and play.question else ():
        secret = _secret_names(play.game, frame.f_code.co_name)
        for name, value in live_locals(frame):
            if name not in secret and isinstance(value, int | float | str | enum.Enum | None):
                yield name, value
