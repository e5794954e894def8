"""The tabs that show the verdict's own games: who wins, and lengths and scores."""

from collections.abc import Callable, Iterator

from matplotlib.figure import Figure

from balance import plot
from balance.charts.canvas import finish
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.notebook.explorer.question import Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.verdict import success_sentence
from balance.notebook.widgets import markup
from balance.text.wording import hundredths
from sims.engine.contract.game import Game


def _success(stage: Stage) -> Figure:
    question, tally = stage.question, stage.tally
    if not tally.schema.is_share(question.main_measure):
        return plot.distribution(stage.frame, column=question.main_measure)
    names = dict.fromkeys([question.main_measure, *(each.name for each in question.game.columns)])
    shares = {question.measure_title(name): tally.interval(name) for name in names if name in tally.schema.shares}
    marks = [Dot(title, *share[:3], remark=hundredths(share.estimate)) for title, share in shares.items()]
    ax = dots(None, marks, "In 100", 100)
    ax.set_xlim(0, 100)
    return finish(ax, success_sentence(stage), ResultInfo.of(stage.frame), INTERVALS)


class Seats(Tab):
    def __init__(self, game: Game, changed: Callable[[], None]) -> None:
        super().__init__(changed)
        self.title = "Success" if game.cooperative else "Seats and roles" if game.roles else "Seats"

    def parts(self, stage: Stage) -> Iterator[str]:
        if not stage.question.is_contest:
            yield markup.picture(_success(stage))
        elif not stage.frame["finished"].any():
            yield markup.element("No game finished, so there are no wins to draw.")
        else:
            yield markup.picture(plot.seat_advantage(stage.frame))
            if stage.question.game.roles:
                yield markup.picture(plot.role_advantage(stage.frame))


class Spreads(Tab):
    title = "Length and scores"

    def parts(self, stage: Stage) -> Iterator[str]:
        yield markup.picture(plot.lengths(stage.frame))
        if "score_1" in stage.frame:
            yield markup.picture(plot.scores(stage.frame))
        elif "score" in stage.frame:
            yield markup.picture(plot.distribution(stage.frame, column="score"))
