"""Choosing a study's set of results, and refusing one that another design began."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import sha256

from filelock import FileLock, Timeout

from greenroom.base.errors import GreenroomError
from greenroom.lab.studies.storage.store import StudyStore
from greenroom.lab.studies.study import Study
from greenroom.rooms.tokens import new_token

ANSWERS = "answers"
_DIGEST_CHARACTERS = 8


@dataclass(frozen=True, slots=True)
class ResultSet:
    """The answers to one design, and the secrets that belong to them."""

    store: StudyStore
    is_pilot: bool
    name: str  # random, and known to participants' pages
    secret: str  # the key of the digests of recruiting ids
    researcher_token: str


@contextmanager
def open_results(study: Study, is_pilot: bool = False, new_link: bool = False) -> Iterator[ResultSet]:
    """A pilot has a file for each design, so that it can be edited freely and nothing is mixed or lost."""
    folder, design = study.folder / ANSWERS, json.dumps(study.fixed_part())
    stem = f"pilot-{sha256(design.encode()).hexdigest()[:_DIGEST_CHARACTERS]}" if is_pilot else "answers"
    path, lock = folder / f"{stem}.sqlite", FileLock(folder / f"{stem}.lock", timeout=0)
    try:
        folder.mkdir(0o700, exist_ok=True)
        lock.acquire()
        os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
    except Timeout:
        raise GreenroomError(f"{study.folder}: another `greenroom study` is serving it; stop that first") from None
    except OSError as error:
        raise GreenroomError(f"{folder}: cannot hold the answers: {error.strerror}") from None
    try:
        with closing(StudyStore(path)) as store:
            stored = store.settings()
            change = study.change_since(json.loads(stored["design"])) if "design" in stored else None
            if change and (joined := store.count()):
                raise GreenroomError(
                    f"{change}, and {joined} {'person has' if joined == 1 else 'people have'} joined already, so the "
                    f"results would mix two designs. Undo the edit, or move {folder} elsewhere to begin new results. "
                    "To try edits out, add --pilot"
                )
            settings = {name: stored.get(name) or new_token() for name in ("name", "secret", "researcher_token")}
            if change:  # A consent page that is still open must not be able to join the edited study.
                settings["name"] = new_token()
            if new_link:
                settings["researcher_token"] = new_token()
            if change or not settings.items() <= stored.items():  # Or on a full disk, the results could not be read.
                store.save_settings(settings | {"design": design})
            yield ResultSet(store, is_pilot, **settings)
    finally:
        lock.release()
