"""What is stored about a class. Each is one row, and is replaced whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from greenroom.base.schema import display_name
from greenroom.language.readings import Reading

Cast = Literal["open", "pupil", "ai", "director", "off"]  # "open" is a pupil's, or the AI actor's while it is empty.
Player = Literal["actor", "ai", "director"]
Author = Player | Literal["assistant"]  # The assistant director plays no part.
Place = Literal["green_room", "stage"]
AssistantMode = Literal["off", "suggest", "act"]
StepKind = Literal["prompt", "include", "turn", "cool"]
StepStatus = Literal["suggested", "sent", "declined", "lapsed"]
Projected = Literal["nothing", "code", "room", "debrief", "questions"]

FIRST_TEACHER = 1  # Every server has this one, and `greenroom serve` prints their link.
# The key under which a class's copy of its scenario holds whose side each role is shown, by room number and role.
VIEWPOINTS = "viewpoints"


@dataclass(frozen=True, slots=True)
class Teacher:
    """Someone with a private link to the director's page, and classes and scenarios of their own."""

    id: int
    name: str
    retention_days: int  # How long an unused class of theirs is kept. 0 is for ever.
    shared: Sequence[str]  # the names of the scenarios that the other teachers may use
    token_digest: str | None = field(repr=False)  # None once the link is withdrawn.
    printed_token: str | None = field(repr=False)  # Only the first teacher's is kept, to be printed at each start.

    @property
    def is_withdrawn(self) -> bool:
        return self.token_digest is None

    @property
    def secret(self) -> str:
        """It signs the addresses that the teacher passes on, such as a projector's, so they end with the link."""
        return self.printed_token or self.token_digest or ""


@dataclass(frozen=True, slots=True)
class SchoolClass:
    """A class: its name, join code, settings and copy of the scenario."""

    id: int
    name: str
    code: str
    scenario: Mapping[str, Any]  # A copy, so that editing its file cannot change a replay.
    created: float  # Unix time
    locked: bool = False
    hostile: bool = True
    media: str | None = None  # An upload's name in the data folder.
    assistant: AssistantMode = "off"
    projected: Projected = "code"
    projected_room: int | None = None
    touch: bool = False
    teacher_id: int = FIRST_TEACHER  # Saving a class again leaves this as it is, since a command may have changed it.


@dataclass(frozen=True, slots=True)
class Room:
    """One group's room: its phase, its set and who may play each role."""

    id: int
    class_id: int
    number: int
    set: str
    cast: Mapping[str, Cast]  # by role
    phase: str = "green_room"
    tick: int = 0  # of the stage, at the last change of phase
    muted: Mapping[str, bool] = field(default_factory=dict)  # by role

    @property
    def name(self) -> str:
        return f"Room {self.number}"


@dataclass(frozen=True, slots=True)
class Pupil:
    """Someone who has joined a class, known only by a number and a token."""

    id: int
    class_id: int
    number: int
    token_digest: str
    step: str = "choosing"
    room_id: int | None = None
    role: str | None = None
    look: Mapping[str, Any] = field(default_factory=dict)  # What they changed of the role's.


@dataclass(frozen=True, slots=True)
class Line:
    """One entry in a room's chat: a role's line, a direction or a whisper."""

    id: int
    class_id: int
    room_id: int
    key: str  # The sender's own, so that a line which is sent again is stored once.
    at: float  # Unix time
    tick: int
    place: Place
    kind: Literal["say", "direction", "whisper"]
    player: Author
    text: str
    pupil_id: int | None = None  # who said it, or was whispered to
    role: str | None = None
    addressee: str | None = None
    emotion: str = "neutral"
    intensity: float = 0.0
    confidence: float | None = None  # None unless the emotion was read from the text.
    corrected: bool = False
    hidden: bool = False
    approved: bool = False  # for the debrief, though an alert flagged it
    acknowledged: bool = False  # by the pupil, if it is a whisper
    reading: Reading | None = field(default=None, compare=False)  # It is not stored.

    @property
    def speaker(self) -> str:
        """The name that is shown for it."""
        if self.role:
            return display_name(self.role)
        return "Assistant director" if self.player == "assistant" else "Director"


@dataclass(frozen=True, slots=True)
class Staging:
    """How a room's stage stands from one tick on. With the lines, these are all that a replay needs."""

    id: int
    class_id: int
    room_id: int
    tick: int
    set: str
    hostile: bool
    looks: Mapping[str, Mapping[str, Any]]  # for each role on stage, what its pupil changed
    touch: bool = False


@dataclass(frozen=True, slots=True)
class Alert:
    """Something that the director should see, such as a call for help or a worrying line."""

    id: int
    class_id: int
    at: float
    kind: str
    message: str
    urgent: bool
    room_id: int | None = None
    role: str | None = None
    pupil_id: int | None = None
    line_id: int | None = None
    dismissed: bool = False
    pupil_number: int | None = None  # A copy, because the pupil may move to another class.

    def about(self, pupil: Pupil | None) -> "Alert":
        return replace(self, pupil_id=pupil.id, pupil_number=pupil.number) if pupil else self

    @property
    def is_pressing(self) -> bool:
        """It must reach the teacher at once, on any screen."""
        return self.urgent or self.kind == "self_harm"

    @property
    def withholds_line(self) -> bool:
        """Its line stays out of replays until the teacher approves it."""
        return self.is_pressing or self.kind == "personal"

    @property
    def concerns_safety(self) -> bool:
        """It still matters once its scene is over."""
        return self.withholds_line or self.kind == "abuse"


@dataclass(frozen=True, slots=True)
class Step:
    """Something that the assistant director said, or suggested saying. Hiding its line undoes it."""

    id: int
    class_id: int
    room_id: int
    at: float
    tick: int
    kind: StepKind
    reason: str
    text: str
    status: StepStatus
    role: str | None = None  # whom it is about
    pupil_id: int | None = None  # whom it is whispered to, unless it is for the room

    @property
    def line_key(self) -> str:
        return f"assistant:{self.id}"


Record = SchoolClass | Room | Pupil | Line | Staging | Alert | Step
