"""Ending with a message when the X server goes away."""

import ctypes
import logging
import os
import sys
from contextlib import suppress

from panda3d import core

log = logging.getLogger("greenroom")


def explain_a_lost_display(pipe: core.GraphicsPipe) -> None:
    """Call it after Panda3D has opened the display, because that sets a handler too."""
    if sys.platform == "linux":
        pipe.ref()  # So it is never destroyed: that would speak to a display that may be gone, as Python ends.
        with suppress(OSError):
            ctypes.CDLL("libX11.so.6").XSetIOErrorHandler(_HANDLER)
            sys.unraisablehook = _leave_despite_a_signal


def _leave(_display: int) -> int:
    """If this returned, Xlib would run Panda3D's destructors in the middle of a frame, and they would abort."""
    log.error("the connection to the display was lost")
    os._exit(1)


def _leave_despite_a_signal(ignored: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C on xvfb-run ends the display too, and Python raises that signal as soon as it enters `_leave`."""
    if ignored.exc_traceback and ignored.exc_traceback.tb_frame.f_code is _leave.__code__:
        _leave(0)
    _USUAL_HOOK(ignored)


_USUAL_HOOK = sys.unraisablehook
_HANDLER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_leave)
