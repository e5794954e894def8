"""The choice of a game, for an explorer that was opened with none."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.notebook.widgets import markup
from sims.engine.contract.loading import built_in_games, load_game

_WELCOME = (
    "Is a board game fair, and what should change? Choose a game, and computer players will play it thousands of "
    "times. You can change its rules, and play it yourself."
)


class Chooser:
    def __init__(self, chosen: Callable[[str], None]) -> None:
        self._tell = chosen
        titles = [(load_game(name).title, name) for name in built_in_games()]
        self._built_in = widgets.Dropdown(options=[("choose one…", ""), *titles], description="Game")
        self._path = widgets.Text(description="or your own", placeholder="my_game.py", continuous_update=False)
        self._welcome = markup.text_box(value=markup.element(_WELCOME, "welcome"))
        take_path = partial(self._take, self._path, self._built_in)
        markup.watch(partial(self._take, self._built_in, self._path), self._built_in)
        markup.watch(take_path, self._path)
        inputs = markup.row(self._built_in, self._path, markup.button("Open", take_path))
        self.box = markup.column("chooser", self._welcome, inputs)

    def choose(self, name: str) -> None:
        (self._built_in if name in built_in_games() else self._path).value = name

    def _take(self, chosen: Any, other: Any) -> None:
        if name := chosen.value.strip().strip("\"'"):  # Windows copies a path with quotes around it
            other.value = ""
            markup.show(self._welcome, False)
            self._tell(name)
