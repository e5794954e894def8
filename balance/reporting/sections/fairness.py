"""Seats and roles."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from balance.charts.canvas import finish
from balance.charts.fairness import FAIR_KEY, WINS, matchups, role_advantage, side_dot
from balance.charts.marks import dots
from balance.experiments import advantage
from balance.experiments.result_info import ResultInfo
from balance.findings.fairness import Fairness, Judged
from balance.findings.questions import Answers
from balance.findings.survey import Cell
from balance.stats.verdicts import Side, Verdict
from balance.studies.phrases import GAMES, among, figures, level_name
from balance.studies.sections import Section, Table
from balance.text.wording import capital, hundredths, lineup, sentences, side_name, verdict_sentence, with_range
from sims.errors import listing, players_text


def judged_sentence(judged: Judged) -> str:
    return verdict_sentence(judged.verdict, among(judged.cell.run))


def distrust_sentence(answers: Answers, counts: list[int]) -> str:
    """Why even results at these player counts don't make the game fair."""
    runner = answers.runner
    where = f" at tables of {listing(counts)}" if len(counts) < len(runner.counts) else ""
    if any(runner.levels.trying(players) for players in counts):
        return f"The bots that played{where} are easily beaten, so they can't clear the game."
    return f"Only random bots played{where}, and they hide most imbalance."


def _other_levels(answers: Answers, found: Fairness) -> Iterator[str]:
    """Those that don't bear an unfair seat out. An edge between weak bots may be their weakness."""
    side, cells = found.whole.verdict.worst, answers.survey.by_count()[found.whole.cell.run.players]
    twin = next((each for each in cells[-1].seats.sides if each.who == side.who), side)
    if twin.verdict != side.verdict and twin.share.games:
        yield f"It wins {with_range(twin.share)} between the strongest bots, {lineup(cells[-1].level)}."
    by_level = {
        level: [c.seats for c in answers.survey.cells if c.level == level] for level in answers.runner.levels.order
    }
    even = [
        lineup(level) for level, seats in by_level.items() if len(level) == 1 and Verdict.joined(seats).status == "fair"
    ]
    even = [name for name in even if name == "random" or (name,) not in answers.runner.levels.yardsticks]
    if even and side.is_seat:
        yield f"The seats are even between {listing(even)} bots."


def verdict_text(answers: Answers, found: Fairness) -> str:
    unfair = found.status == "unfair"
    return sentences(
        not unfair and found.untrusted and distrust_sentence(answers, found.untrusted),
        not unfair and found.trend and "An edge grows with skill, so better players may find the game unfair.",
        found.status != found.whole.verdict.status and "As far as these bots can show:",
        judged_sentence(found.whole),
        *(_other_levels(answers, found) if unfair else ()),
    )


def _shares(sides: list[Side]) -> str:
    return "; ".join(f"{side_name(side)} wins {with_range(side.share)}" for side in sides)


def grid_cell(answers: Answers, cell: Cell) -> tuple[str, str, str]:
    """A table's status, label and figures. Whoever is favoured there is always named."""
    verdict = Verdict.joined([cell.seats, cell.roles])
    if verdict.status != "unfair":
        side, is_weak = verdict.worst, cell.level not in answers.runner.levels.trusted(cell.run.players)
        first = max(verdict.sides, key=lambda each: each.share.estimate - each.fair)
        named = list(dict.fromkeys([first, side] if first.share.estimate > first.fair + first.tolerance else [side]))
        said = _shares(named) if side.share.games else "no game finished"
        if verdict.status == "fair" and is_weak:
            return "undecided", "Even, in weak play", said
        return verdict.status, capital(verdict.status), said
    ranked = sorted(verdict.sides, key=lambda side: (side.verdict == "favoured", side.share.estimate - side.fair))
    named = list(
        dict.fromkeys(
            side for side in (ranked[-1], verdict.worst) if side.is_unfair or side.edge.low > side.tolerance / 2
        )
    )
    label = ", ".join(f"{side_name(side, first=True)} {side.verdict if side.is_unfair else 'ahead'}" for side in named)
    return "unfair", label, _shares(named)


