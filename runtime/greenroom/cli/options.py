"""Arguments that several commands share."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote

LAST_PORT = 65535
TOKEN_VARIABLE = "GREENROOM_TOKEN"
SCENE_HELP = "A scene file, a folder that holds scene.toml, or a built-in scene's name."

Source = Annotated[str, typer.Argument(metavar="SCENE", help=f"{SCENE_HELP} Or a recording.")]
With = Annotated[
    str | None, typer.Option("--with", metavar="SCENE", help="Take relationships and base emotions from this scene.")
]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Keep a recording in this new file.")]
Camera = Annotated[str | None, typer.Option(metavar="NAME", help="tableau, cuts, among or closeup:CHARACTER.")]
Voices = Annotated[bool, typer.Option("--voices", help="Speak the lines. It needs the extra `voices`.")]
Script = Annotated[Path | None, typer.Option(metavar="FILE", help="Timed events, in place of the scene's own.")]
CloseGaps = Annotated[bool, typer.Option("--close-gaps", help="Say a transcript's lines one after another.")]
Part = Annotated[str | None, typer.Option(metavar="NAME", help='One act or scene of a play, such as "act 3".')]
Seed = Annotated[int | None, typer.Option(metavar="N", help="In place of the scene's own.")]
Token = Annotated[
    str | None, typer.Option(metavar="SECRET", envvar=TOKEN_VARIABLE, help="The secret that clients must send.")
]


def check_seconds(option: str, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds <= limits.SECONDS:
        raise GreenroomError(f"{option}: should be from 0 to {limits.SECONDS:,.0f} seconds, not {seconds:g}")


def check_range(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise GreenroomError(f"{option}: should be from {least:g} to {most:g}, not {value:g}")


def parse_camera(camera: str | None, cast: Iterable[str]) -> str | None:
    from greenroom.content.scenes.camera_names import camera_name

    try:
        return None if camera is None else camera_name(camera, cast)
    except GreenroomError as error:
        raise GreenroomError(f"--camera: {error}") from None


def parse_size(size: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", size)
    if not found or not all(1 <= int(side) <= limits.PICTURE_SIDE for side in found.groups()):
        raise GreenroomError(
            f"--size: should be like 1280x720, with each side from 1 to {limits.PICTURE_SIDE}, not {quote(size)}"
        )
    return int(found[1]), int(found[2])


def refuse_to_overwrite(output: Path, inputs: Iterable[Path], fix: str = "write to another") -> None:
    if os.path.realpath(output) in map(os.path.realpath, inputs):
        raise GreenroomError(f"{output}: is a file that this command already uses; {fix}")
