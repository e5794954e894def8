"""The moves that take a card, found by watching a few games."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from balance.experiments.cards.deck import Deck
from balance.experiments.turns.labels import is_everyday, replayed
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims.engine.pieces.options import head_of, kind_of, move_of

PILOT_GAMES, PILOT_POSITIONS = 60, 800
_TAKING = re.compile(r"\b(buy|take|draft|pick|hire|recruit|gain|keep|build|purchase|acquire)\b", re.IGNORECASE)


@dataclass
class _Question:
    """One way in which cards come up as options, such as buying them or playing them."""

    moves: dict[int, str] = field(default_factory=dict)
    chosen: int = 0
    gained: int = 0  # the times that the chooser then had one more of the card
    by_name: bool = True  # or else an option holds the card's numbers, and is another move once they change


def _alike(about: str, option: Any, card: str, deck: Deck) -> dict[int, str]:
    """The same option for every other card, so that one that is rarely offered is known too."""
    if isinstance(option, str):
        return {move_of(about, name): name for name in deck.cells}
    if type(option) is tuple and card in option:
        return {move_of(about, tuple(name if part == card else part for part in option)): name for name in deck.cells}
    return {}


def _questions(run: Run, workers: Workers, deck: Deck, positions: int) -> tuple[dict[str, _Question], bool]:
    """By their words; and whether the state shows who has a card."""
    questions, is_kept = defaultdict[str, _Question](_Question), False
    at_random = replace(run, bots=("random",) * run.players)
    games = (replayed(at_random if number % 2 else run, workers, number) for number in range(PILOT_GAMES))
    for position in islice((each for game in games for each in game), positions):
        about = position.question[0]
        for move, option in position.options.items():
            if len(cards := set(deck.cards_in(option))) == 1:
                card, verbs = cards.pop(), [str(each) for each in head_of(option) if not any(deck.cards_in(each))]
                question = questions[" ".join([about, *verbs * (not dataclasses.is_dataclass(option))])]
                if move not in question.moves:
                    alike = _alike(about, option, card, deck)
                    question.moves |= alike | {move: card}
                    question.by_name = question.by_name and bool(alike)
                if question.chosen < 20:
                    before, after = (
                        deck.held(run.game, at.state, position.mover) for at in (position, position.after(move))
                    )
                    question.chosen, question.gained = (
                        question.chosen + 1,
                        question.gained + (after[card] > before[card]),
                    )
                    is_kept = is_kept or bool(before or after)
    return questions, is_kept


@dataclass(frozen=True)
class Offers:
    """The moves that take each card; or, if `by_kind`, the kinds of move."""

    cards: Mapping[int, str]
    by_kind: bool = False
    by_name: bool = True

    @property
    def kinds(self) -> dict[str, int]:
        """For each card that has a kind of move to itself, so that a seat can be kept from taking it."""
        pairs = {(card, key if self.by_kind else kind_of(key)) for key, card in self.cards.items()}
        cards, kinds = Counter(card for card, _ in pairs), Counter(kind for _, kind in pairs)
        return {card: kind for card, kind in pairs if cards[card] == kinds[kind] == 1}


def offers_of(run: Run, workers: Workers, deck: Deck, is_priced: bool, positions: int = PILOT_POSITIONS) -> Offers:
    """Playing a card that one holds is not taking it, unless nothing else is what its price pays for."""
    named = {
        kind: re.sub(rf"{_TAKING.pattern}:? ", "", name, flags=re.I) for kind, name in enumerate(run.game.move_kinds)
    }
    by_kind = {kind: name for kind, name in named.items() if name in deck.cells}
    if not is_everyday(run):
        return Offers(by_kind, by_kind=True)
    questions, is_kept = _questions(run, workers, deck, positions)
    taking = [each for each in questions.values() if 2 * each.gained > each.chosen]
    taking = taking or [each for words, each in questions.items() if _TAKING.search(words)]
    if not taking and (is_priced or not is_kept):
        taking = sorted(questions.values(), key=lambda each: each.gained)[-1:]
    cards = {move: card for each in taking for move, card in each.moves.items()}
    return Offers(cards, by_name=all(each.by_name for each in taking)) if cards else Offers(by_kind, by_kind=True)
