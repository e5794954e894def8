"""The pinned rules, and the current ones against them on the same deals."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from balance import plot
from balance.experiments.compare import compare
from balance.experiments.result_info import ResultInfo
from balance.notebook.explorer.question import Question, Stage, tally_of
from balance.notebook.explorer.verdict import provisional
from balance.notebook.rules.house_rules import HouseRules
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.runs.rules import RuleSet
from balance.stats.verdicts import judge_roles
from balance.text.wording import setting_text, verdict_sentence
from sims.errors import BalanceError


def _roles(stage: Stage, baseline: HouseRules) -> Iterator[str]:
    """A word on the seats alone would pass for "nothing changed"."""
    pinned = replace(stage.question, rules=baseline.as_rules()).played(stage.games)
    for label, frame in (("Roles as pinned", pinned), ("Roles now", stage.frame.iloc[: stage.games])):
        if roles := judge_roles(tally_of(frame)):
            yield f"{label}: {verdict_sentence(roles)}"


class Pin:
    """Only rules are pinned. Both sides have the players and bots on show, or their deals couldn't be paired."""

    def __init__(self, rules: HouseRules, changed: Callable[[], None]) -> None:
        self._rules, self._tell = rules, changed
        self.baseline: HouseRules | None = None
        self._asked: Any = None
        self._games = 0
        self._unpin = markup.button("Unpin", partial(self._keep, False))
        pin = markup.button("Pin", partial(self._keep, True), "Keep these rules, and compare later ones with them")
        self.buttons = markup.row(pin, self._unpin)
        self.words, self.chart = markup.text_box("pinned"), markup.text_box("comparison")
        markup.show(self._unpin, False)

    def _keep(self, pinned: bool) -> None:
        self.hold(RuleSet.of(self._rules.game, self._rules.as_rules()) if pinned else None)
        self._tell()

    def hold(self, rules: RuleSet | None) -> None:
        self.baseline = HouseRules(rules) if rules else None
        markup.show(self._unpin, rules)

    def _title(self, players: int) -> str:
        assert self.baseline
        return f"Pinned: {setting_text(self.baseline.changes(players)) or 'the unchanged rules'}."

    def expect(self, question: Question) -> None:
        """Take down what doesn't answer `question`."""
        asked = question, self.baseline
        if asked == self._asked:
            return
        self._asked, self._games = asked, 0
        if self.baseline is None:
            self.clear()
        elif self.baseline.changes(question.players) == self._rules.changes(question.players):
            self._show(
                markup.element(f"{self._title(question.players)} Change a rule to compare it with this."), "", -1
            )
        else:
            markup.dim(self.words, True)
            markup.dim(self.chart, True)

    def stop(self) -> None:
        if not self._games:
            self.clear()

    def clear(self) -> None:
        self._asked = None
        self._show("", "", 0)

    def _show(self, words: str, chart: str, games: int) -> None:
        self.words.value, self.chart.value, self._games = words, chart, games
        markup.dim(self.words, False)
        markup.dim(self.chart, False)

    def updates(self, stage: Stage) -> Iterator[Update]:
        question, baseline = stage.question, self.baseline
        if baseline is None or not 0 <= self._games < stage.games:
            return
        title, run = self._title(question.players), question.keywords(games=stage.games, rules=None)
        try:
            table = compare(question.game, baseline.as_rules(), question.rules, **run)
        except BalanceError as error:
            yield partial(self._show, markup.element(title) + markup.problem(error), "", -1)
            return
        seats = "win_1" if question.players == 2 else None  # of two seats, one says all about the other
        main = plot.compare(table, measure=seats if question.is_contest else question.main_measure)
        findings = [main.get_label()]
        if question.is_contest and question.game.roles:
            findings[:1] = [*_roles(stage, baseline), f"Seats: {findings[0]}"]
        changes = table.set_index("measure")["change"]
        findings += [
            plot.compare(table, measure=name).get_label() for name in ("length", "unfinished") if changes[name]
        ]
        words = markup.element(f"{title} Against that, on the same {stage.games:,} deals: ", "name", "span")
        words += provisional(stage) + "".join(map(markup.element, findings))
        chart = markup.element("Against the pinned rules", "heading") + provisional(stage) + markup.picture(main)
        yield partial(self._show, words + markup.notes(ResultInfo.of(table).notes), chart, stage.games)
