"""The events that drive a stage. docs/reference/protocol.md describes them."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeAlias, cast, get_args

from pydantic import (
    ConfigDict,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import (
    Degrees,
    Duration,
    FieldError,
    Flag,
    Metres,
    Moment,
    Name,
    Schema,
    Signed,
    Text,
    Unit,
    at_field,
    validate,
)
from greenroom.content.animation.clips import Part
from greenroom.content.animation.faces import faces
from greenroom.content.animation.props import PROPS, PropName
from greenroom.content.animation.touches import TOUCHES, TouchName
from greenroom.content.protocol import viseme_sets
from greenroom.content.protocol.event_base import CharacterEvent, Timed
from greenroom.content.protocol.exact_acting import Express, SetGaze, ShowUnits
from greenroom.content.protocol.held_acting import BmlBlock, EndHeld, HeldFace, HeldGaze, HeldPose
from greenroom.content.protocol.scene_events import ChangeSet, ChooseCamera
from greenroom.content.protocol.sounds import Audio
from greenroom.content.protocol.timed_acting import EndGestures, TimedGesture
from greenroom.content.psychology.personality import Effects, Names
from greenroom.content.psychology.relationships import Relationship
from greenroom.content.psychology.sociability import USUAL_MASK, Reading
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.casting import Casting
from greenroom.content.scenes.crowds import Far
from greenroom.content.scenes.places import Target

DEFAULT_INTENSITY = 0.7
_OVERRUN_SECONDS = 0.1
Tone: TypeAlias = Literal["insult", "threat", "rudeness", "kindness", "apology", "plain"]


def _viseme(given: object, check: ValidatorFunctionWrapHandler) -> str:
    if isinstance(given, str) and given.casefold() in faces().visemes:
        return given.casefold()
    if advice := viseme_sets.advice_on(given):
        raise ValueError(advice)
    if (name := str(check(given))).casefold() not in faces().visemes:
        raise unknown("viseme", name, faces().visemes)
    return name.casefold()


Viseme = Annotated[Name, WrapValidator(_viseme)]


def _spelled(kind: str, names: tuple[str, ...]) -> WrapValidator:
    """For a choice of words, which are spelt as freely as an emotion's."""

    def known(name: object, check: ValidatorFunctionWrapHandler) -> object:
        if isinstance(name, str) and spelling(name) not in names:
            raise unknown(kind, name, names)
        return check(spelling(name) if isinstance(name, str) else name)

    return WrapValidator(known)


class Feel(CharacterEvent):
    """A character feels an emotion of their own."""

    type: Literal["emotion"]
    emotion: Name
    intensity: Unit = DEFAULT_INTENSITY
    seconds: Duration | None = None


