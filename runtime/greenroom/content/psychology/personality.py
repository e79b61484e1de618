"""The personality, goals and attitudes of a character who works out its own feelings.

docs/guides/personality.md describes them.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.schema import FieldError, Flag, Name, Number, Schema, Signed, Text, Unit, at_field, fold
from greenroom.content.psychology.vocabulary import spelling

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
LINKS = ("leads_to", "supports", "hinders", "contradicts")


def _listed(names: object) -> object:
    return () if names is None else (names,) if isinstance(names, str) else names


def _in_full(effect: object) -> object:
    if isinstance(effect, str):
        return {"outcome": spelling(effect)}
    return effect if isinstance(effect, Mapping | Effect) else {"likelihood": effect}


class Traits(Schema):
    """A number from -1 to 1 for each of the Big Five personality traits."""

    openness: Signed = 0.0
    conscientiousness: Signed = 0.0
    extraversion: Signed = 0.0
    agreeableness: Signed = 0.0
    neuroticism: Signed = 0.0

    def scores(self) -> tuple[float, ...]:
        return tuple(getattr(self, trait) for trait in TRAITS)


class Personality(Traits):
    """A character's Big Five traits, each from -1 to 1. With a personality, it works out its own feelings."""

    drift: Flag = False  # Lasting moods slowly change the traits.
    learns: Flag = True  # What it comes to think of others changes how it responds to them.


class Effect(Schema):
    """What an event does to a goal. Each number is a change to the goal's own."""

    likelihood: Signed = 0.0
    completion: Signed = 0.0
    desirability: Signed = 0.0
    outcome: Literal["happened", "ruled_out"] | None = None


Names = Annotated[tuple[Name, ...], Field(max_length=limits.CAST), BeforeValidator(_listed)]
Effects = Annotated[
    dict[Name, Annotated[Effect, BeforeValidator(_in_full)]],
    Field(max_length=limits.GOALS),
    BeforeValidator(lambda given: {} if given is None else given),
]


class Goal(Schema):
    """Something that a character wants or dreads. Events that bear on it cause emotions."""

    description: Text = ""
    desirability: Signed = 0.5  # Below zero, it is dreaded.
    traits: Traits = Field(default_factory=Traits)  # Each adds its weight times that trait to the desirability.
    likelihood: Unit = 0.5
    completion: Unit = 0.0
    ongoing: Flag = False  # It never ends, and news of it always matters.
    events: Effects = Field(default_factory=dict)  # By the name of the event.
    leads_to: Names = ()
    supports: Names = ()
    hinders: Names = ()
    contradicts: Names = ()
    parent: Name | None = None


class Attitude(Schema):
    """What a character thinks of someone or something when the scene opens."""

    liking: Signed = 0.0
    familiarity: Annotated[Number, Field(ge=0, le=limits.SECONDS)] = 0.0  # minutes


class Disposition(Schema):
    """A character's personality, goals and attitudes, which cast tables, character files and members share."""

    personality: Personality | None = None
    goals: Annotated[dict[Name, Goal], Field(max_length=limits.GOALS)] = Field(default_factory=dict)
    attitudes: Annotated[dict[Name, Attitude], Field(max_length=limits.CAST)] = Field(default_factory=dict)


def resolve_disposition(*layers: Disposition) -> dict[str, Any]:
    """A member's keys. A later layer replaces single traits, and whole goals and attitudes, of an earlier one."""
    goals: dict[str, Goal] = {}
    attitudes: dict[str, Attitude] = {}
    traits: dict[str, Any] = {}
    for layer in layers:
        at_field(("goals",), distinct, layer.goals)
        at_field(("attitudes",), distinct, layer.attitudes)
        goals |= {spelling(name): goal for name, goal in layer.goals.items()}
        replaced = set(map(fold, layer.attitudes))
        attitudes = {name: each for name, each in attitudes.items() if fold(name) not in replaced} | layer.attitudes
        traits |= layer.personality.model_dump(exclude_unset=True) if layer.personality else {}
    if len(goals) > limits.GOALS or len(attitudes) > limits.CAST:
        raise FieldError((), f"has over {limits.GOALS} goals or {limits.CAST} attitudes with its character file's")
    has_one = goals or attitudes or any(layer.personality for layer in layers)
    linked = {name: at_field(("goals", name), _linked, name, goal, goals) for name, goal in goals.items()}
    _refuse_own_ancestors(linked)
    return {"personality": Personality(**traits) if has_one else None, "goals": linked, "attitudes": attitudes}


def goal_name(name: str, goals: Iterable[str]) -> str:
    if spelling(name) not in goals:
        raise unknown("goal", name, goals)
    return spelling(name)


def distinct(names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if spelling(name) in seen:
            raise FieldError((name,), "is given twice; names ignore case")
        seen.add(spelling(name))


def _linked(name: str, goal: Goal, goals: Mapping[str, Goal]) -> Goal:
    def other(key: str, written: str) -> str:
        if spelling(written) == name:
            raise FieldError((key,), "names the goal itself; name another")
        return at_field((key,), goal_name, written, goals)

    at_field(("events",), distinct, goal.events)
    links: dict[str, Any] = {key: tuple(other(key, each) for each in getattr(goal, key)) for key in LINKS}
    events = {spelling(event): effect for event, effect in goal.events.items()}
    return goal.model_copy(update=links | {"parent": goal.parent and other("parent", goal.parent), "events": events})


def _refuse_own_ancestors(goals: Mapping[str, Goal]) -> None:
    for name, goal in goals.items():
        above = goal.parent
        for _ in goals:
            if above == name:
                raise FieldError(("goals", name, "parent"), f"makes {name} a part of itself; remove one parent")
            above = above and goals[above].parent
