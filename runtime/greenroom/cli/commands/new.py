"""The command `greenroom new`, which copies the starter scene, or a study, into a folder."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.paths import SCENES, STUDIES
from greenroom.cli import terminal


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    study: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A study that is ready to run: animation, emotions or relationships."),
    ] = None,
) -> None:
    """Write a commented scene, or a study, to start from."""
    studies = sorted(each.name for each in STUDIES.iterdir() if each.is_dir())
    if study is not None and study not in studies:
        raise unknown("study", study, studies)
    original = STUDIES / study if study else SCENES / "starter"
    copies = {folder / source.name: source for source in sorted(original.iterdir())}
    try:
        if taken := [copy for copy in copies if copy.exists() or copy.is_symlink()]:
            raise GreenroomError(f"{taken[0]}: already exists, so nothing was written; choose another folder")
        if folder.exists() and not folder.is_dir():
            raise GreenroomError(f"{folder}: is a file; name a folder")
        folder.mkdir(parents=True, exist_ok=True)
        for copy, source in copies.items():
            with copy.open("xb") as file:
                file.write(source.read_bytes())
    except OSError as error:
        raise GreenroomError(f"{folder}: cannot be written: {error.strerror}") from None
    for copy in copies:
        terminal.result(str(copy))
    if study:
        filming = command_line("sweep", folder / "sweep.toml", "-o", folder)
        terminal.note(f"Make its videos, then try it out:\n  {filming}\n  {command_line('study', folder, '--pilot')}")
        return
    terminal.note(f"Run it, then edit and save it while it plays:\n  {command_line('stage', folder / 'scene.toml')}")
