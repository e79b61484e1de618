"""The experiment's table, its counts as CSV, and the three plots of the paper's Figure 5."""

import csv
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.files import make_folder, replacing
from greenroom.lab.masking import experiment
from greenroom.lab.masking.experiment import AGENTS, CONDITIONS, Outcome

_FAMILIES = ("happiness", "anger", "confusion", "sadness", "neutral")
_COLOURS = ("#2e9e5b", "#d43d3d", "#3a6fd8", "#8c8c8c", "#111111")  # the paper's


def write(folder: Path, runs: int = experiment.RUNS, seed: int = 0) -> str:
    """Run it, write figure5.png and counts.csv, and return a summary."""
    make_folder(folder)
    with replacing(folder / "figure5.png") as picture, replacing(folder / "counts.csv") as table:
        outcomes = {condition: experiment.run(condition, runs, seed=seed) for condition in CONDITIONS}
        _plot(outcomes, picture)
        _tabulate(outcomes, table)
    return _summary(outcomes)


def _summary(outcomes: Mapping[str, Outcome]) -> str:
    def row(name: str, outcome: Outcome, at: int) -> str:
        felt, shown = ("/".join(f"{each:.0f}" for each in side[at].mean(0)) for side in (outcome.felt, outcome.shown))
        return f"{name:19}{felt:17}{shown:17}{outcome.intensity[at]:.2f}"

    rows = [row(f"End, {condition}", outcome, -1) for condition, outcome in outcomes.items()]
    heading = f"{'Percent H/A/C/S/N':19}{'Felt':17}{'Shown':17}Mean felt intensity"
    return "\n".join([heading, row("Start, unmasked", outcomes["unmasked"], 0), *rows])


def _tabulate(outcomes: Mapping[str, Outcome], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("condition", "measure", "iteration", *_FAMILIES))
        for condition, outcome in outcomes.items():
            for measure, counts in (("felt", outcome.felt), ("shown", outcome.shown)):
                means = counts.mean(1).round(2).tolist()
                writer.writerows((condition, measure, iteration, *each) for iteration, each in enumerate(means))


def _plot(outcomes: Mapping[str, Outcome], path: Path) -> None:
    from matplotlib.figure import Figure

    masked = outcomes["published"]
    panels: dict[str, Floats] = {
        "(a) Felt, with masks": masked.felt,
        "(b) Shown, without masks": outcomes["unmasked"].shown,
        "(c) Shown, with masks": masked.shown,
    }
    figure = Figure(figsize=(12, 4.2), layout="constrained")
    for axes, (title, counts) in zip(figure.subplots(1, 3, sharey=True), panels.items(), strict=True):
        for heads, family, colour in zip(counts.transpose(2, 0, 1), _FAMILIES, _COLOURS, strict=True):
            axes.plot(heads.mean(1), color=colour, label=family, linewidth=2)
            axes.fill_between(range(len(heads)), *np.percentile(heads, [25, 75], 1), color=colour, alpha=0.13, lw=0)
        axes.set(title=title, xlabel="Iteration", xlim=(0, len(counts) - 1), ylim=(0, 0.8 * AGENTS))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
    figure.axes[0].set_ylabel(f"Agents of {AGENTS}")
    legend = f"Means of {masked.felt.shape[1]} runs; bands hold the middle half"
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False, title=legend)
    figure.savefig(path, format="png", dpi=110)
