"""The command `greenroom simulate`, which runs a scene with no graphics."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from greenroom.base.files import replacing
from greenroom.base.option_checks import check_seconds, refuse_to_overwrite
from greenroom.cli import options, terminal


def simulate(
    scene: options.Source,
    script: options.Script = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long to run; by default, until 5 s after the script ends.")
    ] = None,
    seed: options.Seed = None,
    trace: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a CSV row per tick and character; - for standard output.")
    ] = None,
    record: options.Record = None,
    varied: options.With = None,
    close_gaps: options.CloseGaps = False,
    part: options.Part = None,
) -> None:
    """Run a scene or a recording with no graphics, as fast as it can.

    Without --trace, prints the final state as JSON.
    """
    from greenroom.stage.output.trace import record_trace, run
    from greenroom.stage.recordings.recorder import recorded
    from greenroom.stage.sources import open_source

    check_seconds("--seconds", seconds)
    source = open_source(scene, script, seed, varied, close_gaps, part)
    if source.recording and seconds is None:
        seconds = source.recording.duration
    performance = source.start()
    with ExitStack() as stack:
        if record:
            stack.enter_context(recorded(performance, record))
        if trace is not None:
            refuse_to_overwrite(Path(trace), [*source.files, *([record] if record else [])])
            record_trace(performance, stack.enter_context(_opened(trace)))
        run(performance, seconds)
    if trace is None:
        terminal.result(json.dumps(performance.state()))


@contextmanager
def _opened(trace: str) -> Iterator[TextIO]:
    """Either way, the bytes are the same on every system."""
    if trace == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        sys.stdout.flush()
    else:
        with replacing(Path(trace)) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            yield file
