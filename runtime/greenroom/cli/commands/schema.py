"""The command `greenroom schema`, which prints or writes the JSON Schemas."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.files import make_folder, replacing
from greenroom.cli import terminal


def schema(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="events or scene.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write KIND.schema.json here; with no KIND, both."),
    ] = None,
) -> None:
    """Print the JSON Schema of events or of scene files."""
    from greenroom.net.json_schemas import KINDS, json_schema

    if kind is not None and kind not in KINDS:
        raise unknown("schema", kind, KINDS)
    if output is None:
        if kind is None:
            raise GreenroomError(f"name a schema, {' or '.join(KINDS)}, or write both to a folder with -o")
        terminal.result(json_schema(kind).rstrip())
        return
    make_folder(output)
    for each in [kind] if kind else KINDS:
        with replacing(output / f"{each}.schema.json") as draft:
            draft.write_bytes(json_schema(each).encode())
        terminal.note(f"Wrote {output / each}.schema.json")
