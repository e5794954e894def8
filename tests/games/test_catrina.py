"""Catrina against a slow twin, its known values, and each of its rules."""

import itertools
import math
import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance.runs.chunks import batch_of
from balance.runs.spec import Plan
from balance.studies.catrina import census
from sims.engine.checked_play import trace_moves
from sims.engine.compiler.programs import program
from sims.engine.memory import plain
from sims.engine.runtime.jobs import stream
from sims.engine.runtime.position import positions
from sims.games.catrina.board import STRIDE
from sims.games.catrina.bots import claim_and_reach, claim_with
from sims.games.catrina.census import MOST_POINTS, tally
from sims.games.catrina.parameters import FIRST, NOBODY, SECOND
from sims.games.catrina.scoring import catrina_owner, line_points
from tests.chance import ERRORS, is_near
from tests.games.catrina_twin import COLOURS, board_of, cells_of, claim, scored

SIZES = (3, 5, 7)
CONTACTS, CAPTURES = ("orthogonal", "diagonal"), ("largest_group", "all_groups", "neighbours")
TIES = ("first", "second", "nobody")  # in the order of the colours' numbers
BOARDS, WINS, DRAWS, CATRINA_TIED = 2_704_156, 1_254_248, 195_660, 359_880


def played(games=2000, bots="random", **rules):
    return balance.simulate("catrina", games=games, bots=bots, rules=rules)


def states(number=0, **rules):
    """The run, and a copy of each position of one random game."""
    run = Plan.of("catrina", {"bots": "random", "rules": rules}).run(2, games=1)
    batch = batch_of(run, number, 1)
    return run, [each.opened.state for each in positions(run.game, batch, trace_moves(run.game, batch)[1])]


def as_bits(board, colour):
    return sum(1 << STRIDE * row + column for (row, column), token in board.items() if token == colour)


@pytest.mark.parametrize("size", SIZES)
@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(data=st.data(), full=st.booleans())
def test_full_and_unfinished_boards_score_as_the_twin_does_under_every_reading(size, data, full):
    order = data.draw(st.permutations(cells_of(size)))
    placed = len(order) if full else data.draw(st.integers(0, len(order)))
    board = {cell: COLOURS[turn % 2] for turn, cell in enumerate(order[:placed])}
    first, second = (as_bits(board, colour) for colour in COLOURS)
    for contact, capture, tie in itertools.product(range(2), range(3), range(3)):
        owner = catrina_owner(first, second, size, contact, capture, tie)
        expected = scored(board, size, CONTACTS[contact], CAPTURES[capture], TIES[tie])
        assert (TIES[owner], *line_points(first, second, size, owner)) == expected


@pytest.mark.parametrize("size", SIZES)
@settings(derandomize=True, deadline=None, max_examples=10, database=None)
@given(data=st.data())
def test_the_heuristic_knows_its_claim_with_one_more_token(size, data):
    order = data.draw(st.permutations(cells_of(size)))
    placed = data.draw(st.integers(0, len(order) - 1))
    board = dict.fromkeys(order[:placed], "first")
    tokens = as_bits(board, "first")
    for contact, capture in itertools.product(range(2), range(3)):
        rules = SimpleNamespace(size=size, contact=contact, capture=capture)
        for row, column in order[placed:][:8]:
            expected = claim(board | {(row, column): "first"}, "first", size, CONTACTS[contact], CAPTURES[capture])
            assert claim_with(STRIDE * row + column, tokens, *claim_and_reach(tokens, rules), rules) == expected


@pytest.mark.parametrize(("size", "contact", "capture"), list(itertools.product(SIZES, CONTACTS, CAPTURES)))
def test_size_contact_and_capture_give_compiled_games_the_twins_scores(size, contact, capture):
    for game in played(25, size=size, contact=contact, capture=capture).itertuples():
        owner, *points = scored(board_of(game.cells_1, size), size, contact, capture)
        assert (game.catrina, game.score_1, game.score_2) == (("nobody", *COLOURS).index(owner), *points)
        assert game.length == size**2 - 1 == 2 * game.cells_1.bit_count()


