"""The command `greenroom new`, which copies the starter scene into a folder."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENES
from greenroom.cli import terminal


def new(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")]) -> None:
    """Write a commented scene to start from."""
    copies = {folder / source.name: source for source in sorted((SCENES / "starter").iterdir())}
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
    terminal.note(f"Run it, then edit and save it while it plays:\n  {command_line('stage', folder / 'scene.toml')}")
