"""The record of who knows what.

This folder's play-time code runs both interpreted and compiled, so it keeps to everyday Python.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sims.engine.contract.fields import HIDDEN, PRIVATE
from sims.engine.contract.secrecy.places import Spot
from sims.engine.contract.secrecy.tags import ALL

NOBODY = -1


@dataclass(eq=False)
class Place:
    spot: Spot
    owner: int
    viewers: int  # the set of seats that see all of it
    pile: list[Any]  # at the last comparison
    now: list[Any]
    values: list[Any]  # what the pile held then
    tags: list[int]  # one for each value
    gap: int = 0  # where its new items start
    gained: int = 0  # how many they are
    shuffle: int = 0  # for a hidden pile, one that its items have come from


@dataclass(eq=False)
class Memory:
    """It lives beside the state, and is copied with it."""

    spots: tuple[Spot, ...]
    survey: Callable[[Any], list[tuple[int, int, list[Any]]]]
    have_stayed: Callable[..., bool]
    seats: int  # the set of those at the table
    places: list[Place]
    luck: int  # the chance stream, when the piles were last compared
    shuffles: list[list[Any]]  # since then
    spare: list[tuple[Any, int]]  # shuffled outside the state and not dealt: each value, with its shuffle's number
    guessers: list[int]  # for each group, the seats that know what it holds but not which item lies where
    stirred: list[Any]  # the very lists of which `shuffles` are copies
    # For each shuffle, by its number from 1:
    packs: list[int]  # the first of those whose items have mingled with its own
    sizes: list[int]
    common: list[bool]  # whether it was the table's, as opposed to one seat's
    whisperer: int = NOBODY  # the last seat to answer in secret
    answers: int = 0  # the set of seats that have answered in secret since the checkpoint
    spoken: int = 0  # of those asked openly since then
    answer: Any = None
    seat: int = NOBODY  # the last question's
    secret: bool = False
    shuffled: int = 0  # how many shuffles there have been
    sealed: bool = False
    is_open: bool = False  # whether there is a checkpoint
    revealed: bool = False  # whether a secret has been shown, or laid open, since it


def new_place(spot: Spot, owner: int, pile: list[Any], values: list[Any], tags: list[int]) -> Place:
    viewers = 0 if spot.secrecy == HIDDEN else 1 << owner if spot.secrecy == PRIVATE else ALL
    return Place(spot, owner, viewers, pile, pile, values, tags)


def show_to_viewers(place: Place) -> None:
    if seats := place.viewers:
        tags = place.tags
        for position, tag in enumerate(tags):
            tags[position] = tag | seats


def copied(memory: Memory) -> Memory:
    """For plain Python, where a position's memory must stay as it is while play goes on."""
    places = [replace(each, values=each.values[:], tags=each.tags[:]) for each in memory.places]
    lists = {name: getattr(memory, name)[:] for name in ("spare", "guessers", "packs", "sizes", "common")}
    return replace(memory, places=places, shuffles=[], stirred=[], **lists)
