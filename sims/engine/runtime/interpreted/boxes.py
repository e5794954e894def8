"""Finds the shuffles that leave cards *in the box*: burnt, cut off, or never picked by `rng.sample`.

A re-deal mixes those in. It mustn't do that with a card that has only gone where the engine doesn't follow it, such as
a variable. A shuffle is known by its size, so that each round's deal counts as the first one does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sims.engine.contract.secrecy.packs import shuffle_of
from sims.engine.pieces.options import parts_of
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.playing import ScriptPlay
from sims.engine.runtime.interpreted.variables import live_locals
from sims.engine.runtime.interpreted.watching import known_at

FEWEST_DEALS = 4
_DEEPEST = 6


class _Deal(NamedTuple):
    left: frozenset[str]
    elsewhere: dict[str, frozenset[str]]  # the values in each variable, and in each field that isn't followed


def _values(value: Any, path: str, followed: set[Any], depth: int = 0) -> Iterator[tuple[str, str]]:
    if path in followed or id(value) in followed or depth > _DEEPEST or callable(value):
        return
    parts = parts_of(value)
    yield path, repr(value)
    if names := getattr(value, "__dataclass_fields__", ()):
        for name in names:
            yield from _values(getattr(value, name, None), f"{path}.{name}", followed, depth + 1)
    else:
        for part in (*value, *value.values()) if isinstance(value, dict) else parts or ():
            yield from _values(part, f"{path}[]", followed, depth + 1)


def _elsewhere(step: Step) -> dict[str, frozenset[str]]:
    play, memory = step.live(), known_at(step).memory
    followed = {*(spot.path for spot in memory.spots), *(id(pile) for _, _, pile in memory.survey(play.state))}
    named = list(vars(play.state).items())
    for frame in play.frames() if isinstance(play, ScriptPlay) else ():
        named += [(f"local {name}", value) for name, value in live_locals(frame) if name not in ("state", "rules")]
    found = defaultdict[str, set[str]](set)
    for path, text in (each for name, value in named for each in _values(value, name, followed)):
        found[path].add(text)
    return {path: frozenset(texts) for path, texts in found.items()}


def _is_boxed(deals: list[_Deal]) -> bool:
    """Other cards are left each time, and nothing that differs from deal to deal always holds one of them."""
    if len(deals) < FEWEST_DEALS or not all(deal.left for deal in deals) or len({deal.left for deal in deals}) < 2:
        return False
    for path in deals[0].elsewhere:
        held = [deal.elsewhere.get(path, frozenset()) for deal in deals]
        if len(set(held)) > 1 and all(values & deal.left for values, deal in zip(held, deals, strict=True)):
            return False
    return True


def find_boxes(games: Iterable[list[Step]]) -> list[int]:
    """From some random games. If the first leaves nothing over, the others aren't played."""
    deals = defaultdict[int, list[_Deal]](list)
    for steps in games:
        before = 0
        for step in (step for step in steps if step.question):
            memory = known_at(step).memory
            secret = [place for place in memory.places if place.spot.secrecy]
            dealt = {shuffle_of(tag) for place in secret for tag in place.tags[place.gap : place.gap + place.gained]}
            for shuffle in range(before + 1, memory.shuffled + 1):
                left = frozenset(repr(value) for value, each in memory.spare if each == shuffle and each in dealt)
                deals[memory.sizes[shuffle]].append(_Deal(left, _elsewhere(step) if left else {}))
            before = memory.shuffled
        if not any(deal.left for each in deals.values() for deal in each):
            break
    return sorted(size for size, each in deals.items() if _is_boxed(each))
