"""The names of cameras, as scene files and the command line write them."""

from collections.abc import Container, Iterable

from greenroom.base.errors import GreenroomError, unknown
from greenroom.content.scenes.scene import Roster

TABLEAU, CUTS, FILM, AMONG, CLOSE_UP, FACE = "tableau", "cuts", "film", "among", "closeup:", "face:"
OF_SOMEONE = CLOSE_UP, FACE


def camera_name(written: str, cast: Iterable[str], unseen: Container[str] = ()) -> str:
    """TABLEAU, CUTS, FILM, AMONG, or one of OF_SOMEONE followed by a character's name as the scene spells it."""
    names = list(cast)
    kind, colon, character = written.partition(":")
    kind = "".join(kind.casefold().replace("-", " ").replace("_", " ").split())
    if kind + colon in OF_SOMEONE:
        if (name := Roster(names).find(character)) in unseen:
            raise GreenroomError(f"{name} is unseen, so there is nobody to show; name someone who is drawn")
        return kind + colon + name
    if kind + colon not in (TABLEAU, CUTS, FILM, AMONG):
        of_each = (prefix + name for prefix in OF_SOMEONE for name in names)
        raise unknown("camera", written, [TABLEAU, CUTS, FILM, AMONG, *of_each])
    return kind


def camera_option(camera: str | None, cast: Iterable[str]) -> str | None:
    """The value of `--camera`, if it is given."""
    try:
        return None if camera is None else camera_name(camera, cast)
    except GreenroomError as error:
        raise GreenroomError(f"--camera: {error}") from None
