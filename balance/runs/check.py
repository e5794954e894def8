"""`check`: the problems in a game's own code, as a frame."""

from collections.abc import Iterable

import pandas as pd

from balance.runs.progress import waiting
from balance.runs.rules import RuleSet, RulesLike
from balance.runs.spec import player_counts
from sims.engine.checker import find_problems, load_problems
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike, load_game
from sims.engine.diagnostics.problems import Problem
from sims.errors import BalanceError, GameError

COLUMNS = ["problem", "fatal", "file", "line", "code", "message", "game", "replay"]


def _problems(game: Game, players: object, rules: RulesLike) -> list[Problem]:
    given = RuleSet.of(game, rules)
    tables, refusals, problems = list[Trial](), list[BalanceError](), list[Problem]()
    for count in game.players if players is None else sorted(player_counts(game, players)):
        try:
            table = Trial(game, count, setting=given.setting(count))
            _ = table.rules
        except GameError:
            pass  # the checker meets it again, and says at which count
        except BalanceError as refusal:
            if not given.values:
                problems.append(Problem("conflict", game.place_of("conflict"), str(refusal)))
            elif players is not None:
                raise
            refusals.append(refusal)
            continue
        tables.append(table)
    if not tables and not problems:  # rules such as a list by seat suit only some counts, but must suit one
        raise refusals[0]
    return problems[:1] + find_problems(game, tables)


def problems_of(game: GameLike, players: object = None, rules: RulesLike = None) -> list[Problem]:
    try:
        loaded = load_game(game)
    except GameError as error:
        return load_problems(error)
    with waiting("Checking the game"):
        return _problems(loaded, players, rules)


def problem_frame(problems: list[Problem]) -> pd.DataFrame:
    rows = [(each.kind, each.fatal, *each.where, each.message, each.game, each.replay) for each in problems]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"fatal": bool, "line": "Int64"})


def check(game: GameLike, *, players: int | Iterable[int] | None = None, rules: RulesLike = None) -> pd.DataFrame:
    """Look for slips in a game's code, by reading it and by playing it.

    It is played with each of its bots, at every player count, and with each parameter at the ends of its range.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    players : int or list of int, optional
        The counts to try; all of the game's unless given.
    rules : dict or path, optional
        Parameters to hold at other values than their defaults.

    Returns
    -------
    pandas.DataFrame
        A row for each problem, and none if all is well. ``problem`` is its kind, and ``fatal`` says that it gives a
        crash or wrong numbers rather than only being suspect. ``file``, ``line`` and ``code`` say where it is, and
        ``message`` what to do. If play showed it, ``game`` says which game, and ``replay`` is that game's moves up to
        the fault, as text to print.

    Examples
    --------
    >>> len(check("tic_tac_toe"))
    0
    """
    return problem_frame(problems_of(game, players, rules))
