"""Each kind of sheet gives the right winners, and each doubtful one a message."""

import numpy as np
import pytest

import balance
from sims.errors import BalanceError
from sims.sheets import SheetWarning

pytestmark = pytest.mark.filterwarnings("error::sims.sheets.SheetWarning")


def wins(frame):
    return [[share for share in row if not np.isnan(share)] for row in frame.filter(regex=r"^win_\d").to_numpy()]


# Seat 2 wins a game of three; then seats 1 and 2 tie a game of two.
KINDS = {
    "winner's seat": "Players,Winner / 3,2 / 2,1 & 2",
    "seats in words": "No. of players,Winning seat / 3p,Seat 2 / 2 players,P1/P2",
    "seats from 0": 'Players,Winner / 3,1 / 2,"0,1"',
    "begins like a saved frame": "players,length,finished,winner / 3,9,yes,2 / 2,8,yes,1 & 2",
    "a form's questions": "How many players?,Which seat won?,How long did it take? / 3,2nd,45 / 2,1 and 2,30",
    "a draw of two": "Jugadores;Ganador / 3;2º / 2;empate",
    "names": "Joueur 1,Joueur 2,Joueur 3,Gagnant / Léa,Zoé,Max,ZOE / Max,Léa,,Léa et Max",
    "a name with 'and'": "P1,P2,P3,Winner / Al,Bo and Cy,Di,bo and cy / Al,Di,,Tie: Al & Di",
    "names in one cell": 'Turn order,Winner / "Al, Bo, Cy",Bo / "Cy, Al",both',
    "names and scores": "1st player,2nd player,3rd player,Score 1,Score 2,Score 3 / Al,Bo,Cy,4,9,5 / Cy,Al,,7,7,0",
    "a score after each name": "Player 1,Score,Player 2,Score,Player 3,Score / Al,4,Bo,9,Cy,5 / Cy,7,Al,7,,",
    "two header rows": "Game,Seat 1,,Seat 2,,Seat 3, / ,Name,VP,Name,VP,Name,VP / 1,Al,4,Bo,9,Cy,5 / 2,Cy,7,Al,7,,",
    "zero for an empty seat": "Spieler;Sp. 1;Sp. 2;Sp. 3 / 3;4;9;5 / 2;7;7;0",
    "dash for an empty seat": "Seat 1,Seat 2,Seat 3,Seat 4 / 4,9,5,- / 7,7,n/a,",
    "a tie-break": "Seat 1,Seat 2,Seat 3,Winner / 9,9,5,2 / 7,7,,tie",
    "marks": "Seat 1,Seat 2,Seat 3 / L,W,L / W,W,",
    "places": "P1 place,P2 place,P3 place / 2nd,1st,3rd / 1,1,",
    "winning faction": "Faction 1,Faction 2,Faction 3,Winner / Elf,Orc,Imp,orc / Imp,Elf,,Imp + Elf",
    "players, marked": "Game,Seat,Won? / 1,1, / 1,2,x / 1,3, / 2,1,x / 2,2,x",
    "players, 0 and 1": "Game,Seat,Winner / 1,0,0 / 1,1,1 / 1,2,0 / 2,0,1 / 2,1,1",
    "players, placed": "Game,Seat,Position / 1,1,3 / 1,2,1 / 1,3,2 / 2,1,1 / 2,2,1",
    "players, winner named": "Game,Seat,Name,Winner / 1,1,Al,Bo / 1,2,Bo, / 1,3,Cy, / 2,1,Al,draw / 2,2,Bo,draw",
    "players, sorted by name": "Game,Name,Seat,VP / 1,Al,1,4 / 2,Al,2,7 / 1,Bo,2,9 / 2,Bo,1,7 / 1,Cy,3,5",
    "players, game written once": "Game,Seat,VP / 1,1,4 / ,2,9 / ,3,5 / 2,1,7 / ,2,7",
    "players, no game number": "Seat,VP / 1,4 / 2,9 / 3,5 / 1,7 / 2,7",
    "numbers restart": "Date,Game,Seat,VP / 1 May,1,2,9 / 1 May,1,1,4 / 1 May,1,3,5 / 8 May,1,1,7 / 8 May,1,2,7",
    "round scores": "Game,Seat,Score 1,Score 2,Total / 1,1,3,1,4 / 1,2,1,8,9 / 1,3,4,1,5 / 2,1,6,1,7 / 2,2,2,5,7",
    "a seat for each name": "P1 name,P1 startposition,P1 score,P2 name,P2 startposition,P2 score,P3 name,"
    "P3 startposition,P3 score / Al,3,5,Bo,1,4,Cy,2,9 / Al,2,7,Bo,1,7,,,",
    "a seat after each name": "Player 1,Seat,VP,Player 2,Seat,VP,Player 3,Seat,VP / Al,1,9,Bo,2,5,Cy,0,4 / "
    "Al,0,7,Bo,1,7,,,",
    "seats that nobody noted": "P1,P1 turn order,P2,P2 turn order,P3,P3 turn order / 4,,9,,5, / 7,,7,,,",
    "a score after the winner": "P1,P2,P3,Winner / Al,Bo,Cy,Bo (3) / Al,Bo,,Al (2) & Bo (2)",
    "an aside after the winner": "Players,Winner's turn order / 3,2 (on tie-break) / 2,1 & 2",
    "players, with emoji": "Game,Seat,Winner / 1,1, / 1,2,🏆 / 1,3, / 2,1,\u2714\ufe0f / 2,2,\u2714\ufe0f",
}


