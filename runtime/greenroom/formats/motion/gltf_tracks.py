"""The animations of a glTF, GLB or VRMA file: step, linear and cubic keys on nodes."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from greenroom.base.arrays import Floats
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import at_field
from greenroom.formats.gltf.bind_pose import bind_pose
from greenroom.formats.gltf.reader import Gltf, item
from greenroom.formats.gltf.schema import AnimationSampler, Index, Label, Part
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.matrices import compose
from greenroom.formats.motion.tracks import RestPose, Tracks
from greenroom.motion.body import quaternions as q

_VRMA = "VRMC_vrm_animation"
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


class _NodeUse(Part):
    node: Index


class _Humanoid(Part):
    human_bones: dict[Label, _NodeUse]


class _Expressions(Part):
    preset: dict[Label, _NodeUse] = Field(default_factory=dict)
    custom: dict[Label, _NodeUse] = Field(default_factory=dict)


class _LookAt(Part):
    node: Index | None = None


class _VrmAnimation(Part):
    humanoid: _Humanoid | None = None
    expressions: _Expressions = _Expressions()
    look_at: _LookAt = _LookAt()


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """The keys of one animated property of a node."""

    times: Floats  # (keys,), seconds
    values: Floats  # (keys, width), or for a cubic (keys, 3, width): the slope in, the value and the slope out
    interpolation: str
    turning: bool

    def at(self, times: Floats) -> Floats:
        """As in appendix C of glTF 2.0. It holds its first and last values outside its keys."""
        before = np.clip(self.times.searchsorted(times + 1e-7, side="right") - 1, 0, len(self.times) - 1)
        after = np.minimum(before + 1, len(self.times) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        t = np.clip((times - self.times[before])[:, None] / np.maximum(span, 1e-9), 0, 1) * (span > 0)
        start, end = self.values[before], self.values[after]
        if self.interpolation == "CUBICSPLINE":
            slopes = span * t * (1 - t) * ((1 - t) * start[:, 2] - t * end[:, 0])
            values: Floats = start[:, 1] + (end[:, 1] - start[:, 1]) * t * t * (3 - 2 * t) + slopes
        elif self.interpolation == "STEP":
            values = start
        else:
            values = _slerp(q.unit(start), q.unit(end), t) if self.turning else start + (end - start) * t
        return np.where(q.length(values)[:, None] > 1e-9, q.unit(values), q.IDENTITY) if self.turning else values


def _slerp(start: Floats, end: Floats, t: Floats) -> Floats:
    half = q.angle_between(start, end)[:, None] / 2 + 1e-6
    return np.asarray(start * np.sin((1 - t) * half) + end * np.copysign(np.sin(t * half), q.dot(start, end)[:, None]))


def animation_names(gltf: Gltf) -> list[str]:
    """One with no name, or with an earlier one's, goes by its number from 1."""
    names: dict[str, None] = {}
    for number, animation in enumerate(gltf.document.animations, 1):
        name = animation.name or str(number)
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return list(names)


def animation_seconds(gltf: Gltf) -> list[float]:
    """Of each animation, from its keys' times alone."""
    inputs = [{sampler.input for sampler in each.samplers} for each in gltf.document.animations]
    ends = {index: float(gltf.floats(index, 1).max(initial=0)) for index in set[int]().union(*inputs)}
    return [max(map(ends.__getitem__, each), default=0.0) for each in inputs]


def animation_number(gltf: Gltf, name: str | None) -> int:
    names = animation_names(gltf)
    if not names:
        raise GreenroomError("holds no animation; export it with one")
    if name is None:
        if len(names) > 1 and _VRMA not in (gltf.document.extensions or {}):  # VRMA's rule is to play the first.
            listed = f"`{command_line('check', 'FILE')}` lists them"
            raise GreenroomError(f'holds {len(names)} animations; choose one, as in animation = "{names[0]}". {listed}')
        return 0
    # Blender puts the armature's name first: "Armature|Walk".
    for spelt in (str, str.casefold, lambda each: each.rpartition("|")[2].casefold()):
        if matches := [number for number, each in enumerate(names) if spelt(each) == spelt(name)]:
            return matches[0]
    raise unknown("animation", name, names)


