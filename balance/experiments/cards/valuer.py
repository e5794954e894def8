"""Plays the rounds of trials at one player count."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from balance.experiments.cards.deck import Deck
from balance.experiments.cards.offers import PILOT_POSITIONS, Offers, offers_of
from balance.experiments.cards.pricing import Prices
from balance.experiments.cards.trials import Trial, dealing_trials, taking_trials
from balance.experiments.sensitivity import under
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.learning.learn import learned_bot
from balance.learning.matches import cost_of, table_of
from balance.runs.spec import Run

LEARNING = 0.6  # of a round
MOST_TRIALS = 20_000
EVALUATIONS = 40  # a move, for a bot that looks ahead: the trials need many games more than deep ones
SECONDS_A_DEAL = 4e-4  # in plain Python
ROUND_APART = 2**36  # in game numbers, so that each round plays fresh games


@dataclass
class Valuer:
    """If it `learns`, its bot trains on before each round; before the first only if there is no bot yet."""

    run: Run
    deck: Deck
    column: str  # of the prices, if there are any
    budget: Budget  # of the next round
    learns: bool
    bot: LearnedBot | None
    fewest_trials: int
    games: int | None = None  # for each card, where the budget isn't to say
    is_priced: bool = False
    checks_every_price: bool = True  # to see that the game reads it; or else only those of cards that stand out
    positions: int = PILOT_POSITIONS
    names: list[str] = field(default_factory=list)  # of the cards to try
    offers: Offers = field(init=False)
    rounds: int = 0

    def seated(self, run: Run) -> Run:
        if self.bot is None or run.players not in self.bot.brains:
            return run
        return table_of(run, LearnedBot.of(run.game, {run.players: self.bot.brains[run.players].hasty(EVALUATIONS)}))

    def _train(self, run: Run) -> None:
        self.bot = learned_bot([table_of(run, "random")], self.budget.part(LEARNING), self.bot, explained=False)

    def look(self) -> None:
        """Before the first round: find out how cards are come by."""
        if self.learns and self.bot is None:
            self._train(self.run)
        self.run = self.seated(replace(self.run, feel=False))
        self.offers = offers_of(self.run, self.budget.workers, self.deck, self.is_priced, self.positions)
        offered = set(self.offers.cards.values())
        can_deal = self.run.game.everyday and self.run.has_rivals
        self.names = [name for name in self.deck.cells if name in offered or (can_deal and not offered)]

    @property
    def are_dealt(self) -> bool:
        return not self.offers.cards

    def trials(self, prices: Prices) -> Mapping[str, Trial]:
        """None at all, if the game refuses these prices."""
        run = under(self.run, {self.deck.cells[name][self.column].name: price for name, price in prices.items()})
        if run is None:
            return {}
        if self.rounds and self.learns:
            self._train(run)
        run, budget = self.seated(run), self.budget.part(1 - LEARNING * self.learns)
        if self.rounds and not self.offers.by_name:
            self.offers = offers_of(run, budget.workers, self.deck, self.is_priced, self.positions)
        a_trial = cost_of(run, budget) + SECONDS_A_DEAL if self.are_dealt else cost_of(run, budget) * len(self.names)
        games = self.games or int(min(max(budget.seconds / a_trial, self.fewest_trials), MOST_TRIALS))
        run = replace(run, games=games, first=self.run.first + self.rounds * ROUND_APART)
        self.rounds += 1
        if self.are_dealt:
            return dealing_trials(run, self.deck, self.names, budget)
        return taking_trials(run, self.offers, self.names, budget)
