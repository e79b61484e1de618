"""Putting an aiohttp application on a listening socket."""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

_SHUTDOWN_SECONDS = 0.5


@asynccontextmanager
async def serving(
    app: web.Application, listener: socket.socket, is_logged: Callable[[logging.LogRecord], bool]
) -> AsyncIterator[None]:
    """At the end it stops listening, runs the application's `on_shutdown`, and gives open requests a moment."""
    logger = logging.Logger("web server", logging.DEBUG)
    logger.parent = logging.getLogger("greenroom")
    logger.addFilter(is_logged)
    runner = web.AppRunner(app, logger=logger, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    try:
        await runner.setup()
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()


def is_worth_logging(record: logging.LogRecord) -> bool:
    """A browser that tries https first, or a page that closes mid-request, is no news to anyone."""
    routine = record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError)
    return record.levelno >= logging.WARNING and not routine