class GltfTracks(Tracks):
    """One animation of a glTF, GLB or VRMA file, with the skeleton that it moves."""

    def __init__(self, gltf: Gltf, number: int) -> None:
        self._nodes, animation = gltf.nodes, gltf.document.animations[number]
        self.notes = []
        self.curves: dict[tuple[int, str], Curve] = {}
        self._read: dict[int, Floats] = {}
        for channel in animation.channels:
            node, path = channel.target.node, channel.target.path
            if node is not None and path in _WIDTHS:
                item(self._nodes.names, node, "node")
                sampler = item(animation.samplers, channel.sampler, "animation sampler")
                self.curves[node, path] = at_field(("animations", number), self._curve, gltf, sampler, path)
        self.seconds = max((float(curve.times[-1]) for curve in self.curves.values()), default=0.0)
        vrm = gltf.document.extension(_VRMA, _VrmAnimation) or _VrmAnimation()
        given = {joint: use.node for joint, use in vrm.humanoid.human_bones.items()} if vrm.humanoid else None
        self._expressions = {name: use.node for name, use in vrm.expressions.preset.items()}
        self._gaze = None if vrm.look_at.node is None else self.curves.get((vrm.look_at.node, "rotation"))
        face = {vrm.look_at.node, *self._expressions.values(), *(use.node for use in vrm.expressions.custom.values())}
        self.only_face = bool(self.curves) and all(node in face for node, _ in self.curves)
        self.rest = RestPose(self._bones(gltf), self._nodes.world, given)
        if given or gltf.document.skins:
            self.modelled = self.rest if given else self._as_bound(gltf)  # VRMA's nodes are always in a T-pose.

    def local(self, bone: int, times: Floats) -> Floats:
        nodes = self._nodes
        return compose(
            *(
                curve.at(times) if (curve := self.curves.get((bone, path))) else np.tile(rest[bone], (len(times), 1))
                for path, rest in zip(_WIDTHS, (nodes.translations, nodes.rotations, nodes.scales), strict=True)
            )
        )

    def expressions(self, times: Floats) -> dict[str, Floats]:
        """VRMA keeps each weight in a node's X."""
        curves = {name: self.curves.get((node, "translation")) for name, node in self._expressions.items()}
        return {name: np.clip(curve.at(times)[:, 0], 0, 1) for name, curve in curves.items() if curve}

    def gaze(self, times: Floats) -> Floats | None:
        return q.rotate(self._gaze.at(times), q.Z) if self._gaze else None

    def _curve(self, gltf: Gltf, sampler: AnimationSampler, path: str) -> Curve:
        if sampler.input not in self._read:
            self._read[sampler.input] = gltf.floats(sampler.input, 1)[:, 0].astype(float)
        times, values = self._read[sampler.input], gltf.floats(sampler.output, _WIDTHS[path]).astype(float)
        cubic = sampler.interpolation == "CUBICSPLINE"
        if not len(times) or len(values) != len(times) * (3 if cubic else 1):
            raise GreenroomError(f"has {len(values)} values for {len(times)} keys; export the file again")
        if (np.diff(times) < 0).any():
            raise GreenroomError("has keys that go back in time; export the file again")
        values = values.reshape(len(times), 3, -1) if cubic else values
        return Curve(times, values, sampler.interpolation, path == "rotation")

    def _as_bound(self, gltf: Gltf) -> RestPose | None:
        """None if the skin does not say, or is damaged: the motion can do without it."""
        skins, bones = gltf.document.skins, self.rest.bones
        moving = {node for node, _ in self.curves}
        skin = max(range(len(skins)), key=lambda each: len(moving.intersection(skins[each].joints)))
        if skins[skin].inverse_bind_matrices is None:
            return None
        try:
            world = bind_pose(gltf, skin, bones.usable, bones.depths)
        except GreenroomError:
            return None
        return self.rest if world is None else self.rest.moved_to(world, bones.flesh)

    def _bones(self, gltf: Gltf) -> Bones:
        """Of several skeletons, the first that moves most."""
        nodes, moving = self._nodes, {node for node, _ in self.curves}
        skins = [{joint for joint in skin.joints if joint < len(nodes.names)} for skin in gltf.document.skins]
        usable = np.ones(len(nodes.names), bool)
        if skins:
            main = max(skins, key=lambda joints: len(joints & moving))
            others = [joints for joints in skins if not joints & main]
            # Small skins are parts of the one body, such as its hair.
            usable[[joint for joints in others if len(joints) > 0.7 * len(main) for joint in joints]] = False
            usable[[row for row, node in enumerate(gltf.document.nodes) if node.mesh is not None]] = False
            usable[list(main)] = True
        flesh = np.full((len(usable), 3), np.nan)  # A model's feet stand flat at rest, whether or not it came along.
        return Bones(nodes.names, nodes.parents, nodes.world[:, :3, 3], usable, flesh)
