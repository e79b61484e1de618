"""Checking an event's names against a scene, so that applying it later cannot fail."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.schema import FieldError, at_field, fold
from greenroom.content.animation.clips import built_in_clips, clip_name
from greenroom.content.animation.gestures import gesture_name
from greenroom.content.protocol.event_base import CharacterEvent
from greenroom.content.protocol.events import Event, Join, TakePosture, targets_in
from greenroom.content.protocol.exact_acting import EXACT
from greenroom.content.protocol.happenings import admit_happening
from greenroom.content.psychology.relationships import resolve_relationship
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.camera_names import camera_name
from greenroom.content.scenes.casting import cast_member, character_path
from greenroom.content.scenes.places import CAMERA, FLOOR
from greenroom.content.scenes.scene import Member, Roster, Scene

_NEED_A_BODY = ("gesture", "posture", "interact", "hold", *EXACT)
_WHEREABOUTS = {"position", "facing", "seated", "unseen"}


class Admission:
    """Admits events in the order that they will apply, following the cast and the set as they change."""

    def __init__(self, scene: Scene, vocabulary: Vocabulary, present: Iterable[str], goals: Iterable[str] = ()) -> None:
        """`goals` are those of characters who have left, which events may still name."""
        self._scene, self._vocabulary = scene, vocabulary
        self._roster = Roster(present)
        here = [member for member in scene.cast if member.name in self._roster]
        self._goals = {*goals, *(goal for member in here for goal in member.goals)}
        self.unseen = {member.name for member in here if member.unseen}
        self.has_personalities = any(member.personality for member in here)

    @property
    def present(self) -> Roster:
        return self._roster

    def admit(self, event: Event) -> Event:
        """The event with the scene's own spelling of each name."""
        admitted = self.check(event)
        if admitted.type == "join":
            member = joining_member(admitted, self._vocabulary, self._scene)
            self._roster.add(admitted.character)
            self._goals.update(member.goals)
            if member.unseen:
                self.unseen.add(admitted.character)
            self.has_personalities |= member.personality is not None
        elif admitted.type == "leave":
            self._roster.remove(admitted.character)
            self.unseen.discard(admitted.character)
        elif admitted.type == "set":
            self._scene = self._scene.in_set(admitted.set)
        return admitted

    def check(self, event: Event) -> Event:
        """As `admit`, for an event that is not next in order."""
        # By `type`, as `isinstance` is slow on pydantic's classes, and a burst asks a dozen times an event.
        if event.type == "join":
            return self._check_join(event)
        if event.type == "happen":
            return admit_happening(event, self._roster, self._goals)
        if event.type == "set":
            return event
        if event.type == "camera":
            camera = at_field(("camera",), camera_name, event.camera, self._roster, self.unseen)
            return event.model_copy(update={"camera": camera})
        if event.type == "stimulus":
            return event.model_copy(update={"emotion": at_field(("emotion",), self._vocabulary.label, event.emotion)})
        character = at_field(("character",), self._roster.find, event.character)
        names: dict[str, Any] = {"character": character}
        if event.type in ("emotion", "say", "sentence", "mask") and event.emotion is not None:
            names["emotion"] = at_field(("emotion",), self._vocabulary.label, event.emotion)
        if event.type == "express":
            names["face"] = at_field(("face",), self._vocabulary.label, event.face)
            names["body"] = at_field(("body",), self._vocabulary.label, event.body)
        if event.type in ("say", "sentence", "relate") and event.to is not None:
            names["to"] = self._other("to", event.to, character)
        if event.type in ("say", "sentence") and event.about is not None:
            names["about"] = self._other("about", event.about, character)
        if event.type in ("look", "gesture", "timed_gesture", "held_gaze", "move"):
            names |= {field: self._target(field, name, character) for field, name in targets_in(event).items()}
        if event.type == "interact":
            names["partner"] = self._other("with", event.partner, character)
        if self.unseen and event.type in _NEED_A_BODY:
            self._check_bodies(event.type, {"character": character, "with": names.get("partner")})
        if event.type == "posture" and event.on is not None:
            names["on"] = self._support(event)
        if event.type in ("gesture", "held_pose"):
            names["clip"] = at_field(("clip",), clip_name, event.clip, [*built_in_clips(), *self._scene.clips])
        if event.type == "timed_gesture":
            names["gesture"] = at_field(("gesture",), gesture_name, event.gesture)
        if event.type == "relate" and (relationship := event.relationship()):
            names |= dict(resolve_relationship(relationship, self._scene.kinds, self._vocabulary))
        unchanged = all(getattr(event, key) == value for key, value in names.items())
        return event if unchanged else event.model_copy(update=names)

    def _check_bodies(self, kind: str, names: dict[str, str | None]) -> None:
        for field, name in names.items():
            if name in self.unseen:
                raise FieldError((field,), f"{name} is unseen, and `{kind}` needs a body; name someone who is drawn")

    def _other(self, field: str, name: str, character: str) -> str:
        other = at_field((field,), self._roster.find, name)
        if other == character:
            raise FieldError((field,), f"is {character} again; name another character")
        return other

    def _target(self, field: str, name: str, character: str) -> str:
        if name in self._roster:
            return self._other(field, name, character)
        places = [*self._scene.named_places(), CAMERA]
        if spelling(name) not in places:
            raise FieldError((field,), str(unknown("character or place", name, [*self._roster, *places])))
        return spelling(name)

    def _support(self, event: TakePosture) -> str:
        name, places = spelling(event.on or ""), self._scene.named_places()
        seats = [each for each, place in places.items() if place.seats]
        if name == FLOOR or (name in seats and event.posture == "sit"):
            return name
        if name in seats:
            raise FieldError(("on",), f"is for sitting; to {event.posture} there, send a move first")
        if name in places:
            raise FieldError(("on",), f"{name} has no seats; choose from {', '.join([*seats, FLOOR])}")
        raise FieldError(("on",), str(unknown("place with seats", event.on or "", [*seats, FLOOR])))

    def _check_join(self, event: Join) -> Join:
        if event.character in self._roster:
            raise FieldError(("character",), f"{self._roster.find(event.character)} is already on stage")
        if len(self._roster) >= limits.CAST:
            raise FieldError(("character",), f"the cast is at its limit of {limits.CAST}; let someone leave first")
        name = joining_member(event, self._vocabulary, self._scene).name
        return event if name == event.character else event.model_copy(update={"character": name})


def joining_member(event: Join, vocabulary: Vocabulary, scene: Scene | None = None) -> Member:
    """One of the scene's own comes on as they were cast, unless the join says more of them than where they are."""
    given = event.model_fields_set - CharacterEvent.model_fields.keys() - {"type"}
    if scene and given <= _WHEREABOUTS:
        for member in (*scene.offstage, *scene.cast):
            if member.returns and fold(member.name) == fold(event.character):
                return member.model_copy(update={key: getattr(event, key) for key in given})
    file: Path | None = at_field(("like",), character_path, event.like, None) if event.like is not None else None
    return cast_member(event.character, event, file, vocabulary)
