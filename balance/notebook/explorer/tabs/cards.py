"""The tab that says what each card is worth, and what it should cost."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd

from balance import plot
from balance.experiments.cards.card_values import card_values
from balance.experiments.cards.deck import decks_of
from balance.experiments.result_info import ResultInfo
from balance.notebook.explorer.question import Question
from balance.notebook.explorer.tabs.search import Found, Search, Use, effort_choice
from balance.notebook.widgets import markup
from balance.text.wording import hundredths, number, written
from sims.engine.contract.game import Game

MOST_ROWS = 200


def _rows(table: pd.DataFrame) -> Iterator[list[str]]:
    is_scored, prices = ResultInfo.of(table).scored, [name for name in ("price", "fair_price") if name in table]
    scale, added = (1, "Score added") if is_scored else (100, "Wins added, in 100")
    yield ["Card", added, "Taken, in 100", *["Price", "Fair price"][: len(prices)], "Verdict"]
    for row in table.head(MOST_ROWS).to_dict("records"):
        worth, low, high = (number(scale * row[name]) for name in ("worth", "low", "high"))
        yield [
            row["card"],
            "" if math.isnan(row["worth"]) else f"{worth} ({low} to {high})",
            "" if math.isnan(row["taken"]) else hundredths(row["taken"]),
            *("" if math.isnan(row[name]) else written(row[name]) for name in prices),
            row["verdict"],
        ]


def _fair_prices(game: Game, table: pd.DataFrame, price: str) -> Mapping[str, Any]:
    deck = next(each for each in decks_of(game, price) if set(table["card"]) <= each.cells.keys())
    wrong = table[table["verdict"].str.startswith("too") & table["fair_price"].notna()]
    cells = (deck.cells[card][deck.column(price)] for card in wrong["card"])
    return {cell.name: cell.nearest_number(fair) for cell, fair in zip(cells, wrong["fair_price"], strict=True)}


def _valued(question: Question, price: str, effort: str) -> Found:
    run = question.keywords(games=None, bots=question.chosen_bots)
    table = card_values(question.game, price or None, effort, **run)
    html = markup.picture(plot.card_values(table)) if table["worth"].notna().any() else ""
    html += markup.notes(ResultInfo.of(table).notes) + markup.table(_rows(table), has_head=True)
    html += markup.notes([f"These are the best {MOST_ROWS} of {len(table):,} cards."] * (len(table) > MOST_ROWS))
    return Found(html, _fair_prices(question.game, table, price) if price else {})


class Cards(Search):
    title = "Cards"
    action = "Value the cards"
    invitation = (
        "What does each card add to a player's chance of winning? With a price, the cards that stand out are then "
        "tried at other prices, which takes several times as long."
    )

    def __init__(self, game: Game, changed: Callable[[], None], use: Use, background: bool) -> None:
        decks = decks_of(game, None)
        columns = dict.fromkeys(name for deck in decks for name in deck.numbers)
        usual = decks[0].column("cost") or decks[0].column("price")
        options = [("none", ""), *((name, name) for name in columns)]
        self._price, self._effort = widgets.Dropdown(options=options, value=usual, description="Price"), effort_choice()
        super().__init__(changed, use, background, markup.row(self._price, self._effort))

    def search(self, question: Question) -> Callable[[], Found]:
        return partial(_valued, question, self._price.value, self._effort.value)
