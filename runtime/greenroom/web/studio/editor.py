"""One document and its preview, and what each request from the page does to them."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Name, Schema, validate
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.casting import role_path
from greenroom.content.scenes.role_cards import CardTable, media_path, role_for
from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts.reading import is_transcript
from greenroom.stage import file_watcher
from greenroom.stage.recordings.recording import is_recording
from greenroom.web.studio.document import Document
from greenroom.web.studio.editing.edits import Attach, parse_edit
from greenroom.web.studio.overview import overview
from greenroom.web.studio.preview import Preview
from greenroom.web.studio.recovery import RecoveryFile
from greenroom.web.studio.uploads import Inbox, Piece, stored
from greenroom.web.studio.values import implied_card


class Request(Schema):
    """One message from the page. Edits that share a `gesture`, such as a drag, are undone as one step."""

    do: Literal["edit", "undo", "redo", "save", "overwrite", "copy", "reload", "try", "play", "rehearse", "calm"]
    edit: Any = None
    gesture: Name | None = None
    event: Any = None


class Editor:
    """The studio's state on the server: one document and its preview.

    Use it from one thread at a time. `overview` may be read from any.
    """

    def __init__(self, path: Path) -> None:
        if is_transcript(path) or is_recording(path):
            fix = f"give a .toml scene, or start one with `{command_line('new', 'my-scene')}`"
            raise GreenroomError(f"{path}: is not a scene file; {fix}")
        self.document = Document(path)
        self.preview = Preview(self.document.draft.scene)
        self.inbox = Inbox()
        self.recovery: RecoveryFile | None = None
        self._rehearsing = False
        self._noticed = self._seen = file_watcher.stamps([])
        self._publish()

    def keep_unsaved_edits(self) -> None:
        """Bring back those of the last run, and keep this run's for the next."""
        self.recovery = RecoveryFile(self.document)
        self._publish()

    def handle(self, message: object) -> None:
        request, document = validate(Request, message), self.document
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
                case "rehearse" | "calm":
                    self._rehearsing = request.do == "rehearse"
                    self._publish()
                    self.preview.calm()
        finally:
            self._publish()  # A refused save is news too.

    def upload(self, about: object, data: bytes) -> None:
        """Take a piece of a file. With the last, the scene uses it."""
        piece = validate(Piece, about)
        if self.document.is_built_in:
            raise GreenroomError("a built-in scene has no folder for your files; save a copy first")
        if upload := self.inbox.take(piece, data):
            try:
                with stored(upload, piece, self.document.path.parent) as name:
                    self.document.attach(Attach(key=piece.key, character=piece.character, value=name))
            finally:
                self.inbox.empty()
            self._publish()

    def media(self) -> Path:
        scenario = self.document.draft.written.scenario
        return media_path((scenario and scenario.media) or "", self.document.path.parent)

    def look_at_files(self) -> None:
        before, self._seen = self._seen, file_watcher.stamps(self.document.draft.files)
        # An editor may empty a file before it writes it, so a change counts once it has held still.
        if self._seen == before != self._noticed:
            self._noticed = self._seen
            self.document.notice_files()
            self._publish()

    def _publish(self) -> None:
        if self.recovery:
            self.recovery.update()
        if not self.document.draft.script:
            self.preview.drop_script()
        self._rehearsing &= not self.document.fault  # The fault may be in a role's file.
        try:
            self.preview.show(self._with_ai_actors() if self._rehearsing else self.document.draft.scene)
        except GreenroomError as error:  # A file has changed since the draft was read, and will be noticed.
            self.document.fault = str(error)
            return
        shown = overview(self.document, self.preview.model, self.recovery, self._rehearsing)
        self.overview = json.dumps({"type": "overview", **shown}, default=asdict)

    def _with_ai_actors(self) -> Scene:
        draft = self.document.draft
        vocabulary, cast = Vocabulary(draft.scene.emotions), []
        for member, table in zip(draft.scene.cast, draft.written.cast.values(), strict=True):
            card = table.card or CardTable(**implied_card(table.model_dump(exclude_none=True)))
            role = role_for(card, role_path(card.role, self.document.path.parent), vocabulary)
            cast.append(member.model_copy(update={"actor": role}))
        return draft.scene.model_copy(update={"cast": tuple(cast)})
