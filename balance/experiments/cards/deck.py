"""A game's cards: the rows of its sheet or table, the moves that take them, and who holds them."""

import dataclasses
import enum
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, get_origin

from balance.experiments.turns.labels import is_everyday, replayed
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims import PerSeat
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter
from sims.engine.pieces.options import head_of, move_of, parts_of
from sims.errors import BalanceError, unknown

PILOT_GAMES, PILOT_POSITIONS = 60, 800
_TAKING = re.compile(r"\b(buy|take|draft|pick|hire|recruit|gain|keep|build|purchase|acquire)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Deck:
    cells: Mapping[str, Mapping[str, Parameter]]  # by card, and then by column

    def column(self, wanted: object) -> str:
        """The column of numbers that goes by this name, however it is capitalised."""
        name = re.sub(r"\W+", "_", str(wanted).strip()).lower()
        return next((each for each in self.numbers if each.lower() == name), "")

    @property
    def numbers(self) -> list[str]:
        cells = [each for row in self.cells.values() for each in row.items()]
        return list(dict.fromkeys(column for column, cell in cells if cell.kind in (int, float) and not cell.choices))

    def cards_in(self, value: Any, depth: int = 0) -> Iterator[str]:
        """Those that a value names, however deep."""
        name = value.name if isinstance(value, enum.Enum) else value
        if isinstance(name, str):
            yield from [name] if name in self.cells else []
        elif isinstance(value, dict) and depth < 5:
            for key, count in value.items():
                yield from [*self.cards_in(key, depth + 1)] * (min(count, 99) if isinstance(count, int) else 1)
                yield from self.cards_in(count, depth + 1)
        elif depth < 5:
            yield from (card for part in parts_of(value) or () for card in self.cards_in(part, depth + 1))

    def held(self, game: Game, state: Any, seat: int) -> Counter[str]:
        names = [name for name, each in game.fields.items() if _is_per_seat(each.hint)]
        return Counter(self.cards_in([getattr(state, name)[seat] for name in names]))


def _is_per_seat(hint: Any) -> bool:
    inner = getattr(hint, "__origin__", None)  # what `Hidden` or `Private` wraps
    origins: list[object] = [get_origin(hint), get_origin(inner)]
    return PerSeat in origins


def _own_rule(game: Game, card: str, column: str) -> Parameter | None:
    """A rule that is named for one card's number, such as `tower_cost`, is what the game reads in its place."""
    name = re.sub(r"\W+", "_", card).lower()
    rules = (game.parameters.get(each) for each in (f"{name}_{column}", f"{column}_{name}"))
    return next((rule for rule in rules if rule and rule.kind in (int, float) and not rule.per_seat), None)


def decks_of(game: Game, price: str | None) -> list[Deck]:
    """The largest first; with `price`, only those that have that column."""
    tables: dict[str, dict[str, dict[str, Parameter]]] = defaultdict(lambda: defaultdict(dict))
    for each in game.parameters.values():
        if each.cell:
            table, column, _ = each.cell
            card = each.name[len(table) + 1 : -len(column) - 1]
            tables[table][card][column] = _own_rule(game, card, column) or each
    decks = sorted((Deck(dict(cells)) for cells in tables.values()), key=lambda deck: -len(deck.cells))
    if not decks:
        raise BalanceError(
            f"{game.name} has no cards to value. Give it a sheet with sims.Cards, or a table of named cards at the top "
            "of its file. move_values weighs the kinds of move in any game."
        )
    priced = [deck for deck in decks if price is None or deck.column(price)]
    if not priced:
        raise BalanceError(unknown("column of numbers", price, [name for deck in decks for name in deck.numbers]))
    return priced


@dataclass
class _Question:
    """One way in which cards come up as options, such as buying them or playing them."""

    moves: dict[int, str] = field(default_factory=dict)
    chosen: int = 0
    gained: int = 0  # the times that the chooser then had one more of the card


def _alike(about: str, option: Any, card: str, deck: Deck) -> dict[int, str]:
    """The same option for every other card, so that one that is rarely offered is known too."""
    if isinstance(option, str):
        return {move_of(about, name): name for name in deck.cells}
    if type(option) is tuple and card in option:
        return {move_of(about, tuple(name if part == card else part for part in option)): name for name in deck.cells}
    return {}


def _questions(run: Run, workers: Workers, deck: Deck) -> tuple[dict[str, _Question], bool]:
    """By their words; and whether the state shows who has a card."""
    questions, is_kept = defaultdict[str, _Question](_Question), False
    at_random = replace(run, bots=("random",) * run.players)
    games = (replayed(at_random if number % 2 else run, workers, number) for number in range(PILOT_GAMES))
    for position in islice((each for game in games for each in game), PILOT_POSITIONS):
        about = position.question[0]
        for move, option in position.options.items():
            if len(cards := set(deck.cards_in(option))) == 1:
                card, verbs = cards.pop(), [str(each) for each in head_of(option) if not any(deck.cards_in(each))]
                question = questions[" ".join([about, *verbs * (not dataclasses.is_dataclass(option))])]
                if move not in question.moves:
                    question.moves |= _alike(about, option, card, deck) | {move: card}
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


def offers_of(run: Run, workers: Workers, deck: Deck, is_priced: bool) -> Offers:
    """Playing a card that one holds is not taking it, unless nothing else is what its price pays for."""
    named = {
        kind: re.sub(rf"{_TAKING.pattern}:? ", "", name, flags=re.I) for kind, name in enumerate(run.game.move_kinds)
    }
    by_kind = {kind: name for kind, name in named.items() if name in deck.cells}
    if not is_everyday(run):
        return Offers(by_kind, by_kind=True)
    questions, is_kept = _questions(run, workers, deck)
    taking = [each for each in questions.values() if 2 * each.gained > each.chosen]
    taking = taking or [each for words, each in questions.items() if _TAKING.search(words)]
    if not taking and (is_priced or not is_kept):
        taking = sorted(questions.values(), key=lambda each: each.gained)[-1:]
    cards = {move: card for each in taking for move, card in each.moves.items()}
    return Offers(cards) if cards else Offers(by_kind, by_kind=True)