def drawn(text):
    rows = enumerate(text.split())
    return {(r, c): COLOURS["12".index(token)] for r, row in rows for c, token in enumerate(row) if token in "12"}


def test_groups_do_not_connect_through_the_hole():
    board = drawn("..1.. ..1.. 22*.. 2.1.. ..1..")
    assert catrina_owner(as_bits(board, "first"), as_bits(board, "second"), 5, 0, 0, NOBODY) == SECOND


@pytest.mark.parametrize(("owner", "points"), [(NOBODY, (2 + 4, 0)), (FIRST, (5 + 5, 0)), (SECOND, (2 + 4, 1))])
def test_the_catrina_is_its_owners_token_and_otherwise_breaks_a_run(owner, points):
    assert line_points(as_bits(drawn("..... ..... 11*11"), "first"), 0, 5, owner) == points


def test_an_even_line_scores_nothing():
    board = drawn("1122.")
    assert line_points(as_bits(board, "first"), as_bits(board, "second"), 5, NOBODY) == (2, 2)  # the columns


def test_the_census_gives_the_known_values():
    boards = census()
    counts = [boards[name] for name in ("boards", "first_wins", "second_wins", "draws", "catrina_tied")]
    assert counts == [BOARDS, WINS, WINS, DRAWS, CATRINA_TIED]


def test_sixteen_to_twelve_occurs_on_33652_boards_for_each_colour():
    boards = np.zeros((MOST_POINTS + 1, MOST_POINTS + 1, 3), np.int64)
    program(tally, "(int64, int64, int64, int64, int64[:, :, ::1])")(5, 0, 0, NOBODY, boards)
    assert boards[16, 12].sum() == boards[12, 16].sum() == 33_652


@pytest.mark.parametrize(("contact", "capture", "tie"), list(itertools.product(CONTACTS, CAPTURES, TIES)))
def test_the_census_of_the_small_board_equals_the_twins(contact, capture, tie):
    leads = []
    for mine in itertools.combinations(cells_of(3), 4):
        _, first, second = scored({cell: COLOURS[cell not in mine] for cell in cells_of(3)}, 3, contact, capture, tie)
        leads.append(np.sign(first - second - 1))
    boards = census({"size": 3, "contact": contact, "capture": capture, "catrina_tie": tie, "komi": 1})
    assert [boards[name] for name in ("first_wins", "draws", "second_wins")] == [leads.count(n) for n in (1, 0, -1)]


def test_the_census_refuses_a_board_that_is_too_large():
    with pytest.raises(balance.BalanceError, match="Use estimate"):
        census({"size": 7})


@pytest.mark.parametrize("rules", [{}, {"contact": "diagonal", "catrina_tie": "second", "score_tie": "catrina"}])
def test_random_play_agrees_with_the_census(rules):
    games, boards = played(400_000, **rules), census(rules)
    assert is_near((games["win_1"] == 1).mean(), boards["first_wins"] / BOARDS, len(games))
    assert is_near((games["win_1"] == 0.5).mean(), boards["draws"] / BOARDS, len(games))
    assert is_near(games["catrina_won"].mean(), boards["owner_wins"] / BOARDS, len(games))


@pytest.mark.parametrize(
    ("bot", "games", "known", "known_games"), [("mcts:100", 2000, 0.72, 2000), ("mcts:1000", 300, 0.86, 1000)]
)
def test_search_gives_seat_1_the_share_that_a_trial_uct_did(bot, games, known, known_games):
    error = math.sqrt(known * (1 - known) * (1 / games + 1 / known_games))  # the known value is a sample too
    assert abs(played(games, bot)["win_1"].mean() - known) <= ERRORS * error


