"""Sampling a performance's poses and faces, frame by frame, for export as GLB or BVH."""

from collections.abc import Iterable, Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.props import PropName
from greenroom.content.appearance.looks import Look
from greenroom.formats.writing.joints import AnimatedCharacter, local_pose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import HANDS, LEFT, Pose
from greenroom.motion.pose.world import HeldProp
from greenroom.stage.frames.frame import Frame


def acted_by(names: Sequence[str], frames: Iterable[Frame]) -> list[AnimatedCharacter]:
    """Those of `names` who are on stage in any frame, each in the body that it first has."""
    bodies: dict[str, tuple[Look, Floats]] = {}
    moments: dict[str, list[tuple[int, Floats, Floats, Floats]]] = {name: [] for name in names}
    held: dict[str, dict[PropName, dict[int, Floats]]] = {name: {} for name in names}
    count = 0
    for number, frame in enumerate(frames):
        offsets, rotations = local_pose(frame.pose.positions, frame.pose.rotations)
        for row, figure in enumerate(frame.figures):
            if figure.name in moments:
                bodies.setdefault(figure.name, (figure.look, offsets[row]))
                turns = rotations[row].astype(np.float32)
                moments[figure.name].append((number, offsets[row, 0].copy(), turns, frame.faces[row]))
        for prop in frame.props:
            if (holder := frame.figures[prop.holder].name) in held:
                held[holder].setdefault(prop.name, {})[number] = _against_hand(prop, frame.pose)
        count = number + 1
    cast = []
    for name in filter(bodies.__contains__, names):
        numbers, hips, rotations, faces = map(np.array, zip(*moments[name], strict=True))
        nearest = np.minimum(numbers.searchsorted(np.arange(count)), len(numbers) - 1)
        present = numbers[nearest] == np.arange(count)
        props = {prop: _every_frame(by_frame, count) for prop, by_frame in held[name].items()}
        acted = hips[nearest], rotations[nearest], faces[nearest]
        cast.append(AnimatedCharacter(name, *bodies[name], *acted, present, props))
    return cast


def _against_hand(prop: HeldProp, pose: Pose) -> Floats:
    hand = prop.holder, HANDS[LEFT]
    back = q.inverse(pose.rotations[hand])
    position, rotation = q.rotate(back, prop.position - pose.positions[hand]), q.multiply(back, np.array(prop.rotation))
    return np.array([*position, *rotation, prop.size])


def _every_frame(by_frame: dict[int, Floats], count: int) -> Floats:
    numbers, frames = np.array(list(by_frame)), np.arange(count)
    nearest = np.minimum(numbers.searchsorted(frames), len(numbers) - 1)
    track: Floats = np.array(list(by_frame.values()))[nearest]
    track[numbers[nearest] != frames, -1] = 0
    return track
