# ruff: noqa
"""What the phrases share. This folder's files are read as the text of one game, with this one first.

Each `say_...` takes a number from 0 to 5 and gives what it worked out.
"""

import bisect
import copy
import functools
import heapq
import itertools
import math
import operator
import statistics
import string
import typing
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import InitVar, asdict, astuple, dataclass, field, fields, replace
from enum import Enum, IntEnum, StrEnum, auto
from typing import Callable, NamedTuple, Optional

import numpy as np


class Suit(Enum):
    CUPS = "c"
    COINS = "o"
    STAVES = "s"

    @property
    def is_round(self):
        return self in (Suit.CUPS, Suit.COINS)

    def after(self):
        members = list(Suit)
        return members[(members.index(self) + 1) % len(Suit)]


class Rank(IntEnum):
    LOW = 1
    MID = auto()
    HIGH = auto()


class Good(StrEnum):
    WOOL = auto()
    CLAY = auto()


class Way(Enum):
    NORTH = (-1, 0)
    EAST = (0, 1)

    def __init__(self, down, across):
        self.down, self.across = down, across


class Point(NamedTuple):
    x: int
    y: int = 0

    def moved(self, by):
        return Point(self.x + by, self.y)

    def __add__(self, other):
        return Point(self.x + other[0], self.y + other[1])


@dataclass(frozen=True)
class Tally:
    count: int
    title: str


Pair = namedtuple("Pair", "left right")


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "cups"
    note: str = field(default="", compare=False)

    def __str__(self):
        return f"{self.rank} of {self.suit}"


@dataclass
class Unit:
    name: str
    health: int = 3
    gear: list = field(default_factory=list)
    boost: InitVar[int] = 0
    LIMIT = 9

    def __post_init__(self, boost):
        self.full = self.health + boost

    @classmethod
    def recruit(cls, n):
        return cls("recruit", n)

    @staticmethod
    def cost(n):
        return 2 * n

    def hit(self, damage=1):
        self.health = max(0, self.health - damage)
        return self.health == 0


@dataclass
class Knight(Unit):
    armour: int = 1

    def hit(self, damage=1):
        return super().hit(damage - self.armour)


class Purse:
    def __init__(self, coins=0):
        self._coins = coins
        self.log = []

    @property
    def coins(self):
        return self._coins

    @coins.setter
    def coins(self, value):
        self.log.append(value)
        self._coins = value

    def __len__(self):
        return len(self.log)

    def __iter__(self):
        yield from self.log

    def __lt__(self, other):
        return self._coins < other._coins


@functools.total_ordering
@dataclass
class Bid:
    size: int

    def __lt__(self, other):
        return self.size < other.size


class Tile:
    def __init__(self, left, right):
        self.left = left
        self.right = right
        self.pips = left + right

    def __eq__(self, other):
        if not isinstance(other, Tile):
            return NotImplemented
        return (self.left, self.right) == (other.left, other.right)

    def __hash__(self):
        return 7 * self.left + self.right

    def __repr__(self):
        return "[%d|%d]" % (self.left, self.right)


class Plan(typing.TypedDict):
    cost: int


class Bust(Exception):
    pass


class Drowned(Bust):
    pass


@dataclass(frozen=True)
class Spell:
    name: str
    effect: Callable


def doubled(n):
    return 2 * n


def adder(k):
    return lambda n: n + k


@functools.lru_cache(maxsize=None)
def triangle(n):
    return 0 if n <= 0 else n + triangle(n - 1)


SPELLS = [Spell("twice", doubled), Spell("plus", adder(3)), Spell("minus", lambda n: n - 1), Spell("none", lambda n: n)]
TABLE = {"a": {"cost": {"wood": 1}, "points": 2}, "b": {"cost": {}, "points": 0.5, "tags": ("x", "y")}}
LINES = [[(r, c) for c in range(3)] for r in range(3)]
WILD = frozenset({2, 11})
FACES = range(1, 7)
BY_SUIT = operator.attrgetter("suit")
PRICES = np.array([3, 1, 4, 1, 5, 9])
GRID = np.arange(6).reshape(2, 3)
