"""The costing table as data: each card's worth, verdict and fair price."""

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Literal

from balance.experiments.cards.deck import Deck, decks_of, has_cards
from balance.experiments.cards.offers import offers_of
from balance.experiments.cards.pairs import strong_pairs
from balance.experiments.cards.price_rules import price_rules
from balance.experiments.cards.pricing import FEWEST_CARDS, Search, fair_prices, standings
from balance.experiments.cards.sample import sample_of
from balance.experiments.cards.trials import Trial
from balance.experiments.cards.valuer import Valuer
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.learning.matches import cost_of, table_of
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.moments import Moments

Verdict = Literal["ordinary", "strong", "weak", "too cheap", "too dear", "undecided", "never offered", "never dealt"]
# Where the budget is fixed:
TRIALS_TO_VALUE, TRIALS_TO_PRICE, CARDS_TO_PRICE = 160, 400, 20
ROUNDS_WITHIN_BUDGET = 4
SECONDS_A_CARD = 0.03  # apart from its trials
SECONDS_TO_TRAIN_ON = 2.0  # a round with less can't teach a bot anything
POSITIONS_A_SECOND = 100  # of the budget, for the look at how cards are come by


@dataclass(frozen=True)
class CardValue:
    name: str
    taken: float
    worth: Interval
    above: float  # an ordinary card of its price, in points; NaN if that isn't known
    verdict: Verdict
    price: float
    fair_price: float

    @property
    def is_strong(self) -> bool:
        return self.verdict in ("strong", "too cheap")

    @property
    def stands_out(self) -> bool:
        return self.is_strong or self.verdict in ("weak", "too dear")


@dataclass(frozen=True)
class CardTable:
    run: Run
    deck: Deck  # with the rules that the game really reads for the prices
    column: str  # of the prices, if there are any
    cards: list[CardValue]  # the most valuable first; none if they were too slow to play
    pairs: list[tuple[str, str]]
    are_dealt: bool
    is_priced: bool
    adapted: bool  # whether the bots trained on at each new price
    unread: list[str]  # the cards whose price the game takes from somewhere else
    left_out: int
    kinds: Mapping[str, int]  # of move, that take each card

    @property
    def outliers(self) -> list[CardValue]:
        """The furthest first."""
        return sorted((card for card in self.cards if card.stands_out), key=lambda card: -abs(card.above))


def deck_in_play(run: Run, decks: list[Deck], workers: Workers, is_priced: bool) -> Deck:
    """Of several tables, the largest whose rows are offered as choices."""
    run = table_of(run, "random")
    return next((deck for deck in decks if len(decks) == 1 or offers_of(run, workers, deck, is_priced).cards), decks[0])


def usual_price(deck: Deck) -> str:
    return deck.column("cost") or deck.column("price")


def _judged(search: Search, price: float, is_priced: bool) -> tuple[Verdict, float]:
    fair = search.best if search.is_bracketed and is_priced else math.nan
    if abs(search.best - price) <= search.coin * 1.001:
        if search.is_bracketed:
            return "ordinary", fair
        if search.best in search.blended_in:  # so near the line that luck put it now on one side, now on the other
            return "ordinary", search.best if is_priced else math.nan
    if search.best > price if search.best != price else search.tried[price] > 0:
        return "too cheap" if is_priced else "strong", fair
    return "too dear" if is_priced else "weak", fair


def _find_prices(valuer: Valuer, trials: Mapping[str, Trial]) -> list[str]:
    """Puts the rules that the game reads into the valuer's deck. Gives the cards for which there is none."""
    if valuer.are_dealt:
        valuer.column = ""
    column, cells = valuer.column, valuer.deck.cells
    names = [name for name in trials if column in cells[name]]
    if not valuer.checks_every_price:
        found = standings(trials, valuer.deck.values(valuer.run, column))
        suspects = [name for name in names if name in found and found[name].stands_out]
        names = list(dict.fromkeys([*suspects, *names[:FEWEST_CARDS]]))
    rules = price_rules(valuer.run, valuer.deck, column, names, valuer.budget.workers) if names else {}
    if not any(rules.values()) and not valuer.is_priced:  # a column that is only called so
        valuer.column = ""
        return []
    valuer.deck = valuer.deck.with_cells(column, rules)
    return [name for name, rule in rules.items() if rule is None]


