"""Choosing what moves an avatar's face.

Emotions, the mouth, blinks and gaze each come from the first of these that works: VRM expressions, ARKit shapes, and
shapes whose names say what they do. The scene's own map then replaces or adds to them.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import get_args

import numpy as np

from greenroom.base.errors import unknown
from greenroom.base.schema import at_field
from greenroom.bodies.avatar_model import EXPRESSION_VECTORS, FaceRig
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.content.appearance.avatars import Group, Signal, face_signals
from greenroom.formats.avatars.empty_shapes import EmptyShapes, Shape
from greenroom.formats.avatars.vrm import Expression, Vrm
from greenroom.formats.gltf.schema import Document, Mesh, label
from greenroom.motion.body.eye_ranges import DOWN, OUTWARD, UP
from greenroom.motion.body.face_signals import signal_matrices

VRM, ARKIT, GUESSED, OWN = "VRM expressions", "ARKit shapes", "shapes guessed by name", "the scene's map"

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]")
_SIDE_FIRST = re.compile(r"(?<![A-Za-z])([LR])(?=brow|eye|smile|mouth|squint|disgust|sneer|frown|blink)")
_SIDES = {"l": "Left", "left": "Left", "r": "Right", "right": "Right"}
_FILLERS = {"vrc", "fcl", "blend", "shape", "expression", "expressions"}
_LEAST_ARKIT = 8  # With fewer, a name such as jawOpen is chance.
_OPEN_THE_MOUTH = ("aa", "jawOpen")
# A whole-face expression often shuts the eyes and opens the mouth itself. Unless it says otherwise, it takes this
# share from the shapes that would add to that.
_YIELDS = {"blink": 0.6, "mouth": 0.35}


@dataclass(frozen=True, slots=True)
class Driven:
    """One expression of an avatar: the signal from our face that drives it, and the shapes that it moves."""

    signal: Signal
    source: str
    shapes: dict[Shape, float]
    rules: Expression = field(default_factory=Expression)

    def moves(self, empty: EmptyShapes) -> bool:
        repaints = self.rules.material_color_binds or self.rules.texture_transform_binds
        return bool(repaints) or any(weight and shape not in empty for shape, weight in self.shapes.items())


def shape_names(document: Document, meshes: Iterable[int]) -> dict[Shape, str]:
    """A shape with no name has its number."""
    return {(mesh, at): name for mesh in meshes for at, name in enumerate(_target_names(document.meshes[mesh]))}


def _target_names(mesh: Mesh) -> list[str]:
    lists = (each.extras.get("targetNames") for each in (mesh, *mesh.primitives) if isinstance(each.extras, dict))
    names = next((each for each in lists if isinstance(each, list)), [])
    count = max((len(primitive.targets) for primitive in mesh.primitives), default=0)
    return [label(names[at]) if at < len(names) and isinstance(names[at], str) else str(at) for at in range(count)]


def choose(
    vrm: Vrm, shapes: Mapping[Shape, str], empty: EmptyShapes, own: Mapping[str, Mapping[str, float]]
) -> dict[str, Driven]:
    words = {shape: _words(name) for shape, name in shapes.items()}
    presets, arkit = face_signals().vrm, face_signals().arkit
    sources = [
        _from_vrm(vrm, shapes, empty),
        _from_arkit(words),
        *(_guessed(each, words, empty) for each in (presets, arkit)),
    ]
    chosen: dict[str, Driven] = {}
    for group in get_args(Group):
        offers = [{name: each for name, each in source.items() if each.signal.group == group} for source in sources]
        working = (offer for offer in offers if does_the_job(offer, group, empty))
        moving = (offer for offer in offers if any(each.moves(empty) for each in offer.values()))
        chosen |= next(chain(working, moving, filter(None, offers)), {})
    for name, table in own.items():
        name, driven = at_field(("face", name), _own, name, table, shapes)
        for other, each in chosen.items():
            if each.source != OWN:
                kept = {shape: weight for shape, weight in each.shapes.items() if shape not in driven.shapes}
                chosen[other] = replace(each, shapes=kept)
        chosen[name] = driven
    bound = [(name, each) for name, each in chosen.items() if _does_something(each)]
    return dict(bound[-4 * EXPRESSION_VECTORS :])


def does_the_job(driven: Mapping[str, Driven], group: Group, empty: EmptyShapes) -> bool:
    """Whether something of that group moves. Lips that only pucker cannot speak, so a mouth must open."""
    return any(
        (group != "mouth" or name in _OPEN_THE_MOUTH or each.source == OWN) and each.moves(empty)
        for name, each in driven.items()
        if each.signal.group == group
    )


def face_rig(chosen: Mapping[str, Driven], vrm: Vrm) -> FaceRig:
    driven = list(chosen.values())
    signals = signal_matrices([each.signal for each in driven])
    blends, blocks = np.zeros((2, len(driven), len(driven)))
    for row, (preset, yielding) in enumerate(chosen.items()):
        group = yielding.signal.group
        if group == "look" and yielding.source == VRM:
            signals[row] *= vrm.gaze_reach({"lookDown": DOWN, "lookUp": UP}.get(preset, OUTWARD))
        for column, (name, each) in enumerate(chosen.items()):
            rules = {"blink": each.rules.override_blink, "mouth": each.rules.override_mouth}
            rule = (rules | {"look": each.rules.override_look_at}).get(group)
            if each.signal.group != group:
                whole_face = name in face_signals().vrm and each.signal.group == "emotion"
                usual = _YIELDS.get(group, 0) * whole_face * (vrm.version in (None, "0.x"))
                blends[row, column], blocks[row, column] = rule == "blend" or usual, rule == "block"
    return FaceRig(tuple(chosen), signals, np.array([each.rules.is_binary for each in driven], float), blends, blocks)


def _does_something(driven: Driven) -> bool:
    return bool(driven.shapes or driven.rules.material_color_binds or driven.rules.texture_transform_binds)


def _from_vrm(vrm: Vrm, shapes: Mapping[Shape, str], empty: EmptyShapes) -> dict[str, Driven]:
    found = {}
    for name, signal in face_signals().vrm.items():
        if (rules := vrm.expressions.get(name.lower())) and not (signal.group == "look" and vrm.eyes_by_bone):
            binds = {(bind.mesh, bind.index): bind.weight for bind in rules.morph_target_binds}
            found[name] = Driven(signal, VRM, {shape: binds[shape] for shape in binds if shape in shapes}, rules)
    found = {name: each for name, each in found.items() if _does_something(each)}
    repeats = ("blinkLeft", "blinkRight") if "blink" in found and found["blink"].moves(empty) else ()
    return {name: each for name, each in found.items() if name not in repeats}


def _words(name: str) -> list[str]:
    """Without a prefix such as "blendShape1.", where ".L" is no prefix's end."""
    name = re.sub(r"^.*\.(?=.*[A-Za-z]{2})", "", name)
    words = [word.lower() for word in _WORD.findall(_SIDE_FIRST.sub(r"\1 ", name))]
    return [word for word in words if word not in _FILLERS]


