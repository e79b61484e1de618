"""Drawing one clip per body part from the shown emotion's set, and cross-fading (Zhang et al. 2009, Figure 10).

Each part keeps a short stack of layers. A new clip fades in over whatever the stack shows, so it can interrupt a
cross-fade without a jump.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, AnyArray, Bools, Floats, Ints, column, some
from greenroom.base.timing import TICK
from greenroom.content.animation.clips import PARTS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.clips.clip_library import LISTENING, SILENT, SPEAKING, WALKING
from greenroom.motion.easing import clamp, ease, mix
from greenroom.motion.model import MotionCues, MotionModel
from greenroom.motion.planning import mood_style

HEAD, TORSO, ARMS, LEGS = range(len(PARTS))
LAYERS = 4
NO_CLIP = -1
# Seconds, by part. The head leads and the legs come last.
_DELAY = np.array([0.0, 0.05, 0.1, 0.2])
_FADE = np.array([0.6, 0.7, 0.85, 0.8])
_SHORTEST, _LONGEST = np.array([3.0, 3.5, 3.5, 4.5]), np.array([5.5, 6.5, 6.0, 8.0])
_IDLE_FADE = 1.35  # A change that nothing caused is unhurried.
_ROUNDABOUT_FADE = 1.25
_SHORTEST_GESTURE = 2.0  # A shorter loop, such as one clap, would be over before it had faded in.
_REDRAW_ON_CHANGE_OF = 0.22
_SIZES = np.array([0, 0.3, 0.7, 1]), np.array([0.12, 0.5, 0.92, 1.08])
_SIZE_STEP = 0.12
_FEELING_BEFORE_TALK = 2.2  # Seconds for which a strong new emotion has the arms before speech gestures take them.
_STRONG = 0.45
_WIDE_AIM = np.radians(30)
_PARTS = np.arange(len(PARTS))


@dataclass(slots=True)
class Composition:
    """The clips that are playing on each part of each character's body, and when the next will be drawn."""

    # The layers, with the newest last:
    clip: Ints = column(holds="clips")  # (n, parts, LAYERS)
    began: Floats = column()  # (n, parts, LAYERS), seconds
    fade: Floats = column()  # (n, parts, LAYERS), seconds that it takes to fade in
    tempo: Floats = column()  # (n, parts, LAYERS), a factor on the clip's speed
    mirrored: Bools = column()  # (n, parts, LAYERS)
    size: Floats = column()  # (n, parts, LAYERS), a factor on the clip's movement, at the end of this tick
    size_before: Floats = column()  # (n, parts, LAYERS), the same at its start
    # The next draw:
    due: Floats = column()  # (n, parts), seconds
    urgent: Bools = column()  # (n, parts), whether something has happened that the part has yet to show
    requested: Ints = column(holds="clips")  # (n, parts), a gesture that waits for a free layer, or NO_CLIP
    gesture_ends: Floats = column()  # (n, parts), seconds, or -1 with no gesture
    # What the present clips were drawn for:
    label: Ints = column(holds="emotions")  # (n,)
    intensity: Floats = column()  # (n,), 0..1
    activity: Ints = column()  # (n,), one of clip_library.ACTIVITIES
    felt_at: Floats = column()  # (n,), the time in seconds at which the emotion began


def size_of(intensity: Floats) -> Floats:
    """How much of a clip's full movement an intensity gets. The default 0.7 is nearly all of it."""
    return np.asarray(np.interp(intensity, *_SIZES))


def initial(motion: MotionModel, cues: MotionCues, walking: Bools) -> Composition:
    count = len(motion.everyone)
    layers, parts = (count, len(PARTS), LAYERS), (count, len(PARTS))
    composition = Composition(
        clip=np.full(layers, NO_CLIP),
        began=np.zeros(layers),
        fade=np.ones(layers),
        tempo=np.ones(layers),
        mirrored=np.zeros(layers, bool),
        size=np.ones(layers),
        size_before=np.ones(layers),
        due=np.zeros(parts),
        urgent=np.zeros(parts, bool),
        requested=np.full(parts, NO_CLIP),
        gesture_ends=np.full(parts, -1.0),
        label=cues.label.copy(),
        intensity=cues.intensity.copy(),
        activity=np.where(walking, WALKING, SILENT),
        felt_at=np.full(count, -_FEELING_BEFORE_TALK),
    )
    _draw(composition, motion, cues, np.ones(parts, bool), np.zeros(count))
    # A scene opens on clips that are already under way.
    head_start = randomness.between(1.5, 3.0, motion.streams[:, None], "head start", _PARTS)
    composition.began -= head_start[..., None]
    composition.due -= head_start - 1
    for stack in stacks(composition):
        stack[:] = stack[..., -1:]
    return composition


