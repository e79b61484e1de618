"""Having an avatar's file converted, and keeping the result.

Another process converts it, so a file that is slow to read, or that crashes a decoder, never stops a stage.
"""

import hashlib
import json
import zipfile
from collections.abc import Container, Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from greenroom.base import limits
from greenroom.base.disk_cache import DiskCache
from greenroom.base.errors import GreenroomError
from greenroom.base.processes import call_by_name
from greenroom.base.schema import FieldError, Schema
from greenroom.base.worker_pool import WorkerError, WorkerPool
from greenroom.content.appearance.avatars import Adjustments, Avatar, ImportedLook, Measures
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.springs import Springs
from greenroom.content.imported_files import PUT_BACK, StaleFileError, digest

SUMMARY = "summary.json"

_CONVERTER = "greenroom.formats.avatars.worker"
_CACHE = DiskCache("avatars", ".avatar", 60, _CONVERTER)

_unsaved: dict[Path, bytes] = {}  # what the disk would not take


class Summary(Schema):
    """The part of a converted avatar that is not drawn."""

    sha256: str
    companions: tuple[str, ...]
    measures: Measures
    springs: Springs
    height: float | None  # in metres, if the file has a person's height in any usual unit
    colours: dict[str, str]  # keys of a look
    kind: str
    sentences: tuple[str, ...]
    warnings: tuple[str, ...]


def imported_look(
    path: Path, adjustments: Adjustments, look: Look, chosen: Container[str], opened: list[Path]
) -> ImportedLook:
    """The avatar gives `look` its height and colours, but for the `chosen` keys. `opened` collects the files read."""
    opened.append(path)
    found, _ = convert(path, adjustments, opened)
    avatar = Avatar(
        path=str(path.absolute()),
        sha256=found.sha256,
        companions=found.companions,
        adjustments=adjustments,
        measures=found.measures,
        springs=found.springs,
    )
    own = found.colours | {"height": found.height or builds().ages[look.age].height}
    return ImportedLook(**dict(look) | {key: own[key] for key in own if key not in chosen}, avatar=avatar)


def convert(path: Path, adjustments: Adjustments, opened: list[Path]) -> tuple[Summary, bytes]:
    """The summary, and the whole as a ZIP archive. A fault is placed at the cast table's key."""
    try:
        alone = digest(path, ())
        with suppress(GreenroomError):
            if kept := _kept(alone, adjustments):
                found = _summary(kept)
                if not found.companions or found.sha256 == digest(path, found.companions):
                    opened += (path.parent / name for name in found.companions)
                    return found, kept
        archive = _run_converter(path, adjustments, opened)
    except GreenroomError as error:
        raise (error if isinstance(error, FieldError) else FieldError(("avatar",), str(error))) from None
    found = _summary(archive)
    opened += (path.parent / name for name in found.companions)
    # Under the file's own hash for the next load, unless it was saved meanwhile, and under the whole's for drawing.
    for key in {found.sha256, alone if found.companions else found.sha256}:
        _keep(_place(key, adjustments), archive)
    return found, archive


def archive_of(avatar: Avatar) -> bytes:
    kept = _kept(avatar.sha256, avatar.adjustments)
    if kept is None or _summary(kept).sha256 != avatar.sha256:
        found, kept = convert(Path(avatar.path), avatar.adjustments, [])
        if found.sha256 != avatar.sha256:
            raise _changed(avatar.path)
    return kept


def verify(looks: Iterable[Look]) -> None:
    """For a stored performance. A file that was edited while it ran may be at any of its versions."""
    versions: dict[str, set[tuple[str, tuple[str, ...]]]] = {}
    for look in looks:
        if isinstance(look, ImportedLook):
            versions.setdefault(look.avatar.path, set()).add((look.avatar.sha256, look.avatar.companions))
    for path, known in versions.items():
        try:
            unchanged = any(digest(Path(path), companions) == sha256 for sha256, companions in known)
        except GreenroomError as error:
            raise StaleFileError(f"an avatar is missing: {error}; {PUT_BACK}") from None
        if not unchanged:
            raise _changed(path)


def _changed(path: str) -> GreenroomError:
    return StaleFileError(f"the avatar {path} has changed since it was cast; {PUT_BACK}")


def _run_converter(path: Path, adjustments: Adjustments, opened: list[Path]) -> bytes:
    # A thread for each core would use up the memory limit.
    with WorkerPool(environment={"OPENBLAS_NUM_THREADS": "1"}) as pool:
        converting = pool.submit(call_by_name, _CONVERTER, "archive_or_fault", path, adjustments)
        try:
            answer: bytes | tuple[FieldError, list[Path]] = converting.result(limits.AVATAR_SECONDS)
        except TimeoutError:
            raise GreenroomError(
                f"{path}: takes over {limits.AVATAR_SECONDS:g} s to read; simplify the model"
            ) from None
        except WorkerError as error:
            if isinstance(cause := error.__cause__, OSError):
                raise GreenroomError(f"{path}: no process could be started to read it: {cause.strerror}") from None
            raise GreenroomError(f"{path}: is damaged, and stopped the process that read it; export it again") from None
    if isinstance(answer, bytes):
        return answer
    fault, read = answer
    opened += read
    raise fault


def _summary(archive: bytes) -> Summary:
    return Summary.model_validate_json(zipfile.ZipFile(BytesIO(archive)).read(SUMMARY))


def _place(sha256: str, adjustments: Adjustments) -> Path:
    return _CACHE.path(sha256 + json.dumps(adjustments.model_dump()))


def _kept(sha256: str, adjustments: Adjustments) -> bytes | None:
    """A cache that is damaged only costs time: each file begins with the hash of the rest."""
    place = _place(sha256, adjustments)
    with suppress(OSError):
        stored = _unsaved.get(place) or place.read_bytes()
        if hashlib.sha256(memoryview(stored)[32:]).digest() == stored[:32]:
            return stored[32:]
    return None


def _keep(place: Path, archive: bytes) -> None:
    stored = hashlib.sha256(archive).digest() + archive
    if not _CACHE.keep(place, lambda draft: draft.write_bytes(stored)):
        _unsaved[place] = stored
        if len(_unsaved) > _CACHE.most_files:
            del _unsaved[next(iter(_unsaved))]
