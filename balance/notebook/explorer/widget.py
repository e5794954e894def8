"""`explore`, and the widget that it gives."""

import contextlib
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import ipywidgets as widgets
import pandas as pd

from balance.notebook.cell_magic import after_every_cell
from balance.notebook.explorer.board import Board
from balance.notebook.explorer.chooser import Chooser
from balance.notebook.explorer.saving import Saver
from balance.notebook.explorer.settings import Settings
from balance.notebook.playtest_log import LogPanel
from balance.notebook.rules.house_rules import rules_that_fit
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import in_background, wait_for_the_closed
from balance.notebook.widgets.links import APP_LINKS
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, RunOptions
from balance.text.wording import BalanceWarning
from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike, load_game, reference
from sims.errors import BalanceError, listing, unknown


def opening_plan(game: GameLike, run: Mapping[str, Any]) -> Plan:
    """The checked arguments. Rules that don't go together are let through, for the widget to show their message."""
    plan = Plan.of(game, run)
    plan.rules.setting(plan.players[0])
    if len(plan.bots) not in (1, plan.players[0]):
        raise BalanceError(f"bots lists {len(plan.bots)} names for {plan.players[0]} players. Give one, or one a seat.")
    return plan


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` gives. Its own attributes are `frame`, `rules`, `call` and `close`.

    With no `plan` it offers a choice of game. `kept` has earlier settings by game, the latest last, and `keep` is
    given them again after every change.
    """

    def __init__(
        self,
        plan: Plan | None,
        run: Mapping[str, Any],
        background: bool,
        kept: Mapping[str, Settings] | None = None,
        keep: Callable[[Mapping[str, Settings]], object] = lambda kept: None,
        problem: Exception | None = None,
    ) -> None:
        self._board: Board | None = None
        self._was_broken = False
        self._boards: dict[str, Board] = {}  # a game that is out of sight keeps all that was done with it
        self._run, self._background, self._kept, self._keep = run, background, dict(kept or {}), keep
        self._remark = markup.text_box("remark", markup.problem(problem) if problem else "")
        self._chooser = None if plan else Chooser(self._choose)
        self._place, self._saver = markup.column("place"), Saver(background)
        parts = [markup.style(), *([self._chooser.box] if self._chooser else []), self._remark]
        # The app has no other way to take a log. A notebook that names a game has `read_playtests`.
        self._log = LogPanel(background) if not plan or APP_LINKS in os.environ else None
        below = [self._place, self._saver.box, *([self._log.box] if self._log else [])]
        super().__init__([*parts, *below], _dom_classes=["tb-explorer", *markup.NO_MATHS])
        # Each of these is shown beside its chart. `catch_warnings` would do it for the other threads too.
        warnings.filterwarnings("ignore", category=BalanceWarning, module=r"balance\.(notebook|studies)")
        self._stop_watching = after_every_cell(self._look_for_edit)
        if plan:
            self._open(plan)
        elif self._chooser and self._kept and not problem:
            self._chooser.choose(list(self._kept)[-1])

    @property
    def frame(self) -> pd.DataFrame:
        """The games behind the final verdict, as `simulate` gives them. If some are still to play, this waits."""
        return self._current().frame()

    @property
    def rules(self) -> dict[str, Any]:
        """The changes to the game's rules, as ``rules=`` takes them."""
        return self._current().rules.as_rules()

    @property
    def call(self) -> str:
        """The line of Python that gives `frame`."""
        return self._current().question().call

    def close(self) -> None:
        """Stop all work and take the widget away. `frame`, `rules` and `call` can still be read."""
        if self.comm is not None:
            self._stop_watching()
            self._saver.task.close()
            if self._log:
                self._log.close()
            for board in self._boards.values():
                board.close()
            for part in self.children:
                markup.discard(part)
            wait_for_the_closed()
        super().close()

    def __repr__(self) -> str:
        of = f" of {self._board.game.title}" if self._board else ""
        return f"<The explorer{of}. Run this cell in Jupyter to use it.>"

    def _current(self) -> Board:
        if self._board is None:
            raise BalanceError("No game is chosen yet. Choose one in the explorer, or call explore(game).")
        if (game := load_game(reference(self._board.game))) is not self._board.game:
            if self.comm is None:
                raise BalanceError(f"{game.name} was edited after this explorer was closed. Call explore again.")
            self._take_up_edit(self._board, game)
        return self._board

    def _choose(self, name: str) -> None:
        self._remark.value = markup.notes([f"Opening {name}…"])
        try:
            plan = opening_plan(name, self._run)
        except BalanceError as error:  # the game on show stays, with its changes
            self._remark.value = markup.problem(error)
            return
        if board := self._boards.get(reference(plan.game)):
            self._show(board, [])
        else:
            self._open(plan)

    def _open(self, plan: Plan, *remarks: str) -> None:
        """New controls, with all the earlier settings for this game that it still takes."""
        name, said = reference(plan.game), list(remarks)
        if settings := self._kept.get(name):
            plan, lost = settings.applied_to(plan)
            said += [f"It no longer takes your {listing(lost)}."] if lost else []
        if len(plan.players) > 1:
            said.append(f"The explorer shows one player count at a time, starting with {plan.players[0]}.")
        old = self._boards.get(name)
        board = Board(plan, self._changed, self._remember, self._background, settings.tab if settings else 0)
        if settings and settings.pinned is not None:
            board.pin.hold(rules_that_fit(plan.game, settings.pinned)[0])
        if settings and settings.play and board.play:
            board.play.panel.restore(settings.play)
        self._boards[name] = board
        if old:
            old.close()
        self._show(board, said)

    def _show(self, board: Board, remarks: list[str]) -> None:
        if self._board:
            self._board.pause()
        self._board, self._place.children = board, [board.box]
        self._remark.value = markup.notes([" ".join(remarks)])
        self._changed()

    def _remember(self) -> None:
        if board := self._board:
            name = reference(board.game)
            self._kept = {key: each for key, each in self._kept.items() if key != name} | {name: board.settings()}
            self._keep(self._kept)

    def _changed(self) -> None:
        board = self._board
        if board is None or self.comm is None:
            return
        self._remember()
        self._saver.expect(board)
        try:
            self._was_broken = False
            if self._current() is board:
                board.refresh()
        except BalanceError as error:  # the game's file is broken or gone, and may be mended
            self._was_broken = True
            board.fail(error)

    def _look_for_edit(self) -> None:
        with contextlib.suppress(BalanceError):
            if not self._board or (load_game(reference(self._board.game)) is self._board.game and not self._was_broken):
                return
        self._changed()

    def _take_up_edit(self, board: Board, game: Game) -> None:
        remarks = ["The game was edited, and this is its new version."]
        remarks += ["The pin belonged to the old version, so it is gone."] if board.pin.baseline else []
        remarks += ["Your game against the bots starts again."] if board.play and board.play.panel.has_begun else []
        remarks += ["Its search was stopped."] if any(each.task.is_busy for each in board.searches) else []
        self._kept[reference(game)] = replace(board.settings(), pinned=None)
        asked, self._board = board.question(), None
        self._open(Plan(game, (), (), RuleSet(game), None, asked.seed, asked.feel, asked.means), *remarks)


def explore(game: GameLike | None = None, *, background: bool | None = None, **run: Unpack[RunOptions]) -> Explorer:
    """A widget in which you change a game's rules and see its balance change.

    Parameters
    ----------
    game : str or path, optional
        Without it, the widget opens with a choice of game.
    background : bool, optional
        Play on another thread, which leaves the notebook free. It is on except in Colab, which wouldn't show the
        results. With False, each change is answered in full before the next is taken.
    **run
        As for `simulate`: the settings to start from.

    Returns
    -------
    ipywidgets.Widget
        With ``frame`` (the games), ``rules`` (the changes), ``call`` (the Python that gives ``frame``) and ``close()``.

    Examples
    --------
    >>> import balance
    >>> explorer = explore(balance.list_games()["game"].iloc[-1], games=1000)
    >>> explorer.rules, len(explorer.frame)
    ({}, 1000)
    >>> print(explorer.call)
    balance.simulate('...', players=2, bots='random', games=1000)
    >>> explorer.close()
    """
    background = in_background(background)
    plan = None if game is None else opening_plan(game, run)
    for name in run.keys() - RunOptions.__annotations__.keys():
        raise BalanceError(unknown("keyword", name, RunOptions.__annotations__))
    return Explorer(plan, run, background)
