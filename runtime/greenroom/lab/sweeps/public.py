"""The public `sweep`, and what it returns."""

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from greenroom.api.rendering import PathArgument, in_pythons_words
from greenroom.base.errors import GreenroomError
from greenroom.base.progress import ProgressDisplay
from greenroom.base.schema import Flag, Schema, Text, validate
from greenroom.lab.sweeps.conditions import shown_value
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.reports import factor_columns
from greenroom.lab.sweeps.results import DICTIONARY, MANIFEST, SUMMARY
from greenroom.lab.sweeps.running import FRAMES
from greenroom.lab.sweeps.sweep_file import SweepFile
from greenroom.lab.sweeps.sweeping import Watcher, run_sweep

log = logging.getLogger("greenroom")


@dataclass(frozen=True, slots=True)
class SweepResults:
    """Where a sweep's results are. It is also the path of their folder, for any function that takes a path.

    Attributes:
        folder: The folder that holds them all.
        summary: The CSV file with a row for each character in each run.
        manifest: The JSON record of the sweep.
        columns: The CSV file that describes the columns of the data for each frame, or None without video.
        runs: A dictionary for each run, which `pandas.DataFrame` takes. Its keys are `run`, each varied key, `seed`
            and `trace`, and with video also `video`, `captions` and `frames`. Those last four are paths.
    """

    folder: Path
    summary: Path
    manifest: Path
    columns: Path | None
    runs: list[dict[str, Any]] = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.folder)


class _Arguments(Schema):
    input: PathArgument
    output: PathArgument
    scheduler: Text | None = None
    processes: Annotated[int, Field(strict=True, gt=0, lt=10**6)] | None = None
    redo: Flag = False


def sweep(input: str | os.PathLike[str], output: str | os.PathLike[str], **options: Any) -> SweepResults:
    """Run a scene under every combination of settings and seeds, as the command `greenroom sweep` does.

    The runs are made in other processes, so any thread of any program may call it. It shows its progress on standard
    error, or as a bar in a notebook. Call it again to resume, or just to get the results of a finished sweep.

    Args:
        input: The path of a sweep file.
        output: The folder for the results.
        **options: The command's options, which are `processes`, `scheduler` and `redo`.

    Raises:
        GreenroomError: The file or an option is wrong, or some runs failed. The logger `greenroom` is told why.
    """
    try:
        given = validate(_Arguments, {"input": input, "output": output, **options})
        folder = Path(given.output)
        with ProgressDisplay() as progress:
            watcher = Watcher(progress.show, note=log.debug, warn=log.warning, fail=log.error)
            written, jobs = run_sweep(Path(given.input), folder, given.scheduler, given.processes, given.redo, watcher)
    except GreenroomError as error:
        raise in_pythons_words(GreenroomError(str(error).replace("with --redo", "with redo=True"))) from None
    except OSError as error:
        raise GreenroomError(f"{error.filename or output}: {error.strerror or error}") from None
    columns = folder / DICTIONARY if written.video else None
    runs = [_row(written, job, folder) for job in jobs]
    return SweepResults(folder, folder / SUMMARY, folder / MANIFEST, columns, runs)


def _row(written: SweepFile, job: Job, folder: Path) -> dict[str, Any]:
    """A list or a table stays as its text, by which pandas can group, and join the summary."""
    row: dict[str, Any] = {"run": job.name}
    for column, (key, shown) in zip(factor_columns(written), job.values.items(), strict=True):
        value = next(each for each in written.vary[key] if shown_value(each) == shown)
        row[column] = value if isinstance(value, int | float) else shown
    row |= {"seed": job.seed, "trace": folder / "traces" / f"{job.name}.csv"}
    if job.video:
        endings = {"video": f".{job.video.kind}", "captions": ".vtt", "frames": FRAMES}
        row |= {name: folder / "videos" / (job.name + ending) for name, ending in endings.items()}
    return row
