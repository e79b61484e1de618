"""Recording the cast's own motion code into tables that a crowd only has to look up."""

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Floats, Ints
from greenroom.base.timing import TICK
from greenroom.content.animation.clips import PARTS
from greenroom.content.animation.faces import USUAL_CHANNELS
from greenroom.content.appearance.looks import Look
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion import motion_state
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINTS, PARENTS, both
from greenroom.motion.clips import channels
from greenroom.motion.clips.clip_library import SILENT, ClipLibrary
from greenroom.motion.crowd.crowd_motion import STRENGTHS, TAKE_SECONDS, TAKES, VARIANTS
from greenroom.motion.model import MotionModel, Seating, whole_body_cues
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning import footwork
from greenroom.motion.planning.clip_choice import TEMPO_PER_AROUSAL
from greenroom.motion.planning.composition import ARMS
from greenroom.motion.pose import buffers, sampling
from greenroom.motion.pose.posing import pose
from greenroom.motion.pose.world import Posed

AGE, BUILDS = "adult", ("slim", "average", "heavy")
FPS = 12
FRAMES = round(TAKE_SECONDS * FPS) + 1
STRIDES = 9  # poses from the right foot furthest ahead to the left
STRIDE = 0.8  # between the feet at those ends, for the reference teenager

# Where each group of a row's channels begins. The row opens with each joint's rotation against its parent.
HIPS = 4 * len(JOINTS)  # their position
HEELS, RAISED = HIPS + 3, HIPS + 5  # by side
KEEPS_ARMS = RAISED + 2  # whether the arms keep to their clip in a walk, and in a run
HOLDS_HEAD = KEEPS_ARMS + 2
FACES = HOLDS_HEAD + 1
CHANNELS = FACES + len(USUAL_CHANNELS)

_UNDER_WAY = 0.4  # seconds into its clips at which a take begins
_MIRRORED_EVERY = (1, 2, 1, 3)  # takes, by part
_SLOWEST, _TEMPO_STEP = 0.94, 0.04  # from variant to variant
# A runner's arms, in radians: how far they are carried forward, their swing, and the elbow's bend, with its share.
_RUNNING_FORWARD, _RUNNING_SWING, _RUNNING_ELBOW, _ELBOW_SHARE = 0.15, 0.3, 1.75, 0.9


