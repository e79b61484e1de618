"""Reading the tick's plan and the playing clips at one moment."""

import numpy as np

from greenroom.base.arrays import Floats, Floats2, Floats3, some
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.skeleton import at, place
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.clips.curves import Curves, locate
from greenroom.motion.clips.mood_style import mood_styles
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import clamp, mix
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning import composition as parts
from greenroom.motion.planning.composition import LAYERS, Composition, fading, shares_of
from greenroom.motion.planning.expressions import Expressions
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.gaze import FOLLOWERS, Gaze, turned
from greenroom.motion.pose import sitting
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.hand_blending import blend_hands


def sample_plan(state: MotionState, motion: MotionModel, through: float, moment: Moment, channels: Channels) -> None:
    """It fills the moment, and starts the channels with the expression and the mood's posture."""
    styles, table = mood_styles(), motion.seating.table
    disc = (float(table.centre[0]), float(table.centre[1]), float(table.radius)) if table else sitting.NO_TABLE
    _sample_plan(
        state.footwork, state.gaze, state.expressions, styles.head, styles.torso, disc, through, moment, channels
    )


def sample_clips(
    state: MotionState, motion: MotionModel, time: float, through: float, moment: Moment, channels: Channels
) -> None:
    count, composition = len(moment.root), state.composition
    shares = np.empty((count, LAYERS))
    for part, blended in ((parts.HEAD, channels.head), (parts.TORSO, channels.torso), (parts.LEGS, channels.legs)):
        layers = np.empty((count, LAYERS, blended.shape[1]))
        _sample_part(composition, part, motion.curves[part], time, through, layers, shares, blended)
    layers, blended = np.empty((count, LAYERS, 2 * h.HAND_CHANNELS)), channels.hands.reshape(count, -1)
    _sample_part(composition, parts.ARMS, motion.curves[parts.ARMS], time, through, layers, shares, blended)
    hands = layers.reshape(count, LAYERS, 2, h.HAND_CHANNELS)
    if some(moment.seated):
        sitting.rest_hands(
            state.footwork.seat, moment.seated, moment.at_table, motion.seats, motion.seated_hands, shares, hands
        )
    blend_hands(hands, shares, channels.hands)


@kernel
def _sample_plan(
    footwork: Footwork,
    gaze: Gaze,
    expressions: Expressions,
    mood_heads: Floats2,
    mood_torsos: Floats2,
    table: tuple[float, float, float],
    through: float,
    moment: Moment,
    channels: Channels,
) -> None:
    for who in range(len(moment.root)):
        place(moment.root, who, v.add_scaled(at(footwork.root, who), at(footwork.velocity, who), TICK * through))
        moment.seated[who], moment.pace[who] = _now(footwork.seated, who, through), _now(footwork.pace, who, through)
        place(moment.head_shift, who, v.mix(at(footwork.head_shift[who], 0), at(footwork.head_shift[who], 1), through))
        for channel in range(moment.gait.shape[1]):
            moment.gait[who, channel] = mix(footwork.gait[who, 0, channel], footwork.gait[who, 1, channel], through)
        moment.at_table[who] = moment.seated[who] * sitting.faces_table(footwork.seat[who], at(moment.root, who), table)
        moment.vigour[who] = _now(expressions.vigour, who, through)
        for follower in range(FOLLOWERS):
            moment.turn[who, follower] = turned(gaze, who, follower, through)
        for axis in range(2):
            moment.sight[who, axis] = _now(gaze.eyes[who], axis, through)
        for channel in range(channels.face.shape[1]):
            channels.face[who, channel] = _now(expressions.face[who], channel, through)
        for octant in range(len(mood_heads)):
            share = _now(expressions.moods[who], octant, through)
            if share:
                _add(channels.head[who], mood_heads[octant], share)
                _add(channels.torso[who], mood_torsos[octant], share)


@kernel
def _sample_part(
    composition: Composition,
    part: int,
    curves: Curves,
    time: float,
    through: float,
    layers: Floats3,
    shares: Floats2,
    blended: Floats2,
) -> None:
    """It adds the blend to `blended`, and fills in each layer's share, and its channels if that is over 0."""
    for who in range(len(layers)):
        by_layer = shares_of(fading(composition.began[who, part], composition.fade[who, part], time))
        for layer in range(LAYERS):
            shares[who, layer] = by_layer[layer]
            if by_layer[layer] == 0:
                continue
            cell = who, part, layer
            clip, elapsed = composition.clip[cell], time - composition.began[cell]
            key, progress = locate(curves.timeline, clip, elapsed * composition.tempo[cell])
            size = mix(composition.size_before[cell], composition.size[cell], through)
            size = clamp(size, curves.sizes[clip, 0], curves.sizes[clip, 1])
            cubics = curves.cubics[curves.build[who]]
            cubic, at_ease, values = cubics[int(composition.mirrored[cell]), key], cubics[0, 0, 0], layers[who, layer]
            for each in range(len(values)):
                value = cubic[0, each] + progress * (
                    cubic[1, each] + progress * (cubic[2, each] + progress * cubic[3, each])
                )
                values[each] = mix(at_ease[each], value, size)
            _add(blended[who], values, by_layer[layer])


@compiled
def _now(moments: Floats, row: int, through: float) -> float:
    return mix(moments[row, 0], moments[row, 1], through)


@compiled
def _add(total: Floats, values: Floats, share: float) -> None:
    for each in range(len(total)):
        total[each] += values[each] * share
