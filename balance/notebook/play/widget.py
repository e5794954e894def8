"""`play`, and the widget that it gives."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

import ipywidgets as widgets

from balance.notebook.play.log import Log
from balance.notebook.play.match import bots_by_seat, checked_people
from balance.notebook.play.panel import Panel
from balance.notebook.rules.house_rules import HouseRules, rules_that_fit
from balance.notebook.rules.panel import RulesPanel
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import in_background, wait_for_the_closed
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, RunOptions, default_bot
from balance.text.wording import capital
from sims.engine.contract.loading import GameLike, load_game, reference
from sims.errors import BalanceError


class Play(widgets.VBox):  # type: ignore[misc]
    """What `play` gives. `close()` stops its bots and takes it away."""

    def __init__(self, plan: Plan, people: frozenset[int], log: str, background: bool) -> None:
        super().__init__(_dom_classes=["tb-explorer", *markup.NO_MATHS])
        self._background = background
        self._open(plan, people, log)

    def _open(self, plan: Plan, people: frozenset[int], log: str) -> None:
        game = plan.game
        self._plan, self._rules = plan, HouseRules(plan.rules)
        self._players = widgets.Dropdown(options=game.players, value=plan.players[0], description="Players")
        self._controls = RulesPanel(self._rules, plan.players[0], self._changed, while_dragging=False)
        self._panel, self._remark = Panel(plan, self._background, self._take_up_edit), markup.text_box("remark")
        rules = widgets.Accordion([self._controls.box], selected_index=None)
        rules.set_title(0, "Change the rules")
        title = markup.element(game.title, "title", "span") + markup.element(capital(game.about), "note", "span")
        top = markup.row(markup.text_box(value=title), self._players)
        self.children = [markup.style(), top, self._remark, self._panel.box, rules]
        markup.show(self._players, len(game.players) > 1)
        markup.watch(self._players_changed, self._players)
        self._panel.log.value = log
        self._panel.seats.fill(plan.players[0], bots_by_seat(plan, people), people)
        self._changed()

    def _players_changed(self) -> None:
        self._controls.show(self._players.value)
        self._panel.seats.fill(self._players.value)
        self._changed()

    def _changed(self) -> None:
        rules = RuleSet.of(self._plan.game, self._rules.as_rules())
        self._panel.expect(replace(self._plan, players=(self._players.value,), rules=rules))

    def _take_up_edit(self) -> None:
        try:
            game, self._remark.value = load_game(reference(self._plan.game)), ""
            if game is self._plan.game:
                return
            players = self._players.value if self._players.value in game.players else game.default_players
            rules, lost = rules_that_fit(game, self._rules.as_rules())
            plan = replace(self._plan, game=game, players=(players,), rules=rules, bots=(default_bot(game),))
            people = checked_people(plan, [seat + 1 for seat in self._panel.seats.people if seat < players] or 1)
        except BalanceError as error:
            self._remark.value = markup.problem(error)
            return
        log = self._panel.log.value
        self._clear()
        self._open(plan, people, log)
        dropped = [f"It no longer takes your {name}." for name in lost]
        self._remark.value = markup.notes(["The game was edited, and this is its new version.", *dropped])

    def _clear(self) -> None:
        self._panel.close()
        for part in self.children:
            markup.discard(part)

    def close(self) -> None:
        if self.comm is not None and self.children:
            self._clear()
            wait_for_the_closed()
        super().close()

    def __repr__(self) -> str:
        return f"<A game of {self._plan.game.title}. Run this cell in Jupyter, or `balance play` in a terminal.>"


def play(
    game: GameLike,
    seat: int | Iterable[int] = 1,
    log: str | os.PathLike[str] | None = None,
    *,
    background: bool | None = None,
    **run: Unpack[RunOptions],
) -> Play:
    """A widget in which you play a game against the bots, and see only what your seat may.

    Parameters
    ----------
    game : str or path
        Any game with decisions.
    seat : int or list of int
        Your seat, from 1; or several, for people who share the screen.
    log : str or path, optional
        A CSV file to which each finished game is added, for `read_playtests`. Games with an undo or a hint are marked.
    background : bool, optional
        Let the bots think on another thread, which leaves the notebook free. It is on except in Colab.
    **run
        As for `simulate`. `bots` are the opponents: one for all, or one for each.

    Returns
    -------
    ipywidgets.Widget

    Examples
    --------
    >>> table = play("tic_tac_toe", seat=2, bots="mcts:100")
    >>> table
    <A game of Tic-tac-toe. Run this cell in Jupyter, or `balance play` in a terminal.>
    >>> table.close()
    """
    plan = Plan.of(game, run)
    people = checked_people(plan, seat)
    plan.with_bots(bots_by_seat(plan, people)).run(plan.players[0], games=1)
    return Play(plan, people, "" if log is None else str(Log(log, plan.game).path), in_background(background))
