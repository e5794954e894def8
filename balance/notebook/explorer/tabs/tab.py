"""What every tab does: it takes down what is outdated, and draws each stage of an answer."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from balance.notebook.explorer.question import Question, Stage
from balance.notebook.explorer.verdict import provisional
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update


class Tab:
    title = ""
    plays_its_own_games = False

    def __init__(self, changed: Callable[[], None], *inputs: Any) -> None:
        self._tell = changed
        self._asked: Any = None
        self._games = 0  # behind the drawing on show
        self.drawing = markup.text_box("drawing")
        self.box = markup.column("tab", *inputs, self.drawing)

    def options(self) -> Any:
        """The values of the tab's own inputs."""
        return None

    def parts(self, stage: Stage) -> Iterator[str]:
        """HTML, the most wanted first."""
        raise NotImplementedError

    def expect(self, question: Question, on_show: bool) -> None:
        asked = question, self.options()
        if asked != self._asked:
            if on_show:
                markup.dim(self.drawing, True)
            else:
                self.clear()
            self._asked, self._games = asked, 0
        if on_show and not self.drawing.value:
            self.put(markup.notes(["Playing…"]))

    def clear(self) -> None:
        self._asked = None
        self.put("")

    def stop(self) -> None:
        """The games that the tab waits for won't come."""
        if self._asked and not self._games:
            self.put(markup.notes(["Stopped."]))

    def close(self) -> None:
        """End any work of the tab's own."""

    def put(self, html: str, games: int = 0) -> None:
        self.drawing.value, self._games = html, games
        markup.dim(self.drawing, False)

    def updates(self, stage: Stage) -> Iterator[Update]:
        if stage.games <= self._games or (stage.games < len(stage.frame) and not self.plays_its_own_games):
            return
        if stage.is_rough and self.plays_its_own_games:
            return
        try:
            yield from self.drawn(stage)
        except Exception as error:  # the verdict stands even if this tab can't be drawn
            games = stage.total if self.plays_its_own_games else stage.games
            yield partial(self.put, markup.problem(error), games or 0)

    def drawn(self, stage: Stage) -> Iterator[Update]:
        html, is_first = provisional(stage), not self._games
        for part in self.parts(stage):
            html += part
            # The first chart doesn't wait for the second. Later stages replace all at once, so that nothing flickers.
            yield partial(self.put, html) if is_first else lambda: None
        yield partial(self.put, html, stage.games)
