"""A real JupyterLab, a real Voilà and a real Chromium, all on this computer and all ended afterwards."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

HOST = "127.0.0.1"
PATIENCE = 120
TOKEN = "explorer-tests"
QUIET_CHROMIUM = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
QUIET_LAB = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def own_jupyter(folder: Path):
    """An environment in which Jupyter neither reads nor writes the user's settings."""
    names = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    return os.environ | {"JUPYTER_TOKEN": TOKEN} | {name: str(folder / ".jupyter" / name.lower()) for name in names}


@contextlib.contextmanager
def running(arguments, port, folder: Path):
    """A Python process that listens on `port`. Its kernels end with it."""
    log = folder / "server.log"
    with log.open("w") as output:
        server = psutil.Popen(
            [sys.executable, *arguments], cwd=folder, env=own_jupyter(folder), stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while True:
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            with contextlib.suppress(OSError), socket.create_connection((HOST, port)):
                break
            time.sleep(0.1)
        yield server
    finally:
        if server.poll() is None:
            family = [server, *server.children(recursive=True)]
            server.terminate()
            for survivor in psutil.wait_procs(family, timeout=20)[1]:
                survivor.kill()


@contextlib.contextmanager
def jupyter_lab(folder: Path, *arguments, theme="JupyterLab Light"):
    """Gives the address of `folder`, with a place for a file's path."""
    settings = folder / ".jupyter" / "jupyter_config_dir" / "lab" / "user-settings" / "@jupyterlab"
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": theme},
        "notebook-extension/tracker": {"windowingMode": "none"},
        "extensionmanager-extension/plugin": {"enabled": False},
    }.items():
        (settings / name).parent.mkdir(parents=True, exist_ok=True)
        (settings / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
    port = free_port()
    where = [f"--ip={HOST}", f"--port={port}", "--ServerApp.port_retries=0", f"--IdentityProvider.token={TOKEN}"]
    with running(["-m", "jupyterlab", "--no-browser", "--allow-root", *where, *QUIET_LAB, *arguments], port, folder):
        yield f"http://{HOST}:{port}/lab/tree/{{}}?token={TOKEN}"


@dataclass
class Site:
    server: psutil.Process
    folder: Path
    port: int

    @property
    def address(self):
        """As the server printed it."""
        return re.search(r"http://\S+", (self.folder / "server.log").read_text())[0]

    def kernels(self):
        return set(self.server.children())


def app(folder: Path, port, game=None, patience=None, **run):
    """`patience` is the seconds after which an idle kernel is ended."""
    code = "import json, sys; from balance.notebook.app import serve, server; "
    code += f"server.IDLE_WITH_A_PAGE, server.CULL_EVERY = {patience}, 1; " if patience else ""
    code += "serve.serve(**json.loads(sys.argv[1]))"
    return running(["-c", code, json.dumps({"game": game, "port": port, "open_browser": False, **run})], port, folder)


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, height=900):
    """A page 1,024 pixels wide; and the list of the outside addresses that it asks for, none of which is fetched."""
    page, outside = browser.new_page(viewport={"width": 1024, "height": height}), []
    page.set_default_timeout(PATIENCE * 1000)

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(re.compile(rf"^https?://(?!{re.escape(HOST)}:)"), refuse)
    return page, outside


def run_cell(page, number):
    """Returns once the cell is under way: JupyterLab acts on a key a moment late, on whichever cell is active then."""
    page.locator(".jp-StatusBar-Widget").get_by_text("| Idle").wait_for()  # a cell run any sooner is dropped
    cell = page.locator(".jp-Notebook:visible .jp-CodeCell").nth(number)
    prompt = cell.locator(".jp-InputPrompt")
    before = prompt.inner_text()
    prompt.click()
    cell.and_(page.locator(".jp-mod-active")).wait_for()
    page.keyboard.press("Control+Enter")
    prompt.filter(has_not_text=before).wait_for()