@pytest.mark.parametrize("seat", [1, 2])
def test_the_heuristic_wins_at_least_nine_games_in_ten_against_random(seat):
    bots = ["heuristic", "random"] if seat == 1 else ["random", "heuristic"]
    assert balance.seat_advantage(played(bots=bots))["low"][seat - 1] >= 0.9


@pytest.mark.parametrize("rival", ["random", "heuristic", "mcts:30"])
@pytest.mark.parametrize("way", [1, -1])
def test_mirror_forces_a_mirrored_board_and_a_draw_from_either_seat(rival, way):
    games = played(200, ["mirror", rival][::way])
    assert (games["win_1"] == 0.5).all()
    for cells in games["cells_1"]:
        assert all((cells >> cell & 1) != (cells >> 24 - cell & 1) for cell in range(12))


def test_mirror_wins_every_game_for_seat_1_when_it_takes_a_tied_catrina():
    assert (played(bots=["mirror", "heuristic"], catrina_tie="first")["win_1"] == 1).all()


def test_mirror_wins_every_game_for_seat_2_with_any_komi():
    assert (played(bots=["heuristic", "mirror"], komi=0.5)["win_2"] == 1).all()


@pytest.mark.parametrize(("taker", "seat"), [("first", 1), ("second", 2)])
def test_catrina_tie_gives_only_the_tied_catrinas_to_that_seat(taker, seat):
    assert list(played(catrina_tie=taker)["catrina"]) == list(played()["catrina"].replace(0, seat))


def test_score_tie_gives_only_a_tied_game_to_the_catrinas_owner():
    shared, broken = played(), played(score_tie="catrina")
    decided = (shared["win_1"] == 0.5) & (shared["catrina"] > 0)
    assert decided.any()
    assert list(broken["win_1"]) == list(shared["win_1"].mask(decided, 2 - shared["catrina"]))


def test_komi_is_added_to_the_second_players_score():
    plain_games, games = played(), played(komi=-1.5)
    assert games["score_1"].equals(plain_games["score_1"]) and games["score_2"].equals(plain_games["score_2"] - 1.5)


@pytest.mark.parametrize(("order", "seats"), [("alternate", "12" * 12), ("one_two_two", "1" + "2211" * 5 + "221")])
def test_turn_order_says_who_places_each_token(order, seats):
    assert "".join(str(step.seat) for step in balance.replay(played(1, turn_order=order), 0).steps) == seats


def test_random_swaps_half_the_time_under_the_pie_rule_and_never_without_it():
    assert is_near(played(20_000, pie_rule=True)["swapped"].mean(), 0.5, 20_000)
    assert not played()["swapped"].any()


def test_after_a_swap_seat_1_plays_on_as_the_second_player():
    games = played(20, pie_rule=True)
    number = games.index[games["swapped"]][0]
    assert [step.seat for step in balance.replay(games, number).steps[:4]] == [1, 2, 1, 2]
    assert not games["cells_1"][number] >> games["opening"][number] & 1


def test_after_a_swap_komi_and_catrina_tie_follow_the_colours_and_columns_the_seats():
    games = played(300, pie_rule=True, komi=2.5, catrina_tie="first").query("swapped")
    for game in games.itertuples():  # seat 1 now holds the second colour, so the twin is told that ties go to seat 2
        owner, mine, theirs = scored(board_of(game.cells_1, 5), catrina_tie="second")
        assert (game.score_1, game.score_2, game.catrina) == (mine + 2.5, theirs, COLOURS.index(owner) + 1)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"komi": 1},
        {"komi": 1, "size": 7},
        {"komi": 1, "contact": "diagonal"},
        {"size": 3, "turn_order": "one_two_two"},
        {"size": 3, "catrina_tie": "first", "komi": 2},
    ],
    ids=str,
)
def test_the_heuristic_takes_the_better_colour_under_the_pie_rule(rules):
    assert balance.seat_advantage(played(1000, "heuristic", pie_rule=True, **rules))["low"][1] > 0.5


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("taker", TIES)
@pytest.mark.parametrize("komi", [-8.5, -3.5, 3.5, 8.5])
def test_mirror_takes_the_colour_that_wins_a_mirrored_board_under_the_pie_rule(size, taker, komi):
    games = played(50, ["random", "mirror"], size=size, pie_rule=True, catrina_tie=taker, komi=komi)
    assert (games["win_2"] == 1).all()


