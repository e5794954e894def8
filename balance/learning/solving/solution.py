"""A game solved under one set of rules: each position's value, or why there is none."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from balance.learning.solving import walker
from balance.learning.solving.positions import Identity, as_compiled, as_written
from balance.learning.solving.walker import MOST_POSITIONS, Refusal, Walker
from balance.runs.cost import round_down
from balance.runs.progress import progress_bar, waiting
from sims.engine.checked_play import with_room
from sims.engine.contract.game import Game
from sims.engine.kernel.solving import records
from sims.engine.kernel.solving.listed_steps import OPENING
from sims.engine.kernel.steps import SIDE
from sims.engine.lowering import Lowered
from sims.engine.memory import plain
from sims.engine.memory.records import Block
from sims.engine.runtime.position import CompiledTable, Position
from sims.errors import BalanceError, players_text

USUAL_MOVE_LIMIT = 10_000
DIGITS = 9  # the discount that hurries a winner on costs less than this shows
_INSTEAD = "The bots mcts:N and learned play any game."
_REASONS = {
    records.HIDDEN: "a seat can't see everything, so its best move isn't a matter of the position alone",
    records.SIMULTANEOUS: "seats choose at the same time, so there may be no one best move",
    records.OTHER_SIDES: "its teams change, or differ from game to game",
    records.CONTINUOUS_CHANCE: (
        "it draws from rng.uniform, rng.normal or rng.exponential, whose outcomes can't be listed. "
        "In place of rng.uniform() < p, write rng.chance(p)"
    ),
    records.ENDLESS_CHANCE: "the chance in its setup or in one move can fall in more than 4 million ways",
    walker.TOO_MANY_POSITIONS: "it has at least {positions:,} positions, and the limit is {limit:,}",
    walker.TOO_MUCH_MEMORY: "it has at least {positions:,} positions, and the moves between them don't fit in 2 GB",
}
_solved: dict[tuple[Game, bytes], "Solution | str"] = {}
_solving = threading.RLock()


@dataclass(frozen=True)
class Solution:
    game: Game  # as compiled
    table: Block
    identity: Identity
    allies: int  # seat 1's side, as a set of bits
    positions: int
    sure_of: tuple[float, float]  # seat 1's side and the other; with one side, its mean score
    by_score: bool
    has_points: bool  # a score is more than a win or a loss
    ignores_limit: bool  # the move limit might cut a game short, and keeping count of moves wouldn't fit


def sides_of(game: Game, rules: Any) -> list[int]:
    if game.cooperative:
        return [1] * rules.players
    table = CompiledTable(game, rules)
    start = Position.start(table)
    return [table.step(SIDE, start.memory, seat)[0] for seat in range(rules.players)]


def might_meet_limit(walk: Walker, moves_a_sweep: int = 4) -> bool:
    """The usual limit is so far off that it matters only where values took very many sweeps to settle."""
    limit, is_slow = walk.game.move_limit, walk.walk["most_sweeps"] * moves_a_sweep >= USUAL_MOVE_LIMIT
    return bool(walk.start["longest"] - 1 > limit and (limit < USUAL_MOVE_LIMIT or is_slow))


def values_of(walk: Walker) -> tuple[float, float]:
    first, second = walk.start["first"] + walk.walk["floor"], walk.start["second"]
    return round(float(first), DIGITS), round(float(second), DIGITS)


def walked(walk_with: Callable[[bool], Walker], game: Game, limit: int = MOST_POSITIONS) -> tuple[Walker, bool]:
    """The count of moves multiplies the positions, so it is left out unless the move limit changes the result.

    Also says whether a limit that might matter had to be ignored.
    """
    try:
        untimed = walk_with(game.move_limit <= OPENING)
    except Refusal as refusal:
        if game.move_limit < min(refusal.depth, USUAL_MOVE_LIMIT):  # perhaps only the limit ends it
            return walk_with(True), False
        raise
    has_cycles = untimed.start["longest"] == records.ENDLESS_LENGTH
    if might_meet_limit(untimed, 40) and not (has_cycles and untimed.positions * game.move_limit > limit):
        with contextlib.suppress(Refusal):
            timed = walk_with(True)
            return untimed if values_of(timed) == values_of(untimed) else timed, False
    return untimed, might_meet_limit(untimed)


def find_solution(game: Game, rules: Any, **limits: Any) -> Solution:
    """`game` is as compiled; `limits` are for `Walker.run`. Raises `Refusal`."""
    sides = sides_of(game, rules)
    if len(set(sides)) > 2:
        raise Refusal(records.OTHER_SIDES, 0)
    by_score, allies = len(set(sides)) == 1, sum(1 << seat for seat, side in enumerate(sides) if side == sides[0])
    has_teams = "team" in game.hooks and not game.cooperative
    may_hide = "redeal" in as_written(game).hooks or (as_written(game).everyday and game.secrecy is not None)
    asked: dict[str, Any] = {"allies": allies, "by_score": by_score, "has_teams": has_teams, "may_hide": may_hide}

    def walk_with(timed: bool, floor: float = 0) -> Walker:
        walk = Walker(game, rules, Identity(timed), floor=floor, **asked)
        walk.run(**limits)
        lowest = float(walk.walk["lowest_score"])
        return walk if lowest >= floor else walk_with(timed, lowest)  # so that stalling is never better than losing

    walk, ignores_limit = walked(walk_with, game, limits.get("limit", MOST_POSITIONS))
    return Solution(
        game=game,
        table=walk.table,
        identity=Identity(timed=bool(walk.walk["lister"]["timed"])),
        allies=allies,
        positions=walk.positions,
        sure_of=values_of(walk),
        by_score=by_score,
        has_points=bool(walk.walk["has_points"]),
        ignores_limit=ignores_limit,
    )


def _solution_or_reason(game: Game | None, rules: Any, progress: bool | None) -> Solution | str:
    if game is None:
        return "it runs as plain Python, and only a compiled game's positions can be listed"
    if game.cooperative and "score" not in game.hooks:
        return "it has no score, so there is nothing to play for"
    if (sides := len(set(sides_of(game, rules)))) > 2:
        return f"it has {sides} sides, and among more than two a side that can't win may choose who does"
    with progress_bar(progress, unit=" positions", unit_scale=True, desc="Solving") as bar:
        try:
            return find_solution(game, rules, tell=lambda count, work: bar.update(count - bar.n))
        except Refusal as refusal:
            least = max(round_down(refusal.positions), min(int(refusal.positions), MOST_POSITIONS + 1))
            return _REASONS[refusal.reason].format(positions=least, limit=MOST_POSITIONS)


def first_solution_of(game: Game, rules: Any, progress: bool | None) -> Solution:
    """For a game that may still have to be checked and compiled."""
    with waiting("Getting the game ready", progress):
        as_compiled(game, rules)
    return solution_of(game, rules, progress)


def solution_of(game: Game, rules: Any, progress: bool | None = None) -> Solution:
    """The latest are kept, up to the positions of one large game. Raises `BalanceError` if there is none."""
    return with_room(as_written(game), lambda: _solution_of(game, rules, progress))


def _solution_of(game: Game, rules: Any, progress: bool | None) -> Solution:
    played = as_compiled(game, rules)
    # A lowered game's fingerprints hold only for one build of its code, whose addresses are in its packed rules.
    build = played.pack_rules(rules).tobytes() if isinstance(played, Lowered) else b""
    key = as_written(game), plain.pack(rules).tobytes() + build
    with _solving:
        found = _solved[key] = _solved.pop(key, "") or _solution_or_reason(played, rules, progress)
        while sum(getattr(each, "positions", 0) for each in _solved.values()) > MOST_POSITIONS:
            del _solved[next(iter(_solved))]
    if isinstance(found, str):
        raise BalanceError(f"{game.title} can't be solved for {players_text(rules.players)}: {found}. {_INSTEAD}")
    return found
