"""The kernel's own working memory."""

from sims.engine.compiler.structs import allocator, viewer
from sims.engine.memory.layout import Field, Layout
from sims.engine.pieces.moves import MOVES
from sims.engine.pieces.rng import RNG

MOST_SEATS = 32
RANDOM, SEARCH = -1, -2  # a game's own bots count from 0
NO_BAN = -(2**62)


def _numbers(kind: type, names: str, *shape: int) -> list[Field]:
    return [Field(name, kind, shape) for name in names.split()]


JOB = Layout(
    "Job",
    (
        *_numbers(int, "key first count node_limit"),
        *_numbers(bool, "plain_random default_rules feel"),
        *_numbers(int, "bot simulations banned", MOST_SEATS),
        Field("current", int),  # the game in play, which is the one to look at after a fault
        Field("next_key", int),
        Field("moves_made", int),
        Field("simulated", int),  # a search stops short of its simulations once it has proved its move
    ),
)
STREAMS = Layout("Streams", (Field("of", RNG, (MOST_SEATS,)),))
NODE = Layout(
    "Node",
    (
        *_numbers(float, "mean doubt"),
        *_numbers(int, "visits move seat parent first count tried offered left right proved"),
    ),
)
TREE = Layout("Tree", (*_numbers(int, "used limit"), Field("reach", float)))

new_rng, new_moves, new_streams, new_tree = (allocator(layout) for layout in (RNG, MOVES, STREAMS, TREE))
view_job, view_nodes = viewer(JOB), viewer(NODE)
