"""EmotionML 1.0 documents to events, and state messages to documents. docs/emotionml.md describes the mapping."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from greenroom.content import limits
from greenroom.content.errors import GreenroomError, quote, unknown
from greenroom.content.events import parse_event
from greenroom.content.scene import Roster
from greenroom.content.schema import at_field
from greenroom.content.vocabulary import NEUTRAL, Vocabulary, spelling

NAMESPACE = "http://www.w3.org/2009/10/emotionml"
_PAD_SET = "http://www.w3.org/TR/emotion-voc/xml#pad-dimensions"
_PAD = ("pleasure", "arousal", "dominance")
_DIMENSIONS = {"pleasure": 0, "valence": 0, "arousal": 1, "dominance": 2, "potency": 2}
# Many labels share a point, so dimensions choose among a few that lie well apart.
_BY_DIMENSIONS = ("joy", "sadness", "anger", "fear", "surprise", "relief", "liking", "reproach")
_NEUTRAL_WITHIN = 0.1
_ROLES = ("experiencedBy", "expressedBy", "targetedAt", "triggeredBy")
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

Message = dict[str, Any]


def to_events(root: Element, cast: Roster, vocabulary: Vocabulary, now: float) -> list[Message]:
    """Every event is checked before any is given, so that a bad document changes nothing."""
    if _kind(root) not in ("emotionml", "emotion"):
        raise GreenroomError(f"the XML is not EmotionML; its root should be <emotionml> or <emotion> in {NAMESPACE}")
    emotions = [root] if _kind(root) == "emotion" else _children(root, "emotion")
    events: list[Message] = []
    for number, emotion in enumerate(emotions):
        events += at_field(("emotion", number), _events, emotion, cast, vocabulary, now)
    return events


def id_of(root: Element) -> tuple[str | None, bool]:
    """The id to answer with, and whether it asks for an answer. An `<emotion>` may have one for other reasons."""
    asked = _kind(root) == "emotionml" and "id" in root.attrib
    return next((each.attrib["id"] for each in (root, *_children(root, "emotion")) if "id" in each.attrib), None), asked


def from_state(state: Mapping[str, Any], vocabulary: Vocabulary) -> bytes:
    """One line: what each character shows, and what it feels."""
    sets = {"category-set": "#greenroom", "dimension-set": _PAD_SET}
    root = Element("emotionml", {"xmlns": NAMESPACE, "version": "1.0", **sets})
    SubElement(SubElement(root, "info"), "stage", xmlns="urn:greenroom", time=f"{state['time']:.3f}")
    words = SubElement(root, "vocabulary", type="category", id="greenroom")
    used = {NEUTRAL}
    for name, character in state["characters"].items():
        shown = {character["shown"]["emotion"]: character["shown"]["intensity"]}
        for role, strengths in (("expressedBy", shown), ("experiencedBy", character["felt"])):
            if strengths:
                root.append(_emotion(name, role, strengths, vocabulary))
                used.update(strengths)
    words.extend(Element("item", name=label) for label in sorted(used))
    return tostring(root, encoding="unicode").encode() + b"\n"


def _emotion(name: str, role: str, strengths: Mapping[str, float], vocabulary: Vocabulary) -> Element:
    emotion = Element("emotion")
    labels = sorted(strengths, key=lambda label: -strengths[label])
    for label in labels:
        SubElement(emotion, "category", name=label, value=f"{strengths[label]:.4f}")
    for dimension, value in zip(_PAD, vocabulary.pad(labels[0]), strict=True):
        SubElement(emotion, "dimension", name=dimension, value=f"{(1 + value * strengths[labels[0]]) / 2:.4f}")
    SubElement(emotion, "reference", role=role, uri="#" + percent_encoded(name, safe=""))
    return emotion


def parse(document: bytes | str) -> Element:
    if len(document) > limits.LINE_BYTES:
        raise GreenroomError(f"the XML is longer than the limit of {limits.LINE_BYTES // 1024} KiB")
    try:
        text = document.decode() if isinstance(document, bytes) else document
        root: Element = fromstring(text.lstrip("\ufeff \t\r\n"), forbid_dtd=True)
    except DefusedXmlException:
        raise GreenroomError("XML entities and document types are not allowed; remove the <!DOCTYPE ...>") from None
    except UnicodeError:
        raise GreenroomError("the XML is not valid UTF-8") from None
    except ParseError as error:
        raise GreenroomError(f"the XML is unfinished or not well formed: {error}") from None
    return root


def _kind(element: Element) -> str:
    return element.tag.removeprefix(f"{{{NAMESPACE}}}")


def _children(element: Element, kind: str) -> list[Element]:
    return [child for child in element if _kind(child) == kind]


def _events(emotion: Element, cast: Roster, vocabulary: Vocabulary, now: float) -> list[Message]:
    named = dict(reversed(list(_references(emotion, cast))))
    character = named.get("experiencedBy") or named.get("expressedBy") or _only_character(emotion, cast)
    target = next((named[role] for role in _ROLES[2:] if named.get(role, character) != character), None)
    label, intensity = _feeling(emotion, vocabulary)
    shared: Message = {"character": character}
    if "time-ref-uri" not in emotion.attrib and (offset := _number(emotion, "offset-to-start", 0, math.inf)):
        shared["at"] = now + offset / 1000
    start, end, duration = (_number(emotion, name, 0, math.inf) for name in ("start", "end", "duration"))
    if duration := duration if start is None or end is None else end - start:
        shared["seconds"] = duration / 1000
    feeling = {"emotion": label} | ({} if intensity is None else {"intensity": intensity})
    if text := " ".join("".join([emotion.text or "", *(child.tail or "" for child in emotion)]).split()):
        events = [{"type": "say", **shared, **feeling, "text": text, "to": target}]
    else:
        events = [{"type": "emotion", **shared, **feeling}]
        events += [{"type": "look", **shared, "target": target}] if target else []
    for event in events:
        parse_event(event)
    return events


def _references(emotion: Element, cast: Roster) -> Iterator[tuple[str, str]]:
    """Each role that names one of the cast. Other references, such as to a video, mean nothing here."""
    for reference in _children(emotion, "reference"):
        role, uri = reference.get("role", "expressedBy"), reference.get("uri", "")
        if role not in _ROLES:
            raise unknown("role", role, _ROLES)
        if name := next((each for each in (uri, _last_part(uri)) if each in cast), None):
            yield role, cast.find(name)


def _last_part(uri: str) -> str:
    return unquote(re.split("[#/:=]", uri)[-1])


def _only_character(emotion: Element, cast: Roster) -> str:
    for reference in _children(emotion, "reference"):
        if reference.get("role", "expressedBy") in _ROLES[:2]:
            raise unknown("character", _last_part(reference.get("uri", "")), cast)
    if len(cast) != 1:
        raise GreenroomError('names no character; add <reference role="experiencedBy" uri="#NAME"/>')
    return next(iter(cast))


def _feeling(emotion: Element, vocabulary: Vocabulary) -> tuple[str, float | None]:
    """The strongest category, or else the label that lies the same way from neutral as the dimensions do."""
    dimensions = {each.get("name", ""): _value(each) for each in _children(emotion, "dimension")}
    choices = []
    for category in _children(emotion, "category"):
        name, value, confidence = category.get("name", ""), _value(category), _number(category, "confidence")
        label = vocabulary.meaning(name) or _STANDARD_WORDS.get(spelling(name)) or vocabulary.label(name)
        weight = math.prod(each for each in (value, confidence) if each is not None)
        choices.append((weight, label, dimensions.get("intensity") if value is None else value))
    if choices:
        return max(choices, key=lambda choice: choice[0])[1:]
    given = {_DIMENSIONS[name]: 2 * at - 1 for name, at in dimensions.items() if name in _DIMENSIONS and at is not None}
    if not given:
        raise GreenroomError(f"has no <category>, and no <dimension> with a value for {', '.join(_PAD)}")
    reach = math.hypot(*given.values())
    if reach < _NEUTRAL_WITHIN:
        return NEUTRAL, None
    points = {label: vocabulary.pad(label) for label in _BY_DIMENSIONS}
    label = max(points, key=lambda each: sum(points[each][a] * given[a] for a in given) / math.hypot(*points[each]))
    intensity = dimensions.get("intensity")
    return label, min(reach / math.hypot(*points[label]), 1.0) if intensity is None else intensity


def _value(element: Element) -> float | None:
    """A trace counts as its mean."""
    for trace in _children(element, "trace"):
        if samples := [_checked("samples", each, 0, 1) for each in trace.get("samples", "").split()]:
            return sum(samples) / len(samples)
    return _number(element, "value")


def _number(element: Element, attribute: str, least: float = 0, most: float = 1) -> float | None:
    text = element.get(attribute)
    return None if text is None else _checked(attribute, text, least, most)


def _checked(attribute: str, text: str, least: float, most: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not (math.isfinite(value) and least <= value <= most):
        wanted = f"from {least:g} to {most:g}" if math.isfinite(most) else "of milliseconds, 0 or more"
        raise GreenroomError(f"{attribute} should be a number {wanted}, not {quote(text)}")
    return value
