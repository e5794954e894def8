"""The tab that shows what decides a game, and how it unfolds."""

import contextlib
from collections.abc import Callable
from functools import partial

from balance import plot
from balance.experiments.result_info import ResultInfo
from balance.experiments.turns.turns import turns
from balance.notebook.explorer.question import Question
from balance.notebook.explorer.tabs.search import Found, Search
from balance.notebook.widgets import markup
from balance.runs.spec import default_bot
from sims.errors import BalanceError


def _followed(question: Question) -> Found:
    run, charts = question.keywords(games=None), []
    if set(question.bots) == {default_bot(question.game)}:  # it then finds a stronger bot to measure skill with
        run["bots"] = None
    decisions = turns(question.game, **run)
    for view in ("causes", "chance", "lead", *("moves", "options") * question.game.has_decisions):
        with contextlib.suppress(BalanceError):  # a game without rivals, say, has no chance of winning to draw
            charts.append(plot.turns(decisions, show=view))
    titles = [str(each.get_label()) for each in charts]
    notes = [note for note in ResultInfo.of(decisions).notes if not any(note in t or t in note for t in titles)]
    html = markup.notes(notes) + "".join(map(markup.picture, charts))
    return Found(html or markup.element("These games end before anyone moves."))


class Arc(Search):
    title = "How it unfolds"
    action = "Follow the games"
    doing = "Following games"
    invitation = "Is it the seat, the deal, luck or skill that decides, and how early? This follows games move by move."

    def search(self, question: Question) -> Callable[[], Found]:
        return partial(_followed, question)
