"""One document and its preview, and what each request from the page does to them."""

import json
from pathlib import Path
from typing import Any, Literal

from greenroom.content.errors import GreenroomError
from greenroom.content.schema import Name, Schema, validate
from greenroom.content.scripts import is_transcript
from greenroom.stage import watching
from greenroom.stage.recording import is_recording
from greenroom.web.studio.document import Document
from greenroom.web.studio.edits import parse_edit
from greenroom.web.studio.overview import overview
from greenroom.web.studio.preview import Preview


class _Request(Schema):
    do: Literal["edit", "undo", "redo", "save", "overwrite", "copy", "reload", "try", "play", "calm"]
    edit: Any = None
    gesture: Name | None = None
    event: Any = None


class Workbench:
    """Use it from one thread at a time. `overview` may be read from any."""

    def __init__(self, path: Path) -> None:
        if is_transcript(path) or is_recording(path):
            raise GreenroomError(f"{path}: is not a scene file; give a .toml scene, or start one with `greenroom new`")
        self.document = Document(path)
        self.preview = Preview(self.document.draft.scene)
        self._noticed = self._seen = watching.stamps([])
        self._publish()

    def handle(self, message: object) -> None:
        request, document = validate(_Request, message), self.document
        try:
            match request.do:
                case "edit":
                    document.edit(parse_edit(request.edit), request.gesture)
                case "undo":
                    document.undo()
                case "redo":
                    document.redo()
                case "save" | "overwrite":
                    document.save(overwrite=request.do == "overwrite")
                case "copy":
                    document.save_copy()
                case "reload":
                    document.reload()
                case "try":
                    self.preview.send(request.event)
                case "play":
                    if document.draft.script_fault or not document.draft.script:
                        raise GreenroomError(document.draft.script_fault or "this scene has no script")
                    self.preview.play(document.draft.events)
                case "calm":
                    self.preview.calm()
        finally:
            self._publish()  # A refused save is news too.

    def look_at_files(self) -> None:
        before, self._seen = self._seen, watching.stamps(self.document.draft.files)
        # An editor may empty a file before it writes it, so a change counts once it has held still.
        if self._seen == before != self._noticed:
            self._noticed = self._seen
            self.document.notice_files()
            self._publish()

    def _publish(self) -> None:
        if not self.document.draft.script:
            self.preview.drop_script()
        self.preview.show(self.document.draft.scene)
        self.overview = json.dumps({"type": "overview", **overview(self.document, self.preview.model)})
