"""greenroom sheet"""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.cli import terminal
from greenroom.content.errors import GreenroomError, unknown
from greenroom.content.files import replacing

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def sheet(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .png or .jpg file to write.")],
    character: Annotated[
        str, typer.Argument(metavar="[CHARACTER]", help="A built-in name, a character file or an avatar.")
    ] = "dave",
    clips: Annotated[
        str | None, typer.Option(metavar="PART", help="Show the clips of head, torso, arms or legs, not emotions.")
    ] = None,
    faces: Annotated[bool, typer.Option("--faces", help="Show the head and shoulders only.")] = False,
) -> None:
    """Draw a contact sheet of one character in every emotion, or every clip of a body part."""
    if output.suffix.lower() not in _FORMATS:
        raise GreenroomError(f"{output}: the name's ending chooses the format; end it with .png or .jpg")

    from greenroom.content.casting import look_in
    from greenroom.content.clips import PARTS, built_in_clips
    from greenroom.content.vocabulary import Vocabulary
    from greenroom.stage.auditions import Auditions
    from greenroom.view.sheets import contact_sheet

    if clips is not None and clips.casefold() not in PARTS:
        raise unknown("body part", clips, PARTS)
    look = look_in(character)
    auditions = Auditions(look)
    if clips is None:
        captions = list(Vocabulary().names)
    else:
        captions = [name for name, clip in built_in_clips().items() if clip.part == clips.casefold()]
    frame_for = auditions.emotion if clips is None else auditions.clip
    with replacing(output) as draft:
        contact_sheet(captions, frame_for, look, faces).save(draft, _FORMATS[output.suffix.lower()], quality=90)
    terminal.note(f"Wrote {output}.")
