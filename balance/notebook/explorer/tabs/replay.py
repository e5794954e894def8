"""The tab that steps through one game."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.charts.positions import position_html
from balance.notebook.explorer.question import Stage
from balance.notebook.explorer.tabs.tab import Tab
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.runs.replay import Replay, positions_of, replay_of
from balance.runs.spec import MOST_GAMES

Pictures = Callable[[int], str]  # after so many moves


def _position(replay: Replay, pictures: Pictures, moves: int) -> str:
    step = replay.steps[moves - 1] if moves else None
    return (
        markup.element(replay.title, "note")
        + markup.element(f"{moves} of {len(replay)}: {step.text}" if step else "The start", "name")
        + pictures(moves)
        + markup.element(replay.result if moves == len(replay) else "", "finding")
    )


class Replayer(Tab):
    title = "Replay"
    plays_its_own_games = True

    def __init__(self, changed: Callable[[], None]) -> None:
        self._replay: tuple[Replay, Pictures] | None = None
        self._number = widgets.BoundedIntText(0, max=MOST_GAMES, description="Game")
        self._move = widgets.IntSlider(0, max=0, description="Move")
        back, forward = markup.button("Back", partial(self._step, -1)), markup.button("Next", partial(self._step, 1))
        super().__init__(changed, markup.row(self._number, back, forward, self._move))
        markup.watch(changed, self._number)
        markup.watch(self._show_move, self._move)

    def options(self) -> Any:
        return self._number.value

    def _step(self, moves: int) -> None:
        self._move.value += moves

    def _show_move(self) -> None:
        if self._replay is not None and self._games:
            self.drawing.value = _position(*self._replay, min(self._move.value, len(self._replay[0])))

    def put(self, html: str, games: int = 0, replay: tuple[Replay, Pictures] | None = None) -> None:
        self._replay = None
        if replay is not None:
            self._move.value, self._move.max = 0, len(replay[0])
        super().put(html, games)
        self._replay = replay

    def drawn(self, stage: Stage) -> Iterator[Update]:
        question = stage.question
        replay, _ = replay_of(question.plan().run(question.players, games=1), self._number.value)
        positions = positions_of(replay)

        def pictures(moves: int) -> str:
            return position_html(positions[moves])

        yield partial(self.put, _position(replay, pictures, 0), stage.total or 0, (replay, pictures))