def request(composition: Composition, motion: MotionModel, character: int, clip: int) -> None:
    composition.requested[character, motion.clip_library.covers[clip]] = clip


def update(composition: Composition, motion: MotionModel, cues: MotionCues, aim: Floats, walking: Bools) -> None:
    """One tick. `aim` is each character's yaw toward whom its gestures are for."""
    now = cues.tick * TICK
    moved = (cues.label != composition.label) | cues.fresh
    composition.felt_at[moved] = now
    composition.urgent |= moved[:, None]
    composition.urgent[:, ARMS] |= _arms_are_stale(composition, motion, cues, aim)
    composition.label = cues.label.copy()
    _take_up(composition, _activity(motion, cues, walking), now)

    gesturing = now < composition.gesture_ends
    composition.size_before = composition.size.copy()
    following = ~(gesturing | composition.urgent)
    change = _sizes(motion, cues)[:, None] - composition.size[..., -1]
    composition.size[..., -1] += clamp(change, -_SIZE_STEP, _SIZE_STEP) * following

    due = now >= composition.due
    if motion.switches.limited:
        due &= composition.gesture_ends >= 0  # One clip serves for as long as its emotion lasts.
    wanted = ((composition.urgent | due) & ~gesturing) | (composition.requested != NO_CLIP)
    if some(wanted):
        oldest_is_covered = now >= composition.began[..., 1] + composition.fade[..., 1]
        if motion.clip_library.captures:  # A gesture of several parts waits until they can all begin.
            asked = composition.requested != NO_CLIP
            oldest_is_covered &= ~asked | (oldest_is_covered | ~asked).all(1, keepdims=True)
        if some(drawing := wanted & oldest_is_covered):
            _draw(composition, motion, cues, drawing, aim)


def _sizes(motion: MotionModel, cues: MotionCues) -> Floats:
    return np.where(cues.label == NEUTRAL_INDEX, float(not motion.switches.limited), size_of(cues.intensity))


def _activity(motion: MotionModel, cues: MotionCues, walking: Bools) -> Ints:
    if motion.switches.limited or not some(cues.speaking):
        return np.where(walking, WALKING, SILENT)
    listening = (cues.focus != NOBODY) & cues.speaking[cues.focus]
    return np.where(cues.speaking, SPEAKING, np.where(walking, WALKING, np.where(listening, LISTENING, SILENT)))


def _take_up(composition: Composition, activity: Ints, now: float) -> None:
    changed = activity != composition.activity
    if some(changed):
        composition.urgent[:, ARMS] |= changed & ((activity == SPEAKING) | (activity == WALKING))
        fell_silent = changed & (composition.activity == SPEAKING)
        composition.due[fell_silent, ARMS] = np.minimum(composition.due[fell_silent, ARMS], now + 0.6)
        composition.due[changed & (activity == LISTENING), HEAD] -= _SHORTEST[HEAD]
        composition.activity = activity


def _arms_are_stale(composition: Composition, motion: MotionModel, cues: MotionCues, aim: Floats) -> Bools:
    stale = np.abs(cues.intensity - composition.intensity) > _REDRAW_ON_CHANGE_OF
    if some(aimed := motion.clip_library.aimed[composition.clip[:, ARMS, -1]]):
        across_the_body = np.where(composition.mirrored[:, ARMS, -1], aim, -aim) > _WIDE_AIM
        stale |= aimed & across_the_body
    return np.asarray(stale)


def stacks(composition: Composition) -> tuple[AnyArray, ...]:
    c = composition
    return c.clip, c.began, c.fade, c.tempo, c.mirrored, c.size, c.size_before


