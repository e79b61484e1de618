"""The command `greenroom sweep`, which runs a scene under many settings and seeds."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from greenroom.cli import terminal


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
    from greenroom.base.progress import ProgressDisplay, unreported
    from greenroom.lab.sweeps.sweeping import Watcher, run_sweep

    terminal.unwind_on_signals()
    with ProgressDisplay() as progress:
        report = progress.show if sys.stderr.isatty() else unreported  # A log has a line for each run already.
        watcher = Watcher(report, note=terminal.note, warn=terminal.note, fail=terminal.error)
        _, jobs = run_sweep(file, output, scheduler, processes, redo, watcher)
    terminal.note(f"Wrote {len(jobs)} runs, summary.csv, manifest.json and plots to {output}.")
