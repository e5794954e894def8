"""The CSV of finished games: a row for each player, as `read_playtests` reads it."""

import csv
import datetime
import io
import os
from collections import Counter
from pathlib import Path

import pandas as pd
from filelock import FileLock

from balance.notebook.play.match import Match, row_of
from balance.runs.storage.files import csv_text, for_excel, write_whole
from balance.text.wording import setting_text, written
from sims.engine.contract.game import Game
from sims.errors import BalanceError

_MARKS = ("undo", "hint")


def _columns(game: Game) -> list[str]:
    """They depend on the game alone, so that one log takes any rules and any player count."""
    if game.cooperative:
        own = [each.name for each in game.columns if each.quantity and not each.per_seat and each.name not in _MARKS]
        results = ["players", *(["score"] if "score" in game.hooks else []), *own]
    else:
        results = ["seat", "player", *(name for name in ("role", "team") if name in game.hooks), "score", "won"]
    return list(dict.fromkeys(["game", "date", "title", "version", *results, "length", *_MARKS]))


def _rows(match: Match) -> list[dict[str, object]]:
    run, row = match.run, row_of(match.run, match.position)
    shared = {name: written(value) for name, value in row.items()} | {
        "date": datetime.date.today().isoformat(),
        "title": run.game.title,
        "version": setting_text(run.setting) or "printed",
        "players": run.players,
        "undo": "yes" if match.had_undo else "no",
        "hint": "yes" if match.had_hint else "no",
    }
    if run.game.cooperative:
        return [shared | {name: value for name, value in row.items() if name != "length"}]
    rows, names = [], Counter[str]()
    for seat, bot in enumerate(run.bots, 1):
        names[name := "person" if seat - 1 in match.people else f"{bot} bot"] += 1
        own = {"seat": seat, "player": name if names[name] == 1 else f"{name} {names[name]}"}
        own |= {"score": row[f"score_{seat}"], "won": "yes" if row[f"win_{seat}"] else "no"}
        own |= {"role": run.game.roles[int(row[f"role_{seat}"])]} if run.game.roles else {}
        rows.append(shared | own | {"team": written(row.get(f"team_{seat}"))})
    return rows


class Log:
    """It is checked when it is made, so that no game is played in vain."""

    def __init__(self, path: object, game: Game) -> None:
        if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".csv":
            raise BalanceError(f"log can't be {path!r}: it takes the name of a CSV file, such as 'my_games.csv'.")
        self.path, self._columns, self._title = Path(path).expanduser().absolute(), _columns(game), game.title
        self.games = self._read()[1]
        folder = next(each for each in self.path.parents if os.path.exists(each))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise BalanceError(f"{self.path} can't be written. Choose another folder.")

    def _read(self) -> tuple[bytes, int]:
        """The file, and the number of its last game."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return b"", 0
        except OSError as error:
            raise BalanceError(f"{self.path} can't be read: {error.strerror}.") from None
        reader = csv.DictReader(io.StringIO(content.decode("utf-8-sig", "replace"), newline=""))
        if not content.strip():
            return b"", 0
        try:
            rows = list(reader)
        except csv.Error:
            rows = []
        if (reader.fieldnames or [])[: len(self._columns)] != self._columns or (rows and not self._is_ours(rows[-1])):
            raise BalanceError(f"{self.path} holds something other than a log of {self._title}, so it is left alone.")
        return content, max((int(row["game"]) for row in rows if row["game"].isdecimal()), default=0)

    def _is_ours(self, row: dict[str, str]) -> bool:
        return (row["title"] or "").lstrip("'") in (self._title, "")

    def add(self, match: Match) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.name}.lock")):  # two pages may keep one log
                content, last = self._read()
                frame = pd.DataFrame(_rows(match)).assign(game=last + 1)[self._columns]
                header, _, lines = csv_text(frame).encode().partition(b"\n")
                whole = (content.rstrip(b"\r\n") or header) + b"\n" + lines
                write_whole(self.path, for_excel(whole.decode()) if content.isascii() else whole)
        except OSError as error:
            raise BalanceError(f"{self.path} can't be written: {error.strerror}.") from None
        self.games, match.is_logged = last + 1, True