def clips_for(clip_library: ClipLibrary, label: int) -> Ints:
    """(TAKES, parts): between them, the takes use as many of the label's clips as they can."""
    chosen = np.zeros((TAKES, len(PARTS)), int)
    for take, part in np.ndindex(chosen.shape):
        strength, variant = divmod(take, VARIANTS)
        suitable = clip_library.traits.suits[label, SILENT, part] & ~clip_library.traits.aimed & ~clip_library.imported
        if label != NEUTRAL_INDEX:
            suitable = suitable & (clip_library.traits.least_intensity <= STRENGTHS[strength])
        clips = np.flatnonzero(suitable if suitable.any() else clip_library.traits.mild[part])
        chosen[take, part] = clips[(take + (part % 2) * (variant // 2)) % len(clips)]
    return chosen


def bake_takes(clip_library: ClipLibrary, label: int) -> Floats:
    """(builds, TAKES, FRAMES, CHANNELS)."""
    clips, take = (np.concatenate([each] * len(BUILDS)) for each in (clips_for(clip_library, label), np.arange(TAKES)))
    motion, state = _motion_to_bake(clip_library, label, np.take(STRENGTHS, take // VARIANTS), clips)
    state.composition.mirrored[:] = (take[:, None] // _MIRRORED_EVERY % 2 == 1)[..., None]
    state.composition.tempo[:] *= (_SLOWEST + _TEMPO_STEP * (take % VARIANTS))[:, None, None]
    rows = np.zeros((len(take), FRAMES, CHANNELS), np.float32)
    for frame in range(FRAMES):
        tick, through = divmod(frame / FPS / TICK, 1)
        _record(rows[:, frame], pose(state, motion, {}, int(tick), through), motion)
        moment, asked, _ = buffers.allocate(len(take))
        sampling.sample_clips(state, motion, frame / FPS, through, moment, asked)
        rows[:, frame, HEELS:RAISED] = asked.legs[:, channels.HEEL_RAISED]
        rows[:, frame, RAISED:KEEPS_ARMS] = np.maximum(asked.legs[:, channels.FOOT_LIFTED], 0)
    arms = clips[:, ARMS]
    acted = ~clip_library.traits.mild[ARMS, arms] & (label != NEUTRAL_INDEX)
    strong = take >= 2 * VARIANTS
    walking = acted & np.where(strong, take % VARIANTS > 0, (take % VARIANTS > 1) & (take >= VARIANTS))
    rows[..., KEEPS_ARMS:HOLDS_HEAD] = np.column_stack([walking, acted & strong & (take % 2 == 1)])[:, None]
    rows[..., HOLDS_HEAD] = (clip_library.traits.roundabout[arms] & acted)[:, None]
    return rows.reshape(len(BUILDS), TAKES, FRAMES, CHANNELS)


def bake_strides(clip_library: ClipLibrary) -> Floats:
    """(builds, walk and run, STRIDES, CHANNELS): the body above the legs, by how far the left foot leads."""
    names = [["level", "upright", arms, "stand"] for arms in ("hang_arms", "fists_down")]
    clips = np.tile(np.repeat(np.vectorize(clip_library.index.get)(names), STRIDES, axis=0), (len(BUILDS), 1))
    motion, state = _motion_to_bake(clip_library, NEUTRAL_INDEX, np.zeros(len(clips)), clips)
    motion.streams[:] = motion.streams[0]
    lead = np.resize(np.linspace(-STRIDE, STRIDE, STRIDES), len(clips)) * motion.anatomy.scale
    state.footwork.pace[:] = 1
    state.footwork.planted_at[..., 1] = state.footwork.lifted_from[..., 1] = np.outer(lead, (0.5, -0.5))
    rows = np.zeros((len(clips), CHANNELS), np.float32)
    _record(rows, pose(state, motion, {}, 0, 0.0), motion)
    # A crowd's runner swings the same arms from the shoulder, with the elbows bent.
    runners = rows.reshape(len(BUILDS), 2, STRIDES, CHANNELS)[:, 1]
    for side, joints in zip((-1, 1), zip(both("UpperArm"), both("LowerArm"), strict=True), strict=True):
        arm, elbow = (runners[..., 4 * joint : 4 * joint + 4] for joint in joints)
        arm[:] = q.multiply(q.about(q.X, -_RUNNING_FORWARD - side * _RUNNING_SWING * np.linspace(-1, 1, STRIDES)), arm)
        elbow[:] = q.blend(elbow, q.about(q.Y, side * _RUNNING_ELBOW), _ELBOW_SHARE)
    return rows.reshape(len(BUILDS), 2, STRIDES, CHANNELS)


def _motion_to_bake(
    clip_library: ClipLibrary, label: int, intensity: Floats, clips: Ints
) -> tuple[MotionModel, MotionState]:
    count = len(clips)
    looks = [look for build in BUILDS for look in [Look(age=AGE, build=build)] * (count // len(BUILDS))]
    streams, nobody = randomness.streams(label, map(str, range(count))), np.zeros(count, bool)
    motion = MotionModel(looks, np.zeros((count, 3)), Seating(nobody, None), streams, clip_library)
    focus, ages, moods = np.full(count, NOBODY), np.zeros(count, int), np.zeros((count, 3))
    cues = whole_body_cues(0, np.full(count, label), intensity, nobody, nobody, focus, ages, moods)
    state = motion_state.initial(motion, cues, motion.marks)
    no_stances = np.zeros_like(clip_library.traits.stance)
    state = state._replace(footwork=footwork.initial(motion.members, motion.marks, state.composition, no_stances))
    composition = state.composition
    composition.clip[:], composition.began[:], composition.mirrored[:] = clips[..., None], -_UNDER_WAY, False
    composition.tempo[:] = (1 + TEMPO_PER_AROUSAL * clip_library.traits.arousal[label] * intensity)[:, None, None]
    return motion, state


def _record(rows: Floats, posed: Posed, motion: MotionModel) -> None:
    """Quaternions keep the sign that posing gave them. It varies smoothly, so any rows blend by plain sums."""
    local = posed.rotations.copy()
    local[:, 1:] = q.multiply(q.inverse(posed.rotations[:, PARENTS[1:]]), posed.rotations[:, 1:])
    rows[:, :HIPS] = local.reshape(len(rows), -1)
    rows[:, HIPS:HEELS] = posed.positions[:, 0] / motion.anatomy.scale[:, None]
    rows[:, FACES:] = posed.faces[:, : len(USUAL_CHANNELS)]
