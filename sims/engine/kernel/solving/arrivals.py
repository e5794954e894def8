"""What the walk asks of a position: whether it can be solved, what it is worth at the end, and who may play what."""

from sims.engine.compiler.addresses import call
from sims.engine.compiler.instructions import count_bits
from sims.engine.kernel.calls import ask_game, imagine, options_in
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.records import Job, moves_at, rng_at
from sims.engine.kernel.solving.listed_steps import IS_SIMULTANEOUS
from sims.engine.kernel.solving.records import (
    AT_RANDOM,
    FIRST_SIDE,
    GOING,
    HIDDEN,
    NO_SEAT,
    OTHER_SIDES,
    SECOND_SIDE,
    SIMULTANEOUS,
    THE_WORST,
    Entry,
    Walk,
    listed_at,
    shifted,
)
from sims.engine.kernel.solving.table import key_of
from sims.engine.kernel.steps import SCORES, SHARES_WON, SIDE
from sims.engine.kernel.turns import copy_moves, is_offered
from sims.engine.memory.records import Address
from sims.engine.pieces.listed_rng import FIRST_OUTCOME, NO_OUTCOME
from sims.engine.pieces.moves import Moves

MOST_PICKS = 1024  # outcomes of a bot's own chance; past that, it might play anything


def _hides(walk: Walk, job: Job, position: Address, seat: int) -> bool:
    """Whether two re-deals differ. A game may have the hook, and hide nothing under these rules."""
    rng, one, other = rng_at(walk.lister.rng), walk.worlds, shifted(walk.worlds, walk.trail.size)
    before = rng._counter
    imagine(job, one, position, seat, rng)
    if rng._counter == before:
        return False
    for _ in range(8):
        imagine(job, other, position, seat, rng)
        if key_of(walk.lister, job, one) != key_of(walk.lister, job, other):
            return True
    return False


def _keeps_sides(walk: Walk, job: Job, position: Address) -> bool:
    first, sides, allies = ask_game(job, SIDE, position, 0), 0, 0
    for seat in range(walk.players):
        side = ask_game(job, SIDE, position, seat)
        sides, allies = sides | side, allies | (side == first) << seat
    return allies == walk.allies and count_bits(sides) <= 2


def obstacle(walk: Walk, job: Job, position: Address, seat: int) -> int:
    if walk.has_teams and not _keeps_sides(walk, job, position):
        return OTHER_SIDES
    if seat >= 0 and call(walk.lister.program, IS_SIMULTANEOUS, job, position, 0, 0):
        return SIMULTANEOUS
    return HIDDEN if seat >= 0 and walk.may_hide and _hides(walk, job, position, seat) else GOING


def write_ending(walk: Walk, job: Job, position: Address, ending: int, entry: Entry) -> None:
    if ending != OVER:
        return
    ask_game(job, SCORES if walk.by_score else SHARES_WON, position, 0)
    worth = job.numbers[max(walk.prover, 0)]
    entry.first = worth - walk.floor
    if walk.by_score:
        walk.lowest_score = min(walk.lowest_score, worth)
        walk.has_points = walk.has_points or (worth != 0 and worth != 1)
    else:
        entry.second = 1 - worth


def chooser_of(walk: Walk, seat: int) -> int:
    if walk.prover != NO_SEAT:
        return THE_WORST
    if walk.botted >> seat & 1:
        return AT_RANDOM
    return FIRST_SIDE if walk.allies >> seat & 1 else SECOND_SIDE


def _picks(walk: Walk, job: Job, position: Address, options: Moves) -> Moves:
    """All that the bot might play. Where its chance can't be listed, that is every option."""
    rng, offered = listed_at(walk.lister.rng), moves_at(walk.offered)
    picks: Moves = moves_at(walk.picks)
    picks._count, outcome, counter = 0, FIRST_OUTCOME, rng._counter
    for _ in range(MOST_PICKS):
        rng._begin(outcome)
        copy_moves(offered, options)
        move = call(walk.picker, walk.bot, job, position, offered, rng)
        walk.work += 1
        if rng._counter != counter or rng._fault:
            break
        if not is_offered(picks, move):
            picks.add(move)
        outcome = rng._next
        if outcome == NO_OUTCOME:
            return picks
    return options


def options_to_try(walk: Walk, job: Job, position: Address, seat: int) -> Moves:
    options: Moves = moves_at(walk.options)
    copy_moves(options, options_in(job, position))
    return _picks(walk, job, position, options) if walk.botted >> seat & 1 and options._count > 1 else options
