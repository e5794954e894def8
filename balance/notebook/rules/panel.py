"""Every parameter's control, grouped by origin."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.notebook.rules.control import Control
from balance.notebook.rules.house_rules import HouseRules
from balance.notebook.widgets import markup
from balance.runs.rules import RuleSet
from balance.text.wording import setting_text
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.repairs import repairs_of
from sims.errors import listing

_HEADINGS = {
    "printed": "Printed rules",
    "variant": "Variants to try",
    "reading": "Readings: guesses where the rulebook is unclear",
    "assumed": "Assumptions: guesses at what it leaves out",
}
_REPAIRS = "Repairs that any game can take"


def _heading(text: str) -> Any:
    return markup.text_box("wide", markup.element(text, "heading"))


class _CardPicker:
    """The cells of one card at a time, since a sheet may have hundreds."""

    def __init__(self, cells: Sequence[Parameter], control: Callable[[Parameter], Control]) -> None:
        self._control = control
        self._cards: dict[str, list[Parameter]] = {}
        for cell in cells:
            assert cell.cell
            self._cards.setdefault(cell.name.removesuffix(f".{cell.cell[1]}"), []).append(cell)
        self._choice = markup.named(widgets.Dropdown(options=list(self._cards)), "Card")
        self._top = _heading("Cards"), markup.classed(markup.row(self._choice), "wide")
        self.controls: list[Control] = []
        self.box = markup.column("group")
        markup.watch(self._fill, self._choice)
        self._fill()

    def _fill(self) -> None:
        old, self.controls = self.controls, list(map(self._control, self._cards[self._choice.value]))
        self.box.children = [*self._top, *(control.box for control in self.controls)]
        for control in old:
            markup.discard(control.box)


class RulesPanel:
    def __init__(self, rules: HouseRules, players: int, changed: Callable[[], None], while_dragging: bool) -> None:
        self._rules, self._players, self._tell = rules, players, changed
        self._make = partial(Control, rules=rules, changed=self._changed, while_dragging=while_dragging)
        parameters = rules.game.parameters.values()
        self._controls: list[Control] = []
        groups = []
        by_heading = {
            heading: [each for each in parameters if each.origin == origin and not each.cell]
            for origin, heading in _HEADINGS.items()
        }
        for heading, members in (by_heading | {_REPAIRS: list(repairs_of(rules.game).values())}).items():
            controls = list(map(self._control, members))
            self._controls += controls
            groups += [markup.column("group", _heading(heading), *(each.box for each in controls))] if controls else []
        cells = [each for each in parameters if each.cell]
        self._cards = _CardPicker(cells, self._control) if cells else None
        if self._cards:
            groups.insert(min(1, len(groups) - 1), self._cards.box)
        self._changes = markup.text_box()
        self._reset = markup.button("Reset all", self._reset_all)
        self._before = RuleSet(rules.game)
        self._undo = markup.button("Bring back my changes", lambda: self.replace(self._before))
        last_row = markup.row(self._reset, self._undo, self._changes)
        self.box = markup.column("rules", markup.column("parameters", *groups), last_row)
        markup.show(self._undo, False)
        self._list_changes()

    def _control(self, parameter: Parameter) -> Control:
        return self._make(parameter, players=self._players)

    def _list_changes(self) -> None:
        changes = self._rules.changes(self._players)
        others = [n for n in self._rules.game.players if self._rules.changes(n).items() - changes.items()]
        said = [setting_text(changes) or f"No rule is changed{' at this player count' if others else ''}."]
        said += [f"Other changes are kept for {listing(others)} players."] if others else []
        self._changes.value = markup.notes(said)

    def _changed(self) -> None:
        markup.show(self._undo, False)
        self._list_changes()
        self._tell()

    def _reset_all(self) -> None:
        self.replace(None)

    def replace(self, rules: RuleSet | None) -> None:
        """Take other rules whole, or with None the defaults. A button brings back what they replace."""
        if before := self._rules.as_rules():
            self._before = RuleSet.of(self._rules.game, before)
        markup.show(self._undo, before)
        self._rules.load(rules) if rules else self._rules.reset_all()
        self.show(self._players)
        self._tell()

    def show(self, players: int) -> None:
        self._players = players
        for control in [*self._controls, *(self._cards.controls if self._cards else ())]:
            control.show(players)
        self._list_changes()
