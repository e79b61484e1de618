"""Drawing a part's next clip from the shown emotion's set, with its tempo, its side and how long it will last."""

import math

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, AnyArray, Bools, Bools2, Floats, Floats1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.clips import mood_style
from greenroom.motion.clips.clip_library import SILENT, SPEAKING, WALKING, ClipLibrary, ClipTraits
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import look_up, mix
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import Members, MotionCues, MotionModel
from greenroom.motion.planning.composition import ARMS, LEGS, NEWEST, NO_CLIP, PART_COUNT, Composition

# Seconds, by part. The head leads and the legs come last.
_DELAY, _FADE = np.array([0.0, 0.05, 0.1, 0.2]), np.array([0.6, 0.7, 0.85, 0.8])
SHORTEST, _LONGEST = np.array([3.0, 3.5, 3.5, 4.5]), np.array([5.5, 6.5, 6.0, 8.0])
FEELING_BEFORE_TALK = 2.2  # Seconds for which a strong new emotion has the arms before speech gestures take them.
TEMPO_PER_AROUSAL = 0.3

_IDLE_FADE = 1.35  # A change that nothing caused is unhurried.
_ROUNDABOUT_FADE = 1.25
_NEARLY_FADED_IN = 0.9
_SHORTEST_GESTURE = 2.0  # A shorter loop, such as one clap, would be over before it had faded in.
_SLOWEST, _TEMPO_SPREAD = 0.92, 0.16
# How much of a clip's full movement each intensity gets. The default 0.7 is nearly all of it.
# It rises fastest between a stranger's faint response and the weakest that a friend or rival has.
_INTENSITIES, _SIZES = np.array([0, 0.15, 0.3, 0.7, 1]), np.array([0.12, 0.26, 0.62, 0.92, 1.08])
STRONG = 0.45  # intensity
_MOOD_CHOOSES_ABOVE = 0.5  # its strength
_NO_MOOD = -1
_CLIPS, _DRAWS = randomness.purpose("clips"), 4
_PLAINEST = (0.0, 1.0, 0.5)  # In place of draws: the first clip, on its own side, at its own tempo.


def draw(composition: Composition, motion: MotionModel, cues: MotionCues, drawing: Bools, aim: Floats) -> None:
    """`drawing` (n, parts) marks the parts that take a new clip."""
    traits = motion.clip_traits
    weights = np.empty(len(traits.seconds))
    _draw(composition, traits, cues, motion.members, drawing, aim, weights)


def seconds_to_stroke(library: ClipLibrary, clip: int) -> float:
    """From when a gesture is asked for. A stroke cannot show before its clip has nearly faded in."""
    fade = _FADE[library.part[clip]] * (_ROUNDABOUT_FADE if library.traits.roundabout[clip] else 1.0)
    return max(library.stroke(clip), float(fade) * _NEARLY_FADED_IN)


@compiled
def size_for(label: int, intensity: float, members: Members) -> float:
    if label == NEUTRAL_INDEX:
        return 1.0 if members.idles and not members.is_limited else 0.0
    return look_up(intensity, _INTENSITIES, _SIZES)


