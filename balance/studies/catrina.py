"""The questions that are particular to Catrina."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from balance.experiments.result_info import ResultInfo
from balance.findings.exploits import strongest
from balance.findings.questions import Answers
from balance.findings.runner import Runner, varied
from balance.runs.frames import frame_of
from balance.runs.rules import RulesLike
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE, Interval, bounded
from balance.stats.measures import TIES, Measure
from balance.stats.moments import Moments
from balance.studies.phrases import GAMES, among, figures, plain_level
from balance.studies.sections import Boards, Section, Statement, Study
from balance.text.wording import hundredths, with_range
from sims.engine.compiler.programs import program
from sims.errors import BalanceError
from sims.games.catrina.board import STRIDE, all_cells
from sims.games.catrina.census import MOST_POINTS, tally
from sims.games.catrina.parameters import FIRST, NOBODY, SECOND, TIE_TAKERS, TO_CATRINA
from sims.games.catrina.results import MOVE_KINDS, move_kind
from sims.games.catrina.rules import State
from sims.games.catrina.scoring import line_points

LARGEST_CENSUS = 5
FEWEST_OPENINGS = 30


def census(rules: RulesLike = None) -> dict[str, int]:
    """Score every full board. Random play makes them all equally likely, so these are its exact results by colour.

    >>> census({"size": 3})["boards"]
    70
    """
    setting = Plan.of("catrina", {"rules": rules}).run(2, games=1).rules
    if setting.size > LARGEST_CENSUS:
        raise BalanceError(f"A board of size {setting.size} has too many fillings to count. Use estimate.")
    count = program(tally, "(int64, int64, int64, int64, int64[:, :, ::1])")
    boards, unbroken = np.zeros((2, MOST_POINTS + 1, MOST_POINTS + 1, 3), np.int64)
    count(setting.size, setting.contact, setting.capture, TIE_TAKERS[setting.catrina_tie], boards)
    if TIE_TAKERS[setting.catrina_tie] == NOBODY:
        unbroken = boards
    else:
        count(setting.size, setting.contact, setting.capture, NOBODY, unbroken)
    first, second, owner = np.indices(boards.shape)
    ahead = first - second - setting.komi
    if setting.score_tie == TO_CATRINA:
        ahead = np.where(ahead == 0, (owner == FIRST).astype(int) - (owner == SECOND), ahead)
    return {
        "boards": int(boards.sum()),
        "first_wins": int(boards[ahead > 0].sum()),
        "second_wins": int(boards[ahead < 0].sum()),
        "draws": int(boards[ahead == 0].sum()),
        "catrina_tied": int(unbroken[..., NOBODY].sum()),
        "owner_wins": int(boards[((owner == FIRST) & (ahead > 0)) | ((owner == SECOND) & (ahead < 0))].sum()),
    }


def _placements(size: int) -> dict[str, list[int]]:
    """The cells of each kind, by their printed numbers."""
    rules, kinds = Plan.of("catrina", {"rules": {"size": size}}).run(2, games=1).rules, dict[str, list[int]]()
    for row, column in np.ndindex(size, size):
        if not row == column == size // 2:
            kind = move_kind(State(), rules, STRIDE * row + column)
            kinds.setdefault(MOVE_KINDS[kind], []).append(size * row + column)
    return kinds


def _rate(happened: "pd.Series[Any]") -> Interval:
    return bounded(Moments.of(happened.to_numpy(float)))


def _boards(games: pd.DataFrame, size: int) -> Boards:
    """Where seat 1 opens, and how it then does."""
    chosen, won = np.full((2, 2, size * size), np.nan)
    for cell in (cell for cells in _placements(size).values() for cell in cells):
        wins = games.loc[games["opening"] == cell, "win_1"]
        often, share = _rate(games["opening"] == cell), _rate(wins)
        chosen[:, cell] = 100 * often.estimate, 50 * (often.high - often.low)
        if len(wins) >= FEWEST_OPENINGS:
            won[:, cell] = 100 * share.estimate, 50 * (share.high - share.low)
    kinds = {kind: _rate(games.loc[games["opening"].isin(cells), "win_1"]) for kind, cells in _placements(size).items()}
    kinds = {kind: share for kind, share in kinds.items() if share.games >= FEWEST_OPENINGS}
    title, info = "Too few games to rank the openings.", ResultInfo.of(games)
    if kinds:
        best = max(kinds, key=lambda kind: kinds[kind].low)
        clear = len(kinds) > 1 and all(kinds[best].low > each.high for kind, each in kinds.items() if kind != best)
        title = f'The best opening is "{best}": ' if clear else f'No one opening is clearly best. After "{best}", '
        title += f"seat 1 wins {with_range(kinds[best])} between {info.played_by}."
    chosen, won = chosen.reshape(2, size, size), won.reshape(2, size, size)
    boards = {"Where seat 1 opens (in 100)": (chosen[0], chosen[1], None), "Its wins after it": (won[0], won[1], 50)}
    return Boards(title, boards, "± gives the 95% interval. A blank cell is the hole, or was opened too seldom.", info)


def view(plan: Plan, workers: Workers) -> Boards:
    """The board as a heat map of opening placements."""
    run = plan.run(2)
    return _boards(frame_of(workers, plan, [run]), run.rules.size)


def _openings(runner: Runner, run: Run, section: Section) -> tuple[str, Statement]:
    """Gives the kind of opening that does best, if one is clearly stronger than another."""
    kinds = _placements(run.rules.size)
    shares = {kind: runner.measure(run, Measure.of("win_1").where("opening", kinds[kind])) for kind in kinds}
    worst, *_, best = sorted(shares, key=lambda kind: shares[kind].value)
    gap = shares[best].formula - shares[worst].formula
    clear = runner.evaluate(gap, len(shares) ** 2 / 2).interval.low > 0
    return best if clear else "", section.say(
        runner.find_sign("placements", runner.evaluate(gap), 0 if clear else TOLERANCE),
        "Some placements are stronger than others." if clear else "No opening is clearly stronger.",
        f'Seat 1 wins {figures(shares[best], GAMES)} after an opening of the kind "{best}", and',
        f'{figures(shares[worst])} after "{worst}", {among(run)}.',
    )


def _first_placement(runner: Runner, games: pd.DataFrame, run: Run, by_results: str) -> tuple[str, Boards]:
    """Where the strongest players open, and whether random games, which try every cell, bear them out."""
    size, who = run.rules.size, plain_level(runner.levels, 2, run.bots)
    chosen = {kind: _rate(games["opening"].isin(cells)) for kind, cells in _placements(size).items()}
    best = max(chosen, key=lambda kind: chosen[kind].estimate)
    where = best if "hole" in best else f"on the {best}"
    answer = f"{where.capitalize()}. {who.capitalize()} open there in {hundredths(chosen[best].estimate)} {GAMES}."
    if by_results:
        answer += (
            " That wins most in random games too."
            if best == by_results
            else f' In random games, "{by_results}" wins most.'
        )
    heading, (often, doubts, _) = next(iter(_boards(games, size).boards.items()))
    # A bot's liking for one of four such cells is only a habit.
    alike = np.mean([np.rot90(board, turns) for board in (often, often.T) for turns in range(4)], axis=0)
    key = "The blank centre is the hole. Cells that mirror each other share their games."
    title = f"{who.capitalize()} most often open {where}."
    return answer, Boards(title, {heading: (alike, doubts, None)}, key, ResultInfo())


def _swung(games: pd.DataFrame, rules: Any) -> Interval:
    """The share of games whose result would be another with the hole left empty."""
    size, swung = rules.size, []
    for cells, swapped, won in zip(games["cells_1"].tolist(), games["swapped"], games["win_1"], strict=True):
        mine = sum((cells >> size * row & (1 << size) - 1) << STRIDE * row for row in range(size))
        points, theirs = line_points(mine, all_cells(size) ^ mine, size, NOBODY)
        swung.append((np.sign(points - theirs + (rules.komi if swapped else -rules.komi)) + 1) / 2 != won)
    return bounded(Moments.of(np.array(swung, float)))


def _the_catrina(runner: Runner, run: Run, section: Section) -> None:
    won, swung = runner.measure(run, "catrina_won"), _swung(runner.frame(run, min(5000, run.games // 2 + 1)), run.rules)
    section.say(
        runner.find("catrina", won),
        f"The Catrina's owner wins outright in {figures(won, GAMES)} {among(run)}.",
        f"It decides {with_range(swung)}: with the hole left empty, those boards would have another result.",
    )


def _face_down(runner: Runner, run: Run, measure: str | Measure, what: str) -> Statement:
    up, down = (runner.measure(varied(run, face_down=hidden), measure) for hidden in (False, True))
    text = f"Face down, {what} {figures(down, GAMES)}; face up, {figures(up)}, {among(run)}."
    return Statement(text, runner.find("face_down", down), "How much players forget is a model of people, and a guess.")


def questions(answers: Answers) -> Study:
    runner = answers.runner
    placements, hidden = Section("placements", "Placements and the Catrina"), Section("face_down", "Face-down play")
    at_random, skilled = runner.run(0.01, bots=("random",)), runner.run(0.03, bots=strongest(runner, 2))
    size, frames = at_random.rules.size, [runner.frame(run, 500_000) for run in (at_random, skilled)]
    by_results, openings = _openings(runner, replace(at_random, games=len(frames[0])), placements)
    for run, games in zip((at_random, skilled), frames, strict=True):
        _the_catrina(runner, run, placements)
        placements.charts.append(_boards(games, size))
    if size <= LARGEST_CENSUS and not at_random.rules.pie_rule:
        exact = census(at_random.setting)
        placements.notes.append(
            f"Random play makes all {exact['boards']:,} full boards equally likely, so they were counted: the first "
            f"player wins {exact['first_wins']:,}, the second {exact['second_wins']:,}, "
            f"and {exact['draws']:,} are drawn. "
            f"The Catrina is tied on {hundredths(exact['catrina_tied'] / exact['boards'])} boards in 100."
        )
    for bots in [bots for bots in runner.levels.trying(2) if bots not in runner.levels.learned][-2:]:
        hidden.statements.append(_face_down(runner, runner.run(0.012, bots=bots), "win_1", "seat 1 wins"))
    mirrored = runner.run(0.003, bots=("heuristic", "mirror"))
    hidden.statements.append(_face_down(runner, mirrored, TIES, "the game is drawn in"))
    answer, board = _first_placement(runner, frames[1], skilled, by_results)
    return Study([placements, hidden], "Where should the first token go?", replace(openings, text=answer), board)
