"""Putting an aiohttp application on a listening socket."""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web

_SHUTDOWN_SECONDS = 0.5


@asynccontextmanager
async def serving(
    app: web.Application, listener: socket.socket, is_worth_logging: Callable[[logging.LogRecord], bool]
) -> AsyncIterator[None]:
    """At the end it stops listening, runs the application's `on_shutdown`, and gives open requests a moment."""
    logger = logging.Logger("web server", logging.DEBUG)
    logger.parent = logging.getLogger("greenroom")
    logger.addFilter(is_worth_logging)
    runner = web.AppRunner(app, logger=logger, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    try:
        await runner.setup()
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()
