"""The bot that answers each move with its partner."""

from typing import Annotated

from sims.engine.compiler.addresses import finder
from sims.engine.kernel.records import bot_at, moves_at, rng_at
from sims.engine.kernel.solving.listed_steps import OPENING
from sims.engine.kernel.solving.records import words_at
from sims.engine.kernel.solving.table import EARLIER_MOVE, LAST_MOVE, MADE
from sims.engine.kernel.turns import is_offered
from sims.engine.memory.records import Many, Record, layout_of
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

NO_MOVE = -(2**63)


class Pairs(Record):
    count: int
    cues: Many[int]  # the rival's moves, rising
    partners: Many[int]
    lag: int  # how many moves ago the cue was played: 2 where a turn is two choices
    opening: Annotated[list[int], OPENING]
    spare: int  # the move to play when the partner isn't offered
    mends: bool  # failing that, whether to play a move whose own partner is gone


PAIRS = layout_of(Pairs)
pairs_at = finder(PAIRS)


def partner_of(pairs: Pairs, cue: int) -> int:
    low, high = 0, pairs.count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if pairs.cues[middle] < cue else (low, middle)
    return pairs.partners[low] if low < pairs.count and pairs.cues[low] == cue else NO_MOVE


def _is_lone(pairs: Pairs, options: Moves, move: int) -> bool:
    partner = partner_of(pairs, move)
    return partner != NO_MOVE and not is_offered(options, partner)


def _lone_move(pairs: Pairs, options: Moves, rng: Rng) -> int:
    count = 0
    for index in range(options._count):
        count += _is_lone(pairs, options, options._items[index])
    rank = rng.below(count) if count else -1
    for index in range(options._count if count else 0):
        rank -= _is_lone(pairs, options, options._items[index])
        if rank < 0:
            return int(options._items[index])
    return NO_MOVE


def answer(pairs: Pairs, position: int, options: Moves, rng: Rng) -> int:
    words: list[int] = words_at(position).at
    if words[MADE] < pairs.lag:
        move = pairs.opening[words[MADE]]
    else:
        move = partner_of(pairs, words[LAST_MOVE if pairs.lag == 1 else EARLIER_MOVE])
    if is_offered(options, move):
        return move
    if is_offered(options, pairs.spare):
        return pairs.spare
    move = _lone_move(pairs, options, rng) if pairs.mends else NO_MOVE
    return move if move != NO_MOVE else int(options._items[rng.below(options._count)])


def paired_move(bot: int, job: int, position: int, options: int, stream: int) -> int:
    return answer(pairs_at(bot_at(bot).workspace), position, moves_at(options), rng_at(stream))