@pytest.mark.filterwarnings("ignore:.*didn't use column 'Score 1'")
@pytest.mark.parametrize("kind", KINDS)
def test_every_way_of_writing_a_result_gives_the_same_wins(read, kind):
    frame = read(KINDS[kind])
    assert wins(frame) == [[0, 1, 0], [0.5, 0.5]]
    assert list(frame["players"]) == [3, 2]


# A sheet, its message, the columns= that settles it, and the first game's wins after that.
QUESTIONS = [
    (
        "Seat 1,Seat 2,Winner / 4,9,1 / 8,3,1",
        "row 2: .* highest score, 9, belongs to seat 2",
        {"best_score": "any"},
        [1, 0],
    ),
    ("Lowest score wins / Seat 1,Seat 2 / 4,9", "suggests that the lowest", {"best_score": "lowest"}, [1, 0]),
    ("Strafpunkte 1,Strafpunkte 2 / 4,9", "suggests that the lowest", {"best_score": "lowest"}, [1, 0]),
    ("Seat 1,Seat 2 / 1,2 / 2,1", "row 2: .* finishing places", {"rank": ["Seat 1", "Seat 2"]}, [1, 0]),
    ("Game,Ana,Ben / 1,4,9", "none says which seat won", {"score": ["Ben", "Ana"]}, [1, 0]),
    ("Players,Champ / 2,first", "none says which seat won", {"winner": "champ"}, [1, 0]),
    ("Players,Champ / 2,first", "none says which seat won", {"Champ": "winning_seat"}, [1, 0]),
    ("Game,Winner / 1,1 / 2,2", "how many played", {"players": 2}, [1, 0]),
    ("Players,Result / 2,1 / 2,2", "seats, scores or places", {"winner": "Result"}, [1, 0]),
    ("Game,Order,Name,Winner / 1,1,Al,Al / 1,2,Bo,Al", "turn order or the order in", {"seat": "Order"}, [1, 0]),
    ("Game,Seat,Points,Total / 1,1,2,9 / 1,2,3,4", "could each be the score", {"score": "Total"}, [1, 0]),
    ("Seat 1;Seat 2 / 1.200;950", "row 2: '1.200' .* could be 1200", {"decimal": ","}, [1, 0]),
    ("Team 1,Team 2,Winner / 2,1,1", "could be a seat or a team", {"winning_team": "Winner"}, [0, 1]),
    ("P1,P2,P3 / 5,7,0 / 8,6,0 / 7,5,9", "row 2: .* nobody sat there", {"players": 3}, [0, 1, 0]),
    ("P1,P2,P3,First player,Winner / Al,Bo,Cy,Cy,Al", "turn order is unclear", {"starter": "First player"}, [0, 1, 0]),
    ("Game,Seat,Points,Bonus,Final / 1,1,9,0,9 / 1,2,8,4,12", "'score': 'Final'", {"score": "Final"}, [0, 1]),
    ("Game,Round,P1,P2 / 1,1,3,1 / 1,2,1,8", "row 3: .* another round", {"game": ["Game", "Round"]}, [1, 0]),
    (
        "Game,Round,Seat,VP / 1,1,1,3 / 1,1,2,1 / 1,2,1,1 / 1,2,2,8",
        "row 4: .* another round",
        {"game": ["Game", "Round"]},
        [1, 0],
    ),
    ("Game,Players,Winner,Seat / 1,2,Al,2 / 2,2,Bo,1", "row 2: each game has one", {"winning_seat": "Seat"}, [0, 1]),
    ("P1,P2,Turn order,Winner / Al,Bo,Bo > Al,Al", "row 2: .* another turn order", {"ignore": "Turn order"}, [1, 0]),
    ("Ana,Ben,Turn order / 9,4,Ben > Ana", "none says which seat won", {"score": ["Ana", "Ben"]}, [0, 1]),
    ("Players,Spot of the winner / 2,2", "row 2: .* may name the winner", {"winner": "Spot of the winner"}, [0, 1]),
    ("P1,P2,Result / Al,Bo,loss / Bo,Al,win", "whose result it is", {"win_1": "Result"}, [0, 1]),
    ("Game,P1,P2 / Go,4,9 / Go,5,3 / Hex,6,7 / Hex,8,3", "2 titles: 'Go' and 'Hex'", {"title": "hex"}, [0, 1]),
    ("Game,Seat,VP / 1,red,4 / 1,blue,9", "in which order", {"seat_order": ["Blue", "Red"]}, [1, 0]),
]


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("Game,Position,VP / 1,1,9 / 1,2,4", {"seat": "Position"}, [1, 0]),
        ('Players,Winner / "Al, Bo",Al', {"player": "Players"}, [1, 0]),
        ("Game,Ana,Ben,Went first / 1,9,4,Ben", {"score": ["Ana", "Ben"]}, [0, 1]),
        ("Game,Red,Blue,Winner / 1,9,9,blue", {"score": ["Red", "Blue"]}, [0, 1]),
    ],
)
def test_columns_gives_a_list_its_turn_order(read, text, columns, expected):
    frame = read(text, **columns)
    assert (wins(frame), frame["seated"].all()) == ([expected], True)


