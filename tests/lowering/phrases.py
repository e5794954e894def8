# ruff: noqa
"""Everyday Python, phrase by phrase. Each `say_...` takes a number from 0 to 5 and gives what it worked out."""

import bisect
import copy
import functools
import heapq
import itertools
import math
import operator
import statistics
import string
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import InitVar, dataclass, field, replace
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


def say_arithmetic(n):
    m = n - 3
    return [m // 2, m % 4, -7 // (n + 1), 7 % (m or -2), m**2, 2**n, m / 2, divmod(m, 3), abs(m), -m, ~m, m << 2, m >> 1,
            m & 6, m | 1, m ^ 5, True + True, (n > 1) & (n < 4), (n > 1) | 2, round(n / 2), round(n * 0.335, 2), int(m / 2),
            m * 1.5 // 2, m * 1.5 % 2, 2**-1, n**0.5, min(n, 2.5), max(n, 2, 3), float(n), bool(n), n.bit_count(),
            1 < n <= 3, n == 2.0, pow(n, 3), 10 ** (n - 2)]  # fmt: skip


def say_math(n):
    return [math.floor(n / 2), math.ceil(n / 4), math.sqrt(n), math.comb(6, n), math.factorial(n), math.gcd(n, 4),
            math.log(n + 1), math.exp(-n), math.prod([n, 2]), float("inf") > n, -math.inf, math.pi * n, math.isqrt(n),
            statistics.mean([n, 1, 2]), statistics.median([n, 1, 2, 7])]  # fmt: skip


def say_mixed_numbers(n):
    total, best = 0, -math.inf
    for each in (1, 0.5, True, n):
        total += each
        best = max(best, each)
    return total, best, sum([0.25] * n), [1, 1.0, True].index(True), {1: "a", 1.0: "b", True: "c"}


def say_lists(n):
    a = list(range(n + 3))
    b = a
    b += [7, 8]
    c = a + [9]
    a.insert(-1, 5), a.insert(99, 6), a.insert(1, None)
    a.remove(None), a.reverse(), a.extend(a), a.extend(x * 2 for x in range(n))
    del a[0], c[1:3]
    c[1:2] = [4, 4, 4]
    c[::2] = c[::2][::-1]
    a[0], a[-1] = a[-1], a[0]
    return (
        a,
        b,
        c,
        a.pop(n),
        a.pop(),
        a[n:-1],
        a[::-2],
        a[-99:2],
        a.count(7),
        a.index(8),
        3 * [n],
        a == c,
        a < c,
        a.copy(),
    )


def say_aliases(n):
    row = [0] * 3
    same, apart = [row] * 2, [[0] * 3 for _ in range(2)]
    same[0][n % 3] = apart[0][n % 3] = 1
    unit = Unit("a")
    army = {"x": unit, "y": unit}
    army["x"].gear.append(row)
    shallow, deep = copy.copy(unit), copy.deepcopy([army, same])
    row.append(n)
    return same, apart, army, shallow, deep, same[0] is same[1], apart[0] is apart[1], unit == shallow, unit is shallow


def say_changing_a_list_in_its_loop(n):
    items, seen = [1, 2, 2, 3, 4], []
    for item in items:
        seen.append(item)
        if item == n:
            items.remove(item)
        elif item == 4 and len(items) < 7:
            items.append(n)
    return items, seen


def say_tuples(n):
    t = (n, "a", (n, None))
    first, *rest = t
    (a, b), c = t[2], t[-2]
    *start, last = range(n + 1)
    return t + (1,), t[1:], t * 2, first, rest, a, b, c, start, last, tuple(x for x in range(n)), t.index("a"), (n, 1) < (2, 2), (*t, *rest)  # fmt: skip


def say_named_tuples(n):
    p = Point(n)
    x, y = p
    return p.moved(2), p._replace(y=4), p == (n, 0), {p: 1}[n, 0], p + (1, 1), x + y, Pair(1, right=p).right.x, p[0], sorted([p, Point(2, 1)]), Point(*[n, n])  # fmt: skip


