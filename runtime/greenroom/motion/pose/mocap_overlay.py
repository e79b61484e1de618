"""Laying imported clips over a pose. To the authored channels, such a clip is standing at ease.

The torso and head add to that pose, which keeps gaze, breath and the beats of speech. The arms and legs replace it.
"""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, both
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.body.soles import ankle_height
from greenroom.motion.clips import channels
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.clips.mocap import Captures
from greenroom.motion.easing import bump, clamp, ease, mix, soft_cap, wrap
from greenroom.motion.planning.composer import ARMS, HEAD, LEGS, TORSO, Composition

_TORSO = [JOINT[name] for name in ("spine", "chest", "upperChest")]
_HEAD = [JOINT["neck"], JOINT["head"]]
_LEG = np.array([both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes")])
_ARMS = np.setdiff1d(np.arange(JOINT["leftUpperLeg"], len(JOINTS)), _LEG)
_DEPTHS = np.zeros(len(JOINTS), int)
for _joint in _ARMS:
    _DEPTHS[_joint] = _DEPTHS[PARENTS[_joint]] + 1
_ARM_LEVELS = [np.flatnonzero(_DEPTHS[_ARMS] == depth) for depth in range(1, _DEPTHS.max() + 1)]
_SIDE = [int(JOINTS[joint].startswith("right")) for joint in _ARMS]
_STEP_STARTS, _STEP_SHARE = np.array([0.0, 0.5]), 0.5  # Through a cross-fade, one foot moves and then the other.
_STEP_HEIGHT = 0.035


class Overlay:
    """The imported clips that are playing at one moment, on the characters in `rows`."""

    def __init__(
        self, composition: Composition, clip_library: ClipLibrary, captures: Captures, rows: Ints, time: float
    ) -> None:
        self._rows, self._captures = rows, captures
        self._clip, self._began = composition.clip[rows], composition.began[rows]
        self._imported = clip_library.imported[self._clip]
        self._progress = (time - self._began) / composition.fade[rows]
        self._progress[..., 0] = 1
        self._shares = _shares(self._progress) * self._imported
        self._as_fade_began = captures.at(self._clip, self._began[..., -1:] - self._began).before
        self._moments = [captures.at(self._clip[:, part], time - self._began[:, part]) for part in range(4)]

    def pose_body(self, skeleton: Skeleton, standing: Floats) -> Floats:
        """Everything but the eyes and arms. It gives each character's turn about Y, which is left to the root.

        `standing` (n,) is 0 for someone who sits or walks, whose legs stay as they are.
        """
        rows, upper = self._rows, [*_TORSO, *_HEAD]
        standing, world = standing[rows], skeleton.rotations[rows]
        on_legs = self._shares[:, LEGS].sum(1) * standing
        attention = self._shares[:, HEAD] * (1 - self._moments[HEAD].of(self._captures.attention))
        local = q.multiply(q.inverse(world[:, PARENTS[upper]]), world[:, upper])
        local = q.blend(local, q.IDENTITY, attention.sum(1)[:, None])
        torso = self._mixed(TORSO, [0, *_TORSO], q.IDENTITY)
        local = q.multiply(local, np.concatenate([torso[:, 1:], self._mixed(HEAD, _HEAD, q.IDENTITY)], 1))
        # Without the clip's legs, the spine does the leaning that its hips did.
        local[:, 0] = q.multiply(q.blend(torso[:, 0], q.IDENTITY, on_legs), local[:, 0])
        turn = np.zeros(len(skeleton.hips))
        if on_legs.any():
            turn[rows] = wrap(self._heading()) * standing
            self._pose_legs(skeleton, world, standing)
        for number, joint in enumerate(upper):
            world[:, joint] = q.multiply(world[:, PARENTS[joint]], local[:, number])
        skeleton.rotations[rows] = world
        return turn

    def pose_arms(self, skeleton: Skeleton, at_table: Floats) -> None:
        """It comes last, and also lifts a body that a cross-fade has swung through the floor.

        For someone `at_table` (n,), a hand that the clip lowers is left to its authored rest on the table.
        """
        if self._shares[:, ARMS].any():
            world = skeleton.rotations[self._rows]
            resting = self._moments[ARMS].of(self._captures.lowered)[..., _SIDE] * at_table[self._rows, None, None]
            authored = q.multiply(q.inverse(world[:, PARENTS[_ARMS]]), world[:, _ARMS])
            local = self._mixed(ARMS, _ARMS, authored, self._shares[:, ARMS, :, None] * (1 - resting))
            for level in _ARM_LEVELS:
                world[:, _ARMS[level]] = q.multiply(world[:, PARENTS[_ARMS[level]]], local[:, level])
            skeleton.rotations[self._rows] = world
        skeleton.hips[self._rows, 1] -= skeleton.positions()[self._rows, :, 1].min(1, initial=0)

    def arm_shares(self, count: int) -> Floats:
        """(count,), how far each of the cast's arms follow imported clips."""
        shares = np.zeros(count)
        shares[self._rows] = self._shares[:, ARMS].sum(1)
        return shares

    def add_faces(self, expression: Floats) -> None:
        faces = self._moments[HEAD].of(self._captures.faces)
        expression[self._rows] += (faces * self._shares[:, HEAD, :, None]).sum(1)

    def aim_eyes(self, head: Floats) -> None:
        """A clip with its own gaze averts the eyes, as an authored clip's `head` channels do."""
        eyes = (self._moments[HEAD].of(self._captures.eyes) * self._shares[:, HEAD, :, None]).sum(1)
        rows, eyes = self._rows[eyes[:, 2] > 0], eyes[eyes[:, 2] > 0]
        authored = np.minimum(head[rows, channels.AVERT], 1) * (1 - eyes[:, 2])
        head[rows, channels.AVERT] = averted = authored + eyes[:, 2]
        head[rows, channels.EYES] = (head[rows, channels.EYES] * authored[:, None] + eyes[:, :2]) / averted[:, None]

    def _rotations(self, part: int, joints: list[int] | Ints) -> Floats:
        """(characters, layers, joints, 4)"""
        moments, frames = self._moments[part], self._captures.rotations
        before = moments.before[..., None]
        # Each keeps the sign that was nearer the T-pose when the latest cross-fade began.
        sides = np.copysign(1, frames[self._as_fade_began[:, part, :, None], joints, 3:])
        return np.asarray(
            q.blend(frames[before, joints], frames[before + 1, joints], moments.through[..., None]) * sides
        )

    def _mixed(self, part: int, joints: list[int] | Ints, authored: Floats, shares: Floats | None = None) -> Floats:
        shares = self._shares[:, part, :, None] if shares is None else shares
        shares = (shares * self._captures.moved[self._clip[:, part]][..., joints])[..., None]
        return q.unit((self._rotations(part, joints) * shares).sum(1) + _near_rest(authored) * (1 - shares.sum(1)))

    def _heading(self) -> Floats:
        """Each cross-fade keeps to the way round that was shorter when it began."""
        clip, began, imported = self._clip[:, LEGS], self._began[:, LEGS], self._imported[:, LEGS]

        def heading(layers: slice, elapsed: Floats) -> Floats:
            moments = self._captures.at(clip[:, layers], elapsed)
            return np.asarray((moments.of(self._captures.heading) + moments.turned) * imported[:, layers])

        gaps = heading(slice(-1), np.diff(began)) - heading(slice(1, None), np.zeros_like(began[:, 1:]))
        moments = self._moments[LEGS]
        headings = (moments.of(self._captures.heading) + moments.turned) * imported
        headings[:, 1:] += np.cumsum(gaps - wrap(gaps), 1)
        return np.asarray((headings * _shares(self._progress[:, LEGS])).sum(1))

    def _fitted_places(self, rest: Floats) -> tuple[Floats, Floats]:
        """Each layer's hips and ankles, for legs of any length and width, and feet of any height."""
        socket, ankle = rest[:, None, _LEG[0, 0]], rest[:, None, _LEG[2, 0]]
        usual_socket, usual_ankle = physique("teen", "average").rest[_LEG[::2, 0]]
        size = (socket - ankle)[..., 1:2] / (usual_socket - usual_ankle)[1]
        places = self._moments[LEGS].of(self._captures.places) * size[..., None]
        below_hips = q.rotate(self._rotations(LEGS, [0])[:, :, 0], (socket - rest[:, :1]) * (0, 1, 1))
        hips, ankles = places[:, :, 0] + (ankle - usual_ankle * size) * q.Y - below_hips, places[:, :, 1:]
        ankles[..., 0] += (socket - usual_socket * size)[..., :1] * (1, -1)
        feet, toes = (self._rotations(LEGS, bone) for bone in _LEG[2:])
        ankles[..., 1] += ankle_height(feet, toes, rest[:, None, None])
        return hips, ankles

    def _pose_legs(self, skeleton: Skeleton, world: Floats, standing: Floats) -> None:
        rows, rest = self._rows, skeleton.rest[self._rows]
        imported = self._imported[:, LEGS] * standing[:, None]
        shares = (self._shares[:, LEGS] * standing[:, None])[..., None]
        wanted, lifted = self._fitted_places(rest)
        hips = (wanted * shares).sum(1) + skeleton.hips[rows] * (1 - shares.sum(1))
        authored = skeleton.positions()[rows][:, None, _LEG[2]]
        ankles = mix(authored, lifted, imported[..., None, None])  # (characters, layers, feet, 3)
        stepping = (self._progress[:, LEGS, None] - _STEP_STARTS[:, None]) / _STEP_SHARE  # (characters, feet, layers)
        by_foot = _shares(stepping).swapaxes(1, 2)
        ankle = (ankles * by_foot[..., None]).sum(1)
        strides = q.length(np.diff(ankles[..., ::2], axis=1)).swapaxes(1, 2)
        lift = _STEP_HEIGHT * np.tanh((bump(stepping[..., 1:]) * strides).sum(-1) / 0.05)
        ankle[..., 1] += lift - lift.min(1, keepdims=True)  # Fades may overlap, and one foot stays down.

        world[:, :1] = self._mixed(LEGS, [0], world[:, :1], shares)
        for bone in _LEG[2:]:
            world[:, bone] = self._mixed(LEGS, bone, world[:, bone], by_foot * imported[..., None])
        lowest = ankle_height(world[:, _LEG[2]], world[:, _LEG[3]], rest[:, None])
        ankle[..., 1] += np.maximum(lowest - ankle[..., 1], 0) * shares.sum(1)

        sockets = q.rotate(world[:, :1], rest[:, _LEG[0]] - rest[:, :1])
        thigh, shin = (rest[:, _LEG[bone, :1], 1] - rest[:, _LEG[bone + 1, :1], 1] for bone in (0, 1))
        hips[:, 1] -= shares.sum(1)[:, 0] * _sinking(hips[:, None] + sockets - ankle, thigh + shin)
        skeleton.hips[rows] = hips
        upper = self._mixed(LEGS, _LEG[0], world[:, _LEG[0]], shares)
        world[:, _LEG[0]], world[:, _LEG[1]] = _reach(upper, ankle - hips[:, None] - sockets, thigh, shin)


def overlay(composition: Composition, clip_library: ClipLibrary, time: float) -> Overlay | None:
    """None while no imported clip shows."""
    if clip_library.captures is None:
        return None
    covered = time >= composition.began + composition.fade
    hidden = np.cumsum(covered[..., ::-1], -1)[..., ::-1] > covered
    rows = np.flatnonzero((clip_library.imported[composition.clip] & ~hidden).any((1, 2)))
    return Overlay(composition, clip_library, clip_library.captures, rows, time) if len(rows) else None


def _sinking(legs: Floats, length: Floats) -> Floats:
    """How far the hips must come down for both feet to reach. `legs` (..., 2, 3) run from ankle to socket."""
    aside = q.dot(legs[..., ::2], legs[..., ::2])
    highest = np.sqrt(np.maximum((0.998 * length) ** 2 - aside, 0.3**2))
    return np.asarray((legs[..., 1] - soft_cap(legs[..., 1], highest, 0.003)).max(-1))


def _reach(upper: Floats, way: Floats, thigh: Floats, shin: Floats) -> tuple[Floats, Floats]:
    """The thigh's and the shin's rotations, with the knee pointing where `upper` has it."""
    span = clamp(q.length(way), 0.1, 0.9999 * (thigh + shin))
    at_hip = np.arccos((thigh**2 + span**2 - shin**2) / (2 * thigh * span))
    at_ankle = np.arccos((shin**2 + span**2 - thigh**2) / (2 * shin * span))
    plane = q.multiply(q.between(q.rotate(upper, -q.Y), q.unit(way)), upper)
    return q.multiply(plane, q.about(q.X, -at_hip)), q.multiply(plane, q.about(q.X, at_ankle))


def _shares(progress: Floats) -> Floats:
    """Each layer fades in over those before it, along the last axis."""
    shares = ease(progress)
    shares[..., :-1] *= np.cumprod(1 - shares[..., :0:-1], axis=-1)[..., ::-1]
    return shares


def _near_rest(rotations: Floats) -> Floats:
    """Blends then pass by the T-pose. The short way from a hanging arm to a raised one could change in mid-fade."""
    return np.asarray(rotations * np.copysign(1, rotations[..., 3:]))
