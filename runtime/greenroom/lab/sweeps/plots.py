"""For each varied setting, a panel per character: what it showed, and how strongly over time."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from greenroom.lab.sweeps.measures import FAMILIES
from greenroom.lab.sweeps.results import Runs
from greenroom.stage.frames.labels import FAMILY_COLOURS

_MOST_PANELS, _MOST_LEVELS, _LONGEST_LABEL = 9, 20, 24
_STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
_Levels = dict[str, list[dict[str, Any]]]  # each run's measures, by the setting's value


def plots(runs: Runs) -> Iterator[tuple[str, bytes]]:
    """File names and PNG pictures. Each pools the seeds and the other settings."""
    for key in runs[0][0].values or ["seed"]:
        levels: _Levels = defaultdict(list)
        for job, receipt in runs:
            levels[job.values.get(key, str(job.seed))].append(receipt["measures"])
        name = re.sub(r"[^\w.-]+", "-", key).strip("-.")[:100]
        yield f"{name}.png", _picture(key, dict(list(levels.items())[:_MOST_LEVELS]))


def _picture(key: str, levels: _Levels) -> bytes:
    everyone = (row["character"] for runs in levels.values() for run in runs for row in run["rows"])
    names = list(dict.fromkeys(everyone))[:_MOST_PANELS] or [""]
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((max(3.2 * len(names), 7), 6.6), dpi=110, layout="constrained")
        grid = figure.subplots(2, len(names), sharey="row", squeeze=False)
        for name, (above, below) in zip(names, grid.T, strict=True):
            above.set_title(name)
            _shares(above, name, levels)
            _intensity_over_time(below, name, levels)
        grid[0, 0].invert_yaxis()
        grid[1, 0].set_ylabel("Intensity shown (mean and range)")
        figure.suptitle(key)
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
        figure.legend(grid[1, 0].lines, list(map(_short, levels)), loc="outside right lower", frameon=False)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
    return picture.getvalue()


def _shares(axes: Axes, name: str, levels: _Levels) -> None:
    rows = [[row for run in runs for row in run["rows"] if row["character"] == name] for runs in levels.values()]
    left = np.zeros(len(levels))
    for family in FAMILIES:
        shares = np.array([np.mean([row[f"showing_{family}"] for row in each] or [0]) for each in rows])
        axes.barh(range(len(levels)), shares, left=left, color=FAMILY_COLOURS.get(family, "#e2e2e6"), label=family)
        left += shares
    axes.set_yticks(range(len(levels)), list(map(_short, levels)))
    axes.set(xlim=(0, 1), xlabel="Share of time shown")


def _intensity_over_time(axes: Axes, name: str, levels: _Levels) -> None:
    for runs in levels.values():
        by_time = defaultdict(list)
        for run in runs:
            for time, intensity in run["courses"].get(name, ()):
                by_time[time].append(intensity)
        times = sorted(by_time)
        low, mean, high = ([measure(by_time[time]) for time in times] for measure in (min, _mean, max))
        (line,) = axes.plot(times, mean)
        axes.fill_between(times, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(ylim=(0, 1.02), xlabel="Seconds")


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _short(value: str) -> str:
    return value if len(value) <= _LONGEST_LABEL else value[: _LONGEST_LABEL - 1] + "\u2026"
