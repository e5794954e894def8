"""What each column holds, judged from its header, its cells and the columns around it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from balance.playtests.columns.cells import MOST_SEATS, UNFINISHED, UNKNOWN, split_names, win_mark
from balance.playtests.columns.options import PER_SEAT, WINNERS
from balance.playtests.columns.sentences import read_sentence
from balance.playtests.columns.vocabulary import Meaning, header_meanings, is_ordinal, seat_number
from sims.sheets import Column, Sheet
from sims.sheets.sheet import Question
from sims.sheets.words import fold, label_key, snake_case

FRAME_COLUMN = re.compile(r"game|players|length|finished|minutes|version|(score|win|role|team)_[0-9]+")
_PEOPLES_COLUMN = re.compile(r"seated|player_[0-9]+")


@dataclass
class Reading:
    """Each column's meaning, and the columns taken for scores on weaker evidence than a header that says so."""

    meanings: dict[Column, Meaning]
    unlabelled: list[Column] = field(default_factory=list)
    penalties: list[Column] = field(default_factory=list)


def read_columns(sheet: Sheet, chosen: dict[Column, Meaning], is_saved_frame: bool) -> Reading:
    """Give every column a meaning. `chosen` holds the user's word, which is final."""
    said = header_meanings(sheet.columns, {column.place: meant for column, meant in chosen.items()})
    guesses = {own: _guess(own, said.get(own), is_saved_frame) for own in sheet.columns if own not in chosen}
    if is_saved_frame:
        _find_people(guesses)
    else:
        _prefer_names_to_ids(guesses)
        _find_sentences(guesses, chosen)
        _find_starter(guesses)
        _find_starter_by_cells(guesses, chosen)
        _share_seats_with_neighbours(guesses)
        if _rows_are_players(guesses | chosen):  # then "Score 1" and "Score 2" are rounds, not seats
            guesses |= {column: Meaning("keep") for column, meant in guesses.items() if meant.seat is not None}
    reading = Reading({column: chosen.get(column) or guesses[column] for column in sheet.columns})
    found = reading.meanings
    scored = {meant.seat for meant in found.values() if meant.kind == "score"}
    for column, meant in found.items():
        if meant.kind == "seated":
            found[column] = Meaning(_seated_kind(column, found, meant.seat in scored), meant.seat)
            reading.unlabelled += [column] * (found[column].kind == "score")
        elif meant.kind == "seat" and meant.seat is not None and not _any_filled(found, "seat"):
            found[column] = Meaning("ignore")
        elif meant.kind == "penalty" and scored:
            found[column] = Meaning("keep")
        elif meant.kind == "penalty":
            found[column] = Meaning("score", meant.seat)
            reading.penalties.append(column)
        elif meant in (Meaning("seat"), Meaning("position")) and _names_seats(column, meant):
            found[column] = Meaning("side")
        elif meant == Meaning("win") and column not in chosen:
            found[column] = _result_kind(
                sheet, column, not {Meaning("player"), Meaning("role")}.isdisjoint(found.values())
            )
    return reading


def _names_seats(column: Column, meant: Meaning) -> bool:
    """Whether a column of seats holds such as "amber" and "teal", and neither numbers nor lists of players."""
    words = [cell for cell in column.values if seat_number(cell) is None and len(split_names(cell)) == 1]
    words = [cell for cell in words if meant.kind == "seat" or (cell.isalpha() and win_mark(cell) is None)]
    return 1 < len(words) == len(column.values) <= MOST_SEATS


def _any_filled(found: dict[Column, Meaning], kind: str) -> bool:
    return any(column.values for column, meant in found.items() if meant.kind == kind)


def _guess(column: Column, said: Meaning | None, is_saved_frame: bool) -> Meaning:
    if not column.header:
        return Meaning("game" if column.place == 0 else "keep")
    if is_saved_frame and not FRAME_COLUMN.fullmatch(column.header) and column.header != "Unnamed: 0":
        return Meaning("keep")  # the game's own column, whatever it sounds like
    meant = said or Meaning("keep")
    if not column.values and meant.seat is None and meant.kind not in WINNERS:
        return Meaning("ignore")
    if meant.kind == "player" and snake_case(column.header) == "spieler" and column.is_numeric:
        return Meaning("players")  # German has one word for a player and for players
    if meant.kind == "title":
        return Meaning("keep")  # of plays: titles that come back were dealt with before
    if meant.kind == "length" and any(re.search(r"[0-9] ?(m(?!ove|anche)|h(?!and)|:)", cell) for cell in column.values):
        return Meaning("minutes")
    return meant


def _find_people(guesses: dict[Column, Meaning]) -> None:
    """A saved frame of people's games has `seated`. In a simulated one, such names are the game's own."""
    if any(column.header == "seated" and set(column.values) <= {"True", "False"} for column in guesses):
        for column in (column for column in guesses if _PEOPLES_COLUMN.fullmatch(column.header)):
            seat = column.header.partition("_")[2]
            guesses[column] = Meaning("player", int(seat)) if seat else Meaning("is_seated")


