"""The `columns=` argument: which column holds what, and the settings that settle an ambiguous sheet."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from balance.playtests.columns.vocabulary import Meaning, meaning
from sims.errors import BalanceError, listing, unknown
from sims.sheets.words import label_key

PER_SEAT = ("score", "player", "rank", "win", "role", "team")
WINNERS = ("winner", "winning_seat", "winning_team", "winning_player")
PER_GAME = ("game", "players", *WINNERS, "starter", "finished", "length", "minutes", "version")
_KINDS = (*PER_GAME, "seat", *PER_SEAT, "keep", "ignore")
_CHOICES: dict[str, tuple[object, ...]] = {
    "best_score": ("highest", "lowest", "any"),
    "first_seat": (0, 1),
    "decimal": (".", ","),
}


@dataclass
class Options:
    """What the user has said about a sheet."""

    headers: dict[str, Meaning] = field(default_factory=dict)
    players: int | None = None
    seats_in_row_order: bool = False
    seats_unknown: bool = False
    seat_order: tuple[str, ...] = ()
    title: str | None = None
    worksheet: str | None = None
    best_score: str | None = None
    first_seat: int | None = None
    decimal: str | None = None


def parse_options(columns: Mapping[str, object] | None) -> Options:
    """Check `columns=` and sort it into headers and settings."""
    options = Options()
    if columns is not None and not isinstance(columns, Mapping):
        raise BalanceError(f"columns= takes a dict such as {{'winner': 'Champion'}}, not {columns!r}.")
    for key, value in (columns or {}).items():
        if key in _CHOICES:
            # Compared as text, since the command line has no other type.
            chosen = [choice for choice in _CHOICES[key] if str(choice) == str(value).lower()]
            if not chosen:
                allowed = listing(map(repr, _CHOICES[key]), "or")
                raise BalanceError(f"In columns=, {key!r} can be {allowed}, not {value!r}.")
            setattr(options, key, chosen[0])
        elif key == "sheet":
            options.worksheet = str(value)
        elif key == "title":
            options.title = str(value)
        elif key == "seat_order" and (isinstance(value, list | tuple) or "," in str(value)):
            options.seat_order = _seat_order(value)
        elif key == "seat" and str(value).lower() == "unknown":
            options.seats_unknown = True
        elif key == "players" and str(value).isdecimal():
            options.players = int(str(value))
        elif key == "seat" and str(value).lower().replace("_", " ") == "row order":
            options.seats_in_row_order = True
        else:
            _add_headers(options, key, value)
    return options


def column_flags(columns: Mapping[str, object]) -> list[str]:
    """The same as the command's flags."""
    texts = {key: json.dumps(own, ensure_ascii=False) if isinstance(own, list) else own for key, own in columns.items()}
    return [word for key, text in texts.items() for word in ("--column", f"{key}={text}")]


def _seat_order(value: object) -> tuple[str, ...]:
    names = tuple(str(name).strip() for name in (value if isinstance(value, list | tuple) else str(value).split(",")))
    if len(names) < 2 or len(set(map(label_key, names))) < len(names):
        raise BalanceError(f"In columns=, 'seat_order' takes each seat's name once, in turn order, not {value!r}.")
    return names


def _meant_by(key: object) -> Meaning | None:
    if key in _KINDS:
        return Meaning(str(key))
    kind, _, seat = str(key).rpartition("_")
    if kind in (*PER_SEAT, "seat") and seat.isdecimal():
        return Meaning("seated" if kind == "seat" else kind, int(seat))
    return None


def _add_headers(options: Options, key: str, value: object) -> None:
    meant = _meant_by(key)
    if meant is None and (turned := _meant_by(value)):  # header first, as in pandas' rename
        meant, value = turned, key
    if meant is None and isinstance(key, str) and key.islower() and (usual := meaning(key)) and usual.kind in _KINDS:
        meant = usual
    if meant is None:
        raise BalanceError(unknown("key", key, (*_KINDS, "sheet", "title", "seat_order", *_CHOICES), "columns="))
    if not isinstance(value, list | tuple):
        named = {str(value): meant}
    elif meant.kind in (*PER_SEAT, "seat"):
        named = {str(header): Meaning(meant.kind, seat) for seat, header in enumerate(value, 1)}
    elif meant.kind in ("game", "keep", "ignore"):
        named = dict.fromkeys(map(str, value), meant)
    else:
        raise BalanceError(f"In columns=, {key!r} takes one header, not the list {value!r}.")
    if twice := named.keys() & options.headers.keys():
        raise BalanceError(f"In columns=, {min(twice)!r} is given two meanings. Keep one.")
    options.headers |= named
