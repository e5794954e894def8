"""Deciding what each column of a sheet holds, from `columns=`, its header and its cells."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest

from balance.playtests.columns.cells import split_names
from balance.playtests.columns.log import Log
from balance.playtests.columns.meanings import read_columns
from balance.playtests.columns.options import PER_SEAT, WINNERS, Options
from balance.playtests.columns.vocabulary import Meaning, meaning, seat_number
from sims.errors import BalanceError, listing
from sims.sheets import Column, Sheet
from sims.sheets.sheet import Question
from sims.sheets.words import column_letters, is_blank, label_key, snake_case


@dataclass
class Layout:
    """A sheet's columns by kind."""

    log: Log
    single: dict[str, Column] = field(default_factory=dict)
    seated: dict[str, list[Column]] = field(default_factory=dict)  # a column for each seat, in turn order
    game_ids: list[Column] = field(default_factory=list)
    dates: list[Column] = field(default_factory=list)
    turn_order: list[Column] = field(default_factory=list)  # what has put the rows of each game in order
    notes: list[Column] = field(default_factory=list)
    extras: list[Column] = field(default_factory=list)
    chosen: dict[Column, Meaning] = field(default_factory=dict)  # what columns= or a reshaping step settled
    unlabelled: list[Column] = field(default_factory=list)  # "Seat 1": numbers that no header calls scores
    penalties: list[Column] = field(default_factory=list)
    first_seat: int | None = None  # how the headers count seats
    is_saved_frame: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.log.sheet

    @property
    def options(self) -> Options:
        return self.log.options

    @property
    def winner_kind(self) -> str | None:
        """Which kind of column names each game's winner, if any does."""
        return next((kind for kind in WINNERS if kind in self.single), None)


def find_layout(log: Log) -> Layout:
    """Sort the columns of a log."""
    layout, sheet = Layout(log), log.sheet
    layout.chosen = {column: log.settled[column.place] for column in sheet.columns if column.place in log.settled}
    layout.is_saved_frame = is_saved_frame(sheet)
    claims: dict[Meaning, list[Column]] = defaultdict(list)
    reading = read_columns(sheet, layout.chosen, layout.is_saved_frame)
    layout.unlabelled, layout.penalties = reading.unlabelled, reading.penalties
    for column, meant in reading.meanings.items():
        several = {"game": layout.game_ids, "date": layout.dates, "notes": layout.notes, "keep": layout.extras}
        if meant.kind in several:
            several[meant.kind].append(column)
        elif meant.kind != "ignore":
            claims[meant].append(column)
    has_seats = any(meant.seat is not None for meant in claims)
    by_seat: dict[str, dict[int, Column]] = defaultdict(dict)
    for meant, rivals in claims.items():
        if has_seats and meant.seat is None and meant.kind in (*PER_SEAT, "position"):
            layout.extras += rivals
        elif holder := _settle(layout, meant, rivals):
            if meant.seat is not None:
                by_seat[meant.kind][meant.seat] = holder
            else:
                layout.single[meant.kind] = holder
    _order_seats(layout, by_seat)
    _keep_one_winner_column(layout)
    _spread_list_of_names(layout)
    _take_names_from_headers(layout)
    _find_sides(layout)
    return layout


def is_saved_frame(sheet: Sheet) -> bool:
    """Whether this is a frame written by `to_csv`, and not a person's sheet that happens to begin like one."""
    headers = [column.header for column in sheet.columns if column.header not in ("", "game", "Unnamed: 0")]
    if headers[:3] != ["players", "length", "finished"]:
        return False
    meanings = filter(None, map(meaning, headers))
    return "win_1" in headers or not any(
        meant.seat is not None or meant.kind in (*WINNERS, "seat") for meant in meanings
    )


def _settle(layout: Layout, meant: Meaning, rivals: list[Column]) -> Column | None:
    """The one column that holds `meant`; its rivals are kept as plain columns."""
    name = meant.kind if meant.seat is None else f"{meant.kind}_{meant.seat}"
    best = [column for column in rivals if column in layout.chosen]
    # "Score" beside "Total" may be a part of it, so only some kinds go by their exact name.
    if not best and meant.kind in ("length", "minutes", "version", "player", "role", "position", "winner"):
        best = [column for column in rivals if snake_case(column.header) == name]
    best = best or rivals
    if len(best) > 1 and meant.kind == "length":
        layout.extras += rivals
        return None
    if len(best) > 1 and any(column.cells != best[0].cells for column in best):
        likeliest = best[-1] if meant.kind == "score" else best[0]  # a total stands to the right of its parts
        example = column_letters(likeliest.place) if best[0].header == best[1].header else likeliest.header
        key = name.replace("position", "seat")
        raise Question(
            f"{layout.sheet.name}: {listing(column.label for column in best)} could each be the {name}. "
            f"Say which, by header or letter: columns={{{key!r}: {example!r}}}.",
            *({key: column_letters(own.place) if example != likeliest.header else own.header} for own in best),
        )
    layout.extras += [column for column in rivals if column not in best]
    return best[0]


