"""Big Bazar's rules, played step by step from stacked decks."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from sims import OVER
from sims.engine.contract.loading import load_game
from sims.engine.memory import plain
from sims.engine.pieces.rng import RNG
from sims.games.big_bazar.parameters import QUESTIONS
from sims.games.big_bazar.rules import BOMB, COLOUR_CARD, cover, question_for

RED, BLUE, GREEN, YELLOW, PURPLE = range(5)
ALWAYS_WRONG = 1.0  # beyond the parameter's range, so that a test can decide who errs
# With no thinking, a player who is twice as slow as another always answers later.
PREDICTABLE = {"thinking_ms": 0, "error_rate": 0, "question_contrast": 0}


class Table:
    def __init__(self, players, seed=0, **setting):
        self.game = load_game("big_bazar")
        self.hooks = self.game.hooks
        self.rules = self.game.make_rules(players, setting)
        self.state = plain.new(self.game.state_layout, players)
        self.rng = plain.new(RNG)
        self.rng._counter = seed
        self.lines = []
        self.hooks["setup"](self.state, self.rules, self.rng)

    @property
    def turn(self):
        return self.hooks["turn"](self.state, self.rules)

    @property
    def scores(self):
        return [self.hooks["score"](self.state, self.rules, seat) for seat in range(self.rules.players)]

    @property
    def piles(self):
        return [list(pile[:height]) for pile, height in zip(self.state.pile, self.state.height, strict=True)]

    @property
    def questions(self):
        return [question_for(self.state, colour) for colour in range(self.rules.colours)]

    @property
    def row(self):
        row = plain.new(self.game.row_layout, self.rules.players)
        self.hooks["columns"](self.state, self.rules, row)
        return row

    def step(self):
        before = plain.snapshot(self.state)
        self.hooks["play"](self.state, self.rules, 0, self.rng)
        self.lines.append(self.hooks["describe_move"](before, self.state, self.rules, 0))

    def flip(self, *cards):
        """The next seats flip these cards, and fight every duel that follows."""
        for card in cards:
            self.state.deck.size = 0
            self.state.deck.add(card)
            self.step()
            while self.state.matches:
                self.step()
        return self

    def lay(self, *piles):
        for seat, pile in enumerate(piles):
            for colour in pile:
                cover(self.state, seat, colour)
        return self

    def finish(self):
        while self.turn != OVER:
            self.step()
        return self


def ranked(*slowness, seed=0, **setting):
    return Table(len(slowness), seed, **{**PREDICTABLE, "slowness": slowness, **setting})


def three_way_duel(error_rate):
    """Seat 1's flip starts a duel with seat 2, which uncovers three blue cards. Seats 2, 3 and 1 answer in order."""
    table = ranked(4, 0.5, 1.5, error_rate=error_rate).lay([BLUE], [BLUE, RED], [BLUE])
    return table.flip(RED)


def test_the_printed_deck_is_fifty_pictures_five_colour_cards_and_five_bombs():
    deck = Table(4).state.deck
    assert [deck.count(card) for card in range(BOMB + 1)] == [10] * 5 + [1] * 5 + [5]


@pytest.mark.parametrize(("players", "bombs", "flips"), [(2, 5, 60), (5, 5, 60), (6, 5, 60), (4, 4, 56), (6, 0, 54)])
def test_cards_are_dealt_evenly_and_a_remainder_is_set_aside(players, bombs, flips):
    table = Table(players, bombs=bombs).finish()
    assert table.hooks["length"](table.state, table.rules) == flips
    assert table.state.deck.size == 55 + bombs - flips


def test_seat_one_starts_and_a_duel_never_changes_the_order():
    flippers = [line.split()[1] for line in Table(3).finish().lines if " flips " in line]
    assert flippers == ["1", "2", "3"] * 20


def test_a_picture_covers_the_players_own_pile_and_a_covered_card_starts_no_duel():
    assert Table(2).flip(RED, BLUE, GREEN, RED).piles == [[RED, GREEN], [BLUE, RED]]


@pytest.mark.parametrize("special", [BOMB, COLOUR_CARD + GREEN])
def test_a_special_card_uses_the_turn_and_leaves_the_pile_as_it_was(special):
    table = Table(2).flip(RED, BLUE, special)
    assert (table.piles, table.turn) == ([[RED], [BLUE]], 1)


