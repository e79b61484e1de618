"""greenroom studio"""

import time
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from greenroom.cli import options, terminal
from greenroom.net.address import DEFAULT_HOST, listen

_WAIT_SECONDS = 0.1


def studio(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help=options.SCENE_HELP)],
    port: Annotated[int, typer.Option(min=0, max=options.LAST_PORT, metavar="N", help="0 picks a free one.")] = 0,
) -> None:
    """Edit a scene in the browser, beside a live preview.

    A built-in scene is saved as a copy in the working folder.
    """
    from greenroom.content.scenes.scene_files import scene_path
    from greenroom.web.studio.editor import Editor
    from greenroom.web.studio.routes import PAGE, add_studio
    from greenroom.web.viewer.server import WebServer

    terminal.unwind_on_signals()
    editor = Editor(scene_path(scene))
    live = editor.preview.live
    with (
        suppress(KeyboardInterrupt),
        listen(DEFAULT_HOST, port, None) as listener,
        WebServer(live, listener, mount=partial(add_studio, editor=editor)) as server,
    ):
        terminal.result(server.url + PAGE)
        terminal.note("Open that address in a browser. Ctrl-C stops the studio.")
        told = None
        while not live.stopped:
            time.sleep(_WAIT_SECONDS)
            if (note := editor.document.copy_note) and note != told:
                terminal.note(note)
                told = note
    if editor.document.is_dirty:
        kept = editor.recovery and editor.recovery.is_current
        fate = " They come back when you run this command again." if kept else ""
        terminal.note(f"The last edits to {editor.document.path.name} were not saved.{fate}")