@pytest.mark.parametrize(("text", "message", "columns", "expected"), QUESTIONS)
def test_an_ambiguous_sheet_is_a_question_that_columns_settles(read, text, message, columns, expected):
    with pytest.raises(BalanceError, match=message):
        read(text)
    assert wins(read(text, **columns))[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title /  / Seat 1,Seat 2 / 4,9 / 5,1O", "row 5: '1O' in column 'Seat 2' is not a number"),
        ("Seat 1,Seat 2,Seat 3 / 4,,9", "row 2: seat 2 is empty"),
        ("Seat 1,Seat 2,Seat 4 / 4,5,9", "none for seat 3"),
        ("Seat 1,Seat 2 / 4, / 5,", "row 2: this game has only one player"),
        ("Players,P1,P2,P3 / 3,4,9,", "row 2: .* 3 players, but 2 seats"),
        ("Players,P1,P2,P3 / 2,4,9,5", "row 2: .* 2 players, but 3 seats"),
        ("Players,Winner / 3,3 / 3,4", "row 3: .* names seat 4, but this game has seats 1 to 3"),
        ("Players,Winner / 2,2 / 2,0", "row 3: .* names seat 0"),
        ("Players,Winner / 2, / 2,", "row 2: this game has no winner"),
        ("Players,Winner / 3,tie", "row 2: .* nothing says between whom"),
        ("P1,P2,Winner / 4,9,tie", "row 2: .* the scores show one winner"),
        ("P1,P2,Winner / Ana,Ben,Anna", "row 2: 'Anna' .* Did you mean 'Ana'"),
        ("P1,P2,Winner / Ana,Ana,Ana", "row 2: .* fits more than one seat"),
        ("Game,1st place / 1,Ana", "how many played"),
        ("Game,P1,P2 / 1,4,9 / 2,5,3 / 3,6,7 / Best,6,9", "row 5: 'Best' .* unlike the rest"),
        ("Game,P1,P2 / 1,4,9 / New rules / 2,5,3", "row 3: 'New rules' has no result"),
        ("Game,Seat,VP / 1,1,4 / 1,2,9 / 1,2,5", "row 4: '2' in column 'Seat' is also in row 3"),
        ("Game,Seat,VP / 1,1,4 / 1,3,9", "row 2: .* no row for seat 2"),
        ("Game,Seat,VP / 1,1,4 / 1,2,", "row 2: there is no score for seat 2"),
        ("Game,Seat,VP,Version / 1,1,4,a / 1,2,9,b", "row 3: column 'Version' says 'b', but 'a'"),
        ("Game,Seat,Rank,Won / 1,1,1,no / 1,2,2,yes", "row 2: the winner is seat 2, but column 'Rank'"),
        ("Game,Seat,Team,VP / 1,1,A,4 / 1,2,B,9 / 1,3,A,6", "row 2: a team .* no single score"),
        ("Player,VP / Al,4 / Bo,9", "which rows belong to one game"),
        ("Players,Found / 4,3 / 4,2 / 5,most", "row 4: 'most'"),
        ("Game,P1,P2 / 1,4,9 / v2 / 2,5,3", "row 3: 'v2' has no result"),
        ("Game,P1,P2 / 1,4,9 / 2,5,3 /  / ,1,1", "row 5: this row is set apart"),
        ("Players,Winner,Tied with / 2,2, / 2,1,2", "row 3: '2' in column 'Tied with'"),
        ("Players,Winner,Count / 2,1,12 / 2,2,8", "row 2: '12' .* may count several games"),
        ("P1,P1 turn order,P2,P2 turn order / 4,1,9,2 / 4,1,9,1", "row 3: .* a seat of their own"),
    ],
)
def test_a_faulty_row_is_named_and_never_dropped(read, text, message):
    with pytest.raises(BalanceError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message", "games"),
    [
        ("Game,P1,P2 / 1,4,9 / 2,5,3 / Total,9,12", "left out row 4 as totals", 2),
        ("P1,P2,Game / 4,9,1 / 5,3,2 / 9,12,Total", "left out row 4 as totals", 2),
        ("P1,P2 / 4,9 / 5,3 / 6,7 / 15,19", "left out row 5 as totals", 3),
        ("Game,P1,P2 / 1,4,9 / 2,, / 3,,", "left out rows 3 and 4", 1),
        ("Game,P1,P2 / 1,4,9 / 2,5,3 / 2,5,3", "rows 3 and 4 repeat", 3),
        ("P1,P2,Champ / 9,9,Ana", "didn't use column 'Champ'", 1),
        ("P1,P2,Notes / 4,9,abandoned at midnight", "row 2 wasn't played to the end", 1),
        ("P1,P2,Winner / 4,9,2 / 5,3,", "no winner is named in row 3", 2),
        ("Players,Winner / 4,1 / 4,3", "counting seats from 1", 2),
        ("P1,P2,Winner" + " / Al,Bo,Al / Al,Cy,Cy" * 3, "Al has seat 1 in every game", 6),
        ("P1,P2,Tiebreak / 9,9,2", "row 2 counted as tied", 1),
        ("Players,Red,Blue / 2,5,9", "read as a cooperative game", 1),
        ("P1,P2,Time / 4,9,19:30", "left out column 'Time'", 1),
        ("P1,P2,Role 1,Role 2 / 4,9,Sailors,Smiths / 5,3,Smiths,Sailor", "misspelt", 2),
        ("Seat 1,Seat 2 / 4,9 / 5,", "left out row 3, with only one player", 1),
        ("Players,Winner / 2,2 / ,1 / 2,1", "left out row 3, with no players", 2),
        ("Players,Winner / 2,2 / 2,", "row 3, which counts as unfinished", 2),
        ("Game,Position,VP / 1,1,9 / 1,2,4", "for the order in which they finished", 1),
        ("Game,Order,VP / 1,1,4 / 1,2,9 / 2,1,8 / 2,2,3", "took column 'Order' for the turn order", 2),
        ("Game,P1,P2 / 1,4,9 / 2,5,3 / Average,4.5,6 / Max,5,9", "left out rows 4 and 5 as totals", 2),
        ("P1,P2,Notes / 4,9, / 5,3, /  / 1,1,wins", "left out row 5 as totals", 2),
        ("Game,P1,P2,Total,Finished / 1,4,9,13,TRUE / 2,,,0,FALSE", "left out row 3", 1),
        ("Game,P1,P2 / 1,4,9 / 2,0,0 / 3,0,0", "everyone scores 0 in rows 3 and 4", 3),
        ("P1,P2,P3" + " / 9,5,4" * 5, "listed as they finished", 5),
        ("Game,P1,P2 / Hex v1,4,9 / Hex v2,5,3", "mentions v1 and v2", 2),
        ("P1,P2,Notes / 4,9, / 5,3,v2 from here on", "mentions v2", 2),
        ("P1,P2,Dealer / 4,9,1 / 5,3,2", "column 'Dealer' changes", 2),
    ],
)
def test_what_is_left_out_or_inferred_is_said(read, text, message, games):
    with pytest.warns(SheetWarning, match=message):
        assert len(read(text)) == games


