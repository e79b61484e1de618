"""What motion knows about the cast before anything happens, and what the mind tells it each tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import hair_styles
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.switches import Switches
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT
from greenroom.motion.clips import hand_keys, sitting
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.proportions import Proportions, stand_in

_HIJAB = 0.016


@dataclass(frozen=True, slots=True)
class Seating:
    """Who in the cast has a chair, and the table that they sit at, if there is one."""

    has_chair: Bools  # (n,)
    table: Table | None


class MotionModel:
    """Everything about the cast's motion that a tick leaves alone: their bodies, marks, seats and clips."""

    def __init__(
        self,
        looks: Sequence[Look],
        marks: Floats,
        seating: Seating,
        streams: Ints,
        clip_library: ClipLibrary,
        switches: Switches | None = None,
    ) -> None:
        self.marks = marks  # (n, 3): x and z in metres, and facing in radians
        self.seating = seating
        self.streams = streams  # (n,), each character's random stream
        self.clip_library = clip_library
        self.switches = switches or Switches()
        self.everyone = np.arange(len(looks))  # (n,), to index rows with
        styles = [hair_styles().styles[look.hair] for look in looks]
        hair = np.array([style.cap + _HIJAB * style.hijab for style in styles])
        self.anatomy = Anatomy.of([stand_in(look) for look in looks], hair)
        self.proportions = Proportions(looks)
        self.seen = self.proportions.seen(self.anatomy)
        # (n,), metres, when standing
        self.head_height = self.anatomy.rest[:, JOINT["head"], 1] * self.anatomy.scale + self.proportions.head_lift
        self.seat_drop = sitting.drop(self.anatomy) * self.anatomy.scale  # (n,), metres down to a chair
        self._builds = sorted({(look.age, look.build) for look in looks})
        # (n,), an index into the distinct ages and builds
        self.build = np.array([self._builds.index((look.age, look.build)) for look in looks], dtype=int)

    @cached_property
    def arm_curves(self) -> Floats:
        """Indexed by `build`. They are fitted at the first pose, which a plain simulation never asks for."""
        return np.stack([self.clip_library.arm_curves(*build) for build in self._builds])

    @cached_property
    def seated_hands(self) -> Floats:
        """(n, 2 keys, 2 hands, channels) of `sitting.HANDS_AT_REST`."""
        keys = hand_keys.read_keys([sitting.HANDS_AT_REST])
        return np.array([hand_keys.fit(keys, physique(*build)) for build in self._builds]).take(self.build, 0)


@dataclass(frozen=True, slots=True)
class MotionCues:
    """What the simulation tells the cast's motion on one tick: what each shows, and who speaks and looks where."""

    tick: int
    label: Ints  # (n,), shown
    intensity: Floats  # (n,), 0..1
    fresh: Bools  # (n,), an own emotion began on this tick
    speaking: Bools  # (n,)
    focus: Ints  # (n,), a character, or NOBODY
    gaze_age: Ints  # (n,), ticks
    mood: Floats | None = None  # (n, 3) in PAD; None where nobody has a personality