def test_the_first_right_answer_takes_both_cards():
    table = ranked(2, 1).flip(RED, RED)
    assert (table.scores, table.piles) == ([0, 2], [[], []])


def test_only_the_owners_of_the_matching_cards_duel():
    assert ranked(2, 0.5, 4).flip(RED, BLUE, RED).scores == [2, 0, 0]


def test_a_wrong_answer_gives_the_cards_to_the_opponent():
    table = ranked(2, 1, error_rate=[0, ALWAYS_WRONG]).flip(RED, RED)
    assert (table.scores, table.row.wrong_answers) == ([2, 0], 1)


def test_a_duel_of_three_takes_all_three_top_cards():
    assert three_way_duel(0).scores == [0, 2 + 3, 0]


def test_a_wrong_answer_puts_its_player_out_of_that_duel():
    assert three_way_duel([0, ALWAYS_WRONG, 0]).scores == [2, 0, 3]


def test_the_last_one_left_takes_the_cards_without_answering():
    table = three_way_duel(ALWAYS_WRONG)
    assert (table.scores, table.row.wrong_answers) == ([2 + 3, 0, 0], 1 + 2)


def test_uncovered_cards_start_a_chain_whose_every_link_is_a_duel():
    row = ranked(1, 2).lay([GREEN, BLUE], [GREEN, BLUE, RED]).flip(RED, YELLOW, YELLOW).row
    assert (row.duels, row.chain_duels, row.longest_chain, row.chain_share) == (4, 2, 3, 0.5)


def test_of_two_matching_colours_either_may_go_first():
    tables = [Table(4, seed).lay([BLUE], [GREEN, RED], [BLUE], [GREEN]).flip(RED) for seed in range(100)]
    last = Counter(table.state.duel_colour for table in tables)
    assert last[BLUE] + last[GREEN] == 100
    assert abs(last[BLUE] - 50) < 4 * 5  # the standard deviation is 5


def test_the_rainbows_token_rules_every_colour_and_may_show_any_question():
    starts = [Table(2, seed).questions for seed in range(100)]
    assert all(len(set(questions)) == 1 for questions in starts)
    assert {questions[0] for questions in starts} == set(range(10))


def test_the_tokens_faces_are_all_different():
    assert sorted(Table(2).finish().state.faces) == list(range(len(QUESTIONS)))


def test_a_colour_card_scores_nothing_and_changes_its_own_colours_question_at_once():
    table = Table(2)
    before = table.questions
    after = table.flip(COLOUR_CARD + BLUE).questions
    assert [old != new for old, new in zip(before, after, strict=True)] == [False, True, False, False, False]
    assert (table.scores, table.row.rule_changes) == ([0, 0], 1)


@pytest.mark.parametrize("colours", [2, 5])
def test_the_last_colour_card_takes_the_rainbows_token(colours):
    table = Table(2, colours=colours)
    rainbow = table.questions[0]
    table.flip(*range(COLOUR_CARD, COLOUR_CARD + colours))
    assert table.questions[-1] == rainbow
    assert len(set(table.questions)) == colours
    assert table.row.rule_changes == colours - 1


def test_a_bomb_turns_a_token_over_and_a_second_turns_it_back():
    table = Table(2)
    front = table.questions
    back = table.flip(BOMB).questions
    assert back == [back[0]] * 5 != front
    assert table.flip(BOMB).questions == front


@pytest.mark.parametrize(("placed", "tokens"), [(1, [(0,), (1, 2)]), (3, [(0,), (1,), (2,)])])
def test_a_bomb_flips_any_one_token_that_is_in_play(placed, tokens):
    changed = set()
    for seed in range(40):
        table = Table(2, seed, colours=3).flip(*range(COLOUR_CARD, COLOUR_CARD + placed))
        before, after = table.questions, table.flip(BOMB).questions
        changed.add(tuple(colour for colour in range(3) if before[colour] != after[colour]))
    assert changed == set(tokens)


@pytest.mark.parametrize("points", [0, 1])
def test_a_bomb_scores_bomb_points_for_its_drawer(points):
    table = Table(2, bomb_points=points).flip(RED, BOMB)
    assert table.scores == [0, points]
    assert table.row.bombs_decided == bool(points)


def test_a_head_start_is_added_to_that_seats_score():
    assert Table(3, head_start=[0, 7, 0]).scores == [0, 7, 0]


