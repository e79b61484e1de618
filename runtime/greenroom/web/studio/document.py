"""The scene being edited: its history, and how it stands with the file on disk."""

import os
import re
from collections import deque
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_bytes, read_text
from greenroom.base.paths import SCENARIOS, SCENES
from greenroom.base.schema import fold
from greenroom.content.transcripts.reading import is_transcript
from greenroom.web.studio import saving
from greenroom.web.studio.drafts import Draft, encoded_like, named_files, read_draft, text_of
from greenroom.web.studio.editing.applying import edited
from greenroom.web.studio.editing.edits import Attach, Edit, Rename
from greenroom.web.studio.editing.renaming import renamed_script
from greenroom.web.studio.editing.toml_text import TomlText


class ScriptNeedsError(GreenroomError):
    """The edit takes away something that the script uses."""


class _Step(NamedTuple):
    """One state in the history."""

    data: bytes
    outside_change: int  # The number of the latest change made elsewhere that it includes.


class Document:
    """The scene file that is being edited, with its history of drafts. A method that raises has changed nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._on_disk = read_bytes(path, limits.TOML_BYTES)  # As last read or written here.
        self.draft = read_draft(self.path, self._on_disk)
        self.offered = named_files(self.draft)  # The only files that an edit may name.
        self._conflict: str | None = None  # What happened to the file elsewhere, if it was not taken up.
        self.is_gone = False  # The file was deleted or moved.
        self.copy_note: str | None = None  # Where the last copy went.
        self.fault: str | None = None  # Why a file that the scene names can no longer be read.
        self._past: deque[_Step] = deque(maxlen=limits.UNDO_STEPS)
        self._future: list[_Step] = []
        # Changes made elsewhere are numbered, so that a draft from before one is never saved over it unasked.
        self._outside_changes = self._change_in_draft = self._change_on_disk = 0
        self._gesture: tuple[object, Draft] | None = None  # The one under way, and the draft that it began from.

    @property
    def is_built_in(self) -> bool:
        return self.path.resolve().parent in (SCENES.resolve(), SCENARIOS.resolve())

    @property
    def is_dirty(self) -> bool:
        return self.is_gone or self.draft.data != self._on_disk

    @property
    def conflict(self) -> str | None:
        if self._conflict is None and self._lacks_outside_change:
            return f"{self.path.name} was changed elsewhere, and what is open here does not have that change."
        return self._conflict

    @property
    def base_digest(self) -> str:
        """Identifies the version of the file that the draft may be saved over. It is empty if there is none."""
        return "" if self._lacks_outside_change else sha256(self._on_disk).hexdigest()

    @property
    def _lacks_outside_change(self) -> bool:
        return self._change_in_draft < self._change_on_disk and self.draft.data != self._on_disk

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def edit(self, edit: Edit, gesture: str | None = None) -> None:
        """Successive edits of one value with the same `gesture`, as in a drag, make one step of the history."""
        if isinstance(edit, Rename) and not edit.detach_script and (script := self._script_after(edit)):
            self._rename_with(script, edit)
            return
        identity = (gesture, edit.model_dump(exclude={"value"}))
        start = self._gesture[1] if self._gesture and self._gesture[0] == identity else self.draft
        draft = self._checked(encoded_like(start.data, edited(text_of(start.data), start.scene, edit, self.offered)))
        if start.data != self.draft.data:
            self.draft = start
            self._past.pop()
        self._advance(draft)
        self._gesture = (identity, start) if gesture else None

    def attach(self, edit: Attach) -> None:
        """Use a file that has just been put in the scene's folder."""
        offered = self.offered
        self.offered = offered | {(edit.key, edit.value or "")}
        try:
            self.edit(edit)
        except GreenroomError:
            self.offered = offered
            raise

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def save(self, overwrite: bool = False) -> None:
        if self.is_built_in:
            self.save_copy()
            return
        overwrite = overwrite or not os.path.lexists(self.path)
        if not overwrite and (self._lacks_outside_change or self._read_disk() != self._on_disk):
            if self.is_gone or not self.conflict:
                self._conflict, self.is_gone = f"{self.path.name} was changed elsewhere.", False
            raise GreenroomError(f"{self.path.name} was changed elsewhere; reload it, overwrite it or save a copy")
        if overwrite or self.is_dirty:
            saving.write_over(self.path, self.draft.data)
        self._settle()

    def save_copy(self) -> None:
        """Carry on in a new file: beside this one, or for a built-in scene in the working folder with its script."""
        folder = Path.cwd() if self.is_built_in else self.path.parent
        if folder.resolve() in (SCENES.resolve(), SCENARIOS.resolve()):
            raise GreenroomError(f"{folder}: holds the built-in scenes; start the studio in a folder of your own")
        script = self.draft.script if self.is_built_in else None
        stem = saving.free_stem(folder, self.path.stem, [".toml", *([script.suffix] if script else [])])
        path, copy = folder / f"{stem}.toml", folder / (stem + script.suffix) if script else None
        data = _with_script(self.draft.data, copy)
        saving.write_new(({copy: read_bytes(script)} if copy and script else {}) | {path: data})
        note = f"Saved as {path}."
        if self.is_built_in:
            note += f" The name {self.path.stem} still means the built-in scene. For your copy, give {path.name}."
        self.path, self.draft, self.copy_note = path, read_draft(path, data), note
        self._past = deque((_Step(_with_script(each.data, copy), 0) for each in self._past), self._past.maxlen)
        self._future = [_Step(_with_script(each.data, copy), 0) for each in self._future]
        self._change_in_draft = 0  # Nobody else has changed the copy.
        self._settle()

    def reload(self) -> None:
        """Take the file as it is. Undo brings back what it replaced."""
        self._advance(read_draft(self.path, read_bytes(self.path, limits.TOML_BYTES)))
        if self.draft.data != self._on_disk:
            self._count_outside_change()
        self._change_in_draft = self._change_on_disk
        self._settle()

    def restore(self, data: bytes, base_digest: str) -> None:
        """Carry on with a draft from an earlier run, given its `base_digest` then. Undo brings back the file."""
        draft, own = read_draft(self.path, data), self._change_in_draft
        if base_digest != self.base_digest and data != self._on_disk:
            self._count_outside_change()
            self._change_in_draft = self._change_on_disk
        self._advance(draft)
        self._change_in_draft = own

    def notice_files(self) -> None:
        """Call it when the scene's file, or one that it names, may have changed."""
        changed, self._conflict, self.fault = self._read_disk(), None, None
        self.is_gone = not os.path.lexists(self.path)
        if self.is_gone:
            self._conflict = f"{self.path.name} is gone: it was deleted or moved. The scene is still open here."
        elif changed != self._on_disk:
            self._conflict = f"{self.path.name} was changed elsewhere."
            if not self.is_dirty or changed == self.draft.data:
                try:
                    self.reload()
                except GreenroomError as error:
                    self._conflict += " " + str(error).replace(str(self.path), self.path.name)
        try:
            self.draft = read_draft(self.path, self.draft.data)
        except GreenroomError as error:
            self.fault = str(error).replace(str(self.path), self.path.name)

    def _script_after(self, edit: Rename) -> str | None:
        """None if it needs no change, or cannot be changed."""
        if not self.draft.script or self.draft.script_fault or is_transcript(self.draft.script):
            return None
        before = read_text(self.draft.script)
        after = renamed_script(before, edit.character, edit.value)
        return after if after != before and fold(edit.character) != fold(edit.value) else None

    def _rename_with(self, script: str, edit: Rename) -> None:
        """Other scenes may share the script, and Undo needs it, so it is never written over."""
        assert self.draft.script is not None
        old, folder = self.draft.script, self.path.parent
        data = encoded_like(self.draft.data, edited(text_of(self.draft.data), self.draft.scene, edit, self.offered))
        if not edit.copy_script or self.is_built_in:
            advice = "; to rename them there too, save a copy of this scene first" * self.is_built_in
            raise ScriptNeedsError(f"{old.name} names {quote(edit.character)}{advice}")
        copy = folder / (saving.free_stem(folder, old.stem, [old.suffix]) + old.suffix)
        saving.write_new({copy: script.encode()})
        try:
            self._advance(self._checked(_with_script(data, copy)))
        except GreenroomError:
            copy.unlink()
            raise
        self._gesture = None

    def _checked(self, data: bytes) -> Draft:
        try:
            draft = read_draft(self.path, data, self.draft.omitted)
        except GreenroomError as error:
            # The line would be one of a text that nobody will see.
            raise GreenroomError(re.sub(rf"^{re.escape(str(self.path))}(, line \d+)?: ", "", str(error))) from None
        faulty = [each.written for each in self.draft.omitted]
        if fault := next((each.fault for each in draft.omitted if each.written not in faulty), None):
            raise GreenroomError(fault)
        if draft.script_fault and not self.draft.script_fault:
            raise ScriptNeedsError(f"the script would no longer play: {draft.script_fault}")
        return draft

    def _advance(self, draft: Draft) -> None:
        if draft.data != self.draft.data:
            self._past.append(_Step(self.draft.data, self._change_in_draft))
            self._future.clear()
        self.draft = draft
        self.offered |= named_files(draft)

    def _travel(self, source: deque[_Step] | list[_Step], destination: deque[_Step] | list[_Step]) -> None:
        if source:
            draft = read_draft(self.path, source[-1].data, self.draft.omitted)
            destination.append(_Step(self.draft.data, self._change_in_draft))
            self.draft, self._change_in_draft, self._gesture = draft, source.pop().outside_change, None

    def _count_outside_change(self) -> None:
        self._outside_changes += 1
        self._change_on_disk = self._outside_changes

    def _settle(self) -> None:
        self._on_disk, self._conflict, self._gesture = self.draft.data, None, None
        self.is_gone, self._change_on_disk = False, self._change_in_draft

    def _read_disk(self) -> bytes | None:
        try:
            return read_bytes(self.path, limits.TOML_BYTES)
        except GreenroomError:
            return None


def _with_script(data: bytes, script: Path | None) -> bytes:
    toml = TomlText(text_of(data))
    if script and "script" in toml.data:
        toml.put(("script",), script.name)
    return encoded_like(data, toml.text)
