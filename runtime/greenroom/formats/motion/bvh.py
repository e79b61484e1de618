"""Reading Biovision Hierarchy files."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_bytes, read_text
from greenroom.content.imported_files import FBX_ADVICE
from greenroom.formats.gltf.container import is_fbx
from greenroom.formats.gltf.schema import label
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.matrices import compose
from greenroom.formats.motion.tracks import RestPose, Tracks
from greenroom.motion.body import quaternions as q

_AGAIN = "export the file again"
_WORD = re.compile(r"[{}]|[^\s{}]+")
_CHANNEL = re.compile("[xyz](?:position|rotation|scale)")
_TIMING = re.compile(r"\s*frames\s*:?\s*(\d{1,9})\s+frame\s*time\s*:?\s*(\S{1,40})", re.IGNORECASE)
_LARGEST = 1e9
_LONGEST_NAME = 12  # words
_STRAY_JUMP = 25.0  # degrees


@dataclass(slots=True)
class _Joint:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))  # (3,), from its parent, in the file's units
    channels: list[tuple[str, int]] = field(default_factory=list)  # each with its column


class Bvh(Tracks):
    """The skeleton and animation of a BVH file."""

    def __init__(self, text: str) -> None:
        words = _Words(text)
        self._joints = _hierarchy(words)
        channels = [name for joint in self._joints for name, _ in joint.channels]
        # The values are (frames, channels), in degrees and the file's units.
        self._frame_time, self._values = _frames(text[words.end :], len(channels))
        self.notes = []
        world = np.tile(np.eye(4), (len(self._joints), 1, 1))
        for number, joint in enumerate(self._joints):
            world[number, :3, 3] = joint.offset + (world[joint.parent, :3, 3] if joint.parent >= 0 else 0)
        parents = np.array([joint.parent for joint in self._joints])
        self.rest = RestPose(Bones([joint.name for joint in self._joints], parents, world[:, :3, 3]), world)
        if _starts_with_a_stray_frame(self._values[:4], [name.endswith("rotation") for name in channels]):
            self.calibration, self._values = self.pose_at(0), self._values[1:]
            self.notes.append("the first frame is a calibration pose, and is left out")
        self.seconds = self._frame_time * (len(self._values) - 1)

    @classmethod
    def read(cls, path: Path) -> "Bvh":
        return cls(_text(path))

    def local(self, bone: int, times: Floats) -> Floats:
        joint, last = self._joints[bone], len(self._values) - 1
        frame = np.clip(times / self._frame_time, 0, last)
        before = frame.astype(int)
        rows = np.stack([before, np.minimum(before + 1, last)])
        rotations, places = np.tile(q.IDENTITY, (*rows.shape, 1)), np.tile(joint.offset, (*rows.shape, 1))
        for name, column in joint.channels:
            axis, values = "xyz".index(name[0]), self._values[rows, column]
            if name.endswith("rotation"):
                rotations = q.multiply(rotations, q.about(np.eye(3)[axis], np.radians(values)))
            elif name.endswith("position"):
                # Most writers put the whole translation here, and some only what is added to the offset.
                first = self._values[0, column]
                added = joint.parent >= 0 and abs(first) < abs(first - joint.offset[axis])
                places[..., axis] = values + joint.offset[axis] * added
        through = frame - before
        place = places[0] + (places[1] - places[0]) * through[:, None]
        return compose(place, q.blend(rotations[0], rotations[1], through), np.ones_like(place))


def _text(path: Path) -> str:
    data = read_bytes(path)
    if is_fbx(data):
        raise GreenroomError(FBX_ADVICE)
    try:
        return read_text(path, legacy=True)
    except GreenroomError:
        return data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")  # Only names are not ASCII.


class _Words:
    def __init__(self, text: str) -> None:
        self._text, self.end = text, 0

    def next(self) -> str:
        found = _WORD.search(self._text, self.end)
        if found is None:
            raise GreenroomError(f"is cut short before its MOTION section; {_AGAIN}")
        self.end = found.end()
        return found[0]

    def number(self) -> float:
        word = self.next()
        if not abs(value := _number(word)) < _LARGEST:
            raise self.fault(f"should have a number, not {quote(word)}")
        return value

    def fault(self, reason: str) -> GreenroomError:
        line = self._text.count("\n", 0, self.end) + 1
        return GreenroomError(f"line {line}: {reason}; {_AGAIN}")


def _number(word: str) -> float:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return math.nan


def _hierarchy(words: _Words) -> list[_Joint]:
    if words.next().lstrip("\ufeff").upper() != "HIERARCHY":
        raise GreenroomError("is not a BVH file, which begins with HIERARCHY")
    joints: list[_Joint] = []
    inside: list[int] = []
    columns, stated = 0, set[tuple[int, str]]()
    while (word := words.next().upper()) != "MOTION" or inside or not joints:
        if word in ("JOINT", "END") if inside else word == "ROOT":
            if len(joints) >= limits.MOTION_JOINTS:
                raise GreenroomError(f"has more than the limit of {limits.MOTION_JOINTS} joints; export the body alone")
            name = _name(words)
            joints.append(_Joint("" if word == "END" else name, inside[-1] if inside else -1))
            inside.append(len(joints) - 1)
        elif inside and word == "}":
            inside.pop()
        elif inside and word in ("OFFSET", "CHANNELS") and (inside[-1], word) not in stated:
            stated.add((inside[-1], word))
            joint = joints[inside[-1]]
            if word == "OFFSET":
                joint.offset = np.array([words.number() for _ in range(3)])
            else:
                joint.channels = [(name, columns + number) for number, name in enumerate(_channels(words))]
                columns += len(joint.channels)
        else:
            raise words.fault(f"{quote(word)} does not belong here, or a brace is missing")
    return joints


def _name(words: _Words) -> str:
    name: list[str] = []
    while (word := words.next()) != "{":
        name.append(word)
        if len(name) > _LONGEST_NAME or word in ("}", "OFFSET"):
            raise words.fault("a joint's name should be followed by {")
    return label(" ".join(name).strip('"'))


def _channels(words: _Words) -> list[str]:
    count = words.number()
    if count not in range(10):
        raise words.fault(f"a joint has 0 to 9 channels, not {count:g}")
    names = [words.next().lower() for _ in range(int(count))]
    for name in names:
        if not _CHANNEL.fullmatch(name):
            raise words.fault(f"{quote(name)} is not a channel such as Xposition or Zrotation")
    return names


def _frames(text: str, width: int) -> tuple[float, Floats]:
    timing = _TIMING.match(text)
    if timing is None:
        raise GreenroomError(f"MOTION should be followed by `Frames:` and `Frame Time:`; {_AGAIN}")
    count, frame_time = int(timing[1]), _number(timing[2])
    if not count or not width:
        raise GreenroomError("has a skeleton but no frames of motion; export it with its animation")
    if count == 1:
        frame_time = 1.0
    if not limits.LEAST_FRAME_SECONDS <= frame_time <= limits.MOST_FRAME_SECONDS:
        wanted = f"from {limits.LEAST_FRAME_SECONDS:g} to {limits.MOST_FRAME_SECONDS:g} seconds"
        raise GreenroomError(f"its Frame Time should be {wanted}, not {quote(timing[2])}")
    body = text[timing.end() :].rstrip("\x1a\0 \n").replace(",", ".")
    try:
        values = np.fromstring(body, np.float32, sep=" ") if body.strip() else np.zeros(0)
    except ValueError:
        values = np.array([np.nan])
    if not (np.abs(values) < _LARGEST).all():
        raise GreenroomError(f"its frames hold something that is not an ordinary number; {_AGAIN}")
    if len(values) % width or len(values) // width < count:  # Some editors add frames without counting them.
        held = f"{count:,} frames of {width} channels, and holds {len(values):,} numbers"
        raise GreenroomError(f"is cut short or damaged: it promises {held}; {_AGAIN}")
    return frame_time, values.reshape(-1, width)


def _starts_with_a_stray_frame(values: Floats, turning: list[bool]) -> bool:
    if len(values) < 4 or not any(turning):
        return False
    steps = np.abs((np.diff(values[:, turning], axis=0) + 180) % 360 - 180)
    return bool(steps[0].max() > _STRAY_JUMP and steps[0].sum() > 6 * steps[1:].sum(1).max())
