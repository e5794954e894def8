"""What follows a log's first page."""

from collections.abc import Iterator, Sequence

from balance.charts.spreads import distribution
from balance.experiments.result_info import ResultInfo
from balance.findings.log_alone import Group, LogFindings
from balance.playtests.explanation import column_name, columns_as_read
from balance.playtests.reading import Reading
from balance.reporting.log_alone.first_page import games_text, length_text, seating_text, shift_text, sides_chart
from balance.studies.sections import Section, Table
from balance.text.adjusted import adjusted_sentence, tangle_sentence
from balance.text.wording import capital, side_name, table_name, with_range

_TITLES = {"seat": ("seats", "Seats"), "role": ("roles", "Factions"), "player": ("people", "People")}
_MOST_ROWS, _MOST_TABLES = 40, 12


def _shown(found: LogFindings) -> list[Group]:
    return [*found.current, *(own for own in found.groups[::-1] if all(own is not g for g in found.current))][
        :_MOST_TABLES
    ]


def _factor(found: LogFindings, factor: str) -> Section:
    section = Section(*_TITLES[factor])
    for group in (group for group in _shown(found) if factor in group.adjusted):
        verdict, name = group.adjusted[factor], table_name(group.keys)
        section.notes.append(f"{name}: {adjusted_sentence(factor, verdict)}")
        raw = {side.who: with_range(side.share) for side in group.raw_seats.sides if factor == "seat"}
        sides = sorted(verdict.sides, key=lambda side: -side.share.games)[:_MOST_ROWS]
        rows = [
            [
                side_name(side, first=True),
                f"{side.share.games:,}",
                raw.get(side.who, ""),
                with_range(side.share),
                side.verdict * (factor != "player"),
            ]
            for side in sides
        ]
        section.tables.append(
            Table(name, ["Name", "Games", "Wins as counted", "Wins, all else level", "Verdict"], rows)
        )
    tangles = [own for own in found.tangles if own.one[0] == factor]
    section.notes += [tangle_sentence(own.keys, own.one, own.other, own.together, own.games) for own in tangles]
    if factor != "player":
        section.charts += filter(None, (sides_chart(group, (factor,)) for group in found.current[:3]))
    if factor == "seat" and found.unseated:
        section.notes.append(
            f"There is no turn order for {found.unseated:,} of {games_text(len(found.games))}. "
            + ResultInfo.of(found.games).turn_order
        )
    return section


def _versions(found: LogFindings) -> Section:
    section = Section("versions", "Versions", notes=[capital(shift_text(shift)) for shift in found.shifts])
    if found.versions:
        counts = found.games["version"].astype(str).value_counts()
        section.notes.append(
            f"Versions are never pooled. The first page judges {found.versions[-1]}, taken to be the latest."
        )
        section.tables.append(
            Table("Games", ["Version", "Games"], [[own, f"{counts.get(own, 0):,}"] for own in found.versions])
        )
    return section


def _length(found: LogFindings) -> Section:
    section = Section("length", "Length")
    section.notes = [f"{table_name(own.keys)}: {text}" for own in _shown(found) if (text := length_text(own))]
    main = found.current[0].games
    for column in [name for name in ("minutes", "length") if name in main and main[name].count() > 1][:1]:
        section.charts.append(distribution(main, column=column))
    if "finished" in found.games and (stopped := int((~found.games["finished"].astype(bool)).sum())):
        section.notes.append(f"Unfinished, and so counted for nobody: {games_text(stopped)}.")
    return section


def _success(found: LogFindings) -> Section:
    groups = [group for group in _shown(found) if found.success in group.tally.moments]
    won = [f"{table_name(own.keys)}: the table wins {with_range(own.tally.interval(found.success))}." for own in groups]
    return Section("difficulty", "How often the table wins", notes=won)


def _next(found: LogFindings) -> Section:
    notes = [f"Game {number}: {seating_text(table)}." for number, table in enumerate(found.next_games, 1)]
    about = "These are in turn order, and give each person and faction what the log has seen least of them."
    return Section("next", "What to play next", notes=[about, *notes] if notes else [])


def _reading(reading: Reading | None, remarks: Sequence[str], has_names: bool) -> Section:
    section = Section("reading", "How the log was read", notes=list(remarks))
    if reading and has_names:  # a header may be someone's name
        rows = [[column_name(column), words] for column, words in columns_as_read(reading).items()]
        section.notes.insert(0, "The appendix says what each column was taken to hold.")
        section.tables.append(Table("Columns", ["Column", "Read as"], rows[:_MOST_ROWS]))
    return section


def log_sections(
    found: LogFindings, reading: Reading | None, remarks: Sequence[str], has_names: bool
) -> Iterator[Section]:
    sections = [_factor(found, factor) for factor in _TITLES] + [_success(found), _versions(found), _length(found)]
    return (own for own in (*sections, _next(found), _reading(reading, remarks, has_names)) if own.notes)
