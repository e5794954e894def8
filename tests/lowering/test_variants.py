"""Rules that change a number in a table at the top of the file."""

import numpy as np
import pytest

from sims.engine.lowering.model.variants import renumbering
from tests.everyday.writing import script_of
from tests.lowering.twins import rows

TABLES = """
@dataclass(frozen=True)
class Card:
    name: str
    cost: int
CARDS = [Card("Imp", 1), Card("Ogre", 4)]
PRIZES = {"cup": 3, "urn": 5}
DICE = {"red": (1, 2, 3)}
"""
FOLLOWING = """
DECK = [card for card in CARDS for _ in range(2)]
BY_CARD = {card: 10 * card.cost for card in CARDS}
"""
BODY = """
card = yield sims.ask(0, DECK)
prize = yield sims.ask(1, list(PRIZES))
state.points[0] = BY_CARD[card] + card.cost + state.stock["Ogre"] + (Card("Ogre", 9) in BY_CARD)
state.points[1] = PRIZES[prize] + 100 * (yield sims.ask(1, DICE["red"]))
"""
STOCK = "stock: dict = field(default_factory=lambda: {card.name: 1000 * card.cost for card in CARDS})"


def shares_code(game, setting):
    return renumbering(game, game.for_rules(game.make_rules(2, setting)), 2) is not None


def test_other_numbers_are_played_by_the_same_code_and_leave_the_first_as_they_were():
    game = script_of(STOCK, BODY, top=TABLES + FOLLOWING)
    usual = rows(game)[0]
    for setting in {"CARDS.Ogre.cost": 9}, {"PRIZES.urn.value": 7, "DICE.red.value3": 6}:
        compiled, written = rows(game, **setting)
        assert shares_code(game, setting) and not np.array_equal(compiled, usual)
        np.testing.assert_array_equal(compiled, written)
    np.testing.assert_array_equal(rows(game)[0], usual)
    np.testing.assert_array_equal(*rows(game, **{"DICE.red.value3": 1}))  # two options become one


@pytest.mark.parametrize(
    "taken_for_granted",
    [
        "DEAREST = max(card.cost for card in CARDS)",
        "DECK = [card for card in CARDS for _ in range(card.cost)]",
        "def fee(cost=CARDS[1].cost):\n    return cost",
        "class Shop:\n    fee = CARDS[1].cost",
        "class Fee(Enum):\n    OGRE = CARDS[1].cost",
        "FEES = range(CARDS[1].cost)",
        "CHEAP = [card.cost < 5 for card in CARDS]",
        "from collections import defaultdict\ndef fees():\n    return defaultdict(lambda: CARDS[1].cost)",
    ],
)
def test_a_number_that_compiled_code_takes_for_granted_needs_code_of_its_own(taken_for_granted):
    game = script_of("", "yield sims.ask(0, [0, 1])", top=TABLES + taken_for_granted)
    assert not shares_code(game, {"CARDS.Ogre.cost": 9})
    assert shares_code(game, {"PRIZES.urn.value": 7}) == ("defaultdict" not in taken_for_granted)
