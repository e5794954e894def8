"""Is any seat or role favoured?"""

import math

import pandas as pd
from matplotlib.figure import Figure

from balance import plot
from balance.charts.canvas import finish
from balance.charts.fairness import FAIR_KEY, VERDICT_COLOURS, WINS
from balance.charts.marks import Dot, dots
from balance.experiments.playtests_needed import playtests_needed, smallest_edge
from balance.findings.finding import Finding, GridCell, Judgement, Section, Table
from balance.findings.quantities import EDGE, Quantity
from balance.findings.study import Study, random_only_clause
from balance.findings.survey import Cell, Side, Survey, status_of, worst_of
from balance.stats.intervals import TOLERANCE
from balance.text.wording import capital, hundredths, lineup, with_range
from sims.errors import listing

PART = 0.2
SMALLEST_VISIBLE_EDGE = 0.1
USUAL_GAMES, MANY_GAMES = 30, 60  # for a group of playtesters


def side_dot(label: str, side: Side) -> Dot:
    remark, band = f"{hundredths(side.share.estimate)}  {side.verdict}", (side.fair - TOLERANCE, side.fair + TOLERANCE)
    return Dot(label, *side.share[:3], VERDICT_COLOURS[side.verdict], remark, side.fair, band)


def _clause(study: Study, sides: list[Side], what: str) -> tuple[str, Side]:
    status = status_of(sides)
    side = worst_of([each for each in sides if status != "undecided" or each.verdict == "undecided"])
    if not side.share.games:
        return f"no game finished {study.among(side.run)}, so the {what} can't be judged", side
    if status == "unfair":
        return f"{side.name} is {side.verdict}: it {side.wins(study)}", side
    if status == "fair":
        return f"the {what} are fair: the furthest from even, {side.name}, {side.wins(study)}", side
    if side.edge.low > side.edge.estimate / 3:  # among so many tables, luck alone would put one just beyond even
        return f"{side.name} is off an even share, but it is undecided whether by much: it {side.wins(study)}", side
    return f"the evidence doesn't decide on the {what}: {side.name} {side.wins(study)}", side


def _finding(study: Study, sides: list[Side], what: str) -> Finding:
    clause, side = _clause(study, sides, what)
    text = f"{capital(clause) if what == 'seats' or not clause.startswith(side.name) else clause}."
    finding = study.find(what, text, side.quantity, side.claim)
    if status_of(sides) == "fair":
        finding.claim = side.fair - TOLERANCE, side.fair + TOLERANCE
        if what == "seats":  # under another guess it may be another seat that strays
            finding.quantity, finding.claim, finding.test_of = Quantity.of(side.run, EDGE), (0, TOLERANCE), side.edge
    return finding


def _grid_cell(study: Study, cell: Cell) -> GridCell:
    """By its seats, unless a role is what is wrong there."""
    sides = cell.roles if status_of(cell.roles) == "unfair" != status_of(cell.seats) else cell.seats
    status, side = status_of(sides), worst_of(sides)
    label = (
        f"{side.name if sides is cell.roles else capital(side.name)} {side.verdict}"
        if status == "unfair"
        else capital(status)
    )
    who = "it" if status == "unfair" else side.name
    figures = f"{who} wins {with_range(side.share)}" if side.share.games else "no game finished"
    return GridCell(cell.run.players, study.level_name(cell.level), status, label, figures)


def grounds(study: Study, found: Survey, main: Finding, what: str) -> list[Finding]:
    """One unfair table makes a game unfair. Any other verdict falls if a guess makes any table unfair."""
    if status_of(getattr(found, what)) == "unfair":
        return [main]
    if what == "roles":
        return [
            study.find(what, "", side.quantity, (side.fair - TOLERANCE, side.fair + TOLERANCE)) for side in found.roles
        ]
    edges = [Quantity.of(cell.run, EDGE) for cell in found.judged]
    return [main if edge == main.quantity else study.find(what, "", edge, (0, TOLERANCE)) for edge in edges]


def _playtest(study: Study, found: Survey) -> tuple[str, int]:
    side = worst_of(found.seats + found.roles)
    if not side.is_unfair:
        side = next(each for each in reversed(found.seats) if each.run.players == study.main)
    sides = max(2, round(1 / side.fair))  # fewer than the players, where they form teams
    edge = side.share.estimate - side.fair if side.is_unfair else SMALLEST_VISIBLE_EDGE
    games = playtests_needed(sides, min(max(edge, -1 / sides), 1 - 1 / sides))
    seen = min(side.share.games / side.run.games, 1) if side.is_unfair else 1  # it may sit out, or a game may not end
    games = math.ceil(games / seen)
    who = " who know the game well" * (study.game.has_decisions and side.run.bots[0] != "random")
    text = f"Play {games:,} games with {side.run.players} players{who}, and note who sat where"
    text += ", in which role," * bool(found.roles) + " and who won. "
    if side.is_unfair:
        text += f"If people play as these bots do, {side.name} wins about {hundredths(side.share.estimate)} games "
        text += f"in 100, and {games:,} games are likely to tell that from luck."
    else:
        text += "That can show an edge of 10 games in 100 that the bots missed."
    if games > MANY_GAMES and (least := smallest_edge(sides, math.floor(USUAL_GAMES * seen))):
        text += f" {USUAL_GAMES} games could show only an edge of {least * 100:.0f} in 100."
    return text, games


