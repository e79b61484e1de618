"""The shapes of what the role-play server tells its pages. views.py fills them in.

scripts/page_types.py makes the pages' types from these, and docs/reference/role-play-protocol.md explains the fields.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # Before Python 3.12, pydantic can read no other.

from greenroom.rooms.records import AssistantMode, Author, Cast, Place, Player, Projected, StepKind, StepStatus
from greenroom.web.studio.messages import Look, Palettes, Wardrobe

Phase = Literal["green_room", "playing", "frozen", "debrief"]
Step = Literal["choosing", "briefing", "dressing", "ready"]  # A pupil who is removed is sent no state.


class Named(TypedDict):
    """A role, and the name that is shown for it."""

    role: str
    name: str


class Dressed(Named):
    """A role and its look."""

    look: Look


class Part(Dressed):
    """A role of a scenario. `card` is null unless the reader may see it."""

    description: str
    bit_part: bool
    card: str | None


class Media(TypedDict):
    """The picture or video that introduces a scenario."""

    url: str
    kind: Literal["picture", "video"]


class Scenario(TypedDict):
    """The story that a class plays. Only the director is sent its notes."""

    name: str
    title: str
    summary: str
    audience: str
    questions: tuple[str, ...]
    text: str
    media: Media | None
    roles: list[Part]
    notes: NotRequired[str]


class Line(TypedDict):
    """Something said in a room. A pupil's own has `mine` and `key`, and the director's copy has the last four."""

    id: int
    room: int
    kind: Literal["say", "direction", "whisper"]
    place: Place
    role: str | None
    name: str
    to: str | None
    text: str
    emotion: str
    family: str
    intensity: float
    corrected: bool
    hidden: bool
    time: float
    assistant: NotRequired[bool]  # Anyone may know that a line is the assistant director's.
    mine: NotRequired[bool]
    key: NotRequired[str]
    by: NotRequired[Author]
    flagged: NotRequired[bool]
    approved: NotRequired[bool]
    acknowledged: NotRequired[bool]


class RoomHead(TypedDict):
    """What everyone is told of a room."""

    id: int
    name: str
    phase: Phase


class Vacancy(Named):
    """A role, and whether a pupil could take it."""

    free: bool


class RoomToChoose(RoomHead):
    """A room, as a pupil with no role sees it."""

    roles: list[Vacancy]


class OwnRoom(RoomHead):
    """The room in which a pupil has a role."""

    set: str
    cast: list[Dressed]


class Whisper(TypedDict):
    """A whisper that its pupil has not read."""

    id: int
    text: str
    assistant: NotRequired[bool]


class EmotionChoice(TypedDict):
    """An emotion to which a pupil may correct a line."""

    emotion: str
    family: str


class PupilState(TypedDict):
    """All that a pupil's page shows but the lines. What belongs to a role is null until they have one."""

    you: Literal["actor"]
    number: int
    step: Step
    fault: str | None
    scenario: Scenario
    rooms: list[RoomToChoose]
    room: OwnRoom | None
    role: str | None
    name: str | None
    card: str | None
    look: Look | None
    muted: bool
    help: bool
    whispers: list[Whisper]
    viewpoint: str | None
    stage: str | None
    emotions: list[EmotionChoice]
    wardrobe: Wardrobe
    palettes: Palettes


class Seat(Named):
    """A role in one room, and who has it."""

    cast: Cast
    player: Player | None
    muted: bool
    participant: int | None
    number: int | None
    step: str | None
    online: bool
    lines: int
    viewpoint: str | None


class Room(RoomHead):
    """A room, as the director sees it."""

    set: str
    stage: str
    projector: str
    seats: list[Seat]


# `class` cannot be a field of a class statement.
_OfClass = TypedDict("_OfClass", {"class": int})


class Alert(_OfClass):
    """Something that the director should look at."""

    id: int
    room: int | None
    room_name: str | None
    role: str | None
    participant: int | None
    number: int | None
    at: float
    kind: str
    message: str
    urgent: bool
    pressing: bool
    line: int | None
    quote: str | None
    hidden: bool


class WaitingPupil(TypedDict):
    """A pupil who has joined and has no role yet."""

    participant: int
    number: int
    online: bool


class VideoStatus(TypedDict):
    """How far a video of a room has got."""

    id: int
    room: int
    status: str
    url: str | None
    message: str | None


class AssistantStep(TypedDict):
    """Something that the assistant director said or suggested. It is undone while its `line` is hidden."""

    id: int
    room: int
    at: float
    kind: StepKind
    reason: str
    text: str
    status: StepStatus
    is_whisper: bool
    to: str | None
    line: int | None


class Need(TypedDict):
    """The room that needs the teacher most."""

    room: int
    reason: str


class Assistant(TypedDict):
    """The assistant director of a class. `sent` has only its latest steps, and `steps` counts them all."""

    mode: AssistantMode
    need: Need | None
    suggestions: list[AssistantStep]
    sent: list[AssistantStep]
    steps: int


class Projector(TypedDict):
    """The token of a class's projector, and what it shows."""

    token: str
    show: Projected
    room: int | None


class Class(TypedDict):
    """The class that the director has open."""

    id: int
    name: str
    code: str
    link: str
    qr: str
    locked: bool
    hostile: bool
    touch: bool
    scenario: Scenario
    waiting: list[WaitingPupil]
    rooms: list[Room]
    alerts: list[Alert]
    videos: list[VideoStatus]
    assistant: Assistant
    projector: Projector


class StoredClass(TypedDict):
    """One entry in the list of all classes."""

    id: int
    name: str
    title: str
    created: float


_WithClass = TypedDict("_WithClass", {"class": Class | None})


class DirectorState(_WithClass):
    """All that the director's page shows but the lines."""

    you: Literal["director"]
    teacher: str | None  # Their name, unless the server has no other teacher.
    fault: str | None
    address: str
    network: str | None
    retention_days: int
    sets: dict[str, str]
    palettes: Palettes
    kinds: dict[str, str]
    emotions: list[EmotionChoice]
    scenarios: list[dict[str, Any]]
    classes: list[StoredClass]
    other_alerts: list[Alert]


class Invitation(TypedDict):
    """How to join a class, and how many pupils have."""

    address: str
    code: str
    link: str
    qr: str
    locked: bool
    joined: int
    ready: int


class ProjectedRoom(RoomHead):
    """A room's stage, and the latest of its lines that the whole class may read."""

    stage: str
    lines: list[Line]


class ProjectedReplay(TypedDict):
    """A replay that the director has open, by its room's name. `debrief` is null while it is being prepared."""

    name: str
    debrief: dict[str, Any] | None


class ProjectorState(TypedDict):
    """All that the projector's page shows. What is not on show is null or empty."""

    you: Literal["projector"]
    token: str
    title: str
    show: Projected
    invitation: Invitation | None
    room: ProjectedRoom | None
    replays: list[ProjectedReplay]
    questions: tuple[str, ...]
