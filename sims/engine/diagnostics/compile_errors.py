"""Where Numba gave up on a flat game, in a designer's words."""

import re

from sims.engine.compiler.faults import CompileFault
from sims.engine.contract.game import Game
from sims.errors import GameError

_REWRITE = (
    "This can't be compiled in a game whose State has arrays or a sims.Deck. Declare those as lists, as in "
    "`hands: sims.PerSeat[list[int]]`, and everyday Python compiles; or keep to numbers, arrays and loops here."
)


def explain(game: Game, fault: CompileFault) -> GameError:
    own = [place for place in fault.places if place[0] in game.source.code]
    message = _REWRITE
    if fault.reason == "print":
        message = "print() can't be compiled. Remove it, and watch a game with balance.replay."
    elif found := re.search(r"^(?:store|call): (.*)|(There is no (?:field|method) .*)", fault.reason):
        message = re.sub(r"sims\.engine[\w.]*\.|self(, )?", "", found[1] or found[2]).rstrip(".") + "."
    return GameError(f"{game.source.place(*own[0]) if own else game.place_of('play')}\n{message}")