def say_dicts(n):
    d = {"a": 1, "b": 2, **{k: v for k, v in zip("cde", range(n))}}
    d["f"] = d.pop("a")
    d.setdefault("g", []).append(n)
    d.update({"b": 5}, h=1)
    del d["b"]
    e = dict(x=1, y=n) | dict([("z", 3)])
    big = {(r, c): r * c for r in range(6) for c in range(6)}
    for key in list(big):
        if sum(key) % (n + 2):
            del big[key]
    return (d, e, d.get("q"), d.get("c", -1), list(d.items()), "f" in d, 1 in d.values(), len(d.keys()), max(e, key=e.get), big,
            sorted(e.items(), key=lambda kv: -kv[1]), e.popitem(), dict.fromkeys(range(n), 0), e == {"y": n, "x": 1},
            d.keys() & {"f", "z"}, list(reversed(e)), TABLE["ab"[n % 2]]["points"], TABLE["b"].get("tags", ()))  # fmt: skip


def say_sets(n):
    s = {5, n, 3} | set(range(n))
    t = {x % 3 for x in s}
    s.add(9), s.discard(4), s.update([20, 1])
    u = s
    u -= {20}
    return (s, t, s & t, s - t, s ^ t, t <= s, s > t, s.isdisjoint(WILD), list(s), n in WILD, len(set("hello")), s == t, u is s,
            {frozenset([1, n]): 2}[frozenset([n, 1])], max(set([1, n, n, 2]), key=[1, n, n, 2].count), t.pop(),
            list({"b", "a", None}), list({Suit.STAVES, Suit.CUPS}), list({(2, 1), (1, n)}), set().union(*[[1], [n]]))  # fmt: skip


def say_counters(n):
    c = Counter([1, 2, 2, n, n])
    d = Counter(a=n, b=1)
    d["c"] += 2
    d.subtract({"b": 3})
    e = c.copy()
    e -= Counter({2: 2})
    return (c, d, e, c.most_common(), c.most_common(1), c[9], sorted(c.elements()), c + e, c - e, c & e, c | e, +d, c.total(),
            e <= c, Counter({1: 0}) == Counter(), sorted(c.values(), reverse=True) == [3, 2], Counter("abca"))  # fmt: skip


