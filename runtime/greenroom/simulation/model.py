"""A scene compiled to arrays: everything that is authored, and nothing that a tick changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import get_args

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Bools, Catalogue, Floats
from greenroom.base.compiling import kernel_cache
from greenroom.base.compiling.kernels import IMPORTS
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.content.animation.gesture_rules import Phrase
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.psychology.relationships import Relationship, weights
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.places import Target
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.switches import NaturalPart
from greenroom.formats.motion.files import load_captures
from greenroom.mind import chosen_masks, knowledge, masking, varied_gaze
from greenroom.mind.contagion import Ties
from greenroom.mind.emotion import Temperament
from greenroom.mind.mimetic.mood import Natures, compile_natures
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.model import MotionModel, Seating
from greenroom.simulation import contagion_model, placement
from greenroom.simulation.crowd.population import Population, compile_crowd, obstacles
from greenroom.simulation.gestures.words import phrase_of
from greenroom.simulation.movement import groups
from greenroom.simulation.movement.floor import Floor
from greenroom.simulation.movement.rapport import Rapport, compile_rapport

Catalogues = Mapping[Catalogue, tuple[str, ...]]


@dataclass(frozen=True)
class Model:
    """A compiled scene, which a tick reads and never changes.

    Its arrays run over the scene's cast, which includes those who have left and are still walking off.
    """

    scene: Scene
    exits: Mapping[str, tuple[float, float, float]]  # Where each of those is going.
    vocabulary: Vocabulary
    names: tuple[str, ...]
    index: Mapping[str, int]  # of those present
    actors: frozenset[str]  # played by the AI actor
    unseen: tuple[int, ...]  # They have rows like everyone else, but no body on the stage.
    visible: Bools  # (n, n), whom each may look at
    temperament: Temperament
    natures: Natures | None  # None where nobody has a personality
    ties: Ties
    crowd: Population | None
    motion: MotionModel
    floor: Floor

    @cached_property
    def drawn(self) -> list[int]:
        """Everyone but the unseen, including those who are walking off."""
        return [who for who in range(len(self.names)) if who not in self.unseen]

    @cached_property
    def on_stage(self) -> list[int]:
        """Those of them who have not left."""
        return [who for who in self.index.values() if who not in self.unseen]

    @cached_property
    def rapport(self) -> Rapport:
        return compile_rapport(self.scene, self.vocabulary)

    @cached_property
    def moves_unasked(self) -> bool:
        return self.scene.uses("spacing") or self.scene.uses("actions")

    @cached_property
    def uses(self) -> frozenset[NaturalPart]:
        """For what a tick asks, since asking the scene is slower."""
        return frozenset(filter(self.scene.uses, get_args(NaturalPart)))

    @cached_property
    def spoken_places(self) -> Mapping[Phrase, Target]:
        """Each place by its name as it would be said, and by the last word of that if no other place ends in it."""
        whole = {phrase_of(name): name for name in self.scene.named_places()}
        last = [phrase[-1:] for phrase in whole]
        return {phrase[-1:]: name for phrase, name in whole.items() if last.count(phrase[-1:]) == 1} | whole

    @cached_property
    def loud(self) -> Bools:
        return knowledge.loud_labels(self.vocabulary)

    @cached_property
    def gaze_habits(self) -> varied_gaze.Habits:
        return varied_gaze.habits(self.rapport.warmth, self.rapport.power, self.vocabulary)

    @cached_property
    def mask_audiences(self) -> Bools:
        """(n, n), of those who are present."""
        before = [member.mask.before if member.mask else "everyone" for member in self.scene.cast]
        return chosen_masks.audiences(before, self.rapport.warmth, self.temperament.matrix_of > 0) & self.visible

    @property
    def finds_routes(self) -> bool:
        """Whether walks to a mark do. In a tableau they go straight, as the first release's did."""
        return self.moves_unasked or bool(self.scene.obstacles) or self.scene.is_furnished

    @property
    def catalogues(self) -> Catalogues:
        return {
            "characters": self.names,
            "emotions": self.vocabulary.labels,
            "clips": self.motion.clip_library.names,
            "face_channels": FACE_CHANNELS,
        }


