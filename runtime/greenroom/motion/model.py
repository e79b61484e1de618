"""What motion knows about the cast before anything happens, and what the mind tells it each tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Floats, Floats1, Floats2, Ints, Ints1, Ints2, Streams
from greenroom.content.animation.clips import PARTS, Clip
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import hair_styles
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.switches import Switches
from greenroom.motion import proportions
from greenroom.motion.body.anatomy import anatomy_of
from greenroom.motion.body.physique import FOREARM, UPPER_ARM, physique
from greenroom.motion.body.rig import FEET, HANDS, HEAD, LEFT, UPPER_ARMS
from greenroom.motion.clips import gait_style, hand_keys, sitting
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.clips.curves import Curves

NO_BODY = -10.0  # A radius so far below zero that nobody is ever too near.

_HIJAB = 0.016  # its thickness
_RADIUS, _USUAL_HALF_WIDTH, _SIZES = 0.21, 0.15, (0.9, 1.25)  # A small avatar may have a large head.


class Members(NamedTuple):
    """What a tick's kernels know of each member of the cast. Lengths are metres."""

    marks: Floats2  # (n, 3): x, z, and facing in radians
    has_chair: Bools1  # (n,)
    streams: Streams  # (n,)
    scale: Floats1  # (n,), times the reference teenager
    half_stance: Floats1  # (n,), from the middle to an ankle in the T-pose, before `scale`
    head_height: Floats1  # (n,), when standing
    head_lift: Floats1  # (n,), from a stand-in's head up to its avatar's
    seat_drop: Floats1  # (n,), down to a chair
    is_limited: bool  # whether the scene has the e-drama paper's limited animation
    idles: bool  # whether bodies breathe, sway, blink and shift about when they show no emotion
    gaze_wanders: bool
    cheats_heads: bool  # whether heads stay turned a little toward the audience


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
        cheats_heads: bool = False,
        unseen: Bools | None = None,
        gestures_from_words: bool = False,
    ) -> None:
        self.marks = marks  # (n, 3): x and z in metres, and facing in radians
        self.seating = seating
        self.streams = streams  # (n,), each character's random stream
        self.clip_library = clip_library
        self.clip_traits = clip_library.gesturing_traits if gestures_from_words else clip_library.traits
        self.switches = switches or Switches()
        if not self.switches.idle:
            self.clip_traits = clip_library.without_idling(self.clip_traits)
        self.everyone = np.arange(len(looks))  # (n,), to index rows with
        styles = [hair_styles().styles[look.hair] for look in looks]
        hair = np.array([style.cap + _HIJAB * style.hijab for style in styles])
        self.anatomy = anatomy = anatomy_of([proportions.stand_in(look) for look in looks], hair)
        self.seen, self.avatars = proportions.measure(looks, anatomy)
        self.seats = sitting.seats_for(looks, anatomy)
        girth = anatomy.sections[:, :, 0].max(1, initial=0) / _USUAL_HALF_WIDTH
        self.radius = _RADIUS * np.clip(
            anatomy.scale * np.sqrt(girth), *_SIZES
        )  # (n,), metres that others keep clear of
        if unseen is not None:
            self.radius[unseen] = NO_BODY
        self.members = Members(
            marks=marks,
            has_chair=seating.has_chair,
            streams=streams,
            scale=anatomy.scale,
            half_stance=anatomy.rest[:, FEET[LEFT], 0].copy(),
            head_height=self.seen.rest[:, HEAD, 1] * anatomy.scale,
            head_lift=(self.seen.rest - anatomy.rest)[:, HEAD, 1] * anatomy.scale,
            seat_drop=self.seats.drop * anatomy.scale,
            is_limited=self.switches.limited,
            idles=self.switches.idle,
            gaze_wanders=self.switches.gaze_in_force != "none",
            cheats_heads=cheats_heads,
        )
        stoops = np.radians([builds().ages[look.age].stoop for look in looks])
        self.stoops = stoops if stoops.any() else None  # (n,), radians
        self._looks = looks
        self._builds = sorted({(look.age, look.build) for look in looks})
        self._build = np.array([self._builds.index((look.age, look.build)) for look in looks], dtype=int)

    def build_of(self, who: int) -> tuple[str, str]:
        """Its age and build."""
        return self._builds[int(self._build[who])]

    @cached_property
    def arm_sizes(self) -> Floats:
        """(n,), the length of the arms that are seen, times the reference teenager's."""
        spans = self.seen.rest[:, HANDS[LEFT]] - self.seen.rest[:, UPPER_ARMS[LEFT]]
        return np.asarray(np.linalg.norm(spans, axis=1) * self.anatomy.scale / (UPPER_ARM + FOREARM))

    @cached_property
    def curves(self) -> list[Curves]:
        """By part. They are fitted at the first pose, which a plain simulation never asks for."""
        return self.clip_library.curves(self._builds, self._build)

    @cached_property
    def seated_hands(self) -> Floats:
        """(n, keys, 2 hands, channels), as in `sitting.HANDS_AT_REST`."""
        return self._fitted(sitting.HANDS_AT_REST)

    @cached_property
    def swinging_hands(self) -> Floats:
        """(n, keys, 2 hands, channels), as in `gait_style.SWINGING_HANDS`."""
        return self._fitted(gait_style.SWINGING_HANDS)

    @cached_property
    def gait_styles(self) -> Floats:
        """(labels, STYLE_CHANNELS). Limited animation has only the neutral walk."""
        return gait_style.emotion_styles(self.clip_library.vocabulary) * (not self.switches.limited)

    @cached_property
    def own_gaits(self) -> Floats:
        """(n, STYLE_CHANNELS), what each one's age and clothes add to a walk."""
        return gait_style.own_styles(self._looks)

    def _fitted(self, clip: Clip) -> Floats:
        keys = hand_keys.read_keys([clip])
        return np.array([hand_keys.fit(keys, physique(*build)) for build in self._builds]).take(self._build, 0)


class MotionCues(NamedTuple):
    """What the simulation tells the cast's motion on one tick: what each shows, and who speaks and looks where."""

    tick: int
    label: Ints1  # (n,), shown
    intensity: Floats1  # (n,), 0..1
    fresh: Bools1  # (n,), an own emotion began on this tick
    speaking: Bools1  # (n,)
    focus: Ints1  # (n,), a character, or NOBODY
    gaze_age: Ints1  # (n,), ticks
    mood: Floats2  # (n, 3) in PAD; zero where none shows
    part_label: Ints2  # (n, parts), the row of `ClipTraits.suits` from which each part of the body takes its clips
    part_intensity: Floats2  # (n, parts), 0..1
    second_label: Ints1  # (n,), an emotion that is mixed into the face
    second_intensity: Floats1  # (n,), 0..1; 0 for none


def whole_body_cues(
    tick: int, label: Ints, intensity: Floats, fresh: Bools, speaking: Bools, focus: Ints, gaze_age: Ints, mood: Floats
) -> MotionCues:
    """Cues by which the face and every part of each body show the one emotion."""
    parts = len(PARTS)
    by_part = label.repeat(parts).reshape(-1, parts), intensity.repeat(parts).reshape(-1, parts)
    no_second = label.copy(), np.zeros(len(label))
    return MotionCues(tick, label, intensity, fresh, speaking, focus, gaze_age, mood, *by_part, *no_second)
