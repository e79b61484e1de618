"""The workshop's process. It fills the orders on its standard input until that ends."""

import os
import pickle
import struct
import sys
from contextlib import suppress

from greenroom.base.errors import GreenroomError

LENGTH = struct.Struct("<I")

_NICENESS = 5


def _work(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    while True:
        make, *arguments = pickle.load(sys.stdin.buffer)
        try:
            result = make(*arguments)
        except GreenroomError as error:
            result = str(error)
        except Exception as error:  # Trying again would fail again, and hold up the other orders each time.
            result = f"The {make.__name__} could not be made: {error!r}"
        reply = pickle.dumps(result)
        sys.stdout.buffer.write(LENGTH.pack(len(reply)) + reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _work(int(sys.argv[1]) if sys.argv[1:] else _NICENESS)
