"""The command `greenroom render`, which makes a picture or a video."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import GreenroomError
from greenroom.cli import options, terminal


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
    size: Annotated[
        str, typer.Option(metavar="WxH", help="In pixels, or wide (1280x720), upright or square; halved for a GIF.")
    ] = "wide",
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
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a CSV of each frame's faces, gazes and places.")
    ] = None,
    subtitles: Annotated[
        bool | None, typer.Option(help="Draw what is said as subtitles, as the film camera does by default.")
    ] = None,
    bubbles: Annotated[
        bool | None, typer.Option(help="Draw what is said in bubbles, as other cameras do; or do not draw it.")
    ] = None,
    tags: Annotated[bool | None, typer.Option(help="Draw names; by default, not in a film or with subtitles.")] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Open with this title; a film opens with its scene's.")
    ] = None,
    no_title: Annotated[bool, typer.Option("--no-title", help="Leave out the title.")] = False,
    fade: Annotated[bool | None, typer.Option(help="Fade in and out, as a film does by default.")] = None,
    overlay: Annotated[bool, typer.Option("--overlay", help="Show who looks at whom, and each one's terms.")] = False,
    colours: Annotated[
        str, typer.Option(metavar="NAME", help="A crowd's colours: natural, felt or shown.")
    ] = "natural",
    chart: Annotated[bool, typer.Option(help="Draw the chart of a crowd's emotions.")] = True,
) -> None:
    """Make a picture or a video of a scene, a transcript or a recording. It needs no display."""
    from greenroom.base.progress import ProgressDisplay
    from greenroom.stage.output.render_options import PNG, RenderOptions

    if title and no_title:
        raise GreenroomError("--no-title: a title is given too; leave out one or the other")
    wanted = RenderOptions(
        scene,
        output,
        script=script,
        at=at,
        seconds=seconds,
        size=size,
        fps=fps,
        seed=seed,
        varied=varied,
        close_gaps=close_gaps,
        part=part,
        camera=camera,
        voices=voices,
        captions=captions,
        data=data,
        subtitles=subtitles,
        bubbles=bubbles,
        tags=tags,
        title="" if no_title else title,
        fade=fade,
        overlay=overlay,
        colours=colours,
        chart=chart,
    )
    terminal.unwind_on_signals()

    from greenroom.view.offscreen.rendering import render_file

    with ProgressDisplay() as progress:
        written = render_file(wanted, progress.show)
    if data:
        terminal.note(f"Wrote {data}, and a dictionary of its columns in {wanted.dictionary}.")
    if wanted.kind == PNG:
        advice = " Choose another moment with --at." if at is None else ""
        terminal.note(f"Wrote {output}, at {written.start:g} s.{advice}")
        return
    if not sys.stderr.isatty():
        terminal.note(progress.in_words())
    (width, height), also = wanted.pixels, f", and {written.captions}" if written.captions else ""
    terminal.note(f"Wrote {output}, {written.seconds:g} s at {width}x{height}{also}.")
