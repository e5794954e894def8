"""A batch of games, and the record that tells the kernel about it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.instructions import signed
from sims.engine.compiler.programs import program_address
from sims.engine.contract.game import Game
from sims.engine.kernel.loop import CHANCE_STREAM
from sims.engine.kernel.records import BOT, CALLED, FACTS, JOB, MOST_FACTS, NO_BAN, NODE
from sims.engine.lowering import Lowered
from sims.engine.memory import plain
from sims.engine.memory.layout import Layout
from sims.engine.memory.records import Block
from sims.engine.pieces.moves import MOST_MOVES, MOVES
from sims.engine.pieces.rng import RNG, branch
from sims.engine.runtime.binding import bind
from sims.engine.runtime.bots import Bot, bot_named
from sims.engine.runtime.bridge import Bridge
from sims.engine.runtime.tailoring import packed
from sims.errors import players_text

MOST_NODES = 2**22
NO_LINE = "`balance check` may find the line."


def new_flag() -> NDArray[np.int64]:
    """A flag that stops every batch it was given to, once `flag[0]` is set."""
    return np.zeros(1, np.int64)


def seed_key(seed: int) -> int:
    return branch(0, signed(seed))


def stream(seed: int, number: int, which: int = CHANCE_STREAM) -> Any:
    """The chance of game `number`; or, with `which` a seat from 0, that seat's own stream."""
    rng = plain.new(RNG)
    rng._counter = branch(branch(seed_key(seed), number), which)
    return rng


def which_rules(rules: Any) -> str:
    """For a fault's message."""
    return f"It happened with {players_text(rules.players)}. {vars(rules).get('_changes', '')}".rstrip()


@dataclass(frozen=True)
class Batch:
    """Games `first` to `first + count - 1` of a run. `bots` and `banned` go seat by seat."""

    rules: Any
    bots: tuple[str, ...]
    seed: int = 0
    first: int = 0
    count: int = 1
    feel: bool = False
    banned: tuple[int | None, ...] = ()
    stop: NDArray[np.int64] = field(default_factory=new_flag)


def _settings(game: Game, batch: Batch) -> tuple[dict[str, Any], list[tuple[Bot, dict[str, Any]]]]:
    """The numbers in the job's record, and each seat's bot with the numbers in its own."""
    seats = [
        (bot, {"kind": bot.kind, "simulations": bot.simulations, "banned": NO_BAN if banned is None else banned})
        for name, banned in zip_longest(batch.bots, batch.banned)
        for bot in [bot_named(game, name)]
    ]
    most, key = max((bot.simulations for bot, _ in seats), default=0), seed_key(batch.seed)
    games = {"key": key, "next_key": branch(key, batch.first), "first": batch.first, "count": batch.count}
    limit = min(MOST_NODES, 64 * most + 2 * MOST_MOVES) if most else 0
    return games | {"feel": batch.feel, "stop": batch.stop, "node_limit": limit}, seats


def _tools() -> dict[str, Any]:
    """Where `take_step` leaves its answers."""
    facts = Block(FACTS, keys=np.empty(MOST_FACTS, np.int64), values=np.empty(MOST_FACTS))
    return {"legal": Block(MOVES), "facts": facts}


def compiled_job(game: Game, batch: Batch, stepping: bool = False, stand_ins: Mapping[Any, Any] = {}) -> Block:
    """`stand_ins` has the entries that take the place of some of the bots' own."""
    settings, seats = _settings(game, batch)
    bots, workspaces = Block(BOT, len(seats)), {bot.name: bot.workspace(game, batch.rules) for bot in dict(seats)}
    for seat, (bot, numbers) in enumerate(seats):
        programs = {name: program_address(stand_ins.get(entry, entry)) for name, entry in bot.programs(game).items()}
        bots.set(seat, workspace=workspaces[bot.name], **numbers, **programs)
    tools = {}
    if stepping or any(workspaces.values()):
        tools = _tools() | {"steps": program_address(bind(game).take_step)}
    room = np.empty((settings["node_limit"] + 1) * NODE.dtype.itemsize, np.uint8)
    nodes = room[-room.ctypes.data % NODE.dtype.itemsize :]  # so that no node straddles two lines of the cache
    watched = stepping or any(bot.kind == CALLED for bot, _ in seats)
    if isinstance(game, Lowered):
        rules = game.pack_rules(batch.rules, watched)
    else:
        rules = np.frombuffer(packed(batch.rules), np.uint8)
    slots = np.empty(settings["node_limit"], np.int32)
    return Block(JOB, rules=rules, bots=bots, nodes=nodes, slots=slots, **settings, **tools)


def _plain(layout: Layout, **values: Any) -> Any:
    record = plain.new(layout)
    vars(record).update(values)
    return record


def plain_job(game: Game, batch: Batch, stepping: bool = False) -> Any:
    """If `stepping`, or if a bot holds data, its `steps` is a compiled job that is bridged to it."""
    settings, seats = _settings(game, batch)
    bots = [_plain(BOT, **numbers, **bot.programs(game)) for bot, numbers in seats]
    tools = {"nodes": defaultdict(lambda: plain.new(NODE)), "slots": {}, "legal": plain.new(MOVES)}
    job = _plain(JOB, rules=batch.rules, bots=bots, facts=_plain(FACTS, keys={}, values={}), **settings, **tools)
    workspaces = {bot.name: bot.workspace(game, batch.rules) for bot in dict(seats)}
    if stepping or any(workspaces.values()):
        job.steps = twin = Block(JOB, bots=Block(BOT, len(seats)), **settings, **_tools())
        twin.set(steps=Bridge(game, job, twin))
        for seat, (bot, numbers) in enumerate(seats):
            twin["bots"].set(seat, workspace=workspaces[bot.name], **numbers)
            for role in bot.programs(game).keys() - ({"program"} if bot.simulations else set()):
                twin["bots"].set(seat, **{role: program_address(bot.programs(game)[role])})
                setattr(bots[seat], role, twin["steps"].caller(seat, role))
    return job
