"""Whom a header is about, where that is no numbered seat: "Ana's score", "white_player", "Losing deck"."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from balance.playtests.columns.log import Log
from balance.playtests.columns.vocabulary import is_ordinal, meaning, seat_number
from sims.sheets import Column
from sims.sheets.words import fold, snake_case

Sort = Literal["me", "opponent", "winner", "loser", "place", "side", "person"]
_SORTS: dict[Sort, str] = {
    "me": "my me own our us mine self you your user mein meine ich yo moi",
    "opponent": """opp opps oppo opponent opponents their them enemy rival vs versus against gegner adversaire oponente
        contrincante""",
    "winner": "winner winners winning victor ganador ganadores gagnant vainqueur sieger gewinner",
    "loser": "loser losers losing defeated perdedor perdedores perdant verlierer runner_up others other_players last",
    "side": """white black red blue green yellow purple orange pink brown grey gray teal home away north south east west
        attacker defender light dark good evil axis allies corp runner left right weiss schwarz rot blau
        grun gelb blanc noir blancs noirs rouge bleu vert jaune blancas negras rojo azul verde amarillo sente gote""",
}
_SORT_OF = {word: sort for sort, words in _SORTS.items() for word in words.split()}
_OWNED = ("score", "penalty", "player", "rank", "win", "role", "team", "seat", "starter", "side")
COLOURS = ("color", "colour", "side", "pieces", "piece_color", "played_as", "playing_as", "farbe", "couleur")
BARE = ""  # the kind of a column that has only its owner for a header


@dataclass
class Owner:
    name: str
    sort: Sort
    columns: dict[str, Column] = field(default_factory=dict)  # by kind, or by the rest of the header


def _sort(name: str) -> Sort:
    key = snake_case(name)
    if is_ordinal(name) and seat_number(name) is not None:
        return "place"
    return _SORT_OF.get(re.sub(r"_?[0-9]+$", "", key), "person")


def _kind(text: str) -> str | None:
    if snake_case(text) in COLOURS:
        return "side"
    meant = meaning(text) or meaning(text, loosely=True)
    if meant is None or meant.seat is not None:
        return None
    kind = {"position": "seat" if fold(text) in ("order", "turn") else "rank", "winner": "win"}.get(
        meant.kind, meant.kind
    )
    return kind if kind in _OWNED else None


def _splits(header: str) -> list[tuple[str, str]]:
    """Each way of cutting a header into an owner and the rest, the shortest owner first."""
    words = re.findall(
        r"[^\s_.:()/-]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", re.sub(r"['’]s?\B|['’]s\b|\?", "", header))
    )
    cuts = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, min(len(words), 5))]
    return cuts + [(last, first) for first, last in reversed(cuts)]


def find_owners(log: Log) -> list[Owner]:
    """Every owner that the headers suggest, in the order of their columns. Most of those of one column are false."""
    owners: dict[str, Owner] = {}
    left: list[Column] = []

    def add(name: str, kind: str, column: Column) -> None:
        sort = _sort(name)
        key = {"me": "me", "winner": "winner"}.get(sort) or (
            sort + re.sub(r"\D", "", name) if sort in ("opponent", "loser") else snake_case(name)
        )
        key = key if snake_case(name) not in ("runner_up", "others", "last") else snake_case(name)
        owners.setdefault(key, Owner(name, sort)).columns.setdefault(kind, column)

    for column in log.sheet.columns:
        meant = log.meanings.get(column)
        if column.place in log.settled or not column.header:
            continue
        if _sort(column.header) != "person":
            add(column.header, BARE, column)
            continue
        splits = [(name, kind) for name, rest in _splits(column.header) if (kind := _kind(rest))]
        splits.sort(key=lambda split: _sort(split[0]) == "person")
        # The N of "N score" is an initial, though a header may use it for "number".
        is_initial = splits and len(splits[0][0]) <= 2 and splits[0][0].isupper() and splits[0][0].isalpha()
        if splits and (meant is None or is_initial or _sort(splits[0][0]) != "person"):
            add(*splits[0], column)
        elif meant is None:
            left.append(column)
    shared: dict[str, list[tuple[str, Column]]] = defaultdict(list)
    for column in left:  # "white_rating" goes with its owner, and "Ana" may be one
        known = [
            (name, rest)
            for name, rest in _splits(column.header)
            if snake_case(name) in owners or _sort(name) != "person"
        ]
        if known:
            shared[snake_case(known[0][1])].append((known[0][0], column))
        else:
            add(column.header, BARE, column)
    for rest, columns in shared.items():
        for name, column in columns if len(columns) > 1 else ():
            add(name, "player" if rest == "id" else f"{rest} ", column)
    return sorted(owners.values(), key=lambda owner: min(column.place for column in owner.columns.values()))
