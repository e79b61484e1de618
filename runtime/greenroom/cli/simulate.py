"""greenroom simulate"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from greenroom.cli import options, terminal
from greenroom.content.files import replacing


def simulate(
    scene: options.Scene,
    script: options.Script = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long to run; by default, until 5 s after the script ends.")
    ] = None,
    seed: options.Seed = None,
    trace: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a CSV row per tick and character; - for standard output.")
    ] = None,
) -> None:
    """Run a scene with no graphics, as fast as it can.

    Without --trace, prints the final state as JSON.
    """
    from greenroom.stage.performance import Performance, read_production
    from greenroom.stage.trace import record_trace, run

    options.check_seconds("--seconds", seconds)
    opened: list[Path] = []
    performance = Performance.of(*read_production(scene, script, seed, opened))
    if trace is None:
        run(performance, seconds)
        terminal.result(json.dumps(performance.state()))
        return
    options.refuse_to_overwrite(Path(trace), opened)
    with _opened(trace) as file:
        record_trace(performance, file)
        run(performance, seconds)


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
