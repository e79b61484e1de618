"""Showing how far a long job has got, and how long it has left, on standard error or in a notebook."""

import html
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from rich import progress

_FIRST_LINE_SECONDS, _MOST_SECONDS_BETWEEN_LINES = 10.0, 120.0
_SECONDS_TO_ESTIMATE = 2.0
_SECONDS_BETWEEN_BARS = 0.25


class Progress(NamedTuple):
    """How much of one phase of a job is done."""

    phase: str
    done: int = 0
    total: int = 0  # 0 where it cannot be counted
    unit: str = ""


Report = Callable[[Progress], None]


def unreported(_: Progress) -> None:
    """A `Report` for a job that nobody watches."""


class ProgressDisplay:
    """On a terminal or in a notebook, a bar. Elsewhere a line after ten seconds, and then ever more rarely."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._latest = self._first = Progress("")
        self._opened = self._first_at = clock()
        self._next_line = self._opened + _FIRST_LINE_SECONDS
        self._bar: progress.Progress | None = None
        self._in_notebook: _NotebookBar | None = None

    def __enter__(self) -> Self:
        if _is_in_a_notebook():
            self._in_notebook, self._next_line = _NotebookBar(), self._opened
        elif sys.stderr and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = progress.BarColumn(20), progress.TextColumn("{task.description}", markup=False)
            console = Console(stderr=True, soft_wrap=True)  # A command in a warning stays whole.
            self._bar = progress.Progress(*columns, console=console, refresh_per_second=4, transient=True)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, latest: Progress) -> None:
        now, is_new = self._clock(), latest.phase != self._latest.phase
        # A phase's first step includes its setting up, which says nothing of its pace.
        if is_new or not self._first.done:
            self._first, self._first_at = latest, now
        self._latest = latest
        if self._bar:
            if is_new:
                for task in self._bar.task_ids:
                    self._bar.remove_task(task)
                self._bar.add_task("", total=latest.total or None)
            self._bar.update(self._bar.task_ids[0], completed=latest.done, description=self.in_words())
        elif self._in_notebook:
            if is_new or now >= self._next_line or latest.done == latest.total:
                self._next_line = now + _SECONDS_BETWEEN_BARS
                self._in_notebook.show(latest, self.in_words())
        elif now >= self._next_line and sys.stderr:
            self._next_line = now + min(now - self._opened, _MOST_SECONDS_BETWEEN_LINES)
            print(self.in_words(), file=sys.stderr, flush=True)

    def in_words(self) -> str:
        phase, done, total, unit = self._latest
        words = f"{phase}: {done}/{total} {unit}" if total else phase
        elapsed, steps = self._clock() - self._first_at, done - self._first.done
        if steps > 0 and done < total and elapsed >= _SECONDS_TO_ESTIMATE:
            words += f", about {_rounded(elapsed / steps * (total - done))} left"
        return words


class _NotebookBar:
    """One output of a Jupyter cell, which is redrawn. It needs no widgets, so it shows in every front end."""

    def __init__(self) -> None:
        self._output: Any = None

    def show(self, latest: Progress, words: str) -> None:
        amounts = f' value="{latest.done}" max="{latest.total}"' if latest.total else ""
        shown = {
            "text/plain": words,
            "text/html": f"<label><progress{amounts}></progress> {html.escape(words)}</label>",
        }
        if self._output:
            self._output.update(shown, raw=True)
        else:
            self._output = sys.modules["IPython.display"].display(shown, raw=True, display_id=True)


def _is_in_a_notebook() -> bool:
    """A kernel has loaded IPython already, so nobody else needs it installed."""
    return "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _rounded(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
