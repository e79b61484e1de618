"""Writing drafts into a folder: all of them or none, and over nothing."""

import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.stage.drafting.draft_text import SCENE_FILE, SCRIPT_FILE, scene_text, script_text
from greenroom.stage.drafting.drafts import Draft

_SCRIPT_HEADING = ["One event a line. A comment gives the line of the transcript that an event comes from."]


def write_drafts(drafts: Iterable[Draft], folder: Path) -> list[Path]:
    """The scene files. A single draft goes in the folder itself, and each of several in a folder of its own."""
    texts = {each.part: (scene_text(each.tables), script_text(each.script, _SCRIPT_HEADING)) for each in drafts}
    files: dict[Path, str] = {}
    for part, (scene, script) in texts.items():
        inner = Path(part.replace(" ", "-") if len(texts) > 1 else "")
        files |= {inner / SCRIPT_FILE: script, inner / SCENE_FILE: scene}
    try:
        _write_all(files, folder)
    except OSError as error:
        raise GreenroomError(f"{folder}: cannot be written: {error.strerror or error}") from None
    return [folder / each for each in files if each.name == SCENE_FILE]


def _write_all(files: dict[Path, str], folder: Path) -> None:
    """They are written aside and then moved, so that a full disk or Ctrl-C leaves no part of one."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise GreenroomError(f"{folder}: is a file; name a folder")
    entries = list(dict.fromkeys(each.parts[0] for each in files))
    with ExitStack() as undo:
        for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            missing.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, missing)
        aside = folder / f".draft.{os.getpid()}.partial"
        _refuse_if_taken(folder, entries)
        aside.mkdir()
        undo.callback(shutil.rmtree, aside, ignore_errors=True)
        for name, text in files.items():
            (aside / name).parent.mkdir(exist_ok=True)
            (aside / name).write_text(text, encoding="utf-8", newline="\n")
        for entry in entries:
            _refuse_if_taken(folder, [entry])
            (aside / entry).rename(folder / entry)
            undo.callback((folder / entry).rename, aside / entry)
        aside.rmdir()
        undo.pop_all()


def _refuse_if_taken(folder: Path, entries: list[str]) -> None:
    for entry in entries:
        if os.path.lexists(folder / entry):
            raise GreenroomError(f"{folder / entry}: already exists, so nothing was written; choose another folder")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
