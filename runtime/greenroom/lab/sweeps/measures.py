"""What the summary table and the plots say of one run, counted as it goes."""

from collections import Counter, defaultdict
from typing import Any

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.simulation.explaining.reports import trace_rows
from greenroom.stage.frames.labels import FAMILY_COLOURS
from greenroom.stage.performance import Performance

CROWD = "(crowd)"
FAMILIES = (*FAMILY_COLOURS, NEUTRAL)
_MEANS = ("speaking", "looked_at", "shown_intensity", "felt_intensity", "response", "caught")
COLUMNS = ("character", "seconds", "most_shown", *_MEANS, *(f"showing_{family}" for family in FAMILIES))
_POINTS = 200  # in a character's series of intensities, at most twice over


class MeasureCollector:
    """A listener on a performance that adds up, tick by tick, the measures for the summary table and the plots."""

    def __init__(self, performance: Performance) -> None:
        self._performance = performance
        self._sums: dict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._intensities: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._stride = 1
        self._crowd: Counter[str] | None = Counter() if "crowd" in performance.state() else None
        performance.listeners.append(self._count)

    def measures(self) -> dict[str, Any]:
        """Plain JSON data: a row of COLUMNS for each character, and each one's shown intensity over time."""
        rows: list[dict[str, Any]] = []
        for name, labels in self._labels.items():
            ticks, sums = labels.total(), self._sums[name]
            shown = [label for label, _ in labels.most_common() if label != NEUTRAL] or [NEUTRAL]
            means = {column: sums[column] / ticks for column in COLUMNS[3:]}
            rows.append({"character": name, "seconds": ticks / TICKS_PER_SECOND, "most_shown": shown[0], **means})
        if self._crowd:
            shares = {f"showing_{family}": self._crowd[family] / self._crowd.total() for family in FAMILIES}
            rows.append({"character": CROWD, "seconds": self._performance.time, **shares})
        return {"rows": rows, "courses": self._intensities}

    def _count(self, _: object) -> None:
        ticks = self._performance.ticks
        rows, vocabulary = self._performance.report(trace_rows), self._performance.model.vocabulary
        watchers = Counter(row[3] for row in rows)
        if ticks > 2 * _POINTS * self._stride:
            self._stride *= 2
            for course in self._intensities.values():
                course[:] = [point for point in course if round(point[0] * TICKS_PER_SECOND) % self._stride == 0]
        for row in rows:
            time, name, speaking, _focus, label, shown, _felt_label, felt, _base, _own, response, caught, *_ = row
            sums = self._sums[name]
            values = (speaking, watchers[name] / max(len(rows) - 1, 1), shown, felt, response, caught)
            for column, value in zip(_MEANS, values, strict=True):
                sums[column] += value
            sums[f"showing_{vocabulary.family(label)}"] += 1
            self._labels[name][label] += 1
            if ticks % self._stride == 0:
                self._intensities[name].append((time, round(shown, 3)))
        if self._crowd is not None and ticks % TICKS_PER_SECOND == 1:
            self._crowd.update(self._performance.state()["crowd"]["showing"])