class Piece(CharacterEvent):
    """Words and sound: the whole of a line, or a part of one. Its times count from its own start."""

    text: Text = ""
    audio: Audio | None = None
    visemes: tuple[tuple[Moment, Viseme], ...] = ()  # The second at which each shape begins.
    word_times: tuple[Moment, ...] = ()  # The second at which each word begins.
    viseme_set: viseme_sets.VisemeSet | None = None  # Whose shapes were sent. They become ours, and this is dropped.

    @model_validator(mode="before")
    @classmethod
    def _in_our_terms(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if "audio_file" in data:
            raise FieldError(("audio_file",), "only a script can name a file; send its bytes in base64, as `audio`")
        if data.get("viseme_set") is not None or ("visemes" in data and viseme_sets.is_foreign(data["visemes"])):
            data = dict(data)
            data["visemes"] = viseme_sets.own_visemes(data.get("visemes", ()), data.pop("viseme_set", None))
        return data

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for field, times in (("visemes", [start for start, _ in self.visemes]), ("word_times", self.word_times)):
            if len(times) > limits.VISEMES and self.audio is None:
                raise FieldError((field,), f"has more than the limit of {limits.VISEMES}; split the line")
            if any(later < earlier for earlier, later in pairwise(times)):
                raise FieldError((field,), "should be in order of time")
            if self.audio and times and times[-1] > self.audio.seconds + _OVERRUN_SECONDS:
                at_field((field,), viseme_sets.check_unit, times)
                if times[0] > self.audio.seconds + _OVERRUN_SECONDS:
                    raise FieldError((field,), "begin after the sound ends; count their times from this piece's start")
        return self


class Manner(Schema):
    """How some words are said, and to whom."""

    to: Name | None = None
    emotion: Name | None = None
    intensity: Unit | None = None
    confidence: Unit | None = None  # Set where the emotion was detected, and not given.
    tone: Tone | None = None  # What a listener with a personality appraises.
    about: Name | None = None  # Whom the tone is aimed at, if not `to`.


class Say(Manner, Piece):
    """A character speaks a line, after any that they have still to say."""

    type: Literal["say"]
    seconds: Duration | None = None
    open: Flag = False  # More will follow.
    tags: Flag = False  # Tags such as [happy] are acted, and Markdown is left out.
    # Only the stage sets this, on a BML block's line, which waits for no turn. They are the parts that its block moves.
    block_parts: SkipJsonSchema[tuple[Part, ...] | None] = None

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if self.open and self.seconds:
            raise FieldError(("seconds",), "cannot go with `open`, as such a line lasts until its last piece is said")
        if not (self.open or self.audio or "text" in self.model_fields_set):
            raise FieldError(("text",), "is required")
        return self


class More(Piece):
    """The next piece of a character's open line."""

    type: Literal["more"]
    end: Flag = False


class Sentence(Manner, CharacterEvent):
    """A sentence of an open line begins, and is felt and heard as a whole line would be."""

    type: Literal["sentence"]
    text: Text


class LookAt(CharacterEvent):
    """A character holds their gaze on another, or on a place."""

    type: Literal["look"]
    target: Target
    seconds: Duration = 3.0


class Gesture(CharacterEvent):
    """A character plays a clip, once or for some time, toward a target if it has one."""

    type: Literal["gesture"]
    clip: Name
    target: Target | None = None
    seconds: Duration | None = None


class Move(CharacterEvent):
    """A character goes to a target, and stays there until they next have a reason to move."""

    type: Literal["move"]
    to: Target
    facing: Degrees | Target | None = None
    manner: Literal["walk", "run"] = "walk"


class PlaceAt(CharacterEvent):
    """The sender says where a character is, and the feet keep up."""

    type: Literal["place"]
    position: tuple[Metres, Metres]
    facing: Degrees | None = None


class TakePosture(CharacterEvent):
    """A character stands, sits or kneels."""

    type: Literal["posture"]
    posture: Literal["stand", "sit", "kneel"]
    on: Name | None = None  # A place with seats, or the floor.


class Interact(CharacterEvent):
    """A character goes to another, and the two touch."""

    model_config = ConfigDict(serialize_by_alias=True)

    type: Literal["interact"]
    partner: Name = Field(alias="with")
    action: Annotated[TouchName, _spelled("action", TOUCHES)]


class Hold(CharacterEvent):
    """A character takes a prop in their hand, or puts one down."""

    type: Literal["hold"]
    prop: Annotated[PropName, _spelled("prop", PROPS)] | None  # None puts it down.


class Activity(CharacterEvent):
    """A character is seen to be thinking or listening, until that is ended or they speak."""

    type: Literal["activity"]
    activity: Annotated[Literal["thinking", "listening"], _spelled("activity", ("thinking", "listening"))] | None


class Relate(CharacterEvent, Relationship):
    """Sets, or removes, how a character responds to another."""

    type: Literal["relate"]
    to: Name

    def relationship(self) -> Relationship | None:
        """None if the event has no relationship keys, and so removes the relationship."""
        given = self.model_fields_set & Relationship.model_fields.keys()
        return Relationship(**{key: getattr(self, key) for key in given}) if given else None


class Join(CharacterEvent, Casting):
    """Someone walks on and joins the cast."""

    type: Literal["join"]
    like: Text | None = None  # A built-in character; a cast table calls this `character`.

    @model_validator(mode="before")
    @classmethod
    def _refuse_files(cls, data: Any) -> Any:
        if isinstance(data, dict) and "avatar" in data:
            raise FieldError(("avatar",), "a join takes no file path; cast the avatar in the scene file")
        return data


class Leave(CharacterEvent):
    """A character walks off."""

    type: Literal["leave"]


class Cancel(CharacterEvent):
    """A character stops speaking, and drops their waiting lines."""

    type: Literal["cancel"]


class WearMask(CharacterEvent):
    """A character tries to show an emotion in place of what they feel."""

    type: Literal["mask"]
    emotion: Name | None  # None drops the mask.
    intensity: Unit = USUAL_MASK
    mode: Reading = "leak"


class Stimulus(Timed):
    """Everyone within a circle feels an emotion."""

    type: Literal["stimulus"]
    position: tuple[Far, Far]
    radius: Annotated[Far, Field(gt=0)]
    emotion: Name
    intensity: Unit = DEFAULT_INTENSITY


class Happen(Timed):
    """Something happens in the world, and characters with a personality work out what to feel about it."""

    type: Literal["happen"]
    name: Name
    cause: Name | None = None
    affects: Names = ()
    position: tuple[Metres, Metres] | None = None
    effects: Effects = Field(default_factory=dict)
    gain: Signed | None = None
    prospect: Signed | None = None
    praise: Signed | None = None
    appeal: Signed | None = None


SentEvent: TypeAlias = (
    Feel
    | Say
    | More
    | LookAt
    | Gesture
    | Move
    | PlaceAt
    | TakePosture
    | Interact
    | Hold
    | Activity
    | Relate
    | Join
    | Leave
    | Cancel
    | WearMask
    | Stimulus
    | Happen
    | ChangeSet
    | ChooseCamera
    | ShowUnits
    | Express
    | SetGaze
)
# The stage makes these out of what it is sent. Recordings and snapshots hold them, but no socket or script can.
DerivedEvent: TypeAlias = TimedGesture | EndGestures | Sentence | HeldFace | HeldGaze | HeldPose | EndHeld | BmlBlock
Event: TypeAlias = SentEvent | DerivedEvent
_STORED: dict[str, type[Event]] = {get_args(each.model_fields["type"].annotation)[0]: each for each in get_args(Event)}
_SCHEMAS = frozenset(_STORED.values())
EVENTS = {name: schema for name, schema in _STORED.items() if schema in get_args(SentEvent)}
AWAITED = ("say", "move", "posture", "interact")  # Each ends in a notice, which carries the event's id.
LASTING = (*AWAITED, "join", "leave", "look", "gesture", "set")  # Other events can wait for the end of these.
RECASTING = ("join", "leave", "set")  # Each changes the names that later events may use.
REQUESTS = ("hello", "state", "subscribe")  # Answered by a connection; they never reach the stage.


class Retract(Schema):
    """Takes back the line that was sent with the id `line`, even in the middle of it."""

    line: int
    text: str  # The AI actors forget these words.


class Amend(Schema):
    """Changes the emotion of the line that was sent with the id `line`, if it has not begun."""

    line: int
    emotion: str
    intensity: float
    or_else: Feel | None = None  # Sent in its place if it has.


# These are not in EVENTS, so no socket or script can send one. They apply at once, as a paused stage has no next tick.
InternalEvent: TypeAlias = Retract | Amend


def parse_event(message: object) -> Event:
    """Check an event's shape, unless that has been done. `Admission` checks its names."""
    if type(message) in _SCHEMAS:  # `isinstance` is slow on pydantic's classes, and a burst asks twice an event.
        return cast("Event", message)
    if not isinstance(message, Mapping):
        if isinstance(message, Event):
            return message
        raise GreenroomError('an event is an object such as {"type": "emotion", "character": "lisa", "emotion": "sad"}')
    name = message.get("type")
    if not isinstance(name, str):
        raise FieldError(("type",), f"is required, as text; choose from {', '.join(EVENTS)}")
    if "block_parts" in message:
        raise FieldError(("block_parts",), "is set only by the stage; leave it out")
    return validate(at_field(("type",), _schema_named, name), dict(message))


def parse_stored_event(message: object) -> Event:
    """As `parse_event`, for one that the stage may have derived."""
    name = message.get("type") if isinstance(message, Mapping) else None
    return validate(_STORED[name], message) if isinstance(name, str) and name in _STORED else parse_event(message)


def _schema_named(name: str) -> type[Event]:
    if name in REQUESTS:
        raise GreenroomError(f"{name!r} is a request to a socket, and not an event")
    if name not in EVENTS:
        raise unknown("event type", name, [*EVENTS, *REQUESTS])
    return EVENTS[name]


def characters_in(event: Event) -> list[str]:
    """Those whom it needs in the cast, its own character first. A target may be a place, so it is not counted."""
    fields = ("character",) if event.type == "move" else ("character", "to", "about", "partner")
    return [name for field in fields if (name := getattr(event, field, None))]


def targets_in(event: Event) -> dict[str, str]:
    """By field, the names that may be a character's or a place's."""
    fields = ("to", "facing") if event.type == "move" else ("target",)
    return {field: name for field in fields if isinstance(name := getattr(event, field, None), str)}


def awaited_ids(event: Event) -> tuple[str | int, ...]:
    """Those of the lines and actions that it waits for."""
    named = event.after if event.during is None else event.during
    return () if named is None else named if isinstance(named, tuple) else (named,)


def can_be_awaited(event: Event) -> bool:
    return type(event.id) in (str, int) and event.type in LASTING


def awaiting_field(event: Event) -> str:
    return "after" if event.during is None else "during"


def dump_event(event: Event) -> dict[str, Any]:
    return event.model_dump(mode="json", exclude_unset=True)


def dump_with_id(event: Event) -> dict[str, Any]:
    """For a snapshot, which must keep the id of an event whose end is announced or awaited."""
    return dump_event(event) | ({"id": event.id} if event.id is not None and event.type in LASTING else {})