def _prefer_names_to_ids(guesses: dict[Column, Meaning]) -> None:
    """Beside "Player name", "Player id" says nothing more."""
    players = [column for column, meant in guesses.items() if meant == Meaning("player")]
    if len(names := [own for own in players if not own.is_numeric and not snake_case(own.header).endswith("id")]) == 1:
        guesses |= {own: Meaning("keep" if own.is_numeric else "ignore") for own in players if own not in names}


def _find_sentences(guesses: dict[Column, Meaning], chosen: dict[Column, Meaning]) -> None:
    """Where nothing else gives a result, a column of "Ana won by resignation" does, whatever its header."""
    found = guesses | chosen
    has_numbers = any(meant.kind == "seated" and column.is_numeric for column, meant in found.items())
    if has_numbers or any(meant.kind in (*WINNERS, "win", "score", "rank") for meant in found.values()):
        return
    for column in (column for column, meant in guesses.items() if meant.kind in ("keep", "finished")):
        if column.values and all(map(read_sentence, column.values[:50])):
            guesses[column] = Meaning("winner")
            return


def _find_starter(guesses: dict[Column, Meaning]) -> None:
    """With no "Second player" beside it, "First player" says who started."""
    ordinals = [
        column
        for column, meant in guesses.items()
        if meant.kind == "seated" and not re.search(r"[0-9]\W*$", column.header) and " " in column.header
    ]
    if len(ordinals) == 1 and guesses[ordinals[0]].seat == 1:
        guesses[ordinals[0]] = Meaning("starter")


def _find_starter_by_cells(guesses: dict[Column, Meaning], chosen: dict[Column, Meaning]) -> None:
    """A bare "First" or "Start" says who started if it holds seats or players, and not times or a podium."""
    found = guesses | chosen
    seated = [column for column, meant in found.items() if meant.seat is not None]
    headers = {snake_case(column.header) for column in found}
    if not seated or Meaning("starter") in found.values() or headers & {"second", "2nd", "last"}:
        return
    for column in guesses:
        if snake_case(column.header) in ("first", "1st", "start") and column.values:
            names = {label_key(cell) for own in seated if not own.is_numeric for cell in own.values}
            names |= {label_key(own.header) for own in seated}
            if all(label_key(cell) in names or seat_number(cell) in range(len(seated) + 1) for cell in column.values):
                guesses[column] = Meaning("starter")
                return


def _share_seats_with_neighbours(guesses: dict[Column, Meaning]) -> None:
    """In "Player 1, Score, Player 2, Score", each score belongs to the seat on its left."""
    uses = Counter(meant for meant in guesses.values() if meant.seat is None and meant.kind in (*PER_SEAT, "seat"))
    seat = None
    for column, meant in guesses.items():
        if uses[meant] > 1 and seat is not None:
            guesses[column] = Meaning(meant.kind, seat)
        seat = seat if meant.seat is None else meant.seat


def _rows_are_players(meanings: dict[Column, Meaning]) -> bool:
    for column, meant in meanings.items():
        if meant == Meaning("seat") and any(seat_number(cell) is not None for cell in column.values):
            return True
    has_seat_names = any(meant.kind in ("seated", "player") and meant.seat is not None for meant in meanings.values())
    return Meaning("player") in meanings.values() and not has_seat_names


def _seated_kind(column: Column, found: dict[Column, Meaning], has_score: bool) -> str:
    """What a column headed only "Seat 2" holds."""
    if not column.values:  # a seat that nobody has used is like the one before it
        stem = re.sub(r"[0-9]", "", column.header)
        earlier = [other for other in found if other.place < column.place and found[other].seat is not None]
        alike = [other for other in earlier if re.sub(r"[0-9]", "", other.header) == stem] or earlier
        return found[alike[-1]].kind if alike else "player"
    if column.is_numeric:
        return "player" if has_score else "score"
    is_marked = all(win_mark(cell) is not None for cell in column.values)
    has_winner = any(meant.kind in WINNERS for meant in found.values())
    return "win" if is_marked and not has_winner and not has_score else "player"


def _result_kind(sheet: Sheet, column: Column, rows_are_players: bool) -> Meaning:
    """Whether a column such as "Result" says that its row won, or who did."""
    others = [cell for cell in column.values if win_mark(cell) is None and fold(cell) not in UNKNOWN | UNFINISHED]
    if column.is_numeric and others:
        raise Question(
            f"{sheet.name}: the numbers in {column.label} could be winning seats, scores or places. Say which, with "
            f"columns={{'winner': {column.header!r}}}, or 'score' or 'rank' in place of 'winner'. For a cooperative "
            "game's result, use 'keep'.",
            *({kind: column.header} for kind in ("winner", "score", "rank", "keep")),
        )
    if others and all(is_ordinal(cell) or win_mark(cell) == 1 for cell in column.values) and rows_are_players:
        return Meaning("rank")
    return Meaning("winner" if 2 * len(others) > len(column.values) else "win")
