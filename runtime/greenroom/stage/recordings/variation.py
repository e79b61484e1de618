"""The same words performed differently: relationships and base emotions taken from another scene file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from greenroom.base.schema import FieldError, at_field
from greenroom.base.toml_files import load_toml, located_in
from greenroom.content.protocol.events import Event, Join
from greenroom.content.psychology.relationships import (
    Kind,
    ModelName,
    Relationship,
    built_in_kinds,
    kind_name,
    resolve_kind,
    resolve_relationship,
)
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.casting import Casting, cast_member, character_path
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.scenes.scene_files import SceneFile

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Variation:
    """Relationships and base emotions to put in place of a scene's own."""

    original: Scene
    whole: bool  # It lists the whole opening cast, so what it leaves out is gone rather than kept.
    bases: dict[str, dict[str, float]]
    kinds: dict[str, Kind]
    default_relationship: str | None
    default_model: ModelName | None
    relationships: dict[tuple[str, str], Relationship]

    def scene(self, scene: Scene) -> Scene:
        """For the original scene, or a later edit of it."""
        kept = None if self.whole else scene.default_relationship
        varied = scene.model_copy(
            update={
                "cast": tuple(
                    member.model_copy(update={"base": self.bases.get(member.name, member.base)})
                    for member in scene.cast
                ),
                "kinds": self.original.kinds | scene.kinds | self.kinds,
                "default_relationship": self.default_relationship or kept,
                "default_model": self.default_model or scene.default_model,
                "relationships": {} if self.whole else scene.relationships,
                # An edit may have dropped an emotion that the variation names.
                "emotions": _with_missing(scene.emotions, self.original.emotions),
                "clips": _with_missing(scene.clips, self.original.clips),
            }
        )
        for pair, relationship in self.relationships.items():
            varied = varied.related(*pair, relationship)
        return varied

    def events(self, events: Iterable[Event]) -> list[Event]:
        return [
            event.model_copy(update={"base": self.bases[event.character]})
            if isinstance(event, Join) and event.character in self.bases
            else event
            for event in events
        ]


def read_variation(path: Path, original: Scene, latecomers: Iterable[str]) -> Variation:
    """Its names are those of the original's cast and of those who came later, whether or not it lists them."""
    written = load_toml(path, SceneFile)
    roster = Roster([*latecomers, *(member.name for member in original.cast)])
    vocabulary = Vocabulary(original.emotions)
    with located_in(path):
        bases = {}
        for name, table in written.cast.items():
            file = None
            if table.character is not None:
                file = at_field(("cast", name, "character"), character_path, table.character, path.parent)
            member = at_field(("cast", name), cast_member, name, Casting(base=table.base), file, vocabulary)
            bases[at_field(("cast", name), roster.find, name)] = member.base
        whole = bool(bases) and all(member.name in bases for member in original.cast)
        kinds = dict(built_in_kinds()) if whole else {}
        for name, kind in written.kinds.items():
            kinds[spelling(name)] = at_field(("kinds", name), resolve_kind, kind, vocabulary)
        known, default = original.kinds | kinds, written.default_relationship
        default = at_field(("default_relationship",), kind_name, default, known) if default else None
        relationships = {}
        for name, others in written.relationships.items():
            for other, relationship in others.items():
                place = ("relationships", name, other)
                pair = at_field(place[:2], roster.find, name), at_field(place, roster.find, other)
                if pair[0] == pair[1]:
                    raise FieldError(place, "a character cannot respond to itself; name another")
                relationships[pair] = at_field(place, resolve_relationship, relationship, known, vocabulary)
    model = written.default_model if whole or "default_model" in written.model_fields_set else None
    return Variation(original, whole, bases, kinds, default, model, relationships)


def _with_missing(present: dict[str, T], others: dict[str, T]) -> dict[str, T]:
    return present | {name: each for name, each in others.items() if name not in present}
