"""`report`: asks a game's questions, and writes the answers to disk."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from balance.charts.canvas import narrow_charts
from balance.experiments.calibrate import ExplainedSheet, Playtests, playtest_frame
from balance.experiments.tables import tables_of
from balance.findings.guesses import ask_again
from balance.findings.questions import ask
from balance.findings.runner import EFFORTS, Runner
from balance.findings.steps import STEPS, StepBar
from balance.playtests.columns.options import column_flags
from balance.playtests.reading import Reading, read_log
from balance.reporting.commands import command_for, log_command, nameless
from balance.reporting.document import document, replays_of, sections_of
from balance.reporting.files import checked_folder, publish
from balance.reporting.log_alone.names import without_names
from balance.reporting.log_alone.report import write_log_report
from balance.reporting.plain_words import first_page
from balance.runs.progress import progress_bar
from balance.runs.spec import Plan, RunOptions
from balance.runs.workers import Workers
from balance.studies import own_study
from balance.studies.sections import Study
from balance.text.wording import written
from sims.engine.contract.loading import GameLike
from sims.errors import BalanceError, GameError, unknown

MOST_COUNTS = 7


def _comparable(plan: Plan, counts: Sequence[int]) -> tuple[int, ...]:
    """A contest's solo game has no seats to compare, so it is studied only when there is no other count."""
    return tuple(players for players in counts if players > 1 or plan.game.cooperative) or tuple(counts)


def _counts(plan: Plan) -> tuple[int, ...]:
    """Every player count at which the bots and rules make a game, thinned out if there are many."""
    counts = []
    for players in plan.game.players:
        try:
            counts.append(plan.run(players, games=1).players)
        except GameError:
            raise
        except BalanceError:
            continue
    if not (valid := _comparable(plan, counts)):
        return plan.players
    spread = {valid[round(step * (len(valid) - 1) / (MOST_COUNTS - 1))] for step in range(MOST_COUNTS)}
    return tuple(sorted(spread | ({plan.game.default_players} & set(valid))))


def _default_name(plan: Plan) -> str:
    settings = [plan.rules.setting(players) for players in plan.players]
    if not any(settings):
        return plan.game.name
    words = "_".join(f"{name}-{written(value)}" for name, value in settings[0].items())
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,40}", words) or any(each != settings[0] for each in settings):
        words = hashlib.sha256(repr(settings).encode()).hexdigest()[:8]
    return f"{plan.game.name}_changed_{words}"


def _log_report(
    playtests: Playtests | None,
    out: str | os.PathLike[str],
    name: str | None,
    anonymous: bool,
    run: Mapping[str, object],
) -> Path:
    if playtests is None:
        raise BalanceError("A report needs a game, or a log of people's games as playtests=, or both.")
    for key in (key for key, value in run.items() if value is not None and key not in ("progress", "workers")):
        raise BalanceError(f"These games were already played, so {key}= can't change them. Give it with a game.")
    columns = playtests.columns if isinstance(playtests, ExplainedSheet) else None
    log = playtests if isinstance(playtests, pd.DataFrame) else read_log(playtests, columns)
    if isinstance(log, Reading):
        log.layout.sheet.warn()
    return write_log_report(log, out, name, log_command(playtests, columns, anonymous), anonymous)


def report(
    game: GameLike | None = None,
    out: str | os.PathLike[str] = "reports",
    name: str | None = None,
    effort: str = "standard",
    playtests: Playtests | None = None,
    *,
    anonymous: bool = False,
    **run: Unpack[RunOptions],
) -> Path:
    """Write a balance report: what is wrong, how sure that is, what to change, and proof that the change works.

    Parameters
    ----------
    game : str or path, optional
        Without it, the report is on `playtests` alone.
    out : str or path
        The folder, which is made if it is missing.
    name : str, optional
        The files' name. It defaults to the game's, and says so when rules were changed.
    effort : {"quick", "standard", "thorough"}
        About half a minute, or a few minutes, on two cores; "thorough" has about ten times the budget of "standard".
    playtests : pandas.DataFrame or path, optional
        People's results, to show beside the bots'.
    anonymous : bool
        Leave people's names out: they become Player A, Player B and so on.
    **run
        As for `simulate`. `players` defaults to every count; `bots` joins the levels of skill, and plays the
        questions that are asked at one level only; `games` is the most that a run plays, the search for
        exploits aside.

    Returns
    -------
    pathlib.Path
        ``<out>/<name>.html``, with ``.md``, ``.json`` and the Markdown's charts beside it.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report("tic_tac_toe", folder, effort="quick", games=200).name
    'tic_tac_toe.html'
    """
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise BalanceError(unknown("effort", effort, EFFORTS))
    if game is None:
        return _log_report(playtests, out, name, anonymous, run)
    plan = Plan.of(game, run)
    plan = replace(plan, players=_counts(plan) if run.get("players") is None else _comparable(plan, plan.players))
    for players in plan.players:
        plan.run(players, games=1)
    people = None if playtests is None else playtest_frame(playtests)
    if people is not None:
        next(tables_of(people))
    name = _default_name(plan) if name is None else name
    folder = checked_folder(out, name)
    shape = "{desc}: {percentage:3.0f}%|{bar}| [{elapsed}{postfix}]"
    bar = progress_bar(plan.means.get("progress"), total=len(STEPS), desc=plan.game.name, bar_format=shape)
    with bar, narrow_charts(), Workers(**{**plan.means, "progress": False}) as workers:
        runner = Runner(plan, EFFORTS[effort].within(plan.games), workers, bar=StepBar(bar))
        answers = ask(runner, run.get("bots") is not None, people)
        runner.begin("the game's own questions")
        study = own.questions(answers) if (own := own_study(plan.game)) else Study()
        runner.begin("guesses")
        ask_again(answers.runner, answers.grounds)
        runner.begin("writing")
        sections = sections_of(answers, study)
        if anonymous and isinstance(playtests, ExplainedSheet):
            playtests = replace(playtests, typed=column_flags(nameless(playtests.columns))[1::2])
        command = command_for(plan, run, effort, playtests)
        command = without_names(people)[1](command) if anonymous and people is not None else command
        data = document(answers, study, sections, command)
        return publish(folder, name, first_page(answers, study), sections, data, replays_of(answers).values())
