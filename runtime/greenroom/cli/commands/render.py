"""The command `greenroom render`, which makes a picture or a video."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.cli import options, terminal

if TYPE_CHECKING:
    from greenroom.stage.output.video_plan import VideoPlan
    from greenroom.stage.sources import Source
    from greenroom.view.offscreen.renderer import Renderer

_SIZES = {".png": "1280x720", ".mp4": "1280x720", ".gif": "640x360"}
_FPS = {".mp4": 25.0, ".gif": 12.0}


def render(
    scene: options.Source,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .mp4 or .gif file to write.")],
    script: options.Script = None,
    at: Annotated[
        float | None,
        typer.Option(metavar="S", help="A video's start, or a picture's moment: by default, when most is felt."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="A video's length; by default, to the end.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="In pixels; 1280x720, or 640x360 for a GIF.")] = None,
    fps: Annotated[float | None, typer.Option(metavar="N", help="Frames a second; 25, or 12 for a GIF.")] = None,
    seed: options.Seed = None,
    varied: options.With = None,
    close_gaps: options.CloseGaps = False,
    part: options.Part = None,
    camera: options.Camera = None,
    voices: options.Voices = False,
    captions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write WebVTT; by default, beside the video.")
    ] = None,
    bubbles: Annotated[bool, typer.Option(help="Draw what is said.")] = True,
    tags: Annotated[bool, typer.Option(help="Draw names.")] = True,
    overlay: Annotated[bool, typer.Option("--overlay", help="Show who looks at whom, and each one's terms.")] = False,
    colours: Annotated[
        str, typer.Option(metavar="NAME", help="A crowd's colours: natural, felt or shown.")
    ] = "natural",
    chart: Annotated[bool, typer.Option(help="Draw the chart of a crowd's emotions.")] = True,
) -> None:
    """Make a picture or a video of a scene or a recording. It needs no display."""
    kind = output.suffix.lower()
    check_options(output, at, seconds, fps, captions, voices)
    pixels = options.parse_size(size or _SIZES[kind])
    terminal.unwind_on_signals()

    from greenroom.stage.checking.shown_words import shown_words
    from greenroom.stage.frames.crowd.colouring import colouring_name
    from greenroom.stage.sources import open_source
    from greenroom.view.offscreen.renderer import Renderer
    from greenroom.view.text import missing_letters

    colouring = colouring_name(colours)
    source = open_source(scene, script, seed, varied, close_gaps, part)
    options.refuse_to_overwrite(output, source.files)
    camera = options.parse_camera(camera, source.names)
    missing_letters.warn_once(shown_words(source, names=tags or overlay, lines=bubbles))
    renderer_at = partial(
        Renderer, camera=camera, overlay=overlay, tags=tags, bubbles=bubbles, colouring=colouring, chart=chart
    )
    if kind == ".png":
        _picture(source, output, at, pixels, camera, partial(renderer_at, pixels))
        return

    from greenroom.stage.output.video_plan import VideoPlan
    from greenroom.stage.voices.synthesiser import SpeechSynthesiser
    from greenroom.view.offscreen.video import even

    pixels = even(pixels) if kind == ".mp4" else pixels
    subtitles = captions or output.with_suffix(".vtt")
    options.refuse_to_overwrite(subtitles, [*source.files, output], "put the captions elsewhere with --captions")
    with ExitStack() as stack:
        synthesiser = stack.enter_context(SpeechSynthesiser()) if voices else None
        # Written to a device, such as /dev/null, a video has no "beside".
        wanted = captions or output.is_file() or not output.exists()
        subtitles_draft = stack.enter_context(replacing(subtitles)) if wanted else None
        draft = stack.enter_context(replacing(output))
        renderer = stack.enter_context(renderer_at(pixels))
        plan = VideoPlan(source, at or 0.0, seconds, fps or _FPS[kind], synthesiser, pixels, camera)
        if subtitles_draft:
            subtitles_draft.write_bytes(plan.captions().encode())
        _video(plan, draft, kind, pixels, renderer, voices)
    also = f", and {subtitles}" if wanted else ""
    terminal.note(f"Wrote {output}, {plan.seconds:g} s at {pixels[0]}x{pixels[1]}{also}.")


def check_options(
    output: Path, at: float | None, seconds: float | None, fps: float | None, captions: Path | None, voices: bool
) -> None:
    kind = output.suffix.lower()
    if kind not in _SIZES:
        raise GreenroomError(f"{output}: the name's ending chooses the format; end it with .png, .mp4 or .gif")
    options.check_seconds("--at", at)
    options.check_seconds("--seconds", seconds)
    if seconds == 0:
        raise GreenroomError("--seconds: should be more than 0; for one moment, write a .png file")
    if fps is not None:
        options.check_range("--fps", fps, limits.LEAST_FPS, limits.MOST_GIF_FPS if kind == ".gif" else limits.MOST_FPS)
    if voices and kind != ".mp4":
        raise GreenroomError(f"--voices: {output} cannot hold sound; write an .mp4 file")
    if captions and kind == ".png":
        raise GreenroomError(f"--captions: {output} is one picture; write an .mp4 or .gif file")


def _picture(
    source: "Source",
    output: Path,
    at: float | None,
    size: tuple[int, int],
    camera: str | None,
    open_renderer: "Callable[[], Renderer]",
) -> None:
    from greenroom.stage.output.highlight import highlight
    from greenroom.stage.output.video_plan import VideoPlan, uses_film
    from greenroom.stage.recordings.playback import Playback

    with replacing(output) as draft, open_renderer() as renderer:
        moment = highlight(source.start()) if at is None else at
        if at is None and source.recording:
            moment = min(moment, source.recording.duration)
        run = source.start()
        run.expect_frames()
        (run.seek if isinstance(run, Playback) else run.step)(moment)
        film = VideoPlan(source, moment, 0.0, 1.0, None, size, camera).film if uses_film(source, camera) else None
        renderer.draw(run.frame(), film.camera(moment) if film else None).save(draft, "PNG")
    terminal.note(f"Wrote {output}, at {moment:g} s." + (" Choose another moment with --at." if at is None else ""))


def _video(
    plan: "VideoPlan", draft: Path, kind: str, size: tuple[int, int], renderer: "Renderer", voices: bool
) -> None:
    from greenroom.view.offscreen.audio_track import Mixer
    from greenroom.view.offscreen.video import write_mp4
    from greenroom.view.offscreen.video_gif import write_gif

    sounds = plan.sounds()
    mixer = Mixer(sounds) if voices or sounds else None
    with terminal.progress(plan.frames(), plan.frame_count, "Drawing") as frames:
        pictures = (renderer.draw(frame, plan.film.camera(frame.time)) for frame in frames)
        if kind == ".gif":
            write_gif(draft, pictures, size, plan.fps)
        else:
            write_mp4(draft, pictures, size, plan.fps, mixer)
