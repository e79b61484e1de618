"""Which of our emotions an EmotionML `<emotion>` describes, in any of the standard's four ways."""

import math
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from greenroom.base.errors import GreenroomError
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary, spelling
from greenroom.net.emotionml.elements import children, number, value_of

_DESCRIPTIONS = ("category", "dimension", "action-tendency", "appraisal")
_DIMENSIONS = {"pleasure": 0, "valence": 0, "arousal": 1, "dominance": 2, "potency": 2}
# Many labels share a point, so dimensions choose among a few that lie well apart.
_BY_DIMENSIONS = ("joy", "sadness", "anger", "fear", "surprise", "relief", "liking", "reproach")
_NEUTRAL_WITHIN = 0.1
# The words of the W3C's five category vocabularies that are neither labels nor aliases here.
_STANDARD_WORDS = {
    "anxiety": "fear",
    "arrogance": "pride",
    "being_hurt": "sadness",
    "bored": NEUTRAL,
    "compassion": "pity",
    "confident": "pride",
    "contempt": "reproach",
    "contentment": "satisfaction",
    "desire": "love",
    "enjoyment": "joy",
    "humility": "inhibition",
    "indifference": NEUTRAL,
    "interest": "curiosity",
    "irritation": "anger",
    "jealousy": "resentment",
    "pleasure": "joy",
    "relaxed": "relief",
    "resignation": "disappointment",
    "shock": "surprise",
    "stress": "fear",
}
# Each of Frijda's action tendencies (The Emotions, 1986), and our word for the emotion that he pairs with it.
_TENDENCIES = {
    "agonistic": "anger",
    "approach": "love",
    "attending": "curiosity",
    "avoidance": "fear",
    "being_with": "joy",
    "dominating": "pride",
    "interrupting": "surprise",
    "non_attending": NEUTRAL,
    "nonattending": NEUTRAL,
    "rejecting": "disgust",
    "submitting": "inhibition",
}
# What a low value and a high one mean. The names are of the W3C's OCC, Scherer and EMA sets; the pairing is ours.
_POLES: dict[str, tuple[str | None, str | None]] = {
    "desirability": ("sadness", "joy"),
    "goal_conduciveness": ("sadness", "joy"),
    "intrinsic_pleasantness": ("disgust", "joy"),
    "appealingness": ("disliking", "liking"),
    "liking": ("disliking", "liking"),
    "praiseworthiness": ("reproach", "admiration"),
    "blame": (None, "reproach"),
    "norm_compatibility": ("reproach", None),
    "self_compatibility": ("shame", None),
}
_SURPRISE_POLES: dict[str, tuple[str | None, str | None]] = {
    "suddenness": (None, "surprise"),
    "unexpectedness": (None, "surprise"),
    "expectation_of_deviation": (None, "surprise"),
    "unpredictability": (None, "surprise"),
    "expectedness": ("surprise", None),
    "predictability": ("surprise", None),
    "consonant_with_expectation": ("surprise", None),
}
# As in the OCC model, a good or bad outcome is felt otherwise while it is uncertain, or if someone brought it about.
_UNCERTAIN = {"joy": "hope", "sadness": "fear"}
_BY_AGENT = {
    "agent_other": {"joy": "gratitude", "sadness": "anger"},
    "agent_self": {"joy": "gratification", "sadness": "remorse"},
}
_CERTAIN_FROM = 0.9


class Feeling(NamedTuple):
    """A label, and its intensity if the document gives one."""

    label: str
    intensity: float | None


def feeling_of(emotion: Element, vocabulary: Vocabulary) -> Feeling | None:
    """From the first kind of description that names one. None if it is valid, but in words that mean nothing here."""
    if not any(children(emotion, kind) for kind in _DESCRIPTIONS):
        raise GreenroomError("has no <category>, <dimension>, <appraisal> or <action-tendency>; add one")
    dimensions = {each.get("name", ""): value_of(each) for each in children(emotion, "dimension")}
    intensity = dimensions.get("intensity")
    categories = [(_label(each.get("name", ""), vocabulary), each) for each in children(emotion, "category")]
    if named := _strongest(categories):
        return Feeling(named.label, intensity if named.intensity is None else named.intensity)
    found = _by_dimensions(dimensions, vocabulary) or _by_tendencies(emotion) or _by_appraisals(emotion, dimensions)
    if found and intensity is not None and found.label != NEUTRAL:
        return Feeling(found.label, intensity)
    return found


def _label(word: str, vocabulary: Vocabulary) -> str:
    return vocabulary.meaning(word) or _STANDARD_WORDS.get(spelling(word)) or vocabulary.label(word)


def _strongest(labelled: list[tuple[str, Element]]) -> Feeling | None:
    def weight(pair: tuple[str, Element]) -> float:
        return math.prod(each for each in (value_of(pair[1]), number(pair[1], "confidence")) if each is not None)

    if not labelled:
        return None
    label, element = max(labelled, key=weight)
    return Feeling(label, value_of(element))


def _by_dimensions(dimensions: Mapping[str, float | None], vocabulary: Vocabulary) -> Feeling | None:
    """The label that lies the same way from neutral as they do."""
    given = {_DIMENSIONS[name]: 2 * at - 1 for name, at in dimensions.items() if name in _DIMENSIONS and at is not None}
    if not given:
        return None
    reach = math.hypot(*given.values())
    if reach < _NEUTRAL_WITHIN:
        return Feeling(NEUTRAL, None)
    points = {label: vocabulary.pad(label) for label in _BY_DIMENSIONS}
    label = max(points, key=lambda each: sum(points[each][a] * given[a] for a in given) / math.hypot(*points[each]))
    return Feeling(label, min(reach / math.hypot(*points[label]), 1.0))


def _by_tendencies(emotion: Element) -> Feeling | None:
    named = ((spelling(each.get("name", "")), each) for each in children(emotion, "action-tendency"))
    return _strongest([(_TENDENCIES[name], each) for name, each in named if name in _TENDENCIES])


def _by_appraisals(emotion: Element, dimensions: Mapping[str, float | None]) -> Feeling | None:
    """The one furthest from the middle of its scale. Surprise counts only where nothing is good or bad."""
    given = {spelling(each.get("name", "")): value_of(each) for each in children(emotion, "appraisal")}
    if "unpredictability" in dimensions:  # FSRE's fourth dimension is Scherer's appraisal.
        given["unpredictability"] = dimensions["unpredictability"]
    values = {name: 1.0 if value is None else value for name, value in given.items()}
    for poles in (_POLES, _SURPRISE_POLES):
        known = [name for name in values if name in poles and poles[name][values[name] > 0.5]]
        name = max(known, key=lambda each: abs(values[each] - 0.5), default=None)
        if name and (reach := abs(2 * values[name] - 1)) >= _NEUTRAL_WITHIN:
            label = _in_its_circumstances(poles[name][values[name] > 0.5] or NEUTRAL, values)
            return Feeling(label, None if given[name] is None else reach)
    return None


def _in_its_circumstances(label: str, values: Mapping[str, float]) -> str:
    if min(values.get("likelihood", 1), values.get("outcome_probability", 1)) < _CERTAIN_FROM:
        return _UNCERTAIN.get(label, label)
    agent = max(_BY_AGENT, key=lambda each: values.get(each, 0))
    return _BY_AGENT[agent].get(label, label) if values.get(agent, 0) > 0.5 else label
