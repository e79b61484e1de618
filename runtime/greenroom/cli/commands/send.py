"""The command `greenroom send`, which sends events to a running stage."""

import argparse
import json
import os
import sys
from functools import partial
from typing import Annotated, Any

import typer

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.cli import options, terminal
from greenroom.net.address import DEFAULT_HOST, DEFAULT_PORT
from greenroom.net.client import BlockingClient, Message
from greenroom.net.wire import CHUNK_BYTES


def send(
    character: Annotated[
        str, typer.Argument(metavar="CHARACTER", help="Who feels it; or - to forward JSON Lines from standard input.")
    ],
    emotion: Annotated[
        str | None, typer.Argument(metavar="EMOTION", help=f"See: {command_line('list', 'emotions')}")
    ] = None,
    intensity: Annotated[float | None, typer.Argument(metavar="[INTENSITY]", help="0 to 1; 0.7 if left out.")] = None,
    port: Annotated[
        int, typer.Option(min=1, max=options.LAST_PORT, metavar="N", help="The stage's port.")
    ] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The stage's address.")] = DEFAULT_HOST,
    token: options.Token = None,
) -> None:
    """Send an emotion to a running stage."""
    if character == "-" and emotion is not None:
        raise GreenroomError("`send -` reads its events from standard input, and takes no emotion")
    if character != "-" and emotion is None:
        raise GreenroomError(f"name an emotion after the character, as in: {command_line('send', 'lisa', 'sad')}")
    with BlockingClient(host, port, token) as client:
        if emotion is None:
            _forward(client)
        else:
            event: Message = {"type": "emotion", "character": character, "emotion": emotion}
            client.send(event if intensity is None else event | {"intensity": intensity})


def plain_arguments(words: list[str]) -> dict[str, Any] | None:
    """The arguments of a well-formed `send`, or None for typer to explain.

    Typer imports pydantic to convert any value, which more than doubles the time of a command that is run in loops.
    """
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("character", nargs="?")
    parser.add_argument("emotion", nargs="?")
    parser.add_argument("intensity", nargs="?", type=float)
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    parser.add_argument("--host", default=DEFAULT_HOST)
    parser.add_argument("--token", default=os.environ.get(options.TOKEN_VARIABLE))
    try:
        found, others = parser.parse_known_args(words)
    except argparse.ArgumentError:
        return None
    return vars(found) if found.character and not others and 0 < found.port <= options.LAST_PORT else None


def _forward(client: BlockingClient) -> None:
    # Not through sys.stdin's buffer: Python aborts at exit if another thread is still waiting on that.
    chunks = iter(partial(os.read, sys.stdin.fileno(), CHUNK_BYTES), b"")
    failed = False
    for reply in client.forward(chunks):
        if reply["type"] == "error":
            failed = True
            terminal.error(f"line {reply['line']}: {reply['message']}" if "line" in reply else reply["message"])
        else:
            terminal.result(reply["document"] if reply["type"] == "emotionml" else json.dumps(reply))
    if failed:
        sys.exit(terminal.BAD_INPUT)