def test_a_replay_says_who_has_the_komi_and_when_the_catrina_breaks_a_tie():
    games = played(500, pie_rule=True, komi=1, score_tie="catrina").query("catrina > 0")
    cases = games.groupby([games["swapped"], games["score_1"] == games["score_2"]]).head(1)
    assert len(cases) == 4
    for game in cases.itertuples():
        tie = ", which breaks the tie" * (game.score_1 == game.score_2)
        told = f"seat {game.catrina} takes the Catrina{tie}; seat {2 - game.swapped}'s score includes a komi of 1"
        assert balance.replay(games, game.Index).steps[-1].text.endswith(told)


def test_random_opening_places_tokens_of_both_colours_and_length_counts_them():
    games = played(5, random_opening=4)
    told = balance.replay(games, 0)
    assert (told.start.count("1"), told.start.count("2"), len(told), games["length"][0]) == (4, 4, 16, 24)


def test_random_opening_must_leave_each_player_a_token():
    assert played(1, size=3, random_opening=3)["finished"].all()
    with pytest.raises(balance.BalanceError, match="3 at most"):
        played(1, size=3, random_opening=4)


def test_opening_is_the_cell_of_seat_1s_first_chosen_token():
    games = played(500, random_opening=2)
    assert set(games["opening"]) == set(range(25)) - {12}
    assert re.search(rf"\(cell {games['opening'][3]}\)", balance.replay(games, 3).steps[0].text)


@pytest.mark.parametrize("bots", ["heuristic", "mcts:20"])
def test_face_down_without_forgetting_is_the_open_game_and_forgetting_needs_face_down(bots):
    open_games = played(100, bots)
    assert played(100, bots, face_down=True, forgetting=0).equals(open_games)
    assert played(100, bots, forgetting=1).equals(open_games)
    assert not played(100, bots, face_down=True).equals(open_games)


def test_forgetting_is_the_chance_each_turn_and_is_for_good():
    chances = lost = 0
    for number in range(20):
        _, game = states(number, face_down=True, forgetting=0.2)
        for placed, (before, after) in enumerate(itertools.pairwise(game[:-1]), 1):
            assert after.forgotten_by_1 & before.forgotten_by_1 == before.forgotten_by_1
            chances += placed - before.forgotten_by_1.bit_count()
            lost += (after.forgotten_by_1 ^ before.forgotten_by_1).bit_count()
    assert is_near(lost / chances, 0.2, chances)


@pytest.mark.parametrize("placed", [10, 15])
def test_bots_and_search_cannot_see_forgotten_colours(placed):
    run, game = states(face_down=True, forgetting=0.3)
    state, seat = game[placed], placed % 2
    forgotten = state.forgotten_by_2 if seat else state.forgotten_by_1
    mine, theirs = state.first & forgotten, ~state.first & forgotten
    other = plain.snapshot(state)
    other.first ^= (mine & -mine) | (theirs & -theirs)
    assert mine and theirs
    legal = [cell for cell in range(62) if state.free >> cell & 1]
    for number in range(10):
        for bot in run.game.bots.values():
            assert bot(state, run.rules, legal, stream(0, number)) == bot(other, run.rules, legal, stream(0, number))
        guesses = [plain.snapshot(each) for each in (state, other)]
        for guess in guesses:
            run.game.hooks["redeal"](guess, run.rules, seat, stream(0, number))
        assert repr(guesses[0]) == repr(guesses[1])
        assert guesses[0].first.bit_count() == state.first.bit_count()
        assert (guesses[0].first ^ state.first) & ~forgotten == 0
