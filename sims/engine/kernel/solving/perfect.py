"""The bot that plays by a solved game's table."""

from sims.engine.kernel.calls import ask_game
from sims.engine.kernel.records import Job, bot_at, job_at, moves_at, rng_at
from sims.engine.kernel.solving.records import Oracle, listed_at, oracle_at, shifted
from sims.engine.kernel.solving.table import key_of, play_outcome, slot_of
from sims.engine.kernel.steps import SEAT
from sims.engine.kernel.turns import is_offered
from sims.engine.memory.records import Address
from sims.engine.pieces.listed_rng import FIRST_OUTCOME, NEGLIGIBLE, NO_OUTCOME
from sims.engine.pieces.moves import Moves


def _worth(oracle: Oracle, job: Job, position: Address, move: int) -> tuple[float, float]:
    """What each side is sure of after a move."""
    lister, table, rng = oracle.lister, oracle.table, listed_at(oracle.lister.rng)
    first, second, total, outcome = 0.0, 0.0, 0.0, FIRST_OUTCOME
    while outcome != NO_OUTCOME:
        play_outcome(lister, job, oracle.child, position, move, outcome)
        number, chance = table.slots[slot_of(table, key_of(lister, job, oracle.child))], rng._probability
        if number == 0 and chance >= NEGLIGIBLE:
            raise LookupError("The bot perfect knows only the positions that play can reach from the start.")
        entry = table.entries[number]
        first, second, total = first + chance * entry.first, second + chance * entry.second, total + chance
        outcome = rng._next
    return first / total, second / total


def best_options(oracle: Oracle, job: Job, position: Address, options: Moves) -> Moves:
    """Those that are sure of the most; and of them, those that leave the other side sure of the least."""
    best: Moves = moves_at(oracle.options)
    is_first, most, least = oracle.allies >> ask_game(job, SEAT, position, 0) & 1, -1.0, 0.0
    for index in range(options._count):
        move = options._items[index]
        first, second = _worth(oracle, job, position, move)
        mine, theirs = (first, second) if is_first else (second, first)
        is_level = abs(mine - most) <= oracle.tolerance * mine
        if theirs < least - oracle.tolerance * least if is_level else mine > most:
            best._count, most, least = 0, mine, theirs
        elif not is_level or theirs > least + oracle.tolerance * least:
            continue
        if not is_offered(best, move):
            best.add(move)
    return best


def perfect_move(bot: int, job: int, position: int, options: int, stream: int) -> int:
    best = best_options(oracle_at(bot_at(bot).workspace), job_at(job), shifted(position), moves_at(options))
    return int(best._items[rng_at(stream).below(best._count)])
