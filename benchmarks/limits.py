"""What is left to gain on the fastest loops: `python -m benchmarks.limits`.

Each loop plays fresh games, and then the same few games over and over. The processor learns those by heart, and so
guesses every branch. That shows what the branches that hang on chance cost.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measuring import Contender, Sample, hardware, interleaved, pin_to_one_core, timed
from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.contract.loading import load_game
from sims.engine.kernel import steps
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.pieces.rng import branch
from sims.engine.runtime.batches import SIGNATURE
from sims.engine.runtime.binding import bind
from sims.engine.runtime.jobs import Batch, compiled_job
from sims.engine.runtime.position import CompiledTable, Position
from sims.engine.runtime.results import outputs
from sims.engine.runtime.tailoring import packed

FEW, SIMULATIONS = 4, 1000


def same_few(key: int, number: int) -> int:
    """A game's number is told from a stream's by its size."""
    return branch(key, number if number < MOST_SEATS else number % FEW)


def campo4_playouts() -> Game:
    """Campo 4, in which a random bot moves as the playouts of a search do."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(load_game("campo4").source.folder, Path(folder, "playouts")))
        with (copy / "__init__.py").open("a") as file:
            file.write("random_move = playout_move\n")
        return load_game(copy)


def contenders(game: Game, games: int) -> Iterator[tuple[str, Contender]]:
    rules, nothing = game.make_rules(game.default_players), np.empty(0, np.int64)
    out = np.empty((len(outputs(game, rules.players)), games))
    for title, keys in (("fresh games", branch), ("learned by heart", same_few)):
        kernel = bind.__wrapped__(game, rules=packed(rules), wraps_indices=False)
        kernel.start_game.__globals__["branch"] = keys

        def sample(seed: int, loop: object = kernel.play_random_games) -> Sample:
            job = compiled_job(game, Batch(rules, ("random",) * rules.players, seed, MOST_SEATS, games))
            _, seconds = timed(lambda: program(loop, SIGNATURE)(job.address, out, nothing, nothing))
            return Sample(out[0].sum() / seconds)

        yield title, sample


def searches(game: Game, repeats: int) -> Iterator[tuple[str, Contender]]:
    """Of the first move. One search is as much as the processor can learn, and it may not learn all of that."""
    table = CompiledTable(game, game.make_rules(game.default_players))
    start, job = Position.start(table), compiled_job(game, Batch(table.rules, (f"mcts:{SIMULATIONS}",)), stepping=True)
    for title, stride in (("fresh games", 1), ("learned by heart", 0)):

        def sample(seed: int, stride: int = stride) -> Sample:
            bot, counters = job["bots"].address, [branch(seed, stride * number) for number in range(repeats)]
            _, seconds = timed(lambda: [table.step(steps.CHOOSE, start.memory, bot, each, job) for each in counters])
            return Sample(repeats * SIMULATIONS / seconds)

        yield title, sample


def main() -> None:
    pin_to_one_core()
    print(f"{hardware()}\nNanoseconds, without the statistics")
    loops = {
        "A move of random Connect Four": contenders(load_game("connect_four"), 200_000),
        "A simulation of UCT on it": searches(load_game("connect_four"), 100),
        "A turn of Campo 4's playouts": contenders(campo4_playouts(), 5000),
    }
    for title, ways in loops.items():
        fresh, by_heart = (1e9 / each.rate for each in interleaved(dict(ways), 41).values())
        print(f"  {title:<30}{fresh:6.1f} fresh{by_heart:6.1f} by heart{fresh / by_heart:6.2f} times as fast")


if __name__ == "__main__":
    main()
