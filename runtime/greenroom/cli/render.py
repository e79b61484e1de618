"""greenroom render"""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.cli import options, terminal
from greenroom.content.errors import GreenroomError
from greenroom.content.files import replacing


def render(
    scene: options.Scene,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The picture to write: a .png file.")],
    script: options.Script = None,
    at: Annotated[
        float | None, typer.Option(metavar="S", help="The moment to draw; by default, the one at which most is felt.")
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    seed: options.Seed = None,
    overlay: Annotated[bool, typer.Option("--overlay", help="Show who looks at whom, and each one's terms.")] = False,
) -> None:
    """Draw a moment of a scene. It needs no display."""
    if output.suffix.lower() != ".png":
        raise GreenroomError(f"{output}: the name's ending chooses the format; end it with .png")
    options.check_seconds("--at", at)
    pixels = options.parse_size(size)

    from greenroom.stage.highlight import highlight
    from greenroom.stage.performance import Performance, read_production
    from greenroom.view.offscreen import Renderer

    production = read_production(scene, script, seed)
    with replacing(output) as draft, Renderer(pixels, overlay=overlay) as renderer:
        moment = highlight(Performance.of(*production)) if at is None else at
        performance = Performance.of(*production)
        performance.step(moment)
        renderer.draw(performance.frame()).save(draft, "PNG")
    terminal.note(f"Wrote {output}, at {moment:g} s." + (" Choose another moment with --at." if at is None else ""))
