"""greenroom mcp"""

import os
import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Annotated

import typer

from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.cli import options, terminal
from greenroom.net.address import DEFAULT_HOST, listen

_WEB_PORT = 7360
_EMPTY_ROOM = {"set": "living_room", "staging": "natural"}
_OUTPUT, _ERRORS = 1, 2


def mcp(
    scene: Annotated[
        str | None, typer.Argument(metavar="[SCENE]", help=f"{options.SCENE_HELP} With none, an empty room.")
    ] = None,
    web_port: Annotated[
        int, typer.Option(min=0, max=options.LAST_PORT, metavar="N", help="For browsers. If it is taken, any free one.")
    ] = _WEB_PORT,
    voices: options.Voices = False,
) -> None:
    """Let an AI agent direct a stage, as an MCP server.

    It speaks the Model Context Protocol on standard input and output, and needs the extra `mcp`.
    """
    if find_spec("mcp") is None:
        raise GreenroomError(f"this command needs the optional extra `mcp`; run {install_line('mcp')}")
    # There is nothing to save, and unwinding would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ExitStack() as stack:
        with _output_diverted():
            from greenroom.mcp_server.server import ToolServer
            from greenroom.stage.live import LiveStage
            from greenroom.stage.loading import read_scene_and_script
            from greenroom.stage.voices.synthesiser import SpeechSynthesiser
            from greenroom.web.viewer.server import WebServer

            live = LiveStage(read_scene_and_script(_EMPTY_ROOM)[0] if scene is None else scene, demo=True)
            if voices:
                live.give_voices(stack.enter_context(SpeechSynthesiser()))
            viewer = stack.enter_context(WebServer(live, stack.enter_context(_listener(web_port)))).url
            terminal.note(f"viewer at {viewer}")
            server = ToolServer(live, viewer)
        server.run()


def _listener(port: int) -> socket.socket:
    try:
        return listen(DEFAULT_HOST, port, None, "--web-port")
    except GreenroomError:
        return listen(DEFAULT_HOST, 0, None, "--web-port")


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Standard output is the client's. The server guards it in the same way, but only once it runs."""
    original = os.dup(_OUTPUT)
    os.dup2(_ERRORS, _OUTPUT)
    try:
        yield
    finally:
        os.dup2(original, _OUTPUT)
        os.close(original)
