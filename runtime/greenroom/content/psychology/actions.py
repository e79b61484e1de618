"""What feeling leads a character to do about another, as authors weigh it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import WrapValidator, model_validator

from greenroom.base.errors import unknown
from greenroom.base.schema import FieldError, Name, Schema, Unit, at_field
from greenroom.content.psychology.vocabulary import Vocabulary, spelling

Action: TypeAlias = Literal["approach", "comfort", "shield", "confront", "avoid", "flee", "turn_away", "celebrate"]
ACTIONS: tuple[Action, ...] = get_args(Action)
Cause: TypeAlias = tuple[Literal["sees", "feels"], str]  # with a label

# For a relationship that has responses and no actions: by the family of what is seen, and the label or family of what
# is then felt.
_IMPLIED: dict[tuple[str, str], Action] = {
    ("sadness", "sadness"): "comfort",
    ("sadness", "gloating"): "confront",
    ("sadness", "anger"): "turn_away",
    ("fear", "fear"): "shield",
    ("fear", "sadness"): "comfort",
    ("fear", "anger"): "shield",
    ("fear", "gloating"): "confront",
    ("anger", "fear"): "flee",
    ("happiness", "happiness"): "celebrate",
    ("happiness", "anger"): "turn_away",
    ("love", "love"): "approach",
}
_IMPLIED_FROM = 0.4  # A weaker response leads to nothing.


def _action(name: object, check: Callable[[object], object]) -> object:
    if not isinstance(name, str):
        return check(name)
    spelt = spelling(name).removesuffix("_with")
    if spelt not in ACTIONS:
        raise unknown("action", name, ACTIONS)
    return spelt


class ActionWeight(Schema):
    """One rule of a relationship: a character who sees an emotion in the other, or feels one, is moved to act."""

    sees: Name | None = None
    feels: Name | None = None
    does: Annotated[Action, WrapValidator(_action)]
    weight: Unit

    @model_validator(mode="after")
    def _has_one_cause(self) -> Self:
        if (self.sees is None) == (self.feels is None):
            raise ValueError('needs one of "sees", for the other\'s emotion, and "feels", for this character\'s own')
        return self

    @property
    def cause(self) -> Cause:
        return ("feels", self.feels) if self.feels else ("sees", self.sees or "")


def resolve_actions(actions: Iterable[ActionWeight], vocabulary: Vocabulary) -> tuple[ActionWeight, ...]:
    """The same rules, with labels in place of aliases."""
    found: dict[tuple[Cause, Action], ActionWeight] = {}
    for number, rule in enumerate(actions):
        field, written = rule.cause
        label = at_field(("actions", number, field), vocabulary.stored_label, written)
        if ((field, label), rule.does) in found:
            raise FieldError(("actions", number), f"{field} {label} and does {rule.does} is given twice; keep one")
        found[(field, label), rule.does] = rule.model_copy(update={field: label})
    return tuple(found.values())


def implied_actions(responses: Mapping[tuple[str, str], float], vocabulary: Vocabulary) -> list[ActionWeight]:
    """`responses` are weights by seen and felt label."""
    found = []
    for (sees, feels), weight in responses.items():
        seen = "anger" if sees == "gloating" else vocabulary.family(sees)
        does = _IMPLIED.get((seen, feels)) or _IMPLIED.get((seen, vocabulary.family(feels)))
        if does and weight >= _IMPLIED_FROM:
            found.append(ActionWeight(sees=sees, does=does, weight=weight))
    return found
