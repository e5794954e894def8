"""A column that names someone: each game's winner, or its first player, by seat, name, role or team."""

import re
from dataclasses import dataclass

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Ints, Labels, Mask, first
from balance.playtests.columns.sentences import Sentence, read_sentence
from balance.playtests.columns.vocabulary import is_ordinal, seat_number
from balance.playtests.results.games import Games
from balance.playtests.results.seats import Seats
from sims.errors import BalanceError, listing, nearest
from sims.sheets import Column
from sims.sheets.words import fold

_EVERYONE = frozenset({"all", "everyone", "everybody", "both", "todos", "ambos", "tous", "alle", "beide"})
_LOOKS_IN = {"winning_seat": (), "winning_team": ("team",), "winning_player": ("player",)}
_ASIDE = re.compile(r" ?\(((on|by|won) )*(tie.?break\w*|[0-9.]+ ?(points|pts|vp))\)", re.IGNORECASE)


@dataclass
class Named:
    """For each game: the seats that the column names, or that it says only "tie" or "unfinished"."""

    seats: Mask
    tied: Mask
    unfinished: Mask


def read_named(games: Games, seats: Seats, column: Column, kind: str) -> Named:
    """Find the seats that each cell of `column` names."""
    kinds = _LOOKS_IN.get(kind, ("player", "team", "role", "side"))
    labels = {label: seats.labels[label] for label in kinds}
    spellings = Labels([column])
    # Each different cell is parsed once; a blank is the extra last entry.
    entry = np.nan_to_num(games.per_game(column, spellings.encode(column)), nan=-1).astype(np.int64)
    said = [_sentence(cell, labels, seats) for cell in spellings.names]
    parts = [*(_parts(sentence.who, labels) if sentence.who else [] for sentence in said), []]
    word = [fold(names[0]) if len(names) == 1 and not _is_label(names[0], labels) else "" for names in parts]
    everyone, tied, unfinished = (
        np.array([text in words for text in word])[entry] for words in (_EVERYONE, cells.TIED, cells.UNFINISHED)
    )
    named = seats.present & everyone[:, None]
    numbers = []
    for slot in range(max(map(len, parts))):
        names = [names[slot] if slot < len(names) else "" for names in parts]
        is_open = np.array([bool(name) for name in names])[entry] & ~(everyone | tied | unfinished)
        number = np.array([_seat_or_nan(name, labels) for name in names])[entry]
        for label, known in labels.items():
            found = seats.values[label] == np.array([known.code(name) for name in names])[entry][:, None]
            found &= is_open[:, None]
            _refuse_doubt(games, seats, column, found, label, names, entry)
            named |= found
            is_open &= ~found.any(axis=1)
        if (game := first(is_open & np.isnan(number))) is not None:
            raise _stranger(games, seats, column, game, names[entry[game]])
        ordinal = np.array([is_ordinal(name) for name in names])[entry]
        if (is_open & ordinal).any():
            named |= _seats_at(games, seats, column, np.where(is_open & ordinal, number, np.nan)[:, None], start=1)
        numbers.append(np.where(is_open & ~ordinal, number, np.nan))
    if numbers and not np.isnan(table := np.stack(numbers, axis=1)).all():
        named |= _seats_at(games, seats, column, table, _first_seat(games, seats, column, table))
    has_lost = np.array([*(sentence.has_lost for sentence in said), False])[entry]
    if (game := first(has_lost & (seats.side.max(axis=1) > 1))) is not None:
        raise games.error(game, f"{column.label} says who lost, and several are left. Write who won.")
    return Named(np.where(has_lost[:, None], seats.present & ~named, named), tied, unfinished)


def _sentence(cell: str, labels: dict[str, Labels], seats: Seats) -> Sentence:
    if _is_label(cell, labels):
        return Sentence(cell)
    if fold(cell) in cells.UNKNOWN or cell == "*":
        return Sentence("")
    if result := cells.CHESS_RESULTS.get(cell.replace("–", "-").replace(" ", "").replace(":", "-")):
        sides = seats.labels["side"].names
        return Sentence(
            {"first": sides[1], "second": sides[0]}.get(result, result) if cells.is_chess(sides) else result
        )
    return read_sentence(cell) or Sentence(cell)


def _is_label(name: str, labels: dict[str, Labels]) -> bool:
    return any(name in known for known in labels.values())


def _parts(cell: str, labels: dict[str, Labels]) -> list[str]:
    if _is_label(cell, labels):
        return [cell]
    cell = _ASIDE.sub("", cell) or cell
    cell = re.sub(r"(?<=^[0-9])[.,]0$", "", cell)
    if re.fullmatch(r"[0-9]+( [0-9]+)+", cell):
        return cell.split()
    parts = [_without_figure(part, labels) for part in cells.split_names(cell)]
    names = [name.strip() for part in parts for name in re.split(r"[():]", part) if name.strip()]
    # "Tie: Ana & Ben" says who tied.
    return [name for name in names if fold(name) not in cells.TIED or _is_label(name, labels)] or [cell]


