"""The system's limit on open files, which counts sockets too."""

import sys
from contextlib import suppress


def allow_open_files(wanted: int) -> None:
    """As far as the hard limit permits. The usual limit is 1,024 on Linux and 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
