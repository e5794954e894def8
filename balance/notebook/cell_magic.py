"""`%%game`: a game in a notebook cell."""

import keyword
import sys
from collections.abc import Callable
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.contract.loading import define_game
from sims.engine.diagnostics.screenful import screenful
from sims.errors import BalanceError, GameError

DEFAULT_NAME = "my_game"


def load_ipython_extension(shell: Any) -> None:
    """Give `shell` the `%%game` magic. IPython calls this for `%load_ext balance`."""

    def game(line: str, cell: str) -> None:
        """Define a game: `%%game name`, and below it what a game file would hold.

        Then pass `name` or `"name"` wherever a game is wanted. With no name, it is `my_game`. Running the cell
        shows any slips in it.
        """
        from sims.engine.checker import load_problems, slips_of

        name = line.partition("#")[0].strip() or DEFAULT_NAME
        if not name.isidentifier() or keyword.iskeyword(name) or name in ("balance", "sims"):
            raise BalanceError(f"A game can't be called {name!r}. Use one word of your own, as in `%%game dragons`.")
        try:
            shell.user_ns[name] = defined = define_game(name, f"\n{cell}")  # the magic is the cell's line 1
        except BalanceError as error:
            if isinstance(shell.user_ns.get(name), Game):  # it would go on playing the old rules
                del shell.user_ns[name]
            if isinstance(error, GameError):
                error.args = (screenful(load_problems(error)),)
            raise
        # Only shown, so that the next cell can still ask `check` for more. Nothing is compiled until it is played.
        if slips := screenful(slips_of(defined)):
            print(slips, file=sys.stderr)

    shell.register_magic_function(game, magic_kind="cell")


def _shell() -> Any:
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def register_magic() -> None:
    """Make `%%game` known, if this is a notebook or another IPython session."""
    if (shell := _shell()) is not None:
        load_ipython_extension(shell)


def after_every_cell(action: Callable[[], object]) -> Callable[[], None]:
    """Call `action` whenever a cell has run, which may have edited a game. Gives the function that ends this."""
    if (shell := _shell()) is None:
        return lambda: None

    def listener(result: object) -> None:
        action()

    shell.events.register("post_run_cell", listener)
    return lambda: shell.events.unregister("post_run_cell", listener)
