"""The binary message that carries one frame. static/viewer/stream/frames.js reads it.

It is the stage's time, each figure, how many spring joints each has, the turns of those joints, what each holds, and
then the camera for the viewer's shape of page. Bones keep their length, so only the hips need a position.
"""

import struct

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.shader_inputs import LANDMARKS
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.content.animation.props import PROPS
from greenroom.motion.body.rig import JOINT, PARENTS
from greenroom.motion.springs.solver import TURN
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import Frame
from greenroom.web.viewer.messages import Rig

RIG: Rig = {
    "format": 3,  # Raise it, here and in connection.js, when an open page could no longer follow.
    "parents": PARENTS.tolist(),
    "head": JOINT["head"],
    "landmarks": LANDMARKS,
    "faceChannels": FACE_CHANNELS,
    "props": PROPS,
}

_BITS = 12
_STEPS = 2**_BITS - 2  # even, so that zero is exact
_ROTATION_BYTES = 5
_NO_SPRINGS = np.zeros((0, 2, 4))
_OTHERS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])


def encode_figures(frame: Frame) -> bytes:
    hips = np.ascontiguousarray(frame.pose.positions[:, JOINT["hips"]], "<f4")
    faces = np.rint(np.clip(frame.faces, -1, 1) * 127).astype(np.int8, order="C")
    rows = np.hstack([hips.view(np.uint8), _rotations(frame.pose.rotations), faces.view(np.uint8)])
    turns = [frame.springs.get(name, _NO_SPRINGS)[:, TURN] for name in frame.pose.characters]
    springs = _rotations(np.concatenate(turns)[None]).tobytes() if frame.springs else b""
    return struct.pack("<d", frame.time) + rows.tobytes() + bytes(map(len, turns)) + springs + _props(frame)


def encode_camera(camera: Camera, take: int, hidden: Bools) -> bytes:
    """`take` changes at a cut. `hidden` has a flag for each of the set's props."""
    numbers = struct.pack("<7fB", *camera.eye, *camera.target, camera.fov, take % 256)
    return numbers + np.packbits(hidden, bitorder="little").tobytes()


def _props(frame: Frame) -> bytes:
    """How many there are, and then each one's holder, number, position, size and rotation."""
    return bytes([len(frame.props)]) + b"".join(
        struct.pack("<2B4f", prop.holder, PROPS.index(prop.name), *prop.position, prop.size)
        + _rotations(np.array([[prop.rotation]])).tobytes()
        for prop in frame.props
    )


def _rotations(rotations: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
    """Each as its three smallest components, and which one was left out: within 0.07 degrees."""
    largest = np.abs(rotations).argmax(axis=-1)
    sign = np.sign(np.take_along_axis(rotations, largest[..., None], axis=-1))
    others = np.take_along_axis(rotations, _OTHERS[largest], axis=-1) * sign
    steps = np.rint(np.clip(others * np.sqrt(0.5) + 0.5, 0, 1) * _STEPS).astype(np.int64)
    packed = steps[..., 0] | steps[..., 1] << _BITS | steps[..., 2] << 2 * _BITS | largest << 3 * _BITS
    figures, joints = packed.shape
    each_byte = np.ascontiguousarray(packed, "<i8").view(np.uint8).reshape(figures, joints, 8)
    return each_byte[..., :_ROTATION_BYTES].reshape(figures, joints * _ROTATION_BYTES)
