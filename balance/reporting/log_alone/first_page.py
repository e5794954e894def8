"""A log's first page."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from balance.charts.canvas import finish
from balance.charts.fairness import FAIR_KEY, WINS, side_dot
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.adjusted_advantage import Tangle
from balance.experiments.playtests_needed import smallest_edge
from balance.experiments.result_info import ResultInfo
from balance.findings.log_alone import EDGE, Group, LogFindings, Shift, usual_range
from balance.findings.next_tables import Chair
from balance.reporting.first_page import FirstPage
from balance.stats.verdicts import Side, Verdict
from balance.text.adjusted import named
from balance.text.wording import hundredths, number, sentences, side_name, table_name, verdict_sentence
from sims.errors import listing, players_text

_MOST_DOTS = 14
PEOPLE = ResultInfo(source="playtests")


def games_text(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def _wins(found: LogFindings, group: Group, side: Side) -> str:
    where = f" at a table of {group.players}" if len(found.current) > 1 else ""
    level = ", all else being equal" if len(group.adjusted) > 1 else ""
    wins = f"wins {hundredths(side.share.estimate)} games in 100{where}{level}"
    return f"{side_name(side, first=True)} {wins}; a fair share is {hundredths(side.fair)}."


def _verdict(found: LogFindings) -> str:
    if not found.is_contest:
        if not found.success:
            return "The players have no rivals, so there are no seats to compare."
        won = pd.concat([group.games[found.success] for group in found.current]).dropna()
        return f"The table won {number(won.sum())} of {games_text(len(won))}."
    if found.status == "unfair":
        side = found.sides("seat", "role")[0][1]
        return f"{side_name(side, first=True)} wins too {'often' if side.verdict == 'favoured' else 'seldom'}."
    if found.status == "fair":
        return f"The seats {'and factions ' * bool(found.sides('role'))}are fair."
    if not found.sides("seat"):
        return "This log can't say yet whether the game is fair."
    return "Nothing is clearly unfair yet, and it is too early to call it fair."


def _found(found: LogFindings) -> Iterator[str]:
    """A line each on seats, factions, versions and length."""
    for factor, subject in (("seat", "Seats"), ("role", "Factions")):
        sides = found.sides(factor)
        if sides and not sides[0][1].is_unfair:
            yield f"{subject}: {_doubt(found, factor, *sides[0])}"
        elif not sides and factor == "seat" and found.is_contest:
            yield "Seats: the log doesn't give the turn order, so they can't be judged."
    if found.versions:
        clear = next((shift for shift in found.shifts if shift.is_clear), None)
        quiet = "no difference is clear yet." if found.shifts else "they share too few games to compare."
        yield f"Versions: {shift_text(clear) if clear else f'between {listing(found.versions[-2:])}, {quiet}'}"
    if length := length_text(found.current[0]):
        yield f"Length: {length}"
    has = {
        "factions": "role_1" in found.games or not found.is_contest,
        "versions": "version" in found.games,
        "length": length,
    }
    if lacking := [name for name, is_there in has.items() if not is_there]:
        yield f"The log says nothing of {listing(lacking, 'or')}."


def _doubt(found: LogFindings, factor: str, group: Group, side: Side) -> str:
    if tangle := next((own for own in found.tangles if own.one[0] == factor and own.other and own.games >= 5), None):
        assert tangle.other
        return f"{named(tangle.one)} went with {named(tangle.other)} so often that the log can't tell them apart."
    if factor == "seat" and len(group.adjusted) > 1 and (raw := group.raw_seats) and raw.status == "unfair":
        share = raw.worst.share
        won = f"{side_name(raw.worst)} won {number(share.estimate * share.games)} of {games_text(share.games)}"
        return f"{won}, but that may be down to who sat there, and with what."
    if group.adjusted[factor].status == "fair":
        return "none is more than a few games in 100 from a fair share."
    if side.edge.low > 0:
        return f"{_wins(found, group, side)} That is more than luck, but may be too little to matter."
    return "luck could explain every difference so far."


def shift_text(shift: Shift) -> str:
    what = {"win_1": "seat 1's wins, as counted,", "minutes": "the minutes a game takes", "length": "the length"}
    is_share = shift.after.tally.schema.is_share(shift.measure)
    before, after = (
        f"{(hundredths if is_share else number)(own.tally.moments[shift.measure].mean)}{' in 100' * is_share} "
        f"in {own.keys['version']}"
        for own in (shift.before, shift.after)
    )
    luck = "" if shift.is_clear else ", which could be luck"
    subject = what.get(shift.measure, "the table's wins")
    return f"with {players_text(shift.after.players)}, {subject} went from {before} to {after}{luck}."


def length_text(group: Group) -> str:
    played = group.games[group.games["finished"].astype(bool)] if "finished" in group.games else group.games
    for name, unit in (("minutes", "minutes"), ("length", "turns or rounds")):
        if name in played and played[name].count():
            middle, low, high = map(number, usual_range(played[name]))
            spread = f", and most take {low} to {high}" if low != high else ""
            return f"a game of {group.players} usually takes {middle} {unit}{spread}."
    return ""


def seating_text(table: list[Chair]) -> str:
    return ", then ".join(" as ".join(filter(None, chair[1:])) or "anyone" for chair in table)


def _untangling(tangle: Tangle) -> str:
    return f"Keep {named(tangle.other)} and {named(tangle.one)} apart." if tangle.other and tangle.games >= 5 else ""


def next_step(found: LogFindings) -> str:
    main = found.current[0]
    version = f" of version {found.versions[-1]}" if found.versions else ""
    if not found.is_contest:
        rare = min(found.current, key=lambda group: len(group.games))
        return f"Play more games{version} with {players_text(rare.players)}: the log has only {len(rare.games):,}."
    if found.status == "unfair":
        side = found.sides("seat", "role")[0][1]
        change = f"Try one rule that {'weakens' if side.verdict == 'favoured' else 'helps'} {side_name(side)}"
        return f"{change}, and log those games as a new version. Draw seats and factions by lot."
    if found.status == "fair":
        return "Try another number of players, or people who are new to the game."
    return sentences(
        2 * found.unseated > len(found.games) and "Write down the turn order of every game.",
        f"Keep to games{version} with {players_text(main.players)}, as the log has most of those.",
        *map(_untangling, found.tangles[:1]),
        found.next_games and main.players <= 6 and f"Seat the next like this: {seating_text(found.next_games[0])}.",
        not found.next_games and "Draw the seats by lot.",
        found.games_to_go
        and f"About {found.games_to_go:,} more would show a seat that wins {hundredths(EDGE)} games in 100 too many.",
    )


def _sure(found: LogFindings) -> list[str]:
    main, latest = found.current[0], sum(len(group.games) for group in found.current)
    edge = smallest_edge(main.players, len(main.games)) if found.is_contest and main.players > 1 else 0.0
    reach = (
        f"So few show only an edge of {hundredths(edge)} games in 100 or more." if edge else "So few decide nothing."
    )
    return [
        sentences(
            f"This rests on {games_text(latest)} that people played"
            + (f" with version {found.versions[-1]}." if found.versions else "."),
            found.is_contest and found.status == "undecided" and (edge is None or edge > EDGE) and reach,
        ),
        *(["The figures allow for who was playing."] if found.sides("player") else []),
        *(
            ["The log has no names, so a strong player may pass for a strong seat."]
            if found.is_contest and not found.sides("player")
            else []
        ),
        *(caveat.partition(". ")[0].rstrip(".") + "." for caveat in filter(None, [ResultInfo.of(found.games).caveat])),
    ]


def sides_chart(group: Group, factors: tuple[str, ...], title: str = "") -> Figure | None:
    sides = [side for factor in factors for side in group.adjusted.get(factor, Verdict()).sides]
    if not sides:
        return None
    shown = sorted(sides, key=lambda side: (side.is_unfair, side.is_seat, side.share.games))[-_MOST_DOTS:]
    rows = [side_dot(side_name(side, first=True), side) for side in sides if side in shown]
    title = title or f"{table_name(group.keys)}: {verdict_sentence(Verdict(tuple(shown)))}"
    return finish(dots(None, rows, WINS, 100), title, PEOPLE, FAIR_KEY)


def _chart(found: LogFindings) -> Figure | None:
    if sides := found.sides("seat", "role"):
        group, side = sides[0] if sides[0][1].is_unfair or not found.current[0].adjusted else (found.current[0], None)
        title = _wins(found, group, side) if side and side.is_unfair else "Nothing is clearly off a fair share."
        return sides_chart(group, ("seat", "role"), f"{table_name(group.keys)}: {title}")
    known = [own for own in found.groups if found.success in own.tally.moments]
    rows = [Dot(table_name(own.keys), *own.tally.interval(found.success)[:3]) for own in known[-_MOST_DOTS:]]
    return finish(dots(None, rows, WINS, 100), _verdict(found), PEOPLE, INTERVALS) if rows else None


def log_page(found: LogFindings, title: str) -> FirstPage:
    wrong = [_wins(found, group, side) for group, side in found.sides("seat", "role") if side.is_unfair]
    page = FirstPage(title, found.status, _verdict(found), wrong[:3], next_step=next_step(found), sure=_sure(found))
    if wrong:  # under that heading, the rest would read as faults too
        page.question, page.answer = "What else the log shows", " ".join(_found(found))
    else:
        page.found = list(_found(found))
    page.chart = _chart(found)
    return page
