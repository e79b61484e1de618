"""The summary table, manifest and plots of a sweep's finished runs."""

import csv
import io
import json
import os
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from greenroom.lab.sweeps.conditions import Condition
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.measures import COLUMNS
from greenroom.lab.sweeps.plots import plots
from greenroom.lab.sweeps.results import MANIFEST, PLOTS, SUMMARY, Results, Runs, hash_of
from greenroom.lab.sweeps.sweep_file import SweepFile
from greenroom.stage.output.trace import cell

_PACKAGES = ("greenroom", "numpy", "scipy", "panda3d", "av")


def input_hashes(path: Path, conditions: list[Condition]) -> dict[str, str | None]:
    """Take them before the runs, as the files may be edited meanwhile."""
    files = dict.fromkeys([path, *(file for condition in conditions for file in condition.files)])
    return {_from(path.parent, file): hash_of(file) for file in files}


def write_reports(
    results: Results, sweep: SweepFile, inputs: Mapping[str, str | None], jobs: list[Job], failed: dict[str, str]
) -> None:
    runs = [(job, receipt) for job in jobs if job.name not in failed and (receipt := results.receipt(job))]
    results.write(SUMMARY, _summary(sweep, runs))
    for name, picture in plots(runs) if runs else ():
        results.write(f"{PLOTS}/{name}", picture)
    results.write(MANIFEST, _manifest(sweep, inputs, runs, failed))


def factor_columns(sweep: SweepFile) -> list[str]:
    """The varied keys, as the names of a table's columns."""
    return [f"scene.{key}" if key in COLUMNS else key for key in sweep.vary]


def _summary(sweep: SweepFile, runs: Runs) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(cell, ("run", *factor_columns(sweep), "seed", *COLUMNS)))
    for job, receipt in runs:
        values = [value if _is_number(value) else cell(value) for value in job.values.values()]
        for row in receipt["measures"]["rows"]:
            writer.writerow([job.name, *values, job.seed, *(cell(row.get(column)) for column in COLUMNS)])
    return text.getvalue().encode()


def _manifest(sweep: SweepFile, inputs: Mapping[str, str | None], runs: Runs, failed: dict[str, str]) -> bytes:
    contents = {
        "kind": "greenroom sweep manifest",
        "format": 1,
        "versions": {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
        "system": platform.platform(),
        "sweep": sweep.model_dump(mode="json", exclude_none=True),
        "sha256": inputs,
        "runs": [
            {"run": job.name, "seed": job.seed, "values": job.values, "inputs": job.inputs, "sha256": receipt["files"]}
            for job, receipt in runs
        ],
        "failed": failed,
    }
    return (json.dumps(contents, indent=2, ensure_ascii=False) + "\n").encode()


def _is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def _from(folder: Path, path: Path) -> str:
    """A manifest is published with its data, so it names nothing above the sweep's own folder."""
    real, top = Path(os.path.realpath(path)), os.path.realpath(folder)
    return real.relative_to(top).as_posix() if real.is_relative_to(top) else f".../{real.parent.name}/{real.name}"
