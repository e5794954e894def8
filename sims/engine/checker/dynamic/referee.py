"""Plays one game in plain Python, position by position, and tests the hooks against each other as it goes."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sims.engine.checker.dynamic.fairness import require_blind, require_even, require_legal
from sims.engine.checker.dynamic.negative_indices import edge_message
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.dynamic.watching import watched_table
from sims.engine.diagnostics.problems import Problem, Slip, kind_of
from sims.engine.kernel import steps
from sims.engine.kernel.hooks import NO_KIND, OVER, HookError
from sims.engine.kernel.records import Lines
from sims.engine.runtime.binding import bind
from sims.engine.runtime.interpreted.pilots import have_draws
from sims.engine.runtime.interpreted.playing import new_play
from sims.engine.runtime.jobs import plain_job, stream
from sims.engine.runtime.position import Position
from sims.engine.runtime.results import outputs
from sims.engine.runtime.tailoring import allow_negative_indices
from sims.errors import GameError, listing

CLOSE_MOVES = 24  # these are all tested; later, a thinning sample is, so that a long game still reaches its end
_SPARE_STREAM = -2  # the tests draw from this one, which leaves the game the one that `simulate` plays


@dataclass
class Playthrough:
    """A game as far as it got. With `row`, it got to the end."""

    trial: Trial
    number: int
    moves: list[int] = field(default_factory=list)
    row: Lines | None = None
    problems: list[Problem] = field(default_factory=list)
    movers: set[int] = field(default_factory=set)


def never_ends(trial: Trial, how_many: str = "The game was") -> Problem:
    script = trial.game.script
    ending = "the script comes to an end" if script else "turn() comes to give sims.OVER"
    message = (
        f"{how_many} still going after {trial.game.move_limit:,} moves. Make sure that {ending}. If a game can be "
        "this long, raise MOVE_LIMIT; to give one up on purpose, return sims.UNFINISHED."
    )
    return Problem("never ends", trial.game.place_of(script.__name__ if script else "turn"), message, fatal=False)


def _cause(error: Exception) -> Exception:
    """What the game's own code raised."""
    return error.__cause__ if isinstance(error, GameError) and isinstance(error.__cause__, Exception) else error