def test_the_last_flips_duels_are_played_out_and_cards_still_in_play_score_nothing():
    table = ranked(1, 2).lay([GREEN, BLUE, RED], [BLUE])
    table.state.flips, table.state.flipper = 59, 0
    table.state.deck.size = 0
    table.state.deck.add(RED)
    assert (table.finish().scores, table.row.cards_left) == ([4, 0], 1)


def test_the_flippers_edge_holds_in_the_first_duel_only():
    table = ranked(1, 0.5, flipper_edge_ms=1000).lay([BLUE], [BLUE, RED]).flip(RED)
    assert (table.scores, list(table.state.won_in_chains)) == ([2, 2], [0, 2])
    assert table.row.chains_decided


def test_a_duel_is_switched_when_its_colours_last_duel_had_another_question():
    table = Table(2).flip(RED, RED, BOMB, BLUE, BLUE)
    assert table.row.switched_duels == 0
    assert table.flip(RED, RED, RED, RED).row.switched_duels == 1


def test_a_switched_duel_is_slower():
    usual, slower = (Table(2, switch_ms=ms).flip(RED, RED, BOMB, RED, RED).state.answer_ms for ms in (0, 300))
    assert list(slower - usual) == pytest.approx([300, 300])


def test_a_rhyme_takes_longer_than_a_colour():
    def time_for(question):
        table = Table(2)
        table.state.faces[0] = list(QUESTIONS).index(question)
        return table.flip(RED, RED).state.answer_ms[0]

    assert time_for("rhyme") > time_for("colour")


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.integers(2, 6), st.integers(2, 5), st.integers(4, 20), st.integers(0, 10), st.integers(0, 2**32))
def test_no_card_is_made_or_lost(players, colours, per_colour, bombs, seed):
    table = Table(players, seed, colours=colours, cards_per_colour=per_colour, bombs=bombs)
    state = table.state
    while table.turn != OVER:
        table.step()
        unflipped = [state.deck.count(card) for card in range(BOMB + 1)]
        assert sum(unflipped[:COLOUR_CARD]) + state.height.sum() + state.won.sum() == colours * per_colour
        assert sum(unflipped[COLOUR_CARD:BOMB]) + state.colour_cards == colours
        assert unflipped[BOMB] + state.bombs.sum() == bombs
    tops = [pile[-1] for pile in table.piles if pile]
    assert len(set(tops)) == len(tops)


def test_a_replay_accounts_for_a_head_start():
    table = Table(2, head_start=[3, 0])
    assert table.hooks["describe_state"](table.state, table.rules).splitlines()[1:3] == [
        "Seat 1: score 3 (with a head start of 3), showing nothing",
        "Seat 2: score 0, showing nothing",
    ]


def test_a_replay_tells_each_flip_and_duel():
    table = ranked(4, 0.5, 1.5, error_rate=[0, ALWAYS_WRONG, 0], colours=2).lay([BLUE], [BLUE, RED], [BLUE])
    table.state.faces[:] = range(10)
    assert table.flip(RED, BOMB, COLOUR_CARD + RED, COLOUR_CARD + BLUE, RED).lines == [
        "Seat 1 flips a red card",
        'Seats 1 and 2 duel over red on "colour"; seat 2 answers wrongly; seat 1 is left and takes 2 cards',
        'Chain: seats 1, 2 and 3 duel over blue on "colour"; seat 2 answers wrongly; '
        "seat 3 answers rightly and takes 3 cards",
        'Seat 2 flips a bomb; the question for red and blue becomes "first letter"',
        'Seat 3 flips the red Colour card; the question for red becomes "accessory"',
        'Seat 1 flips the blue Colour card, which takes the Rainbow\'s token; its question stays "first letter"',
        "Seat 2 flips a red card",
    ]
    assert table.hooks["describe_state"](table.state, table.rules).splitlines() == [
        'Questions: red "accessory", blue "first letter"',
        "Seat 1: score 2, showing nothing",
        "Seat 2: score 1, showing red",
        "Seat 3: score 3, showing nothing",
        "Flips to go: 22",
    ]


def test_a_seat_that_wins_ties_gains_those_and_no_other_games():
    shared, settled = (
        balance.simulate("big_bazar", players=3, games=500, rules={"wins_ties_2": wins})["win_2"]
        for wins in (False, True)
    )
    assert shared.between(0, 1, "neither").any()
    assert (settled == (shared > 0)).all()