def playtest_text(answers: Answers) -> str:
    games, side, least = answers.playtest.games, answers.playtest.side, answers.playtest.least_edge
    who = " who know the game well" if answers.runner.game.has_decisions else ""
    return sentences(
        f"Play {games:,} games with {answers.playtest.players} players{who}, and note who sat where",
        "in which role, and who won." if answers.roles else "and who won.",
        f"If people play as these bots do, {side_name(side)} wins about {hundredths(side.share.estimate)} {GAMES}, "
        f"and {games:,} games are likely to tell that from luck."
        if side
        else "That can show an edge of 10 games in 100 that the bots missed.",
        least and f"30 games could show only an edge of {least * 100:.0f} in 100.",
    )


def _seat_chart(answers: Answers, whole: Judged) -> Figure:
    """One seat at every table of its player count."""
    side, players = whole.verdict.worst, whole.cell.run.players
    cells = [cell for cell in answers.survey.cells if cell.run.players == players and len(cell.level) == 1]
    marks = [side_dot(level_name(cell.run), cell.seats.sides[side.measure.seat - 1]) for cell in cells]
    if len(cells) == 1:
        marks = [side_dot(side_name(each, first=True), each) for each in whole.cell.seats.sides]
    axis = sentences(WINS, len(cells) > 1 and f"by {side_name(side)}")
    return finish(dots(None, marks, axis, 100), judged_sentence(whole), ResultInfo(), FAIR_KEY)


def _section(name: str, title: str, found: Fairness) -> Section:
    section = Section(name, title)
    for part in found.parts:
        section.say(part.finding, judged_sentence(part))
    if trend := found.trend:
        section.say(
            trend.finding,
            f"The edge grows with skill: {side_name(trend.side)} wins {figures(trend.weak, GAMES)} between",
            f"{level_name(trend.weak.run)} bots and {figures(trend.strong)} between",
            f"{level_name(trend.strong.run)} bots",
            f"with {players_text(trend.strong.run.players)}. Better players may take it further.",
        )
    return section


def seats_section(answers: Answers, found: Fairness) -> Section:
    section, seats = _section("seats", "Does the seat matter?", found), max(answers.runner.counts)
    section.charts.append(_seat_chart(answers, found.whole))
    if ties := answers.ties:
        section.say(ties, f"Most games end in a tie: {figures(ties, GAMES)} {among(ties.run)}.")
    section.tables.append(seats_table("Games won in 100; a tie is shared out", answers.survey.cells, seats))
    if any(exploit.kind == "stalls" and not exploit.strategy for exploit in answers.exploits.sure):
        section.notes.append("Only finished games are counted here. The others might not have gone the same way.")
    return section


def seats_table(caption: str, cells: list[Cell], seats: int) -> Table:
    rows = []
    for cell in cells:
        shares = [with_range(side.share).replace(" in 100", "") for side in cell.seats.sides] + [""] * seats
        rows.append([str(cell.run.players), level_name(cell.run), *shares[:seats], f"{cell.seats.worst.share.games:,}"])
    return Table(caption, ["Players", "Bots", *(f"Seat {seat + 1}" for seat in range(seats)), "Finished games"], rows)


def roles_section(answers: Answers, found: Fairness) -> Section:
    section, cell = _section("roles", "Is any role too strong or too weak?", found), found.whole.cell
    ax = dots(None, [side_dot(side_name(side), side) for side in cell.roles.sides], WINS, 100)
    section.charts.append(finish(ax, judged_sentence(found.whole), ResultInfo(), FAIR_KEY))
    if answers.matchups is not None:
        section.charts.append(matchups(answers.matchups))
        section.charts.append(role_advantage(advantage.role_advantage(answers.matchups, by="seat")))
    if stuck := cell.tally.seatbound_roles:
        table = players_text(cell.run.players)
        section.notes.append(f"With {table}, {listing(stuck)} never sat in some seats: role and seat are mixed.")
    return section
