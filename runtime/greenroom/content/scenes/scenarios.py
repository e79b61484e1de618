"""Role-play scenarios: a scene, with the story that pupils read and a card for each part."""

from collections.abc import Collection, Mapping
from itertools import product
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENARIOS, built_in_names
from greenroom.base.schema import Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.casting import CastTable, role_path
from greenroom.content.scenes.role_cards import CardTable, ScenarioTable, media_path, out_of_role, role_for
from greenroom.content.scenes.roles import Role
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import SceneFile, load_scene, scene_path

_SIDES = "bully", "victim"


class Card(Schema):
    """A resolved role card: what the player of one part is told, and the role with which the AI actor would play it."""

    description: str
    brief: str
    out_of_role: tuple[str, ...]  # labels
    bit_part: bool
    role: Role
    called: tuple[str, ...] = ()
    side: str | None = None  # "bully" or "victim", if that is its role.


def bullying_in(cards: Mapping[str, Card]) -> tuple[tuple[str, str], ...]:
    """Each bully with each victim."""
    bullies, victims = ([name for name, card in cards.items() if card.side == side] for side in _SIDES)
    return tuple(product(bullies, victims))


class Scenario(Schema):
    """A resolved role-play scenario: a scene, its story, and a card for each part.

    It needs no file but its media, so a class can store it as JSON and is not affected by later edits.
    """

    name: str
    title: str
    summary: str
    audience: str
    story: str
    notes: str
    questions: tuple[str, ...]
    media: str | None  # an absolute path
    scene: Scene  # Nobody in it is an AI actor.
    cards: dict[str, Card]  # by character, in the cast's order
    turns: tuple[str, ...] = ()

    def played_by_ai(self, characters: Collection[str]) -> Scene:
        """The scene, with the AI actor in these seats and in no other."""
        roles = {name: self.cards[name].role for name in characters}
        cast = tuple(member.model_copy(update={"actor": roles.get(member.name)}) for member in self.scene.cast)
        return self.scene.model_copy(update={"cast": cast, "bullying": bullying_in(self.cards)})


def built_in_scenarios() -> list[str]:
    return built_in_names(SCENARIOS)


def load_scenario(name: str | Path) -> Scenario:
    """A built-in name or a path. Any scene with a cast will do: what it leaves out is blank."""
    path = scene_path(name)
    scene, written = load_scene(path).scene, load_toml(path, SceneFile)
    if scene.offstage:
        raise GreenroomError(f"{path}: {scene.offstage[0].name} is off stage, which no part in a role-play may be")
    if not scene.cast:
        raise GreenroomError(f"{path}: has no parts to play; add a [cast.NAME] table for each")
    table, vocabulary = written.scenario or ScenarioTable(), Vocabulary(scene.emotions)
    stem = path.absolute().parent.name if path.name == "scene.toml" else path.stem
    return Scenario(
        name=stem,
        title=scene.title or stem.replace("_", " ").capitalize(),
        **table.model_dump(exclude={"media"}),
        media=str(media_path(table.media, path.parent).absolute()) if table.media else None,
        scene=scene.model_copy(update={"cast": tuple(each.model_copy(update={"actor": None}) for each in scene.cast)}),
        cards={name: _card(each, path.parent, vocabulary) for name, each in written.cast.items()},
    )


def _card(member: CastTable, folder: Path, vocabulary: Vocabulary) -> Card:
    card = member.card or (CardTable(role=member.actor, bit_part=True) if member.actor else CardTable())
    return Card(
        description=card.description,
        brief=card.brief,
        called=card.called,
        side=card.role if card.role in _SIDES else None,
        out_of_role=tuple(sorted(out_of_role(card, vocabulary))),
        bit_part=card.bit_part,
        role=role_for(card, role_path(card.role, folder), vocabulary),
    )
