"""Where the built-in content and the user's cache are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the content folders inside the package; a checkout has them at its root.
CHECKOUT = None if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]
_DATA = CHECKOUT or _PACKAGE / "_data"

ANIMATIONS = _DATA / "animations"
CHARACTERS = _DATA / "characters"
SCENES = _DATA / "scenes"
SCENARIOS = SCENES / "scenarios"
STUDIES = SCENES / "studies"


def built_in_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def cache_folder() -> Path:
    """Everything in it can be rebuilt. It may not exist yet, and may not be writable."""
    if chosen := os.environ.get("GREENROOM_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("greenroom")
