"""`serve`: the explorer alone in a browser, by way of Voilà."""

import contextlib
import importlib.util
import json
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from typing import Any, Unpack
from urllib.parse import quote

from balance.notebook.app.page import ARGUMENTS
from balance.notebook.explorer.widget import opening_plan
from balance.notebook.widgets.links import APP_LINKS
from balance.runs.progress import in_notebook
from balance.runs.spec import RunOptions, whole_number
from sims.engine.contract.loading import GameLike, reference
from sims.errors import BalanceError, listing

USUAL_PORT = 8866
_NAME = "tabletop-balance"
# The page's one cell is always this. All that a user gave reaches it through the file beside it.
_CELL = "from balance.notebook.app.page import page\npage()"


def _arguments(game: GameLike | None, run: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `explore`, checked now and in the forms that JSON holds."""
    given = {name: value for name, value in run.items() if value is not None and name != "progress"}
    if "executor" in given:
        raise BalanceError("The app plays in a process of its own, so it can't take an executor.")
    if game is None:
        if given:
            raise BalanceError(f"Name a game to go with {listing(given)}.")
        return {}
    plan = opening_plan(game, given)
    if plan.game.source.text is not None:
        raise BalanceError(f"{plan.game.name} was made in a notebook cell. Save it as a file to serve it.")
    checked = {name: plan.attrs()[name] for name in ("players", "bots", "rules", "seed", "feel")}
    return {"game": reference(plan.game), "games": plan.games, **checked, **plan.means}


def _refuse_taken(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise BalanceError(f"Port {port} can't be used: {reason}. Choose another with --port.") from None


def _write_site(folder: Path, arguments: Mapping[str, Any]) -> Path:
    """The notebook, its arguments, its page, and a kernel that is sure to be this Python."""
    kernel = {"display_name": _NAME, "language": "python"}
    cell: dict[str, Any] = {"cell_type": "code", "id": "app", "source": _CELL}
    cell |= {"metadata": {}, "outputs": [], "execution_count": None}
    about = {"title": "Tabletop balance", "kernelspec": {"name": _NAME, **kernel}}
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    page = resources.files(__package__).joinpath("page.html.j2").read_text(encoding="utf-8")
    files = {
        "app/explorer.ipynb": json.dumps({"cells": [cell], "metadata": about, "nbformat": 4, "nbformat_minor": 5}),
        f"app/{ARGUMENTS}": json.dumps({"folder": os.getcwd(), "explore": arguments}),
        f"kernels/{_NAME}/kernel.json": json.dumps({"argv": command, **kernel}),
        f"voila/templates/{_NAME}/conf.json": json.dumps({"base_template": "lab"}),
        f"voila/templates/{_NAME}/index.html.j2": page,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "app" / "explorer.ipynb"


@contextlib.contextmanager
def _seen_by_kernels(folder: str) -> Iterator[None]:
    before = dict(os.environ)
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before.get("JUPYTER_PATH")]))
    os.environ[APP_LINKS] = tempfile.mkdtemp(dir=folder)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _open_in_browser(address: str, folder: Path) -> None:
    """By way of a file that only this user can read, as a command line would show the token to all."""
    door = folder / "open.html"
    door.write_text(f'<meta http-equiv="refresh" content="1;url={address}"><a href="{address}">The explorer</a>')
    threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()


def serve(
    game: GameLike | None = None, port: int = USUAL_PORT, open_browser: bool = True, **run: Unpack[RunOptions]
) -> None:
    """Serve the explorer to this computer only, until Ctrl-C.

    It opens only with the token in the printed address. That is random, unless ``JUPYTER_TOKEN`` gives one.

    Parameters
    ----------
    game : str or path, optional
        Without it, the page opens with a choice of game.
    port : int
    open_browser : bool
    **run
        As for `simulate`: the settings to start from.

    Examples
    --------
    >>> serve(port=0)
    Traceback (most recent call last):
    balance.BalanceError: port can't be 0: it takes a whole number from 1 to 65,535.
    """
    port = whole_number("port", port, 1, 65_535)
    arguments = _arguments(game, run)
    if not all(map(importlib.util.find_spec, ("voila", "ipykernel"))):
        raise BalanceError("The app needs Voilà. Install it with: python -m pip install voila ipykernel")
    if in_notebook() or threading.current_thread() is not threading.main_thread():
        raise BalanceError("Start the app from a terminal, with `balance app`. In a notebook, use balance.explore.")

    from balance.notebook.app.server import HOST, server

    _refuse_taken(HOST, port)
    token = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    address = f"http://{HOST}:{port}/?token={quote(token, safe='')}"
    with tempfile.TemporaryDirectory(prefix="balance-app-") as folder, _seen_by_kernels(folder):
        app = server(_write_site(Path(folder), arguments), _NAME, port, token)
        print(f"The explorer is at {address} until you press Ctrl-C.", flush=True)
        if open_browser:
            _open_in_browser(address, Path(folder))
        app.start()
