"""Voilà's server, with a token, an end for kernels that nobody uses, and a door to the files that were saved."""

import mimetypes
import os
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado import web
from voila.app import Voila

from balance.notebook.widgets.links import APP_LINKS
from balance.playtests.exports.reading import LARGEST_EXPORT

HOST = "127.0.0.1"
# Seconds without a sign of life. A page that closes says so, but not if its browser crashes or it was still loading.
IDLE_WITHOUT_A_PAGE, IDLE_WITH_A_PAGE, CULL_EVERY = 90, 2 * 3600, 5
CULLS_TO_RECONNECT = 3  # counted and not timed, so that a computer's sleep uses up none
_ASK_FOR_TOKEN = """<!doctype html><title>Tabletop balance</title><body style="font: 16px sans-serif; margin: 2em">
<p>The explorer can run any Python file on this computer, so it opens only with its token.
<p>Open the whole address that <code>balance app</code> printed, or paste the part after <code>token=</code> here.
<form action="/"><input name="token" type="password" aria-label="Token" autofocus> <button>Open</button></form>"""


class _Kernels(AsyncMappingKernelManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._culls_alone: dict[str, int] = {}  # for each kernel that has had a page

    def notify_connect(self, kernel_id: str) -> None:
        super().notify_connect(kernel_id)  # type: ignore[no-untyped-call]
        self._culls_alone[kernel_id] = 0

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id in self:
            has_a_page = self.kernel_model(kernel_id)["connections"]  # type: ignore[no-untyped-call]
            if not has_a_page and kernel_id in self._culls_alone:  # work for a page that is gone would never look idle
                self._culls_alone[kernel_id] += 1
                if self._culls_alone[kernel_id] == CULLS_TO_RECONNECT:
                    await self.shutdown_kernel(kernel_id)  # type: ignore[no-untyped-call]
                return
            self.cull_idle_timeout = IDLE_WITH_A_PAGE if has_a_page else IDLE_WITHOUT_A_PAGE
            await super().cull_kernel_if_idle(kernel_id)  # type: ignore[no-untyped-call]


class _Login(JupyterHandler):
    def get(self) -> None:
        self.set_status(403)
        self.finish(_ASK_FOR_TOKEN)


class _Saved(JupyterHandler):
    """Only what a kernel has linked to."""

    @property
    def content_security_policy(self) -> str:
        return f"{super().content_security_policy}; sandbox allow-scripts"

    @web.authenticated
    def get(self, key: str) -> None:
        try:
            path = Path(os.fsdecode(Path(os.environ[APP_LINKS], key).read_bytes()))
            content = path.read_bytes()
        except OSError:
            self.set_status(404)
            self.finish("That file was moved or deleted.")
            return
        self.set_header("Content-Type", f"{mimetypes.guess_type(path)[0] or 'text/plain'}; charset=utf-8")
        self.finish(content)


class _Server(Voila):  # type: ignore[misc]
    def init_handlers(self) -> list[Any]:
        return [("/login", _Login), ("/saved/([0-9a-f]{32})/.*", _Saved), *super().init_handlers()]


def _allow_shutdown(handler: Any, **ignored: Any) -> None:
    """Reading this sets the cookie without which a closing page's request to end its kernel is refused."""
    _ = handler.xsrf_token


def server(notebook: Path, template: str, port: int, token: str) -> Any:
    app = _Server()
    app.initialize([str(notebook), f"--template={template}", "--Voila.log_level=ERROR"])
    # Set last, so that no configuration file of the user's can open the app to others.
    app.ip, app.port, app.port_retries, app.open_browser, app.token = HOST, port, 0, False, token
    app.tornado_settings = {"allow_remote_access": False}  # nor can a web site whose name points at this one
    app.tornado_settings["websocket_max_message_size"] = 2 * LARGEST_EXPORT  # an uploaded log comes as one message
    app.voila_configuration.prelaunch_hook = _allow_shutdown
    app.voila_configuration.multi_kernel_manager_class = _Kernels
    app.config.MappingKernelManager.update(
        cull_idle_timeout=IDLE_WITHOUT_A_PAGE, cull_interval=CULL_EVERY, cull_connected=True
    )
    return app
