"""The stages that the short check and the full one are made of."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sims.engine.checker.dynamic import constants
from sims.engine.checker.dynamic.budget import quietly
from sims.engine.checker.dynamic.playing import (
    Finding,
    compare_with_compiled,
    findings,
    play_many,
    playable,
    referee_games,
)
from sims.engine.checker.dynamic.referee import Playthrough
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.redeals import redeal_problems
from sims.engine.checker.redeals.samples import GAMES as REDEALT_GAMES
from sims.engine.checker.static import hazards, likely_slips, local_decks, lost_rows, names, questions, spelling
from sims.engine.compiler.faults import CompileFault
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.compile_errors import explain
from sims.engine.diagnostics.problems import CANNOT_COMPILE, EVERYDAY_MOVES, LIKELY, Problem
from sims.engine.memory.layout import Layout
from sims.engine.runtime.batches import compile_for
from sims.engine.runtime.interpreted.leaks import leaks
from sims.engine.runtime.routes import Route, lowered_route

_ENOUGH_GAMES = 10
_EVERYDAY_PACE = 0.2  # of a compiled game of everyday values, beside a flat one
_FEWEST_MOVES, _MOST_MOVES = 8, 200  # of each game that is re-dealt


def _read(outline: Outline, cells: bool) -> list[Problem]:
    found = [*hazards.own_chance(outline), *hazards.shared_memory(outline), *hazards.text_for_number(outline)]
    found += [*hazards.shuffled_rows(outline), *lost_rows.lost_rows(outline), *questions.forgotten_yields(outline)]
    found += [*spelling.misspelt(outline), *names.unfound(outline)]
    if not any(problem.kind == "misspelt name" for problem in found):  # or else that may be why nothing reads it
        found += names.unread(outline, cells)
    found += [*names.open_secrets(outline), *local_decks.local_decks(outline), *likely_slips.likely_slips(outline)]
    return sorted(found, key=lambda problem: (problem.where[0], problem.where[1] or 0))


def _spoils_play(problem: Problem) -> bool:
    """Playing would wait for a person, change the constants for the next run, or fail on a line that is sound."""
    kinds = ("changes a constant", "reads the clock", "missing yield", "misspelt name")
    return problem.fatal and (problem.kind in kinds or problem.cause == "input")


class Examination:
    """One check of a game. `found` grows as its stages are run.

    A game that `is_repaired` runs without some of the lines that are read, and so is played whatever those say.
    """

    def __init__(self, game: Game, cells: bool, is_repaired: bool = False) -> None:
        self.game, self.outline, self.is_repaired = game, Outline(game), is_repaired
        self.found: list[Finding] = [(problem, None) for problem in _read(self.outline, cells)]
        self.found += [(constants.spoilt[game], None)] if game in constants.spoilt else []
        self.played: list[Playthrough] = []
        self.unplayable: dict[Problem, Trial] = {}
        self.steps_a_move: dict[str, float] = {}
        self.is_compiled = False
        self.route: Route | None = None  # if it is lowered

    @property
    def problems(self) -> list[Problem]:
        return [problem for problem, _ in self.found]

    @property
    def has_everyday_moves(self) -> bool:
        return any(problem.kind == EVERYDAY_MOVES for problem in self.problems)

    @property
    def failed(self) -> bool:
        return any(problem.fatal for problem, _ in self.found)

    def seated(self, tables: Sequence[Trial]) -> list[Trial]:
        """Each table whose rules make a game, with each of the bots that are no search."""
        trials: list[Trial] = []
        if not self.is_repaired and any(map(_spoils_play, self.problems)):
            return trials
        for table in tables:
            verdict = playable(table)
            if isinstance(verdict, Problem):
                self.found.append((verdict, None))
                self.unplayable[verdict] = table
            elif verdict:
                trials += [table, *map(table.with_bot, self.game.bots)]
        return trials

    def referee(self, trials: Sequence[Trial], games: int, steps: int) -> None:
        before, known = constants.constants_of(self.game, trials), len(self.found)
        for trial in trials:
            played, pace = referee_games(trial, range(games), steps // len(trials))
            self.steps_a_move.setdefault(trial.bot, pace)
            self.found += [finding for each in played for finding in findings(each)]
            self.played += [each for each in played if not any(problem.fatal for problem in each.problems)]
        if changed := constants.changed_since(self.outline, trials, before):
            self.found[known:] = [(changed, None)]  # any other fault may follow from that

    def review_turns(self) -> None:
        """A game in which nobody, or only seat 1, ever moves would still get a verdict."""
        ended = [each for each in self.played if each.row is not None]
        if len(ended) < _ENOUGH_GAMES or not self.game.has_decisions or self.failed:
            return
        script = self.game.script
        movers = set().union(*(each.movers for each in ended))
        if not movers:
            advice = "The script asks nothing." if script else "Check the test for sims.OVER, and setup()."
            message = f"Every game is over before its first move. {advice}"
        elif movers == {0} and not self.game.cooperative and any(each.trial.players > 1 for each in ended):
            advice = "Give sims.ask each seat in turn." if script else "In play(), pass the turn on to the next seat."
            message = f"Only the first seat ever moves. {advice}"
        else:
            return
        self.found.append(
            (Problem(LIKELY, self.game.place_of(script.__name__ if script else "turn"), message, fatal=False), None)
        )

    def review_redeals(self, tables: Sequence[Trial], steps: int) -> None:
        """By hand or by the engine. A referee that hardly got to move has met a loop that compiled play will name."""
        if self.failed or not self.game.has_decisions or sum(len(each.moves) for each in self.played) < _FEWEST_MOVES:
            return
        if "redeal" not in self.game.hooks:
            table = min(tables, key=lambda each: (each.players == 1, each.players))
            with quietly(), contextlib.suppress(Exception):  # a rare fault is for the referee, or a run, to name
                for filename, line, message in leaks(self.game, table.rules) if self.game.secrecy else ():
                    place = self.game.source.place(filename, line)
                    self.found.append((Problem("secret in the open", place, message, fatal=False), None))
            return
        moves = int(steps / len(tables) / REDEALT_GAMES / self.steps_a_move.get("random", steps))
        for table in tables:
            with quietly():
                found = redeal_problems(table, min(max(moves, _FEWEST_MOVES), _MOST_MOVES))
            self.found += [(problem, None) for problem in found]
            if found:
                return

    def compiles(self, lowering: bool = True) -> bool:
        """Whether the game compiles, and then plays as it did for the referee. `lowering` tries the second way too."""
        obstacle = None
        if not self.game.everyday:
            try:
                compile_for(self.game)
            except CompileFault as fault:
                obstacle = replace(Problem.of(CANNOT_COMPILE, explain(self.game, fault)), fatal=False)
            else:
                self.is_compiled = self.add(each for one in self.played for each in compare_with_compiled(one))
                return self.is_compiled
        if (lowering or obstacle) and not (obstacle and self._has_arrays):
            self.route = lowered_route(self.game)
            if self.route.obstacle:
                filename, line, message = self.route.obstacle
                obstacle = Problem(CANNOT_COMPILE, self.game.source.place(filename, line), message, fatal=False)
            elif lowering:
                obstacle, self.is_compiled = None, True
        self.found += [(obstacle, None)] if obstacle else []
        return self.is_compiled

    @property
    def _has_arrays(self) -> bool:
        fields = self.game.state_layout.fields
        return any(len(field.shape) > field.per_seat or isinstance(field.kind, Layout) for field in fields)

    def add(self, found: Iterator[Finding]) -> bool:
        """Take findings, and give False at the first fatal one: each costs a slow rerun of much the same fault."""
        for finding in found:
            self.found.append(finding)
            if finding[0].fatal or finding[0].is_obstacle:
                return False
        return True

    def play_compiled(self, trials: Sequence[Trial], steps: int) -> bool:
        def moves_for(trial: Trial) -> float:
            pace = self.steps_a_move.get(trial.bot) or max(self.steps_a_move.values())
            return steps / len(trials) / pace * (_EVERYDAY_PACE if self.route else 1)

        return self.add(finding for trial in trials for finding in play_many(trial, moves_for(trial), self.route))
