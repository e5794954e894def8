"""The same three games, in each shape that people keep, give the same people the same wins."""

import numpy as np
import pytest

from sims.errors import BalanceError

pytestmark = pytest.mark.filterwarnings("ignore::sims.sheets.SheetWarning")


def results(frame, kind="player"):
    """For each game, each name with its share of the win, in the frame's order."""
    return [
        [(game[f"{kind}_{seat}"], game[f"win_{seat}"]) for seat in range(1, game["players"] + 1)]
        for game in frame.to_dict("records")
    ]


# Bo beats Al, Al beats Cy, and Cy beats Bo. The first of each pair started.
GAMES = [[("Al", 0), ("Bo", 1)], [("Al", 1), ("Cy", 0)], [("Cy", 1), ("Bo", 0)]]
LISTED = {
    "scores under names": "Date,Al,Bo,Cy / 1 May,4,9, / 2 May,8,,3 / 3 May,,2,7",
    "scores under names, and a winner": "Al,Bo,Cy,Total,Winner / 4,9,,13,Bo / 8,,8,16,Al / -,2,7,9,Cy",
    "and a count": "Players,Al,Bo,Cy,Max / 2,4,9,,9 / 2,8,,3,8 / 2,,2,7,7 / 1,,,1,1",
    "places under names": "Game,Al,Bo,Cy / 1,2,1, / 2,1,,2 / 3,,2,1",
    "marks under names": "Game,Al,Bo,Cy / 1,L,W, / 2,W,,L / 3,,L,W",
    "ticks under names": "Game,Al,Bo,Cy,Winner / 1,x,x,,Bo / 2,x,,x,Al / 3,,x,x,Cy",
    "factions under names": "Game,Al,Bo,Cy,Winner / 1,Elf,Orc,,Bo / 2,Imp,,Elf,Al / 3,,Elf,Orc,Cy",
    "names in headers": "Al's score,Bo's score,Cy's score / 4,9, / 8,,3 / ,2,7",
    "names last in headers": "pts_Al,race_Al,pts_Bo,race_Bo,pts_Cy,race_Cy / 4,a,9,b,, / 8,a,,,3,c / ,,2,a,7,c",
    "names over headers": "Date,Al,,Bo,,Cy, / ,Deck,VP,Deck,VP,Deck,VP / 1.5.,a,4,b,9,, / 2.5.,a,8,,,c,3 / "
    "3.5.,,,a,2,c,7",
    "winner and loser": "Date,Winner,Loser / 1 May,Bo,Al / 1 May,Al,Cy / 2 May,Cy,Bo",
    "and their scores": "winner_name,loser_name,winner_score,loser_score / Bo,Al,9,4 / Al,Cy,8,3 / Cy,Bo,7,2",
    "and one score": "Winner,Loser,Score / Bo,Al,4-9 / Al,Cy,8-3 / Cy,Bo,7-2",
    "and their decks": "Winner,Winning deck,Loser,Losing deck / Bo,a,Al,b / Al,a,Cy,c / Cy,b,Bo,c",
    "a podium": "Game,1st,2nd,3rd / 1,Bo,Al, / 2,Al,Cy, / 3,Cy,Bo,",
    "a podium with scores": "1st place,2nd place / Bo (9),Al (4) / Al (8),Cy (3) / Cy (7),Bo (2)",
    "a runner-up": "Winner,Runner-up / Bo,Al / Al,Cy / Cy,Bo",
    "a list": 'Who was there,Winner / "Al, Bo",Bo / Al & Cy,Al / Cy vs Bo,Cy',
    "a list with scores": "Date,Results / 1.5.,Al: 4; Bo: 9 / 2.5.,Al 8 Cy 3 / 3.5.,Cy (7) | Bo (2)",
    "a list of scores beside": 'Players,Scores / Al/Bo,4/9 / Al/Cy,"8, 3" / Cy/Bo,7 - 2',
    "scores in another order": "Players,Points / Al+Bo,Bo9+Al4 / Al+Cy,Al8+Cy3 / Cy+Bo,Bo2+Cy7",
    "sides": "Home,Away,Score / Al,Bo,4:9 / Al,Cy,8:3 / Cy,Bo,7:2",
    "lettered players": "Player A,Player B,Score A,Score B / Al,Bo,4,9 / Al,Cy,8,3 / Cy,Bo,7,2",
    "a writer with a name": "Player,Opponent,Result / Al,Bo,L / Al,Cy,W / Cy,Bo,W",
    "rows by date": "Date,Name,VP / 1.5.,Al,4 / 1.5.,Bo,9 / 2.5.,Al,8 / 2.5.,Cy,3 / 3.5.,Cy,7 / 3.5.,Bo,2",
    "rows with gaps": "Name,VP / Al,4 / Bo,9 /  / Al,8 / Cy,3 /  / Cy,7 / Bo,2",
    "rows by place": "Place,Name / 1,Bo / 2,Al / 1,Al / 2,Cy / 1,Cy / 2,Bo",
    "rows by count": "Players,Name,Won / 2,Al,0 / 2,Bo,1 / 2,Al,1 / 2,Cy,0 / 2,Cy,1 / 2,Bo,0",
    "a database's rows": "id,table_id,player_id,username,player_score,created_at / 1,a7f,1,Al,4,2026-05-01 / "
    "2,a7f,2,Bo,9,2026-05-01 / 3,b21,1,Al,8,2026-05-01 / 4,b21,3,Cy,3,2026-05-01 / 5,9cc,3,Cy,7,2026-05-01 / "
    "6,9cc,2,Bo,2,2026-05-01",
    "one title on each row": "Date,Game,Name,Result / 1.5.,Hex 2,Al,2nd / 1.5.,Hex 2,Bo,1st / 2.5.,Hex 2,Al,1st / "
    "2.5.,Hex 2,Cy,2nd / 3.5.,Hex 2,Cy,1st / 3.5.,Hex 2,Bo,2nd",
    "on its side": "Player,Game 1,Game 2,Game 3 / Al,4,8, / Bo,9,,2 / Cy,,3,7",
    "on its side, a column each": "Game,1,1,2,2,3,3 / Player,Al,Bo,Al,Cy,Cy,Bo / Result,Loss,Win,Win,Loss,Win,Loss",
}
SEATED = {
    "one score": ("Player 1,Player 2,Score / Al,Bo,4-9 / Al,Cy,8–3 / Cy,Bo,7 - 2", {}),
    "a score after each name": ("P1,P2 / Al (4),Bo (9) / Al (8),Cy (3) / Cy (7),Bo (2)", {}),
    "one result": ("P1,P2,Result / Al,Bo,1-2 / Al,Cy,2-0 / Cy,Bo,1-0", {}),
    "first player won": ("P1,P2,First player won? / Al,Bo,no / Al,Cy,yes / Cy,Bo,yes", {}),
    "whoever was first": ("P1,P2,Went first,First player won? / Bo,Al,Al,no / Cy,Al,Al,yes / Cy,Bo,Cy,yes", {}),
    "winner went first": ("Winner,Loser,Winner went first? / Bo,Al,N / Al,Cy,Y / Cy,Bo,Y", {}),
    "a starter beside them": ("Winner,Loser,First player / Bo,Al,Al / Al,Cy,Al / Cy,Bo,Cy", {}),
    "a starter beside names": ("Al,Bo,Cy,Started / 4,9,,Al / 8,,3,Al / ,2,7,Cy", {}),
    "first and second": ("First,Second,Winner / Al,Bo,Bo / Al,Cy,Al / Cy,Bo,Cy", {}),
    "sentences": ("P1,P2,Termination / Al,Bo,Al resigned / Al,Cy,Al beat Cy / Cy,Bo,Won by Cy on time", {}),
    "chess": ("Black,White,Result / Bo,Al,0-1 / Cy,Al,1-0 / Bo,Cy,1-0", {"seat_order": ["white", "black"]}),
    "go": ("white_id,black_id,winner / Bo,Al,white / Cy,Al,black / Bo,Cy,black", {"seat_order": "Black,White"}),
    "sides that won": (
        "white_player,black_player,outcome / Al,Bo,Black wins / Al,Cy,White won by mate / Cy,Bo,white",
        {"player": ["white_player", "black_player"]},
    ),
    "some colours": (
        "Game,Name,Colour,VP / 1,Bo,teal,9 / 1,Al,red,4 / 2,Al,teal,8 / 2,Cy,plum,3 / 3,Bo,plum,2 / 3,Cy,red,7",
        {"seat_order": ["red", "teal", "plum"]},
    ),
    "on its side": ("Game,1,2,3 / Player 1,Al,Al,Cy / Player 2,Bo,Cy,Bo / Winner,Bo,Al,Cy", {}),
    "titles with a row for each player": (
        "Date,Game,Seat,Name,VP / 1.5.,Go,1,Al,4 / ,,2,Bo,9 / 1.5.,1830,1,Al,x / ,,2,Bo,3 / 1.5.,Go,1,Al,8 / ,,"
        "2,Cy,3 / 2.5.,GO,1,Cy,7 / ,,2,Bo,2",
        {"title": "Go"},
    ),
}


