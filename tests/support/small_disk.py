"""A real file system that is small enough to fill."""

import errno
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def small_disk(folder, mebibytes):
    """Only root may mount one, and not in every container, so this skips even in CI."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={mebibytes}m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs leave to mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    """Another program takes every byte that is free."""
    with (folder / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError, match=f"{errno.ENOSPC}"):
        filler.writelines(iter(lambda: bytes(2**16), None))
