"""Sending characters to other engines by the Virtual Motion Capture protocol, which is OSC over UDP."""

import math
import re
import socket
import struct
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from time import monotonic

import numpy as np
from pythonosc.parsing.osc_types import IMMEDIATELY, write_date, write_string

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import at_field, fold
from greenroom.content.animation.arkit import ARKIT_SHAPES
from greenroom.content.scenes.scene import Roster
from greenroom.formats.writing.joints import UNITY_NAMES, local_pose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.eye_ranges import USUAL_RANGES, mapped_eye, own_ranges
from greenroom.motion.body.face_signals import arkit_weights, vrm_weights
from greenroom.motion.body.rig import both
from greenroom.net.address import DEFAULT_HOST
from greenroom.stage.frames.frame import Frame

BUNDLE_BYTES = 1200
_TARGET = re.compile(r"(?:(?P<name>.+)=)?(?:(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:=]+)):)?(?P<port>\d{1,5})")
_LAST_PORT = 65535
# Unity is left-handed: X points the other way, so turns about Y and Z do too.
_TO_UNITY = np.array([-1, 1, 1, 1, -1, -1, 1])
_EXPRESSIONS = {
    "Joy": "happy",
    "Angry": "angry",
    "Sorrow": "sad",
    "Fun": "relaxed",
    "Surprised": "surprised",  # No preset in VRM 0.x, but the name that VRoid's models give it.
    "A": "aa",
    "I": "ih",
    "U": "ou",
    "E": "ee",
    "O": "oh",
    "Blink_L": "blinkLeft",
    "Blink_R": "blinkRight",
}
_EYES = both("Eye")
_BUNDLE = write_string("#bundle") + write_date(IMMEDIATELY)


def _opening(address: str, types: str, *texts: str) -> bytes:
    return b"".join(map(write_string, (f"/VMC/Ext/{address}", f",{types}", *texts)))


_READY, _TIME, _APPLY = _opening("OK", "i") + struct.pack(">i", 1), _opening("T", "f"), _opening("Blend/Apply", "")
_TRANSFORMS = [_opening("Root/Pos", "sfffffff", "root"), *(_opening("Bone/Pos", "sfffffff", n) for n in UNITY_NAMES)]
# By the value of --vmc-face. VRM models made for "perfect sync" have ARKit's names with a capital letter.
_BLENDS = {
    "vrm": [_opening("Blend/Val", "sf", name) for name in _EXPRESSIONS],
    "arkit": [_opening("Blend/Val", "sf", name) for name in ARKIT_SHAPES],
    "perfect-sync": [_opening("Blend/Val", "sf", name[0].upper() + name[1:]) for name in ARKIT_SHAPES],
}


@dataclass(frozen=True, slots=True)
class Target:
    """One character, and the UDP address to which its pose is sent."""

    character: str
    family: socket.AddressFamily
    address: tuple[str, int]


def parse_targets(options: Sequence[str], names: Iterable[str]) -> list[Target]:
    """Each is `[NAME=][HOST:]PORT`. With no name, everyone is sent, on that port and those after it."""
    roster, targets = Roster(names), []
    for option in options:
        found = _TARGET.fullmatch(option.strip())
        if not found:
            raise GreenroomError(f"--vmc: should be like 39539, lisa=39539 or lisa=HOST:39539, not {quote(option)}")
        characters = [at_field(("--vmc",), roster.find, found["name"])] if found["name"] else list(roster)
        first, host = int(found["port"]), found["v6"] or found["host"] or DEFAULT_HOST
        if not 0 < first <= _LAST_PORT + 1 - max(len(characters), 1):
            raise GreenroomError(f"--vmc: ports run from 1 to {_LAST_PORT}, and {quote(option)} goes outside that")
        try:
            # IPv4 first: receivers listen there, and "localhost" may name both.
            family, *_, address = min(socket.getaddrinfo(host, first, type=socket.SOCK_DGRAM), key=lambda each: each[0])
        except (OSError, ValueError):
            raise GreenroomError(f"--vmc: cannot find the host {quote(host)}; give its address") from None
        targets += [Target(name, family, (str(address[0]), port)) for port, name in enumerate(characters, first)]
    if len({target.address for target in targets}) < len(targets):
        raise GreenroomError("--vmc: VMC's messages name no avatar, so give each character a port of its own")
    return targets


@contextmanager
def sending(
    targets: Sequence[Target], present_frame: Callable[[], Frame], fps: float, face: str = "vrm"
) -> Iterator[None]:
    """On a thread of its own, for the length of the block. A datagram that cannot be sent is dropped."""
    stop = threading.Event()

    def run() -> None:
        due = monotonic()
        while not stop.wait(max(due - monotonic(), 0.001)):
            due = max(due + 1 / fps, monotonic())
            frame = present_frame()
            for target in targets:
                for bundle in bundles(frame, target, face):
                    with suppress(OSError):
                        sockets[target.family].sendto(bundle, target.address)

    with ExitStack() as stack:
        families = {target.family for target in targets}
        sockets = {family: stack.enter_context(socket.socket(family, socket.SOCK_DGRAM)) for family in families}
        for each in sockets.values():
            each.setblocking(False)
        thread = threading.Thread(target=run, name="VMC", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set)
        yield


def bundles(frame: Frame, target: Target, face: str = "vrm") -> Iterator[bytes]:
    """One frame of one character, or nothing while it is off stage."""
    row = next((row for row, each in enumerate(frame.figures) if fold(each.name) == fold(target.character)), None)
    if row is None:
        return
    (x, z), facing = frame.figures[row].position, math.radians(frame.figures[row].heading)
    place, turn = np.array([x, 0, z]), q.about(q.Y, facing)
    positions = q.rotate(q.inverse(turn), frame.pose.positions[row] - place)
    offsets, turns = local_pose(positions, q.multiply(q.inverse(turn), frame.pose.rotations[row]))
    if own_ranges(frame.figures[row].look) is None:
        # A receiver puts these straight on a VRM's eye bones, whose pivots are made for small turns.
        turns[_EYES] = [mapped_eye(eye, side, USUAL_RANGES) for side, eye in enumerate(turns[_EYES].tolist())]
    transforms = (np.vstack([np.append(place, turn), np.hstack([offsets, turns])]) * _TO_UNITY).astype(">f4")
    weights = _expressions(frame.faces[row]) if face == "vrm" else arkit_weights(frame.faces[row]).tolist()
    bundle = _BUNDLE
    for message in (
        _READY,
        _TIME + struct.pack(">f", frame.time),
        *(opening + values.tobytes() for opening, values in zip(_TRANSFORMS, transforms, strict=True)),
        *(start + struct.pack(">f", weight) for start, weight in zip(_BLENDS[face], weights, strict=True)),
        _APPLY,
    ):
        if len(bundle) + 4 + len(message) > BUNDLE_BYTES:
            yield bundle
            bundle = _BUNDLE
        bundle += struct.pack(">i", len(message)) + message
    yield bundle


def _expressions(channels: Floats) -> list[float]:
    weights = vrm_weights(channels)
    return [float(weights[name]) for name in _EXPRESSIONS.values()]
