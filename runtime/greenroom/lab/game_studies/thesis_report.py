"""The plot and tables of Trader's nine playthroughs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from greenroom.base.files import make_folder, replacing
from greenroom.lab.game_studies import thesis
from greenroom.lab.game_studies.tables import aligned, write_csv
from greenroom.lab.game_studies.thesis import PLAYTHROUGHS, Playthrough, Response

Runs = Mapping[str, Sequence[Playthrough]]  # by playthrough, one for each seed

_AXES = ("pleasure", "arousal", "dominance")
_TITLES = {1: "Same moves, four personalities", 2: "Same personality, five ways to play"}


def write(folder: Path, runs: int, seed: int) -> str:
    """Run them, write mood.png, mood.csv and responses.csv, and return a summary."""
    make_folder(folder)
    seeds = range(seed, seed + runs)
    with replacing(folder / "mood.png") as picture:
        played = {name: [thesis.run(name, each) for each in seeds] for name in PLAYTHROUGHS}
        _plot(played, picture)
    every = [(name, number, play) for name in played for number, play in zip(seeds, played[name], strict=True)]
    moods = (
        (name, number, *sample, mood)
        for name, number, play in every
        for sample, mood in zip(play.samples, play.moods, strict=True)
    )
    write_csv(folder / "mood.csv", ("playthrough", "seed", "time", *_AXES, "mood"), moods)
    responses = ((name, number, *each) for name, number, play in every for each in play.responses)
    write_csv(folder / "responses.csv", ("playthrough", "seed", *Response._fields), responses)
    return f"{_moods(played)}\n\n{_responses(played)}"


def _moods(played: Runs) -> str:
    def point(points: Sequence[Sequence[float]]) -> str:
        return " ".join(f"{each:+.2f}" for each in np.mean(points, axis=0))

    rows = [("Mood (P A D)", "Start", "End", "Mean", "SD of mean P", "Longest mood")]
    for name, plays in played.items():
        means = [play.mean.tolist() for play in plays]
        lasted: dict[str, float] = defaultdict(float)
        for play in plays:
            for mood, seconds in zip(play.moods, np.gradient([sample[0] for sample in play.samples]), strict=True):
                lasted[mood] += seconds
        start, end = (point([play.samples[at][1:] for play in plays]) for at in (0, -1))
        spread = f"{np.std([mean[0] for mean in means], ddof=1):.3f}" if len(plays) > 1 else "-"
        rows.append((name, start, end, point(means), spread, max(lasted, key=lasted.__getitem__)))
    return aligned(rows)


def _responses(played: Runs) -> str:
    """Only the moves that got more than one response."""
    found: dict[str, dict[str, list[Response]]] = defaultdict(lambda: defaultdict(list))
    for plays in played.values():
        for response in (each for play in plays for each in play.responses):
            found[response.move][response.response].append(response)
    rows = [("Move", "Response", "Times", "Pleasure", "Dominance")]
    for move, responses in sorted(found.items()):
        for name, each in sorted(responses.items()) if len(responses) > 1 else ():
            ranges = [f"{min(axis):+.2f} to {max(axis):+.2f}" for axis in list(zip(*each, strict=True))[3:]]
            rows.append((move, name, str(len(each)), ranges[0], ranges[1]))
    same = sum(len(responses) == 1 for responses in found.values())
    return f"{aligned(rows)}\n{same} of the {len(found)} trades, thefts and attacks always got the same response."


def _plot(played: Runs, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 7), layout="constrained")
    grid = figure.subplots(3, 2, sharex="col", sharey=True)
    for name, plays in played.items():
        column = PLAYTHROUGHS[name]["hypothesis"] - 1
        for row in range(len(_AXES)):
            first, *others = (np.array(play.samples)[:, [0, row + 1]].T for play in plays)
            (line,) = grid[row, column].plot(*first, label=name, linewidth=1.6)
            for other in others:
                grid[row, column].plot(*other, color=line.get_color(), alpha=0.18, linewidth=0.8)
    for (row, column), axes in np.ndenumerate(grid):
        axes.axhline(0, color="#999999", linewidth=0.6, zorder=0)
        axes.set(ylim=(-1.05, 1.05), ylabel="" if column else _AXES[row].title(), xlabel="Seconds" * (row == 2))
        axes.spines[["top", "right"]].set_visible(False)
    for column, title in enumerate(_TITLES.values()):
        grid[0, column].set_title(title)
        grid[1, column].legend(loc="lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=90)
