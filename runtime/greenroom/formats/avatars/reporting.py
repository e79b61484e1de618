"""What `greenroom check` says about an avatar: found, guessed and missing, and its licence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.bodies.avatar_model import STYLE, AvatarModel
from greenroom.formats.avatars.empty_shapes import EmptyShapes, Shape
from greenroom.formats.avatars.faces import GUESSED, Driven
from greenroom.formats.avatars.materials import Finish
from greenroom.formats.avatars.measuring import Fit
from greenroom.formats.avatars.spring_rigging import RiggedSprings
from greenroom.formats.avatars.surfaces import Surface
from greenroom.formats.avatars.textures import Textures
from greenroom.formats.avatars.vrm import Vrm
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.formats.licences import licence
from greenroom.motion.body.rig import FINGERS, JOINT

_MOST_LISTED = 80
_METHODS = {
    "map": "Found by the file's map",
    "names": "Guessed from names",
    "shape": "Guessed from the skeleton's shape",
}
_GROUPS = {"emotion": "emotions", "mouth": "mouth", "blink": "blinks", "look": "gaze"}
_STYLES = ("lit", "unlit", "toon")
_HEAVY = 100_000  # triangles


@dataclass(frozen=True, slots=True)
class Findings:
    """Everything that converting an avatar found out, from which the report's sentences and warnings are made."""

    gltf: Gltf
    vrm: Vrm
    surfaces: Sequence[Surface]
    bones: Bones
    humanoid: Humanoid
    fit: Fit
    shapes: Mapping[Shape, str]
    empty: EmptyShapes
    driven: Mapping[str, Driven]
    model: AvatarModel
    textures: Textures
    finishes: Sequence[Finish]
    springs: RiggedSprings
    crowded_hands: str | None

    def sentences(self) -> Iterator[str]:
        styles = sorted({_STYLES[int(piece.material[STYLE, 0])] for piece in self.model.pieces})
        yield (
            f"Found: {self._triangles():,} triangles, {_count(len(self.model.pieces), 'material')} "
            f"({_listed(styles)}) and {_count(len(self.model.pictures), 'texture')}. "
            f"Meshes: {_listed(each.name for each in self.surfaces)}."
        )
        found = self.humanoid.labels(self.bones)
        body = [f"{joint} = {bone}" for joint, bone in found.items() if not _is_finger(joint)]
        fingers = _count(len(found) - len(body), "finger joint")
        yield f"{_METHODS[self.humanoid.method]}: {_listed(body)}, and {fingers}."
        yield self._stance()
        yield from self._face()
        if (springs := self.springs.springs).joints:
            yield f"Springs: {_count(len(springs.joints), 'joint')} and {_count(len(springs.colliders), 'collider')}."
        if missing := self._missing(found):
            yield f"Missing, and done without: {_listed(missing)}."
        yield licence(self.gltf.document)

    def warnings(self) -> Iterator[str]:
        if self.crowded_hands:
            yield self.crowded_hands
        if idle := sorted(self.driven.keys() - self._moving().keys()):
            yield f"its shapes for {_listed(idle)} are empty, and move nothing"
        if self.textures.lacks_ktx2:
            yield "its KTX2 textures are not read, so it has plain colours instead; export it with PNG, JPEG or WebP"
        yield from self._material_faults()
        yield from self.springs.warnings
        if (fewest := sum(len(piece.few_triangles) for piece in self.model.pieces)) > _HEAVY:
            yield f"it thins only to {fewest:,} triangles, which are slow to draw without a graphics card"
        if len(np.unique(np.concatenate([piece.mesh["joints"][:, 0] for piece in self.model.pieces]))) == 1:
            yield "all of its meshes hang from one joint, so its limbs will not be seen to move"

    def _material_faults(self) -> Iterator[str]:
        if faulty := [each for each in self.finishes if each.faults]:
            yield (
                f"its material settings {_listed(name for each in faulty for name in each.faults)} are out of range "
                f"or of the wrong type in {_listed(each.name for each in faulty)}, so their defaults are used"
            )
        lost = [
            f"the {name.removesuffix('_picture')} texture of {each.name}"
            for each in self.finishes
            for name, texture in each.toon_textures.items()
            if self.textures.number(texture) < 0
        ]
        if lost:
            yield f"it is drawn without what is missing, unreadable or too large: {_listed(lost)}; export it again"

    def _moving(self) -> dict[str, Driven]:
        numbers = set(np.unique(self.model.morphs[:, 0, 3]).tolist())
        numbers.update(*(np.flatnonzero(piece.changes.any((1, 2))).tolist() for piece in self.model.pieces))
        return {name: each for number, (name, each) in enumerate(self.driven.items()) if number in numbers}

    def _triangles(self) -> int:
        return sum(len(each.triangles) for each in self.surfaces)

    def _stance(self) -> str:
        (up, ahead), pose = self.humanoid.axes, self.humanoid.pose
        metres = self.fit.metres
        fitted = f"taken as {metres:.2f} m" if metres else "no person's height, so it gets the usual one for its age"
        return f"Guessed: {up} is up and it faces {ahead}, in {pose}. It is {self.fit.height:.3g} units tall, {fitted}."

    def _face(self) -> Iterator[str]:
        for group, words in _GROUPS.items():
            chosen = {name: each for name, each in self._moving().items() if each.signal.group == group}
            for source in dict.fromkeys(each.source for each in chosen.values()):
                names = (self._driving(name, each) for name, each in chosen.items() if each.source == source)
                yield f"Face, {words}: {source}: {_listed(names)}."
        used = {self.shapes[shape] for each in self.driven.values() for shape in each.shapes}
        empty = set(self.empty.found)
        spare = [name for shape, name in self.shapes.items() if name not in used and shape not in empty]
        if passed_over := [self.shapes[shape] for shape in sorted(empty) if self.shapes[shape] not in {*used, *spare}]:
            yield f"Shapes that are empty, and were passed over: {_listed(passed_over)}."
        if spare:
            yield f"Shapes not used, which `face` can map: {_listed(spare)}."

    def _driving(self, name: str, driven: Driven) -> str:
        shapes = " and ".join(dict.fromkeys(self.shapes[shape] for shape in driven.shapes))
        return f"{name} = {shapes}" if driven.source == GUESSED else name

    def _missing(self, found: Mapping[str, str]) -> list[str]:
        groups = {each.signal.group for each in self._moving().values()}
        groups |= {"mouth"} if "jaw" in found else set()
        groups |= {"look"} if "leftEye" in found and self.vrm.eyes_by_bone else set()
        joints = [joint for joint in JOINT if joint not in found and not joint.endswith(("Eye", "jaw"))]
        fingers = sum(map(_is_finger, joints))
        return [
            *(joint for joint in joints if not _is_finger(joint)),
            *([_count(fingers, "finger joint")] if fingers else []),
            *(f"the face's {words}" for group, words in _GROUPS.items() if group not in groups),
        ]


def _is_finger(joint: str) -> bool:
    return any(finger in joint for finger in FINGERS)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MOST_LISTED} more" if len(distinct) > _MOST_LISTED else ""
    return ", ".join(distinct[:_MOST_LISTED]) + more
