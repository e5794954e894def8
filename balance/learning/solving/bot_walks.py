"""Walks in which some seats play a bot, and try all that it might pick."""

from functools import cache
from types import FunctionType
from typing import Any

from balance.learning.solving.positions import Identity
from balance.learning.solving.walker import Walker
from sims.engine.compiler.faults import CompileFault
from sims.engine.compiler.programs import program_address
from sims.engine.contract.game import Game
from sims.engine.kernel.records import CALLED, rng_at
from sims.engine.kernel.solving.records import listed_at
from sims.engine.runtime.binding import bind
from sims.engine.runtime.bots import Bot


@cache
def _listing(entry: FunctionType) -> int:
    """A bot's program, compiled to list its chance. One that draws in any other way moves the stream, which shows."""
    scope = {name: listed_at if value is rng_at else value for name, value in entry.__globals__.items()}
    twin = FunctionType(entry.__code__, scope, entry.__name__, entry.__defaults__, entry.__closure__)
    try:
        return program_address(twin)
    except CompileFault:
        return program_address(entry)


def bot_walker(game: Game, rules: Any, identity: Identity, bot: Bot, seats: int, **asked: Any) -> Walker:
    """`bot` must be registered, or the game's own. `seats` is a set of bits."""
    is_program = bot.kind == CALLED
    picker = _listing(bot.programs(game)["program"]) if is_program else program_address(bind(game).listed_choice)
    return Walker(game, rules, identity, bot.name, botted=seats, picker=picker, **asked)
