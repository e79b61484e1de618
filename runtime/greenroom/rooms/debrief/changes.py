"""What the director may change for a replay: relationships, and how lines were felt."""

from dataclasses import replace

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Name, Schema
from greenroom.content.protocol.events import DEFAULT_INTENSITY
from greenroom.content.psychology.relationships import Relationship, kind_name
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.rooms.records import Line
from greenroom.rooms.requests.pupil_requests import Id


class Pair(Schema):
    """The kind of relationship that one role has to another."""

    role: Name
    to: Name
    kind: Name


class Feeling(Schema):
    """The emotion with which a line is said, in place of its own."""

    line: Id
    emotion: Name


class Changes(Schema):
    """The same words with one kind of relationship between everyone, kinds for some pairs, or other feelings."""

    everyone: Name | None = None
    pairs: tuple[Pair, ...] = ()
    feelings: tuple[Feeling, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.everyone or self.pairs or self.feelings)

    def vary(self, scene: Scene) -> Scene:
        if self.everyone:
            kind = kind_name(self.everyone, scene.kinds)
            scene = scene.model_copy(update={"relationships": {}, "default_relationship": kind})
        roster = Roster(member.name for member in scene.cast)
        for pair in self.pairs:
            role, to = roster.find(pair.role), roster.find(pair.to)
            if role == to:
                raise GreenroomError("A character cannot respond to itself; name another.")
            scene = scene.related(role, to, Relationship(kind=kind_name(pair.kind, scene.kinds)))
        return scene

    def vary_lines(self, lines: list[Line], vocabulary: Vocabulary) -> list[Line]:
        """Copies. A new feeling is at least as strong as one that a pupil chooses for a line."""
        emotions = {each.line: vocabulary.label(each.emotion) for each in self.feelings}
        if not emotions.keys() <= {line.id for line in lines}:
            raise GreenroomError("That line was not said on this room's stage; choose one from its replay.")
        return [
            replace(line, emotion=emotions[line.id], intensity=max(line.intensity, DEFAULT_INTENSITY), confidence=None)
            if emotions.get(line.id, line.emotion) != line.emotion
            else line
            for line in lines
        ]
