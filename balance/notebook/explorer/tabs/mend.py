"""The tab that looks for the few rulebook sentences that make the game fair."""

from collections.abc import Callable
from functools import partial

from balance import plot
from balance.experiments.mend import mend
from balance.experiments.result_info import ResultInfo
from balance.notebook.explorer.question import Question
from balance.notebook.explorer.tabs.search import Found, Search, Use, effort_choice
from balance.notebook.rules.house_rules import HouseRules
from balance.notebook.widgets import markup
from balance.runs.rules import RuleSet
from balance.text.wording import sentences
from sims.engine.contract.game import Game


def _mended(question: Question, effort: str) -> Found:
    game, players, run = question.game, question.players, question.keywords(games=None, bots=question.chosen_bots)
    if game.cooperative:  # each table is held against the first
        run["players"] = sorted({game.players[0], players})
    table = mend(game, effort=effort, **run)
    best, *others = table.to_dict("records")
    now, then = (HouseRules(RuleSet.of(game, rules)) for rules in (question.rules, best["rules"]))
    keys = now.changes(players) | then.changes(players)
    changes = {key: then.value(key, players) for key in keys if then.value(key, players) != now.value(key, players)}
    html = markup.picture(plot.mend(table)) + markup.element(best["wording"], "finding")
    html += markup.notes([best["catch"], *ResultInfo.of(table).notes])
    if others:
        rows = (
            ("Mends it" if row["mended"] else "Falls short", sentences(row["wording"], row["catch"])) for row in others
        )
        html += markup.element("Other ways", "heading") + markup.table(rows)
    return Found(html, changes)


class Mend(Search):
    title = "Mend"
    action = "Mend the game"
    invitation = "This looks for up to three changes that make this table fair, for beginners and for strong players."

    def __init__(self, game: Game, changed: Callable[[], None], use: Use, background: bool) -> None:
        if game.cooperative:
            self.invitation = "This looks for up to three changes that make this table as hard as the smallest one."
        self._effort = effort_choice()
        super().__init__(changed, use, background, markup.row(self._effort))

    def search(self, question: Question) -> Callable[[], Found]:
        return partial(_mended, question, self._effort.value)