def _seat_chart(study: Study, found: Survey, focus: Side, finding: str) -> Figure:
    """One seat at every table; or, if some tables lack it, each table's furthest from even."""
    seat = int(focus.measure.removeprefix("win_"))
    everywhere = all(cell.run.players >= seat for cell in found.judged)
    marks = []
    for cell in found.judged:
        side = cell.seats[seat - 1] if everywhere else worst_of(cell.seats)
        words = f"{cell.run.players} players" * (len(study.counts) > 1), study.level_name(cell.level)
        marks.append(side_dot(", ".join(filter(None, [*words, side.name * (not everywhere)])) or side.name, side))
    ax = dots(None, marks, f"{WINS} by {focus.name if everywhere else 'the seat furthest from even'}", 100)
    return finish(ax, finding, study.attrs(), FAIR_KEY)


def judge_seats(study: Study, found: Survey) -> tuple[Judgement, Section]:
    section = Section("seats", "Does the seat matter?")
    counts = list(dict.fromkeys(cell.run.players for cell in found.judged))
    groups = (
        [[c for c in found.judged if c.run.players == n] for n in counts]
        if len(counts) > 1
        else [[c] for c in found.judged]
    )
    clause, side = _clause(study, found.seats, "seats")
    sides = [[each for cell in cells for each in cell.seats] for cells in groups]
    section.findings += [_finding(study, each, "seats") for each in sides]
    main = next(finding for finding, each in zip(section.findings, sides, strict=True) if side in each)
    status = status_of(found.seats)
    even = [study.level_name(level) for level in study.levels if _is_fair_at(found, level)]
    if status == "fair" and study.random_only:
        status, clause = "undecided", f"{random_only_clause(study)}; as far as these bots can show, {clause}"
    elif status == "undecided" and even:
        rest = listing(study.level_name(level) for level in study.levels if study.level_name(level) not in even)
        clause = f"the seats are fair between {listing(even)} bots, and undecided between {rest} bots"
        clause += f": {side.name} {side.wins(study)}" * (side.share.games > 0)
    elif status == "unfair":
        clause += _dissent(study, found, side, even)
    section.charts.append(_seat_chart(study, found, side, main.text))
    most = max(counts)
    rows = [
        [str(c.run.players), study.level_name(c.level), *(with_range(s.share).replace(" in 100", "") for s in c.seats)]
        + [""] * (most - c.run.players)
        + [f"{c.seats[0].share.games:,}"]
        for c in found.cells
    ]
    header = ["Players", "Bots", *(f"Seat {seat + 1}" for seat in range(most)), "Finished games"]
    section.tables.append(Table("Games won in 100; a tie is shared out", header, rows))
    if any(trick.kind == "stalls" and not trick.bot for trick in found.tricks):
        section.notes.append("Only finished games are counted here. The others might not have gone the same way.")
    grid = [_grid_cell(study, cell) for cell in found.judged]
    return Judgement(
        status, clause, main, grid, *_playtest(study, found), grounds(study, found, main, "seats")
    ), section


def _dissent(study: Study, found: Survey, side: Side, even: list[str]) -> str:
    """The levels of skill that don't bear an unfair seat out. An edge between weak bots may be their weakness."""
    strongest = [cell for cell in found.judged if cell.run.players == side.run.players][-1]
    twin, name = next(each for each in strongest.seats if each.measure == side.measure), lineup(strongest.level)
    parts = [f"the seats are fair between {listing(even)} bots"] * bool(even)
    if twin.verdict != side.verdict and twin.share.games and name not in even:
        parts.insert(0, f"it wins {with_range(twin.share)} between the strongest bots, {name}")
    return f", though {', and '.join(parts)}" if parts else ""


def _is_fair_at(found: Survey, level: tuple[str, ...]) -> bool:
    sides = [side for cell in found.judged if cell.level == level for side in cell.seats]
    return bool(sides) and status_of(sides) == "fair"


def judge_roles(study: Study, found: Survey) -> tuple[str, Section]:
    """A clause for the verdict, and the section."""
    section = Section("roles", "Is any role too strong or too weak?")
    by_name = {name: [side for side in found.roles if side.name == name] for name in study.game.roles}
    unfair = [sides for sides in by_name.values() if status_of(sides) == "unfair"]
    unfair.sort(key=lambda sides: -worst_of(sides).edge.low)
    section.findings += [_finding(study, sides, "roles") for sides in unfair or [found.roles]]
    clause, side = _clause(study, found.roles, "roles")
    cell = next(cell for cell in found.judged if cell.run is side.run)
    ax = dots(None, [side_dot(each.name, each) for each in cell.roles], WINS, 100)
    section.charts.append(finish(ax, section.findings[0].text, study.attrs(cell.level), FAIR_KEY))
    players = min(cell.run.players for cell in found.judged)  # where the fewest other roles blur a pair's result
    run = study.run(0.01, players)
    games = study.frame(run, 100_000)
    if (games["role_1"].astype(str) != games["role_2"].astype(str))[games["finished"]].any():
        section.charts.append(plot.matchups(games))
    if any(
        pd.concat([games[f"role_{n + 1}"] for n in range(players)]).nunique() > games[f"role_{k + 1}"].nunique()
        for k in range(players)
    ):
        section.notes.append(
            "Some roles never sit in some seats, so their results and those seats' can't be told apart."
        )
    return clause, section
