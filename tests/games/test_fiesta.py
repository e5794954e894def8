"""Fiesta's rules, played step by step with the answers set by hand."""

import pytest

from sims import OVER
from sims.engine.contract.loading import load_game
from sims.engine.memory import plain
from sims.engine.pieces.rng import RNG
from sims.errors import BalanceError
from sims.games.fiesta.chain import mean_drift, writer_of
from sims.games.fiesta.state import CHECKING, WRONG_CARD


class Table:
    def __init__(self, players, seed=0, **setting):
        self.game = load_game("fiesta")
        self.hooks = self.game.hooks
        self.rules = self.game.make_rules(players, setting)
        self.state = plain.new(self.game.state_layout, players)
        self.rng = plain.new(RNG)
        self.rng._counter = seed
        self.lines = []
        self.hooks["setup"](self.state, self.rules, self.rng)

    def step(self):
        before = plain.snapshot(self.state)
        self.hooks["play"](self.state, self.rules, 0, self.rng)
        self.lines.append(self.hooks["describe_move"](before, self.state, self.rules, 0))

    def deduce(self):
        while self.state.phase != CHECKING:
            self.step()
        return self

    def finish(self):
        while self.hooks["turn"](self.state, self.rules) != OVER:
            self.step()
        self.row = plain.new(self.game.row_layout, self.rules.players)
        self.hooks["columns"](self.state, self.rules, self.row)
        return self


def scored(*right_answers, **setting):
    """A finished game in which each skull had the given number of right answers."""
    table = Table(len(right_answers), model="independent", **setting).deduce()
    for skull, right in enumerate(right_answers):
        table.state.answer[:, skull] = WRONG_CARD
        table.state.answer[:right, skull] = skull
    return table.finish()


@pytest.mark.parametrize(("players", "bones"), [(4, 0), (5, 1), (6, 2), (7, 3), (8, 4)])
def test_printed_bones_follow_the_player_count(players, bones):
    assert Table(players).rules.golden_bones == bones


def test_with_six_players_five_right_answers_find_a_game_and_four_do_not():
    assert scored(5, 5, 5, 5, 5, 5, golden_bones=0).row.all_found
    assert scored(5, 5, 5, 5, 5, 4, golden_bones=0).row.found == 5


def test_with_six_players_three_right_answers_take_two_bones():
    table = scored(3, 5, 5, 5, 5, 5)
    assert (table.row.all_found, table.row.bones_spent) == (True, 2)
    assert table.lines[-1] == "The table spends 2 golden bones to close skull 1"


@pytest.mark.parametrize(("misses", "found"), [(0, 1), (1, 2), (2, 3), (4, 5)])
def test_a_skull_is_found_with_up_to_the_misses_allowed(misses, found):
    table = scored(6, 5, 4, 3, 2, 0, misses_allowed=misses, golden_bones=0)
    assert sum("the game is found" in line for line in table.lines) == found


def test_only_a_unanimous_skull_earns_a_bone():
    assert scored(4, 4, 3, 3).row.bones_won == 2


def test_bone_misses_allowed_lets_an_imperfect_skull_earn_a_bone():
    assert scored(4, 3, 2, 2, bone_misses_allowed=1, misses_allowed=2).row.bones_won == 2


def test_a_bone_earned_on_the_last_skull_closes_the_first():
    assert scored(2, 3, 3, 4).row.all_found


def test_bones_go_to_the_skulls_that_need_fewest_first():
    table = scored(3, 4, 4, 5, 5, 5)
    assert list(table.state.missing) == [2, 0, 0, 0, 0, 0]


def test_no_bone_is_spent_on_a_skull_that_cannot_be_closed():
    row = scored(2, 4, 5, 5, 5, 5).row
    assert (row.found, row.bones_spent) == (5, 1)


def test_a_skull_closed_with_bones_earns_none():
    assert scored(2, 2, 2, 2, golden_bones=24).row.bones_won == 0


def test_shares_count_skulls_after_bones_and_answers_before():
    row = scored(4, 2, 1, 3).row
    assert (row.found, row.found_share, row.all_found, row.right_share) == (3, 0.75, False, 10 / 16)


@pytest.mark.parametrize("model", ["chain", "independent"])
def test_length_is_the_number_of_words(model):
    table = Table(6, words=5, model=model).finish()
    assert table.hooks["length"](table.state, table.rules) == 5


