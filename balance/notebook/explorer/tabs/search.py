"""What the tabs that search share. A search waits to be asked, outlives other changes, and keeps its answer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.notebook.explorer.question import Question, Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.notebook.widgets.task import Task
from balance.text.wording import setting_text
from sims.errors import BalanceError

Use = Callable[[Mapping[str, Any]], Question]  # puts rules on the controls, and gives what they then ask
_EARLIER = "This was found with other rules, players or bots than those on show. Press “{}” for these."


@dataclass(frozen=True)
class Found:
    """For the player count that was searched: `rules` to try, and `bots` to face, by seat with the best first."""

    html: str
    rules: Mapping[str, Any] = field(default_factory=dict)
    bots: Mapping[int, str] = field(default_factory=dict)


def effort_choice() -> Any:
    efforts = [("quick (up to a minute)", "quick"), ("standard (minutes)", "standard"), ("thorough (long)", "thorough")]
    return widgets.Dropdown(options=efforts, description="Effort")


class Search(Tab):
    action = "Find"
    doing = "Searching"
    invitation = ""

    def __init__(self, changed: Callable[[], None], use: Use, background: bool, *inputs: Any) -> None:
        self._use = use
        self._question: Question | None = None
        self._found: Found | None = None
        self._holds_for: list[Question] = []  # what was searched; and then the same with the found rules
        self.task = Task(background, self._present)
        self.start, self._try = markup.button(self.action, self._begin), markup.button("Try it", self.try_found)
        self._doubt = markup.text_box("doubt")
        self.actions = markup.row(self.start, self._try)
        super().__init__(changed, *inputs, self.actions, self.task.box, self._doubt)
        self._present()

    def search(self, question: Question) -> Callable[[], Found]:
        """Read the tab's inputs, and give the slow part to be done elsewhere."""
        raise NotImplementedError

    def expect(self, question: Question, on_show: bool) -> None:
        self._question = question
        self._mark()

    def clear(self) -> None:
        self._question = None
        self._mark()

    def updates(self, stage: Stage) -> Iterator[Update]:
        return iter(())

    def close(self) -> None:
        self.task.close()

    @property
    def has_untried_rules(self) -> bool:
        return bool(self._found and self._found.rules) and self._holds_for[:1] == [self._question]

    def try_found(self) -> None:
        if self._found and self.has_untried_rules:
            self._holds_for[1:] = [self._use(self._found.rules)]
            self._tell()

    def _mark(self) -> None:
        is_earlier = self._found and self._question not in self._holds_for
        self._doubt.value = markup.element(_EARLIER.format(self.action), "caution") if is_earlier else ""
        markup.show(self._try, self.has_untried_rules)

    def _present(self) -> None:
        self.put(self._found.html if self._found else markup.notes([self.invitation]))
        self._try.description = f"Try {setting_text(self._found.rules)}" if self._found else ""
        self._mark()

    def _keep(self, question: Question, found: Found) -> None:
        self._found, self._holds_for = found, [question]
        self._present()

    def _fail(self, error: Exception) -> None:
        self.put(markup.problem(error) + (self._found.html if self._found else ""))

    def _begin(self) -> None:
        self._tell()  # the game may have been edited
        if (question := self._question) is None:
            return
        try:
            work = self.search(question)
        except BalanceError as error:
            self._fail(error)
            return
        self._present()
        self.task.start(self.doing, (partial(self._keep, question, work()) for _ in range(1)), self._fail)