def _from_arkit(words: Mapping[Shape, list[str]]) -> dict[str, Driven]:
    spelt = {shape: "".join(_SIDES.get(word, word) for word in each).lower() for shape, each in words.items()}
    found = {}
    for name, signal in face_signals().arkit.items():
        # Some makers split ARKit's few central shapes in two.
        endings = tuple(name.lower() + side for side in ("", "left", "right"))
        if matches := {shape: 1.0 for shape, text in spelt.items() if text.endswith(endings)}:
            found[name] = Driven(signal, ARKIT, matches)
    return found if len(found) >= _LEAST_ARKIT else {}


def _guessed(signals: Mapping[str, Signal], words: Mapping[Shape, list[str]], empty: EmptyShapes) -> dict[str, Driven]:
    found = {}
    for name, signal in signals.items():
        wanted = next((side for side in ("Left", "Right") if name.endswith(side) and signal.group != "look"), "")
        best: dict[tuple[int, str], Shape] = {}  # for each mesh and side
        for shape, each in sorted(words.items(), key=lambda pair: len("".join(pair[1]))):  # the plainest name first
            side = next((_SIDES[word] for word in each if word in _SIDES and signal.group != "look"), "")
            text = " ".join(word for word in each if not side or word not in _SIDES)
            if signal.words and re.search(signal.words, text) and (not wanted or side in ("", wanted)):
                first = best.setdefault((shape[0], side), shape)
                if first != shape and first in empty:
                    best[shape[0], side] = shape
        sided = {
            mesh for (mesh, side), shape in best.items() if side and ((mesh, "") not in best or shape not in empty)
        }
        shares = {
            shape: 0.5 if wanted and not side else 1
            for (mesh, side), shape in best.items()
            if side or mesh not in sided
        }
        if shares:
            found[name] = Driven(signal, GUESSED, shares)
    # One or two stray matches, such as a shape called "A", are no set of expressions or vowels.
    counts = {group: sum(each.signal.group == group for each in found.values()) for group in get_args(Group)}
    least = 3 if signals is face_signals().vrm else 1
    return {name: each for name, each in found.items() if counts[each.signal.group] >= least}


def _own(name: str, table: Mapping[str, float], shapes: Mapping[Shape, str]) -> tuple[str, Driven]:
    channels = {each: Signal(sum={each: 1}, group="mouth" if "mouth" in each else "emotion") for each in FACE_CHANNELS}
    known = channels | face_signals().arkit | face_signals().vrm
    spelt = next((each for each in known if each.lower() == name.lower()), None)
    if spelt is None:
        raise unknown("expression", name, [*face_signals().vrm, *known])
    for shape in table.keys() - set(shapes.values()):
        raise unknown("shape", shape, shapes.values())
    return spelt, Driven(known[spelt], OWN, {shape: table[each] for shape, each in shapes.items() if each in table})
