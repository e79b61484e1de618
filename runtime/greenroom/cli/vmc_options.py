"""The options that send characters to other engines, which `stage` and `replay` share."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from greenroom.base import limits
from greenroom.base.option_checks import check_range

if TYPE_CHECKING:
    from greenroom.stage.frames.frame import Frame
    from greenroom.stage.live import LiveStage
    from greenroom.stage.recordings.live_playback import LivePlayback

DEFAULT_FPS = 60.0

Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--vmc",
        metavar="[NAME=][HOST:]PORT",
        help="Send a character by VMC, usually to 39539. With no name, the whole cast, from that port up.",
    ),
]
Fps = Annotated[float, typer.Option("--vmc-fps", metavar="N", help="Poses a second for --vmc.")]
Face = Annotated[
    Literal["vrm", "arkit", "perfect-sync"],
    typer.Option("--vmc-face", help="What --vmc sends for a face: VRM's expressions, or ARKit's 52 shapes."),
]


def sender(
    wanted: list[str] | None, fps: float, face: str, names: Iterable[str], player: "LiveStage | LivePlayback"
) -> AbstractContextManager[None]:
    """The options are checked now. Entering it starts the sending, and with that the player's clock."""
    check_range("--vmc-fps", fps, limits.LEAST_FPS, limits.MOST_FPS)
    if not wanted:
        return nullcontext()
    from greenroom.net import vmc

    def present_frame() -> "Frame":
        player.advance()
        return player.frame()

    return vmc.sending(vmc.parse_targets(wanted, names), present_frame, fps, face)
