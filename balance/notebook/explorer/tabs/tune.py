"""The tab that looks for the value that meets a target. A search takes a while, so it waits to be asked."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance import plot
from balance.experiments.advantage import seat_advantage
from balance.experiments.tune import tune
from balance.notebook.explorer.question import Question, Stage
from balance.notebook.explorer.tabs.pickers import Pickers, offer
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.verdict import blind_to_roles
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.stats.measures import UNFINISHED, Schema, is_win
from balance.text.wording import hundredths, setting_text
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Value
from sims.engine.runtime.results import outputs

MOST_VALUES = 101
_AIMS = {"close to": "value", "between": "range", "as low as it can be": "min", "as high as it can be": "max"}
_FAIR = "a fair share", "fair"
_ONE_TABLE = "This was tried with these players and bots only. Try the others before you print it."


class Tuning(Tab):
    title = "Tune"
    plays_its_own_games = True

    def __init__(self, game: Game, changed: Callable[[], None], use: Callable[[str, Value, bool], None]) -> None:
        self._pickers = Pickers(changed, MOST_VALUES)
        self._use = use
        self._best: tuple[str, Value, bool] | None = None
        self._wanted: Any = None  # what was on show when Find was pressed
        self._aimed_at: tuple[str, int] | None = None
        self._scale, self._adjusting = 1, False
        matching = {f"as with {game.players[0]} players": "match"} if len(game.players) > 1 else {}
        self._aims = list((_AIMS | matching).items())
        self._aim = widgets.Dropdown(options=self._aims, description="should be")
        self._value, self._top = widgets.FloatText(tooltip="Target"), widgets.FloatText(description="and")
        self._unit = markup.text_box()
        self._apply = markup.button("Try it", lambda: self._use(*self._best) if self._best else None)
        find = markup.button("Find", self._find)
        find.disabled = not game.parameters
        target = markup.row(self._pickers.measure, self._aim, markup.row(self._value, self._top, self._unit))
        super().__init__(changed, self._pickers.box, target, markup.row(find, self._apply))
        markup.watch(lambda: None if self._adjusting else changed(), self._aim, self._value, self._top)

    def options(self) -> Any:
        return *self._pickers.options(), self._aim.value, self._value.value, self._top.value

    def _suggest_target(self, question: Question) -> None:
        measure = self._pickers.measure.value
        if self._aimed_at != (measure, question.players):
            self._aimed_at, self._adjusting = (measure, question.players), True
            self._scale = 100 if Schema.of_outputs(outputs(question.game, question.players)).is_share(measure) else 1
            had_fair_aim = _FAIR in self._aim.options
            offer(self._aim, [_FAIR, *self._aims] if is_win(measure) else self._aims, "value")
            if is_win(measure) and not had_fair_aim:
                self._aim.value = "fair"
            if self._scale > 1:
                each_alone = is_win(measure) and "team" not in question.game.hooks
                usual = round(100 / question.players, 1) if each_alone else 50
                self._value.value = 0 if measure in ("seat_gap", UNFINISHED) else usual
                self._top.value = min(self._value.value + 10, 100)
            self._adjusting = False
        takes_numbers = self._aim.value in ("value", "range")
        self._unit.value = markup.element("in 100" if self._scale > 1 and takes_numbers else "")
        markup.show(self._value, takes_numbers)
        markup.show(self._top, self._aim.value == "range")

    def expect(self, question: Question, on_show: bool) -> None:
        self._pickers.fill(question)
        self._suggest_target(question)
        super().expect(question, on_show)
        if self._wanted != self._asked:
            self._wanted = None
            self.put(markup.notes(["Choose what to vary and a target, then press Find."]))

    def put(self, html: str, games: int = 0, best: tuple[str, Value, bool] | None = None) -> None:
        super().put(html, games)
        self._best = best
        markup.show(self._apply, best)
        if best:
            self._apply.description = f"Try {setting_text({best[0]: best[1]})}"

    def _find(self) -> None:
        self._wanted = self._asked
        self.put(markup.notes(["Searching…"]))
        self._tell()

    def _target(self, stage: Stage) -> Any:
        if self._aim.value == "fair":  # only the games tell how many sides there are
            return float(seat_advantage(stage.frame)["fair_share"].iloc[0])
        low, high = self._value.value / self._scale, self._top.value / self._scale
        return {"value": low, "range": (low, high)}.get(self._aim.value, self._aim.value)

    def drawn(self, stage: Stage) -> Iterator[Update]:
        if self._wanted is None or not stage.is_last:
            return
        question, key, target = stage.question, self._pickers.key.value, self._target(stage)
        measure = self._pickers.measure.value
        players = [question.game.players[0], question.players] if target == "match" else question.players
        run = question.keywords(games=stage.games_a_point, players=players)
        table = tune(question.game, {key: self._pickers.values()}, {measure: target}, **run)
        said = [*table.attrs.get("notes", ()), _ONE_TABLE]
        if UNFINISHED in table and (worst := table[UNFINISHED].max()):
            said.insert(0, f"Up to {hundredths(worst)} games in 100 are unfinished with these settings.")
        here = table[table["players"] == question.players].to_dict("records")
        best = (key, here[0][key], target == "match") if here else None
        html = blind_to_roles(question, measure) + markup.picture(plot.tune(table)) + markup.notes(said)
        yield partial(self.put, html, stage.games, best)
