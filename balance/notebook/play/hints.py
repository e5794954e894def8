"""Each option's chance of winning, and the move that lost a game. Both come from playing on, many times."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.notebook.play.match import Match, row_of
from balance.notebook.play.telling import Turn, guessed, offers
from balance.runs.cost import seconds_a_game
from balance.runs.progress import progress_bar
from balance.runs.spec import Run, default_bot
from balance.runs.workers import Workers
from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.measures import Schema, main_measure
from balance.stats.moments import Moments
from balance.text.wording import lineup, measure_name, sentences, with_range
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.steps import SCORES, SHARES_WON
from sims.engine.pieces.rng import branch
from sims.engine.runtime.bots import simulations_of
from sims.engine.runtime.position import CompiledTable, Position
from sims.engine.runtime.seated import Seated

FEWEST_GAMES, MOST_GAMES, PATIENCE = 20, 640, 3.0  # for each option; no further round starts after so many seconds
AFFORDABLE = 0.04  # seconds for one game after every option
SEARCH, LIGHT_SEARCH = "mcts:1000", "mcts:100"
SUSPECTS = 3
_FRESH = 2**32


@dataclass(frozen=True)
class Advice:
    """What each move is worth when `bots` play on from it: the seat's share of the win, or else `measure`."""

    worth: dict[int, Interval]
    measure: str | None
    is_share: bool
    bots: tuple[str, ...]

    def figures(self, move: int) -> str:
        return with_range(self.worth[move], self.is_share)

    @property
    def small_print(self) -> str:
        games = next(iter(self.worth.values())).games
        return sentences(
            f"Each figure is {measure_name(self.measure) if self.measure else 'your chance of winning'}",
            f"when bots ({lineup(self.bots)}) play on for every seat, from {games:,} games.",
            not self.measure and "A tie between two counts as half a win.",
            "Options whose brackets overlap may be equally good.",
        )


def _stand_ins(run: Run, people: frozenset[int], options: int) -> tuple[str, ...]:
    """The opponents themselves and a sound player for each person; or lesser bots, if those would take too long."""
    game, usual = run.game, default_bot(run.game)
    sound = usual if usual in game.bots else LIGHT_SEARCH
    choices = [tuple(own if seat in people else bot for seat, bot in enumerate(run.bots)) for own in (SEARCH, sound)]
    choices.append(tuple(LIGHT_SEARCH if simulations_of(bot) > 100 else bot for bot in choices[-1]))
    choices.append(tuple(usual if simulations_of(bot) else bot for bot in choices[-1]))
    quick = (bots for bots in choices if options * seconds_a_game(game, run.rules, bots) / 2 <= AFFORDABLE)
    return next(quick, (usual,) * run.players)


class Adviser:
    def __init__(self, match: Match, options: int) -> None:
        run, schema, self._match = match.run, Schema.of(match.run), match
        self._measure = None if schema.is_contest else main_measure(run.outputs)
        self._reads_columns = self._measure not in (None, "score", "score_1")
        self._is_slow = self._reads_columns and not isinstance(match.opening.table, CompiledTable)
        bots = (default_bot(run.game),) * run.players if self._is_slow else _stand_ins(run, match.people, options)
        self._run = replace(run, bots=bots)
        self.is_share = self._measure is None or schema.is_share(self._measure)

    def _outcome(self, end: Position, seat: int) -> float:
        if self._measure:
            return row_of(self._run, end)[self._measure] if self._reads_columns else end.numbers(SCORES)[0]
        return end.numbers(SHARES_WON)[seat] if end.mover == OVER else 0.0

    def outcomes(self, position: Position, moves: Sequence[int], numbers: range) -> Any:
        """A row for each game and a column for each move. A row has one guess at all that the seat can't see."""
        bots, position = self._run.seated(), position if self._is_slow else self._match.for_thinking(position)

        def play(stop: Any) -> Any:
            seated, rows = Seated(position.table, bots, stop), []
            for number in numbers:
                world, dice = guessed(position, number), branch(number, 4)
                if stop[0]:
                    break
                if set(moves) <= set(world.moves):
                    ends = (seated.played_out(world.after(move), dice) for move in moves)
                    rows.append([0 if stop[0] else self._outcome(end, position.mover) for end in ends])
            return np.array(rows).reshape(-1, len(moves))

        with Workers(workers=1, progress=False) as workers:
            return workers.call(play, self._run)

    def advice(self, moves: Sequence[int], outcomes: Any) -> Advice:
        estimate = intervals.bounded if self.is_share else intervals.mean
        worth = {move: estimate(Moments.of(outcomes[:, place])) for place, move in enumerate(moves)}
        return Advice(worth, self._measure, self.is_share, self._run.bots)


