"""greenroom send"""

import json
import os
import sys
from functools import partial
from typing import Annotated

import typer

from greenroom.cli import options, terminal
from greenroom.content.errors import GreenroomError
from greenroom.net.address import DEFAULT_HOST, DEFAULT_PORT
from greenroom.net.client import Client, Message
from greenroom.net.wire import CHUNK_BYTES


def send(
    character: Annotated[
        str, typer.Argument(metavar="CHARACTER", help="Who feels it; or - to forward JSON Lines from standard input.")
    ],
    emotion: Annotated[str | None, typer.Argument(metavar="EMOTION", help="See: greenroom list emotions")] = None,
    intensity: Annotated[float | None, typer.Argument(metavar="[INTENSITY]", help="0 to 1; 0.7 if left out.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The stage's port.")] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The stage's address.")] = DEFAULT_HOST,
    token: options.Token = None,
) -> None:
    """Send an emotion to a running stage.

    For example: greenroom send lisa sad 0.8
    """
    if character == "-" and emotion is not None:
        raise GreenroomError("`send -` reads its events from standard input, and takes no emotion")
    if character != "-" and emotion is None:
        raise GreenroomError("name an emotion after the character, as in: greenroom send lisa sad")
    with Client(host, port, token) as client:
        if emotion is None:
            _forward(client)
        else:
            event: Message = {"type": "emotion", "character": character, "emotion": emotion}
            client.send(event if intensity is None else event | {"intensity": intensity})


def _forward(client: Client) -> None:
    # Not through sys.stdin's buffer: Python aborts at exit if another thread is still waiting on that.
    chunks = iter(partial(os.read, sys.stdin.fileno(), CHUNK_BYTES), b"")
    failed = False
    for reply in client.forward(chunks):
        if reply["type"] == "error":
            failed = True
            terminal.error(f"line {reply['line']}: {reply['message']}" if "line" in reply else reply["message"])
        else:
            terminal.result(json.dumps(reply))
    if failed:
        raise typer.Exit(terminal.BAD_INPUT)
