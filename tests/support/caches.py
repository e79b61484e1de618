"""Cache folders for tests of caching. They share the run's kernels, which take half a minute to compile."""

import os
from pathlib import Path

from greenroom.motion.crowd import baked_clips


def empty_cache(folder):
    folder.mkdir(exist_ok=True)
    (folder / "kernels").symlink_to(Path(os.environ["GREENROOM_CACHE"], "kernels").resolve())
    return str(folder)


def full_cache(folder):
    """One that will take no mesh or bake. Permissions would not stop root, so files stand where its folders would."""
    empty_cache(folder)
    for name in ("figures", "sets", "avatars", "crowds"):
        (folder / name).touch()
    return str(folder)


def forget_bakes():
    """As a new process would. Stages that add no clips share what has been baked."""
    baked_clips._by_library.clear()
