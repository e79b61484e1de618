"""greenroom replay"""

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.base.option_checks import check_range, check_seconds
from greenroom.cli import options, terminal, vmc_options

_HEADLESS_WAIT_SECONDS = 0.1


def replay(
    recording: Annotated[Path, typer.Argument(metavar="RECORDING", help="A file made with --record.")],
    speed: Annotated[float, typer.Option(metavar="N", help="2 plays twice as fast.")] = 1.0,
    at: Annotated[float, typer.Option(metavar="S", help="Where to start.")] = 0.0,
    varied: options.With = None,
    camera: options.Camera = None,
    voices: options.Voices = False,
    vmc: vmc_options.Targets = None,
    vmc_fps: vmc_options.Fps = vmc_options.DEFAULT_FPS,
    vmc_face: vmc_options.Face = "vrm",
    headless: Annotated[bool, typer.Option("--headless", help="With --vmc: play it once, with no window.")] = False,
) -> None:
    """Play a recording in the viewer.

    Press H in the window for the keys that pause, seek and change the speed.
    """
    check_range("--speed", speed, limits.LEAST_SPEED, limits.MOST_SPEED)
    check_seconds("--at", at)
    render = command_line("render", recording, "-o", "replay.mp4")
    if headless and not vmc:
        raise GreenroomError(f"--headless: nothing would be shown; add --vmc, or make a video with `{render}`")
    terminal.unwind_on_signals()

    from greenroom.content.scenes.camera_names import camera_option
    from greenroom.stage.recordings.live_playback import LivePlayback
    from greenroom.stage.sources import everyone_in, open_recording
    from greenroom.stage.voices.recorded_voices import RecordedVoices
    from greenroom.stage.voices.synthesiser import SpeechSynthesiser
    from greenroom.view.window.audio import sounding
    from greenroom.view.window.window import NoDisplayError, open_window

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        recorded = open_recording(recording, varied=varied)
        if at > recorded.duration:
            raise GreenroomError(f"--at: {recording} ends at {recorded.duration:g} s; start before that")
        camera = camera_option(camera, everyone_in(recorded))
        synthesiser = stack.enter_context(SpeechSynthesiser()) if voices else None
        player = LivePlayback(
            recorded, speed, RecordedVoices(synthesiser, recording.parent, recorded) if synthesiser else None
        )
        player.seek(at)
        sending = vmc_options.sender(vmc, vmc_fps, vmc_face, everyone_in(recorded), player)
        if headless:
            with sending:
                while not player.paused:
                    time.sleep(_HEADLESS_WAIT_SECONDS)
            return
        try:
            window = open_window(camera=camera)
        except NoDisplayError as error:
            raise GreenroomError(
                f"no window: {error}. Make a video instead, which needs no display: {render}"
            ) from None
        stack.callback(window.close)
        stack.enter_context(sounding(player.sound, expects_sound=voices or bool(recorded.sounds)))
        if window.wait_for_meshes(player.frame()):
            with sending:
                window.run(player)
