"""Leaving people's names out."""

import re
from collections.abc import Callable

import pandas as pd

from sims.sheets.words import column_letters


def without_names(games: pd.DataFrame) -> tuple[pd.DataFrame, Callable[[str], str]]:
    """The games with Player A for whoever played most, and so on; and what does the same to any text."""
    columns = [str(name) for name in games if re.fullmatch(r"player_[0-9]+", str(name))]
    cells = [games[name].dropna().astype(str) for name in columns]
    people = pd.concat(cells).value_counts().index if cells else ()
    letters = {name: f"Player {column_letters(place)}" for place, name in enumerate(people)}
    by_case = {name.casefold(): own for name, own in letters.items()}
    pattern = re.compile(
        rf"(?<![^\W_])(?:{'|'.join(map(re.escape, sorted(letters, key=len, reverse=True)))})(?![^\W_])", re.I
    )

    def scrub(text: str) -> str:
        return pattern.sub(lambda found: by_case.get(found[0].casefold(), "someone"), text) if letters else text

    games = games.assign(**{name: own.map(letters) for name, own in zip(columns, cells, strict=True)})
    games.attrs = {key: scrub(own) if key in ("file", "title") else own for key, own in games.attrs.items()}
    return games, scrub