def test_winners_with_the_lowest_scores_show_that_the_lowest_wins(read):
    with pytest.warns(SheetWarning, match="lowest score was taken to win"):
        assert wins(read("P1,P2,Winner / 4,9,1 / 8,3,2 / 5,6,1")) == [[1, 0], [0, 1], [1, 0]]


def test_small_scores_that_add_up_by_chance_are_a_game(read):
    assert len(read("P1,P2 / 1,1 / 1,0 / 0,1 / 2,2")) == 4


def test_scores_show_that_the_winner_column_counts_from_0(read):
    assert wins(read("P1,P2,P3,Winner / 4,9,5,1 / 4,5,9,2")) == [[0, 1, 0], [0, 0, 1]]


def test_the_starter_of_a_two_player_game_is_seat_1(read):
    frame = read("Player 1,Player 2,Score 1,Score 2,Went first / Al,Bo,4,9,Bo / Al,Bo,4,9,Al")
    assert wins(frame) == [[1, 0], [0, 1]]
    assert list(frame["score_1"]) == [9, 4]


@pytest.mark.parametrize("header", ["Who starts", "First", "Start", "Starting seat", "First turn"])
def test_a_starter_given_by_number_is_no_plain_column(read, header):
    assert wins(read(f"P1,P2,{header} / 9,4,2 / 9,4,1")) == [[0, 1], [1, 0]]


