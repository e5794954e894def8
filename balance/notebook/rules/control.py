"""One parameter's control, made from its declaration."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.notebook.rules.house_rules import HouseRules, fits, keys_of, usual_high
from balance.notebook.widgets import markup
from balance.notebook.widgets.numbers import number_box, typed_number
from balance.text.wording import written
from sims.engine.contract.parameters import Parameter, Value
from sims.errors import BalanceError

_DEFAULT_IS = {"printed": "printed", "reading": "guessed", "assumed": "assumed", "variant": "as printed"}


def _decimals(number: float) -> int:
    return len(f"{number:.10f}".rstrip("0").partition(".")[2])


def _input(parameter: Parameter, value: Value, while_dragging: bool) -> Any:
    if parameter.choices:
        return widgets.Dropdown(options=parameter.choices, value=value)
    if parameter.kind is bool:
        return widgets.Checkbox(value, indent=False)
    assert parameter.low is not None and parameter.high is not None
    shape = {"min": parameter.low, "max": parameter.high, "continuous_update": while_dragging, "readout": False}
    if parameter.kind is int:
        return widgets.IntSlider(value, step=parameter.step or 1, **shape)
    step = parameter.step or 10 ** math.floor(math.log10((parameter.high - parameter.low or 1) / 100))
    digits = max(map(_decimals, (step, parameter.low, float(value))))
    return widgets.FloatSlider(value, step=parameter.step or 10**-digits, **shape)


def allowed_value(parameter: Parameter, value: Any) -> Value:
    """A number typed beside a slider may lie between its steps."""
    return parameter.nearest_number(value) if parameter.step else parameter.checked(value)


class Control:
    """A parameter's name, sentence and default; an input, or one for each seat; a mark when changed; and a reset."""

    def __init__(
        self, parameter: Parameter, rules: HouseRules, players: int, changed: Callable[[], None], while_dragging: bool
    ) -> None:
        self._parameter, self._rules, self._players, self._changed = parameter, rules, players, changed
        self._label = markup.text_box()
        self._reset = markup.button("Reset", self._put_back, f"Reset {parameter.name}")
        self._refusal = markup.text_box()
        self._inputs, self._typed, self._rows = {}, {}, {}
        most = rules.game.players[-1]
        for seat, key in enumerate(keys_of(parameter, most), 1):
            made = _input(parameter, rules.value(key, players if seat <= players else most), while_dragging)
            self._place(made, made.value)
            made.description = f"Seat {seat}" if parameter.per_seat else "on" if parameter.kind is bool else ""
            markup.watch(partial(self._take, key), made)
            self._inputs[key] = markup.named(markup.classed(made, "input"), key)
            self._rows[key] = markup.row(made)
            if not parameter.choices and parameter.kind is not bool:
                self._typed[key] = number_box(name=f"Type {key}")
                self._rows[key].children += (self._typed[key],)
                markup.watch(partial(self._take_typed, key), self._typed[key])
        self.box = markup.column("control", markup.row(self._label, self._reset), *self._rows.values(), self._refusal)
        self.show(players)

    @property
    def _keys(self) -> list[str]:
        return keys_of(self._parameter, self._players)

    def _place(self, made: Any, value: Any) -> None:
        """A slider that stops short of its range is made to reach the value."""
        if not hasattr(made, "max"):
            made.value = value
            return
        made.max = max(made.max, value)
        made.value = value
        made.max = max(usual_high(self._rules.game, self._parameter), made.value)

    def _take(self, key: str) -> None:
        value = allowed_value(self._parameter, self._inputs[key].value)
        if key in self._keys and value != self._rules.value(key, self._players):  # else `show` moved it
            self._rules.set(key, value, self._players)
            self._describe()
            self._changed()
        if isinstance(value, str) or not math.isclose(value, self._inputs[key].value):
            self._inputs[key].value = value

    def _take_typed(self, key: str) -> None:
        parameter, text = self._parameter, self._typed[key].value
        if key not in self._keys or text == written(self._rules.value(key, self._players)):
            return
        assert parameter.low is not None and parameter.high is not None
        try:
            number = typed_number(text, parameter.low, parameter.high)
            if not parameter.low <= number <= parameter.high:
                raise BalanceError(f"{key} can't be {number:g}: it takes {parameter.allowed}.")
        except BalanceError as error:
            self._describe()
            self._refusal.value = markup.problem(error)
            return
        self._place(self._inputs[key], parameter.nearest_number(number) if parameter.kind is int else number)
        self._describe()

    def _put_back(self) -> None:
        for key in self._keys:
            self._rules.reset(key, self._players)
        self.show(self._players)
        self._changed()

    def show(self, players: int) -> None:
        """Bring the inputs into line with the rules at this player count."""
        self._players = players
        for key, made in self._inputs.items():
            markup.show(self._rows[key], key in self._keys)
            if key in self._keys:
                self._place(made, self._rules.value(key, players))
        markup.show(self.box, fits(self._rules.game, self._parameter, players))
        self._describe()

    def _describe(self) -> None:
        parameter, rules, players = self._parameter, self._rules, self._players
        changed = not rules.changes(players).keys().isdisjoint(self._keys)
        defaults = [rules.default(key, players) for key in self._keys]
        source = "counted" if rules.is_counted(self._keys[0], players) else _DEFAULT_IS[parameter.origin]
        default = f"{source}: {written(defaults if len(set(defaults)) > 1 else defaults[0])}"
        if any(map(rules.follows_players, self._keys)):
            default += f" for {players} players"
        self._label.value = (
            markup.element(parameter.cell[1] if parameter.cell else parameter.name, "name", "span")
            + markup.element(default, "default", "span")
            + markup.element("changed" if changed else "", "mark", "span")
            + markup.element(parameter.doc, "note")
        )
        for key in self._typed.keys() & self._keys:
            self._typed[key].value = written(rules.value(key, players))
        self._reset.disabled, self._refusal.value = not changed, ""
        (self.box.add_class if changed else self.box.remove_class)("tb-changed")