class Referee:
    def __init__(self, played: Playthrough) -> None:
        self.played, self.trial, self.game, self.rules = played, played.trial, played.trial.game, played.trial.rules
        self.edges: dict[tuple[str, int], str] = {}
        self.close, self.quick = (
            watched_table(self.game, self.rules, closely, self.edges) for closely in (True, False)
        )
        self.job = self.close.job = self.quick.job = plain_job(self.quick.game, self.trial.batch(played.number))
        self.spare = stream(0, played.number, _SPARE_STREAM)
        self.round: list[Position] = []  # since the last move that the seat to move has seen
        self.tested_odds = False
        with contextlib.suppress(Exception):  # play meets any error again
            if self.game.everyday:
                new_play(self.game, self.rules)
            if self.game.everyday and self.trial.bot in self.game.bots:
                have_draws(self.game, self.rules)

    def play(self, most_moves: float = math.inf) -> None:
        """Fill in `played`. It may be cut short at any point."""
        try:
            self._play(most_moves)
        except Exception as error:
            self._note(_cause(error))
        finally:
            if self.edges:  # which spares it a program that would refuse them
                allow_negative_indices(self.game)
            for (filename, line), note in self.edges.items():
                if message := edge_message(self.game, filename, line, note):
                    place = self.game.source.place(filename, line)
                    self.played.problems.append(Problem("negative index", place, message, fatal=False))

    def _note(self, error: Exception, **changes: Any) -> None:
        if isinstance(error, HookError) and error.hook == "bot":
            error.hook = self.trial.bot
        problem = Problem.of(kind_of(error), error if isinstance(error, GameError) else self.game.fault(error))
        if isinstance(error, Slip):
            problem = replace(problem, place=error.place or problem.place, fatal=error.fatal)
        self.played.problems.append(replace(problem, **changes))

    def _play(self, most_moves: float) -> None:
        moves, number = self.played.moves, self.played.number
        streams = [stream(0, number, seat)._counter for seat in range(self.rules.players)]
        position = Position.start(self.close, 0, number)
        while (seat := position.mover) >= 0:
            if len(moves) >= most_moves:
                return
            closely = (len(moves) + number) % (1 + len(moves) // CLOSE_MOVES) ** 2 == 0
            before, move = replace(position, table=self.close if closely else self.quick), 0
            if self.game.has_decisions:
                move, streams[seat] = self._choice(before, streams[seat], closely)
            moves.append(move)
            self.played.movers.add(seat)
            position = before.after(move)
            if closely:
                self._try_onlookers(before, position, move)
        row = np.empty((len(outputs(self.game, self.rules.players)), 1))
        bind(self.close.game).write_row(position.opened.state, self.rules, len(moves), seat == OVER, row, 0)
        self.played.row = row
        if seat != OVER and len(moves) == self.game.move_limit:
            self.played.problems.append(never_ends(self.trial))

    def _ask(self, position: Position, counter: int) -> tuple[int, int]:
        return position.table.step(steps.CHOOSE, position.memory, self.job.bots[position.mover], counter)

    def _choice(self, position: Position, counter: int, closely: bool) -> tuple[int, int]:
        self._join_round(position)
        if closely:
            self._try_shortcuts(position)
            self._try_secrets(position)
        move, counter = self._ask(position, counter)
        if "random_move" in self.game.hooks and self.trial.bot == "random":
            require_legal("random_move", move, position.moves)
        return move, counter

    def _join_round(self, position: Position) -> None:
        at_once = position.table.game.hooks.get("simultaneous")
        if not (at_once and self.round and at_once(position.opened.state, self.rules)):
            self.round = []
        elif any(earlier.mover == position.mover for earlier in self.round):
            message = (
                f"Seat {position.mover + 1} moves twice in one simultaneous round. simultaneous() must be true only "
                "while the seat to move can't see the move just before it, so it is false for the first seat of each "
                "round."
            )
            raise Slip("simultaneous round", "simultaneous", message)
        self.round.append(position)

    def _try_shortcuts(self, position: Position) -> None:
        state, rules, legal, hooks = position.opened.state, self.rules, position.moves, self.close.game.hooks
        for hook in sorted(hooks.keys() & {"random_move", "playout_move"}):
            require_legal(hook, hooks[hook](state, rules, self.spare), legal)
        # Once in a game, at another depth in each, and in most games not at all: it takes hundreds of draws.
        due = self.played.number % 3 == 1 and len(self.played.moves) >= self.played.number // 3 % CLOSE_MOVES
        if "random_move" in hooks and due and len(set(legal)) > 1 and not self.tested_odds:
            self.tested_odds = True
            require_even(lambda: self.quick.game.hooks["random_move"](state, rules, self.spare), legal)
        for move in {legal[0], legal[self.spare.below(len(legal))]} if self.game.move_kinds else ():
            kind = hooks["move_kind"](state, rules, move)
            if kind != NO_KIND and not 0 <= kind < len(self.game.move_kinds):
                message = f"move_kind() gives {kind} for move {move}. Give a position in MOVE_KINDS, or sims.NO_KIND."
                raise Slip("wrong answer", "move_kind", message)

    def _same_question(self, guess: Position, slip: Callable[[str], Slip]) -> Position:
        """The round played on at random from `guess`, which must leave the seat to move the choice that it has."""
        *earlier, real = self.round
        for each in earlier:
            if guess.mover == each.mover:
                guess = guess.after(guess.moves[self.spare.below(len(guess.moves))])
        if guess.mover != real.mover:
            raise slip("whose turn it is")
        try:
            differing = set(real.moves) ^ set(guess.moves)
        except GameError as error:
            if type(_cause(error)) is not HookError:
                raise
            differing = set(real.moves)
        if differing:
            options = real.options | (guess.options if differing != set(real.moves) else {})
            named = [repr(options[move]) for move in sorted(differing)]
            raise slip(f"whether seat {real.mover + 1} may play {listing(named, 'or', 6)}")
        return guess

    def _try_secrets(self, position: Position) -> None:
        def by_choices(what: str) -> Slip:
            message = f"What the others chose in the same round decides {what}, which gives their choice away."
            return Slip("simultaneous round", "simultaneous", f"{message} Only store each choice until all are made.")

        def by_redeal(what: str) -> Slip:
            message = f"redeal() changes {what}. It must leave alone all that the seat can see, such as its own hand."
            return Slip("redeal", "redeal", message)

        start, here = (replace(each, table=self.quick) for each in (self.round[0], position))
        if len(self.round) > 1:
            self._same_question(start, by_choices)
        own_bot = self.trial.bot in self.game.bots and len(set(position.moves)) > 1
        if "redeal" in self.game.hooks:
            try:
                other = self._same_question(start.as_seen(here.mover, self._counter()), by_redeal)
            except Slip:
                for _ in range(CLOSE_MOVES if len(self.round) > 1 else 0):  # the guessed choices may be to blame
                    self._same_question(start, by_choices)
                raise
        elif own_bot and self.game.secrecy and not self.played.problems:
            other = here.as_seen(here.mover, self._counter())
        else:
            return
        if own_bot and other.mover == here.mover and set(other.moves) == set(position.moves):
            try:
                require_blind(self.game, self.trial.bot, lambda *at: self._ask(*at)[0], here, other, self._counter)
            except Slip as slip:
                if slip.fatal:
                    raise
                self._note(slip)

    def _counter(self) -> int:
        return int(stream(1, self.spare.below(2**30))._counter)

    def _try_onlookers(self, before: Position, after: Position, move: int) -> None:
        """The hooks that a plain run never calls in mid-game, but replays and `feel=True` do."""
        hooks, state, rules = self.close.game.hooks, after.opened.state, self.rules
        calls = [("describe_move", (before.opened.state, state, rules, move)), ("describe_state", (state, rules))]
        calls = calls if self.played.number % 4 == 0 else []
        if not self.game.cooperative:
            seat = len(self.played.moves) % rules.players
            calls.append(("lead" if "lead" in hooks else "score", (state, rules, seat)))
        for name, args in calls:
            try:
                if name in self.game.hooks and hooks[name](*args) is None:
                    raise Slip("wrong answer", name, f"{name}() must return its text, but it gives None.")
            except Exception as error:
                if kind_of(error) == "changes the state" and getattr(error, "fatal", True):
                    raise
                if not self.played.problems:
                    self._note(error, fatal=False)
                    if name == "score" and not isinstance(error, Slip):
                        self.played.problems[0] = _only_with_feel(self.played.problems[0])


def _only_with_feel(problem: Problem) -> Problem:
    message = (
        f"score() fails in mid-game, where feel=True and reports read it unless there is a lead(). {problem.message}"
    )
    return replace(problem, message=message, is_note=True)