@pytest.mark.parametrize("shape", LISTED)
def test_a_shape_with_no_turn_order_gives_people_and_no_seats(read, shape):
    frame = read(LISTED[shape])
    assert list(map(sorted, results(frame))) == list(map(sorted, GAMES))
    assert not frame["seated"].any()


@pytest.mark.parametrize("shape", SEATED)
def test_a_shape_with_a_turn_order_gives_seats(read, shape):
    frame = read(SEATED[shape][0], **SEATED[shape][1])
    assert results(frame) == GAMES
    assert frame["seated"].all()


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Game,First player won? / 1,no / 2,yes / 3,yes", {}),
        ("Did the starting player win / FALSE / TRUE / TRUE", {}),
        ("Date,Players,P2 wins / 1.5.,2,1 / 2.5.,2,0 / 3.5.,2,0", {}),
        ("Game,Score / 1,4-9 / 2,8-3 / 3,7-2", {}),
        ("Date,Went first?,Result / 1.5.,no,W / 2.5.,yes,W / 3.5.,no,L", {}),
        ("Deck,Opponent deck,Play/Draw,Result / a,b,Draw,2-1 / a,c,Play,2-0 / b,c,Draw,0-2", {}),
        ("Game,My seat,My score,Opp score / 1,2nd,9,4 / 2,1st,8,3 / 3,2nd,2,7", {}),
        (
            "Date,Color,Result / 1.5.,Black,win / 2.5.,White,win / 3.5.,Black,resigned",
            {"seat_order": ["white", "black"]},
        ),
        ("Opponent,Played as,Result / Al,Black,0-1 / Bo,White,1-0 / Al,Black,1-0", {"seat_order": ["white", "black"]}),
    ],
)
def test_a_result_of_one_side_gives_both_seats(read, text, columns):
    frame = read(text, **columns)
    assert frame[["win_1", "win_2"]].to_numpy().tolist() == [[0, 1], [1, 0], [1, 0]]
    assert frame["seated"].all()


