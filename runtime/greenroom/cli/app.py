"""The `greenroom` command, and how it ends on bad input."""

import os
import sys
from typing import Annotated

import typer

from greenroom.base import garbage
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.cli import terminal
from greenroom.cli.commands import (
    backup,
    check,
    detect,
    draft,
    experiment,
    export,
    game_experiments,
    listing,
    mcp,
    new,
    play,
    render,
    replay,
    schema,
    send,
    serve,
    sheet,
    simulate,
    stage,
    studio,
    study,
    sweep,
    teachers,
    watch,
)

_INTERRUPTED = 130


def _example(lead: str, *arguments: str) -> str:
    """The backspace keeps the line from being wrapped."""
    return f"\b\n{lead}: {command_line(*arguments)}"


app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)
app.command()(stage.stage)
app.command()(studio.studio)
app.command()(serve.serve)
app.command()(watch.watch)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(mcp.mcp)
app.command(epilog=_example("For example", "send", "lisa", "sad", "0.8"))(send.send)
app.command()(simulate.simulate)
app.command()(render.render)
app.command()(export.export)
app.command()(replay.replay)
app.command()(play.play)
app.command()(sheet.sheet)
app.command(epilog=_example("For example", "detect", "u r a pig, Lisa"))(detect.detect)
app.command()(new.new)
app.command()(draft.draft)
app.command("list")(listing.list_built_in)
app.command()(check.check)
app.command()(schema.schema)
app.command()(sweep.sweep)
app.command()(study.study)
experiment.app.command()(game_experiments.trader)
experiment.app.command()(game_experiments.dragon_protectors)
app.add_typer(experiment.app, name="experiment")
app.add_typer(teachers.app, name="teachers")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.result(f"greenroom {version('greenroom')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, epilog=_example("Start with", "stage"))
def _greenroom(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A cast of 3D characters that feel, look and respond."""


def main() -> None:
    garbage.collect_less()
    terminal.prepare()
    try:
        if sys.argv[1:2] == ["send"] and (arguments := send.plain_arguments(sys.argv[2:])):
            send.send(**arguments)
        else:
            app(prog_name=command_line())
    except (KeyboardInterrupt, BrokenPipeError) as cut:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it flushes at exit.
        sys.exit(_INTERRUPTED if isinstance(cut, KeyboardInterrupt) else 1)
    except GreenroomError as error:
        terminal.error(str(error))
        sys.exit(terminal.BAD_INPUT)
    except OSError as error:
        terminal.error(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
        sys.exit(terminal.BAD_INPUT)
