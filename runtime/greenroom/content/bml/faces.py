"""From a face behaviour's lexemes and action units to the channels of a face."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from greenroom.content.animation.faces import Expression, faces
from greenroom.content.bml.blocks import Behaviour, BmlError
from greenroom.content.bml.lexemes import lexemes
from greenroom.content.bml.values import choice, needed, number
from greenroom.content.psychology.vocabulary import Vocabulary, spelling

USUAL_AMOUNT = 0.5
_MIRRORED = ("brow_skew", "smirk")


def face_of(behaviour: Behaviour, vocabulary: Vocabulary) -> Expression:
    """The `amount` of a face that has several parts is the usual one for each of them."""
    own, total = behaviour.attributes, defaultdict[str, float](float)
    parts = [attributes for _, attributes in behaviour.children]
    if behaviour.kind in ("faceLexeme", "faceFacs") or "lexeme" in own or "au" in own:
        parts.append(own)
    for part in parts:
        amount = number(part, "amount", number(own, "amount", USUAL_AMOUNT, 0, 1), 0, 1)
        for movement in _movements(part, behaviour.kind == "faceFacs" or "au" in part, vocabulary):
            for channel, value in movement.items():
                total[channel] += value * amount
    return Expression(**{channel: min(max(value, -1.0), 1.0) for channel, value in total.items()})


def _movements(part: Mapping[str, str], is_unit: bool, vocabulary: Vocabulary) -> Iterator[dict[str, float]]:
    if is_unit:
        yield _unit(needed(part, "au").lower().removeprefix("au").lstrip("0"), part.get("side", "both"))
        return
    name = needed(part, "lexeme")
    try:
        units = lexemes().faces[choice("face lexeme", name, lexemes().faces)]
    except BmlError:
        if (emotion := _emotion(name, vocabulary)) is None:
            raise
        yield dict(emotion)
    else:
        yield from (_unit(*each.split()) for each in units)


def _emotion(name: str, vocabulary: Vocabulary) -> Expression | None:
    try:
        label = vocabulary.label(name)
    except ValueError:
        return None
    return Expression() if spelling(name) == "neutral" else faces().emotions.get(label)


def _unit(name: str, side: str = "both") -> dict[str, float]:
    unit, side = (
        lexemes().units[choice("action unit", name, lexemes().units)],
        choice("side", side, ("both", "left", "right")),
    )
    if side == "both":
        return dict(unit.both)
    if unit.left is None:
        raise BmlError("CANNOT_CREATE_BEHAVIOR", f"a face here makes action unit {name} only on both sides")
    return {channel: -value if side == "right" and channel in _MIRRORED else value for channel, value in unit.left}
