"""`card_values`: what each card is worth, and what it should cost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.cards.deck import decks_of
from balance.experiments.cards.pricing import ROUNDS
from balance.experiments.cards.sentences import caveats, pair_sentences, verdict_sentences
from balance.experiments.cards.table import CardTable, deck_in_play, usual_price, valued
from balance.experiments.cards.valuer import LEARNING, Valuer
from balance.experiments.result_info import result_frame
from balance.learning.bots import LearnedBot
from balance.learning.budget import budget_of, seconds_of_effort
from balance.runs.limits import refuse_endless
from balance.runs.spec import Plan, RunOptions
from balance.text.wording import note
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.bots import registered
from sims.errors import BalanceError, players_text

CARDS_AN_EFFORT = 40
FEWEST_TRIALS = 200


def _rows(table: CardTable, with_prices: bool) -> list[dict[str, Any]]:
    columns = dict.fromkeys(column for row in table.deck.cells.values() for column in row)
    own = {column: table.deck.values(table.run, column) for column in columns}
    rows = []
    for card in table.cards:
        row = {"players": table.run.players, "card": card.name, "taken": card.taken}
        row |= dict(zip(("worth", "low", "high"), card.worth, strict=False)) | {"verdict": card.verdict}
        row |= {"price": card.price, "fair_price": card.fair_price} if with_prices else {}
        row["games"] = card.worth.games
        shown = (column for column in own if not (with_prices and column == table.column))
        rows.append(row | {f"card_{each}" if each in row else each: own[each].get(card.name) for each in shown})
    return rows


def frame_of_cards(tables: Sequence[CardTable], with_prices: bool, attrs: Mapping[str, Any]) -> pd.DataFrame:
    frame = result_frame([row for table in tables for row in _rows(table, with_prices)], dict(attrs))
    pairs = [[table.run.players, *pair] for table in tables for pair in table.pairs]
    frame.attrs.update(scored=not tables[0].run.has_rivals, pairs=pairs, notes=[])
    return frame


def _checked(table: CardTable) -> CardTable:
    game, tried = table.run.game, [card for card in table.cards if card.worth.games]
    if not tried:
        raise BalanceError(
            f"No choice in {game.name} names one of its cards, and none is dealt at random at the start. "
            "Offer the cards by name in sims.ask, or name them in MOVE_KINDS."
        )
    if len(table.unread) == len(tried):
        raise BalanceError(
            f"Changing a card's {table.column} changes no game of {game.name}, so no fair price can be found. "
            "Have the game read each price from its cards as it plays."
        )
    return table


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
        About 10, 60 or 600 seconds of one core for every 40 cards; with `price`, up to 7 times that.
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
    decks, is_priced, tables = decks_of(plan.game, price), price is not None, list[CardTable]()
    given = registered(plan.bots[0]) if len(set(plan.bots)) == 1 else None
    bot = given if isinstance(given, LearnedBot) and not given.simulations else None
    learns = plan.game.has_decisions and (run.get("bots") is None or set(plan.bots) == {"learned"} or bot is not None)
    bases = [plan.run(players, games=1) for players in plan.players]
    a_round = seconds * max(len(decks[0].cells) / CARDS_AN_EFFORT, 1)
    with budget_of(a_round * (ROUNDS + 1 if is_priced else 1), "Valuing cards", plan.means) as whole:
        deck = deck_in_play(bases[0], decks, whole.workers, is_priced)
        budget = whole.part(a_round / whole.seconds / len(bases))
        column = deck.column(price) if is_priced else usual_price(deck)
        for base in bases:
            valuer = Valuer(base, deck, column, budget, learns, bot, FEWEST_TRIALS, plan.games, is_priced)
            valuer.look()
            refuse_endless(plan, [replace(valuer.run, games=plan.games or FEWEST_TRIALS)] * len(valuer.names))
            # Without `price`, one short round still clears a card that is only a coin from fair.
            rounds, later = (ROUNDS, budget) if is_priced else (1, budget.part((1 - LEARNING) / 2))
            tables.append(_checked(valued(valuer, rounds, later, learns and is_priced)))
    frame = frame_of_cards(tables, is_priced, plan.attrs() | ({"bots": ["learned"]} if learns else {}))
    for table in tables:
        for sentence in (*verdict_sentences(table), *pair_sentences(table)):
            note(frame, f"With {players_text(table.run.players)}, {sentence}")
    for sentence, is_warning in dict.fromkeys(each for table in tables for each in caveats(table)):
        note(frame, sentence, is_warning)
    if tables[0].is_priced and not learns:
        note(frame, "These bots don't learn, so they may not adapt to a new price. Leave out bots for ones that do.")
    return frame
