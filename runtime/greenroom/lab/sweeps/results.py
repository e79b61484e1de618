"""A sweep's folder of results.

Each run has a receipt, a small file with the hashes of its inputs and outputs. The receipt is written last, so a run
whose files match its receipt is complete.
"""

import json
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.running import FRAMES, Outcome

Receipt = dict[str, Any]
Runs = list[tuple[Job, Receipt]]
SUMMARY, MANIFEST, DICTIONARY, PLOTS = "summary.csv", "manifest.json", "columns.csv", "plots"
_FORMAT = 1


def hash_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


class Results:
    """The folder that a sweep writes. It stores finished runs, and tells which runs are done already."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._receipts = folder, folder / ".runs"
        if folder.exists() and not folder.is_dir():
            raise GreenroomError(f"{folder}: is a file; give a folder for the results")
        theirs = [
            name for name in (SUMMARY, MANIFEST, DICTIONARY, PLOTS, "traces", "videos") if (folder / name).exists()
        ]
        if theirs and not self._receipts.is_dir():
            raise GreenroomError(f"{folder}: holds {theirs[0]}, which a sweep would replace; give another folder")
        self._receipts.mkdir(parents=True, exist_ok=True)
        for place in (".", ".runs", "traces", "videos", PLOTS):
            for draft in (folder / place).glob(".*.partial*"):
                draft.unlink(missing_ok=True)  # Left by a kill.

    def is_done(self, job: Job) -> bool:
        receipt = self.receipt(job)
        return bool(
            receipt
            and receipt["inputs"] == job.inputs
            and (job.video is None or receipt["video"] == job.video.model_dump())
            and (job.video is None or f"videos/{job.name}{FRAMES}" in receipt["files"])
            and all(hash_of(self.folder / name) == digest for name, digest in receipt["files"].items())
        )

    def would_replace(self, job: Job) -> bool:
        """Whether the folder holds a run of this name that other inputs made."""
        receipt = self.receipt(job)
        if receipt is None:
            return False
        refilmed = job.video is not None and receipt["video"] not in (None, job.video.model_dump())
        return bool(refilmed or receipt["inputs"] != job.inputs)

    def receipt(self, job: Job) -> Receipt | None:
        try:
            receipt = json.loads((self._receipts / f"{job.name}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return receipt if isinstance(receipt, dict) and receipt.get("format") == _FORMAT else None

    def keep(self, job: Job, outcome: Outcome) -> None:
        for name, contents in outcome.files.items():
            self.write(name, contents)
        receipt = {
            "format": _FORMAT,
            "inputs": job.inputs,
            "video": job.video.model_dump() if job.video else None,
            "files": {name: sha256(contents).hexdigest() for name, contents in outcome.files.items()},
            "measures": outcome.measures,
        }
        self.write(f".runs/{job.name}.json", json.dumps(receipt).encode())

    def write(self, name: str, contents: bytes) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        with replacing(self.folder / name) as draft:
            draft.write_bytes(contents)
