"""The explorer of one version of one game: its controls, and the work that each change sets off."""

from collections.abc import Callable, Iterator
from functools import partial

import ipywidgets as widgets
import pandas as pd

from balance.notebook.explorer.pin import Pin
from balance.notebook.explorer.question import Question, Stage, stages
from balance.notebook.explorer.rules.house_rules import HouseRules
from balance.notebook.explorer.rules.panel import RulesPanel
from balance.notebook.explorer.saving import Saver
from balance.notebook.explorer.seating import Seating
from balance.notebook.explorer.tabs.outcomes import Seats, Spreads
from balance.notebook.explorer.tabs.replay import Replayer
from balance.notebook.explorer.tabs.sweep import Sweep
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.tabs.this_game import OwnView
from balance.notebook.explorer.tabs.tune import Tuning
from balance.notebook.explorer.verdict import verdict
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Runner, Update
from balance.runs.spec import Plan
from balance.text.wording import capital
from sims.engine.contract.loading import built_in_games, reference
from sims.engine.contract.parameters import Value

_STARTING = "Playing the first games. A new or edited game is compiled first, which can take a minute."


class Board:
    """`changed` is called after any input changes, and is to call `refresh` unless the game was edited."""

    def __init__(self, plan: Plan, changed: Callable[[], None], background: bool) -> None:
        self.game, self._plan, self._tell = plan.game, plan, changed
        self.rules = HouseRules(plan.rules)
        self._runner = Runner(background)
        self._asked: Question | None = None
        self._known: Stage | None = None  # the latest stage of the answer to `_asked`
        self._seating = Seating(plan, self._seating_changed)
        self._panel = RulesPanel(self.rules, self._seating.players, changed, while_dragging=background)
        self.pin = Pin(self.rules, changed)
        self._saver = Saver(self.game.name, self.question, background)
        self._verdict = markup.text_box("findings", markup.notes([_STARTING]))
        self._tabs: list[Tab] = [
            Seats(self.game, changed),
            Spreads(changed),
            Sweep(self.game, changed),
            Tuning(self.game, changed, self._use),
            OwnView(self.game, changed),
            Replayer(changed),
        ]
        self._folder = widgets.Tab([tab.box for tab in self._tabs], titles=[tab.title for tab in self._tabs])
        self._folder.observe(lambda _: changed(), "selected_index")
        self.box = self._laid_out()

    def _laid_out(self) -> widgets.Box:
        title = markup.element(self.game.title, "title", "span")
        title += markup.element(capital(self.game.about), "note", "span")
        reload = markup.button("Reload game", self._tell, "Take up any edit of the game")
        markup.show(reload, reference(self.game) not in built_in_games())
        return markup.column(
            "board",
            markup.column(
                "head", markup.text_box(value=title), markup.row(self._seating.box, self.pin.buttons, reload)
            ),
            markup.column("verdict", self._verdict, self.pin.words),
            markup.column("controls", self._panel.box),
            markup.column("results", markup.classed(self._folder, "tabs"), self.pin.chart, self._saver.box),
        )

    def question(self) -> Question:
        seating, plan, rules = self._seating, self._plan, self.rules.as_rules()
        return Question(
            self.game, seating.players, seating.bots, rules, seating.games, plan.seed, plan.feel, plan.means
        )

    def frame(self) -> pd.DataFrame:
        question, known = self.question(), self._known
        return known.frame.copy() if known and known.is_last and known.question == question else question.played()

    def _seating_changed(self) -> None:
        self._panel.show(self._seating.players)
        self._tell()

    def _use(self, key: str, value: Value, only_here: bool) -> None:
        self.rules.set(key, value, self._seating.players, only_here)
        self._seating_changed()

    def refresh(self) -> None:
        """Call off the work under way, and start on what the controls now ask."""
        with self._runner.lock:
            self._runner.cancel()
            question, on_show = self.question(), self._tabs[self._folder.selected_index or 0]
            if question != self._asked:
                markup.dim(self._verdict, self._asked is not None or "tb-problem" in self._verdict.value)
                self._asked, self._known = question, None
                self._saver.expect(question)
            self.pin.expect(question)
            for tab in self._tabs:
                tab.expect(question, tab is on_show)
            self._runner.start(self._answer(question, on_show, self._known), self.fail)

    def _answer(self, question: Question, tab: Tab, known: Stage | None) -> Iterator[Update]:
        total = question.plan().run(question.players).games
        for games in stages(total):
            if known is None or known.games < games:
                known = Stage(question, question.played(games), games, total)
                yield partial(self._pronounce, known, verdict(known))
            stage = Stage(question, known.frame, games, total)
            yield from tab.updates(stage)
            yield from self.pin.updates(stage)

    def _pronounce(self, stage: Stage, html: str) -> None:
        self._known, self._verdict.value = stage, html
        markup.dim(self._verdict, False)

    def fail(self, error: Exception) -> None:
        """Show the message where the verdict was, with no earlier result left beside it."""
        with self._runner.lock:
            self._runner.cancel()
            self._asked = self._known = None
            self.pin.clear()
            for tab in self._tabs:
                tab.clear()
            self._verdict.value = markup.problem(error)
            markup.dim(self._verdict, False)

    def close(self) -> None:
        self._runner.close()
        self._saver.runner.close()
        markup.discard(self.box)
