"""All that is on the table in a position, and as much of that as one seat may see."""

import inspect
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from balance.charts.positions.fields import FieldReader
from balance.charts.positions.parts import Board, Counter, Group, Part, Words, merged
from sims.engine.contract.game import Game
from sims.engine.runtime.position import Position

QUIET_DEALS, MOST_DEALS = 24, 400  # dealing ends after so many in a row hide nothing new, or after so many in all
_CELL = re.compile(r"[^\s|]+")
_EMPTY = frozenset(".·-_")


def has_secrets(game: Game) -> bool:
    return bool(game.hooks.keys() & {"redeal", "simultaneous"})


def describes(game: Game, hook: str) -> bool:
    """Whether the designer wrote this hook. The twin of an everyday game has all of them."""
    return inspect.isfunction(game.namespace.get(hook)) and hook in game.hooks


def _width(line: str) -> int:
    """The cells in a line that looks like a row of a board."""
    cells = _CELL.findall(line)
    return len(cells) if len(cells) > 1 and max(map(len, cells)) <= 2 else 0


def _described(text: str) -> Iterator[Part]:
    for place, (width, group) in enumerate(groupby(text.split("\n"), _width)):
        lines = tuple(group)
        if width and len(lines) > 1:
            rows = (tuple("" if cell in _EMPTY else cell for cell in _CELL.findall(line)) for line in lines)
            yield Board(" " * place, tuple(rows))  # a name that shows nothing, and differs from the others'
        else:
            yield Words(" " * place, lines)


def scene(position: Position, viewer: int | None = None) -> Group:
    """The whole position. With a `viewer`, only the single values that are declared secret from it are hidden."""
    game, rules = position.table.game, position.table.rules
    seats, table = FieldReader(game, viewer).parts(position.state, rules.players)
    try:
        for seat, parts in enumerate(seats if game.roles else ()):
            parts.insert(0, Counter("role", game.roles[game.hooks["role"](position.opened.state, rules, seat)]))
        text = game.hooks["describe_state"](position.opened.state, rules) if describes(game, "describe_state") else ""
    except Exception as error:
        raise game.fault(error) from error
    groups = [Group(f"Seat {seat + 1}", tuple(parts), seat) for seat, parts in enumerate(seats) if parts]
    fields, described = (*table, *groups), list(_described(str(text))) if text else []
    if any(isinstance(part, Board) for part in described):
        return Group("", (*described, Group("All of the game's fields", fields, is_aside=True)))
    return Group("", (*fields, *described))


def _deals(position: Position, viewer: int) -> Iterator[Position]:
    """Re-deals. Compiled ones are cheap, so all are made, and those that change no new byte are passed over."""
    yield (first := position.as_seen(viewer, 0))
    changed = np.zeros(len(first.memory), bool) if isinstance(first.memory, np.ndarray) else None
    for counter in range(1, MOST_DEALS if changed is not None else MOST_DEALS // 5):
        deal = position.as_seen(viewer, counter)
        if changed is None or counter < QUIET_DEALS or ((deal.memory != first.memory) > changed).any():
            yield deal
        if changed is not None:
            changed |= deal.memory != first.memory


@lru_cache(maxsize=16)
def seen(position: Position, viewer: int | None) -> Part:
    """What `viewer` may see. It is made of re-deals alone, so it can't hold more than they do."""
    if viewer is None or not has_secrets(position.table.game):
        return scene(position)
    deals, quiet = _deals(position, viewer), 0
    shown: Part = scene(next(deals), viewer)
    for deal in deals:
        before, shown = shown, merged(shown, scene(deal, viewer))
        quiet = quiet + 1 if shown == before else 0
        if quiet == QUIET_DEALS and not isinstance(deal.memory, np.ndarray):
            break
    return shown
