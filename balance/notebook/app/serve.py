"""`serve`: the explorer alone in a browser, by way of Voilà."""

import contextlib
import importlib.util
import json
import os
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from balance.notebook.explorer.widget import Explorer, explore, opening_plan
from balance.runs.progress import in_notebook
from balance.runs.spec import RunOptions, whole_number
from sims.engine.contract.loading import GameLike, reference
from sims.errors import BalanceError, listing

HOST = "127.0.0.1"
USUAL_PORT = 8866
_NAME = "tabletop-balance"
_ARGUMENTS = "arguments.json"
# The page's one cell is always this. All that a user gave reaches it through the file beside it.
_CELL = "from balance.notebook.app.serve import served\nserved()"
# Voilà's own page, less the icon font that it would fetch from the internet.
_PAGE = """{%- extends "voila/templates/lab/index.html.j2" -%}
{%- block notebook_css -%}
{{ resources.include_js("static/voila-style.js") }}{{ spinner.css() }}{{ super.super() }}
{%- endblock notebook_css -%}
"""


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


def _refuse_taken(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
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
    files = {
        "app/explorer.ipynb": json.dumps({"cells": [cell], "metadata": about, "nbformat": 4, "nbformat_minor": 5}),
        f"app/{_ARGUMENTS}": json.dumps({"folder": os.getcwd(), "explore": arguments}),
        f"kernels/{_NAME}/kernel.json": json.dumps({"argv": command, **kernel}),
        f"voila/templates/{_NAME}/conf.json": json.dumps({"base_template": "lab"}),
        f"voila/templates/{_NAME}/index.html.j2": _PAGE,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "app" / "explorer.ipynb"


@contextlib.contextmanager
def _seen_by_jupyter(folder: str) -> Iterator[None]:
    before = os.environ.get("JUPYTER_PATH")
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
    try:
        yield
    finally:
        del os.environ["JUPYTER_PATH"]
        os.environ.update({"JUPYTER_PATH": before} if before else {})


def served() -> Explorer:
    """The widget, in the kernel that Voilà starts. It saves its files where `serve` was called."""
    given = json.loads(Path(_ARGUMENTS).read_text(encoding="utf-8"))
    os.chdir(given["folder"])
    try:
        return explore(**given["explore"])
    except BalanceError as error:  # the game was edited since the server started, and Voilà would hide the reason
        return Explorer(None, {}, background=True, problem=error)


def serve(
    game: GameLike | None = None, port: int = USUAL_PORT, open_browser: bool = True, **run: Unpack[RunOptions]
) -> None:
    """Serve the explorer to this computer only, until Ctrl-C.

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
    _refuse_taken(port)

    from voila.app import Voila

    with tempfile.TemporaryDirectory(prefix="balance-app-") as folder, _seen_by_jupyter(folder):
        app = Voila()
        app.initialize([str(_write_site(Path(folder), arguments)), f"--template={_NAME}", "--Voila.log_level=ERROR"])
        # Set last, so that no configuration file of the user's can open the app to other computers.
        app.ip, app.port, app.port_retries, app.open_browser = HOST, port, 0, open_browser
        app.tornado_settings = {"allow_remote_access": False}  # nor can a web site whose name points at this one
        print(f"The explorer is at http://{HOST}:{port}/ until you press Ctrl-C.", flush=True)
        app.start()
