"""The tab that looks for the value of one parameter that meets a target."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance import plot
from balance.experiments.result_info import ResultInfo
from balance.experiments.tune import tune
from balance.notebook.explorer.question import Question, games_a_point, tally_of
from balance.notebook.explorer.tabs.pickers import Pickers, offer
from balance.notebook.explorer.tabs.search import Found, Search, Use
from balance.notebook.explorer.verdict import blind_to_roles
from balance.notebook.widgets import markup
from balance.notebook.widgets.numbers import number_box, typed_number
from balance.stats.measures import GAP, UNFINISHED, Schema, is_win
from balance.stats.verdicts import judge_seats
from balance.text.wording import hundredths, setting_text, written
from sims.engine.contract.game import Game
from sims.engine.runtime.results import outputs
from sims.errors import BalanceError

MOST_VALUES = 101
_AIMS = {"close to": "value", "between": "range", "as low as it can be": "min", "as high as it can be": "max"}
_FAIR = "fair, like every seat's", "fair"
_ONE_TABLE = "This was tried with these players and bots only, and changes the rules for this player count alone."


def _tuned(question: Question, key: str, values: list[Any], measure: str, target: Any) -> tuple[Any, dict[str, Any]]:
    """The frame of `tune`, and the best change for the table on show."""
    players = [question.game.players[0], question.players] if target == "match" else question.players
    run = question.keywords(games=games_a_point(question.total()), players=players)
    table = tune(question.game, {key: values}, {measure: target}, **run)
    here = table[table["players"] == question.players].to_dict("records")
    return table, {key: here[0][key]} if here else {}


def _small_print(unfinished: float, *notes: str) -> str:
    stalls = [f"Up to {hundredths(unfinished)} games in 100 are unfinished with these settings."] if unfinished else []
    return markup.notes([*stalls, *notes, _ONE_TABLE])


def _meeting(question: Question, key: str, values: list[Any], measure: str, target: Any) -> Found:
    table, best = _tuned(question, key, values, measure, target)
    notes = _small_print(table[UNFINISHED].max() if UNFINISHED in table else 0, *ResultInfo.of(table).notes)
    return Found(blind_to_roles(question, measure) + markup.picture(plot.tune(table)) + notes, best)


def _fairest(question: Question, key: str, values: list[Any]) -> Found:
    """One seat can have its share while another is far from it, so all are levelled, and all are judged."""
    _, best = _tuned(question, key, values, GAP, "min")
    fresh = replace(question.changed(best), seed=question.seed ^ 1).played()
    is_fair = judge_seats(tally_of(fresh)).status == "fair"
    outcome = "meets the target: it is the fairest value" if is_fair else "is not shown to be fair, but is the nearest"
    return Found(
        blind_to_roles(question, GAP)
        + markup.element(f"{setting_text(best)} {outcome} of those tried.", "finding")
        + markup.picture(plot.seat_advantage(fresh))
        + _small_print(1 - fresh["finished"].mean(), f"Measured on {len(fresh):,} fresh games."),
        best,
    )


class Tune(Search):
    title = "Tune"
    invitation = "Choose a rule to vary and a target, then press Find."

    def __init__(self, game: Game, changed: Callable[[], None], use: Use, background: bool) -> None:
        self._pickers = Pickers(changed, MOST_VALUES)
        self._aimed_at: tuple[str, int] | None = None
        self._scale = 1
        matching = {f"as with {game.players[0]} players": "match"} if len(game.players) > 1 else {}
        self._aims = list((_AIMS | matching).items())
        self._aim = widgets.Dropdown(options=self._aims, description="should be")
        self._value, self._top, self._unit = number_box(name="Target"), number_box("and"), markup.text_box()
        target = markup.row(self._pickers.measure, self._aim, markup.row(self._value, self._top, self._unit))
        super().__init__(changed, use, background, self._pickers.box, target)
        markup.watch(self._arrange, self._aim)

    def _suggest_target(self, question: Question) -> None:
        measure = self._pickers.measure.value
        self._scale = 100 if Schema.of_outputs(outputs(question.game, question.players)).is_share(measure) else 1
        had_fair_aim = _FAIR in self._aim.options
        offer(self._aim, [_FAIR, *self._aims] if is_win(measure) else self._aims, "value")
        if is_win(measure) and not had_fair_aim:
            self._aim.value = "fair"
        if self._scale > 1:
            each_alone = is_win(measure) and "team" not in question.game.hooks
            usual = 0 if measure in (GAP, UNFINISHED) else round(100 / question.players, 1) if each_alone else 50
            self._value.value, self._top.value = written(usual), written(min(usual + 10, 100))

    def _arrange(self) -> None:
        takes_numbers = self._aim.value in ("value", "range")
        self._unit.value = markup.element("in 100" if self._scale > 1 and takes_numbers else "")
        markup.show(self._value, takes_numbers)
        markup.show(self._top, self._aim.value == "range")

    def expect(self, question: Question, on_show: bool) -> None:
        self._pickers.fill(question)
        if self._aimed_at != (aimed_at := (self._pickers.measure.value, question.players)):
            self._aimed_at = aimed_at
            self._suggest_target(question)
        self._arrange()
        super().expect(question, on_show)

    def _typed(self, box: Any) -> float:
        if not box.value.strip():
            raise BalanceError("Type a number for the target, in the box after “should be”.")
        return typed_number(box.value.strip().removesuffix("%") if self._scale > 1 else box.value) / self._scale

    def search(self, question: Question) -> Callable[[], Found]:
        key, values, target = self._pickers.key.value, self._pickers.values(), self._aim.value
        if target == "fair":
            return partial(_fairest, question, key, values)
        if target == "value":
            target = self._typed(self._value)
        elif target == "range":
            target = self._typed(self._value), self._typed(self._top)
        return partial(_meeting, question, key, values, self._pickers.measure.value, target)
