"""What runs in the process that serves `greenroom.render`. Importing it loads no Panda3D, so the host may."""

import logging
import signal
from collections.abc import Callable

from greenroom.base.progress import Progress
from greenroom.stage.output.render_options import RenderOptions

News = Progress | str  # Text is a warning.


def render(tell: Callable[[News], None], options: RenderOptions) -> None:
    from greenroom.view.offscreen.rendering import render_file

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tell(record.getMessage())

    logging.getLogger("greenroom").addHandler(Forwarder())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its drafts are removed when the host stops it.
    render_file(options, tell)
