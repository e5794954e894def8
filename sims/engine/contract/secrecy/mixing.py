"""The re-deal: changes all that a seat doesn't know, and nothing that it does."""

from dataclasses import dataclass
from typing import Any

from sims.engine.contract.secrecy.groups import guessers_of
from sims.engine.contract.secrecy.memory import Memory, Place
from sims.engine.contract.secrecy.packs import is_deck, shuffle_of
from sims.engine.contract.secrecy.places import TABLE
from sims.engine.contract.secrecy.tags import ALL, PICKED, ROLLED, WRITTEN, group_in, number_in, origin_in

_GROUP, _PILES, _SHUFFLE, _FIELD, _DRAWN, _PICK = range(6)


@dataclass(eq=False)
class _Pool:
    """Items that mix with each other."""

    how: int
    number: int
    values: list[Any]
    dealt: int = 0


def _dealing_place(memory: Memory, place: Place, tag: int) -> int:
    """The first of the nearest hidden piles of the item's type and pack, or a negative number."""
    pack, is_common = memory.packs[shuffle_of(tag) or place.shuffle], memory.common[shuffle_of(tag)]
    found = own = anyones = -1
    for index, other in enumerate(memory.places):
        if is_deck(other) and other.spot.item == place.spot.item:
            fits = not (pack and other.shuffle) or memory.packs[other.shuffle] == pack
            if other.owner == place.owner and not is_common:
                if fits:
                    return index
                own = index if own < 0 else own
            elif fits and other.owner == TABLE:
                found = index if found < 0 else found
            elif fits:
                anyones = index if anyones < 0 else anyones
    if found >= 0 or anyones < 0:
        return found
    return anyones if is_common else own  # it was taken from a rival's own deck


def _pool_name(memory: Memory, rules: Any, place: Place, tag: int, seat: int) -> tuple[int, int]:
    spot, origin = place.spot, origin_in(tag)
    if guessers_of(memory, tag) >> seat & 1:
        return _GROUP, group_in(tag)
    if origin == PICKED:
        return _PICK, number_in(tag)
    can_draw = len(rules._draws[spot.number]) > 0
    if origin == ROLLED and can_draw:
        return _DRAWN, spot.number
    # A number or a text that stands alone, such as a purse, is no card of a deck unless chance put it there.
    if (origin != WRITTEN or spot.is_pile or not spot.is_plain) and (deck := _dealing_place(memory, place, tag)) >= 0:
        return _PILES, deck
    if origin == WRITTEN and can_draw:  # a roll that gives the value that was there looks like no change
        return _DRAWN, spot.number
    return (_SHUFFLE, number_in(tag)) if number_in(tag) else (_FIELD, spot.number)


def is_stuck(memory: Memory, rules: Any, place: Place, tag: int, seat: int) -> bool:
    """Whether a re-deal can only move the item about its own place."""
    if _pool_name(memory, rules, place, tag, seat)[0] != _FIELD:
        return False
    others = (other for other in memory.places if other is not place and other.spot is place.spot)
    return all(each >> seat & 1 for other in others for each in other.tags)


def _pool_named(pools: list[_Pool], how: int, number: int) -> _Pool:
    for pool in pools:
        if pool.how == how and pool.number == number:
            return pool
    pools.append(_Pool(how, number, []))
    return pools[-1]


def _stir(pool: _Pool, memory: Memory, rules: Any, rng: Any) -> None:
    if pool.how == _DRAWN:
        pool.values = [rng.choice(rules._draws[pool.number]) for _ in pool.values]
    elif pool.how != _PICK:
        if pool.how == _SHUFFLE:
            pool.values.extend(value for value, shuffle in memory.spare if shuffle == pool.number)
        elif pool.how == _PILES and (pack := memory.packs[memory.places[pool.number].shuffle]):
            for value, shuffle in memory.spare:
                if memory.packs[shuffle] == pack and memory.sizes[shuffle] in rules._boxes:
                    pool.values.append(value)
        rng.shuffle(pool.values)


def end_of_run(tags: list[int], start: int, mask: int) -> int:
    """Where the tags stop being like the one at `start`, in the bits of `mask`."""
    stop = start + 1
    while stop < len(tags) and not (tags[stop] ^ tags[start]) & mask:
        stop += 1
    return stop


def copy_run(target: list[Any], at: int, source: list[Any], start: int, count: int) -> None:
    """`at` may be the target's end."""
    target[at : at + count] = source[start : start + count]


def mixed(memory: Memory, state: Any, rules: Any, seat: int, rng: Any) -> list[list[Any] | None]:
    """Mix the piles of the survey in place. Gives each of them, or None for one that stays as it is."""
    found, me = memory.survey(state), 1 << seat
    changed: list[list[Any] | None] = [None] * len(found)
    pools: list[_Pool] = []
    runs: list[tuple[list[Any], int, int, _Pool]] = []  # of neighbours that go to one pool
    for index in range(min(len(found), len(memory.places))):
        place, pile, start = memory.places[index], found[index][2], 0
        count = 0 if place.viewers & me else min(len(pile), len(place.tags))
        while start < count:
            stop = min(end_of_run(place.tags, start, me | ~ALL), count)
            if not place.tags[start] & me:
                how, number = _pool_name(memory, rules, place, place.tags[start], seat)
                pool, changed[index] = _pool_named(pools, how, number), pile
                copy_run(pool.values, len(pool.values), pile, start, stop - start)
                runs.append((pile, start, stop - start, pool))
            start = stop
    for pool in pools:
        _stir(pool, memory, rules, rng)
    for pile, start, count, pool in runs:
        copy_run(pile, start, pool.values, pool.dealt, count)
        pool.dealt += count
    for pile, start, count, pool in runs:
        if pool.how == _PICK and pool.number < len(changed) and (hand := changed[pool.number]):
            for position in range(start, start + count):
                pile[position] = rng.choice(hand)
    return changed
