"""`explore`, and the widget that it gives."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any, Unpack

import ipywidgets as widgets
import pandas as pd

from balance.notebook.explorer.board import Board
from balance.notebook.widgets import markup
from balance.runs.spec import Plan, RunOptions, default_bot
from balance.text.wording import BalanceWarning
from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike, built_in_games, load_game, reference
from sims.engine.runtime.bots import simulations_of
from sims.errors import BalanceError, listing, unknown


def opening_plan(game: GameLike, run: Mapping[str, Any]) -> Plan:
    """The checked arguments. Rules that don't go together are let through, for the widget to show their message."""
    plan = Plan.of(game, run)
    plan.rules.setting(plan.players[0])
    if len(plan.bots) not in (1, plan.players[0]):
        raise BalanceError(f"bots lists {len(plan.bots)} names for {plan.players[0]} players. Give one, or one a seat.")
    return plan


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` gives. Its own attributes are `frame`, `rules`, `call` and `close`."""

    def __init__(
        self, plan: Plan | None, run: Mapping[str, Any], background: bool, problem: Exception | None = None
    ) -> None:
        self._board: Board | None = None
        self._run, self._background = run, background
        self._remark = markup.text_box("remark", markup.problem(problem) if problem else "")
        self._top = [markup.style(), *([] if plan else [self._chooser()]), self._remark]
        super().__init__(self._top, _dom_classes=["tb-explorer", *markup.NO_MATHS])
        # Each of these is shown beside its chart. `catch_warnings` would do it for the other threads too.
        warnings.filterwarnings("ignore", category=BalanceWarning, module=r"balance\.(explorer|studies)")
        if plan:
            self._open(plan)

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
            if self._board:
                self._board.close()
            for part in self._top:
                markup.discard(part)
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

    def _chooser(self) -> Any:
        titles = [(load_game(name).title, name) for name in built_in_games()]
        choice = widgets.Dropdown(options=[("choose one…", ""), *titles], description="Game")
        path = widgets.Text(description="or your own", placeholder="my_game.py", continuous_update=False)

        def choose(chosen: Any, other: Any) -> None:
            if chosen.value.strip():
                other.value = ""
                try:
                    self._open(opening_plan(chosen.value.strip(), self._run))
                except BalanceError as error:
                    self._replace_board(None)
                    self._remark.value = markup.problem(error)

        markup.watch(lambda: choose(choice, path), choice)
        markup.watch(lambda: choose(path, choice), path)
        return markup.row(choice, path, markup.button("Open", lambda: None if self._board else choose(path, choice)))

    def _replace_board(self, board: Board | None) -> None:
        old, self._board = self._board, board
        self.children = [*self._top, *([board.box] if board else [])]
        if old:
            old.close()

    def _open(self, plan: Plan, *remarks: str) -> None:
        if len(plan.players) > 1:
            remarks += (f"The explorer shows one player count at a time, starting with {plan.players[0]}.",)
        board = Board(plan, self._changed, self._background)
        self._remark.value = markup.notes(remarks)
        self._replace_board(board)
        board.refresh()

    def _changed(self) -> None:
        board = self._board
        if board is None or self.comm is None:
            return
        try:
            if self._current() is board:
                board.refresh()
        except BalanceError as error:  # the game's file is broken or gone, and may be mended
            board.fail(error)

    def _take_up_edit(self, board: Board, game: Game) -> None:
        """New controls for the edited game, with all the settings that it still takes."""
        asked = board.question()
        rules, lost = board.rules.carried_to(game)
        players = asked.players if asked.players in game.players else game.default_players
        known = all(bot in game.bots or bot == "random" or simulations_of(bot) for bot in asked.bots)
        bots = asked.bots if known and game.has_decisions and players == asked.players else (default_bot(game),)
        remarks = ["The game was edited, and this is its new version."]
        remarks += [f"It no longer takes your {listing(lost)}."] if lost else []
        remarks += ["The pin belonged to the old version, so it is gone."] if board.pin.baseline else []
        plan = Plan(game, (players,), bots, rules, asked.games, asked.seed, asked.feel, asked.means)
        self._open(plan, " ".join(remarks))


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
    if background not in (None, True, False):
        raise BalanceError(f"background can't be {background!r}: it takes True or False.")
    plan = None if game is None else opening_plan(game, run)
    for name in run.keys() - RunOptions.__annotations__.keys():
        raise BalanceError(unknown("keyword", name, RunOptions.__annotations__))
    return Explorer(plan, run, "google.colab" not in sys.modules if background is None else background)
