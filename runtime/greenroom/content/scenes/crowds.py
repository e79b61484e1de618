"""A scene's [crowd] table. docs/models/crowds.md describes it."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from greenroom.base import limits
from greenroom.base.schema import Colour, Degrees, FieldError, Flag, Name, Number, Schema, Unit, at_field
from greenroom.content.psychology.sociability import Reading, one_for_all
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary

REST = ""  # The group of those who are in no other.
TOP_SPEED = 3.0  # metres a second


def _both_ends(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else (given, given)


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("should be a number, or [least, most] in that order")
    return span


def _head_count(count: int) -> int:
    if count > limits.CROWD:
        raise ValueError(f"is past the limit of {limits.CROWD:,} people; give a smaller count")
    return count


def _some_size(metres: float) -> float:
    if metres < limits.LEAST_CROWD_METRES:
        raise ValueError(f"leaves the area no size; give a width and a depth of {limits.LEAST_CROWD_METRES} m or more")
    return metres


# One number, or a range from which each person draws their own.
Span = Annotated[tuple[Unit, Unit], BeforeValidator(_both_ends), AfterValidator(_rising)]
_Pace = Annotated[Number, Field(ge=0, le=TOP_SPEED)]
Paces = Annotated[tuple[_Pace, _Pace], BeforeValidator(_both_ends), AfterValidator(_rising)]
Count = Annotated[int, Field(strict=True, ge=0), AfterValidator(_head_count)]
Side = Annotated[Number, Field(le=limits.CROWD_METRES), AfterValidator(_some_size)]
Far = Annotated[Number, Field(ge=-limits.CROWD_METRES, le=limits.CROWD_METRES)]
Range = Annotated[Number, Field(ge=0, le=limits.SENSE_METRES)]


class ChannelSpans(Schema):
    """How much emotion people take in from bodies, faces and voices.

    Each is a number from 0 to 1, or a range [least, most] from which every person draws their own.
    """

    body: Span = (0.0, 1.0)
    face: Span = (0.0, 1.0)
    voice: Span = (0.0, 1.0)


class CrowdMask(Schema):
    """An emotion that the people of a crowd or a group put on to hide what they feel."""

    emotion: Name = NEUTRAL
    intensity: Span = (0.1, 0.5)
    mode: Reading = "published"


class CrowdBehaviour(Schema):
    """How people in a crowd feel, walk and dress. Each group has these keys, and [crowd] has them for everyone else."""

    emotions: dict[Name, Span] = Field(default_factory=dict)  # Each person starts with one of them.
    mask: CrowdMask | None = None
    channels: Annotated[ChannelSpans, one_for_all(*ChannelSpans.model_fields)] = Field(default_factory=ChannelSpans)
    presence: Annotated[Number, Field(ge=0, le=100)] = 1.0  # Multiplies what others take in from them.
    walk: Literal["wander", "commute", "stand"] = "wander"
    pace: Paces = (0.9, 1.4)
    flees: Flag = True
    facing: Degrees | None = None
    colour: Colour | None = None  # of their tops


class Group(CrowdBehaviour):
    """A [crowd.groups.NAME] table: some of the crowd's people, with a behaviour and perhaps an area of their own."""

    count: Count
    area: tuple[Side, Side] | None = None  # By default the whole crowd's.
    centre: tuple[Far, Far] | None = None


class Rules(Schema):
    """The constants of Balint and Allbeck's contagion in crowds. The paper gives no values, so these are ours."""

    sight: Range = 3.0
    earshot: Range = 2.0
    view: Annotated[Number, Field(ge=0, le=180)] = 60.0  # degrees to either side
    neighbours: Annotated[int, Field(strict=True, ge=1, le=limits.NEIGHBOURS)] = 12
    transition: Unit = 0.8  # The chance that a delivery follows the table.
    rate: Unit = 0.1
    calming: Annotated[Number, Field(ge=0, le=100)] = 1.5  # the paper's alpha


class Crowd(CrowdBehaviour, Rules):
    """The [crowd] table: many unnamed people who walk in an area and catch emotion from those near them."""

    count: Count  # The groups' people are among them.
    area: tuple[Side, Side]
    centre: tuple[Far, Far] = (0.0, 0.0)
    groups: Annotated[dict[Name, Group], Field(max_length=limits.CROWD_GROUPS)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _holds_its_groups(self) -> Self:
        if (grouped := sum(group.count for group in self.groups.values())) > self.count:
            raise FieldError(("count",), f"is fewer than the {grouped:,} in its groups, whom it includes; raise it")
        for name, group in self.groups.items():
            sides = zip(group.area or self.area, group.centre or self.centre, self.area, self.centre, strict=True)
            if any(abs(middle - centre) + size / 2 > whole / 2 + 1e-6 for size, middle, whole, centre in sides):
                raise FieldError(("groups", name), "reaches outside the crowd's area; change its area or centre")
        return self

    def everyone(self) -> dict[str, Group]:
        """The groups and then the rest, each with its area and centre filled in."""
        behaviour = {key: getattr(self, key) for key in CrowdBehaviour.model_fields}
        rest = Group(count=self.count - sum(each.count for each in self.groups.values()), **behaviour)
        return {
            name: group.model_copy(update={"area": group.area or self.area, "centre": group.centre or self.centre})
            for name, group in (*self.groups.items(), (REST, rest))
        }


M = TypeVar("M", bound=CrowdBehaviour)


def resolve_crowd(written: Crowd, vocabulary: Vocabulary) -> Crowd:
    groups = {name: at_field(("groups", name), _labelled, each, vocabulary) for name, each in written.groups.items()}
    return _labelled(written, vocabulary).model_copy(update={"groups": groups})


def _labelled(behaviour: M, vocabulary: Vocabulary) -> M:
    emotions: dict[str, tuple[float, float]] = {}
    for name, span in behaviour.emotions.items():
        label = at_field(("emotions", name), vocabulary.label, name)
        if label in emotions:
            raise FieldError(("emotions", name), f"{label} is given twice; keep one")
        emotions[label] = span
    mask = behaviour.mask
    if mask:
        mask = mask.model_copy(update={"emotion": at_field(("mask", "emotion"), vocabulary.label, mask.emotion)})
    return behaviour.model_copy(update={"emotions": emotions, "mask": mask})
