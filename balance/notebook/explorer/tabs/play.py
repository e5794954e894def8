"""The tab in which the designer plays the rules on show."""

from collections.abc import Callable, Iterator

from balance.notebook.explorer.question import Question, Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.play.panel import Panel
from balance.notebook.widgets.background import Update
from balance.runs.spec import Plan


class Play(Tab):
    title = "Play"

    def __init__(self, plan: Plan, changed: Callable[[], None], moved: Callable[[], None], background: bool) -> None:
        self.panel = Panel(plan, background, changed, moved)
        self._table: tuple[int, tuple[str, ...]] = plan.players[0], plan.bots
        self.panel.seats.fill(*self._table)
        super().__init__(changed, self.panel.box)

    def expect(self, question: Question, on_show: bool) -> None:
        """The opponents follow the explorer's bots when those change, and are otherwise the designer's own choice."""
        if self._table != (question.players, question.bots):
            self.panel.seats.fill(question.players, question.bots if question.bots != self._table[1] else ())
            self._table = question.players, question.bots
        if on_show:
            self.panel.expect(question.plan())

    def updates(self, stage: Stage) -> Iterator[Update]:
        return iter(())

    def close(self) -> None:
        self.panel.close()
