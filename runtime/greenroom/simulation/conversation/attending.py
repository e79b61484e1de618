"""The two steps of a tick in which conversation directs the eyes, and then says how attention is shown."""

import math
from typing import TYPE_CHECKING

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.base.timing import TICK
from greenroom.content.scenes.places import CAMERA_AT
from greenroom.mind import attention
from greenroom.motion.model import MotionCues
from greenroom.motion.planning import attentiveness as a
from greenroom.motion.planning.composition import HEAD, NEWEST
from greenroom.simulation import unseen
from greenroom.simulation.conversation import activities, looks_away
from greenroom.simulation.conversation.chance import Chance
from greenroom.simulation.conversation.partners import Partner, partner_of
from greenroom.simulation.movement import targets

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_HEAD_FOLLOWS, _THINKERS_HEAD_FOLLOWS = 0.3, 0.45  # the share of a look aside
_BOLDNESS_PER_DOMINANCE, _LEAST_BOLDNESS = 1.1, 0.4
_AHEAD = 4.0  # metres
_IDLE_NODS = ("nod", "nod_slow")  # A listener's clips, which keep no time with the speaker.


def direct_gazes(simulation: "Simulation") -> dict[int, Partner]:
    """Before the attention model, which it overrules for this tick. It gives each partner whom it directed eyes to."""
    model, state = simulation.model, simulation.state
    if (
        not (model.unseen or any(state.acting.attentiveness.activity.tolist()))
        or model.scene.models.gaze_in_force != "model"
    ):
        return {}
    found = {}
    for who in model.on_stage:
        if not state.attention.held[who] and (partner := partner_of(simulation, who)):
            found[who] = partner
            _direct(simulation, who, partner)
    return found


def show(simulation: "Simulation", partners: dict[int, Partner], cues: MotionCues) -> None:
    model, motion = simulation.model, simulation.state.acting
    state = motion.attentiveness
    looks_at_a_place = max(motion.goals.sight_ends.tolist()) > cues.tick
    if not (model.unseen or looks_at_a_place or any(state.activity.tolist()) or np.count_nonzero(state.levels)):
        return
    wanted, viewers = np.zeros(state.eased.shape), unseen.at_camera(model, motion.goals)
    for who in model.on_stage:
        row, focus = wanted[who], int(cues.focus[who])
        is_aimed = focus == NOBODY and cues.tick < motion.goals.sight_ends[who]
        if focus in viewers or (is_aimed and tuple(motion.goals.sight[who].tolist()) == CAMERA_AT):
            row[a.EYES_ON_LENS] = row[a.HEAD_ON_LENS] = 1 - motion.footwork.pace[who, 1]
        if (who in partners or row[a.EYES_ON_LENS]) and motion.composition.gesture_ends[who, HEAD] <= cues.tick * TICK:
            clip = model.motion.clip_library.names[motion.composition.clip[who, HEAD, NEWEST]]
            has_timed_nods = state.activity[who] == a.LISTENING or "gestures" in model.uses
            row[a.STEADY], row[a.NOT_NODDING] = 1, has_timed_nods and clip in _IDLE_NODS
        if who in partners and cues.tick < state.aside_until[who]:
            follows = _THINKERS_HEAD_FOLLOWS if state.activity[who] == a.THINKING else _HEAD_FOLLOWS
            row[a.EYES_ASIDE], row[a.HEAD_ASIDE] = state.aside[who], follows * state.aside[who]
        if state.activity[who]:
            _show_activity(simulation, who, row, cues)
    a.follow(state, wanted)


def _direct(simulation: "Simulation", who: int, partner: Partner) -> None:
    model, motion, tick = simulation.model, simulation.state.acting, simulation.ticks
    state, chance, feelings = motion.attentiveness, Chance(model, who), simulation.state.feelings
    if state.activity[who] == a.THINKING:
        is_away = looks_away.in_thought(state, who, chance, tick)
    else:
        dominance = model.vocabulary.pad(model.vocabulary.names[feelings.label[who]])[2] * feelings.intensity[who]
        boldness = max(1 + _BOLDNESS_PER_DOMINANCE * float(dominance), _LEAST_BOLDNESS)
        is_away = looks_away.in_conversation(state, who, partner, chance, boldness, tick)
    attention.hold(simulation.state.attention, who, NOBODY if is_away else partner.who, 1)
    if is_away or partner.who == NOBODY:  # The head keeps to the partner, and the look aside is laid over that.
        motion.goals.sight[who], motion.goals.sight_ends[who] = _where(simulation, who, partner), tick + 1


def _where(simulation: "Simulation", who: int, partner: Partner) -> tuple[float, float, float]:
    """With no partner, a listener attends to the viewer, as does a thinker who is alone. Any other faces ahead."""
    model, motion = simulation.model, simulation.state.acting
    if partner.who in unseen.at_camera(model, motion.goals):
        return CAMERA_AT
    if partner.who == NOBODY and (partner.is_heard or len(model.on_stage) == 1):
        return CAMERA_AT
    seen = who if partner.who == NOBODY else partner.who
    x, y, z = (targets.point_of(simulation.errands, model.names[seen]) + motion.footwork.head_shift[seen, 1]).tolist()
    ahead, facing = _AHEAD * (seen == who), motion.footwork.root[who, 2]
    return x + ahead * math.sin(facing), y, z + ahead * math.cos(facing)


def _show_activity(simulation: "Simulation", who: int, wanted: Floats, cues: MotionCues) -> None:
    model, motion, person = simulation.model, simulation.state.acting, simulation.errands.people[who]
    if motion.attentiveness.activity[who] == a.THINKING:
        is_busy = person.partner or motion.holding.prop[who] or motion.footwork.pace[who, 1]
        activities.think(wanted, motion, model, who, not is_busy, cues.tick)
    else:
        is_displeased = model.vocabulary.pad(model.vocabulary.names[cues.label[who]])[0] < 0
        activities.listen(wanted, Chance(model, who), float(cues.intensity[who]) * is_displeased, cues.tick)
