"""A sweep from its file to its reports. Both the command and `greenroom.sweep` call this."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.option_checks import check_range
from greenroom.base.progress import Progress, Report
from greenroom.lab.sweeps import workers
from greenroom.lab.sweeps.conditions import read_sweep
from greenroom.lab.sweeps.jobs import Job, make_jobs
from greenroom.lab.sweeps.reports import input_hashes, write_reports
from greenroom.lab.sweeps.results import DICTIONARY, Results
from greenroom.lab.sweeps.sweep_file import SweepFile, Video
from greenroom.stage.output.frame_columns import dictionary_csv
from greenroom.stage.output.render_options import RenderOptions
from greenroom.stage.sources import names_in

Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Watcher:
    """What is told how a sweep is going."""

    report: Report
    note: Say
    warn: Say  # of something that holds the sweep up
    fail: Say  # of a run


def run_sweep(
    file: Path, output: Path, scheduler: str | None, processes: int | None, redo: bool, watcher: Watcher
) -> tuple[SweepFile, list[Job]]:
    """If any run fails, it raises `GreenroomError` once the rest are done and reported."""
    processes = min(os.cpu_count() or 1, limits.SWEEP_PROCESSES) if processes is None else processes
    check_range("--processes", processes, 1, limits.SWEEP_PROCESSES)
    written, conditions = read_sweep(file)
    if written.video:
        _check_video(file, written.video)
    jobs, inputs, results = list(make_jobs(written, conditions)), input_hashes(file, conditions), Results(output)
    if not redo and (stale := sum(map(results.would_replace, jobs))):
        fix = "give another folder, or replace them with --redo"
        raise GreenroomError(f"{output}: {stale} of its runs were made from other inputs or another version; {fix}")
    failed = _finish(jobs, results, scheduler, processes, watcher)
    if written.video:
        names = (name for each in conditions for name in names_in([each.scene], each.script))
        results.write(DICTIONARY, dictionary_csv(list(dict.fromkeys(names))))
    write_reports(results, written, inputs, jobs, failed)
    if failed:
        raise GreenroomError(f"{len(failed)} of {len(jobs)} runs failed; the same command tries only those again")
    return written, jobs


def _finish(
    jobs: list[Job], results: Results, scheduler: str | None, processes: int, watcher: Watcher
) -> dict[str, str]:
    """It runs those that are not done, and gives the reason for each that failed."""
    waiting, failed = [job for job in jobs if not results.is_done(job)], dict[str, str]()
    if done := len(jobs) - len(waiting):
        watcher.note(f"{done} of {len(jobs)} runs are done already.")
    watcher.report(Progress("Running", done, len(jobs), "runs"))
    if waiting:
        if scheduler:
            finishing = workers.run_on_cluster(waiting, scheduler, watcher.warn)
        else:
            finishing = workers.run_locally(waiting, processes)
        with closing(finishing):
            for count, (job, outcome) in enumerate(finishing, done + 1):
                if isinstance(outcome, str):
                    failed[job.name] = outcome
                    watcher.fail(f"{job.name}: {outcome}")
                else:
                    results.keep(job, outcome)
                    watcher.note(f"{count}/{len(jobs)} {job.name}")
                watcher.report(Progress("Running", count, len(jobs), "runs"))
    for job in jobs:
        if job.name not in failed and not results.is_done(job):
            failed[job.name] = "its files were deleted or changed while the sweep ran"
            watcher.fail(f"{job.name}: {failed[job.name]}")
    return failed


def _check_video(file: Path, video: Video) -> None:
    size = "wide" if video.size is None else video.size
    try:
        RenderOptions("", Path(f"video.{video.kind}"), size=size, fps=video.fps, voices=video.voices)
    except GreenroomError as error:
        raise GreenroomError(f"{file}: video.{str(error).removeprefix('--')}") from None
