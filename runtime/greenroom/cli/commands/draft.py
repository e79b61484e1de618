"""The command `greenroom draft`, which writes a conversation as a scene and a script to edit."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.cli import options, terminal


def draft(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A chat, a meeting, subtitles, a screenplay or a play.")],
    folder: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Made if it does not exist.")],
    part: options.Part = None,
    close_gaps: options.CloseGaps = False,
) -> None:
    """Write a conversation as a scene and a script to edit.

    Each guess has its reason in a comment. A long play gets a folder for each act. Nothing is overwritten.
    """
    from greenroom.content.transcripts.reading import is_transcript
    from greenroom.stage.drafting.drafts import Drafter
    from greenroom.stage.drafting.writing import write_drafts

    if file.is_file() and not is_transcript(file):
        raise GreenroomError(f"{file}: is not a conversation; give a chat, subtitles or a play, such as a .txt file")
    terminal.unwind_on_signals()
    drafter = Drafter(file, close_gaps, is_written=True)
    scenes = write_drafts(drafter.drafts() if part is None else [drafter.draft(part)], folder)
    for scene in scenes:
        terminal.result(str(scene))
    terminal.note(f"Edit it, and then make the film:\n  {command_line('render', scenes[0].parent, '-o', 'film.mp4')}")
