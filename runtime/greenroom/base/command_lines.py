"""Commands for a user to paste into a terminal. `greenroom` is often not on their PATH."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from greenroom.base.paths import CHECKOUT

_LAUNCHER = "GREENROOM_LAUNCHER"  # scripts/run gives its own path.


def command_line(*arguments: object) -> str:
    """Greenroom with these arguments, quoted for the shell. It works from any folder."""
    return _join([*_program(), *map(str, arguments)])


def module_line(module: str, *arguments: str) -> str:
    """The command of another package that is installed beside Greenroom."""
    return _join([sys.executable, "-m", module, *arguments])


def install_line(extra: str) -> str:
    """Adds an optional extra to this Python's packages. It names a folder, as Greenroom is in no package index."""
    python = sys.executable
    installer = [python, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "--python", python]
    if CHECKOUT is None:
        return f"{_join([*installer, f'.[{extra}]'])} in the folder from which you installed Greenroom"
    return _join([*installer, "-c", str(CHECKOUT / "constraints.txt"), "-e", f"{CHECKOUT}[{extra}]"])


def _program() -> list[str]:
    if launcher := os.environ.get(_LAUNCHER):
        return [launcher]
    script, found = shutil.which("greenroom", path=sysconfig.get_path("scripts")), shutil.which("greenroom")
    if script is None:
        return [sys.executable, "-m", "greenroom"]
    under_uv = "UV_RUN_RECURSION_DEPTH" in os.environ  # `uv run` extends the PATH of its own child only.
    return ["greenroom" if found and Path(found).samefile(script) and not under_uv else script]


def _join(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