def _order_seats(layout: Layout, by_seat: dict[str, dict[int, Column]]) -> None:
    for kind, columns in by_seat.items():
        start = min(columns)
        if len(columns) == 1 and not layout.is_saved_frame and columns[start] not in layout.chosen:
            raise BalanceError(
                f"{layout.sheet.name}: {columns[start].label} is about one seat, and no other seat has such a column. "
                f"Name them all in turn order, as in columns={{{kind!r}: ['First', 'Second']}}, "
                f"or add a column 'Winner' and leave it out with columns={{'ignore': {columns[start].header!r}}}."
            )
        if start > 1 or max(columns) - start >= len(columns):
            missing = next(seat for seat in range(1, max(columns)) if seat not in columns)
            raise BalanceError(
                f"{layout.sheet.name} has {listing(column.label for column in columns.values())}, but none for seat "
                f"{missing}. Name them all in turn order, as in columns={{{kind!r}: ['First', 'Second']}}."
            )
        layout.seated[kind] = [columns[seat] for seat in sorted(columns)]
        if columns[start] not in layout.chosen:
            layout.first_seat = start


def _keep_one_winner_column(layout: Layout) -> None:
    """Of "Winner" and "Winning seat", use the one that the user chose, else the one that needs least guessing."""
    kinds = [kind for kind in ("winning_seat", "winning_team", "winning_player", "winner") if kind in layout.single]
    kinds.sort(key=lambda kind: (layout.single[kind] not in layout.chosen, not layout.single[kind].values))
    for kind in kinds[1:]:
        layout.notes.append(layout.single.pop(kind))


def _spread_list_of_names(layout: Layout) -> None:
    """Turn a column of "Ana, Ben, Cleo" into a column for each seat, if it is said to be in turn order."""
    for kind in ("seat", "player"):
        column = layout.single.get(kind)
        if column is None or (kind == "player" and column not in layout.chosen) or "player" in layout.seated:
            continue
        lists = {cell: split_names(cell) for cell in column.values}
        if 2 * sum(len(names) > 1 and seat_number(names[0]) is None for names in lists.values()) > len(lists):
            by_seat = zip_longest(*(lists.get(cell, ()) for cell in column.cells), fillvalue="")
            layout.seated["player"] = [Column(column.header, column.place, cells) for cells in by_seat]
            del layout.single[kind]


def _take_names_from_headers(layout: Layout) -> None:
    """Where scores stand under "Ana" and "Ben", the winner, the starter and the turn order may go by those names."""
    scores, in_turn = layout.seated.get("score", []), layout.seated.get("player", [])
    names = {label_key(column.header) for column in scores if column in layout.chosen and not meaning(column.header)}
    naming = in_turn or [layout.single[kind] for kind in (*WINNERS, "starter") if kind in layout.single]
    named = (label_key(name) for column in naming for cell in column.values for name in split_names(cell))
    if not names or names.isdisjoint(named):
        return
    layout.seated["player"] = [
        Column(own.header, own.place, ["" if is_blank(cell) else own.header for cell in own.cells]) for own in scores
    ]
    if in_turn:
        rows = zip(*(column.cells for column in in_turn), strict=True)
        seats = [{label_key(name): str(seat) for seat, name in enumerate(row, 1)} for row in rows]
        layout.seated["seat"] = [
            Column(in_turn[0].header, own.place, [game.get(label_key(own.header), "") for game in seats])
            for own in scores
        ]


def _find_sides(layout: Layout) -> None:
    """Find where the seats' names are: those in `seat_order`, or those in the headers that the user listed."""
    order = set(map(label_key, layout.options.seat_order))
    if layout.seated and "side" in layout.single:
        layout.extras.append(layout.single.pop("side"))
    listed = next((own for own in layout.seated.values() if all(map(layout.chosen.__contains__, own))), [])
    words = [snake_case(column.header).split("_") for column in listed]
    names = [" ".join(word for word in own if not all(word in other for other in words)) for own in words]
    if listed and all(names) and not any(map(seat_number, names)) and not layout.is_saved_frame:
        layout.seated["side"] = [
            Column(own.header, own.place, [name] * len(own.cells)) for own, name in zip(listed, names, strict=True)
        ]
    if not order or "side" in layout.single or order & set(names):
        return
    found = [own for own in layout.sheet.columns if 2 * len(order & set(map(label_key, own.values))) > len(own.values)]
    found = [own for own in found if own not in map(layout.single.get, (*WINNERS, "starter"))]
    if not found:
        names_text = listing(map(repr, layout.options.seat_order))
        raise BalanceError(f"{layout.sheet.name} has no column that holds {names_text}, the names in 'seat_order'.")
    layout.extras = [column for column in layout.extras if column not in found]
    if layout.seated:
        layout.seated["side"] = found
    else:
        layout.single["side"] = found[0]
