"""Plays one game in plain Python, as the engine would, and tests the hooks against each other as it goes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from sims.engine.checker.dynamic.fairness import require_blind, require_even, require_legal
from sims.engine.checker.dynamic.negative_indices import edge_message, watch_edges
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.diagnostics.problems import Problem, Slip, kind_of
from sims.engine.diagnostics.watching import watched
from sims.engine.kernel.hooks import NO_KIND, OVER, HookError
from sims.engine.kernel.records import Lines
from sims.engine.memory import plain
from sims.engine.pieces.moves import MOVES
from sims.engine.runtime.binding import bind
from sims.engine.runtime.jobs import plain_job, stream
from sims.engine.runtime.results import outputs
from sims.errors import listing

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
    message = (
        f"{how_many} still going after {trial.game.move_limit:,} moves. Make sure that turn() comes to give "
        "sims.OVER. If a game can be this long, raise MOVE_LIMIT; to give one up on purpose, return sims.UNFINISHED."
    )
    return Problem("never ends", trial.game.place_of("turn"), message, fatal=False)


class Referee:
    def __init__(self, played: Playthrough) -> None:
        self.played, self.trial, self.game = played, played.trial, played.trial.game
        self.batch = self.trial.batch(played.number)
        self.rules, self.job = self.batch.rules, plain_job(self.game, self.batch)
        self.close, self.quick = (bind(watched(self.game, closely)) for closely in (True, False))
        self.state = self.round_start = plain.new(self.game.state_layout, self.rules.players)
        self.legal, self.spare = plain.new(MOVES), stream(0, played.number, _SPARE_STREAM)
        self.in_round: list[int] = []
        self.edges: dict[tuple[str, int], str] = {}
        self.tested_odds = False
        watch_edges(self.state, self.edges)

    def play(self) -> None:
        """Fill in `played`. It may be cut short at any point."""
        try:
            self._play()
        except Exception as error:
            self._note(error, fatal=True)
        finally:
            for (filename, line), note in self.edges.items():
                if message := edge_message(self.game, filename, line, note):
                    place = self.game.source.place(filename, line)
                    self.played.problems.append(Problem("negative index", place, message, fatal=False))

    def _note(self, error: Exception, fatal: bool) -> None:
        if isinstance(error, HookError) and error.hook == "bot":
            error.hook = self.batch.bots[self.in_round[-1]]
        problem = Problem.of(kind_of(error), self.game.fault(error))
        self.played.problems.append(replace(problem, place=getattr(error, "place", "") or problem.place, fatal=fatal))

    def _play(self) -> None:
        state, rules, moves = self.state, self.rules, self.played.moves
        chance = stream(0, self.played.number)
        streams = [stream(0, self.played.number, seat) for seat in range(rules.players)]
        self.quick.setup(state, rules, chance)
        while True:
            closely = (len(moves) + self.played.number) % (1 + len(moves) // CLOSE_MOVES) ** 2 == 0
            kernel = self.close if closely else self.quick
            seat = kernel.next_seat(state, rules)
            if seat < 0 or len(moves) == self.game.move_limit:
                break
            move = self._choice(kernel, seat, streams[seat], closely) if self.game.has_decisions else 0
            before = plain.snapshot(state) if closely else None
            moves.append(move)
            self.played.movers.add(seat)
            kernel.play(state, rules, move, chance)
            if closely:
                self._try_onlookers(before, move)
        row = np.empty((len(outputs(self.game, rules.players)), 1))
        self.close.write_row(state, rules, len(moves), seat == OVER, row, 0)
        self.played.row = row
        if seat >= 0:
            self.played.problems.append(never_ends(self.trial))

    def _listed(self, kernel: Any, state: Any) -> list[int]:
        count = kernel.list_moves(state, self.rules, self.legal)
        listed: list[int] = self.legal._items[:count].tolist()
        return listed

    def _choice(self, kernel: Any, seat: int, rng: Any, closely: bool) -> int:
        state, rules = self.state, self.rules
        self._join_round(kernel, seat)
        legal = self._listed(kernel, state) if closely or "random_move" in self.game.hooks else []
        if closely:
            self._try_shortcuts(legal)
            self._try_secrets(seat, legal)
        position = SimpleNamespace(state=state, round_start=self.round_start)
        move = int(kernel.choose(self.job.bots[seat], self.job, position, rules, seat, self.legal, rng))
        if legal and self.batch.bots[seat] == "random":
            require_legal("random_move", move, legal)
        return move

    def _join_round(self, kernel: Any, seat: int) -> None:
        at_once = "simultaneous" in self.game.hooks
        if not (at_once and self.played.moves and kernel.simultaneous(self.state, self.rules)):
            self.round_start, self.in_round = plain.snapshot(self.state) if at_once else self.state, []
        elif seat in self.in_round:
            message = (
                f"Seat {seat + 1} moves twice in one simultaneous round. simultaneous() must be true only while "
                "the seat to move can't see the move just before it, so it is false for the first seat of each round."
            )
            raise Slip("simultaneous round", "simultaneous", message)
        self.in_round.append(seat)

    def _try_shortcuts(self, legal: list[int]) -> None:
        state, rules = self.state, self.rules
        for hook in ("random_move", "playout_move"):
            if hook in self.game.hooks:
                require_legal(hook, getattr(self.close, hook)(state, rules, self.spare), legal)
        # Once in a game, at another depth in each, and in most games not at all: it takes hundreds of draws.
        due = self.played.number % 3 == 1 and len(self.played.moves) >= self.played.number // 3 % CLOSE_MOVES
        if "random_move" in self.game.hooks and due and len(set(legal)) > 1 and not self.tested_odds:
            self.tested_odds = True
            require_even(lambda: self.quick.random_move(state, rules, self.spare), legal)
        for move in {legal[0], legal[self.spare.below(len(legal))]} if self.game.move_kinds else ():
            kind = self.close.move_kind(state, rules, move)
            if kind != NO_KIND and not 0 <= kind < len(self.game.move_kinds):
                message = f"move_kind() gives {kind} for move {move}. Give a position in MOVE_KINDS, or sims.NO_KIND."
                raise Slip("wrong answer", "move_kind", message)

    def _guessed(self, start: Any, seat: int) -> Any:
        """The position in which `seat` chooses, had the seats before it in the round chosen at random."""
        guess = plain.snapshot(start)
        for earlier in self.in_round:
            if self.quick.next_seat(guess, self.rules) != earlier:
                return None
            if earlier != seat:
                self.quick.play(
                    guess, self.rules, self.quick.any_move(guess, self.rules, self.legal, self.spare), self.spare
                )
        return guess

    def _require_same(self, start: Any, seat: int, legal: list[int], slip: Callable[[str], Slip]) -> None:
        guess = self._guessed(start, seat)
        if guess is None:
            raise slip("whose turn it is")
        try:
            differing = set(legal) ^ set(self._listed(self.quick, guess))
        except HookError as error:
            if isinstance(error, Slip):
                raise
            differing = set(legal)
        if differing:
            raise slip(f"whether seat {seat + 1} may play {listing(sorted(differing), 'or', 6)}")

    def _try_secrets(self, seat: int, legal: list[int]) -> None:
        def by_choices(what: str) -> Slip:
            message = f"What the others chose in the same round decides {what}, which gives their choice away."
            return Slip("simultaneous round", "simultaneous", f"{message} Only store each choice until all are made.")

        def by_redeal(what: str) -> Slip:
            message = f"redeal() changes {what}. It must leave alone all that the seat can see, such as its own hand."
            return Slip("redeal", "redeal", message)

        if len(self.in_round) > 1:
            self._require_same(self.round_start, seat, legal, by_choices)
        if "redeal" not in self.game.hooks:
            return
        other = plain.snapshot(self.round_start)
        self.quick.redeal(other, self.rules, seat, self.spare)
        self._require_same(other, seat, legal, by_redeal)
        bot = self.batch.bots[seat]
        if bot in self.game.bots and len(set(legal)) > 1:
            number = list(self.game.bots).index(bot)

            def ask(position: Any, rng: Any) -> int:
                offered = np.array(legal).view(plain.PlainArray)
                if len(self.in_round) > 1:
                    return int(self.quick.blind_move(number, position, self.rules, seat, offered, rng))
                return int(self.quick.own_move(number, position, self.rules, offered, rng))

            require_blind(self.game, bot, ask, self.round_start, other, self.spare)

    def _try_onlookers(self, before: Any, move: int) -> None:
        """The hooks that a plain run never calls in mid-game, but replays and `feel=True` do."""
        hooks, state, rules = watched(self.game, True).hooks, self.state, self.rules
        calls = [("describe_move", (before, state, rules, move)), ("describe_state", (state, rules))]
        calls = calls if self.played.number % 4 == 0 else []
        if not self.game.cooperative:
            calls.append(
                ("lead" if "lead" in hooks else "score", (state, rules, len(self.played.moves) % rules.players))
            )
        for name, args in calls:
            try:
                if name in hooks and hooks[name](*args) is None:
                    raise Slip("wrong answer", name, f"{name}() must return its text, but it gives None.")
            except Exception as error:
                if kind_of(error) == "changes the state":
                    raise
                if not self.played.problems:
                    self._note(error, fatal=False)
