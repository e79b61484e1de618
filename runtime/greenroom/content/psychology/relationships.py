"""How one character responds to another: named kinds, and explicit weights on top of them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal

from greenroom.base.errors import unknown
from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import FieldError, Format, Name, Schema, Signed, Text, Unit, at_field
from greenroom.base.toml_files import load_toml
from greenroom.content.psychology.actions import Action, ActionWeight, Cause, implied_actions, resolve_actions
from greenroom.content.psychology.vocabulary import Vocabulary, spelling

ModelName = Literal["respond", "contagion"]


class Response(Schema):
    """One rule of a relationship: a character who sees one emotion feels another, scaled by the weight."""

    sees: Name
    feels: Name
    weight: Signed


class Kind(Schema):
    """A named kind of relationship, such as friend or rival, which many pairs of characters can share."""

    description: Text = ""
    responses: tuple[Response, ...] = ()
    actions: tuple[ActionWeight, ...] = ()
    intimacy: Unit = 0.0
    power: Signed = 0.0  # This character's less the other's.


class Relationship(Schema):
    """How one character is affected by another's emotions: a named kind, and any values that override the kind's."""

    kind: Name | None = None
    responses: tuple[Response, ...] = ()
    actions: tuple[ActionWeight, ...] = ()
    model: ModelName = "respond"
    intimacy: Unit | None = None  # By default the kind's.
    power: Signed | None = None


class _KindsFile(Schema):
    format: Format = 1
    kinds: dict[str, Kind]


@cache
def built_in_kinds() -> dict[str, Kind]:
    return load_toml(CHARACTERS / "relationships" / "kinds.toml", _KindsFile).kinds


def kind_name(name: str, kinds: Mapping[str, Kind]) -> str:
    if spelling(name) not in kinds:
        raise unknown("relationship kind", name, kinds)
    return spelling(name)


def resolve_responses(responses: Iterable[Response], vocabulary: Vocabulary) -> tuple[Response, ...]:
    """The same responses, with labels in place of aliases."""
    found: dict[tuple[str, str], Response] = {}
    for number, response in enumerate(responses):
        sees = at_field(("responses", number, "sees"), vocabulary.stored_label, response.sees)
        feels = at_field(("responses", number, "feels"), vocabulary.stored_label, response.feels)
        if (sees, feels) in found:
            raise FieldError(("responses", number), f"seeing {sees} and feeling {feels} is given twice; keep one")
        found[sees, feels] = Response(sees=sees, feels=feels, weight=response.weight)
    return tuple(found.values())


def resolve_relationship(written: Relationship, kinds: Mapping[str, Kind], vocabulary: Vocabulary) -> Relationship:
    kind = at_field(("kind",), kind_name, written.kind, kinds) if written.kind else None
    return written.model_copy(update={"kind": kind, **_resolved_rules(written, vocabulary)})


def resolve_kind(written: Kind, vocabulary: Vocabulary) -> Kind:
    return written.model_copy(update=_resolved_rules(written, vocabulary))


def _resolved_rules(written: Kind | Relationship, vocabulary: Vocabulary) -> dict[str, object]:
    return {
        "responses": resolve_responses(written.responses, vocabulary),
        "actions": resolve_actions(written.actions, vocabulary),
    }


def closeness(relationship: Relationship, kinds: Mapping[str, Kind]) -> tuple[float, float]:
    """Intimacy and power: the relationship's own, or else its kind's."""
    kind, intimacy, power = kinds.get(relationship.kind or "", Kind()), relationship.intimacy, relationship.power
    return kind.intimacy if intimacy is None else intimacy, kind.power if power is None else power


def weights(relationship: Relationship, kinds: Mapping[str, Kind]) -> dict[tuple[str, str], float]:
    """Weights by (seen, felt) label: the kind's, with the relationship's own added or put in their place."""
    inherited = kinds[relationship.kind].responses if relationship.kind else ()
    return {(each.sees, each.feels): each.weight for each in (*inherited, *relationship.responses)}


def action_weights(
    relationship: Relationship, kinds: Mapping[str, Kind], vocabulary: Vocabulary
) -> dict[tuple[Cause, Action], float]:
    """The kind's, with the relationship's own added or put in their place. Responses stand in for a kind's."""
    inherited: Iterable[ActionWeight] = kinds[relationship.kind].actions if relationship.kind else ()
    inherited = inherited or implied_actions(weights(relationship, kinds), vocabulary)
    return {(each.cause, each.does): each.weight for each in (*inherited, *relationship.actions)}
