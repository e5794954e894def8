"""One game between people and bots: its moves so far, and its result."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from balance.charts.positions.scene import has_secrets, seen
from balance.notebook.play.telling import Turn, is_mid_round, told
from balance.runs.replay import result_text
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, Run, whole_number
from balance.runs.workers import Workers
from sims.engine.checked_play import table_of
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.records import CALLED
from sims.engine.pieces.rng import branch
from sims.engine.runtime.binding import bind
from sims.engine.runtime.bots import bot_named
from sims.engine.runtime.jobs import stream
from sims.engine.runtime.position import CompiledTable, Position, Table
from sims.engine.runtime.seated import Seated
from sims.errors import BalanceError, players_text


def checked_people(plan: Plan, seat: object) -> frozenset[int]:
    """The seats of the people, from 0."""
    if not plan.game.has_decisions:
        raise BalanceError(f"{plan.game.title} has no decisions, so there is nothing to play. A replay shows a game.")
    if len(plan.players) > 1:
        raise BalanceError(f"players can't be {list(plan.players)}: a game has one number of players.")
    seats = list(seat) if isinstance(seat, Iterable) and not isinstance(seat, str) else [seat]
    if not seats:
        raise BalanceError(f"seat can't be empty: give a seat from 1 to {plan.players[0]}, or a list of them.")
    return frozenset(whole_number("seat", each, 1, plan.players[0]) - 1 for each in seats)


def bots_by_seat(plan: Plan, people: Collection[int]) -> tuple[str, ...]:
    """`plan` may name one bot, one for each opponent, or one for each seat."""
    players, bots = plan.players[0], plan.bots
    if len(bots) in (1, players):
        return bots * (players // len(bots))
    if len(bots) != players - len(people):
        raise BalanceError(f"bots lists {len(bots)} names for {players_text(players)}. Give one, or one an opponent.")
    waiting = iter(bots)
    return tuple(bots[0] if seat in people else next(waiting) for seat in range(players))


def row_of(run: Run, position: Position) -> dict[str, float]:
    """A game that is over, as `simulate` would give it."""
    game, lines, opened = position.table.game, np.zeros((len(run.outputs), 1)), position.opened
    try:
        with position.table.lock:
            bind(game).write_row(opened.state, run.rules, opened.made, position.mover == OVER, lines, 0)
    except Exception as error:
        raise game.fault(error) from error
    return {output.name: float(line[0]) for output, line in zip(run.outputs, lines, strict=True)}


class Match:
    """It has the deal and the dice of game `number` of `run`, whose bots play the seats that `people` don't."""

    def __init__(self, run: Run, people: frozenset[int], number: int) -> None:
        self.run, self.people, self.number = run, people, number
        self.turns: list[Turn] = []
        self.had_undo = self.had_hint = self.is_logged = False
        self._told: dict[tuple[Turn, Turn, int | None], str] = {}

    @cached_property
    def opening(self) -> Position:
        return Position.start(table_of(self.run.game, self.run.rules, to_read=True), self.run.seed, self.number)

    @property
    def position(self) -> Position:
        return self.turns[-1].after if self.turns else self.opening

    @property
    def own_turns(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.before.mover in self.people]

    @property
    def is_open(self) -> bool:
        """Whether the people see the same, so that they can look at the screen together."""
        position = self.position
        if not has_secrets(position.table.game):
            return True
        asked = [position, *(turn.before for turn in self.turns[-1:])]
        if "simultaneous" in position.table.game.hooks or any(each.question[1] for each in asked):
            return False
        return len({seen(position, seat) for seat in self.people}) == 1

    def is_like(self, other: "Match") -> bool:
        return (self.run, self.people) == (other.run, other.people)

    @cached_property
    def _quickest_table(self) -> Table:
        return table_of(self.run.game, self.run.rules)

    def for_thinking(self, position: Position) -> Position:
        """The same position in compiled code. An everyday game is shown as it was written, which is slow to search."""
        if isinstance(position.table, CompiledTable) or not isinstance(self._quickest_table, CompiledTable):
            return position
        moves = [turn.move for turn in self.turns[: position.opened.made]]
        return reduce(Position.after, moves, Position.start(self._quickest_table, self.run.seed, self.number))

    def turn(self, move: int) -> Turn:
        return Turn(position := self.position, move, position.after(move))

    def bots_turn(self) -> Turn:
        """The same position always gets the same move. It can be called off, as a run can."""
        position, opened = self.position, self.position.opened
        own_stream = stream(self.run.seed, self.number, position.mover)._counter
        bots, counter = self.run.seated(), branch(own_stream, branch(opened.made, opened.last_move))
        at = self.for_thinking(position) if bot_named(self.run.game, bots[position.mover]).kind == CALLED else position
        with Workers(workers=1, progress=False) as workers:
            move = workers.call(lambda stop: Seated(at.table, bots, stop).choice(at, counter), self.run)
        return Turn(position, move, position.after(move))

    def undo(self) -> None:
        """Take back a person's last move, and all that followed it."""
        if own := self.own_turns:
            self.turns, self.had_undo = self.turns[: self.turns.index(own[-1])], True
            self.is_logged = False

    def story(self, viewer: int | None, start: int = 0) -> list[str]:
        """Each move from `start` on, as far as `viewer` saw it."""
        turns, lines = list(self.turns), []
        for place in range(start, len(turns)):
            end = next((at for at in range(place, len(turns)) if not is_mid_round(turns[at].after)), len(turns) - 1)
            if (key := (turns[place], turns[end], viewer)) not in self._told:
                self._told[key] = told(turns[place : end + 1], viewer)
            lines.append(self._told[key])
        return lines

    def result(self) -> str:
        return result_text(self.run, row_of(self.run, self.position))

    def loser(self) -> int | None:
        """The first person who didn't win outright. Without rivals, anyone may have done better."""
        row = row_of(self.run, self.position)
        losers = (seat for seat in self.people if self.run.players == 1 or row.get(f"win_{seat + 1}") != 1)
        return min(losers, default=None)

    def kept(self) -> dict[str, Any]:
        """For `restored`, in a form that JSON holds."""
        run = self.run
        return {
            "source": run.game.source.digest,
            "table": [run.players, list(run.bots), dict(run.setting), sorted(self.people), self.number],
            "marks": [self.had_undo, self.had_hint, self.is_logged],
            "moves": [turn.move for turn in self.turns],
        }

    @classmethod
    def restored(cls, plan: Plan, kept: dict[str, Any]) -> "Match | None":
        """Before its moves; or None, if the game was edited or one of its bots is gone."""
        players, bots, rules, people, number = kept["table"]
        if kept["source"] != plan.game.source.digest:
            return None
        try:
            run = replace(plan.with_bots(bots), rules=RuleSet.of(plan.game, rules)).run(players, games=1)
        except BalanceError:
            return None
        match = cls(run, frozenset(people), number)
        match.had_undo, match.had_hint, match.is_logged = kept["marks"]
        return match