def test_one_seats_result_at_a_larger_table_says_nothing_of_the_others(read):
    frame = read("Players,First player won? / 3,no / 3,yes")
    np.testing.assert_array_equal(frame.filter(like="win_"), [[0, np.nan, np.nan], [1, np.nan, np.nan]])
    with pytest.raises(BalanceError, match="only its writer's results"):
        read("Date,Players,My seat,Result / 1.5.,3,1,W / 2.5.,3,2,L")


def test_sides_with_no_order_are_judged_as_roles(read):
    frame = read("Red,Blue,Winner / Al,Bo,Blue / Al,Cy,Red")
    assert results(frame, "role") == [[("Red", 0), ("Blue", 1)], [("Red", 1), ("Blue", 0)]]
    assert "'seat_order': ['Red', 'Blue']" in frame.attrs["turn_order"]


@pytest.mark.parametrize("names", ["Max,Mia,Tom", "A,B,K", "N Score,L Score,W Score", "Me,Wife,Son"])
def test_a_name_that_sounds_like_something_else_is_still_a_player(read, names):
    frame = read(f"Date,{names} / 1.5.,5,4,3 / 2.5.,4,6,3 / 3.5.,4,1,8")
    assert [max(game, key=lambda seat: seat[1])[0] for game in results(frame)] == names.replace(" Score", "").split(",")


