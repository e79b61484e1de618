"""Turning the heads and eyes that are meant for "the camera" to the lens of the one that is in use.

It adds only the difference between the two, so nods, looks aside and the eyes' small movements are kept.
"""

import math
from dataclasses import replace

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.faces import FACE
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.places import CAMERA_AT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.eye_ranges import EYE_LIMITS, mapped_eye, own_ranges
from greenroom.motion.body.rig import EYES, HEAD, JAW, NECK
from greenroom.motion.planning.gaze import head_yaw_for
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import EyeContact, Figure, Frame

_ON_THE_HEAD = [*EYES, JAW]
_GAZE = [FACE["gaze_y"], FACE["gaze_x"]]
_GAZE_SCALE = EYE_LIMITS * (-1, 1)  # from those two channels to a pitch and a yaw
_HEAD_SHARES = np.array([0.7, 0.82])  # of the pitch and the yaw to the lens. The eyes do the rest.
_WIDEST_HEAD = np.radians([35, 75])
_NECK_SHARE = 0.45
_IN_REACH, _OUT_OF_REACH = np.radians([105, 150])  # A lens that is further round than these is left alone.


def meet_lens(frame: Frame, camera: Camera) -> Frame:
    """The same frame, if nobody in it is looking at the camera."""
    contacts = [(row, each, each.eye_contact) for row, each in enumerate(frame.figures) if each.eye_contact]
    if not contacts:
        return frame
    positions, rotations, faces = frame.pose.positions.copy(), frame.pose.rotations.copy(), frame.faces.copy()
    for row, figure, contact in contacts:
        _turn(figure, contact, np.array(camera.eye), positions[row], rotations[row], faces[row])
    return replace(frame, pose=replace(frame.pose, positions=positions, rotations=rotations), faces=faces)


def line_of_sight(head: Floats, face: Floats) -> Floats:
    """A unit vector. It comes from the face, as an avatar's eye bones may turn by only a part of the angle."""
    return q.rotate(head, _direction(face[_GAZE] * _GAZE_SCALE))


def _turn(
    figure: Figure, contact: EyeContact, lens: Floats, positions: Floats, rotations: Floats, face: Floats
) -> None:
    body = q.about(q.Y, math.radians(figure.heading))

    def from_body(directions: Floats) -> Floats:
        return q.pitch_and_yaw(q.rotate(q.inverse(body), directions))

    ways = [lens - positions[list(EYES)].mean(0), CAMERA_AT - positions[HEAD], line_of_sight(rotations[HEAD], face)]
    to_lens, to_usual, sight = from_body(np.array(ways))
    reach = float(np.interp(abs(to_lens[1]), (_IN_REACH, _OUT_OF_REACH), (1.0, 0.0)))
    shares = _HEAD_SHARES if own_ranges(figure.look) is None else 1.0  # A VRM avatar's eyes hardly turn.
    wanted, posed = np.clip(to_lens * shares, -_WIDEST_HEAD, _WIDEST_HEAD), (to_usual[0], head_yaw_for(to_usual[1]))
    before, after = (q.multiply(body, _rotation(posed + (wanted - posed) * by)) for by in (0, contact.head * reach))
    _turn_head(q.multiply(after, q.inverse(before)), positions, rotations)

    sight += (from_body(lens - positions[list(EYES)].mean(0)) - contact.aim) * contact.eyes * reach
    in_head = q.rotate(q.multiply(q.inverse(rotations[HEAD]), body), _direction(sight))
    angles = np.clip(q.pitch_and_yaw(in_head), -EYE_LIMITS, EYE_LIMITS)
    face[_GAZE] = angles / _GAZE_SCALE
    rotations[list(EYES)] = q.multiply(rotations[HEAD], _eye_bones(_rotation(angles), figure.look))


def _turn_head(turn: Floats, positions: Floats, rotations: Floats) -> None:
    of_neck = q.blend(q.IDENTITY, turn, _NECK_SHARE)
    offsets = q.rotate(turn, positions[_ON_THE_HEAD] - positions[HEAD])
    positions[HEAD] = positions[NECK] + q.rotate(of_neck, positions[HEAD] - positions[NECK])
    positions[_ON_THE_HEAD] = positions[HEAD] + offsets
    rotations[NECK] = q.multiply(of_neck, rotations[NECK])
    rotations[[HEAD, JAW]] = q.multiply(turn, rotations[[HEAD, JAW]])


def _eye_bones(eye: Floats, look: Look) -> Floats:
    ranges = own_ranges(look)
    return eye if ranges is None else np.array([mapped_eye(tuple(eye), side, ranges) for side in range(2)])


def _rotation(pitch_and_yaw: Floats) -> Floats:
    return q.multiply(q.about(q.Y, pitch_and_yaw[1]), q.about(q.X, pitch_and_yaw[0]))


def _direction(pitch_and_yaw: Floats) -> Floats:
    pitch, yaw = pitch_and_yaw.tolist()
    return np.array([math.cos(pitch) * math.sin(yaw), -math.sin(pitch), math.cos(pitch) * math.cos(yaw)])