def test_the_starter_orders_two_rows_that_have_no_seat(read):
    assert wins(read("Game,Name,Went first,VP / 1,Al,no,9 / 1,Bo,yes,4 / 2,Al,yes,9 / 2,Bo,no,4")) == [[0, 1], [1, 0]]


def test_games_of_a_tournament_are_not_rounds_of_one_game(read):
    assert len(read("Round,Game,P1,P2 / 1,1,3,1 / 1,2,1,8 / 2,1,4,5 / 2,2,6,2")) == 4


def test_a_seat_that_a_form_numbers_and_nobody_took_is_no_player(read):
    with pytest.warns(SheetWarning, match="left out row 4"):
        assert wins(read("Game,Seat,Name,Won / 1,1,Al, / 1,2,Bo,x / 1,3,,")) == [[0, 1]]


@pytest.mark.parametrize(("header", "cells"), [("Won", "yes no yes"), ("Winner", "Crew Crew Crew")])
def test_players_of_one_role_who_win_together_have_not_tied(read, header, cells):
    with pytest.warns(SheetWarning, match="each role was read as a team"):
        frame = read("Game,Seat,Role,{} / 1,1,Crew,{} / 1,2,Spy,{} / 1,3,Crew,{}".format(header, *cells.split()))
    assert wins(frame) == [[1, 0, 1]]
    assert list(balance.role_advantage(frame)["fair_share"]) == [0.5, 0.5]


def test_taking_the_highest_score_to_win_is_said_until_something_shows_it(read, monkeypatch):
    assert "highest score was taken to win" in balance.seat_advantage(read("P1,P2 / 4,9")).attrs["caveat"]
    assert wins(read("P1,P2 / 4,9", best_score="lowest")) == [[1, 0]]
    monkeypatch.setattr("balance.playtests.reading.in_notebook", lambda: True)
    with pytest.warns(SheetWarning, match="'best_score': 'lowest'"):
        read("P1,P2 / 4,9")
    for frame in read("P1,P2 / 4,9", best_score="highest"), read("P1,P2,Winner / 4,9,2"):
        assert "caveat" not in frame.attrs


@pytest.mark.parametrize("header", ["Draft", "Rule set", "Rulebook", "Vers."])
def test_a_version_in_numbers_is_no_plain_column(read, header):
    assert list(read(f"{header},P1,P2 / 1,4,9 / 2,5,3")["version"]) == ["1", "2"]


