# ruff: noqa
"""Enums, dataclasses and plain classes."""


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


def say_own_equality(n):
    tiles = [Tile(k % 3, 1) for k in range(n + 1)]
    tiles.remove(Tile(0, 1))
    return (tiles, Tile(1, 1) in tiles, tiles.count(Tile(2, 1)), len(set(tiles)), Counter(tiles)[Tile(1, 1)],
            Tile(n, 1) == Tile(2, 1), Tile(n, 1) != Tile(1, n), Tile(n, 1) == None, Tile(n, 1) == (n, 1))  # fmt: skip


def say_fields_named_like_methods(n):
    bid = [None, "pass", Tally(n, "t")][n % 3]
    return (bid.count, bid.title) if bid not in (None, "pass") else bid


def say_fields_as_keys(n):
    rows = [{"name": "page"}, {"health": n, "name": "squire", "gear": ["lance"]}]
    card = Card(n, **{"suit": "swords"})
    return ([Unit(**row) for row in rows], doubled(**{"n": n}), asdict(card), astuple(card), Plan(cost=n), typing.Counter("aab"),
            [getattr(card, each.name) for each in fields(card)], [each.name for each in fields(Tally)])  # fmt: skip
