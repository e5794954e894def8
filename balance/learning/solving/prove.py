"""`prove`: a bot against every reply."""

from balance.learning.solving.bot_walks import bot_walker
from balance.learning.solving.positions import Identity, as_compiled
from balance.learning.solving.solution import values_of, walked
from balance.learning.solving.walker import MOST_POSITIONS, Refusal, Walker
from balance.learning.solving.work import seconds_an_outcome
from balance.runs.spec import Run
from sims.engine.checked_play import with_room
from sims.engine.kernel.records import CALLED
from sims.engine.runtime.bots import Bot, bot_named, register

_OUTCOMES_A_POSITION = 4  # at the least: each is played twice, and most positions offer a choice


def prove(run: Run, seat: int, bot: Bot | str, work: float = 10.0) -> float | None:
    """The least mean share that `bot` wins in `seat` (from 0), whatever the other seats and its own whims do.

    The others play as one and see everything, and the game's chance keeps its odds. The bot's choice must depend only
    on the position and the last move. Gives None if that takes more than about `work` core-seconds, if seats choose at
    the same time or have no rivals, or if the game's chance can't be listed.
    """
    return with_room(run.game, lambda: _proved(run, seat, bot, work))


def _proved(run: Run, seat: int, bot: Bot | str, work: float) -> float | None:
    game, player = as_compiled(run.game, run.rules), bot_named(run.game, bot if isinstance(bot, str) else register(bot))
    if game is None or not run.has_rivals or player.simulations:
        return None
    most_work = work / seconds_an_outcome(run)
    limit = min(MOST_POSITIONS, int(most_work / _OUTCOMES_A_POSITION))
    own_bot = player.name if player.name in game.bots else ""
    whole = player.kind == CALLED and getattr(player, "reads_state", True)

    def walk_with(timed: bool) -> Walker:
        asked = {"prover": seat, "looks_back": getattr(player, "lag", 1) > 1}
        walk = bot_walker(game, run.rules, Identity(timed, own_bot, whole), player, 1 << seat, **asked)
        walk.run(limit, most_work)
        return walk

    try:
        walk, ignores_limit = walked(walk_with, game, limit)
    except Refusal:
        return None
    return None if ignores_limit else values_of(walk)[0]
