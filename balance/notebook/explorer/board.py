"""The explorer of one version of one game: its controls, and the work that each change sets off."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd

from balance.experiments.cards.deck import has_cards
from balance.notebook.explorer.pin import Pin
from balance.notebook.explorer.question import Question, Stage, stages
from balance.notebook.explorer.rough import until_compiled
from balance.notebook.explorer.seating import Seating
from balance.notebook.explorer.settings import Settings
from balance.notebook.explorer.tabs.arc import Arc
from balance.notebook.explorer.tabs.cards import Cards
from balance.notebook.explorer.tabs.exploits import Exploits
from balance.notebook.explorer.tabs.mend import Mend
from balance.notebook.explorer.tabs.outcomes import Seats, Spreads
from balance.notebook.explorer.tabs.play import Play
from balance.notebook.explorer.tabs.replay import Replayer
from balance.notebook.explorer.tabs.search import Search
from balance.notebook.explorer.tabs.sweep import Sweep
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.tabs.this_game import OwnView
from balance.notebook.explorer.tabs.tune import Tune
from balance.notebook.explorer.verdict import verdict
from balance.notebook.rules.house_rules import HouseRules
from balance.notebook.rules.panel import RulesPanel
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.notebook.widgets.task import Task
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan
from balance.text.wording import capital
from sims.engine.contract.loading import built_in_games, reference

_STARTING = "Playing the first games. A new or edited game is compiled first, which can take a minute."
_WELCOME = (
    "Computer players, called bots, play this game thousands of times to see how well balanced it is. Change a rule, "
    "and they play again. Press Pin first to compare before and after."
)


class Board:
    """`changed` is called after any input changes, and is to call `refresh` unless the game was edited.

    `moved` is called when only the game in play has changed.
    """

    def __init__(
        self, plan: Plan, changed: Callable[[], None], moved: Callable[[], None], background: bool, tab: int = 0
    ) -> None:
        self.game, self._plan, self._tell = plan.game, plan, changed
        self.rules = HouseRules(plan.rules)
        self._task = Task(background, self._stopped)
        self._resume = markup.button("Go on", changed, "Play the games that were stopped")
        self._asked: Question | None = None
        self._has_failed = False
        # Where each change waits for its whole answer, one that needs no check is not made to wait for more.
        self._starts_rough = background or reference(self.game) not in built_in_games()
        self._known: Stage | None = None  # the latest stage of the answer to `_asked`
        self._seating = Seating(plan, self._seating_changed)
        self._panel = RulesPanel(self.rules, self._seating.players, changed, while_dragging=background)
        self.pin = Pin(self.rules, changed)
        self._verdict = markup.text_box("findings", markup.notes([_STARTING]))
        self.play = Play(plan, changed, moved, background) if self.game.has_decisions else None
        self._tabs: list[Tab] = [
            Seats(self.game, changed),
            Spreads(changed),
            *([self.play] if self.play else []),
            Sweep(self.game, changed),
            Tune(self.game, changed, self._use, background),
            Mend(self.game, changed, self._use, background),
            *([Exploits(self.game, changed, self._use, self._face, background)] if self.play else []),
            *([Cards(self.game, changed, self._use, background)] if has_cards(self.game) else []),
            Arc(changed, self._use, background),
            OwnView(self.game, changed),
            Replayer(changed),
        ]
        self._folder = markup.tabs({tab.title: tab.box for tab in self._tabs})
        self._folder.selected_index = min(tab, len(self._tabs) - 1)
        self._folder.observe(lambda _: changed(), "selected_index")
        self.box = self._laid_out()

    def _laid_out(self) -> widgets.Box:
        title = markup.element(self.game.title, "title", "span")
        title += markup.element(capital(self.game.about), "note", "span")
        reload = markup.button("Reload game", self._tell, "Take up any edit of the game")
        markup.show(reload, reference(self.game) not in built_in_games())
        words = markup.text_box(value=title + markup.element(_WELCOME, "welcome"))
        table = markup.row(self._seating.box, self.pin.buttons, reload)
        work = markup.classed(markup.row(self._task.box, self._resume), "work")
        return markup.column(
            "board",
            markup.column("head", words, table, self._seating.explained),
            markup.column("verdict", self._verdict, self.pin.words, work),
            markup.column("controls", self._panel.box),
            markup.column("results", self._folder, self.pin.chart),
        )

    def question(self) -> Question:
        seating, plan, rules = self._seating, self._plan, self.rules.as_rules()
        return Question(
            self.game, seating.players, seating.bots, rules, seating.games, plan.seed, plan.feel, plan.means
        )

    def settings(self) -> Settings:
        asked, pinned = self.question(), self.pin.baseline.as_rules() if self.pin.baseline else None
        tab, play = self._folder.selected_index, self.play.panel.kept() if self.play else None
        return Settings(asked.players, list(asked.bots), asked.rules, asked.games, pinned, tab, play)

    def frame(self) -> pd.DataFrame:
        question, known = self.question(), self._known
        return known.frame.copy() if known and known.is_last and known.question == question else question.played()

    def _seating_changed(self) -> None:
        self._panel.show(self._seating.players)
        self._tell()

    def _use(self, found: Mapping[str, Any]) -> Question:
        """What was found at one player count says nothing of the others, so it applies there alone."""
        players = self._seating.players
        for name, value in found.items():
            self.rules.set(name, value, players, only_here=True)
        self._panel.show(players)
        return self.question()

    def _face(self, exploits: Mapping[int, str]) -> None:
        assert self.play
        self.play.panel.seats.face(exploits)
        self._folder.selected_index = self._tabs.index(self.play)

    def open_rules(self, rules: RuleSet) -> None:
        self._panel.replace(rules)

    @property
    def searches(self) -> list[Search]:
        """The tabs that search, with the one on show first."""
        return sorted((tab for tab in self._tabs if isinstance(tab, Search)), key=lambda tab: tab is not self._on_show)

    @property
    def _on_show(self) -> Tab:
        return self._tabs[self._folder.selected_index or 0]

    def try_found_rules(self) -> None:
        """Put on the controls what a search has found for the settings on show, if any has."""
        for search in [each for each in self.searches if each.has_untried_rules][:1]:
            search.try_found()

    def refresh(self) -> None:
        """Call off the work under way, and start on what the controls now ask."""
        with self._task.lock:
            self._task.cancel()
            markup.show(self._resume, False)
            question, on_show = self.question(), self._on_show
            if question != self._asked:
                markup.dim(self._verdict, self._asked is not None or self._has_failed)
                self._asked, self._known = question, None
            self.pin.expect(question)
            for tab in self._tabs:
                tab.expect(question, tab is on_show)
            self._task.start("Playing", self._answer(question, on_show, self._known), self.fail)

    def _answer(self, question: Question, tab: Tab, known: Stage | None) -> Iterator[Update]:
        for rough in until_compiled(question) if self._starts_rough and not known else ():
            yield partial(self._pronounce, None, verdict(rough))
            yield from tab.updates(rough)
        total = question.total()
        for games in stages(total):
            if known is None or known.games < games:
                known = Stage(question, question.played(games), games, total)
                yield partial(self._pronounce, known, verdict(known))
            stage = Stage(question, known.frame, games, total)
            yield from tab.updates(stage)
            yield from self.pin.updates(stage)

    def _pronounce(self, stage: Stage | None, html: str) -> None:
        self._known, self._verdict.value = stage, html
        markup.dim(self._verdict, False)

    def _stopped(self) -> None:
        if self._known is None:
            self._say(markup.notes(["Stopped before enough games were played."]))
        self._on_show.stop()
        self.pin.stop()
        markup.show(self._resume, True)

    def fail(self, error: Exception) -> None:
        self._say(markup.problem(error))

    def _say(self, html: str) -> None:
        """Show a message where the verdict was, with no earlier result left beside it."""
        with self._task.lock:
            self._task.cancel()
            markup.show(self._resume, False)
            self._asked, self._known, self._has_failed = None, None, True
            self.pin.clear()
            for tab in self._tabs:
                tab.clear()
            self._verdict.value = html
            markup.dim(self._verdict, False)

    def pause(self) -> None:
        """For a board that is out of sight. Its searches go on."""
        self._task.cancel()

    def close(self) -> None:
        self._task.close()
        for tab in self._tabs:
            tab.close()
        markup.discard(self.box)
