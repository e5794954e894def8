"""What runs in each page's kernel: the explorer, with the settings that the page had before a reload."""

import contextlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path

from balance.notebook.explorer.settings import Settings
from balance.notebook.explorer.widget import Explorer, opening_plan
from balance.runs.storage.files import write_whole
from sims.errors import BalanceError

ARGUMENTS = "arguments.json"


def _earlier(folder: Path) -> dict[str, Settings]:
    """The settings of the page that was reloaded; for a new page, those that were changed last."""
    pages = sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
    reloaded = re.search(r"\bpage=([0-9a-f-]+)", os.environ.get("QUERY_STRING", ""))
    pages = [path for path in pages if reloaded and reloaded[1] in path.name] or pages
    kept = json.loads(pages[-1].read_text(encoding="utf-8")) if pages else {}
    return {game: Settings(**settings) for game, settings in kept.items()}


def _keep(path: Path, kept: Mapping[str, Settings]) -> None:
    with contextlib.suppress(BalanceError):  # a full disk mustn't stop the explorer
        write_whole(path, json.dumps({game: asdict(settings) for game, settings in kept.items()}).encode())


def page() -> Explorer:
    """It saves its files where `serve` was called."""
    from ipykernel.connect import get_connection_file

    given, folder = json.loads(Path(ARGUMENTS).read_text(encoding="utf-8")), Path("../pages").resolve()
    os.chdir(given["folder"])
    run, kept = given["explore"], _earlier(folder)
    keep = partial(_keep, folder / Path(get_connection_file()).name)  # the name holds the kernel's id
    try:
        return Explorer(opening_plan(run.pop("game"), run) if run else None, run, True, kept, keep)
    except BalanceError as error:  # the game was edited since the server started, and Voilà would hide the reason
        return Explorer(None, {}, True, kept, keep, problem=error)
