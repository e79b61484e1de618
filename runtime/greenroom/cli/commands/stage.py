"""greenroom stage"""

import sys
import time
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base.command_lines import command_line
from greenroom.cli import model_options, options, terminal, vmc_options
from greenroom.net.address import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    listen,
    listen_for_browsers,
    parse_allowed_origin,
    parse_public_url,
    with_token,
)

if TYPE_CHECKING:
    from greenroom.view.window.window import Window

_DEMO = "school_gate"
_SWITCH_SECONDS = 0.001  # Python's usual 5 ms lets a burst of events hold up drawing at every NumPy call.
_HEADLESS_WAIT_SECONDS = 0.1


def stage(
    scene: Annotated[
        str | None, typer.Argument(metavar="[SCENE]", help=f"{options.SCENE_HELP} With none, plays a demo.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=options.LAST_PORT, metavar="N", help="0 picks a free one.")
    ] = DEFAULT_PORT,
    web_port: Annotated[
        int | None,
        typer.Option(min=0, max=options.LAST_PORT, metavar="N", help="For browsers. By default, the one after --port."),
    ] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Serve with no window.")] = False,
    script: options.Script = None,
    seed: options.Seed = None,
    part: options.Part = None,
    record: options.Record = None,
    camera: options.Camera = None,
    voices: options.Voices = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs --token.")] = DEFAULT_HOST,
    token: options.Token = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that browsers use, through a proxy or by a name.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="Let that site's pages embed the stage. May be repeated.")
    ] = None,
    vmc: vmc_options.Targets = None,
    vmc_fps: vmc_options.Fps = vmc_options.DEFAULT_FPS,
    vmc_face: vmc_options.Face = "vrm",
    model_url: model_options.Url = None,
    model: model_options.Name = None,
    model_for: model_options.Use = None,
    model_timeout: model_options.Timeout = None,
    model_proxy: model_options.Proxy = None,
) -> None:
    """Open the viewer, and listen for events.

    Saving the scene's files updates the running stage. Press H in the window for its keys.
    """
    public_urls = [] if public_url is None else [parse_public_url(public_url)]
    origins = [parse_allowed_origin(each) for each in allow_origin or ()]
    terminal.unwind_on_signals()
    sys.setswitchinterval(_SWITCH_SECONDS)
    with suppress(KeyboardInterrupt), listen(host, port, token) as listener, ExitStack() as stack:
        web_listener = stack.enter_context(listen_for_browsers(host, web_port, token, port))
        from greenroom.content.scenes.camera_names import camera_option
        from greenroom.net.tcp_server import TcpServer
        from greenroom.stage.live import LiveStage
        from greenroom.stage.recordings.recorder import check_destination
        from greenroom.stage.voices.synthesiser import SpeechSynthesiser

        adviser = model_options.adviser(model_url, model, model_for, model_timeout, model_proxy)
        demo = scene is None and script is None
        live = LiveStage(_DEMO if scene is None else scene, script, seed, demo, part=part)
        live.give_adviser(adviser)
        names = live.everyone()
        camera = camera_option(camera, names)
        sending = vmc_options.sender(vmc, vmc_fps, vmc_face, names, live)
        if record:
            check_destination(record)
        if voices:
            live.give_voices(stack.enter_context(SpeechSynthesiser()))
        window = None if headless else _window(camera)
        if window:
            stack.callback(window.close)
        if window and demo and not window.wait_for_meshes(live.frame()):
            return
        if window and not demo:
            window.show_once(live.frame())
        if window:
            from greenroom.view.window.audio import sounding

            stack.enter_context(sounding(live.sound, expects_sound=voices))
        if record:
            stack.enter_context(live.recording(record))
        from greenroom.web.viewer.server import WebServer

        with (
            TcpServer(live, listener, token) as server,
            WebServer(
                live, web_listener, token, public_urls=public_urls, allowed_origins=origins, camera=camera
            ) as web_server,
            sending,
        ):
            pages = (f"viewer at {with_token(page, token)}" for page in (web_server.url, *public_urls))
            # In one write, because a caller may read the first line and close the pipe.
            terminal.result("\n".join([f"listening on {server.url}", *pages]))
            port = listener.getsockname()[1]
            hint = "Try: " + command_line("send", "lisa", "sad", *([] if port == DEFAULT_PORT else ["--port", port]))
            if demo:
                terminal.note(hint)  # Nothing can be copied from the window.
            if window:
                window.run(live, hint if demo else None)
            while not (window or live.stopped):
                time.sleep(_HEADLESS_WAIT_SECONDS)


def _window(camera: str | None) -> "Window | None":
    from greenroom.view.window.window import NoDisplayError, open_window

    try:
        return open_window(camera=camera)
    except NoDisplayError as error:
        terminal.note(f"No window: {error}. Serving headless; open the address below in a browser. Ctrl-C stops.")
        return None