def _draw(composition: Composition, motion: MotionModel, cues: MotionCues, drawing: Bools, aim: Floats) -> None:
    clip_library, now = motion.clip_library, cues.tick * TICK
    who, part = cells = np.nonzero(drawing)
    counters = (cues.tick * len(PARTS) + part) * 4 + np.arange(4)[:, None]
    which, side, pace, length = randomness.uniform(motion.streams[who], "clips", counters)
    label, intensity = cues.label[who], cues.intensity[who]
    feeling_first = (now - composition.felt_at[who] < _FEELING_BEFORE_TALK / 2) & (intensity >= _STRONG)

    suitable = clip_library.suits[label, np.where(feeling_first, SILENT, composition.activity[who]), part]
    if cues.mood is not None:
        suitable = mood_style.resting_clips(
            suitable, clip_library, cues.mood[who], label, composition.activity[who], part
        )
    suitable &= (clip_library.least_intensity <= intensity[:, None]) | (label == NEUTRAL_INDEX)[:, None]
    suitable &= ~clip_library.aimed | (cues.focus[who] != NOBODY)[:, None]
    unplayed = np.arange(len(clip_library.names)) != composition.clip[who, part, -1, None]
    if motion.switches.limited:
        unplayed[:], which[:], side[:], pace[:] = True, 0.0, 1.0, 0.5
    suitable &= unplayed
    suitable |= clip_library.mild[part] & unplayed & ~suitable.any(1, keepdims=True)
    requested = composition.requested[cells]
    gesture = requested != NO_CLIP
    clip = np.where(gesture, requested, randomness.pick(suitable, which))

    tempo = np.where(gesture, 1.0, (0.92 + 0.16 * pace) * (1 + 0.3 * clip_library.arousal[label] * intensity))
    if cues.mood is not None:
        tempo *= np.where(gesture, 1.0, mood_style.tempo(cues.mood[who]))
    began = now + _DELAY[part] * ~gesture
    fade = _FADE[part] / np.sqrt(tempo) * np.where(composition.urgent[cells] | gesture, 1, _IDLE_FADE)
    fade[clip_library.roundabout[clip] | clip_library.roundabout[composition.clip[who, part, -1]]] *= _ROUNDABOUT_FADE
    mirrored = np.where(clip_library.aimed[clip], aim[who] < 0, (side < 0.5) & ~gesture)
    size = np.where(gesture, 1.0, _sizes(motion, cues)[who])
    for stack, newest in zip(stacks(composition), (clip, began, fade, tempo, mirrored, size, size), strict=True):
        stack[who, part, :-1] = stack[who, part, 1:]
        stack[who, part, -1] = newest

    lasts = mix(_SHORTEST[part], _LONGEST[part], length)
    lasts[feeling_first & (part == ARMS) & cues.speaking[who]] = _FEELING_BEFORE_TALK
    composition.due[cells] = now + np.where(gesture, np.maximum(clip_library.seconds[clip], _SHORTEST_GESTURE), lasts)
    composition.gesture_ends[cells] = np.where(gesture, composition.due[cells], -1.0)
    composition.urgent[cells], composition.requested[cells] = False, NO_CLIP
    composition.intensity[who[part == ARMS]] = intensity[part == ARMS]


def layers(
    composition: Composition, motion: MotionModel, part: int, time: float, through: float
) -> tuple[Floats, Floats]:
    """Each layer's channels, (n, LAYERS, channels), and its share of the blend, (n, LAYERS).

    `through` is how much of the present tick has passed.
    """
    clip_library, clip = motion.clip_library, composition.clip[:, part]
    elapsed = time - composition.began[:, part]
    timeline = clip_library.timelines[PARTS[part]]
    segment, powers = timeline.locate(clip_library.place_in_part[clip], elapsed * composition.tempo[:, part])
    mirrored = composition.mirrored[:, part].astype(int)
    if part == ARMS:
        build = motion.build[:, None]
        cubics, at_ease = motion.arm_curves[build, mirrored, segment], motion.arm_curves[build, 0, 0, 0]
    else:
        cubics, at_ease = clip_library.curves[PARTS[part]][mirrored, segment], np.zeros(1)
    size = mix(composition.size_before[:, part], composition.size[:, part], through)
    if part == ARMS:
        size = np.where(clip_library.contact[clip], 1.0, np.minimum(size, 1.0))
    values = mix(at_ease, (powers[..., None, :] @ cubics)[..., 0, :], size[..., None])

    shares = ease(elapsed / composition.fade[:, part])
    shares[:, 0] = 1
    shares[:, :-1] *= np.cumprod(1 - shares[:, :0:-1], axis=1)[:, ::-1]
    return values, shares


def blended(composition: Composition, motion: MotionModel, part: int, time: float, through: float) -> Floats:
    values, shares = layers(composition, motion, part, time, through)
    return np.asarray((values * shares[..., None]).sum(1))
