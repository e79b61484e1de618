"""Printing as plain text: results go to standard output, and everything else to standard error."""

import io
import logging
import re
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO, TypeVar

from greenroom.base.private_logs import drop_messages, without_message

T = TypeVar("T")

BAD_INPUT = 2
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        return level + _escaped(super().format(record))


class _Handler(logging.StreamHandler[TextIO]):
    def emit(self, record: logging.LogRecord) -> None:
        self.stream = sys.stderr  # While a progress bar shows, this is its stand-in, which writes above the bar.
        super().emit(record)


def prepare() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the console cannot show is no reason to fail.
    handler = _Handler()
    handler.setFormatter(_Formatter())
    log = logging.getLogger("greenroom")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


def keep_words_out_of_the_log() -> None:
    """Failures are logged without their messages. That covers libraries too, such as asyncio for a failed task."""
    handler = _Handler(sys.stderr)
    handler.setFormatter(_Formatter())
    handler.addFilter(drop_messages)
    logging.getLogger("greenroom").handlers = logging.getLogger().handlers = [handler]
    sys.excepthook = lambda _kind, failure, _traceback: note(without_message(failure))
    threading.excepthook = lambda failed: note(without_message(failed.exc_value or failed.exc_type()))


def result(text: str) -> None:
    print(_escaped(text), flush=True)


def paragraph(text: str, lead: str = "  ") -> None:
    """A result that is wrapped for a terminal, and left as one line for a pipe."""
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns - 1, len(lead) + 20)
        result(textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * (len(lead) + 2)) or lead)
    else:
        result((lead + text).rstrip())


def note(text: str) -> None:
    print(_escaped(text), file=sys.stderr, flush=True)


def error(text: str) -> None:
    note(f"error: {text}")


@contextmanager
def progress(steps: Iterable[T], total: int, label: str) -> Iterator[Iterable[T]]:
    """A bar that moves as the steps are taken. In a pipe, only its last state is written."""
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(label, *columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        yield bar.track(steps, total)


def unwind_on_signals() -> None:
    """SIGTERM ends the command as Ctrl-C does, so that files are closed and drafts removed."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Around a server, so that a second Ctrl-C cannot close its store under it."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    try:
        yield
    finally:
        unwind_on_signals()


def _escaped(text: str) -> str:
    """File names and replies may hold characters that a terminal would take as commands."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
