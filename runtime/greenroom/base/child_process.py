"""Runs a module as `python -m` does, for as long as a parent lives. A parent that is killed cannot end its children."""

import os
import runpy
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

from greenroom.base import garbage

_POLL_SECONDS = 0.25
_UNWINDING_SECONDS = 5.0


def _end_with(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)  # So that a renderer removes its drafts.
    time.sleep(_UNWINDING_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    garbage.collect_less()
    parent_id, module = int(sys.argv.pop(1)), sys.argv.pop(1)
    threading.Thread(target=_end_with, args=(parent_id,), name="parent watch", daemon=True).start()
    runpy.run_module(module, run_name="__main__", alter_sys=True)
