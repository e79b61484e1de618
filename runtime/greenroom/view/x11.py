"""Ending with a message when the X server goes away."""

import ctypes
import logging
import os
import sys
from contextlib import suppress

log = logging.getLogger("greenroom")


def explain_a_lost_display() -> None:
    """Call it after Panda3D has opened the display, because that sets a handler too."""
    if sys.platform == "linux":
        with suppress(OSError):
            ctypes.CDLL("libX11.so.6").XSetIOErrorHandler(_HANDLER)


def _leave(_display: int) -> int:
    """If this returned, Xlib would run Panda3D's destructors in the middle of a frame, and they would abort."""
    log.error("the connection to the display was lost")
    os._exit(1)


_HANDLER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_leave)
