"""Keeping each character's held faces, gazes and poses from their start to their end."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import NOBODY
from greenroom.base.timing import TICK
from greenroom.content.protocol.events import dump_event, parse_stored_event
from greenroom.content.protocol.held_acting import HeldEvent, HeldGaze, HeldPose
from greenroom.content.scenes.places import CAMERA, Target
from greenroom.motion.planning import composer
from greenroom.motion.planning.composition import ARMS, NEWEST, NO_CLIP
from greenroom.motion.planning.gaze import CHEST_YAW, HEAD_PITCH, HEAD_YAW
from greenroom.motion.pose.held_acting import FaceLayer, GazeLayer, HeldLayers, is_over
from greenroom.simulation.movement import interactions, targets

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

FOR_EVER = limits.SECONDS
_FADING_OUT, _QUICKEST_POSE = 0.5, 0.4  # seconds
_LOOK_SECONDS = 2 * TICK  # It is renewed on every tick.
_HALF_TICK = TICK / 2


def begin(simulation: "Simulation", event: HeldEvent) -> None:
    who, now = simulation.model.index[event.character], simulation.ticks * TICK
    start, ready, relax, end = (max(time, now) for time in event.times)
    changes: dict[str, Any] = {"times": (start, ready, relax, end)}
    if isinstance(event, HeldGaze):
        turn = simulation.state.acting.gaze.turn[who, [HEAD_PITCH, HEAD_YAW, CHEST_YAW]]
        changes["kept_turn"] = tuple(np.degrees(turn).tolist())
    event = event.model_copy(update=changes)
    own = simulation.held.setdefault(event.character, [])
    if event.is_shift:
        # A gaze covers the one below it, so that must stay until it is hidden.
        fade = (ready, ready) if isinstance(event, HeldGaze) else (start, ready)
        slot = _slot(simulation, event)
        own[:] = [_ended(each, *fade) if each.is_shift and _slot(simulation, each) == slot else each for each in own]
    own.insert(sum(each.is_shift for each in own) if event.is_shift else len(own), event)
    if isinstance(event, HeldPose):
        _request(simulation, who, event, now)


def fade_out(simulation: "Simulation", character: str) -> None:
    now, composition = simulation.ticks * TICK, simulation.state.acting.composition
    who, library = simulation.model.index[character], simulation.model.motion.clip_library
    own = simulation.held.get(character, [])
    for clip in [library.index[each.clip] for each in own if each.type == "held_pose" and each.clip in library.index]:
        playing = composition.clip[who, :, NEWEST] == clip
        composition.gesture_ends[who, playing] = composition.due[who, playing] = now - _HALF_TICK
        composition.requested[who, composition.requested[who] == clip] = NO_CLIP
    own[:] = [_ended(each, now, now + _FADING_OUT) for each in own]


def update(simulation: "Simulation") -> None:
    """One tick, after motion's own."""
    now, index = simulation.ticks * TICK, simulation.model.index
    for character, own in list(simulation.held.items()):
        own[:] = [_checked(simulation, each, now) for each in own if not is_over(each.times, now)]
        if not own or character not in index:
            del simulation.held[character]
            continue
        # Attention is told only while the gaze hides it, so that the state's focus is true and the pace is the gaze's.
        looks = [each for each in own if each.type == "held_gaze" and each.times[1] <= now + TICK < each.times[2]]
        if looks and looks[-1].target is not None and _is_there(simulation, looks[-1].target):
            simulation.look(index[character], looks[-1].target, _LOOK_SECONDS)
        for pose in reversed([each for each in own if each.type == "held_pose"]):
            _keep_pose(simulation, index[character], pose, now)


def layers(simulation: "Simulation") -> HeldLayers:
    """For posing."""
    faces, gazes, index = [], [], simulation.model.index
    for character, own in simulation.held.items():
        for each in own if character in index else ():
            if each.type == "held_face":
                faces.append(FaceLayer(index[character], each.times, np.array(list(vars(each.face).values()), float)))
            elif each.type == "held_gaze":
                gazes.append(_gaze_layer(simulation, index[character], each))
    return HeldLayers(faces, gazes)


