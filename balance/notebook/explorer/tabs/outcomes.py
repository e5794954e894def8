"""The tabs that show the verdict's own games: who wins, and lengths and scores."""

from collections.abc import Callable, Iterator

from matplotlib.figure import Figure

from balance import plot
from balance.charts.canvas import finish
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.experiments.summary import summary
from balance.notebook.explorer.question import Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.explorer.verdict import is_contest, main_measures
from balance.notebook.widgets import markup
from balance.text.wording import capital, hundredths, interval_of, measure_name, with_range
from sims.engine.contract.game import Game
from sims.errors import players_text


def _success(stage: Stage) -> Figure:
    names = main_measures(stage.question)
    table = summary(stage.frame, measures=names)
    if names[0] not in table.attrs["shares"]:
        return plot.distribution(stage.frame, column=names[0])
    rows = table[table["measure"].isin(names)].to_dict("records")
    marks = [Dot(row["measure"], *interval_of(row)[:3], remark=hundredths(row["estimate"])) for row in rows]
    ax = dots(None, marks, "In 100", 100)
    ax.set_xlim(0, 100)
    finding = f"{capital(measure_name(names[0]))} is {with_range(interval_of(rows[0]))}."
    return finish(ax, f"{players_text(stage.question.players)}: {finding}", ResultInfo.of(table), INTERVALS)


class Seats(Tab):
    def __init__(self, game: Game, changed: Callable[[], None]) -> None:
        super().__init__(changed)
        self.title = "Success" if game.cooperative else "Seats and roles" if game.roles else "Seats"

    def parts(self, stage: Stage) -> Iterator[str]:
        if not is_contest(stage.question):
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
