"""A hidden file that holds a document's unsaved edits, so that they outlast the command."""

from contextlib import suppress
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_bytes
from greenroom.web.studio import saving
from greenroom.web.studio.document import Document

_HEADING = b"# Edits that Greenroom Studio has not saved. The SHA-256 of the file that they were made to: "


def beside(scene: Path) -> Path:
    """Where the unsaved edits of a user's scene file are kept."""
    return scene.with_name(f".{scene.name}.unsaved")


class RecoveryFile:
    """A copy of the unsaved draft, kept beside the scene's file for the next run.

    It holds a line of heading and then the draft, and exists only while something is unsaved.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._kept: tuple[Path, bytes] | None = None
        self._restored: bytes | None = None
        self._unopened: str | None = None  # Why the last run's edits were not brought back.
        self._unwritten: str | None = None
        with suppress(GreenroomError):  # Usually there is none.
            self._restore(self._path(), read_bytes(self._path(), 2 * limits.TOML_BYTES))

    @property
    def has_restored(self) -> bool:
        """Whether the draft is still just what the last run left unsaved."""
        return self._restored is not None

    @property
    def is_current(self) -> bool:
        return self._unwritten is None

    @property
    def fault(self) -> str | None:
        return self._unwritten or self._unopened

    def update(self) -> None:
        """Call it whenever the document may have changed."""
        document, self._unwritten = self._document, None
        if not document.is_dirty or document.draft.data != self._restored:
            self._restored = None
        data = _HEADING + document.base_digest.encode() + b"\n" + document.draft.data
        wanted = (self._path(), data) if document.is_dirty else None
        if wanted == self._kept:
            return
        if self._kept and not (wanted and wanted[0] == self._kept[0]):
            with suppress(OSError):
                self._kept[0].unlink()
            self._kept = None
        if wanted:
            try:
                saving.write_over(*wanted)
                self._kept = wanted
            except GreenroomError as error:
                self._unwritten = f"Unsaved edits will be lost if the studio stops. {error}."

    def _path(self) -> Path:
        path = self._document.path
        if self._document.is_built_in:
            return Path.cwd() / f".{path.name}.built-in.unsaved"
        return beside(path)

    def _restore(self, path: Path, kept: bytes) -> None:
        heading, _, data = kept.partition(b"\n")
        try:
            self._document.restore(data, heading.removeprefix(_HEADING).decode(errors="replace"))
            self._restored = data
        except GreenroomError as error:
            # The next edit would write over them, so they move to a file that the author can mend.
            reason = str(error).replace(str(self._document.path), "", 1).lstrip(",: ")
            self._unopened = f"The edits that were left unsaved cannot be opened ({reason}). They are in {path}."
            stem = saving.free_stem(path.parent, f"{self._document.path.stem}-unsaved", [".toml"])
            saving.write_new({(copy := path.with_name(f"{stem}.toml")): data})
            self._unopened = self._unopened.replace(str(path), str(copy))
        self._kept = path, kept
