"""The inputs that sweeping and tuning share: a parameter with the values to try, and a measure."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

from balance.notebook.explorer.question import Question
from balance.notebook.rules.house_rules import fits, keys_of, usual_high
from balance.notebook.widgets import markup
from balance.notebook.widgets.numbers import number_box, typed_number
from balance.runs.rules import find_parameter
from balance.stats.measures import Schema, is_win
from balance.text.wording import written
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.repairs import repairs_of
from sims.engine.runtime.results import outputs
from sims.errors import BalanceError

WIDE_RANGE = 1000
_ORDER = ("variant", "printed", "reading", "assumed")


def offer(dropdown: Any, options: Sequence[tuple[str, str]], first: str | None) -> None:
    """New options, keeping the choice if it is still among them."""
    if tuple(options) != tuple(dropdown.options):
        chosen = dropdown.value if dropdown.value in [value for _, value in options] else first
        dropdown.options = tuple(options)
        dropdown.value = chosen


def _usual_ends(game: Game, parameter: Parameter, players: int) -> tuple[float, float]:
    """The whole range, unless it is so wide that an even spread would step over all that matters."""
    assert parameter.low is not None and parameter.high is not None
    high = usual_high(game, parameter)
    if not parameter.cell and (parameter.kind is float or high - parameter.low <= WIDE_RANGE):
        return parameter.low, high
    default = float(parameter.default_for(players))
    reach = max(abs(default), 5)
    return max(parameter.low, default - reach), min(parameter.high, default + reach)


class Pickers:
    def __init__(self, changed: Callable[[], None], most_values: int, others: Sequence[str] = ()) -> None:
        self._tell, self._most, self._others = changed, most_values, others
        self._question: Question | None = None
        self._filling = False
        self.key = widgets.Dropdown(description="Vary")
        self.measure = widgets.Dropdown(description="Measure")
        self._low, self._high = number_box("from"), number_box("to")
        self.box = markup.row(self.key, self._low, self._high)
        markup.watch(self._key_changed, self.key)
        markup.watch(self._changed, self._low, self._high, self.measure)

    def fill(self, question: Question) -> None:
        """Offer what exists at this player count."""
        before, self._question = self._question, question
        if before and before.players == question.players:
            return
        game, key = question.game, self.key.value
        ranked = sorted(game.parameters.values(), key=lambda each: (bool(each.cell), _ORDER.index(each.origin)))
        ranked += [each for each in repairs_of(game).values() if fits(game, each, question.players)]
        keys = [*(key for each in ranked for key in keys_of(each, question.players)), *self._others]
        measures = Schema.of_outputs(outputs(game, question.players)).measures
        self._filling = True
        offer(self.key, [(key, key) for key in keys], keys[0])
        first = "win_1" if question.is_contest else question.main_measure
        offer(self.measure, [(question.measure_title(name), name) for name in measures], first)
        if key != self.key.value:
            self._set_ends()
        self._filling = False

    def _parameter(self) -> Parameter | None:
        assert self._question
        key = self.key.value
        return None if key is None or key in self._others else find_parameter(self._question.game, key)[0]

    def _set_ends(self) -> None:
        assert self._question
        parameter = self._parameter()
        is_number = parameter is not None and not parameter.choices and parameter.kind is not bool
        markup.show(self._low, is_number)
        markup.show(self._high, is_number)
        if parameter and is_number:
            ends = _usual_ends(self._question.game, parameter, self._question.players)
            self._low.value, self._high.value = map(written, ends)

    def _follow_seat(self) -> None:
        """One seat's rule is most likely varied for that seat's sake."""
        if (parameter := self._parameter()) and parameter.per_seat and is_win(self.measure.value):
            self.measure.value = f"win_{self.key.value.rpartition('_')[2]}"

    def _key_changed(self) -> None:
        if not self._filling:
            self._filling = True
            self._set_ends()
            self._follow_seat()
            self._filling = False
            self._tell()

    def _changed(self) -> None:
        if not self._filling:
            self._tell()

    def options(self) -> tuple[Any, ...]:
        return self.key.value, self._low.value, self._high.value, self.measure.value

    def between(self, low: float, high: float) -> list[Any]:
        """A few more values to try, if the parameter is a number."""
        parameter = self._parameter()
        if parameter is None or parameter.choices or parameter.kind is bool:
            return []
        return sorted({parameter.nearest_number(value) for value in np.linspace(low, high, 5)} - {low, high})

    def values(self) -> list[Any]:
        """The values to try: all between the two ends, or an even spread of them with the default among it."""
        parameter = self._parameter()
        assert parameter and self._question
        every = parameter.all_values()
        if parameter.choices or parameter.kind is bool:
            return every or []
        assert parameter.low is not None and parameter.high is not None
        low, high = sorted(typed_number(end.value, parameter.low, parameter.high) for end in (self._low, self._high))
        within = [value for value in every or () if low <= float(value) <= high]
        if low < parameter.low or high > parameter.high or (every and not within):
            raise BalanceError(f"{self.key.value} can't go from {low:g} to {high:g}: it takes {parameter.allowed}.")
        if 0 < len(within) <= self._most:
            return within
        default = parameter.default_for(self._question.players)
        spread = {parameter.nearest_number(value) for value in np.linspace(low, high, self._most)}
        return sorted(spread | ({default} if low <= float(default) <= high else set()))
