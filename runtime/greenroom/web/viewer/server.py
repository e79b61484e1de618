"""The stage's web server. Its thread also keeps the stage's time, which is harmless beside a TCP server that does."""

import logging
import socket
from collections.abc import Callable, Sequence

from aiohttp import web
from aiohttp.http import HttpProcessingError

from greenroom.net.address import page_url
from greenroom.net.server_thread import StageServer
from greenroom.stage.live import LiveStage
from greenroom.web.common.guards import guarded_application
from greenroom.web.common.static_files import add_static_files, page
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.routes import StageRoutes

_SHUTDOWN_SECONDS = 0.5


class WebServer(StageServer):
    """`mount` adds a caller's routes, which come before the viewer's and pass the same guards."""

    def __init__(
        self,
        live: LiveStage,
        listener: socket.socket,
        token: str | None = None,
        mount: Callable[[web.Application], object] | None = None,
        *,
        public_urls: Sequence[str] = (),
        camera: str | None = None,
    ) -> None:
        super().__init__(live, listener, token)
        host, port = listener.getsockname()[:2]
        self.url = page_url(host, port)  # It ends in a slash, and leaves out the token.
        self._app = guarded_application(host, token, public_urls, self._dispatcher.faults.report)
        self._asset_builder = AssetBuilder()
        self._stage = stage = StageRoutes(self._dispatcher, self._asset_builder, camera)
        if mount:
            mount(self._app)
        add_static_files(self._app)
        self._app.router.add_get("/events", stage.events)
        self._app.router.add_get("/view", stage.view)
        self._app.router.add_get("/assets/{digest}", stage.asset)
        self._app.router.add_get("/", page("viewer/index.html"))

    def _logger(self) -> logging.Logger:
        """Of a client that does not speak HTTP, aiohttp would log a traceback or nothing."""

        def is_worth_logging(record: logging.LogRecord) -> bool:
            if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
                self._dispatcher.faults.report(
                    self.url, "a client did not speak plain HTTP; JSON Lines go to the tcp:// port"
                )
                return False
            return record.levelno > logging.DEBUG

        logger = logging.Logger("web server", logging.DEBUG)
        logger.parent = logging.getLogger("greenroom")
        logger.addFilter(is_worth_logging)
        return logger

    async def _run(self) -> None:
        runner = web.AppRunner(self._app, logger=self._logger(), access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
        try:
            await runner.setup()
            await web.SockSite(runner, self._listener).start()
            await self._dispatcher.keep_time()
        finally:
            self._dispatcher.live.stop()
            self._stage.hang_up()
            await runner.cleanup()
            await self._asset_builder.close()
