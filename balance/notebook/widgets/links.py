"""Links to files that were saved. What a browser can follow depends on what serves the page."""

import base64
import html
import os
import uuid
from pathlib import Path
from urllib.parse import quote

APP_LINKS = "TABLETOP_BALANCE_LINKS"  # names the folder in which the app's server looks a link up
LARGEST_INLINE = 5 * 2**20


def _in_the_app(path: Path) -> str | None:
    if not (folder := os.environ.get(APP_LINKS)):
        return None
    key = uuid.uuid4().hex
    Path(folder, key).write_bytes(os.fsencode(path))
    return f"/saved/{key}/{quote(path.name)}"


def _in_jupyter(path: Path) -> str | None:
    try:
        from jupyter_server.serverapp import list_running_servers
    except ImportError:
        return None
    for server in list_running_servers() if "JPY_PARENT_PID" in os.environ else ():
        root = Path(server["root_dir"]).resolve()
        if str(server["pid"]) == os.environ["JPY_PARENT_PID"] and path.resolve().is_relative_to(root):
            return f"{server['base_url']}files/{quote(path.resolve().relative_to(root).as_posix())}"
    return None


def link(path: Path) -> str:
    """HTML: the file's path, as a link wherever one can work."""
    label = html.escape(str(path))
    address = _in_the_app(path) or _in_jupyter(path)
    how = 'target="_blank"' if address and path.suffix == ".html" else f'download="{html.escape(path.name)}"'
    if not address and path.stat().st_size <= LARGEST_INLINE:
        address = f"data:application/octet-stream;base64,{base64.b64encode(path.read_bytes()).decode()}"
    return f'<a class="tb-link" {how} href="{html.escape(address)}">{label}</a>' if address else label
