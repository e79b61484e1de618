"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

LAST_PORT = 65535
TOKEN_VARIABLE = "GREENROOM_TOKEN"
SCENE_HELP = "A scene file, a folder that holds scene.toml, or a built-in scene's name."

Source = Annotated[str, typer.Argument(metavar="SCENE", help=f"{SCENE_HELP} Or a recording.")]
With = Annotated[
    str | None, typer.Option("--with", metavar="SCENE", help="Take relationships and base emotions from this scene.")
]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Keep a recording in this new file.")]
Camera = Annotated[str | None, typer.Option(metavar="NAME", help="tableau, cuts, film, among, closeup:WHO, face:WHO.")]
Voices = Annotated[bool, typer.Option("--voices", help="Speak the lines. It needs the extra `voices`.")]
Script = Annotated[Path | None, typer.Option(metavar="FILE", help="Timed events, in place of the scene's own.")]
CloseGaps = Annotated[bool, typer.Option("--close-gaps", help="Say a transcript's lines one after another.")]
Part = Annotated[str | None, typer.Option(metavar="NAME", help='One act or scene of a play, such as "act 3".')]
Seed = Annotated[int | None, typer.Option(metavar="N", help="In place of the scene's own.")]
Token = Annotated[
    str | None, typer.Option(metavar="SECRET", envvar=TOKEN_VARIABLE, help="The secret that clients must send.")
]
WebPort = Annotated[int, typer.Option(min=0, max=LAST_PORT, metavar="N", help="0 picks a free one.")]
Lan = Annotated[bool, typer.Option("--lan", help="Let other computers on the local network join.")]
WebHost = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Listen on this address alone.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address that browsers use, through a proxy or by a name.")
]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="Where classes and your own scenarios are kept.")]
Database = Annotated[
    str | None, typer.Option(metavar="URL", envvar="GREENROOM_DATABASE", help="Such as postgresql://USER@HOST/NAME.")
]


def data_path(given: Path | None) -> Path:
    """The role-play server's data folder."""
    from platformdirs import user_data_path

    return given or user_data_path("greenroom") / "role-play"
