"""The steps of any game, for programs that are compiled once for all games. A position is an address."""

from sims.engine.compiler.addresses import call
from sims.engine.kernel import steps
from sims.engine.kernel.records import Bot, Job, moves_at
from sims.engine.memory.records import Address
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng


def ask_game(job: Job, step: int, position: Address, number: int) -> int:
    """A step that draws no chance."""
    return call(job.steps, step, job, position, number, 0)


def start_position(job: Job, position: Address, rng: Rng) -> int:
    return call(job.steps, steps.START, job, position, 0, rng)


def play_move(job: Job, position: Address, move: int, rng: Rng) -> int:
    """Gives the next seat, or `OVER` or `UNFINISHED`."""
    return call(job.steps, steps.PLAY, job, position, move, rng)


def copy_position(job: Job, target: Address, source: Address) -> None:
    call(job.steps, steps.COPY, job, target, source, 0)


def options_in(job: Job, position: Address) -> Moves:
    """The job's one list, which the next call overwrites."""
    ask_game(job, steps.OPTIONS, position, 0)
    legal: Moves = moves_at(job.legal)
    return legal


def choice_of(bot: Bot, job: Job, position: Address, rng: Rng) -> int:
    return call(job.steps, steps.CHOOSE, job, position, bot, rng)


def imagine(job: Job, world: Address, position: Address, seat: int, rng: Rng) -> None:
    """Make `world` a position that `seat` can't tell from the real one, before any simultaneous choice."""
    copy_position(job, world, position)
    call(job.steps, steps.REDEAL, job, world, seat, rng)


def guess_round(job: Job, world: Address, seat: int, rng: Rng) -> None:
    call(job.steps, steps.GUESS_ROUND, job, world, seat, rng)
