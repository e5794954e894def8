"""What the two exports have in common: a list of plays, made into a log."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from balance.playtests.columns.log import Log
from balance.playtests.columns.options import Options
from balance.playtests.columns.vocabulary import Meaning, seat_number
from balance.playtests.shapes.titles import choose_title, title_key
from sims.errors import BalanceError, listing
from sims.sheets import Column, Sheet
from sims.sheets.words import tidy

# A player in a play is a plain tuple of text, which is much quicker to make than a named one.
Player = tuple[str, ...]
PLAYER_COLUMNS = {"Player": "player", "Start position": "seat", "Start player": "starter", "Role": "role"}
PLAYER_COLUMNS |= {"Team": "team", "Score": "score", "Won": "win"}
_PLAY_COLUMNS = {"Minutes": "minutes", "Length": "length", "Finished": "finished", "Board": "ignore"}
_TERM = r"[0-9]{1,15}(?:\.[0-9]{1,15})?"
_SUM = re.compile(rf"[-+]?{_TERM}(?:(?:[-+*]|\+-){_TERM})*")


class Play(NamedTuple):
    label: str  # how a message names it
    title: str
    players: Sequence[Player]
    about: tuple[str, ...]  # for each of the play's columns
    left_out: str = ""  # why, if it is


def score_text(text: str) -> str:
    """A score as a plain number, or nothing.

    >>> score_text("4+0+3"), score_text("28,5"), score_text("lots")
    ('7', '28.5', '')
    """
    text = re.sub(r",(?=[0-9]{3}\b)|\s|(?<=[0-9])\s*(?:points|pts|vp)$|^=|\+$", "", tidy(text).lower())
    text = text.translate(str.maketrans(",−–x×", ".--**"))
    if len(text) > 500 or not _SUM.fullmatch(text):
        return ""
    total = sum(prod(map(float, term.split("*"))) for term in re.findall(r"-?[0-9.*]+", text))
    return f"{total:.12g}" if abs(total) < 1e100 else ""


def _seat_text(text: str) -> str:
    seat = seat_number(text.strip())
    return "" if seat is None or seat > 100 else str(seat)


def _role_text(text: str) -> str:
    return "／".join(map(tidy, text.split("／")))


def log_of_plays(name: str, plays: Sequence[Play], options: Options, remarks: list[str]) -> Log:
    """The plays of one title, with a row for each player."""
    if not plays:
        raise BalanceError(f"{name} has no plays in it.")
    counted = [play for play in plays if not play.left_out and len(play.players) > 1]
    title = choose_title(name, (play.title for play in (plays if options.title else counted or plays)), options.title)
    same = {own for own in {play.title for play in plays} if title_key(own) == title_key(title)}
    odd = defaultdict(list)
    for play in plays:
        if play.title in same and (play.left_out or len(play.players) < 2):
            odd[play.left_out or ("solo" if play.players else "with no players")].append(play.label)
    remarks += [f"left out play{'s' * (len(some) > 1)} {listing(some)}, {why}." for why, some in odd.items()]
    plays = [play for play in counted if play.title in same]
    if not plays:
        raise BalanceError(f"{name} has no play of {title!r} that can be counted: {' '.join(remarks)}")
    game = np.repeat(np.arange(len(plays)), [len(play.players) for play in plays])
    cells: list[Sequence[str]] = list(zip(*(player for play in plays for player in play.players), strict=True))
    for index, clean in {0: tidy, 1: _seat_text, 3: _role_text, 5: score_text}.items():
        cells[index] = list(map(cache(clean), cells[index]))
    cells += [np.array(own, object)[game].tolist() for own in zip(*(play.about for play in plays), strict=True)]
    headers = PLAYER_COLUMNS | _PLAY_COLUMNS
    columns = tuple(Column(header, place, cells[place]) for place, header in enumerate(headers))
    sheet = Sheet(name, columns, game.tolist(), decimal=".", remarks=remarks, unit="play")
    sheet.name_of = [play.label for play in plays].__getitem__
    settled = {
        own.place: Meaning(headers[own.header] if own.values or own.header == "Won" else "ignore") for own in columns
    }
    return Log(sheet, options, settled, game, is_export=True, title=title)


def positive(value: object) -> str:
    """A length or a time as text. Both exports write 0 where it isn't known."""
    return str(value) if re.fullmatch(r"[1-9][0-9]{0,8}(\.[0-9]+)?", str(value)) else ""
