"""The same games, kept in many ways, give the same frame."""

import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import balance
from balance.playtests import read_playtests
from sims.errors import BalanceError

SAMPLES = Path(__file__).parent / "samples"
WITH_SCORES = ["by_game.csv", "by_player.csv", "spreadsheet_export.csv", "club.xlsx"]
pytestmark = pytest.mark.filterwarnings("ignore:.*as totals")


@pytest.mark.parametrize("name", [*WITH_SCORES, "winner_only.csv", "winner_by_name.csv"])
def test_each_sample_gives_the_known_wins(name):
    by_count = read_playtests(SAMPLES / name).groupby("players")
    assert by_count.size().to_dict() == {3: 10, 4: 20}
    wins = by_count[["win_1", "win_2", "win_3", "win_4"]].sum(min_count=1)
    np.testing.assert_allclose(wins, [[3, 3.5, 3.5, np.nan], [11.5, 4, 1.5, 3]])


@pytest.mark.parametrize("name", WITH_SCORES)
def test_each_sample_gives_the_clean_scores(name):
    expected = pd.read_csv(SAMPLES / "by_game.csv").filter(like="score_")
    np.testing.assert_array_equal(read_playtests(SAMPLES / name).filter(like="score_"), expected)


def test_the_frame_is_like_a_simulated_one():
    frame = read_playtests(SAMPLES / "by_player.csv")
    assert list(frame) == ["players", "length", "finished"] + [
        f"{kind}_{seat}" for kind in ("score", "win", "role", "player") for seat in range(1, 5)
    ] + ["seated"]
    assert list(map(str, frame.dtypes)) == ["int64", "float64", "bool"] + ["float64"] * 8 + ["category"] * 8 + ["bool"]
    pd.testing.assert_index_equal(frame.index, pd.RangeIndex(30, name="game"), exact=True)
    assert (frame.attrs["source"], frame.attrs["file"]) == ("playtests", "by_player.csv")
    assert list(frame.filter(like="role_").iloc[0]) == ["Smiths", "Sailors", "Farmers", "Miners"]


def test_row_order_is_not_turn_order_until_the_user_says_so():
    with pytest.raises(BalanceError, match=r"turn order.*'seat': 'row order'"):
        balance.seat_advantage(read_playtests(SAMPLES / "no_turn_order.csv"))
    frame = read_playtests(SAMPLES / "no_turn_order.csv", {"seat": "row order"})
    assert list(frame.filter(like="score_").iloc[0]) == [30, 27, 30, 23]


HEADERS = {
    "game": ["Game", "Game #", "Match ID", "Partida", "Nº partie", "Spiel-Nr."],
    "seat": ["Seat", "Turn order", "Asiento", "Ordre du tour", "Sitzplatz"],
    "score": ["Score", "Final VP", "Puntuación", "Points", "Siegpunkte"],
    "seated": ["Seat {}", "P{} score", "Puntos J{}", "Score joueur {}", "Punkte Spieler {}", "score_{}", "Player{}"],
}


def random_sheet(rng, games):
    """The scores of `games` as rows of cells, in a layout and language of `rng`'s choosing."""
    start = rng.randrange(2)
    header = {kind: rng.choice(options) for kind, options in HEADERS.items()}
    if rng.random() < 0.5:
        rows = [[header["game"], *(header["seated"].format(start + seat) for seat in range(5))]]
        rows += [[number, *scores, *[None] * (5 - len(scores))] for number, scores in enumerate(games, 1)]
    else:
        rows = [[header["game"], header["seat"], header["score"]]]
        for number, scores in enumerate(games, 1):
            rows += rng.sample([[number, start + seat, score] for seat, score in enumerate(scores)], len(scores))
    case = rng.choice([str, str.upper, str.lower])
    rows[0] = [case(text) for text in rows[0]]
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    return [["Club night"], []] * rng.randrange(2) + [[row[place] for place in order] for row in rows]


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_habits_gives_the_wins_counted_by_hand(tmp_path, seed):
    rng = random.Random(seed)
    games = [[rng.randrange(-3, 9) + 0.5 for _ in range(players)] for players in [5, *rng.choices(range(2, 6), k=20)]]
    rows = random_sheet(rng, games)
    path = tmp_path / "sheet"
    if seed % 4 == 0:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        delimiter, mark = rng.choice([",.", ";,", "\t,", "\t."])
        cells = [
            [
                str(cell).replace(".", mark) if isinstance(cell, float) else "" if cell is None else str(cell)
                for cell in row
            ]
            for row in rows
        ]
        text = rng.choice(["\n", "\r\n", "\r"]).join(map(delimiter.join, cells))
        path.write_bytes(text.encode(rng.choice(["utf-8-sig", "utf-16", "cp1252", "mac_roman"])))
    expected = [
        [(score == max(scores)) / scores.count(max(scores)) for score in scores] + [np.nan] * (5 - len(scores))
        for scores in games
    ]
    np.testing.assert_allclose(read_playtests(path).filter(like="win_"), expected)


@pytest.mark.parametrize("index", [True, False])
def test_a_saved_frame_reads_back_unchanged(tmp_path, index):
    nan = np.nan
    frame = pd.DataFrame(
        {
            "players": [2, 3, 3, 3],
            "length": [10.0, 12, 500, 9],
            "finished": [True, True, False, True],
            **{"score_1": [5.0, 1.234, 0, 2], "score_2": [5.0, 7, 0, 3], "score_3": [nan, 2, 0, 1]},
            **{"win_1": [0.0, 1, nan, 0.5], "win_2": [1.0, 0, nan, 0.5], "win_3": [nan, 0, nan, 0.5]},
            **{"team_1": [1.0, 1, 2, 1], "team_2": [2.0, 2, 1, 2], "team_3": [nan, 2, 1, 2]},
            **{"rounds": [1.0, 2, 3, 4], "points": [4.0, 3, 2, 1], "goals_1": [0.0, 1, 0, 2]},
            **{"ending": pd.Categorical(["goal", "time", "time", "goal"]), "comeback": [True, False, False, True]},
        }
    ).rename_axis("game")
    frame.to_csv(tmp_path / "run.csv", index=index)
    pd.testing.assert_frame_equal(read_playtests(tmp_path / "run.csv"), frame)


def test_a_workbook_version_keeps_the_zero_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Version", "Seat 1", "Seat 2"], [1.1, 5, 7], [1.1, 8, 6], ["1.10", 9, 4]]:
        book.active.append(row)
    book.active["A3"].number_format = "0.00"
    book.save(tmp_path / "book.xlsx")
    assert list(read_playtests(tmp_path / "book.xlsx")["version"]) == ["1.1", "1.10", "1.10"]


def test_worksheets_of_results_are_not_pooled_and_one_can_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    for tab, scores in {"v1": [5, 7], "v2": [9, 4]}.items():
        sheet = book.create_sheet(tab)
        sheet.append(["Seat 1", "Seat 2"])
        sheet.append(scores)
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(BalanceError, match=r"'v1' and 'v2'.*'sheet'"):
        read_playtests(tmp_path / "book.xlsx")
    assert list(read_playtests(tmp_path / "book.xlsx", {"sheet": "v2"})["win_1"]) == [1]
