"""A resolved scene: every name checked and every file read, so it needs nothing else to run."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.schema import Degrees, Flag, Metres, Name, Schema, Text, Unit, fold
from greenroom.content.animation.clips import Clip
from greenroom.content.animation.imported_clips import ImportedClip
from greenroom.content.appearance.avatars import AnyLook
from greenroom.content.psychology.personality import Disposition
from greenroom.content.psychology.relationships import Kind, ModelName, Relationship
from greenroom.content.psychology.sociability import Contagion, MaskWeight, Sociability
from greenroom.content.psychology.vocabulary import Emotion, spelling
from greenroom.content.scenes.crowds import Crowd
from greenroom.content.scenes.places import OBSTACLE_HEIGHT, Coordinates, Obstacle, SetPlace
from greenroom.content.scenes.roles import Role
from greenroom.content.scenes.sets import Part, Set, load_set
from greenroom.content.scenes.switches import NaturalPart, Switches

Seed = Annotated[int, Field(strict=True, ge=0, lt=2**64)]


class Member(Disposition, Sociability):
    """One character in a resolved scene, with its character file and its cast table merged."""

    name: Name
    look: AnyLook
    base: dict[Name, Unit] = Field(default_factory=dict)
    position: tuple[Metres, Metres] | None = None
    facing: Degrees | None = None
    voice: Text | None = None
    actor: Role | None = None
    seated: Flag | None = None  # By default, only at a table.
    unseen: Flag = False  # The user or player, who has no body on the stage.
    returns: Flag = False  # After leaving, they wait off stage to come back as they were cast.
    subtitle_name: Name | None = None


class Settings(Schema):
    """The keys that a scene file and a resolved scene share."""

    title: Text = ""
    set: Name = "studio"
    backdrop: Text | None = None  # In a resolved scene, an absolute path.
    camera: Text = "tableau"
    staging: Literal["tableau", "natural"] = "tableau"
    places: Annotated[dict[Name, Coordinates], Field(max_length=limits.PLACES)] = Field(default_factory=dict)
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=limits.OBSTACLES)] = ()
    seed: Seed = 0
    glances: Flag = True
    models: Switches = Field(default_factory=Switches)
    take_turns: Flag = False
    table: Flag = False
    detection: Flag = True
    topic: Text = ""
    topic_words: tuple[Name, ...] = ()
    default_relationship: Name | None = None
    default_model: ModelName = "respond"
    relationships: dict[Name, dict[Name, Relationship]] = Field(default_factory=dict)
    kinds: dict[Name, Kind] = Field(default_factory=dict)
    contagion: Contagion = Field(default_factory=Contagion)
    mask_weights: tuple[MaskWeight, ...] = ()
    crowd: Crowd | None = None
    emotions: Annotated[dict[Name, Emotion], Field(max_length=limits.ADDED_EMOTIONS)] = Field(default_factory=dict)


class Scene(Settings):
    """A resolved scene: its settings, cast and clips, with every name checked and every file read."""

    cast: tuple[Member, ...] = ()
    offstage: tuple[Member, ...] = ()  # Those who began off stage, or have left: what a join of each name brings on.
    seating: tuple[Name | None, ...] = ()  # Set once someone leaves a chair: who has each place, and None for that one.
    peaceful: Flag = False  # Set for a lesson: whatever their relationships, nobody confronts, shuns or flees anyone.
    bullying: tuple[tuple[Name, Name], ...] = ()  # Set for a role-play: each bully and victim, by their cards.
    clips: dict[Name, Clip | ImportedClip] = Field(default_factory=dict)
    clip_emotions: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)

    def uses(self, part: NaturalPart) -> bool:
        """The papers' control conditions stay controls: they turn off what they would otherwise be undone by."""
        chosen: bool | None = getattr(self.models, part)
        is_control = self.models.limited or (part == "actions" and not self.models.responses)
        return self.staging == "natural" and not is_control if chosen is None else chosen

    def named_places(self) -> dict[str, SetPlace]:
        """The set's, and the scene's own, which win."""
        own = {spelling(name): SetPlace(at=at) for name, at in self.places.items()}
        return own if self.backdrop else load_set(self.set).places | own

    def scenery(self) -> Set:
        """The set, with the scene's obstacles standing in it. A backdrop leaves only those."""
        design = Set() if self.backdrop else load_set(self.set)
        return design.model_copy(update={"scenery": (*design.scenery, *map(_box_of, self.obstacles))})

    def everyone(self) -> tuple[Member, ...]:
        """The cast, and then those who are off stage."""
        here = Roster(member.name for member in self.cast)
        return *self.cast, *(member for member in self.offstage if member.name not in here)

    def in_set(self, name: str) -> "Scene":
        """A copy in another set, which no backdrop hides."""
        return self.model_copy(update={"set": name, "backdrop": None})

    @property
    def is_furnished(self) -> bool:
        """Whether its set has seats in the acting area."""
        return not self.backdrop and load_set(self.set).stand_at is not None

    def is_seated(self, member: Member) -> bool:
        """Whether they have a chair of their own."""
        return self.sits(member) and not self.takes_a_seat(member)

    def takes_a_seat(self, member: Member) -> bool:
        """Whether they sit on one of the set's seats instead."""
        return self.sits(member) and member.position is None and self.is_furnished

    def sits(self, member: Member) -> bool:
        return not member.unseen and (self.table if member.seated is None else member.seated)

    def usual_relationship(self) -> Relationship:
        """That of every pair not listed."""
        return Relationship(kind=self.default_relationship, model=self.default_model)

    def relationship(self, character: str, to: str) -> Relationship | None:
        listed = self.relationships.get(character, {}).get(to)
        if listed is None and character != to and (self.default_relationship or self.default_model != "respond"):
            return self.usual_relationship()
        return listed

    def related(self, character: str, to: str, relationship: Relationship | None) -> "Scene":
        """A copy with one relationship replaced, or removed."""
        theirs = {name: each for name, each in self.relationships.get(character, {}).items() if name != to}
        if relationship is not None:
            theirs[to] = relationship
        return self.model_copy(update={"relationships": {**self.relationships, character: theirs}})


def _box_of(obstacle: Obstacle) -> Part:
    (x, z), (width, depth) = obstacle.at, obstacle.size
    return Part(at=(x, OBSTACLE_HEIGHT / 2, z), size=(width, OBSTACLE_HEIGHT, depth))


class Roster:
    """Who is on stage, found by name whatever its case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def __len__(self) -> int:
        return len(self._names)

    def find(self, name: str) -> str:
        found = self._names.get(fold(name))
        if found is None:
            raise unknown("character", name, self._names.values())
        return found

    def add(self, name: str) -> None:
        self._names[fold(name)] = name

    def remove(self, name: str) -> None:
        self._names.pop(fold(name), None)
