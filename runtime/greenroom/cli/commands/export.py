"""The command `greenroom export`, which writes a performance as GLB or BVH."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.base.option_checks import check_range, check_seconds, refuse_to_overwrite
from greenroom.cli import options, terminal


def export(
    scene: options.Source,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .glb or .bvh file to write.")],
    character: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this one; it may be repeated. By default, all, or the first for BVH."),
    ] = None,
    script: options.Script = None,
    at: Annotated[float, typer.Option(metavar="S", help="Where to start.")] = 0.0,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="How long; by default, to the end.")] = None,
    fps: Annotated[float, typer.Option(metavar="N", help="Frames a second.")] = 30.0,
    seed: options.Seed = None,
    varied: options.With = None,
    close_gaps: options.CloseGaps = False,
    part: options.Part = None,
) -> None:
    """Write a scene or a recording for other programs: the cast as an animated GLB, or one character as BVH."""
    kind = output.suffix.lower()
    if kind not in (".glb", ".bvh"):
        raise GreenroomError(f"{output}: the name's ending chooses the format; end it with .glb or .bvh")
    if kind == ".bvh" and len(character or ()) > 1:
        raise GreenroomError("--character: a BVH file holds one character; export each to its own")
    check_seconds("--at", at)
    check_seconds("--seconds", seconds)
    check_range("--fps", fps, limits.LEAST_FPS, limits.MOST_FPS)
    terminal.unwind_on_signals()

    from greenroom.base.schema import at_field
    from greenroom.content.scenes.scene import Roster
    from greenroom.formats.writing.bvh import write_bvh
    from greenroom.formats.writing.cast import write_glb
    from greenroom.stage.output.sampling import acted_by
    from greenroom.stage.output.video_plan import VideoPlan
    from greenroom.stage.sources import open_source

    source = open_source(scene, script, seed, varied, close_gaps, part)
    refuse_to_overwrite(output, source.files)
    chosen = [at_field(("--character",), Roster(source.names).find, name) for name in character or ()]
    names = list(dict.fromkeys(chosen)) or source.names[: 1 if kind == ".bvh" else None]
    _check_size((seconds or 0) * fps * len(names))
    with replacing(output) as draft:
        plan = VideoPlan(source, at, seconds, fps, None)
        _check_size(plan.frame_count * len(names))
        with terminal.progress(plan.frames(springs=False), plan.frame_count, "Posing") as frames:
            cast = acted_by(names, frames)
        if not cast:
            raise GreenroomError(f"{scene}: nobody to export is on stage then; check --character, --at and --seconds")
        if kind == ".bvh":
            write_bvh(draft, cast[0], fps)
        else:
            write_glb(draft, cast, fps, source.scene.title)
    others = " Choose another with --character." if not chosen and len(names) < len(source.names) else ""
    terminal.note(f"Wrote {output}, {plan.seconds:g} s of {', '.join(each.name for each in cast)}.{others}")


def _check_size(frames: float) -> None:
    if frames > limits.EXPORT_FRAMES:
        raise GreenroomError(
            f"that is {frames:,.0f} frames over all characters, and the limit is {limits.EXPORT_FRAMES:,}; "
            "give fewer --seconds, a lower --fps or one --character"
        )