def valued(valuer: Valuer, rounds: int, later: Budget, learns: bool, left_out: Set[str] = frozenset()) -> CardTable:
    """After `look`. Cards that stand out are tried at other prices, for so many `rounds` that each cost `later`."""
    trials = valuer.trials({}) if valuer.names else {}
    unread = _find_prices(valuer, trials)
    deck, column, is_priced = valuer.deck, valuer.column, valuer.is_priced and bool(valuer.column)
    prices = {name: price for name, price in deck.values(valuer.run, column).items() if name not in left_out}
    valuer.names = [name for name in valuer.names if name not in unread]
    valuer.budget, valuer.learns = later, learns
    compared = {name: trial for name, trial in trials.items() if name not in unread}
    found, cells = standings(compared, prices), {name: deck.cells[name][column] for name in prices}
    offered = {name: price for name, price in prices.items() if name in valuer.names}
    searches = fair_prices(cells, offered, compared, valuer.trials, rounds) if offered else {}
    cards = []
    for name in (name for name in deck.cells if name not in left_out):
        trial, price = trials.get(name, Trial(Moments(), Moments())), prices.get(name, math.nan)
        verdict: Verdict = "undecided" if name in trials else "never dealt" if valuer.are_dealt else "never offered"
        above, fair = -math.inf if name in searches else math.nan, math.nan
        if standing := found.get(name):
            above, verdict = standing.above, "ordinary"
            if standing.stands_out:
                verdict = "strong" if above > 0 else "weak"
            elif is_priced:
                fair = price
        if name in searches and (is_priced or standing):
            verdict, fair = _judged(searches[name], price, is_priced)
        cards.append(CardValue(name, trial.taken, intervals.mean(trial.gain, len(trials)), above, verdict, price, fair))
    cards.sort(key=lambda card: -card.worth.estimate if card.worth.games else math.inf)
    facts = valuer.are_dealt, is_priced, learns, unread, len(left_out), valuer.offers.kinds
    return CardTable(valuer.run, deck, column, cards, strong_pairs(trials), *facts)


def _affordable(cards: int, a_trial: float, is_priced: bool, seconds: float) -> int:
    """All of them, if only roughly; or else as many as can be judged well."""
    if cards * (SECONDS_A_CARD + a_trial * TRIALS_TO_VALUE) <= seconds:
        return cards
    count = int(seconds / (SECONDS_A_CARD + a_trial * (TRIALS_TO_PRICE if is_priced else TRIALS_TO_VALUE)))
    return count if count >= FEWEST_CARDS else 0


def card_table(run: Run, budget: Budget, bot: LearnedBot | None = None) -> CardTable | None:
    """What the budget allows: fewer cards where they are many, and prices if there is time.

    None unless the game has cards that are taken or dealt.
    """
    if not has_cards(run.game):
        return None
    deck = deck_in_play(run, decks_of(run.game, None), budget.workers, False)
    valuer = Valuer(run, deck, usual_price(deck), budget, False, bot, TRIALS_TO_VALUE // 2, checks_every_price=False)
    valuer.positions = min(valuer.positions, max(int(POSITIONS_A_SECOND * budget.seconds), 150))
    valuer.look()
    if not valuer.names:
        return None
    a_game, every = cost_of(valuer.run, budget), valuer.names
    can_price = budget.seconds / 3 >= a_game * TRIALS_TO_PRICE * min(len(every), CARDS_TO_PRICE)
    has_prices = bool(valuer.column) and not valuer.are_dealt
    first, rounds = (1 / 3, ROUNDS_WITHIN_BUDGET) if has_prices and can_price else (3 / 4 if has_prices else 1, 1)
    count = _affordable(len(every), a_game / first * (not valuer.are_dealt), rounds > 1, budget.seconds)
    valuer.names, valuer.budget = sample_of(run, deck, every, valuer.column, count), budget.part(first)
    valuer.is_priced, later = rounds > 1, budget.part((1 - first) / rounds)
    left_out = frozenset(every if count else deck.cells) - set(valuer.names)
    learns = bot is not None and rounds > 1 and later.seconds >= SECONDS_TO_TRAIN_ON
    table = valued(valuer, rounds, later, learns, left_out)
    return None if count and not any(card.worth.games for card in table.cards) else table
