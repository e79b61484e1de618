"""The command `greenroom sheet`, which draws a contact sheet of emotions or clips."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.files import replacing
from greenroom.cli import terminal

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

    from greenroom.content.animation.clips import PARTS, built_in_clips
    from greenroom.content.psychology.vocabulary import Vocabulary
    from greenroom.content.scenes.casting import look_in
    from greenroom.stage.output.sheet_frames import SheetFrames
    from greenroom.view.offscreen.sheets import contact_sheet

    if clips is not None and clips.casefold() not in PARTS:
        raise unknown("body part", clips, PARTS)
    look = look_in(character)
    sheet_frames = SheetFrames(look)
    if clips is None:
        captions = list(Vocabulary().names)
    else:
        captions = [name for name, clip in built_in_clips().items() if clip.part == clips.casefold()]
    frame_for = sheet_frames.emotion if clips is None else sheet_frames.clip
    with replacing(output) as draft:
        contact_sheet(captions, frame_for, look, faces).save(draft, _FORMATS[output.suffix.lower()], quality=90)
    terminal.note(f"Wrote {output}.")
