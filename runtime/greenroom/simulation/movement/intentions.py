"""What each character is doing about where it stands. It is plain data, kept by name, which snapshots store."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from greenroom.content.animation.touches import TouchName
from greenroom.content.psychology.actions import Action

Spot: TypeAlias = tuple[float, float, float]  # x and z in metres, and a facing in radians


@dataclass(slots=True)
class Errand:
    """A journey to the character's goal, or a change of posture there."""

    is_asked: bool = False  # An event asked for it, so its end is announced, and impulses wait.
    reference: Any = None  # that event's id
    after: list[Any] = field(default_factory=list)  # The ids of earlier events whose errands it has taken over.
    following: str | None = None  # the character whom it is going to
    following_at: tuple[float, float] = (0.0, 0.0)  # where they were to be, when its goal was chosen
    place: tuple[float, float] | None = None  # the named place that it is going to
    corners: list[tuple[float, float]] | None = None  # None until its route has been found
    shortest: float = 1e9  # the least that has been left to walk, in metres
    stalled: int = 0  # ticks since that last fell
    gives_way: bool = False  # It is backing off, to let someone pass.
    attempts: int = 0  # routes that have come to nothing


@dataclass(slots=True)
class Impulse:
    """An action that feeling has led to."""

    action: Action
    target: str
    cause: tuple[Literal["sees", "feels"], str]  # with the label
    urge: float  # 0..1, the action's weight times that emotion's intensity
    began: int  # tick
    threat: str | None = None  # for a shield, whom it keeps off
    touched_at: int | None = None  # the tick at which it last led to a touch
    faded_at: int | None = None  # the tick since which the urge has been gone


@dataclass(slots=True)
class Meeting:
    """A touch, from setting out for it to stepping back afterward."""

    action: TouchName
    is_asked: bool = False  # An event asked for it, so its end is announced.
    reference: Any = None  # that event's id
    is_lasting: bool = False
    stage: Literal["approaching", "touching", "parting"] = "approaching"
    ticks: int = 0  # since it set out, and then since the touch began
    walker: str | None = None  # which of the two goes to the other
    is_unturned: bool = False  # The partner has yet to turn to the walker.
    places: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # x and z of where each is to be, its own first
    pushed_to: tuple[float, float] | None = None


@dataclass(slots=True)
class Intention:
    """One character's. With every field at its default, it keeps to its mark."""

    home: Spot | None = None  # Where an event put it, which then stands in for its mark.
    stays: bool = False  # An event has seated it, or owns its position, so no impulse moves it.
    seat: tuple[str, int] | None = None  # the place, and which of its seats, that it has or is going to
    errand: Errand | None = None
    impulse: Impulse | None = None
    partner: str | None = None  # in a meeting
    meeting: Meeting | None = None  # Only the one who began it has it.
    is_entering: bool = False  # It has joined, and has yet to arrive anywhere.
    addressed: str | None = None  # Whom its own emotion is about, if that came with a line.
    set_off_at: int | None = None  # the tick at which it last moved unasked
    walks: int = 0  # how often it has done so since anything last changed
    overruled: list[str] = field(default_factory=list)  # Those about whom it would act, had an event not moved it.
    # As the others last took it into account:
    noticed_at: tuple[float, float] | None = None  # its goal
    is_alarming: bool = False  # whether it showed anger
    is_unsettled: bool = False  # It has yet to think again about where to stand.
