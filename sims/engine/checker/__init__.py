"""Finds slips in a game's rules: by reading them, by playing them interpreted, and by playing them compiled."""

from collections.abc import Sequence
from dataclasses import replace

from sims.engine.checker.dynamic.referee import Playthrough
from sims.engine.checker.dynamic.transcript import told
from sims.engine.checker.dynamic.trials import Trial, stretched
from sims.engine.checker.examination import Examination
from sims.engine.checker.recovery import hidden_problems, load_problem
from sims.engine.contract.game import Game
from sims.engine.contract.loading import unloaded
from sims.engine.diagnostics.problems import EVERYDAY_MOVES, Problem, distinct
from sims.errors import GameError

# Steps of interpreted play, at about half a million a second.
SHORT_STEPS, FULL_STEPS, STRETCHED_STEPS, GLANCE_STEPS = 370_000, 1_500_000, 750_000, 100_000
COMPILED_STEPS = 600_000_000  # what compiled play gets through in about half a second
REDEAL_STEPS = 5  # for each of the referee's, as these aren't counted one by one
SHORT_GAMES, FULL_GAMES = 12, 150
SEARCH = "mcts:12"


def _refereed(game: Game, steps: int, is_repaired: bool = False) -> Examination:
    """A few games under the default rules, at the default, smallest and largest player counts."""
    examination = Examination(game, cells=False, is_repaired=is_repaired)
    counts = dict.fromkeys((game.default_players, game.players[0], game.players[-1]))
    examination.referee(examination.seated([Trial(game, count) for count in counts]), SHORT_GAMES, steps)
    return examination


def _glance(game: Game) -> list[Problem]:
    examination = _refereed(game, GLANCE_STEPS, is_repaired=True)
    return _glance(game.as_everyday()) if examination.has_everyday_moves else examination.problems


def _with_hidden(game: Game, problems: list[Problem]) -> list[Problem]:
    return distinct([*problems, *hidden_problems(game.name, game.source, problems, _glance)])


def load_problems(error: GameError) -> list[Problem]:
    """Why a game can't be loaded, and what else is wrong with it as far as that can be told."""
    first = [load_problem(error)]
    return distinct([*first, *hidden_problems(*unloaded[error], first, _glance)]) if error in unloaded else first


def _at_an_end(problem: Problem, trial: Trial) -> Problem:
    """A fault at the end of a number's range is a note, unless the game itself calls that value plausible."""
    (name, value), *_ = trial.stretched.items()
    parameter = trial.game.parameters[name]
    if parameter.choices or parameter.kind is bool or value in (parameter.plausible or ()):
        advice = "If the game can't be played so, refuse that in conflict()."
        return replace(problem, message=f"{problem.message} This is with {name} at {value!r}. {advice}")
    reason = "some games don't end" if problem.kind == "never ends" else problem.message.partition(". ")[0].rstrip(".")
    advice = "Give the column narrower `ranges`" if parameter.cell else "Narrow the range"
    message = f"With {name} at {value!r}, an end of its range: {reason}. {advice}, unless you want that value."
    return replace(problem, message=message, fatal=False, is_note=True, cause=f"the range of {name}")


def _told(problem: Problem, played: Playthrough | None) -> Problem:
    return replace(problem, replay=told(played)) if played else problem


def _try_ends(examination: Examination, outer: Sequence[Trial]) -> None:
    game, before = examination.game, len(examination.found)
    ends = examination.seated([trial for table in outer for trial in stretched(table)])
    firsts = {name for name, each in game.parameters.items() if not each.cell or each.cell[2] == 0}
    by_referee = [each for each in ends if each.bot == "random" and each.stretched.keys() <= firsts]
    examination.referee(by_referee, 1, STRETCHED_STEPS)
    if examination.is_compiled and not any(problem.fatal for problem, _ in examination.found[before:]):
        examination.play_compiled(ends, COMPILED_STEPS)
    for place, (problem, played) in enumerate(examination.found[before:], before):
        trial = played.trial if played else examination.unplayable.get(problem)
        examination.found[place] = _at_an_end(problem, trial) if trial else problem, played


def find_problems(game: Game, tables: Sequence[Trial]) -> list[Problem]:
    """The full check, at each of `tables`, and at the ends of each parameter's range for the first and the last."""
    examination = Examination(game, cells=True)
    trials, outer = examination.seated(tables), [*tables[:1], *tables[1:][-1:]]
    examination.referee(trials, FULL_GAMES, FULL_STEPS)
    if examination.has_everyday_moves:
        game = game.as_everyday()
        return find_problems(game, [replace(table, game=game) for table in tables])
    examination.review_turns()
    examination.review_redeals(outer, REDEAL_STEPS * FULL_STEPS)
    if trials and not examination.failed and examination.compiles():
        searches = [trial.with_bot(SEARCH) for trial in trials if trial.bot == "random" and game.has_decisions]
        if examination.play_compiled(trials, COMPILED_STEPS) and not examination.route:
            examination.play_compiled(searches, COMPILED_STEPS)
    if trials and not examination.failed:
        _try_ends(examination, outer)
    games = {(problem.place, problem.game): played for problem, played in examination.found}
    return [_told(each, games.get((each.place, each.game))) for each in _with_hidden(game, examination.problems)]


def short_check(game: Game, compiling: bool = True) -> tuple[list[Problem], Problem | None]:
    """What a designer should hear of before a first run, and what keeps a flat game from being compiled as it is."""
    examination = _refereed(game, SHORT_STEPS)
    if examination.has_everyday_moves:
        return [], next(problem for problem in examination.problems if problem.kind == EVERYDAY_MOVES)
    examination.review_turns()
    examination.review_redeals([each.trial for each in examination.played[:1]], REDEAL_STEPS * SHORT_STEPS)
    if compiling and not examination.failed:
        examination.compiles(lowering=False)
    # Every result shows its rate of unfinished games, so only a game that seems never to end needs a warning too.
    some_end = any(played.row is not None and played.row[1, 0] for played in examination.played)
    obstacles = [each for each in examination.problems if each.is_obstacle]
    problems = [each for each in _with_hidden(game, examination.problems) if not (each.is_obstacle or each.is_note)]
    problems = [each for each in problems if each.fatal or not (some_end and each.kind == "never ends")]
    return problems, next(iter(obstacles), None)


def slips_of(game: Game) -> list[Problem]:
    """The short check without its compile."""
    problems, obstacle = short_check(game, compiling=False)
    return short_check(game.as_everyday())[0] if obstacle and obstacle.kind == EVERYDAY_MOVES else problems
