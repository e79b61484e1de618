"""Starting another process of this program, which ends when this one does."""

import os
import sys


def python_command(module: str, *arguments: str) -> list[str]:
    """Multiprocessing would run the user's main script again.

    -P keeps their folder off the path, where a random.py of theirs would be imported.
    """
    return [sys.executable, "-P", "-m", "greenroom.base.child_process", str(os.getpid()), module, *arguments]
