"""Plays a game compiled and as written, side by side."""

import collections
import enum
import itertools
import textwrap
from pathlib import Path

import numpy as np

from sims.engine.contract.loading import load_source
from sims.engine.kernel import steps
from sims.engine.lowering import lower
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import attributes
from sims.engine.pieces.options import rank
from sims.engine.runtime.batches import run_interpreted, run_program
from sims.engine.runtime.binding import position_layout
from sims.engine.runtime.interpreted.redealing import have_draws
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.position import CompiledTable, Position, Table
from tests.lowering.reading import Reader

NO_TRACE = np.empty(0, np.int64)
_numbers = itertools.count()


def game_of(text):
    return load_source(Path(__file__).with_name(f"written_{next(_numbers)}.py"), textwrap.dedent(text))


def rows(game, bot="random", games=20, players=None, seed=1, **setting):
    """The compiled rows and the interpreted ones."""
    rules = game.make_rules(players or game.default_players, setting)
    have_draws(game, rules) if bot.startswith("mcts") else None
    batch = Batch(rules, (bot,) * rules.players, seed, 0, games)
    return run_program(lower(game), batch, NO_TRACE)[0], run_interpreted(game, batch, NO_TRACE)[0]


def exactly(value, met=None):
    """A form that tells apart 1, 1.0 and True, a dict's order, and which lists are one and the same."""
    met = {} if met is None else met
    name = type(value).__name__
    if value is None or isinstance(value, int | float | str | enum.Enum | range):
        return repr(value)
    if callable(value):
        return value.__name__
    if not isinstance(value, tuple | frozenset) and not getattr(getattr(value, "__dataclass_params__", 0), "frozen", 0):
        if id(value) in met:
            return f"the same as {met[id(value)]}"
        met[id(value)] = len(met)
    if isinstance(value, dict):
        return name, [(exactly(key, met), exactly(each, met)) for key, each in value.items()]
    if isinstance(value, set | frozenset):
        return name, [exactly(each, met) for each in sorted(value, key=rank)]
    if isinstance(value, list | tuple | collections.deque):
        return name, [exactly(each, met) for each in value]
    return name, {key: exactly(each, met) for key, each in sorted(attributes(value).items())}


def compiled_state(position):
    """The designer's State in a compiled position."""
    twin, rules = position.table.game, position.table.rules
    build = next(each for each in rules._builds.values() if each.watched)
    words = position.memory[position_layout(twin).offset("state") :].view(np.int64)
    home = int(words[w.HOME // 8])
    reader = Reader(build.program.constants, range(home, home + int(words[w.USED // 8])), words.ctypes.data - home)
    return reader.value(int(words[w.ARENA // 8 + 3]))


def tables(game, players=None, **setting):
    rules = game.make_rules(players or game.default_players, setting)
    have_draws(game, rules)
    return CompiledTable(lower(game), rules), Table(game, rules)


def in_step(both, choose, seed=0):
    """Each pair of positions along one game, which must agree in all. `choose` picks one of a list of moves."""
    fast, slow = (Position.start(table, seed) for table in both)
    while True:
        assert (fast.mover, fast.moves, fast.chance) == (slow.mover, slow.moves, slow.chance)
        assert exactly(compiled_state(fast)) == exactly(slow.state)
        yield fast, slow
        if fast.mover < 0:
            assert fast.numbers(steps.SHARES_WON) == slow.numbers(steps.SHARES_WON)
            return
        move = choose(fast.moves)
        fast, slow = fast.after(move), slow.after(move)
