"""The controls for who plays, and how many games."""

from collections.abc import Callable

import ipywidgets as widgets

from balance.notebook.widgets import markup
from balance.notebook.widgets.bots import bot_options, bots_explained
from balance.runs.spec import Plan

GAME_COUNTS = (1000, 10_000, 100_000, 1_000_000)
_BY_SEAT = "seat by seat"


class Seating:
    def __init__(self, plan: Plan, changed: Callable[[], None]) -> None:
        game, self._tell = plan.game, changed
        names = bot_options(game, plan.bots)
        self._game, self.explained = game, markup.text_box("bots")
        self._players = widgets.Dropdown(options=game.players, value=plan.players[0], description="Players")
        self._players.disabled = len(game.players) == 1
        self._mixed = len(set(plan.bots)) > 1
        self._bots = widgets.Dropdown(
            options=[*names, (_BY_SEAT, _BY_SEAT)], value=_BY_SEAT if self._mixed else plan.bots[0], description="Bots"
        )
        self._seats = [
            widgets.Dropdown(options=names, value=plan.bots[min(seat, len(plan.bots)) - 1], description=f"Seat {seat}")
            for seat in range(1, game.players[-1] + 1)
        ]
        counts = [(f"{games:,}", games) for games in sorted({*GAME_COUNTS, plan.games or GAME_COUNTS[0]})]
        self._games = widgets.Dropdown(options=[("automatic", 0), *counts], value=plan.games or 0, description="Games")
        self.box = markup.row(self._players, self._bots, *self._seats, self._games)
        markup.show(self._bots, game.has_decisions)
        markup.watch(self._changed, self._players, self._bots, self._games)
        markup.watch(self._seat_changed, *self._seats)
        self._arrange()

    @property
    def players(self) -> int:
        return int(self._players.value)

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(seat.value for seat in self._seats[: self.players]) if self._mixed else (self._bots.value,)

    @property
    def games(self) -> int | None:
        return self._games.value or None

    def _arrange(self) -> None:
        self._mixed = self._bots.value == _BY_SEAT
        for number, seat in enumerate(self._seats):
            markup.show(seat, self._mixed and number < self.players)
            if not self._mixed:
                seat.value = self._bots.value
        if self._game.has_decisions:
            self.explained.value = markup.notes([bots_explained(self._game, self.bots)])

    def _seat_changed(self) -> None:
        if self._mixed:
            self._changed()

    def _changed(self) -> None:
        self._arrange()
        self._tell()