def compile_scene(
    scene: Scene, exits: Mapping[str, tuple[float, float, float]] | None = None, previous: Model | None = None
) -> Model:
    """`previous` lends whatever has not changed, because fitting clips to bodies takes longer than a tick."""
    exits = exits or {}
    if previous and _clip_library_source(previous.scene) == _clip_library_source(scene):
        vocabulary, clip_library = previous.vocabulary, previous.motion.clip_library
    elif not (scene.emotions or scene.clips):
        vocabulary, clip_library = _built_in_clips()
    else:
        vocabulary = Vocabulary(scene.emotions)
        clip_library = ClipLibrary(vocabulary, scene.clips, scene.clip_emotions, load_captures(scene.clips))
    names = tuple(member.name for member in scene.cast)
    present = np.array([name not in exits for name in names], dtype=bool)
    marks = np.array([exits.get(name, (0.0, 0.0, 0.0)) for name in names]).reshape(-1, 3)
    unseen = np.array([member.unseen for member in scene.cast], dtype=bool)
    on_stage, has_mark = [each for each in scene.cast if each.name not in exits and not each.unseen], present & ~unseen
    for who in np.flatnonzero(unseen).tolist():
        marks[who] = placement.unseen_place(scene.cast[who])
    seating = Seating(
        present & np.array(list(map(scene.is_seated, scene.cast)), bool), placement.table_for(scene, on_stage)
    )
    floor = Floor(scene, seating.table)
    if stands_in_groups(scene, len(on_stage)):
        distance = compile_rapport(scene, vocabulary).distance[np.ix_(has_mark, has_mark)]
        marks[has_mark] = groups.marks_in_groups(on_stage, distance, floor)
    else:
        marks[has_mark] = placement.marks(scene, on_stage)
        if scene.uses("spacing") and len(on_stage) > groups.LARGEST and not (seating.table or scene.is_furnished):
            marks[has_mark] = groups.marks_that_fit(on_stage, marks[has_mark], floor, scene.scenery().room)
    if scene.is_furnished:
        marks[has_mark] = groups.marks_among_furniture(on_stage, marks[has_mark], floor)
    looks = [member.look for member in scene.cast]
    if clip_library.captures or any(isinstance(look, ImportedLook) for look in looks):
        kernel_cache.prepare(IMPORTS)
    crowd = previous.crowd if previous and _crowd_source(previous.scene) == _crowd_source(scene) else None
    if scene.crowd and not crowd:
        crowd = compile_crowd(scene, vocabulary, obstacles(marks[~unseen], seating.table))
    return Model(
        scene=scene,
        exits=exits,
        vocabulary=vocabulary,
        names=names,
        index={name: number for number, name in enumerate(names) if name not in exits},
        actors=frozenset(member.name for member in scene.cast if member.actor and member.name not in exits),
        unseen=tuple(np.flatnonzero(unseen).tolist()),
        visible=present & present[:, None] & ~np.eye(len(names), dtype=bool),
        temperament=_temperament(scene, vocabulary),
        natures=compile_natures(scene, vocabulary),
        ties=contagion_model.compile_ties(scene, vocabulary, exits),
        crowd=crowd,
        motion=MotionModel(
            looks,
            marks,
            seating,
            randomness.streams(scene.seed, names),
            clip_library,
            scene.models,
            scene.uses("varied_gaze"),
            unseen,
            gestures_from_words=scene.uses("gestures"),
        ),
        floor=floor,
    )


def stands_in_groups(scene: Scene, count: int) -> bool:
    """Whether relationships decide the marks of so many people. Chairs stay where they are."""
    has_chairs = (scene.table and not scene.is_furnished) or scene.seating or any(map(scene.is_seated, scene.cast))
    return scene.uses("spacing") and 0 < count <= groups.LARGEST and not has_chairs


def with_relationships(model: Model, scene: Scene) -> Model:
    """For a scene that differs from the model's only in its relationships."""
    ties = contagion_model.compile_ties(scene, model.vocabulary, model.exits)
    return replace(model, scene=scene, ties=ties, temperament=_temperament(scene, model.vocabulary))


def response_matrix(relationship: Relationship, scene: Scene, vocabulary: Vocabulary) -> Floats:
    """Weights by seen and felt label. A seen label with no response of its own uses its family head's."""
    matrix = np.zeros((len(vocabulary.names), len(vocabulary.labels)))
    given = weights(relationship, scene.kinds) if relationship.model == "respond" else {}
    for (sees, feels), weight in given.items():
        matrix[vocabulary.index[sees], vocabulary.index[feels]] = weight
    seen = {sees for sees, _ in given}
    rows = [vocabulary.index[label if label in seen else vocabulary.head(label)] for label in vocabulary.names]
    return matrix[rows]


@cache
def _built_in_clips() -> tuple[Vocabulary, ClipLibrary]:
    """Most scenes add nothing, and so share the clips that have been fitted to each build."""
    vocabulary = Vocabulary()
    return vocabulary, ClipLibrary(vocabulary, {}, {})


def _clip_library_source(scene: Scene) -> object:
    return list(scene.emotions.items()), scene.clips, scene.clip_emotions


def _crowd_source(scene: Scene) -> object:
    floor = scene.set, scene.backdrop, scene.obstacles
    return scene.crowd, floor, scene.seed, scene.models.masking, list(scene.emotions.items())


def _temperament(scene: Scene, vocabulary: Vocabulary) -> Temperament:
    count = len(scene.cast)
    index = {member.name: number for number, member in enumerate(scene.cast)}
    base = np.zeros((count, len(vocabulary.labels)))
    for row, member in zip(base, scene.cast, strict=True):
        row[[vocabulary.index[label] for label in member.base]] = list(member.base.values())

    matrices: list[Floats] = [np.zeros((len(vocabulary.names), len(vocabulary.labels)))]
    numbers: dict[Relationship, int] = {}

    def number_of(relationship: Relationship) -> int:
        if relationship not in numbers:
            matrix = response_matrix(relationship, scene, vocabulary)
            numbers[relationship] = len(matrices) if matrix.any() else 0
            matrices.append(matrix)
        return numbers[relationship]

    matrix_of = np.full((count, count), number_of(scene.usual_relationship()))
    for name, others in scene.relationships.items():
        for other, relationship in others.items():
            if name in index and other in index:
                matrix_of[index[name], index[other]] = number_of(relationship)
    np.fill_diagonal(matrix_of, 0)
    responding = scene.models.responses and not scene.models.limited  # `matrix_of` stays, and with it the glances.
    masks = contagion_model.authored_masks(scene, vocabulary)
    mask_weights = masking.weight_table(vocabulary, scene.mask_weights)
    families = np.array([vocabulary.index[vocabulary.head(label)] for label in vocabulary.names])
    responses = np.array(matrices) * responding
    chooses = np.array([bool(each.mask and each.mask.before != "everyone") for each in scene.cast], bool)
    chooses &= scene.uses("chosen_masks")
    return Temperament(base, responses, matrix_of, masks, mask_weights, families, chooses, scene.models.masking)
