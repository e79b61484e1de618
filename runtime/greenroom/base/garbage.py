"""Settings of the garbage collector, for a process that is Greenroom's own and not a user's program."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # At Python's 700, a start searches the imported modules several times over.


def collect_less() -> None:
    """Takes about a fifth off a short command. More than half of that is the searches for garbage as Python ends."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
