"""Dice, decks, grids and bit helpers: their rules, and that compiled code gives what plain Python does."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage, stats

import sims
from sims.engine.compiler.programs import program
from sims.engine.compiler.structs import allocator
from sims.engine.kernel.turns import is_offered
from sims.engine.memory import plain
from sims.engine.pieces.decks import deck_layout
from sims.engine.pieces.moves import MOST_MOVES, MOVES
from sims.engine.pieces.rng import RNG, branch
from sims.engine.runtime.jobs import stream

RISK = 1e-4  # that a right generator fails one of these tests, for a seed taken at random
DRAWS = 300_000
DECK = deck_layout(12)
new_rng, new_deck = allocator(RNG), allocator(DECK)
DIE, UNIFORM, CHANCE, WAIT, NORMAL, ORDER, CARD, BLIND, COUNT, LOWEST, NTH, LINE, GROUP = range(13)


def use_every_piece(words, boards, hand, out):
    """A column of `out` for each word, from a stream of its own, as a game has."""
    rng, deck = new_rng(), new_deck()
    plain.reset(deck, 0)
    deck.add(0, 3)
    deck.add(1, 1)
    deck.put_under(2)
    for n in range(len(words)):
        rng._counter = branch(1, n)
        out[DIE, n], out[UNIFORM, n], out[CHANCE, n] = rng.roll(7), rng.uniform(), rng.chance(0.3)
        out[WAIT, n], out[NORMAL, n] = rng.exponential(), rng.normal()
        items = np.arange(4)
        rng.shuffle(items)
        out[ORDER, n] = 16 * items[0] + 4 * items[1] + items[2]
        card = deck.draw(rng)
        deck.discard(card)
        out[CARD, n], out[BLIND, n] = card, sims.random_card(hand, rng)
        out[COUNT, n], out[LOWEST, n] = sims.count_bits(int(words[n])), sims.lowest_bit(int(words[n]))
        out[NTH, n] = sims.nth_bit(int(words[n]), n % 64)
        board = boards[n % len(boards)]
        out[LINE, n], out[GROUP, n] = sims.longest_line(board, n % 4, n % 5), sims.group_size(board, n % 4, n % 5)


_source = np.random.default_rng(0)
WORDS = np.concatenate([[0, -1, 1, -(2**63), 2**63 - 1], _source.integers(-(2**63), 2**63, DRAWS - 5)])
BOARDS, HAND = _source.integers(0, 2, (101, 4, 5)), np.array([1, 0, 3])
CHECKED = 1000


@pytest.fixture(scope="module")
def drawn():
    out = np.empty((GROUP + 1, DRAWS))
    program(use_every_piece, "(int64[::1], int64[:, :, ::1], int64[::1], float64[:, ::1])")(WORDS, BOARDS, HAND, out)
    return out


def test_compiled_pieces_give_what_plain_python_does(drawn):
    out = np.empty((GROUP + 1, CHECKED))
    use_every_piece(WORDS[:CHECKED], BOARDS, HAND, out)
    np.testing.assert_allclose(out, drawn[:, :CHECKED], rtol=1e-14)


@pytest.mark.parametrize(
    ("line", "chances"),
    [(DIE, dict.fromkeys(range(1, 8), 1 / 7)), (CHANCE, {0: 0.7, 1: 0.3}), (BLIND, {0: 0.25, 2: 0.75})],
)
def test_dice_chances_and_blind_picks_have_their_odds(drawn, line, chances):
    values, counts = np.unique(drawn[line], return_counts=True)
    assert list(values) == list(chances)
    assert stats.chisquare(counts, DRAWS * np.array(list(chances.values()))).pvalue > RISK


def test_every_order_of_a_shuffle_is_as_likely(drawn):
    _, counts = np.unique(drawn[ORDER], return_counts=True)
    assert len(counts) == 24 and stats.chisquare(counts).pvalue > RISK


@pytest.mark.parametrize(("line", "shape"), [(UNIFORM, "uniform"), (WAIT, "expon"), (NORMAL, "norm")])
def test_continuous_draws_have_their_distributions(drawn, line, shape):
    assert stats.kstest(drawn[line], shape).pvalue > RISK


def test_normal_draws_have_the_right_tails(drawn):
    edges = [-np.inf, -3.7, -3.3, -2.8, -2.4, -2.1, 2.1, 2.4, 2.8, 3.3, 3.7, np.inf]
    assert stats.chisquare(np.histogram(drawn[NORMAL], edges)[0], DRAWS * np.diff(stats.norm.cdf(edges))).pvalue > RISK


def test_neither_neighbouring_streams_nor_successive_draws_go_together(drawn):
    assert stats.pearsonr(drawn[UNIFORM, 1:], drawn[UNIFORM, :-1]).pvalue > RISK
    assert stats.pearsonr(drawn[UNIFORM], drawn[DIE]).pvalue > RISK


def test_a_draw_from_nothing_is_refused():
    with pytest.raises(ValueError, match="nothing to choose from"):
        stream(0, 0).below(0)


def test_bit_helpers_agree_with_a_list_of_the_set_bits(drawn):
    for n, word in enumerate(WORDS[:CHECKED].tolist()):
        places = [place for place in range(64) if word >> place & 1]
        padded = places + [64] * 64
        assert list(drawn[COUNT : NTH + 1, n]) == [len(places), padded[0], padded[n % 64]]


def test_group_size_agrees_with_a_labelling_of_the_board(drawn):
    for n in range(CHECKED):
        board, cell = BOARDS[n % len(BOARDS)], (n % 4, n % 5)
        labels, _ = ndimage.label(board == board[cell])
        assert drawn[GROUP, n] == (labels == labels[cell]).sum()


def test_longest_line_agrees_with_trying_every_line(drawn):
    for n in range(300):
        board, cell = BOARDS[n % len(BOARDS)], (n % 4, n % 5)
        alike = {each for each in np.ndindex(4, 5) if board[each] == board[cell]}
        ways = ((0, 1), (1, 0), (1, 1), (1, -1))
        lines = (
            {(r + k * dr, c + k * dc) for k in range(length)}
            for (r, c), (dr, dc), length in itertools.product(alike, ways, range(1, 6))
        )
        assert drawn[LINE, n] == max(len(line) for line in lines if cell in line and line <= alike)


def test_on_board_knows_all_four_edges():
    cells = itertools.product(range(-2, 7), repeat=2)
    assert [cell for cell in cells if sims.on_board(BOARDS[0], *cell)] == list(np.ndindex(4, 5))


def test_each_pass_through_a_deck_gives_every_card_once_in_a_fair_order(drawn):
    passes = drawn[CARD].reshape(-1, 5)
    assert (np.sort(passes, axis=1) == [0, 0, 0, 1, 2]).all()
    assert stats.chisquare((passes[1:] == 2).sum(axis=0)).pvalue > RISK


def deck_of(*cards):
    deck = plain.new(DECK)
    for card in cards:
        deck.add(card)
    return deck


@pytest.mark.parametrize("number", range(5))
def test_cards_put_under_come_last_and_in_order(number):
    deck, rng = deck_of(0, 1, 2), stream(0, number)
    deck.put_under(7)
    deck.put_under(8)
    deck.add(3)
    cards = [deck.draw(rng) for _ in range(7)]
    assert (sorted(cards[:4]), cards[4:]) == ([0, 1, 2, 3], [7, 8, sims.NO_CARD])


def test_discards_come_back_only_when_the_deck_is_empty():
    deck, rng = deck_of(0), stream(0, 0)
    deck.discard(5)
    assert (deck.count(5), deck.count_discarded(5)) == (0, 1)
    assert [(deck.draw(rng), deck.reshuffles) for _ in range(3)] == [(0, 0), (5, 1), (sims.NO_CARD, 1)]


def test_a_deal_stops_when_the_cards_run_out():
    hand = Counter()
    assert deck_of(0, 0, 1).deal(hand, 5, stream(0, 0)) == 3 and hand == {0: 2, 1: 1}


def test_emptying_a_deck_leaves_its_discards():
    deck, hand = deck_of(0, 1, 1), Counter()
    deck.discard(2)
    deck.empty_into(hand)
    assert (hand, deck.size, deck.discarded) == ({0: 1, 1: 2}, 0, 1)


def test_an_empty_hand_gives_no_card():
    assert sims.random_card([0, 0], stream(0, 0)) == sims.NO_CARD


def test_a_full_deck_and_a_full_list_of_moves_say_so():
    with pytest.raises(OverflowError, match="deck is full"):
        deck_of(*range(13))
    legal = plain.new(MOVES)
    with pytest.raises(OverflowError, match="at most 4096"):
        for move in range(MOST_MOVES + 1):
            legal.add(move)


new_moves = allocator(MOVES)


def offered_of(count, move):
    """The list still holds the moves of a longer turn."""
    legal = new_moves()
    legal._count = 0
    for each in range(count + 40 if count < 100 else count):
        legal.add(2 * each)
    legal._count = count
    return is_offered(legal, move) + 2 * is_offered(legal, move + 0.5)


@pytest.mark.parametrize("count", [0, 1, 31, 32, 33, 70, MOST_MOVES])
def test_only_the_moves_in_a_list_are_offered(count):
    compiled = program(offered_of, "(int64, int64)")
    for move in (-1, 0, 1, 62, 64, 2 * count - 2, 2 * count, 2 * count + 2):
        assert compiled(count, move) == offered_of(count, move) == (move in range(0, 2 * count, 2))
