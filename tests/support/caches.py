"""Cache folders for tests of caching. They share the run's kernels, which take half a minute to compile."""

import os
from pathlib import Path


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
