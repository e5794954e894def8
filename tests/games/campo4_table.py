"""Campo 4 positions for tests: arranged by hand, or reached by play."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from sims.engine.contract.loading import load_game
from sims.engine.kernel.records import new_moves
from sims.engine.memory import plain
from sims.engine.runtime.jobs import stream
from sims.games import campo4
from sims.games.campo4.cards import FORWARD, KINDS, bundle_of
from sims.games.campo4.notation import CANCEL, STEAL, discarding
from sims.games.campo4.sets import COLOURS, ball_at, only
from sims.games.campo4.table import gain_ball, turn_part

GAME = load_game("campo4")


def steal(victim: int, colour: int) -> int:
    return STEAL + ball_at(victim, colour)


def cancel(holder: int, colour: int) -> int:
    return CANCEL + ball_at(holder, colour)


def discard(*cards: int) -> int:
    return discarding(sum(bundle_of(card, 1) for card in cards))


@contextlib.contextmanager
def spread_out(deck: Any, kinds: int) -> Iterator[list[int]]:
    """A deck's cards as counts, which may be changed."""
    counts = [0] * kinds
    deck.empty_into(counts)
    yield counts
    assert min(counts) >= 0, "The position takes more cards than the deck has."
    for card, copies in enumerate(counts):
        deck.add(card, copies)


class Table:
    """A game just dealt. If `hands` are given, the first seats hold those, and the others hold forwards."""

    def __init__(self, *hands: Sequence[int], players: int = 3, seed: int = 0, **setting: Any) -> None:
        self.rules = GAME.make_rules(players, setting)
        self.state = state = plain.new(GAME.state_layout, players)
        self.rng = stream(seed, 0)
        campo4.setup(state, self.rules, self.rng)
        if hands:
            with spread_out(state.deck, KINDS) as deck:
                for seat in range(players):
                    wanted = hands[seat] if seat < len(hands) else [FORWARD] * self.rules.hand_size
                    for card in range(KINDS):
                        deck[card] += state.hand[seat, card] - wanted.count(card)
                        state.hand[seat, card] = wanted.count(card)
                    state.empty_handed |= 0 if wanted else only(seat)

    def give(self, seat: int, *colours: int) -> "Table":
        with spread_out(self.state.ball_deck, COLOURS) as deck:
            for colour in colours:
                deck[colour] -= 1
                gain_ball(self.state, seat, colour)
        return self

    def build(self, *parts: int) -> "Table":
        for seat, count in enumerate(parts):
            for _ in range(count):
                turn_part(self.state, self.rules, seat)
        return self

    def stack(self, *cards: int) -> "Table":
        """Leave only `cards` in the game deck, to be drawn in that order."""
        self.state.deck.empty_into([0] * KINDS)
        for card in cards:
            self.state.deck.put_under(card)
        return self

    def play(self, *moves: int) -> "Table":
        for move in moves:
            assert self.turn >= 0 and move in self.legal, f"{move} is not among {self.legal}"
            campo4.play(self.state, self.rules, move, self.rng)
        return self

    def narrate(self, move: int) -> str:
        before = plain.snapshot(self.state)
        return campo4.describe_move(before, self.play(move).state, self.rules, move)

    def choice(self, bot: str, legal: Sequence[int] | None = None) -> int:
        if bot == "random":
            return campo4.random_move(self.state, self.rules, self.rng)
        return GAME.bots[bot](self.state, self.rules, legal or self.legal, self.rng)

    def walk(self, bot: str = "random") -> Iterator[int]:
        """Play to the end, pausing with each move before it is made."""
        while self.turn >= 0:
            move = self.choice(bot)
            yield move
            self.play(move)

    def hand(self, seat: int) -> list[int]:
        return [card for card in range(KINDS) for _ in range(self.state.hand[seat, card])]

    def balls(self, seat: int) -> list[int]:
        return [colour for colour in range(COLOURS) for _ in range(self.state.balls[seat, colour])]

    @property
    def turn(self) -> int:
        return campo4.turn(self.state, self.rules)

    @property
    def legal(self) -> list[int]:
        legal = new_moves()
        campo4.moves(self.state, self.rules, legal)
        return list(legal._items[: legal._count])

    @property
    def scores(self) -> list[float]:
        return [campo4.score(self.state, self.rules, seat) for seat in range(self.rules.players)]

    @property
    def winners(self) -> list[int]:
        ranks = [(score, campo4.tie_break(self.state, self.rules, seat)) for seat, score in enumerate(self.scores)]
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    @property
    def row(self) -> Any:
        row = plain.new(GAME.row_layout, self.rules.players)
        campo4.columns(self.state, self.rules, row)
        return row
