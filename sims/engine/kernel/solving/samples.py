"""Positions from random games, whose repeats show how large a game is."""

from sims.engine.compiler.addresses import finder
from sims.engine.kernel.calls import choice_of, options_in, play_move, start_position
from sims.engine.kernel.records import job_at, new_rng
from sims.engine.kernel.solving.records import walk_at
from sims.engine.kernel.solving.table import key_of
from sims.engine.memory.records import Many, Record, layout_of


class Sample(Record):
    depth_count: int
    depths: Many[int]  # rising
    keys: Many[int]  # a row for each game, which stays 0 at the depths that it doesn't reach


SAMPLE = layout_of(Sample)
sample_at = finder(SAMPLE)


def sample_positions(address: int, job_address: int, sample_address: int, games: int, counter: int) -> int:
    """The seats that the walk gives to a bot play it. Gives the moves that were made."""
    walk, job, sample, rng = walk_at(address), job_at(job_address), sample_at(sample_address), new_rng()
    position, moves, rng._counter = walk.worlds, 0, counter
    for game in range(games):
        seat, made = start_position(job, position, rng), 0
        for column in range(sample.depth_count):
            while seat >= 0 and made < sample.depths[column]:
                if walk.botted >> seat & 1:
                    move = choice_of(walk.bot, job, position, rng)
                else:
                    options = options_in(job, position)
                    move = options._items[rng.below(options._count)]
                seat, made = play_move(job, position, move, rng), made + 1
            sample.keys[game * sample.depth_count + column] = key_of(walk.lister, job, position)
            if seat < 0:
                break
        moves += made
    return moves
