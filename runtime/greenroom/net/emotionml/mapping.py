"""EmotionML 1.0 documents to events, and state messages to documents.

docs/reference/emotionml.md describes the mapping.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, tostring

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import at_field
from greenroom.content.protocol.events import parse_event
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.scene import Roster
from greenroom.net.emotionml.elements import NAMESPACE, children, kind_of
from greenroom.net.emotionml.feelings import feeling_of
from greenroom.net.emotionml.times import Span, spans_of

_PAD_SET = "http://www.w3.org/TR/emotion-voc/xml#pad-dimensions"
_PAD = ("pleasure", "arousal", "dominance")
_ROLES = ("experiencedBy", "expressedBy", "targetedAt", "triggeredBy")
_NO_FEELING = "nothing in it names an emotion here, so no feeling changed; add a <category>"

Message = dict[str, Any]


def to_events(
    root: Element, cast: Roster, vocabulary: Vocabulary, now: float, warn: Callable[[str], None] | None = None
) -> list[Message]:
    """In order of time. Every event is checked before any is given, so that a bad document changes nothing."""
    if kind_of(root) not in ("emotionml", "emotion"):
        raise GreenroomError(f"the XML is not EmotionML; its root should be <emotionml> or <emotion> in {NAMESPACE}")
    emotions = [root] if kind_of(root) == "emotion" else children(root, "emotion")
    events: list[Message] = []
    for number, (emotion, span) in enumerate(zip(emotions, spans_of(emotions), strict=True)):
        its_own = at_field(("emotion", number), _events, emotion, cast, vocabulary, now, span)
        if warn and not any("emotion" in event for event in its_own):
            warn(f"emotion[{number}]: {_NO_FEELING}")
        events += its_own
    return sorted(events, key=lambda event: event.get("at", now))


def id_of(root: Element) -> tuple[str | None, bool]:
    """The id to answer with, and whether it asks for an answer. An `<emotion>` may have one for other reasons."""
    asked = kind_of(root) == "emotionml" and "id" in root.attrib
    return next((each.attrib["id"] for each in (root, *children(root, "emotion")) if "id" in each.attrib), None), asked


def from_state(state: Mapping[str, Any], vocabulary: Vocabulary) -> bytes:
    """One line: what each character shows, and what it feels."""
    words_id = "greenroom"
    while words_id in state["characters"]:  # Each id is used once.
        words_id += "-words"
    sets = {"category-set": f"#{words_id}", "dimension-set": _PAD_SET}
    root = Element("emotionml", {"xmlns": NAMESPACE, "version": "1.0", **sets})
    stage = SubElement(SubElement(root, "info"), "stage", xmlns="urn:greenroom", time=f"{state['time']:.3f}")
    # These are what references point at. On EmotionML's own elements, an id could not be "Mr Singh".
    stage.extend(Element("character", id=name) for name in state["characters"])
    words = SubElement(root, "vocabulary", type="category", id=words_id)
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


def _events(emotion: Element, cast: Roster, vocabulary: Vocabulary, now: float, span: Span) -> list[Message]:
    named = dict(reversed(list(_references(emotion, cast))))
    character = named.get("experiencedBy") or named.get("expressedBy") or _only_character(emotion, cast)
    target = next((named[role] for role in _ROLES[2:] if named.get(role, character) != character), None)
    felt = feeling_of(emotion, vocabulary)
    feeling: Message = {"emotion": felt.label} if felt else {}
    if felt and felt.intensity is not None:
        feeling["intensity"] = felt.intensity
    shared: Message = {"character": character}
    if span.wait:
        shared["at"] = now + span.wait
    if span.seconds:
        shared["seconds"] = span.seconds
    if text := " ".join("".join([emotion.text or "", *(child.tail or "" for child in emotion)]).split()):
        events = [{"type": "say", **shared, **feeling, "text": text, "to": target}]
    else:
        events = [{"type": "emotion", **shared, **feeling}] if felt else []
        events += [{"type": "look", **shared, "target": target}] if target else []
    for event in events:
        parse_event(event)
    return events


def _references(emotion: Element, cast: Roster) -> Iterator[tuple[str, str]]:
    """Each role that names one of the cast. Other references, such as to a video, mean nothing here."""
    for reference in children(emotion, "reference"):
        role, uri = reference.get("role", "expressedBy"), reference.get("uri", "")
        if role not in _ROLES:
            raise unknown("role", role, _ROLES)
        if name := next((each for each in (uri, _last_part(uri)) if each in cast), None):
            yield role, cast.find(name)


def _last_part(uri: str) -> str:
    return unquote(re.split("[#/:=]", uri)[-1])


def _only_character(emotion: Element, cast: Roster) -> str:
    for reference in children(emotion, "reference"):
        if reference.get("role", "expressedBy") in _ROLES[:2]:
            raise unknown("character", _last_part(reference.get("uri", "")), cast)
    if len(cast) != 1:
        raise GreenroomError('names no character; add <reference role="experiencedBy" uri="#NAME"/>')
    return next(iter(cast))
