"""`card_values`: what each card is worth, and what it should cost."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.cards.deck import Deck, Offers, decks_of, offers_of
from balance.experiments.cards.pairs import strong_pairs
from balance.experiments.cards.pricing import FEWEST_CARDS, ROUNDS, Prices, Search, fair_prices, standings
from balance.experiments.cards.trials import Trial, dealing_trials, has_rivals, taking_trials
from balance.experiments.result_info import result_frame
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget, budget_of, seconds_of_effort
from balance.learning.learn import learned_bot
from balance.learning.matches import table_of
from balance.runs.cost import seconds_a_game
from balance.runs.limits import refuse_endless
from balance.runs.spec import Plan, Run, RunOptions
from balance.stats import intervals
from balance.stats.moments import Moments
from balance.text.wording import note, written
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.bots import registered
from sims.errors import BalanceError, listing, players_text

CARDS_AN_EFFORT = 20
MOST_PAIRS_NAMED = 5
LEARNING = 0.6  # of a round
FEWEST_TRIALS, MOST_TRIALS = 200, 20_000
EVALUATIONS = 40  # a move, for a bot that looks ahead: the trials need many games more than deep ones
ROUND_APART = 2**36  # in game numbers, so that each round plays fresh games


@dataclass
class Valuer:
    """Plays the rounds at one player count. A learned bot trains on before each."""

    plan: Plan
    players: int
    deck: Deck
    column: str
    budget: Budget  # of one round
    learns: bool
    bot: LearnedBot | None = None
    rounds: int = 0
    are_dealt: bool = False
    pairs: Sequence[tuple[str, str]] = ()

    def _seated(self, run: Run) -> Run:
        if self.learns and (self.rounds or self.bot is None):
            self.bot = learned_bot([table_of(run, "random")], self.budget.part(LEARNING), self.bot, explained=False)
        if self.bot is None or run.players not in self.bot.brains:
            return run
        return table_of(run, LearnedBot.of(run.game, {run.players: self.bot.brains[run.players].hasty(EVALUATIONS)}))

    def trials(self, prices: Prices) -> Mapping[str, Trial]:
        changes = {self.deck.cells[name][self.column].name: price for name, price in prices.items()}
        run = self._seated(replace(self.plan.changed(changes).run(self.players, games=1), feel=False))
        budget = self.budget.part(1 - LEARNING * self.learns)
        offers = offers_of(run, budget.workers, self.deck, bool(self.column))
        a_trial = seconds_a_game(run.game, run.rules, run.seated(budget.workers)) * max(
            len(set(offers.cards.values())), 1
        )
        games = self.plan.games or int(min(max(budget.seconds / a_trial, FEWEST_TRIALS), MOST_TRIALS))
        run = replace(run, games=games, first=self.rounds * ROUND_APART)
        self.rounds, self.are_dealt = self.rounds + 1, not offers.cards
        if offers.cards:
            refuse_endless(self.plan, [run] * len(self.deck.cells))
            return taking_trials(run, offers, budget)
        return dealing_trials(run, self.deck, budget) if run.game.everyday and has_rivals(run) else {}

    def values(self, column: str) -> dict[str, Any]:
        cells = {name: row[column] for name, row in self.deck.cells.items() if column in row}
        return {name: self.plan.rules.value(cell.name, self.players) for name, cell in cells.items()}


def _deck_in_play(plan: Plan, decks: list[Deck], budget: Budget, is_priced: bool) -> Deck:
    """Of several tables, the largest whose rows are offered as choices."""
    run = plan.with_bots("random").run(plan.players[0], games=1)
    offers = (offers_of(run, budget.workers, deck, is_priced) if len(decks) > 1 else Offers({}) for deck in decks)
    return next((deck for deck, found in zip(decks, offers, strict=True) if found.cards), decks[0])


def _priced(search: Search | None, price: float, verdict: str) -> tuple[float, str]:
    if search is None:
        return price if verdict == "ordinary" else math.nan, verdict
    if search.is_bracketed and abs(search.best - price) <= search.coin * 1.001:
        return search.best, "ordinary"
    too_cheap = search.best > price if search.best != price else search.tried[price] > 0
    return search.best if search.is_bracketed else math.nan, "too cheap" if too_cheap else "too dear"


def _rows(valuer: Valuer) -> list[dict[str, Any]]:
    deck, column, trials = valuer.deck, valuer.column, valuer.trials({})
    if not trials:
        raise BalanceError(
            f"No choice in {valuer.plan.game.name} names one of its cards, and none is dealt at random at the start. "
            "Offer the cards by name in sims.ask, or name them in MOVE_KINDS."
        )
    prices = {} if valuer.are_dealt else valuer.values(column or deck.column("cost") or deck.column("price"))
    valuer.pairs = strong_pairs(trials)
    found, searches = standings(trials, prices), {}
    if column and prices:
        searches = fair_prices({name: deck.cells[name][column] for name in prices}, prices, trials, valuer.trials)
    own = {name: valuer.values(name) for name in dict.fromkeys(each for row in deck.cells.values() for each in row)}
    rows, absent = [], "never dealt" if valuer.are_dealt else "never offered"
    for name in deck.cells:
        trial, standing = trials.get(name, Trial(Moments(), Moments())), found.get(name)
        worth = intervals.mean(trial.gain, len(trials))
        verdict = absent if name not in trials else "undecided" if standing is None else "ordinary"
        if standing and standing.stands_out:
            verdict = "strong" if standing.above > 0 else "weak"
        row = {"players": valuer.players, "card": name, "taken": trial.taken}
        row |= {"worth": worth.estimate, "low": worth.low, "high": worth.high, "verdict": verdict}
        if column:
            fair, verdict = _priced(searches.get(name), prices.get(name, math.nan), verdict)
            row |= {"verdict": verdict, "price": own[column].get(name, math.nan), "fair_price": fair}
        row["games"] = worth.games
        rows.append(
            row | {f"card_{each}" if each in row else each: own[each].get(name) for each in own if each != column}
        )
    return sorted(rows, key=lambda row: math.inf if math.isnan(row["worth"]) else -row["worth"])


def _note_findings(frame: pd.DataFrame) -> None:
    for (players, verdict), rows in frame.groupby(["players", "verdict"], sort=False):
        names = [
            f"{row['card']} (costs {written(row['price'])}; "
            + ("no price that we tried mends it)" if math.isnan(row["fair_price"]) else f"try {row['fair_price']:g})")
            if str(verdict).startswith("too")
            else row["card"]
            for row in rows.to_dict("records")
        ]
        if verdict != "ordinary":
            note(frame, f"With {players_text(players)}, {verdict}: {listing(names)}.")
    if (frame["verdict"] == "undecided").any():
        note(frame, f"A verdict needs {FEWEST_CARDS} cards or more that come up often. More games may help.")


def card_values(
    game: GameLike, price: str | None = None, effort: str = "standard", **run: Unpack[RunOptions]
) -> pd.DataFrame:
    """How often good players take each card, what it does to their chance of winning, and what it should cost.

    Parameters
    ----------
    game : str or path
        A game with a card sheet, or with a table of cards at the top of its file.
    price : str, optional
        The column that holds the cost. Cards that stand out are then tried at other prices.
    effort : {"quick", "standard", "thorough"}
        About 10, 60 or 600 seconds of one core for every 20 cards; with `price`, up to 7 times that.
    **run
        As for `simulate`; ``games`` is for each card. Unless ``bots`` is given, a bot learns the game, and learns
        on at each new price.

    Returns
    -------
    pandas.DataFrame
        ``players, card, taken, worth, low, high, verdict``; with `price`, ``price, fair_price``; then ``games``
        and the cards' own columns. ``worth`` is the win share (without rivals, the score) that taking the card adds.
        The verdict is ``ordinary``, ``strong`` or ``weak`` (with `price`, ``too cheap`` or ``too dear``),
        ``undecided`` or ``never offered``.

    Examples
    --------
    >>> card_values("my_game.py", price="cost")  # doctest: +SKIP
    """
    seconds, plan = seconds_of_effort(effort), Plan.of(game, run)
    decks, rows, valuers = decks_of(plan.game, price), [], []
    given = registered(plan.bots[0]) if len(set(plan.bots)) == 1 else None
    bot = given if isinstance(given, LearnedBot) and not given.simulations else None
    learns = plan.game.has_decisions and (run.get("bots") is None or set(plan.bots) == {"learned"} or bot is not None)
    for players in plan.players:
        plan.run(players, games=1)
    a_round = seconds * max(len(decks[0].cells) / CARDS_AN_EFFORT, 1)
    with budget_of(a_round * (1 if price is None else ROUNDS + 1), "Valuing cards", plan.means) as whole:
        deck = _deck_in_play(plan, decks, whole, price is not None)
        budget = whole.part(a_round / whole.seconds / len(plan.players))
        for players in plan.players:
            valuers.append(
                Valuer(plan, players, deck, "" if price is None else deck.column(price), budget, learns, bot)
            )
            rows += _rows(valuers[-1])
    frame = result_frame(rows, plan.attrs() | ({"bots": ["learned"]} if learns else {}))
    frame.attrs.update(scored=not has_rivals(plan.run(plan.players[0], games=1)), notes=[])
    _note_findings(frame)
    frame.attrs["pairs"] = [[each.players, *pair] for each in valuers for pair in each.pairs]
    for players, one, other in frame.attrs["pairs"][:MOST_PAIRS_NAMED]:
        note(frame, f"With {players_text(players)}, {one} and {other} are worth much more together than apart.")
    if valuers[0].are_dealt:
        note(frame, "These cards are dealt, so a card's worth is that of being dealt it at the start.")
    elif price is not None and not learns:
        note(frame, "These bots don't learn, so they may not adapt to a new price. Leave out bots for ones that do.")
    return frame