def hints(match: Match) -> Iterator[Advice]:
    """For the seat to move, from more games each time."""
    position, deadline = match.position, math.inf
    moves, match.had_hint = list(position.options), True
    adviser, outcomes, played = Adviser(match, len(moves)), np.empty((0, len(moves))), 0
    while played < MOST_GAMES and time.monotonic() < deadline:
        numbers = range(played, max(2 * played, FEWEST_GAMES))
        outcomes, played = np.vstack([outcomes, adviser.outcomes(position, moves, numbers)]), numbers.stop
        deadline = min(deadline, time.monotonic() + PATIENCE)  # from now, as the first round may have had a compile
        yield adviser.advice(moves, outcomes)


@dataclass(frozen=True)
class Mistake:
    turn: Turn
    better: int
    advice: Advice


def _suspect(adviser: Adviser, turn: Turn, games: int) -> tuple[float, int]:
    """How much worse the move looks than the best, and which that is."""
    moves = list(turn.before.options)
    means = adviser.outcomes(turn.before, moves, range(games)).mean(axis=0)
    return float(means.max() - means[moves.index(turn.move)]), moves[int(means.argmax())]


def worst_move(match: Match, seat: int) -> Mistake | None:
    """The seat's move that cost most, judged by what it could see then. None, if no move is shown to have cost."""
    turns = [turn for turn in match.turns if turn.before.mover == seat and len(turn.before.options) > 1]
    if not turns:
        return None
    adviser = Adviser(match, sum(len(turn.before.options) for turn in turns) // 2)
    suspects, found = [], []
    with progress_bar(None, total=len(turns), unit=" moves") as bar:
        for turn in turns:
            suspects.append((*_suspect(adviser, turn, 3 * FEWEST_GAMES), turn))
            bar.update()
    for _, better, turn in sorted(suspects, key=lambda each: -each[0])[:SUSPECTS]:
        # The best of many options looks better than it is, so the two are measured again on fresh games.
        outcomes = adviser.outcomes(turn.before, [turn.move, better], range(_FRESH, _FRESH + MOST_GAMES))
        cost = intervals.mean(Moments.of(outcomes[:, 1] - outcomes[:, 0]), SUSPECTS)
        if better != turn.move and cost.low > intervals.room_around(outcomes.mean(), adviser.is_share):
            found.append((cost.estimate, Mistake(turn, better, adviser.advice([turn.move, better], outcomes))))
    return max(found, key=lambda each: each[0])[1] if found else None


def worst_move_text(match: Match, mistake: Mistake | None) -> str:
    if mistake is None:
        return "No one move is shown to have lost this game. It may have been luck, or many small choices."
    turn, advice = mistake.turn, mistake.advice
    labels = {each.move: each.label for each in offers(turn.before)}
    return sentences(
        f"Move {match.turns.index(turn) + 1} cost most: “{labels[turn.move]}” is worth {advice.figures(turn.move)},",
        f"and “{labels[mistake.better]}” {advice.figures(mistake.better)}.",
        advice.small_print,
    )