def test_a_length_or_a_time_may_have_its_unit_or_be_unknown(read):
    frame = read("P1,P2,Rounds,Time / 4,9,8 rounds,about 30 / 5,3,?,?")
    np.testing.assert_array_equal(frame[["length", "rounds", "minutes"]], [[8, 8, 30], [np.nan] * 3])


@pytest.mark.parametrize(
    "text",
    ["P1,P2,Winner / 4,9,2 / 5,3,abandoned", "P1,P2,Finished / 4,9,yes / 5,3,no", "P1,P2,Abandoned? / 4,9, / 5,3,x"],
)
def test_an_unfinished_game_has_no_winner(read, text):
    frame = read(text)
    assert list(frame["finished"]) == [True, False]
    assert wins(frame) == [[0, 1], []]


@pytest.mark.parametrize(
    "text",
    [
        "Game,Seat,Team,VP / 1,1,Red,9 / 1,2,Blue,4 / 1,3,Red,9 / 2,1,Red,5 / 2,2,Blue,5 / 2,3,Red,",
        "Team 1,Team 2,Team 3,Winner / Red,Blue,Red,red / Red,Blue,Red,tie",
        "Team 1,Team 2,Team 3,Winning seat / 2,1,2,3 / 2,1,2,1 & 2",
    ],
)
def test_each_seat_has_the_share_of_its_side(read, text):
    frame = read(text)
    assert wins(frame) == [[1, 0, 1], [0.5, 0.5, 0.5]]
    assert list(frame.filter(like="team_").iloc[0]) == [2, 1, 2]


def test_sides_that_nobody_shares_are_roles(read):
    frame = read("Game,Seat,Side,VP / 1,1,Axis,9 / 1,2,Allies,4")
    assert (frame.loc[0, "role_1"], "team_1" in frame) == ("Axis", False)


def test_a_faction_is_one_category_however_it_is_typed(read):
    frame = read("P1,P2,Facción 1,Facción 2 / 4,9,Elves,Orcs / 5,3,orcs.,ELVES / 6,7,Elves,Orcs")
    assert list(frame["role_1"]) == ["Elves", "Orcs", "Elves"]
    assert list(frame["role_2"].cat.categories) == ["Elves", "Orcs"]


def test_versions_stay_text_and_a_blank_joins_none_of_them(read):
    with pytest.warns(SheetWarning, match="empty in row 4"):
        frame = read("Rules version,P1,P2 / 1.1,4,9 / 1.10,5,3 / ,6,7")
    assert list(frame["version"]) == ["1.1", "1.10", "unknown"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Duración", "90 min"), ("Time", "1h30"), ("Duration", "1:30"), ("Length (min)", "90"), ("Hours", "1.5")],
)
def test_playing_time_is_in_minutes(read, header, cell):
    frame = read(f"P1,P2,{header} / 4,9,{cell}")
    assert frame.loc[0, "minutes"] == 90
    assert np.isnan(frame.loc[0, "length"])


def test_other_numbers_are_kept_for_the_game_or_for_each_seat(read):
    frame = read("Game,Seat,VP,Turns,Cards Left,Coins / 1,2,9,12,30,5 / 1,1,4,,30,7")
    assert frame.loc[0, ["length", "cards_left", "coins_1", "coins_2"]].tolist() == [12, 30, 7, 5]


def test_a_cooperative_sheet_has_no_seat_columns(read):
    frame = read("Players;Found;All found;Right share / 4;4;yes;87,5% / 5;3;no;0,6")
    assert frame.drop(columns="length").to_dict("list") == {
        "players": [4, 5],
        "finished": [True, True],
        "found": [4, 3],
        "all_found": [1, 0],
        "right_share": [0.875, 0.6],
    }


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"wimer": "P1"}, "Did you mean 'winner'"),
        ({"minutes": "Tiem"}, "no column 'Tiem'.* Did you mean 'Time'"),
        ({"best_score": "low"}, "'highest', 'lowest' or 'any'"),
        ({"winner": ["P1", "P2"]}, "takes one header"),
    ],
)
def test_a_slip_in_columns_gets_the_nearest_right_word(read, columns, message):
    with pytest.raises(BalanceError, match=message):
        read("P1,P2,Time / 4,9,30", **columns)