@pytest.mark.parametrize(
    "text", ["Team A,Team B,Score A,Score B / Al & Bo,Cy & Di,10,4", "Winners,Losers / Al & Bo,Cy & Di"]
)
def test_names_that_share_a_cell_on_each_side_are_teams(read, text):
    assert results(read(text)) == [[("Al", 1), ("Bo", 1), ("Cy", 0), ("Di", 0)]]


@pytest.mark.parametrize("titles", ["1830,Azul,1830,1830", "7 Wonders,7 Wonders Duel,7 Wonders", "Go,Go,9 Moths"])
def test_titles_with_digits_are_not_pooled(read, titles):
    with pytest.raises(BalanceError, match="2 titles"):
        read("Game,P1,P2" + "".join(f" / {title},4,9" for title in titles.split(",")))


def test_a_starter_does_not_make_a_contest_of_two_who_play_together(read):
    assert "win_1" not in read("Players,Went first,Result / 2,Al,win / 2,Bo,loss")


def test_a_draw_beside_winner_and_loser_is_shared(read):
    assert results(read("Winner,Loser,Draw? / Al,Bo,yes / Al,Bo,")) == [
        [("Al", 0.5), ("Bo", 0.5)],
        [("Al", 1), ("Bo", 0)],
    ]


def test_a_game_whose_seats_were_not_noted_is_kept_apart(read):
    frame = read("Game,Seat,Name,VP / 1,2,Bo,9 / 1,1,Al,4 / 2,,Cy,3 / 2,,Al,8 / 3,,Bo,2 / 3,1,Cy,7")
    assert list(frame["seated"]) == [True, False, True]
    assert results(frame)[::2] == GAMES[::2]


@pytest.mark.parametrize(
    "text",
    [
        "Game,Name,Result / 1,Al,Won / 1,Bo,Won / 2,Al,Lost / 2,Bo,Lost / 2,Cy,Lost",
        "Game,Seat,Role,Result / 1,1,Medic,1 / 1,2,Pilot,1 / 2,1,Pilot,0 / 2,2,Medic,0 / 2,3,Cook,0",
        "Game,Name,Result / 1,Al,win / ,Bo, / 2,Al,loss / ,Bo, / ,Cy,",
        "P1,P2,P3,Result / Al,Bo,,win / Al,Bo,Cy,loss",
        "Players,Bot,Players won,Result / 2,easy,2,win / 3,hard,3,loss",
        "Players,Opponent,Result / 2,Kraken,win / 3,Hydra,loss",
    ],
)
def test_a_table_that_wins_or_loses_as_one_is_cooperative(read, text):
    frame = read(text)
    assert frame[["players", "result"]].to_numpy().tolist() == [[2, 1], [3, 0]]
    assert "win_1" not in frame


@pytest.mark.parametrize(
    "games", ["Game 1,Game 2,Game 1", "Hex v1,Hex v1,Hex v2", "a7f3,b2c9,77de", "Table A,Table B,Table A"]
)
def test_names_of_plays_are_not_titles(read, games):
    assert len(read("Game,P1,P2" + "".join(f" / {game},4,9" for game in games.split(",")))) == 3