@pytest.mark.parametrize(("players", "writers"), [(4, [3, 0, 1, 2]), (8, [7, 0, 1, 2])])
def test_a_skull_starts_with_its_owner_and_passes_left(players, writers):
    rules = Table(players).rules
    assert [writer_of(rules, players - 1, word) for word in range(rules.words)] == writers


@pytest.mark.parametrize("level", range(4))
def test_the_level_is_how_many_of_the_first_words_are_constrained(level):
    table = Table(4, level=level)
    constrained = [mean_drift(table.state, table.rules, 0, word) > table.rules.drift for word in range(4)]
    assert constrained == [word < level for word in range(4)]


def test_constraints_are_drawn_without_repeats_and_have_their_own_difficulties():
    orders = set()
    for seed in range(60):
        table = Table(4, seed, level=3, letter_drift=2, box_drift=3, rhyme_drift=4)
        orders.add(tuple(round(mean_drift(table.state, table.rules, 0, word) / table.rules.drift) for word in range(3)))
    assert len(orders) == 6
    assert all(sorted(order) == [2, 3, 4] for order in orders)


def test_the_first_seats_are_the_novices_and_ignore_constraints():
    table = Table(4, level=1, novices=2)
    free = [mean_drift(table.state, table.rules, seat, 0) == table.rules.drift for seat in range(4)]
    assert free == [True, True, False, False]


@pytest.mark.parametrize(("players", "cards"), [(4, 8), (6, 12), (8, 8)])
def test_a_player_gives_each_skull_a_different_card_and_always_uses_their_own(players, cards):
    used = set()
    for seed in range(8):
        state = Table(players, seed, cards_shown=cards, accuracy=0.3).deduce().state
        for seat, answers in enumerate(state.answer[:, :players]):
            assert len(set(answers)) == players
            assert seat in list(answers)
            used |= set(answers)
    assert used == set(range(cards))  # decoys included


def test_an_owner_who_recognises_their_skull_is_right_even_among_unknown_games():
    answer = Table(8, accuracy=0.2, losing_track=0, unknown_games=1, hunch=0).deduce().state.answer
    assert [answer[seat, seat] for seat in range(8)] == list(range(8))


@pytest.mark.parametrize(
    ("players", "setting", "message"),
    [
        (6, {"level": 3, "words": 2}, "level is 3, but words is 2"),
        (6, {"bone_misses_allowed": 2}, "bone_misses_allowed is 2, above misses_allowed at 1"),
        (4, {"misses_allowed": 4}, "misses_allowed is 4.* 3 at most"),
        (6, {"cards_shown": 5}, "cards_shown is 5.* 6 or more"),
        (4, {"words": 5}, "words is 5.* 4 at most"),
        (4, {"novices": 5}, "novices is 5, but there are only 4"),
        (6, {"accuracy": 1}, r"accuracy is 1, but the chain model reaches only 0\.\d+ to 0\.\d+"),
    ],
)
def test_rules_that_cannot_make_a_game_are_refused(players, setting, message):
    with pytest.raises(BalanceError, match=message):
        Table(players, **setting)


def test_rules_at_the_edge_of_each_conflict_are_played():
    edges = {"level": 3, "words": 3, "novices": 4, "cards_shown": 4, "misses_allowed": 2, "bone_misses_allowed": 2}
    assert Table(4, **edges).finish().state.checked == 4
    assert Table(4, misses_allowed=3, model="independent", accuracy=1).finish().row.right_share == 1


def test_a_replay_tells_each_step():
    table = scored(4, 2, 0, 3, words=2, level=1, novices=1)
    assert table.lines[0].startswith("Word 1: everyone writes a word for their own game; the new word must ")
    assert table.lines[0].endswith(" (seat 1 excused)")
    assert table.lines[1:] == [
        "Word 2: everyone writes a word for the one that they erase",
        "Everyone matches the 4 skulls to the 8 cards shown",
        "Skull 1 is opened: 4 of 4 right; the game is found and earns a golden bone",
        "Skull 2 is opened: 2 of 4 right (seats 3 and 4 missed); it stays open, 1 answer short",
        "Skull 3 is opened: 0 of 4 right; it stays open, 3 answers short",
        "Skull 4 is opened: 3 of 4 right (seat 4 missed); the game is found",
        "The table spends 1 golden bone to close skull 2",
    ]
    assert table.hooks["describe_state"](table.state, table.rules).splitlines()[1:] == [
        "Skull 2: found",
        "Skull 3: open, 3 answers short",
        "Skull 4: found",
        "3 of 4 games found, 0 golden bones in hand",
    ]
