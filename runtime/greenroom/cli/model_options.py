"""The options that bring in a language model."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base.errors import GreenroomError, unknown

if TYPE_CHECKING:
    from greenroom.language.endpoint.adviser import Adviser

_USES = ("replies", "detection", "both")

Url = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint, to which the chat is then sent.")
]
Name = Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask for there.")]
Use = Annotated[str | None, typer.Option(metavar="USE", help="replies (the default), detection or both.")]


def adviser(url: str | None, name: str | None, use: str | None) -> "Adviser | None":
    if url is None and name is None and use is None:
        return None
    if url is None or name is None:
        raise GreenroomError("a language model needs both --model-url and --model")
    use = (use or _USES[0]).lower()
    if use not in _USES:
        raise unknown("--model-for", use, _USES)

    from greenroom.language.endpoint.adviser import Adviser
    from greenroom.language.endpoint.client import Endpoint

    endpoint = Endpoint(url, name, os.environ.get("GREENROOM_MODEL_KEY"))
    return Adviser(endpoint, replies=use != "detection", detects=use != "replies")
