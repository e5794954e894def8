"""The re-deal: changes all that a seat doesn't know, and nothing that it does."""

from typing import Any

from sims.engine.contract.fields import HIDDEN
from sims.engine.contract.secrecy.knowledge import PICKED, ROLLED, WRITTEN, Item, Memory, Place
from sims.engine.contract.secrecy.places import TABLE

_GROUP, _PILES, _BATCH, _FIELD, _DRAWN, _PICK = range(6)


def _has_hidden(memory: Memory, item_type: int, owner: int) -> bool:
    for place in memory.places:
        spot = memory.spots[place.spot]
        if spot.secrecy == HIDDEN and spot.is_pile and spot.item == item_type and place.owner == owner:
            return True
    return False


def pool_of(memory: Memory, rules: Any, place: Place, item: Item, seat: int) -> tuple[int, int, int]:
    """A name for the items that this one mixes with."""
    spot = memory.spots[place.spot]
    if item.guessers >> seat & 1:
        return _GROUP, item.group, 0
    if item.origin == PICKED:
        return _PICK, 0, 0
    can_draw = len(rules._draws[place.spot]) > 0
    if item.origin == ROLLED and can_draw:
        return _DRAWN, place.spot, 0
    # A number or a text that stands alone, such as a purse, is no card of a deck unless chance put it there.
    if item.origin != WRITTEN or spot.is_pile or not spot.is_plain:
        for owner in (place.owner, TABLE):
            if _has_hidden(memory, spot.item, owner):
                return _PILES, spot.item, owner
    if item.origin == WRITTEN and can_draw:  # a roll that gives the value that was there looks like no change
        return _DRAWN, place.spot, 0
    return (_BATCH, item.batch, 0) if item.batch else (_FIELD, place.spot, 0)


def is_stuck(memory: Memory, rules: Any, place: Place, item: Item, seat: int) -> bool:
    """Whether a re-deal can only move the item about its own place."""
    pool = pool_of(memory, rules, place, item, seat)
    if pool[0] != _FIELD:
        return False
    return not any(
        other is not place and other.spot == place.spot and not each.knowers >> seat & 1
        for other in memory.places
        for each in other.items
    )


def mixed(memory: Memory, state: Any, rules: Any, seat: int, rng: Any) -> list[list[Any] | None]:
    """New items for each place of `state`, or None for one that stays as it is."""
    piles = [pile for _, _, pile in memory.survey(state)]
    changed: list[list[Any] | None] = [None] * len(piles)
    pools: dict[tuple[int, int, int], list[tuple[list[Any], int, Item]]] = {}
    for index in range(min(len(piles), len(memory.places))):
        place, items = memory.places[index], list(piles[index])
        for position in range(min(len(items), len(place.items))):
            item = place.items[position]
            if not item.knowers >> seat & 1:
                changed[index] = items
                pools.setdefault(pool_of(memory, rules, place, item, seat), []).append((items, position, item))

    for (how, number, _), slots in pools.items():
        if how == _DRAWN:
            for items, position, _ in slots:
                items[position] = rng.choice(rules._draws[number])
        elif how != _PICK:
            values = [items[position] for items, position, _ in slots]
            values += [item.value for item in memory.spare if how == _BATCH and item.batch == number]
            rng.shuffle(values)
            for index in range(len(slots)):
                slots[index][0][slots[index][1]] = values[index]
    for items, position, item in pools.get((_PICK, 0, 0), []):
        hand = changed[item.source] if item.source < len(piles) else None
        if hand:
            items[position] = rng.choice(hand)
    return changed
