"""The exports of BG Stats and BoardGameGeek, with their habits."""

import json
import warnings

import numpy as np
import pytest

from balance.playtests import read_playtests
from sims.errors import BalanceError

NAMES = {1: "Al", 2: "Bo", 3: "Cy"}


def play(*players, **about):
    scores = [{"playerRefId": number, "score": "", "team": "0"} | own for number, own in enumerate(players, 1)]
    return {"gameRefId": 1, "playDate": "2026-05-01 20:00:00", "durationMin": 0, "playerScores": scores} | about


def read_saying(path, text, columns):
    path.write_text(text, encoding="utf-8-sig")
    with warnings.catch_warnings(record=True, action="always") as said:
        return read_playtests(path, columns), " ".join(str(each.message) for each in said)


@pytest.fixture
def bg_stats(tmp_path):
    def read(*plays, cooperative=False, **columns):
        people = [{"id": key, "name": name} for key, name in NAMES.items()]
        people.append({"id": 9, "name": "Anonymous player", "isAnonymous": True})
        games = [{"id": 1, "name": "Hex", "cooperative": cooperative, "highestWins": True}]
        return read_saying(tmp_path / "log", json.dumps({"games": games, "players": people, "plays": plays}), columns)

    return read


@pytest.fixture
def bgg(tmp_path):
    return lambda text, **columns: read_saying(tmp_path / "log", text, columns)


def page(*plays):
    def tags(number, about, *players):
        listed = "".join(f'<player name="{name}" {own}/>' for name, own in zip("ABCD", players, strict=False))
        return f'<play id="{number}" date="2026-05-01" {about}><item name="Hex"/><players>{listed}</players></play>'

    return f'<?xml version="1.0" encoding="utf-8"?><plays>{"".join(tags(*each) for each in plays)}</plays>\n'


WON = {"winner": True}


def test_the_marked_winner_is_trusted_over_scores_that_may_be_sums(bg_stats):
    frame, said = bg_stats(play({"score": "4+0+3"} | WON, {"score": "28,5"}, {"score": "lots"}))
    np.testing.assert_array_equal(frame.filter(regex="score_|win_"), [[7, 28.5, np.nan, 1, 0, 0]])
    assert (said, frame.attrs["title"]) == ("", "Hex")


def test_a_start_player_gives_the_turn_order_of_two_and_not_of_three(bg_stats):
    starts = {"startPlayer": True, "seatOrder": 2}
    plays = play(WON, starts), play(WON, starts, {}), play(WON, {})
    frame, _ = bg_stats(*plays)
    assert (list(frame["seated"]), list(frame["player_1"])) == ([True, False, False], ["Bo", "Al", "Al"])
    frame, _ = bg_stats(*plays, seat="row order")
    assert (frame["seated"].all(), list(frame["player_1"])) == (True, ["Bo", "Bo", "Al"])


def test_odd_plays_are_each_named_and_the_rest_are_read(bg_stats):
    frame, said = bg_stats(play(WON, {}), play(WON), play(), play(WON, {}, ignored=True), play({}, {}))
    assert list(frame["finished"]) == [True, False]
    for words in ("2 (2026-05-01), solo", "3 (2026-05-01), with no", "4 (2026-05-01), marked ignored", "5 (2026"):
        assert f"play {words}" in said


def test_a_team_counts_only_where_the_play_has_teams(bg_stats):
    players = {"team": "1"} | WON, {"team": "1"} | WON, {"team": "0"}
    frame, _ = bg_stats(play(*players, usesTeams=True), play(*players))
    assert frame.filter(like="win_").to_numpy().tolist() == [[1, 1, 0], [0.5, 0.5, 0]]


def test_the_anonymous_player_is_nobody_and_joined_roles_are_one(bg_stats):
    anyone = {"playerRefId": 9}
    frame, _ = bg_stats(play({"role": "Elf／Fast"} | WON, anyone | {"role": "Fast／Elf"}, anyone))
    assert frame.filter(like="player_").iloc[0].isna().tolist() == [False, True, True]
    assert list(frame["role_2"].cat.categories) == ["Elf／Fast"]


def test_a_cooperative_title_is_won_or_lost_by_the_table(bg_stats):
    frame, _ = bg_stats(play(WON, WON, durationMin=40), play({}, {}, {}), cooperative=True)
    np.testing.assert_array_equal(frame[["players", "won", "minutes"]], [[2, 1, 40], [3, 0, np.nan]])


def test_joined_pages_count_each_play_once_whatever_its_quantity(bgg):
    one, two = (1, 'quantity="3"', 'win="1" score="0"', 'score="0"'), (2, "", "", 'win="1"')
    frame, said = bgg(page(one) + page(one, two, (3, 'nowinstats="1"', 'win="1"', "")))
    assert (list(frame["win_1"]), frame["score_1"].isna().all()) == ([1, 0], True)
    assert "play 3 (2026-05-01), marked nowinstats" in said


def test_a_start_position_counts_only_where_it_gives_a_whole_order(bgg):
    seats = [("2nd", "first", "3"), ("2", "1", ""), ("1", "", ""), ("1", "1", "2"), ("north", "east", "south")]
    frame, _ = bgg(
        page(
            *[
                (n, "", *(f'startposition="{s}" win="{int(i == 0)}"' for i, s in enumerate(own)))
                for n, own in enumerate(seats)
            ]
        )
    )
    assert list(frame["seated"]) == [True, True, False, False, False]
    assert list(frame["win_2"][:2]) == [1, 1]


def test_a_colour_that_wins_together_is_a_team(bgg):
    frame, _ = bgg(page((1, "", 'color="Crew" win="1"', 'color="Spy"', 'color="Crew" win="1"')))
    assert frame.filter(like="win_").to_numpy().tolist() == [[1, 0, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<?xml version="1.0"?><!DOCTYPE plays [<!ENTITY a "b">]><plays>&a;</plays>', "DOCTYPE"),
        (page((1, "", 'win="1"', ""))[:-20], "cut short"),
        ("<plays/>", "no plays"),
        ('{"games": [', "cut short"),
        ('{"results": []}', "not as BG Stats"),
    ],
)
def test_a_file_that_is_no_whole_export_is_refused(bgg, text, message):
    with pytest.raises(BalanceError, match=message):
        bgg(text)


def test_an_export_over_250_mb_is_refused(tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.write(b"<plays>")
        file.truncate(250_000_001)
    with pytest.raises(BalanceError, match="limit for an export is 250 MB"):
        read_playtests(tmp_path / "big.xml")
