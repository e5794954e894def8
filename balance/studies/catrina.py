"""The questions that are particular to Catrina."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from balance.charts.canvas import WIDTH, Chart, finish
from balance.charts.marks import heat
from balance.experiments.result_info import ResultInfo
from balance.findings.finding import Finding, Section
from balance.findings.quantities import SHARED, Quantity, where
from balance.findings.study import Study, sign_claim, varied
from balance.findings.tricks import best_bot
from balance.runs.frames import frame_of
from balance.runs.rules import RulesLike
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats import intervals
from balance.stats.intervals import TOLERANCE, Interval
from balance.stats.moments import Moments
from balance.text.wording import hundredths, who_played, with_range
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
CAUTIONS = {
    "pie_rule": "Under the pie rule a practised player opens weakly, for fear of the swap. Only the mcts bots can do "
    "that, so judge that rule by them."
}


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


def _board_chart(games: pd.DataFrame, size: int) -> Figure:
    """Where seat 1 opens, and how it then does."""
    figure = Chart(figsize=(WIDTH, 3.9), layout="constrained")
    chosen, won = np.full((2, 2, size, size), np.nan)
    for cell, wins in games.groupby("opening")["win_1"]:
        place = divmod(int(str(cell)), size)
        often = intervals.bounded(Moments(len(games), len(wins), len(wins) * (1 - len(wins) / len(games))))
        share = intervals.bounded(Moments.of(wins.to_numpy()))
        for board, seen in ((chosen, often), *[(won, share)] * (len(wins) >= FEWEST_OPENINGS)):
            board[:, place[0], place[1]] = 100 * seen.estimate, 50 * (seen.high - seen.low)
    names = range(1, size + 1)
    titles = "Where seat 1 opens (games in 100)", "Seat 1's wins after it (in 100)"
    for ax, board, centre, title in zip(figure.subplots(1, 2), (chosen, won), (None, 50), titles, strict=True):
        heat(ax, board[0], names, names, "", centre, board[1], plain=size > 5, floor=0)
        ax.set(aspect="equal", xlabel="Column", ylabel="Row")
        ax.set_title(title, fontsize=10)
        if np.isnan(board[0]).all():
            ax.text(0.5, 0.5, "Too few games\nfor any one cell", transform=ax.transAxes, ha="center", va="center")
    by_kind = {
        kind: intervals.bounded(Moments.of(wins.to_numpy()))
        for kind, cells in _placements(size).items()
        if len(wins := games.loc[games["opening"].isin(cells), "win_1"]) >= FEWEST_OPENINGS
    }
    finding = "Too few games to rank the openings."
    if by_kind:
        best = max(by_kind, key=lambda kind: by_kind[kind].low)
        clear = len(by_kind) > 1 and all(
            by_kind[best].low > each.high for kind, each in by_kind.items() if kind != best
        )
        finding = f'The best opening is "{best}": ' if clear else f'No one opening is clearly best. After "{best}", '
        finding += f"seat 1 wins {with_range(by_kind[best])} between {who_played(games.attrs)}."
    key = "± gives the 95% interval. A blank cell is the hole, or was opened too seldom to say."
    return finish(ax, finding, ResultInfo.of(games), key)


def view(plan: Plan) -> Figure:
    """The board as a heat map of opening placements."""
    run = plan.run(2)
    with Workers(**plan.means) as workers:
        return _board_chart(frame_of(workers, plan, [run]), run.rules.size)


def _openings(study: Study, run: Run) -> Finding:
    shares = {
        kind: Quantity.of(run, where("win_1", "opening", cells)) for kind, cells in _placements(run.rules.size).items()
    }
    worst, *_, best = sorted(shares, key=lambda kind: study.measure(shares[kind]).estimate)
    gap = shares[best] - shares[worst]
    clear = study.measure(gap, len(shares) ** 2 / 2).low > 0
    text = f'Seat 1 wins {study.figures(shares[best], "games in 100")} after an opening of the kind "{best}", and '
    text += f'{study.figures(shares[worst])} after "{worst}", {study.among(run)}.'
    text = f"{'Some placements are stronger than others' if clear else 'No opening is clearly stronger'}. {text}"
    return study.find("placements", text, gap, sign_claim(study.measure(gap), 0 if clear else TOLERANCE))


def _swung(games: pd.DataFrame, rules: Any) -> Interval:
    """The share of games whose result would be another with the hole left empty."""
    size, swung = rules.size, []
    for cells, swapped, won in zip(games["cells_1"].tolist(), games["swapped"], games["win_1"], strict=True):
        mine = sum((cells >> size * row & (1 << size) - 1) << STRIDE * row for row in range(size))
        points, theirs = line_points(mine, all_cells(size) ^ mine, size, NOBODY)
        swung.append((np.sign(points - theirs + (rules.komi if swapped else -rules.komi)) + 1) / 2 != won)
    return intervals.bounded(Moments.of(np.array(swung, float)))


def _the_catrina(study: Study, run: Run) -> Finding:
    won, swung = Quantity.of(run, "catrina_won"), _swung(study.frame(run, min(5000, run.games // 2 + 1)), run.rules)
    text = f"The Catrina's owner wins outright in {study.figures(won, 'games in 100')} {study.among(run)}. "
    text += f"It decides {with_range(swung)}: with the hole left empty, those boards would have another result."
    return study.find("catrina", text, won)


def _face_down(study: Study, run: Run, measure: str, what: str, opponent: str = "") -> Finding:
    up, down = (Quantity.of(varied(run, face_down=hidden), measure) for hidden in (False, True))
    who = f"with mirror against {opponent} bots" if opponent else study.among(run)
    text = f"Face down, {what} {study.figures(down, 'games in 100')}; face up, {study.figures(up)}, {who}."
    finding = study.find("face_down", text, down)
    finding.caveat = "How much players forget is a model of people, and a guess."
    return finding


def questions(study: Study) -> list[Section]:
    placements, hidden = Section("placements", "Placements and the Catrina"), Section("face_down", "Face-down play")
    at_random, skilled = study.run(0.01, bots=("random",)), study.run(0.03, bots=(best_bot(study),))
    size = at_random.rules.size
    few = replace(at_random, games=min(at_random.games, 500_000))
    placements.findings += [_openings(study, few), *(_the_catrina(study, run) for run in (at_random, skilled))]
    placements.charts += [_board_chart(study.frame(run, 500_000), size) for run in (at_random, skilled)]
    if size <= LARGEST_CENSUS and not at_random.rules.pie_rule:
        exact = census(at_random.setting)
        placements.notes.append(
            f"Random play makes all {exact['boards']:,} full boards equally likely, so they were counted: the first "
            f"player wins {exact['first_wins']:,}, the second {exact['second_wins']:,}, "
            f"and {exact['draws']:,} are drawn. "
            f"The Catrina is tied on {hundredths(exact['catrina_tied'] / exact['boards'])} boards in 100."
        )
    for bots in dict.fromkeys([("heuristic",), skilled.bots[:1]]):
        hidden.findings.append(_face_down(study, study.run(0.012, bots=bots), "win_1", "seat 1 wins"))
    mirrored = study.run(0.003, bots=("heuristic", "mirror"))
    hidden.findings.append(_face_down(study, mirrored, SHARED, "the game is drawn in", "heuristic"))
    return [placements, hidden]
