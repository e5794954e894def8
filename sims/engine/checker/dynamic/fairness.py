"""Tests of the hooks that must agree with `moves`, and of what a seat can see."""

import ast
import math
from collections import Counter
from collections.abc import Callable

from sims.engine.checker.dynamic.contents import changed_fields, contents
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline, root_of
from sims.engine.diagnostics.problems import Slip
from sims.engine.runtime.position import Position
from sims.errors import listing

# By Chernoff's bound, a count this surprising comes by chance less than once in e^24, or 26 billion, tries.
SURPRISE = 24
DRAWS_A_MOVE, MOST_DRAWS = 60, 1200
SECOND_OPINIONS = 48


def _surprise(hits: int, tries: int, chance: float) -> float:
    sides = (hits, chance), (tries - hits, 1 - chance)
    return sum(count * math.log(count / tries / share) for count, share in sides if count)


def require_legal(hook: str, move: int, legal: list[int]) -> None:
    if move not in legal:
        message = f"{hook}() chose {move}, which moves() doesn't offer. It offers {listing(legal, most=12)}."
        raise Slip("illegal move", hook, message)


def require_even(draw: Callable[[], int], legal: list[int]) -> None:
    """`random_move` must pick each entry of `legal` as often as any other."""
    offered, tries = Counter(legal), min(DRAWS_A_MOVE * len(legal), MOST_DRAWS)
    picked = Counter(draw() for _ in range(tries))
    for move in picked:
        require_legal("random_move", move, legal)
    moves = sorted(offered)
    for group in [[move] for move in moves] + [moves[: len(moves) * eighths // 8] for eighths in range(1, 8)]:
        hits, chance = sum(picked[move] for move in group), sum(offered[move] for move in group) / len(legal)
        if group and _surprise(hits, tries, chance) > SURPRISE:
            message = (
                f"random_move() chose {listing(group, 'or', 8)} in {hits} of {tries} tries, where a pick from moves() "
                f"would about {chance * tries:.0f} times. It must choose evenly among those. Deleting it is safe."
            )
            raise Slip("uneven random move", "random_move", message)


def _place_of_reading(game: Game, bot: str, fields: list[str]) -> tuple[str, list[str]]:
    outline = Outline(game)
    reads = [
        (function.__code__.co_filename, node.lineno, node.attr)
        for function, node in outline.nodes(outline.reached_from([game.bots[bot]]))
        if isinstance(node, ast.Attribute) and node.attr in fields and getattr(root_of(node), "id", "") != "rules"
    ]
    # A bot reads its own hand too, and nothing tells those lines from the others.
    place = game.source.place(*reads[0][:2]) if len({read[:2] for read in reads}) == 1 else ""
    return place, sorted({name for *_, name in reads}) or fields


def require_blind(
    game: Game, bot: str, ask: Callable[[Position, int], int], real: Position, other: Position, luck: Callable[[], int]
) -> None:
    """A bot must choose alike in `real` and in `other`, a re-deal of all that its seat can't see."""
    if ask(real, counter := luck()) == ask(other, counter):
        return
    # An honest bot's guesses may use its chance in another order, so only a change in the odds convicts it.
    here, there = (Counter(ask(position, luck()) for _ in range(SECOND_OPINIONS)) for position in (real, other))
    if any(_surprise(here[move], here[move] + there[move], 0.5) > SURPRISE for move in here | there):
        place, fields = _place_of_reading(game, bot, changed_fields(other.state, contents(real.state)))
        by_hand = "redeal" in game.hooks
        message = (
            f"The bot {bot} sees what its seat can't: it chooses another move once "
            f"{'redeal()' if by_hand else 'a re-deal'} has changed {listing(f'state.{field}' for field in fields)}. "
            "Have it read only its own cards and the open table; or, if the seat does know this, "
            f"{'have redeal() leave it alone' if by_hand else 'say so with sims.show'}."
        )
        raise Slip("sees hidden cards", bot, message, place, fatal=by_hand)