def dump(held: dict[str, list[HeldEvent]]) -> list[dict[str, Any]]:
    return [dump_event(each) for own in held.values() for each in own]


def load(data: list[dict[str, Any]]) -> dict[str, list[HeldEvent]]:
    held: dict[str, list[HeldEvent]] = {}
    for event in map(parse_stored_event, data):
        if not isinstance(event, HeldEvent):
            raise ValueError(f"{event.type} is not something that can be held")
        held.setdefault(event.character, []).append(event)
    return held


def _slot(simulation: "Simulation", event: HeldEvent) -> object:
    """Shifts that share one replace each other."""
    library = simulation.model.motion.clip_library
    if event.type == "held_pose":
        return int(library.part[library.index[event.clip]]) if event.clip in library.index else None
    return event.type, event.type == "held_gaze" and event.influence == "head_alone"


def _ended(event: HeldEvent, relax: float, end: float) -> HeldEvent:
    start, ready, own_relax, _ = event.times
    return event if own_relax <= relax else event.model_copy(update={"times": (start, ready, relax, end)})


def _checked(simulation: "Simulation", event: HeldEvent, now: float) -> HeldEvent:
    """A gaze whose target has gone fades out."""
    if event.type == "held_gaze" and event.target is not None and not _is_there(simulation, event.target):
        return _ended(event, now, now + _FADING_OUT)
    return event


def _is_there(simulation: "Simulation", target: Target) -> bool:
    model = simulation.model
    return (
        not isinstance(target, str) or target in model.index or target == CAMERA or target in model.scene.named_places()
    )


def _gaze_layer(simulation: "Simulation", who: int, gaze: HeldGaze) -> GazeLayer:
    names, target, other, point = simulation.model.names, gaze.target, NOBODY, None
    if isinstance(target, str) and target in names:  # They may be walking off.
        other = names.index(target)
    elif target is not None and _is_there(simulation, target):
        point = targets.point_of(simulation.errands, target)
    (down, left), (pitch, yaw, chest) = map(math.radians, gaze.offset), map(math.radians, gaze.kept_turn)
    return GazeLayer(who, gaze.times, gaze.influence, other, point, (down, left), (pitch, yaw, chest))


def _request(simulation: "Simulation", who: int, pose: HeldPose, begins: float) -> None:
    motion = simulation.model.motion
    clip = motion.clip_library.index[pose.clip]
    composer.request(
        simulation.state.acting.composition, motion, who, clip, max(pose.times[2] - begins - _HALF_TICK, TICK)
    )
    if motion.clip_library.covers[clip, ARMS]:
        interactions.free_hands(simulation.errands, who)


def _keep_pose(simulation: "Simulation", who: int, pose: HeldPose, now: float) -> None:
    """It sets the fades into and out of the clip, and plays it again after whatever has had its part."""
    library, composition = simulation.model.motion.clip_library, simulation.state.acting.composition
    if (clip := library.index.get(pose.clip)) is None:
        return
    (_, ready, relax, end), parts = pose.times, library.covers[clip]
    is_new = parts & (composition.began[who, :, NEWEST] > now - _HALF_TICK)
    is_own = composition.clip[who, :, NEWEST] == clip
    if now < ready - _HALF_TICK:
        composition.fade[who, is_new & is_own, NEWEST] = max(ready - now, _QUICKEST_POSE)
    elif abs(now - relax) <= TICK:
        left = np.maximum(end - composition.began[who, :, NEWEST], _QUICKEST_POSE)
        is_next = is_new & ~is_own & (composition.began[who, :, NEWEST] >= relax - _HALF_TICK)
        composition.fade[who, is_next, NEWEST] = left[is_next]
    is_free = (composition.gesture_ends[who] <= now + TICK + 1e-6) & (composition.requested[who] == NO_CLIP)
    if now + 2 * TICK < relax and is_free[parts].all():
        _request(simulation, who, pose, now + TICK)
