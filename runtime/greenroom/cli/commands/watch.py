"""The command `greenroom watch`, which shows a role-play room in a window."""

from contextlib import closing, suppress
from typing import Annotated

import typer

from greenroom.base.errors import GreenroomError
from greenroom.cli import options, terminal


def watch(
    link: Annotated[str, typer.Argument(metavar="LINK", help="A room's projector link, from the director's page.")],
    camera: options.Camera = None,
) -> None:
    """Show a role-play room in the viewer, for a projector."""
    from greenroom.content.scenes.camera_names import camera_option
    from greenroom.view.window.audio import sounding
    from greenroom.view.window.window import NoDisplayError, open_window
    from greenroom.web.classroom.watch_socket import following

    terminal.unwind_on_signals()
    with suppress(KeyboardInterrupt), following(link) as follower:
        camera = camera_option(camera, (figure.name for figure in follower.frame().figures))
        try:
            window = open_window(camera=camera)
        except NoDisplayError as error:
            raise GreenroomError(f"no window: {error}. The director's page shows every room in a browser") from None
        with closing(window), sounding(follower.sound):
            window.run(follower)