def say_default_dicts(n):
    groups, counts, nested = defaultdict(list), defaultdict(int), defaultdict(lambda: [0, 0])
    for x in range(n + 2):
        groups[x % 2].append(x)
        counts[x // 2] += 1
        nested[x % 3][x % 2] += 1
    return groups, counts, nested, counts[99], 5 in groups


def say_deques(n):
    q = deque(range(4))
    q.rotate(n - 2), q.appendleft(9), q.append(q.popleft())
    return q, q[0], len(q), list(q), q.pop()


def say_heaps(n):
    heap, ladder = [], [1, 3, 5]
    for x in (5, n, 3, 1, 4):
        heapq.heappush(heap, (x, "job"))
    bisect.insort(ladder, n)
    return heapq.heappop(heap), heap, heapq.nlargest(2, [n, 4, 1]), heapq.nsmallest(2, [n, 4, 1], key=abs), ladder, bisect.bisect(ladder, 3), bisect.bisect_left(ladder, 3)  # fmt: skip


def say_text(n):
    name = ["red 3", "blue 10", "Ünï"][n % 3]
    made = f"take {name} x{n}"
    return (made, made == "take red 3 x0", made.split(), name[0], name[-2:], name + "!", str(n), int(str(-n * 37)), len(name),
            name.startswith("red"), "u" in name, "-".join(str(x) for x in range(n)), "a,b".split(",")[n % 2].upper(), "ab" * n,
            {made: 1, "take red 3 x0": 2}, sorted([made, name, "s"]), "23456789TJQKA".index("TJQ"[n % 3]), chr(ord("a") + n),
            [r + s for r in "AK" for s in "hs"], made.replace(" ", "_"), name.partition(" "), f"{Card(n)} {Suit.CUPS} {None} {n > 2}",
            "x y".title(), string.ascii_uppercase[n], name.rsplit(" ", 1), " a ".strip(), "12".isdigit())  # fmt: skip


def say_enums(n):
    suit, rank = list(Suit)[n % 3], Rank(n % 3 + 1)
    return (suit.value, suit.name, suit.is_round, suit.after(), Suit("o"), Suit["CUPS"], rank + 1, rank > Rank.LOW, rank.name,
            [0, 1, 2, 3][rank], rank == 2, {1: "one"}.get(rank), sorted(Rank, reverse=True), max(rank, Rank.MID), suit is Suit.CUPS,
            list(Way)[n % 2].down, list(Way)[n % 2].value, {s: 0 for s in Suit}, isinstance(suit, Suit), bool(suit), int(rank))  # fmt: skip


def say_text_enums(n):
    good = list(Good)[n % 2]
    return good == "wool", good is Good.CLAY, sorted(Good), f"{good}", {good: 1}[good], good.upper(), good in ["clay"]  # fmt: skip


def say_dataclasses(n):
    card, unit = Card(n, note="x"), Knight("k", n, boost=2)
    hand = [Card(3), Card(n, "coins"), Card(3), card]
    return (card == Card(n), card < Card(2), sorted(hand), len(set(hand)), hand[0] is hand[2], replace(card, rank=9), unit.hit(3), unit,
            Unit.recruit(n), unit.cost(n), unit.LIMIT, isinstance(unit, Unit), type(unit) is Knight, sorted(hand, key=BY_SUIT),
            getattr(unit, ["health", "armour"][n % 2]), hasattr(card, "armour"), setattr(unit, ["health", "armour"][n % 2], 7),
            [each.hit() for each in (Unit("u", 1), Knight("k", 1))])  # fmt: skip


def say_classes(n):
    purse = Purse(n)
    purse.coins += 2
    purse.coins -= 1
    return purse, len(purse), bool(Purse()), list(purse), 3 in purse, min([purse, Purse(2)]).coins, Bid(n) >= Bid(2), max(Bid(n), Bid(2))  # fmt: skip


def say_sorting(n):
    words = ["pear", "fig", "apple", "kiwi", "plum"]
    many = [(x * 37 + n) % 23 for x in range(90)]
    words.sort(key=len, reverse=n > 2)
    return (words, sorted(words, key=lambda w: (-len(w), w)), min(words, key=len), max([], default=None), sorted(many),
            sorted(enumerate(many), key=operator.itemgetter(1), reverse=True)[:5], max(*many), min((x, -x) for x in many))  # fmt: skip


def say_iterators(n):
    xs = list(range(n))
    return (list(zip(xs, "abc", reversed(xs))), list(enumerate(xs, start=1)), list(map(doubled, xs)), list(filter(None, xs)),
            next((x for x in xs if x > 2), None), any(x > 3 for x in xs), all(xs), list(zip(*LINES)), list(reversed(range(n))),
            list(range(10, n, -3)), FACES[n], n in FACES, len(range(n, 9, 2)), sum([[1], xs], []), list(map(max, xs, xs[::-1])),
            functools.reduce(operator.add, xs, 0), list(zip(itertools.count(1), xs)), list(zip(xs, itertools.cycle("ab"))),
            dict(zip("xy", (doubled(x) for x in xs))))  # fmt: skip


def say_itertools(n):
    xs = list(range(n))
    i = itertools
    return (list(i.combinations(xs, 2)), list(i.combinations(xs, n // 2 + 1)), list(i.permutations(xs[:4])), list(i.permutations(xs, 2)),
            list(i.product(xs, "ab")), list(i.product((0, 1), repeat=n % 4)), list(i.combinations_with_replacement(xs[:3], 2)),
            list(i.chain(xs, "a")), list(i.chain.from_iterable(LINES)), list(i.accumulate(xs)), list(i.pairwise(xs)),
            [(k, len(list(g))) for k, g in i.groupby([1, 1, n, 2, 2])], list(i.islice(i.cycle([1, 2]), n)), list(i.zip_longest(xs, "ab")),
            list(i.takewhile(lambda x: x < 3, xs)), list(i.repeat("a", n)), list(i.product(*[xs[:2]] * 2)), list(i.combinations(xs, 0)))  # fmt: skip


def say_kept_iterators(n):
    turns, pile = itertools.cycle(range(3)), iter([5, 6, 7, 8, 9, 10, 11, 12])
    order = [(next(turns), next(pile)) for _ in range(n)]
    return order, next(pile), list(pile)


def say_control(n):
    found = []
    for x in range(5):
        if x == n:
            break
        if x % 2:
            continue
        found.append(x)
    else:
        found.append("all")
    while (n := n - 2) > 0:
        found.append(n)
    else:
        found.append(x)
    return found, n and "a", n or [], [] or None, "a" if n else 0


def say_match(n):
    action = ["pass", ("move", 1, 2), ("buy", Card(3)), None, 4, Point(0, 5)][n]
    match action:
        case "pass" | None:
            return 0
        case Point(x=0, y=y):
            return y
        case ("move", *steps):
            return steps
        case ["buy", Card(rank, suit)] if rank > 2:
            return rank, suit
        case int(size) as whole:
            return size + whole


def say_functions(n):
    total = 0

    def bump(by=1, *more, times=1):
        nonlocal total
        total += times * (by + sum(more))
        return total

    for x in range(n):
        bump(x, 1, times=2)
    key = lambda x: -x * n
    return total, bump(), sorted([1, 2], key=key), [spell.effect(n) for spell in SPELLS], adder(n)(2), triangle(n), functools.partial(max, 2)(n), {"a": doubled, "b": abs}["ab"[n % 2]](-n)  # fmt: skip


def say_keyword_arguments(n):
    def pay(purse, **costs):
        for good, amount in costs.items():
            purse[good] -= amount
        return purse

    return pay({"wood": 5, "ore": 5}, wood=n, ore=1)


def neighbours(cell):
    row, column = cell
    for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= row + down < 3 and 0 <= column + across < 3:
            yield row + down, column + across


def flood(cell, wall, seen):
    seen.add(cell)
    return 1 + sum(flood(each, wall, seen) for each in neighbours(cell) if each not in seen and sum(each) != wall)


def leaves(depth, label):
    if depth == 0:
        yield label
        return 1
    left = yield from leaves(depth - 1, 2 * label)
    return left + (yield from leaves(depth - 1, 2 * label + 1))


def say_recursion(n):
    seen = []

    def visit(cell):
        if cell in seen or sum(cell) == n:
            return 0
        seen.append(cell)
        size = 1
        for each in neighbours(cell):
            size += visit(each)
        return size

    return flood((0, 0), n, set()), visit((0, 0)), seen


def say_recursive_generators(n):
    total, calls = 0, 0

    def even(k):
        nonlocal calls
        calls += 0.5
        return k == 0 or odd(k - 1)

    def odd(k):
        return k != 0 and (odd(k - 2) if k > 3 else even(k - 1))

    for leaf in leaves(n % 4, 1):
        total += leaf
    return list(leaves(n % 3, 1)), total, even(3 * n), calls


def say_numpy_tables(n):
    return int(PRICES[n]) + 1, len(PRICES), int(GRID[n % 2, n % 3]), int(sum(PRICES[:n])), int(GRID[1][2])


def say_garbage(n):
    kept = []
    for x in range(3000):
        junk = [x] * 20 + [(x, str(x))]
        if x % 700 == n:
            kept.append(junk[-1])
    return kept


def say_what_a_test_shows_holds_only_on_its_side(n):
    found = []
    for value in (None, n, "a", int):
        first = 1 if value is None else 2
        second = 1 if isinstance(value, str) else 2 if value is int else 3
        found.append((first, second, value, value or 0))
    return found


def say_fields_named_like_methods(n):
    bid = [None, "pass", Tally(n, "t")][n % 3]
    return (bid.count, bid.title) if bid not in (None, "pass") else bid
