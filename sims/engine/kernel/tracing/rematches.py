"""Plays each game three times: as it fell, again from the same deal, and again with the same players."""

import math

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import is_raised
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, play_move, start_position
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.records import Job
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng, branch

FIRST, SAME_DEAL, SAME_PLAYERS = range(3)


class Rematches(Record):
    job: Link[Job]
    careless: Link[Job]  # whose bots take half of the seats, by lot
    players: int
    position: Address
    chance: Rng
    choices: Rng
    shares: Many[float]  # by game, by playing and by seat
    count: int
    draws: int  # of chance, after the deal


rematches_at = finder(layout_of(Rematches))


@never_inline
def play_match(matches: Rematches, deal: int, lineup: int, rest: int) -> None:
    job, position = matches.job, matches.position
    matches.chance._counter = deal
    seat = start_position(job, position, matches.chance)
    matches.chance._counter, matches.choices._counter = branch(rest, 0), branch(rest, 1)
    while seat >= 0 and not is_raised(job.stop):
        bot = job.bots[seat] if lineup >> seat & 1 else matches.careless.bots[seat]
        seat = play_move(job, position, choice_of(bot, job, position, matches.choices), matches.chance)
    matches.draws += matches.chance._counter != branch(rest, 0)
    if seat == OVER:
        ask_game(job, steps.SHARES_WON, position, 0)
    for each in range(matches.players):
        matches.shares[matches.count] = job.numbers[each] if seat == OVER else math.nan
        matches.count += 1


def play_rematches(address: int, first: int, games: int, unused: int, also_unused: int) -> int:
    matches = rematches_at(address)
    for number in range(first, first + games):
        if is_raised(matches.job.stop):
            break
        for playing in range(3):
            key = branch(matches.job.key, number)
            own, shared = branch(key, playing), branch(key, FIRST)
            deal = branch(shared if playing == SAME_DEAL else own, 0)
            play_match(matches, deal, branch(shared if playing == SAME_PLAYERS else own, 1), branch(own, 2))
    return 0
