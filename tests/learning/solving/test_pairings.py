"""Pairings are found from play, and worded from the game's own descriptions."""

import pytest

import balance
from balance.learning.solving.pairing.patterns import Example
from balance.learning.solving.pairing.sight import sees_moves
from balance.learning.solving.pairing.words import rules_of
from balance.learning.solving.pairings import find_pairings
from balance.learning.solving.prove import prove
from sims.engine.contract.loading import define_game
from sims.engine.runtime.bots import registered
from tests.everyday.writing import script_of
from tests.learning.solving.toys import run_of


def best(run, seat):
    bot = find_pairings(run, seat, 3)[0]
    assert registered(bot.name) and len(bot.strategy) <= 5
    return bot


@pytest.mark.parametrize("seed", range(3))
def test_catrinas_trick_is_to_take_the_opposite_cell(seed):
    bot = best(run_of("catrina", seed, komi=0.5), 1)
    assert "take the opposite cell: your row and theirs add up to 6, and your column" in bot.strategy[0]
    assert balance.simulate("catrina", rules={"komi": 0.5}, bots=["mcts:1000", bot], games=20)["win_2"].min() == 1


def test_a_spare_move_is_found_for_when_the_partner_is_not_offered():
    assert 'play "keeps its colour"' in best(run_of("catrina", komi=0.5, pie_rule=True), 1).strategy[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seat", "rules", "words"),
    [
        (1, {}, "the number is the same, and the heap is the other one"),
        (0, {"right": 14}, 'Open with "takes 5 from the right heap"'),
        (0, {"left": 100, "right": 0, "most": 10}, "add up to 11"),
        (0, {"right": 5, "in_two_steps": True}, 'Open with "points at the left heap", then "takes 4'),
    ],
)
def test_nims_pairings_are_found_and_hold_against_every_reply(seat, rules, words):
    run = run_of("heaps", **rules)
    bot = best(run, seat)
    assert words in " ".join(bot.strategy) and prove(run, seat, bot) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("seat", "rows", "columns"), [(1, 8, 8), (0, 7, 8), (0, 1, 10)])
def test_dominoes_are_mirrored_on_boards_too_large_to_solve(seat, rows, columns):
    run = run_of("dominoes", rows=rows, columns=columns)
    bot = best(run, seat)
    bots = [bot, "random"] if seat == 0 else ["random", bot]
    played = balance.simulate(run.game, rules={"rows": rows, "columns": columns}, bots=bots, games=5000)
    assert played[f"win_{seat + 1}"].min() == 1


@pytest.mark.slow
def test_two_odd_boards_that_mirror_each_other_are_matched_by_their_scores():
    bot = best(run_of("gardens"), 1)
    assert bot.pairing.pairs == tuple((bed, 27 - bed) for bed in range(28))
    assert "your bed and theirs add up to 15, and the garden is the other one" in bot.strategy[0]


@pytest.mark.slow
def test_a_scripts_pairing_is_found_and_worded_in_its_options():
    body = """
    free, seat = {(row, column) for row in range(1, 7) for column in range(1, 7)}, 0
    while free:
        row, column = yield sims.ask(seat, sorted(free), "square")
        free -= {(row, column), (row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)}
        seat = 1 - seat
    state.points[1 - seat] = 1
    """
    run = run_of(script_of("", body))
    bot = best(run, 1)
    assert "take the opposite square" in bot.strategy[0] and prove(run, 1, bot) == 1


@pytest.mark.parametrize(("game", "seat"), [("pig", 0), ("tic_tac_toe", 1), ("heaps", 0)])
def test_a_game_without_a_pairing_gives_none(game, seat):
    assert find_pairings(run_of(game), seat, 3) == []


def test_a_seed_repeats():
    assert len({best(run_of("catrina", komi=0.5), 1).name for _ in range(2)}) == 1


FACE_DOWN = """
import sims
PLAYERS = 2
class State(sims.State):
    laid: sims.PerSeat[int]
    made: int
def turn(state, rules):
    return state.made if state.made < 2 else sims.OVER
def moves(state, rules, legal):
    for card in range(1, 6):
        legal.add(card)
def play(state, rules, move, rng):
    state.laid[state.made] = move
    state.made += 1
def redeal(state, rules, seat, rng):
    if state.laid[1 - seat]:
        state.laid[1 - seat] = rng.roll(5)
def score(state, rules, seat):
    return (state.laid[0] == state.laid[1]) == seat
"""


@pytest.mark.slow
def test_a_move_that_the_seat_cannot_see_is_never_answered():
    secret = "first = yield sims.ask(0, [0, 1], secret=True)\nstate.points[first == (yield sims.ask(1, [0, 1]))] = 1"
    for game in (define_game("face_down", FACE_DOWN), script_of("", secret)):
        assert find_pairings(run_of(game), 1, 3) == []
    assert sees_moves(run_of("catrina", face_down=True), 1)


def words_for(describe, partner, moves):
    examples = [Example((hash(move), hash(partner(move))), describe(move), describe(partner(move))) for move in moves]
    return " ".join(rules_of(examples, 3, 1))


CELLS = [(row, column) for row in range(4) for column in range(4)]


@pytest.mark.parametrize(
    ("describe", "partner", "words"),
    [
        ("marks row {}, column {}", lambda r, c: (c, r), "your row is their column, and your column is their row"),
        ("marks row {}, column {}", lambda r, c: (r, 3 - c), "row is the same, and your column and theirs add up to 3"),
        ("marks row {}, column {}", lambda r, c: (r, c + 4), "your column is 4 above their column"),
        ("marks row {}, column {}", lambda r, c: (r, c), "copy it"),
        ("takes cell ({}, {})", lambda r, c: (3 - r, 3 - c), "opposite cell: your first number and theirs add up to 3"),
        ("picks {}{}", lambda r, c: (r, c ^ r), 'with its partner, either way round: "picks'),
    ],
)
def test_words_follow_the_numbers_in_the_descriptions(describe, partner, words):
    assert words in words_for(lambda cell: describe.format(*cell), lambda cell: partner(*cell), CELLS)


def test_letters_are_paired_too():
    said = words_for(lambda cell: f"takes square {'abcd'[cell[0]]}{cell[1]}", lambda c: (3 - c[0], 3 - c[1]), CELLS)
    assert "take the opposite square: the letters go together as a with d and b with c" in said
