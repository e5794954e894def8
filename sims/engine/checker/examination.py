"""The stages that the short check and the full one are made of."""

from collections.abc import Iterator, Sequence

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
from sims.engine.checker.static import hazards, likely_slips, lost_rows, names
from sims.engine.compiler.reach import fingerprint
from sims.engine.compiler.typed_checks import CompileFault
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.compile_errors import explain
from sims.engine.diagnostics.problems import LIKELY, Problem
from sims.engine.runtime.batches import compile_for

_ENOUGH_GAMES = 10
_FEWEST_MOVES, _MOST_MOVES = 8, 200  # of each game that is re-dealt


def _read(outline: Outline, cells: bool) -> list[Problem]:
    certain = [*hazards.own_chance(outline), *hazards.shared_memory(outline), *hazards.text_for_number(outline)]
    certain += [*hazards.shuffled_rows(outline), *lost_rows.lost_rows(outline)]
    explained = {problem.place for problem in certain}
    certain += [problem for problem in hazards.uncompilable(outline) if problem.place not in explained]
    named = [*names.unfound(outline), *names.unread(outline, cells), *names.open_secrets(outline)]
    return [*certain, *named, *likely_slips.likely_slips(outline)]


class Examination:
    """One check of a game. `found` grows as its stages are run."""

    def __init__(self, game: Game, cells: bool) -> None:
        self.game, self.outline = game, Outline(game)
        self.found: list[Finding] = [(problem, None) for problem in _read(self.outline, cells)]
        self.played: list[Playthrough] = []
        self.steps_a_move: dict[str, float] = {}

    @property
    def failed(self) -> bool:
        return any(problem.fatal for problem, _ in self.found)

    def seated(self, tables: Sequence[Trial]) -> list[Trial]:
        """Each table whose rules make a game, with each of the bots that are no search."""
        trials = []
        for table in tables:
            verdict = playable(table)
            if isinstance(verdict, Problem):
                self.found.append((verdict, None))
            elif verdict:
                trials += [table, *map(table.with_bot, self.game.bots)]
        return trials

    def referee(self, trials: Sequence[Trial], games: int, steps: int) -> None:
        before = self._constants()
        for trial in trials:
            played, pace = referee_games(trial, range(games), steps // len(trials))
            self.steps_a_move.setdefault(trial.bot, pace)
            self.found += [finding for each in played for finding in findings(each)]
            self.played += [each for each in played if not any(problem.fatal for problem in each.problems)]
        for (place, name), value in self._constants().items():
            if value != before[place, name]:
                self.found.append((Problem("changes a constant", place, hazards.changed_constant(name)), None))
                break

    def review_turns(self) -> None:
        """A game in which nobody, or only seat 1, ever moves would still get a verdict."""
        ended = [each for each in self.played if each.row is not None]
        if len(ended) < _ENOUGH_GAMES or not self.game.has_decisions or self.failed:
            return
        movers = set().union(*(each.movers for each in ended))
        if not movers:
            message = "Every game is over before its first move. Check the test for sims.OVER, and setup()."
        elif movers == {0} and not self.game.cooperative and any(each.trial.players > 1 for each in ended):
            message = "Only the first seat ever moves. In play(), pass the turn on to the next seat."
        else:
            return
        self.found.append((Problem(LIKELY, self.game.place_of("turn"), message, fatal=False), None))

    def review_redeals(self, tables: Sequence[Trial], steps: int) -> None:
        if "redeal" not in self.game.hooks or not self.game.has_decisions or self.failed or not tables:
            return
        moves = int(steps / len(tables) / REDEALT_GAMES / self.steps_a_move.get("random", steps))
        for table in tables:
            found = redeal_problems(table, min(max(moves, _FEWEST_MOVES), _MOST_MOVES))
            self.found += [(problem, None) for problem in found]
            if found:
                return

    def _constants(self) -> dict[tuple[str, str], str]:
        uses = [use for each in self.outline.compiled.values() for use in each if hasattr(use.value, "__setitem__")]
        return {
            (self.game.source.place(use.function.__code__.co_filename, use.line), use.name): fingerprint(
                {use.function: [use]}
            )
            for use in uses
        }

    def compiles(self) -> bool:
        """Whether the game compiles, and then plays as it did for the referee."""
        try:
            compile_for(self.game)
        except CompileFault as fault:
            error = explain(self.game, fault)
            if not any(problem.place == Problem.of("", error).place for problem, _ in self.found):
                kind = "misspelt name" if "There is no " in str(error) else "can't compile"
                self.found.append((Problem.of(kind, error), None))
            return False
        return self.add(finding for played in self.played for finding in compare_with_compiled(played))

    def add(self, found: Iterator[Finding]) -> bool:
        """Take findings, and give False at the first fatal one: each costs a slow rerun of much the same fault."""
        for finding in found:
            self.found.append(finding)
            if finding[0].fatal:
                return False
        return True

    def play_compiled(self, trials: Sequence[Trial], steps: int) -> bool:
        def moves_for(trial: Trial) -> float:
            pace = self.steps_a_move.get(trial.bot) or max(self.steps_a_move.values())
            return steps / len(trials) / pace

        return self.add(finding for trial in trials for finding in play_many(trial, moves_for(trial)))
