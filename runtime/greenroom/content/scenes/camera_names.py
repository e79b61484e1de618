"""The names of cameras, as scene files and the command line write them."""

from collections.abc import Iterable

from greenroom.base.errors import unknown
from greenroom.content.scenes.scene import Roster

TABLEAU, CUTS, AMONG, CLOSE_UP = "tableau", "cuts", "among", "closeup:"


def camera_name(written: str, cast: Iterable[str]) -> str:
    """TABLEAU, CUTS, AMONG, or CLOSE_UP followed by a character's name as the scene spells it."""
    names = list(cast)
    kind, colon, character = written.partition(":")
    kind = "".join(kind.casefold().replace("-", " ").replace("_", " ").split())
    if kind + colon == CLOSE_UP:
        return CLOSE_UP + Roster(names).find(character)
    if kind + colon not in (TABLEAU, CUTS, AMONG):
        raise unknown("camera", written, [TABLEAU, CUTS, AMONG, *(CLOSE_UP + name for name in names)])
    return kind
