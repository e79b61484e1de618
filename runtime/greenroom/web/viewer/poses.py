"""The binary message that carries one frame. static/viewer/stream/frames.js reads it.

It is the stage's time, how many channels of each face are sent, each figure, how many spring joints each has, the turns
of those joints, what each holds, and then the camera for the viewer's shape of page. Bones keep their length, so only
the hips need a position.
"""

import struct
from math import sqrt

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.shader_inputs import LANDMARKS
from greenroom.content.animation.faces import FACE_CHANNELS, USUAL_CHANNELS
from greenroom.content.animation.props import PROPS
from greenroom.motion.body.rig import JOINT, PARENTS
from greenroom.motion.springs.solver import TURN
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import Frame
from greenroom.web.viewer.messages import Rig

RIG: Rig = {
    "format": 4,  # Raise it, here and in connection.js, when an open page could no longer follow.
    "parents": PARENTS.tolist(),
    "head": JOINT["head"],
    "landmarks": LANDMARKS,
    "faceChannels": FACE_CHANNELS,
    "props": PROPS,
}

_BITS = 12
_STEPS = 2**_BITS - 2  # even, so that zero is exact
_ROTATION_BYTES = 5
_NO_TURNS = np.zeros((0, 4))
_LARGEST_LAST = np.array([[1, 2, 3, 0], [0, 2, 3, 1], [0, 1, 3, 2], [0, 1, 2, 3]])
_PLACE_VALUES = 2.0 ** (_BITS * np.arange(3))


def encode_figures(frame: Frame) -> bytes:
    hips = np.ascontiguousarray(frame.pose.positions[:, JOINT["hips"]], "<f4")
    sent = len(FACE_CHANNELS if frame.faces[:, len(USUAL_CHANNELS) :].any() else USUAL_CHANNELS)  # The rest are zero.
    faces = np.rint(frame.faces[:, :sent].clip(-1, 1) * 127).astype(np.int8, order="C")
    rows = np.concatenate([hips.view(np.uint8), _rotations(frame.pose.rotations), faces.view(np.uint8)], axis=1)
    turns = [frame.springs[name][:, TURN] if name in frame.springs else _NO_TURNS for name in frame.pose.characters]
    springs = _rotations(np.concatenate(turns)[None]).tobytes() if frame.springs else b""
    return struct.pack("<dB", frame.time, sent) + rows.tobytes() + bytes(map(len, turns)) + springs + _props(frame)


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
    figures, joints, _ = rotations.shape
    flat = rotations.reshape(-1, 4)
    largest = np.abs(flat).argmax(axis=1)
    ordered = flat.take(_LARGEST_LAST.take(largest, axis=0) + np.arange(0, flat.size, 4)[:, None])
    steps = np.rint(ordered[:, :3] * np.copysign(_STEPS * sqrt(0.5), ordered[:, 3:]) + _STEPS / 2)
    packed = (steps.clip(0, _STEPS) @ _PLACE_VALUES).astype("<i8") | largest << 3 * _BITS
    each_byte: np.ndarray[tuple[int, ...], np.dtype[np.uint8]] = packed.view(np.uint8).reshape(figures, joints, 8)
    return each_byte[..., :_ROTATION_BYTES].reshape(figures, joints * _ROTATION_BYTES)
