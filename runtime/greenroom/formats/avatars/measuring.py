"""An avatar's measurements, by which its feet find the floor and its hands its body."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.content.appearance.avatars import SOLE_POINTS, TORSO_LEVELS, Measures
from greenroom.formats.avatars.vrm import Vrm
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.proportions import HIPS_OVER_SOCKETS

HEAD, TRUNK = JOINT["head"], [JOINT[name] for name in ("hips", "spine", "chest", "upperChest")]
_SOCKETS, _KNEES, _ANKLES, _TOES = (both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes"))
_UNITS = (1, 0.01, 0.1, 0.0254, 0.001, 100)  # in metres; the last is a model in metres under a scale of 0.01
_PEOPLE = (1.2, 2.1)
_THINNEST = 0.01  # of the height
_ENOUGH = 12  # points to measure by
_LEANS = [(0.0, 0.0)] + [(lean, way) for lean in (0.45, 1.3, 2.4) for way in np.arange(8) * np.pi / 4]
_OUTWARD = np.array([(np.sin(lean) * np.sin(way), -np.cos(lean), np.sin(lean) * np.cos(way)) for lean, way in _LEANS])


@dataclass(frozen=True, slots=True)
class Fit:
    """An avatar's measurements, and the transform from the file's world to ours.

    In ours it stands on the origin, and its height is 1.
    """

    upright: Floats  # (4,), the rotation from the file's axes to ours
    origin: Floats  # (3,), the floor between its feet, in our axes and the file's units
    height: float  # in the file's units
    bind_positions: Floats  # (joints, 3), in our world
    measures: Measures

    def points(self, positions: Floats) -> Floats:
        return np.asarray((q.rotate(self.upright, positions) - self.origin) / self.height)

    @property
    def metres(self) -> float | None:
        return next(
            (round(self.height * unit, 3) for unit in _UNITS if _PEOPLE[0] <= self.height * unit <= _PEOPLE[1]), None
        )


def measure(humanoid: Humanoid, bone_positions: Floats, points: Floats, joints: Ints, vrm: Vrm) -> Fit:
    """`points` are spread over its surface, in the file's world, and each moves most with one of `joints`."""
    points, rest = q.rotate(humanoid.upright, points), humanoid.rest.copy()
    bind = np.where(humanoid.bones[:, None] >= 0, q.rotate(humanoid.upright, bone_positions[humanoid.bones]), rest)
    leg = humanoid.leg_length
    ankle = _ankle_height(bind, points[np.isin(joints, [*_KNEES, *_ANKLES, *_TOES])], leg)
    _straighten_legs(rest, ankle, humanoid.bones[_TOES].min() >= 0)
    origin = rest[_ANKLES].mean(0) - ankle * q.Y
    rest, bind, points = rest - origin, bind - origin, points - origin
    rest[0] = bind[0] = HIPS_OVER_SOCKETS * rest[_SOCKETS].mean(0)
    centre, radii = _head(points[joints == HEAD], rest)
    height = float(max(centre[1] + radii[1], rest[:, 1].max()))
    torso = _torso(points[np.isin(joints, [*TRUNK, *_SOCKETS])], rest)
    radii, torso[:, :2] = np.maximum(radii, _THINNEST * height), np.maximum(torso[:, :2], _THINNEST * height)
    soles = np.concatenate([_sole(points[joints == each] - bind[each], rest[each, 1]) for each in (*_ANKLES, *_TOES)])
    in_reach = all((np.abs(each) < 8 * height).all() for each in (rest, centre, radii, torso, soles))
    if not in_reach or min(leg, rest[both("UpperArm"), 1].min() - rest[_SOCKETS[0], 1]) < 0.02 * height:
        raise GreenroomError("is not a humanoid that stands on two legs at rest; export it in a T-pose or an A-pose")
    lengths = {"rest": rest, "head_centre": centre, "head_radii": radii, "torso": torso, "soles": soles}
    rounded = {name: np.round(each / height, 5).tolist() for name, each in lengths.items()}
    ranges = vrm.eye_ranges if vrm.eye_ranges and vrm.eyes_by_bone else None
    measures = Measures.model_validate(rounded | {"eye_share": vrm.eye_share, "eye_ranges": ranges})
    return Fit(humanoid.upright, origin, height, bind / height, measures)


def _ankle_height(bind: Floats, feet: Floats, leg: float) -> float:
    ankle = bind[_ANKLES, 1].mean()
    measured = ankle - feet[:, 1].min() if len(feet) else 0
    return float(measured if 0.01 * leg < measured < 1.5 * leg else 0.12 * leg)


def _sole(flesh: Floats, height: float) -> Floats:
    """Whichever way the joint tilts, one of these is about its lowest point. At rest, none is under the floor."""
    found = flesh[(flesh @ _OUTWARD.T).argmax(0)] if len(flesh) else np.zeros((SOLE_POINTS, 3))
    found[:, 1] = np.maximum(found[:, 1], -height)
    return found


def _straighten_legs(rest: Floats, ankle: float, has_toes: bool) -> None:
    """The rig's legs are alike, and hang straight from level sockets."""
    toes = rest[_TOES] - rest[_ANKLES]
    middle, apart = rest[_SOCKETS].mean(0), abs(rest[_SOCKETS[0], 0] - rest[_SOCKETS[1], 0]) / 2
    for pair in (_SOCKETS, _KNEES, _ANKLES):
        rest[pair] = [(middle[0] + side * apart, rest[pair, 1].mean(), middle[2]) for side in (1, -1)]
    rest[_TOES] = rest[_ANKLES] + (toes if has_toes else toes * (1, 0, 1) - 0.8 * ankle * q.Y)


def _head(points: Floats, rest: Floats) -> tuple[Floats, Floats]:
    joint = rest[HEAD]
    least = 0.04 * joint[1]
    above = points[points[:, 1] > joint[1]]
    if len(above) < _ENOUGH:
        return joint + 1.5 * least * q.Y, np.full(3, 2 * least)
    # Long hair hangs from the head too, and is no part of it.
    low, high = np.percentile(above, [2, 98], axis=0)
    high[1] = np.percentile(above[:, 1], 99.8)
    low[1] = max(points[:, 1].min(), joint[1] - 0.3 * (high[1] - joint[1]))
    return (low + high) / 2, np.maximum((high - low) / 2, least)


def _torso(points: Floats, rest: Floats) -> Floats:
    shoulder = np.abs(rest[both("UpperArm")]).mean(0)
    levels = np.linspace(rest[_SOCKETS[0], 1], shoulder[1], TORSO_LEVELS)
    spine = np.interp(levels, np.maximum.accumulate(rest[TRUNK, 1]), rest[TRUNK, 2])
    sections = []
    for level, middle in zip(levels, spine, strict=True):
        band = points[np.abs(points[:, 1] - level) < 0.6 * (levels[1] - levels[0])]
        if len(band) < _ENOUGH:
            sections.append((0.85 * shoulder[0], 0.6 * shoulder[0], middle))
            continue
        back, front = np.percentile(band[:, 2], [3, 97])
        back = max(back, middle - 1.2 * abs(front - middle))  # A cape or a pack is not in the hands' way.
        width = np.percentile(np.abs(band[:, 0]), 94)
        sections.append((width, (front - back) / 2, (front + back) / 2))
    return np.array(sections)
