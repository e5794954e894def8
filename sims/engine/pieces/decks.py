"""Decks with a discard pile, and hands. A card is a whole number from 0 up."""

from typing import Any

from sims.engine.memory.layout import Field, Layout
from sims.engine.pieces.rng import Rng

NO_CARD = -1
_NOT_A_CARD = "-1 is sims.NO_CARD, which an empty deck gives. Test for it first, and number your cards from 0."


class Deck:
    """A face-down, shuffled deck and its discard pile.

    The top card is decided only when it is drawn, so there is no order for a bot to see.

    Attributes
    ----------
    size : int
        Cards left to draw.
    discarded : int
        Cards in the discard pile.
    reshuffles : int
        How often the discard pile has become the deck.
    """

    size: int
    discarded: int
    reshuffles: int
    _under: int  # the first cards of `_cards` were put under the deck, the newest first
    _cards: Any
    _discards: Any

    def __len__(self) -> int:
        """Its `size`, so that a deck is true while there is a card to draw without a reshuffle."""
        return self.size

    def add(self, card: int, copies: int = 1) -> None:
        """Shuffle `copies` of `card` into the deck."""
        if card == NO_CARD:
            raise ValueError(_NOT_A_CARD)
        if self.size + self.discarded + copies > len(self._cards):
            raise OverflowError("The deck is full. Declare a larger one with sims.deck(capacity).")
        for _ in range(copies):
            self._cards[self.size] = card
            self.size += 1

    def put_under(self, card: int) -> None:
        """Put `card` at the bottom, where it stays until all above it are drawn."""
        self.add(card)
        self._cards[self.size - 1] = self._cards[self._under]
        for place in range(self._under, 0, -1):
            self._cards[place] = self._cards[place - 1]
        self._cards[0] = card
        self._under += 1

    def discard(self, card: int) -> None:
        """Put `card` on the discard pile."""
        if card == NO_CARD:
            raise ValueError(_NOT_A_CARD)
        self._discards[self.discarded] = card
        self.discarded += 1

    def reshuffle(self) -> None:
        """Shuffle the discard pile and the deck together."""
        for place in range(self.discarded):
            self._cards[self.size + place] = self._discards[place]
        self.size += self.discarded
        self.discarded = 0
        self._under = 0
        self.reshuffles += 1

    def draw(self, rng: Rng) -> int:
        """Take the top card. An empty deck is first remade from the discards; with none, this gives `NO_CARD`."""
        if self.size == 0:
            if self.discarded == 0:
                return NO_CARD
            self.reshuffle()
        last, under = self.size - 1, self._under
        if last < under:
            self._under = place = last
        else:
            place = under + rng.below(last + 1 - under)
        card: int = self._cards[place]
        self._cards[place] = self._cards[last]
        self.size = last
        return card

    def deal(self, hand: Any, count: int, rng: Rng) -> int:
        """Draw up to `count` cards into `hand`, a row that counts each kind of card. Gives how many were drawn."""
        for drawn in range(count):
            card = self.draw(rng)
            if card == NO_CARD:
                return drawn
            hand[card] += 1
        return max(count, 0)

    def empty_into(self, hand: Any) -> None:
        """Move every card left to draw into `hand`, a row that counts each kind of card. The discards stay."""
        for place in range(self.size):
            hand[self._cards[place]] += 1
        self.size = self._under = 0

    def count(self, card: int) -> int:
        """How many of `card` are left to draw."""
        return int((self._cards[: self.size] == card).sum())

    def count_discarded(self, card: int) -> int:
        """How many of `card` are in the discard pile."""
        return int((self._discards[: self.discarded] == card).sum())


def deck_layout(capacity: int) -> Layout:
    counters = [Field(name, int) for name in ("size", "discarded", "reshuffles", "_under")]
    piles = [Field(name, int, (capacity,)) for name in ("_cards", "_discards")]
    return Layout("Deck", (*counters, *piles), methods=Deck)


def random_card(hand: Any, rng: Rng) -> int:
    """A card picked blind from `hand`, a row that counts each kind of card, or `NO_CARD`. The hand is unchanged."""
    held = 0
    for copies in hand:
        held += copies
    if held > 0:
        place = rng.below(held)
        for card in range(len(hand)):
            place -= hand[card]
            if place < 0:
                return card
    return NO_CARD
