"""The events that change a key of the scene, and belong to no character."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from greenroom.base.schema import Name, Text
from greenroom.content.protocol.event_base import Timed
from greenroom.content.scenes.sets import set_name


class ChangeSet(Timed):
    """A cut to another set, in which everyone is at once in their place."""

    type: Literal["set"]
    set: Annotated[Name, AfterValidator(set_name)]


class ChooseCamera(Timed):
    """The scene's camera changes. A viewer who has chosen a camera keeps it."""

    type: Literal["camera"]
    camera: Text
