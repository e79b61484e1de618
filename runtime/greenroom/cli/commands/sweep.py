"""The command `greenroom sweep`, which runs a scene under many settings and seeds."""

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.option_checks import check_range
from greenroom.cli import terminal

if TYPE_CHECKING:
    from greenroom.lab.sweeps.sweep_file import Video


def sweep(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A sweep file: a scene, seeds and settings to vary.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster. It needs the extra `cluster`.")
    ] = None,
    processes: Annotated[
        int | None, typer.Option(metavar="N", help="Local runs at once; by default, one a core.")
    ] = None,
    redo: Annotated[bool, typer.Option("--redo", help="Replace runs that were made from other inputs.")] = False,
) -> None:
    """Run a scene under every combination of settings and seeds. Run it again to resume."""
    from greenroom.lab.sweeps import workers
    from greenroom.lab.sweeps.conditions import read_sweep
    from greenroom.lab.sweeps.jobs import make_jobs
    from greenroom.lab.sweeps.reports import input_hashes, write_reports
    from greenroom.lab.sweeps.results import Results

    processes = min(os.cpu_count() or 1, limits.SWEEP_PROCESSES) if processes is None else processes
    check_range("--processes", processes, 1, limits.SWEEP_PROCESSES)
    written, conditions = read_sweep(file)
    if written.video:
        _check_video(file, written.video)
    jobs, inputs, results = list(make_jobs(written, conditions)), input_hashes(file, conditions), Results(output)
    if not redo and (stale := sum(map(results.would_replace, jobs))):
        fix = "give another folder, or replace them with --redo"
        raise GreenroomError(f"{output}: {stale} of its runs were made from other inputs or another version; {fix}")
    waiting = [job for job in jobs if not results.is_done(job)]
    if len(waiting) < len(jobs):
        terminal.note(f"{len(jobs) - len(waiting)} of {len(jobs)} runs are done already.")

    terminal.unwind_on_signals()
    failed: dict[str, str] = {}
    if waiting:
        if scheduler:
            finishing = workers.run_on_cluster(waiting, scheduler, terminal.note)
        else:
            finishing = workers.run_locally(waiting, processes)
        with closing(finishing), terminal.progress(finishing, len(waiting), "Running") as finished:
            for count, (job, outcome) in enumerate(finished, len(jobs) - len(waiting) + 1):
                if isinstance(outcome, str):
                    failed[job.name] = outcome
                    terminal.error(f"{job.name}: {outcome}")
                else:
                    results.keep(job, outcome)
                    terminal.note(f"{count}/{len(jobs)} {job.name}")
    for job in jobs:
        if job.name not in failed and not results.is_done(job):
            failed[job.name] = "its files were deleted or changed while the sweep ran"
            terminal.error(f"{job.name}: {failed[job.name]}")
    write_reports(results, written, inputs, jobs, failed)
    if failed:
        raise GreenroomError(f"{len(failed)} of {len(jobs)} runs failed; the same command tries only those again")
    terminal.note(f"Wrote {len(jobs)} runs, summary.csv, manifest.json and plots to {output}.")


def _check_video(file: Path, video: "Video") -> None:
    from greenroom.stage.output.render_options import RenderOptions

    size = "wide" if video.size is None else video.size
    try:
        RenderOptions("", Path(f"video.{video.kind}"), size=size, fps=video.fps, voices=video.voices)
    except GreenroomError as error:
        raise GreenroomError(f"{file}: video.{str(error).removeprefix('--')}") from None