@kernel
def _draw(
    c: Composition,
    traits: ClipTraits,
    cues: MotionCues,
    members: Members,
    drawing: Bools2,
    aim: Floats1,
    weights: Floats1,
) -> None:
    now = cues.tick * TICK
    for cell in range(drawing.size):
        who, part = divmod(cell, PART_COUNT)
        if not drawing[who, part]:
            continue
        which, side, pace, length = _numbers(members.streams[who], cues.tick * PART_COUNT + part)
        label, intensity = cues.part_label[who, part], cues.part_intensity[who, part]
        is_plain = members.is_limited or (label == NEUTRAL_INDEX and not members.idles)
        if is_plain:
            which, side, pace = _PLAINEST
        playing = c.clip[who, part, NEWEST]
        clip, mood = c.requested[who, part], v.read(cues.mood[who])
        if clip != NO_CLIP:
            tempo, began, fade, size, mirrored = 1.0, now, _FADE[part], 1.0, False
            asked = c.requested_seconds[who, part]
            c.due[who, part] = now + (asked if asked > 0 else max(traits.seconds[clip], _SHORTEST_GESTURE))
            c.gesture_ends[who, part] = c.due[who, part]
        else:
            feeling_first = now - c.felt_at[who] < FEELING_BEFORE_TALK / 2 and intensity >= STRONG
            suitable = traits.suits[label, SILENT if feeling_first else c.activity[who], part]
            octant = _choosing_mood(traits.suits_mood, mood, part, c.activity[who])
            if label == NEUTRAL_INDEX and octant != _NO_MOOD:
                suitable = traits.suits_mood[octant, part]
            _weigh(weights, suitable, traits, cues, who, part, NO_CLIP if is_plain else playing)
            clip = randomness.pick_one(weights, which)
            # The whole body keeps to one tempo, and a part's label need not be an emotion.
            haste = TEMPO_PER_AROUSAL * traits.arousal[cues.label[who]] * cues.intensity[who]
            tempo = (_SLOWEST + _TEMPO_SPREAD * pace) * (1 + haste)
            tempo *= mood_style.tempo(mood)
            began, size, mirrored = now + _DELAY[part], size_for(label, intensity, members), side < 0.5
            fade = _FADE[part] / math.sqrt(tempo) * (1.0 if c.urgent[who, part] else _IDLE_FADE)
            gives_way = feeling_first and part == ARMS and cues.speaking[who]
            lasts = FEELING_BEFORE_TALK if gives_way else mix(SHORTEST[part], _LONGEST[part], length)
            c.due[who, part], c.gesture_ends[who, part] = now + lasts, -1.0
        if traits.roundabout[clip] or traits.roundabout[playing]:
            fade *= _ROUNDABOUT_FADE
        _push(c.clip, who, part, clip)
        _push(c.began, who, part, began)
        _push(c.fade, who, part, fade)
        _push(c.tempo, who, part, tempo)
        _push(c.mirrored, who, part, aim[who] < 0 if traits.sided[clip] else mirrored)
        _push(c.size, who, part, size)
        _push(c.size_before, who, part, size)
        c.urgent[who, part], c.requested[who, part] = False, NO_CLIP
        if part == ARMS:
            c.intensity[who] = intensity


@compiled
def _numbers(stream: np.uint64, occasion: int) -> tuple[float, float, float, float]:
    first = occasion * _DRAWS
    return (
        randomness.draw(stream, _CLIPS, first),
        randomness.draw(stream, _CLIPS, first + 1),
        randomness.draw(stream, _CLIPS, first + 2),
        randomness.draw(stream, _CLIPS, first + 3),
    )


@compiled
def _choosing_mood(suits_mood: Bools, mood: Vector, part: int, activity: int) -> int:
    """For someone who shows no emotion, the octant whose clips a part takes, if any."""
    is_free = activity != WALKING and (activity != SPEAKING or part == LEGS)
    if not is_free or mood_style.strength(mood) <= _MOOD_CHOOSES_ABOVE:
        return _NO_MOOD
    octant, count = 0, 0
    for other in range(1, len(suits_mood)):
        if mood_style.share(mood, other) > mood_style.share(mood, octant):
            octant = other
    for clip in range(suits_mood.shape[2]):
        count += suits_mood[octant, part, clip]
    return octant if count > 1 else _NO_MOOD


@compiled
def _weigh(
    weights: Floats, suitable: Bools, traits: ClipTraits, cues: MotionCues, who: int, part: int, played: int
) -> None:
    found, is_neutral = False, cues.part_label[who, part] == NEUTRAL_INDEX
    for clip in range(len(weights)):
        strong_enough = traits.least_intensity[clip] <= cues.part_intensity[who, part] or is_neutral
        has_target = cues.focus[who] != NOBODY or not traits.aimed[clip]
        weights[clip] = suitable[clip] and strong_enough and has_target and clip != played
        found |= weights[clip] > 0
    if not found:
        for clip in range(len(weights)):
            weights[clip] = traits.mild[part, clip] and clip != played


@compiled
def _push(stack: AnyArray, who: int, part: int, newest: float) -> None:
    for layer in range(NEWEST):
        stack[who, part, layer] = stack[who, part, layer + 1]
    stack[who, part, NEWEST] = newest
