"""The options that bring in a language model."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, unknown

if TYPE_CHECKING:
    from greenroom.language.endpoint.adviser import Adviser

_USES = ("replies", "detection", "both")

Url = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint, to which the chat is then sent.")
]
Name = Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask for there.")]
Use = Annotated[str | None, typer.Option(metavar="USE", help="replies (the default), detection or both.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help=f"How long the model may take to answer. {limits.MODEL_SECONDS:g} by default."
    ),
]
Proxy = Annotated[
    str | None, typer.Option(metavar="URL", help="Reach the model through this proxy, or `system` for the machine's.")
]


def adviser(
    url: str | None, name: str | None, use: str | None, timeout: float | None, proxy: str | None
) -> "Adviser | None":
    if all(option is None for option in (url, name, use, timeout, proxy)):
        return None
    if url is None or name is None:
        raise GreenroomError("a language model needs both --model-url and --model")
    use = (use or _USES[0]).lower()
    if use not in _USES:
        raise unknown("--model-for", use, _USES)
    timeout = limits.MODEL_SECONDS if timeout is None else timeout
    if not 0 < timeout <= limits.MOST_MODEL_SECONDS:
        raise GreenroomError(f"--model-timeout: give more than 0 seconds, and at most {limits.MOST_MODEL_SECONDS:g}")

    from greenroom.language.endpoint.adviser import Adviser
    from greenroom.language.endpoint.client import Endpoint

    endpoint = Endpoint(url, name, os.environ.get("GREENROOM_MODEL_KEY"), timeout, proxy)
    return Adviser(endpoint, replies=use != "detection", detects=use != "replies")
