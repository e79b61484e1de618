"""What runs in a process of a `WorkerPool`: pickled calls come in, and pickled replies go out, until the input ends."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from functools import partial

from greenroom.base.errors import GreenroomError


def _serve(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C here too, but it is the parent's to report.
    if sys.platform != "win32":
        os.nice(niceness)
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a library prints is not a reply.

        def send(kind: str, value: object) -> None:
            replies.write(pickle.dumps((kind, value)))
            replies.flush()

        while True:
            function, arguments, has_listener = pickle.load(sys.stdin.buffer)
            arguments = (partial(send, "news"), *arguments) if has_listener else arguments
            try:
                reply = "result", function(*arguments)
            except GreenroomError as error:
                reply = "refusal", error
            except Exception as error:  # Sent as text, because not every exception can be pickled.
                reply = "failure", f"The {function.__name__} could not be made: {error!r}"
            send(*reply)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve(int(sys.argv[1]))
