"""The tab that draws a measure against any parameter."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from balance import plot
from balance.experiments.result_info import ResultInfo
from balance.experiments.sweep import sweep
from balance.notebook.explorer.question import Question, Stage
from balance.notebook.explorer.tabs.pickers import Pickers
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.verdict import blind_to_roles
from balance.notebook.widgets import markup
from balance.stats.measures import UNFINISHED, is_win
from balance.text.wording import hundredths
from sims.engine.contract.game import Game

MOST_POINTS = 11


class Sweep(Tab):
    title = "Sweep"
    plays_its_own_games = True

    def __init__(self, game: Game, changed: Callable[[], None]) -> None:
        self._pickers = Pickers(changed, MOST_POINTS, ["players"] if len(game.players) > 1 else [])
        super().__init__(changed, self._pickers.box, markup.row(self._pickers.measure))

    def options(self) -> Any:
        return self._pickers.options()

    def expect(self, question: Question, on_show: bool) -> None:
        self._pickers.fill(question)
        super().expect(question, on_show)

    def _around_fair(self, table: pd.DataFrame, key: str, measure: str) -> list[Any]:
        """Values between the first two neighbours that lie on either side of a fair share."""
        fair, rows = ResultInfo.of(table).fair_share, table[table["measure"] == measure].to_dict("records")
        sides = [(row[key], row["estimate"] > fair[str(row["players"])]) for row in rows]
        passing = ((one, other) for (one, above), (other, still) in pairwise(sides) if above != still)
        return next((self._pickers.between(*ends) for ends in passing), [])

    def parts(self, stage: Stage) -> Iterator[str]:
        question, key, measure = stage.question, self._pickers.key.value, self._pickers.measure.value
        values = question.game.players if key == "players" else self._pickers.values()
        run = question.keywords(games=stage.games_a_point, measures=measure)
        table = sweep(question.game, {key: values}, **run)
        if stage.is_last and is_win(measure) and (closer := self._around_fair(table, key, measure)):
            table = sweep(question.game, {key: sorted([*values, *closer])}, **run)
        said = [f"{stage.games_a_point:,} games a point.", *ResultInfo.of(table).notes]
        if worst := table.loc[table["measure"] == UNFINISHED, "estimate"].max():
            said.append(f"At some points games go unfinished: up to {hundredths(worst)} in 100.")
        yield (
            blind_to_roles(question, measure) + markup.picture(plot.sweep(table, measure=measure)) + markup.notes(said)
        )
