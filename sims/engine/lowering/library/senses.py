"""The hooks through which learners and solvers see a position."""

from typing import Any

from sims.engine.contract import observing
from sims.engine.lowering.library.chance import GAME, is_watched
from sims.engine.lowering.library.hooks import given, given_place
from sims.engine.lowering.library.registry import TWINS
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.codes import fold, give_fingerprint, value_code
from sims.engine.lowering.machine.hooks import add_float_fact, add_whole_fact
from sims.engine.lowering.model.constants import Singleton
from sims.engine.lowering.translation.driving import read_header, table
from sims.engine.lowering.translation.storage import item_at


def key_naming(key: int, code: int) -> int:
    return (code & observing.NAMED_VALUES - 1) + 1 << 32 | fold(key ^ 1, code)


# Keys without their words.
TWINS |= {
    observing.named: lambda code, name: code,
    observing.joined: lambda key, code, pattern: fold(key, code),
    observing.with_value: lambda key, value: key_naming(key, value_code(value)),
    observing.of_seat: lambda key, distance: fold(key ^ 2, distance),
}


class Facts(Singleton):
    def add(self, key: int, value: Any) -> None:
        add_float_fact(key, value) if isinstance(value, float) else add_whole_fact(key, value)  # type: ignore[arg-type]


FACTS = Facts()


def observe() -> None:
    here, seat = table(), given()
    sealed = GAME.has_secrets and here.memory is not None and here.memory.sealed
    GAME.observe_state(here.state, seat, FACTS, None if GAME.has_redeal and not is_watched() else here.memory, sealed)
    observing.observe_question(seat, read_header(w.TURN), here.rules.players, here.about or "", FACTS)
    observing.observe_locals(zip(here.locals[::2], here.locals[1::2], strict=True), FACTS)


def describe_option() -> None:
    GAME.describe_option(table().about or "", item_at(table().options, given_place()), FACTS)


def fingerprint() -> None:
    """Of all that the rest of the game depends on. With a true argument, of the fields that play never reads too."""
    here = table()
    parts = [here.about, here.options] if read_header(w.TURN) >= 0 else []
    for name, is_read in GAME.fields:
        if is_read or given():
            parts.append(getattr(here.state, name))
    give_fingerprint(parts, here.state, set())  # type: ignore[arg-type]
