"""The tab for what is particular to a game: its study's chart, or else its roles and its own columns."""

from collections.abc import Callable, Iterator

from balance import plot
from balance.charts.studies import own_view
from balance.experiments.advantage import matchups, role_advantage
from balance.notebook.explorer.question import Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.widgets import markup
from balance.text.wording import hundredths, with_range
from sims.engine.contract.game import Game
from sims.engine.runtime.results import FEEL, outputs


def _columns(stage: Stage) -> Iterator[tuple[str, str, str]]:
    """Each of the game's own columns: its name, its average or how it divides, and its sentence."""
    game, frame = stage.question.game, stage.frame
    own = {column.name for column in game.columns} | {line.name for line in FEEL}
    for line in outputs(game, stage.question.players, stage.question.feel):
        if own.isdisjoint([line.name, line.name.rpartition("_")[0]]):
            continue
        if line.name in stage.tally.schema.quantities:
            yield line.name, with_range(stage.tally.interval(line.name), line.share), line.doc
        elif line.names:
            shares = frame[line.name].value_counts(normalize=True).head(5)
            parts = ", ".join(f"{name} {hundredths(share)}" for name, share in shares.items() if share)
            yield line.name, f"in 100: {parts}", line.doc


class OwnView(Tab):
    title = "This game"

    def __init__(self, game: Game, changed: Callable[[], None]) -> None:
        super().__init__(changed)
        self._view = own_view(game)
        self.plays_its_own_games = self._view is not None

    def parts(self, stage: Stage) -> Iterator[str]:
        charted = True
        if self._view:
            yield markup.picture(self._view(stage.question.plan(games=stage.games_a_point)))
        elif "role_2" in stage.frame and not (pairs := matchups(stage.frame)).empty:
            yield markup.picture(plot.matchups(pairs))
            yield markup.picture(plot.role_advantage(role_advantage(stage.frame, by="seat")))
        else:
            charted = False
        if rows := list(_columns(stage)):
            yield markup.element(f"Averages over {len(stage.frame):,} games", "heading") + markup.table(rows)
        elif not charted:
            yield markup.element("This game counts nothing of its own. Give it a Columns class to see averages here.")
