"""A made-up log of each kind that people keep gives the wins that it was made with."""

import ast
import json
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.playtests import read_playtests
from sims.errors import BalanceError

KINDS = Path(__file__).parent / "samples" / "kinds"
EXPECTED = json.loads((KINDS / "expected.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore::sims.sheets.SheetWarning")


def wins_by(frame, kind):
    wins = Counter()
    for seat in range(1, frame["players"].max() + 1):
        wins.update(frame.groupby(f"{kind}_{seat}", observed=True)[f"win_{seat}"].sum().to_dict())
    return dict(wins)


def check(frame, case, has_seats=True):
    assert (len(frame), frame["finished"].sum()) == (case["games"], case["finished"])
    assert sorted(set(frame["players"])) == case["players"]
    assert set(frame["seated"]) == {has_seats and "wins_by_seat" in case}
    for players, wins in case.get("wins_by_seat", {}).items() if has_seats else ():
        assert list(frame[frame["players"] == int(players)].filter(regex=r"^win_").sum())[: int(players)] == wins
    for kind, key in (("role", "wins_by_role"), ("player", "wins_by_person")):
        assert key not in case or wins_by(frame, kind) == case[key]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_reads_with_its_options(name):
    check(read_playtests(KINDS / name, EXPECTED[name]["options"]), EXPECTED[name])


@pytest.mark.parametrize("name", ["many_titles.csv", "bgstats.json", "own_log.csv", "winner_sentence.csv"])
def test_the_answer_in_a_question_can_be_pasted(name):
    with pytest.raises(BalanceError) as question:
        read_playtests(KINDS / name)
    answer = ast.literal_eval(re.search(r"columns=(\{.*?\})", str(question.value))[1])
    assert answer in question.value.answers
    check(read_playtests(KINDS / name, answer), EXPECTED[name])


@pytest.mark.parametrize(
    ("name", "columns"), [("row_index.csv", {}), ("odd_games.csv", {}), ("named_seats.csv", {"seat": "unknown"})]
)
def test_a_list_is_no_turn_order_until_the_user_says_so(name, columns):
    check(read_playtests(KINDS / name, columns), EXPECTED[name], has_seats=False)


@pytest.mark.parametrize("name", ["no_turn_order.csv", "bgg_plays.xml"])
def test_a_saved_log_keeps_its_people_and_whether_it_is_seated(name, tmp_path):
    frame = read_playtests(KINDS / name)
    frame.to_csv(tmp_path / "saved.csv")
    pd.testing.assert_frame_equal(read_playtests(tmp_path / "saved.csv"), frame)


def test_a_list_in_finishing_order_judges_roles_and_never_seats():
    frame = read_playtests(KINDS / "transposed.csv")
    roles = balance.role_advantage(frame).set_index("role")
    assert (roles["win_share"] * roles["games"]).round(9).to_dict() == EXPECTED["transposed.csv"]["wins_by_role"]
    assert not balance.summary(frame)["measure"].str.contains("win_[0-9]|score_|seat").any()
    with pytest.raises(BalanceError, match=r"doesn't give the turn order.*column 'Seat'"):
        balance.seat_advantage(frame)


def test_only_the_games_with_a_turn_order_judge_the_seats(read):
    frame = read("Game,Seat,VP / 1,2,9 / 1,1,4 / 2,,8 / 2,,3")
    with pytest.warns(UserWarning, match="1 of 2 games have no turn order"):
        assert balance.seat_advantage(frame)[["games", "win_share"]].to_numpy().tolist() == [[1, 0], [1, 1]]
    assert balance.summary(frame).set_index("measure").loc[["win_1", "finished"], "games"].tolist() == [1, 2]
