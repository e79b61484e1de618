"""The `greenroom` command, and how it ends on bad input."""

import sys
from typing import Annotated

import typer

from greenroom.cli import check, listing, new, render, send, simulate, stage, terminal
from greenroom.content.errors import GreenroomError

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)
app.command()(stage.stage)
app.command()(send.send)
app.command()(simulate.simulate)
app.command()(render.render)
app.command()(new.new)
app.command("list")(listing.list_built_in)
app.command()(check.check)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.result(f"greenroom {version('greenroom')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _greenroom(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A cast of 3D characters that feel, look and respond. Start with: greenroom stage"""


def main() -> None:
    terminal.prepare()
    try:
        app(prog_name="greenroom")
    except GreenroomError as error:
        terminal.error(str(error))
        sys.exit(terminal.BAD_INPUT)
    except OSError as error:
        terminal.error(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
        sys.exit(terminal.BAD_INPUT)
