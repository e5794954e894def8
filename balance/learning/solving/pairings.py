"""`find_pairings`: tricks of the form "answer each move with its partner", discovered from play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from balance.learning.solving.pairing.bot import Pairing, PairingBot
from balance.learning.solving.pairing.mirrors import mirror_pairings
from balance.learning.solving.pairing.relations import Moves
from balance.learning.solving.pairing.replies import solved_pairings
from balance.learning.solving.pairing.sight import sees_moves
from balance.learning.solving.pairing.trials import Arena, Played
from balance.learning.solving.pairing.words import answered, strategy_of
from balance.learning.solving.positions import as_compiled
from balance.learning.solving.prove import prove
from balance.learning.solving.solution import Solution, find_solution
from balance.learning.solving.walker import Refusal
from balance.runs.spec import Run
from sims.engine.checked_play import with_room
from sims.engine.runtime.bots import register

MOST_CANDIDATES = 3
MOST_MOVES = 400  # different ones, in the whole game
MOST_LOST = 0.05  # to random rivals; a pairing that loses more is no trick
_MOST_SOLVED = 400_000
_SCREENING_GAMES, _SCREENING_LOSSES, _FINAL_GAMES = 300, 8, 3000
_MOST_SPARES = 6


@dataclass(frozen=True)
class Tried:
    pairing: Pairing
    played: Played

    @property
    def rank(self) -> tuple[float, float]:
        """The best is least."""
        return self.played.lost, -self.played.share


def _lags(pilot: Played) -> list[int]:
    """1 where the players alternate, 2 where each turn is two choices; neither if the seat seldom answers a move."""
    mine = max(int((pilot.turns["is_mine"] & (pilot.turns["made"] > 1)).sum()), 1)
    one, two = (len(pilot.replies(lag)) / mine for lag in (1, 2))
    return [2] * (two > 0.5) + [1] * (one > 0.4)


def _solution(arena: Arena, seconds: float) -> Solution | None:
    run, most_work = arena.run, min(seconds / arena.outcome, 20 * _MOST_SOLVED)

    def tell(positions: int, work: int) -> None:
        arena.spent = began + work * arena.outcome

    began = arena.spent
    try:
        return find_solution(
            arena.game, run.rules, limit=min(_MOST_SOLVED, int(most_work)), most_work=most_work, tell=tell
        )
    except Refusal:
        return None


def _proposals(arena: Arena, pilot: Played, lags: list[int], work: float) -> Iterator[Pairing]:
    solution = _solution(arena, work / 4)
    if solution and not solution.sure_of[0 if solution.allies >> arena.seat & 1 else 1]:
        return  # the seat is lost whatever it does
    for pairing in mirror_pairings(arena, pilot, work / 3):
        yield from (replace(pairing, lag=lag) for lag in lags)
    if solution:
        yield from solved_pairings(arena, solution, lags[0], work / 5)


def _best_of(arena: Arena, variants: list[Pairing], seconds: float) -> Tried:
    """The first of the best. Most are dropped after a few lost games."""
    best, until = None, arena.spent + seconds
    for pairing in variants:
        tried = Tried(pairing, arena.play(pairing, _SCREENING_GAMES, seconds / 4, most_losses=_SCREENING_LOSSES))
        best = tried if best is None or tried.rank < best.rank else best
        if best.rank == (0, -1) or arena.spent > until:
            break
    assert best is not None
    return best


def _spares(arena: Arena, pairing: Pairing, seconds: float) -> list[int]:
    """The moves that the seat most often plays when it has no partner to play."""
    played = arena.play(pairing, _SCREENING_GAMES, seconds, turns=20_000)
    is_stuck = played.turns["is_mine"] & (played.turns["made"] >= len(pairing.opening))
    is_stuck[answered(played, pairing)] = False
    moves, counts = np.unique(played.turns["move"][is_stuck], return_counts=True)
    return list(moves[np.argsort(-counts, kind="stable")[:_MOST_SPARES]].tolist())


def _completed(arena: Arena, pairing: Pairing, pilot: Played, seconds: float) -> Tried:
    """With the best opening, and the best thing to do when the partner isn't offered. Simpler wins a tie."""
    openings = [] if pairing.opening else pilot.openings(pairing.lag)
    best = _best_of(arena, [pairing, *(replace(pairing, opening=opening) for opening in openings)], seconds)
    if best.played.lost and (spares := _spares(arena, best.pairing, seconds / 8)):
        mending = replace(best.pairing, mends=True)
        ways = [replace(each, spare=spare) for spare in spares for each in (best.pairing, mending)]
        other = _best_of(arena, [mending, *ways], seconds / 2)
        best = other if other.played.lost < best.played.lost / 2 else best
    return best


def _is_a_trick(tried: Tried, pilot: Played) -> bool:
    played = tried.played
    leans_on_pairs = 2 * len(answered(played, tried.pairing)) > len(played.replies(tried.pairing.lag))
    return leans_on_pairs and played.lost <= min(MOST_LOST, pilot.lost / 4)


def find_pairings(run: Run, seat: int, work: float) -> list[PairingBot]:
    """Up to three pairings for `seat` (from 0) that hardly ever lose to random rivals, the best first.

    Each is registered, and has `strategy`. How it does against good players is for the caller to measure. `work` is
    in core-seconds, counted and not timed, and most hunts need far less. It all runs on this thread.
    """
    return with_room(run.game, lambda: _pairings(run, seat, work))


def _pairings(run: Run, seat: int, work: float) -> list[PairingBot]:
    if not (run.has_rivals and run.game.has_decisions and (game := as_compiled(run.game, run.rules))):
        return []
    arena = Arena(run, game, seat)
    pilot = arena.play(Pairing(), 3000, work / 20, turns=30_000, options=2_000_000)
    lags = _lags(pilot)
    if not (lags and pilot.lost and len(Moves.of(pilot)) <= MOST_MOVES and sees_moves(run, seat)):
        return []
    found: list[Tried] = []
    seen: set[Pairing] = set()
    for proposal in _proposals(arena, pilot, lags, work):
        if proposal.pairs and proposal not in seen:
            seen.add(proposal)
            pairing = (screened := _completed(arena, proposal, pilot, work / 20)).pairing
            if screened.played.lost <= 2 * MOST_LOST:
                tried = Tried(pairing, arena.play(pairing, _FINAL_GAMES, work / 20, turns=100_000))
                found += [tried] * _is_a_trick(tried, pilot)
        if arena.spent > work or any(each.rank == (0, -1) for each in found):
            break
    found.sort(key=lambda each: each.rank)
    kept = [each for each in found if each.played.lost <= 2 * found[0].played.lost][:MOST_CANDIDATES]
    bots = [PairingBot.of(each.pairing, strategy_of(run, each.played, each.pairing)) for each in kept]
    for bot in bots:
        register(bot)
    # Where every reply can be tried at once, a pairing that one of them beats is only good against random play.
    return [bot for bot in {bot.strategy: bot for bot in bots}.values() if prove(run, seat, bot, work / 30) != 0]
