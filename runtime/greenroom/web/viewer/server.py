"""The stage's web server. Its thread also keeps the stage's time, which is harmless beside a TCP server that does."""

import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from greenroom.net.address import Origin, page_url
from greenroom.net.server import StageServer
from greenroom.stage.live import LiveStage
from greenroom.web.common.embedding import SCRIPT_PATH, EmbeddingSites
from greenroom.web.common.guards import guarded_application
from greenroom.web.common.serving import serving
from greenroom.web.common.static_files import add_static_files, module, page
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.routes import StageRoutes


class WebServer(StageServer):
    """Serves the viewer's page and its sockets for one stage.

    `mount` adds a caller's routes, which come before the viewer's and pass the same guards. `allowed_origins` is None
    for a command that has no --allow-origin.
    """

    def __init__(
        self,
        live: LiveStage,
        listener: socket.socket,
        token: str | None = None,
        mount: Callable[[web.Application], object] | None = None,
        *,
        public_urls: Sequence[str] = (),
        allowed_origins: Sequence[Origin] | None = None,
        camera: str | None = None,
    ) -> None:
        super().__init__(live, listener, token)
        host, port = listener.getsockname()[:2]
        self.url = page_url(host, port)  # It ends in a slash, and leaves out the token.
        sites = None if allowed_origins is None else EmbeddingSites(allowed_origins)
        self._app = guarded_application(host, token, public_urls, self._dispatcher.faults.report, sites)
        asset_builder = AssetBuilder()
        stage = StageRoutes(self._dispatcher, asset_builder, camera)
        self._app.on_shutdown.append(stage.hang_up)
        self._app.on_cleanup.append(lambda _: asset_builder.close())
        if mount:
            mount(self._app)
        add_static_files(self._app)
        self._app.router.add_get("/events", stage.events)
        self._app.router.add_get("/view", stage.view)
        self._app.router.add_get("/assets/{digest}", stage.asset)
        self._app.router.add_get(SCRIPT_PATH, module("embedding/element.js"))
        self._app.router.add_get("/", page("viewer/index.html"))

    def _serving(self) -> AbstractAsyncContextManager[None]:
        return serving(self._app, self._listener, self._is_worth_logging)

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """Of a client that does not speak HTTP, aiohttp would log a traceback or nothing."""
        if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
            self._dispatcher.faults.report(
                self.url, "a client did not speak plain HTTP; JSON Lines go to the tcp:// port"
            )
            return False
        return record.levelno > logging.DEBUG
