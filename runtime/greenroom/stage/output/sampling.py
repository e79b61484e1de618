"""Sampling a performance's poses and faces, frame by frame, for export as GLB or BVH."""

from collections.abc import Iterable, Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.appearance.looks import Look
from greenroom.formats.writing.joints import AnimatedCharacter, local_pose
from greenroom.stage.frames.frame import Frame


def acted_by(names: Sequence[str], frames: Iterable[Frame]) -> list[AnimatedCharacter]:
    """Those of `names` who are on stage in any frame, each in the body that it first has."""
    bodies: dict[str, tuple[Look, Floats]] = {}
    moments: dict[str, list[tuple[int, Floats, Floats, Floats]]] = {name: [] for name in names}
    count = 0
    for number, frame in enumerate(frames):
        offsets, rotations = local_pose(frame.pose.positions, frame.pose.rotations)
        for row, figure in enumerate(frame.figures):
            if figure.name in moments:
                bodies.setdefault(figure.name, (figure.look, offsets[row]))
                turns = rotations[row].astype(np.float32)
                moments[figure.name].append((number, offsets[row, 0].copy(), turns, frame.faces[row]))
        count = number + 1
    cast = []
    for name in filter(bodies.__contains__, names):
        numbers, hips, rotations, faces = map(np.array, zip(*moments[name], strict=True))
        nearest = np.minimum(numbers.searchsorted(np.arange(count)), len(numbers) - 1)
        present = numbers[nearest] == np.arange(count)
        cast.append(AnimatedCharacter(name, *bodies[name], hips[nearest], rotations[nearest], faces[nearest], present))
    return cast
