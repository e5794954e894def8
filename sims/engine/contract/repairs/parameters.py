"""The repairs as parameters, and their place in the rules record."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.contract.game import Game, Setting
from sims.engine.contract.parameters import Parameter
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.memory import plain
from sims.engine.memory.layout import Field, Layout
from sims.errors import BalanceError

POINTS, TIES, SWAP, RANDOM_MOVES, LIMIT = (
    "extra_points",
    "ties_to_later_seat",
    "swap_rule",
    "random_first_moves",
    "turn_limit",
)
# Whole words, so that they can follow any record with no gap. The underscore keeps them apart from a game's own.
_FIELDS = (
    Field(f"_{POINTS}", float, (MOST_SEATS,)),
    *(Field(f"_{name}", int) for name in (TIES, SWAP, RANDOM_MOVES, LIMIT)),
)
NEEDS = {
    POINTS: "rivals",
    TIES: "rivals",
    SWAP: "two rivals who take turns at decisions, with nothing hidden",
    RANDOM_MOVES: "decisions",
}


def unrepaired(game: Game) -> Game:
    """The game that a twin with repairs was made from; any other game is itself."""
    return vars(game).get("_unrepaired", game)  # type: ignore[no-any-return]


def _repair(name: str, default: Any, doc: str, wording: Any, **options: Any) -> Parameter:
    return Parameter("variant", default, doc, wording=wording, name=name, kind=type(default), **options)


def _repairs(game: Game) -> Iterator[Parameter]:
    has_rivals = not game.cooperative and game.players[-1] > 1
    if has_rivals:
        wording = "The player in seat {seat} adds {value} to their final score."
        yield _repair(POINTS, 0.0, "Points added to a seat's score", wording, low=0, high=1e4, step=0.5, per_seat=True)
        wording = "If players are still tied at the end, the one who is latest in turn order wins."
        yield _repair(TIES, False, "Whether a tie goes to the later seat", {True: wording})
    has_secrets = game.secrecy or {"redeal", "simultaneous"} & game.hooks.keys()
    if has_rivals and game.has_decisions and 2 in game.players and not has_secrets:
        wording = "After the first turn, the other player may swap places with the one who began, instead of playing."
        yield _repair(SWAP, False, "Whether the second player may swap places after the first turn", {True: wording})
    if game.has_decisions:
        by_count = {1: "Make the first move of the game at random."}
        by_count |= {count: f"Make the first {count} moves of the game at random." for count in range(2, 101)}
        yield _repair(RANDOM_MOVES, 0, "Moves that are made at random before play", by_count, low=0, high=100)
    unit = game.length_unit if "length" in game.hooks else "turns"
    wording = f"If the game has lasted {{value}} {unit} in all, it ends there, and is scored as it stands."
    doc = f"The {unit} after which the game ends and is scored; 0 is no limit"
    yield _repair(LIMIT, 0, doc, wording, low=0, high=game.move_limit)


@cache
def repairs_of(game: Game) -> dict[str, Parameter]:
    """Those that the game can have. Its own parameter wins over a repair of the same name."""
    return {each.name: each for each in _repairs(game) if each.name not in game.parameters}


@cache
def all_parameters(game: Game) -> dict[str, Parameter]:
    return {**game.parameters, **repairs_of(unrepaired(game))}


@cache
def with_repair_fields(layout: Layout) -> Layout:
    return replace(layout, fields=(*layout.fields, *_FIELDS))


def repaired_rules(game: Game, players: int, setting: Setting | None = None) -> Any:
    """The game's own rules, followed by the values of the repairs."""
    given: dict[str, Any] = {name: value for name, value in (setting or {}).items() if name not in game.parameters}
    if given.get(SWAP) and players != 2:
        raise BalanceError(f"{SWAP} is for 2 players, not {players}. Give it as {SWAP} = {{ 2 = true }}.")
    own = game.make_rules(players, setting)
    rules = plain.new(with_repair_fields(own._layout), players)
    getattr(rules, f"_{POINTS}")[:players] = given.pop(POINTS, 0.0)
    vars(rules).update(vars(own), **{f"_{name}": int(value) for name, value in given.items()})
    return rules


def packed_repairs(rules: Any) -> NDArray[np.uint8]:
    """The bytes that `repaired_rules` added."""
    return plain.pack(rules)[rules._layout.offset(_FIELDS[0].name) :]