def _without_figure(part: str, labels: dict[str, Labels]) -> str:
    """The number in "Ana (3)" is her score or her seat, and never a second winner."""
    name = re.sub(r" ?[(:] ?-?[0-9.]+\)?$", "", part)
    return name if _is_label(name, labels) else part


def _seat_or_nan(name: str, labels: dict[str, Labels]) -> float:
    number = seat_number(name)
    return np.nan if number is None or _is_label(name, labels) else number


def _refuse_doubt(
    games: Games, seats: Seats, column: Column, found: Mask, label: str, names: list[str], entry: Ints
) -> None:
    if not found.any():
        return
    sides = np.where(found, seats.side, np.nan)
    if (game := first(np.fmin.reduce(sides, axis=1) < np.fmax.reduce(sides, axis=1))) is not None:
        raise games.error(
            game,
            f"{names[entry[game]]!r} in {column.label} fits more than one seat of this game. Write the seat's number.",
        )
    if games.layout.single.get("winner") is column:
        is_number = np.array([name.isdigit() for name in names])[entry]
        if (game := first(found & is_number[:, None])) is not None and label != "role":
            raise games.error(
                game,
                f"{names[entry[game]]!r} in {column.label} could be a seat or a {label}. Use "
                f"columns={{'winning_seat': {column.header!r}}} or columns={{'winning_{label}': {column.header!r}}}.",
                {"winning_seat": column.header},
                {f"winning_{label}": column.header},
            )


def _stranger(games: Games, seats: Seats, column: Column, game: int, name: str) -> BalanceError:
    if name.startswith("="):
        return games.sheet.cell_error(column, next(cell for cell in column.values if cell.startswith("=")), "")
    present = [
        labels.names[int(code)]
        for kind, labels in seats.labels.items()
        for code in dict.fromkeys(seats.values[kind][game].tolist())
        if not np.isnan(code)
    ]
    if not present:
        return games.error(
            game,
            f"{name!r} in {column.label} is not a seat, and nothing says who sat where. Write the seat's number "
            "(or 'tie' or 'unfinished'), or add columns 'Player 1', 'Player 2' with the names in turn order. "
            "If one column lists the names in turn order, use columns={'player': 'its header'}.",
        )
    guess = nearest(name, present)
    return games.error(
        game,
        f"{name!r} in {column.label} is not in this game, which has {listing(present)}. "
        + (f"Did you mean {guess!r}?" if guess else "Write one of those, a seat's number, 'tie' or 'unfinished'."),
    )


def _seats_at(games: Games, seats: Seats, column: Column, numbers: Floats, start: int) -> Mask:
    seat = numbers - start
    if (game := first(wrong := (seat < 0) | (seat >= seats.players[:, None]))) is not None:
        raise games.error(
            game,
            f"{column.label} names seat {numbers[game][wrong[game]][0]:.0f}, but this game has seats {start} to "
            f"{seats.players[game] - 1 + start}. Write one of those, 'tie' or 'unfinished'. "
            f"If the sheet counts seats from {1 - start}, use columns={{'first_seat': {1 - start}}}.",
            {"first_seat": 1 - start},
        )
    return _seat_mask(seat, seats)


def _seat_mask(seat: Floats, seats: Seats) -> Mask:
    return np.asarray((seat[:, :, None] == np.arange(seats.present.shape[1])).any(axis=1))


def _first_seat(games: Games, seats: Seats, column: Column, numbers: Floats) -> int:
    """Whether the column counts seats from 0 or from 1."""
    layout = games.layout
    if layout.options.first_seat is not None:
        return layout.options.first_seat
    has_zero, has_last = bool((numbers == 0).any()), bool((numbers == seats.players[:, None]).any())
    if has_last and (has_zero or layout.first_seat != 0):
        return 1 if layout.first_seat is None else layout.first_seat
    scores = seats.values["score"]
    if not np.isnan(scores).all() and column is not layout.single.get("starter"):
        # The winners' scores tell, whichever way the game is won.
        ends = [scores == reduce(scores, axis=1)[:, None] for reduce in (np.fmax.reduce, np.fmin.reduce)]
        fits = [
            start
            for start in (0, 1)
            if not (has_zero if start else has_last)
            and any(not (_seat_mask(numbers - start, seats) & ~end & ~np.isnan(scores)).any() for end in ends)
        ]
        if len(fits) == 1:
            return fits[0]
    if layout.first_seat is not None:
        return layout.first_seat
    start = 0 if has_zero else 1
    if not has_zero or np.sum(numbers == 0) < 0.1 * len(numbers):
        doubt = "no seat 0 and never a game's last seat" if start else "a few 0s"
        games.sheet.remarks.append(
            f"{column.label} has {doubt}, so it was read as counting seats from {start}. "
            f"Confirm that with columns={{'first_seat': {start}}}."
        )
    return start
