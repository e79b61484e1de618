"""Everything that the classroom's pages may ask for. scripts/page_types.py makes the pages' types from these tables.

The requests that change a class's records, with their rules, are in rooms/requests.
"""

from typing import Annotated, Literal

from pydantic import Field

from greenroom.base import limits
from greenroom.base.schema import Flag, Moment, Name, Number, Schema, Text
from greenroom.rooms.debrief import Changes
from greenroom.rooms.requests import director_requests, pupil_requests
from greenroom.rooms.requests.chat_lines import Remark, Words
from greenroom.rooms.requests.pupil_requests import Id


class JoinClass(Schema):
    """Ask for a pupil's token, with the code that the director shows."""

    code: Text


class AskSeat(Schema):
    """Ask whether the seat of a token is still worth returning to."""

    token: Text


class CloseReplay(Schema):
    """Give up a replay that this page opened."""

    replay: Id


class SteerReplay(CloseReplay):
    """Seek, play, pause or change the speed of a replay. What is left out stays as it is.

    From when it is put `beside` another, the two share one clock.
    """

    beside: Id | None = None
    time: Moment | None = None
    playing: Flag | None = None
    speed: Annotated[Number, Field(ge=limits.LEAST_SPEED, le=limits.MOST_SPEED)] | None = None


class OwnDebrief(Schema):
    """Open a replay of the pupil's own room, perhaps from the side that they are to be shown."""

    room: Id | None = None
    viewpoint: Name | None = None


class CreateClass(Schema):
    """Start a class. With `bring`, the open class's pupils move into it."""

    scenario: Text
    rooms: Annotated[Id, Field(ge=1, le=limits.ROOMS)]
    name: Remark = ""
    bring: Flag = False


class ChangeSettings(Schema):
    """Change the open class's settings, or how long classes are kept. A null `media` removes the introduction."""

    locked: Flag | None = None
    hostile: Flag | None = None
    touch: Flag | None = None
    retention_days: Annotated[Id, Field(ge=0, le=limits.RETENTION_DAYS)] | None = None
    media: None = None


class Debrief(Changes):
    """Open a replay of any room, perhaps with changes, or from one role's side."""

    room: Id
    viewpoint: Name | None = None


class Export(Changes):
    """Make a file of one room or of all. `full` includes hidden lines and whispers."""

    room: Id | None = None
    format: Literal["text", "csv", "xlsx", "video"]
    full: Flag = False


class Dismiss(Schema):
    """Take an alert off the director's list, or put it back."""

    alert: Id
    dismissed: Flag = True


class EditScenario(Schema):
    """Open a scenario in the studio. With `name`, a new one is made first, as a copy of `scenario` if that is given."""

    scenario: Text | None = None
    name: Words | None = None
    keep_lines: Flag = False


class DeleteScenario(Schema):
    """Delete one of the teacher's own scenarios."""

    scenario: Text


class ShareScenario(Schema):
    """Let the other teachers play and copy one of the teacher's own scenarios, or take it back."""

    scenario: Text
    shared: Flag = True


Requests = dict[str, type[Schema]]

POSTED: Requests = {"join": JoinClass, "seat": AskSeat}  # by route

# By the verb in a message's `do`. A bare `Schema` has no fields.
_FROM_ANYONE: Requests = {"steer": SteerReplay, "close": CloseReplay}
FROM_PUPIL: Requests = {**_FROM_ANYONE, **pupil_requests.REQUESTS, "debrief": OwnDebrief}
FROM_DIRECTOR: Requests = {
    **_FROM_ANYONE,
    **director_requests.REQUESTS,
    "create": CreateClass,
    "open": Schema,
    "delete": Schema,
    "edit": EditScenario,
    "settings": ChangeSettings,
    "debrief": Debrief,
    "summary": Schema,
    "export": Export,
    "dismiss": Dismiss,
    "dismissed": Schema,
    "steps": Schema,
    "delete_scenario": DeleteScenario,
    "share_scenario": ShareScenario,
}
# No model can have a field called `class`. These requests of the director's take one, and True means that they must.
NAMES_A_CLASS = dict.fromkeys([*director_requests.REQUESTS, "delete"], False) | {"open": True}
