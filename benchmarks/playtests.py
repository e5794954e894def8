"""Time `read_playtests` on 100,000 games, for each kind of sheet: `python benchmarks/playtests.py`."""

import argparse
import csv
import json
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from balance.playtests import read_playtests

LIMIT_SECONDS = 5
NAMES = ["Águila", "Búho", "Cigüeña", "Delfín", "Ñandú", "Zorro"]
FACTIONS = ["Farmers", "Miners", "Sailors", "Smiths"]
Rows = Iterator[list[object]]


def scores_by_game(games: int, rng: random.Random) -> Rows:
    yield ["Game", "Seat 1", "Seat 2", "Seat 3", "Seat 4", "Minutes"]
    for game in range(1, games + 1):
        scores = [rng.randrange(18, 34) for _ in range(rng.choice((3, 4)))]
        yield [game, *scores, *[None] * (4 - len(scores)), rng.randrange(50, 110) / 2]


def winner_by_name(games: int, rng: random.Random) -> Rows:
    yield ["Game", "Player 1", "Player 2", "Player 3", "Player 4", "Winner"]
    for game in range(1, games + 1):
        table = rng.sample(NAMES, 4)
        yield [game, *table, " & ".join(rng.sample(table, rng.choice((1, 1, 1, 2)))).lower()]


def row_per_player(games: int, rng: random.Random) -> Rows:
    yield ["Game", "Seat", "Player", "Faction", "Score"]
    for game in range(1, games + 1):
        for seat, (name, faction) in enumerate(zip(rng.sample(NAMES, 4), rng.sample(FACTIONS, 4), strict=True), 1):
            yield [game, seat, name, faction, rng.randrange(18, 34)]


def packed_cells(games: int, rng: random.Random) -> Rows:
    yield ["Players", "Scores", "Winner"]
    for _ in range(games):
        scores = {name: rng.randrange(18, 90) for name in rng.sample(NAMES, rng.choice((3, 4)))}
        yield ["+".join(scores), "+".join(f"{name}{n}" for name, n in scores.items()), max(scores, key=scores.get)]


def person_columns(games: int, rng: random.Random) -> Rows:
    yield ["Game", *(f"{name} {kind}" for name in NAMES for kind in ("faction", "score"))]
    for game in range(1, games + 1):
        factions = rng.sample([*FACTIONS, None, None], 6)
        yield [game, *(cell for faction in factions for cell in (faction, faction and rng.randrange(18, 34)))]


def plays(games: int, rng: random.Random) -> Iterator[list[tuple[int, int, str, int, bool]]]:
    """For each player: who, their seat, faction and score, and whether they won."""
    for _ in range(games):
        count = rng.choice((3, 4))
        scores, seats = rng.sample(range(18, 90), count), rng.sample(range(1, count + 1), count)
        wins = [score == max(scores) for score in scores]
        yield list(zip(rng.sample(range(6), count), seats, rng.sample(FACTIONS, count), scores, wins, strict=True))


def bg_stats(games: int, rng: random.Random) -> str:
    keys = ("playerRefId", "startPosition", "role", "score", "winner")
    usual = {"newPlayer": False, "startPlayer": False, "rank": 0, "seatOrder": 0, "team": "0"}
    about = {"gameRefId": 1, "playDate": "2026-03-01 19:30:00", "durationMin": 45, "ignored": False, "usesTeams": False}
    scored = (
        [
            dict(zip(keys, (who, str(seat), role, str(score), won), strict=True)) | usual
            for who, seat, role, score, won in play
        ]
        for play in plays(games, rng)
    )
    people = [{"id": number, "name": name} for number, name in enumerate(NAMES)]
    listed = [about | {"playerScores": players} for players in scored]
    return json.dumps({"games": [{"id": 1, "name": "Salt Road"}], "players": people, "plays": listed})


def board_game_geek(games: int, rng: random.Random) -> str:
    player = '<player username="" userid="0" name="{}" startposition="{}" color="{}" score="{}" new="0" win="{:d}"/>'
    lines = (
        f'<play id="{number}" date="2026-03-01" quantity="1" length="45" incomplete="0" nowinstats="0">'
        '<item name="Salt Road" objecttype="thing"><subtypes><subtype value="boardgame"/></subtypes></item><players>'
        f"{''.join(player.format(NAMES[who], *rest) for who, *rest in play)}</players></play>\n"
        for number, play in enumerate(plays(games, rng))
    )
    return f"<plays>{''.join(lines)}</plays>"


SHEETS = (scores_by_game, winner_by_name, packed_cells, person_columns, row_per_player)
FILES = [
    *((make, suffix) for make in SHEETS for suffix in (".csv", ".xlsx")),
    (bg_stats, ".json"),
    (board_game_geek, ".xml"),
]


def write(path: Path, rows: Rows | str) -> None:
    if isinstance(rows, str):
        path.write_text(rows, encoding="utf-8")
        return
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the sheets here, since writing them takes the longest")
    parser.add_argument("--only", default="", help="time only the files with this in their name")
    arguments = parser.parse_args()
    print(f"{'sheet':24}{'MB':>6}{'seconds':>9}{'CPU seconds':>13}   (best of 3; the aim is under {LIMIT_SECONDS} s)")
    with tempfile.TemporaryDirectory() as scratch:
        for make, suffix in FILES:
            if arguments.only not in make.__name__ + suffix:
                continue
            path = Path(arguments.folder or scratch, f"{make.__name__}_{arguments.games}{suffix}")
            if not path.exists():
                write(path, make(arguments.games, random.Random(0)))
            timings = []
            for _ in range(3):
                clock, processor = time.perf_counter(), time.process_time()
                frame = read_playtests(path)
                timings.append((time.perf_counter() - clock, time.process_time() - processor))
                assert len(frame) == arguments.games
            seconds, busy = min(timings)
            print(f"{make.__name__ + suffix:24}{path.stat().st_size / 1e6:6.1f}{seconds:9.2f}{busy:13.2f}")


if __name__ == "__main__":
    main()
