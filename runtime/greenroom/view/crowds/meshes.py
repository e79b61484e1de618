"""The nearest people, as skinned meshes with faces: one draw call for each body, material and level."""

import numpy as np
from panda3d.core import LVecBase4f, NodePath

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.bodies.cache import is_prepared
from greenroom.bodies.crowd_bodies import crowd_bodies, crowd_meshes
from greenroom.bodies.shader_inputs import bind_pose, dual_quaternions, figure_defines, look_uniforms, vectors_for
from greenroom.content.animation.faces import USUAL_CHANNELS
from greenroom.content.appearance.crowd_wardrobe import DYES
from greenroom.motion.body.physique import physique
from greenroom.motion.body.quaternions import unit
from greenroom.motion.pose.world import Posed
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.view.crowds import data_texture
from greenroom.view.crowds.data_texture import DataTexture, repeat
from greenroom.view.gl.geoms import load_shader, mesh_node

_DEFINES = (*data_texture.DEFINES, *figure_defines(USUAL_CHANNELS, "own_face"))
_FLESH = 0.45  # metres that a mesh may reach from its nearest joint, as tall hair does from the head's
_BARELY_SHOWING = 0.2  # metres: with every joint this far outside the picture, only hair can be inside it


class Meshes:
    """Draws the nearest people in a crowd as instanced, skinned meshes."""

    def __init__(self, parent: NodePath) -> None:
        self._root = parent.attach_new_node("meshes")
        self._root.set_shader_input("features_shown", LVecBase4f(1))
        self._records = DataTexture(self._root)
        self._bodies = crowd_bodies()
        # The bind poses: positions (bodies, joints, 3) in metres, and rotations (bodies, joints, 4).
        self._bind = [np.array(each) for each in zip(*map(bind_pose, self._bodies), strict=True)]
        # (bodies,), metres per unit
        self._scale = np.array([physique(body.age, body.build).scale for body in self._bodies])
        self._ready = np.zeros(len(self._bodies), bool)  # (bodies,)
        self._batches: dict[int, NodePath] = {}

    def ready(self) -> Bools:
        """By body: whether its meshes have been built."""
        for body in np.flatnonzero(~self._ready):
            self._ready[body] = is_prepared(self._bodies[body], "light")
        return self._ready

    def draw(self, crowd: CrowdFrame, who: Ints, thinned: Bools, dyes: Ints, camera: Camera, size: Size) -> None:
        """Those whose pose leaves them out of the picture are skipped, and those who barely show are thinned."""
        posed = crowd.pose(who) if len(who) else None
        outside = _metres_outside(posed.positions, camera, size) if posed else np.zeros(0)
        batch = 2 * crowd.outfits.body[who].astype(int) + (thinned | (outside > _BARELY_SHOWING))
        shown = np.flatnonzero(outside < _FLESH)
        order = shown[np.argsort(batch[shown], kind="stable")]
        counts = np.bincount(batch[shown], minlength=2 * len(self._bodies)).tolist()
        for number, count in enumerate(counts):
            if count and number not in self._batches:
                self._batches[number] = self._make(*divmod(number, 2))
            if number in self._batches:
                repeat(self._batches[number], count)
                self._batches[number].set_shader_input("first_person", sum(counts[:number]))
        if posed and len(order):
            kept = Posed(posed.positions[order], posed.rotations[order], posed.faces[order])
            self._write(crowd, who[order], kept, dyes[order])

    def _write(self, crowd: CrowdFrame, who: Ints, posed: Posed, dyes: Ints) -> None:
        body = crowd.outfits.body[who]
        size = crowd.motion.scale[who] / self._scale[body]
        positions, rotations = self._bind[0][body] * size[:, None, None], self._bind[1][body]
        skin = dual_quaternions(positions, rotations, posed.positions, posed.rotations).reshape(len(who), -1)
        rest = np.zeros((len(who), 8 + 4 * vectors_for(USUAL_CHANNELS)))
        faces = posed.faces[:, : len(USUAL_CHANNELS)]
        rest[:, : len(DYES)], rest[:, len(DYES)], rest[:, 8 : 8 + faces.shape[1]] = dyes, size, faces
        self._records.write(np.hstack([skin, rest]))

    def _make(self, body: int, thinned: int) -> NodePath:
        look, node = self._bodies[body], self._root.attach_new_node("batch")
        node.set_shader_inputs(**{name: LVecBase4f(*value) for name, value in look_uniforms(look).items()})
        for material, mesh in crowd_meshes(look, bool(thinned)).items():
            attributes = {name: values for name, values in mesh.items() if name != "triangles"}
            part = mesh_node(attributes, mesh["triangles"], material)
            fragment = "crowd_face.frag.glsl" if material == "face" else f"{material}.frag.glsl"
            part.set_shader(load_shader("crowd_figure.vert.glsl", fragment, (*_DEFINES, material.upper())))
            part.reparent_to(node)
        return node


def _metres_outside(joints: Floats, camera: Camera, size: Size) -> Floats:
    """For each person, how far all their joints are beyond one edge of the picture. It is negative if some are in."""
    right, up, back = camera.axes()
    slope = np.tan(np.radians(camera.fov) / 2)
    edges = ((right, slope * size[0] / size[1]), (up, slope))
    outward = unit(np.array([sign * axis + tilt * back for axis, tilt in edges for sign in (1, -1)]))
    return np.asarray(((joints - camera.eye) @ outward.T).min(1).max(1))
