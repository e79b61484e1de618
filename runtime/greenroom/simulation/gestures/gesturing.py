"""Starting and ending each character's timed gestures."""

from bisect import insort
from collections.abc import Callable
from typing import TYPE_CHECKING

from greenroom.base.timing import TICK
from greenroom.content.animation.clips import Part
from greenroom.content.animation.gestures import START, PhaseTimes, gesture_shapes
from greenroom.content.scenes.places import Target
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.clips.timed_gestures import Gesturing, largest_amount, playable
from greenroom.simulation.gestures.hands import leading_side, reach_toward
from greenroom.simulation.movement import targets

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_SIDES = {"left": (LEFT,), "right": (RIGHT,)}
_CHEST_HEIGHT = 0.85  # of the head's. A finger that is aimed at a face is a threat.


def start(
    simulation: "Simulation",
    character: str,
    name: str,
    times: PhaseTimes,
    amount: float = 0.5,
    hands: str | None = None,
    target: Target | None = None,
    repetitions: int = 1,
    word: int | None = None,
    glances: bool = False,
) -> Gesturing:
    """`times` are stage seconds, and may lie ahead.

    `hands` is left, right or both. It may also be one or spare, which leave the side to `leading_side`.
    """
    who, now = simulation.model.index[character], simulation.ticks * TICK
    times, repetitions = playable(name, times, repetitions, now)
    gesture = Gesturing(
        name, times, min(amount, largest_amount(name, times, repetitions)), (), repetitions, word=word, glances=glances
    )
    if target is not None:
        is_character = targets.character_named(simulation.errands, target) is not None
        point = targets.point_of(simulation.errands, target)
        gesture = gesture._replace(point=point, reach=reach_toward(simulation, who, point))
        gesture = _following(simulation, gesture._replace(target=str(target))) if is_character else gesture
    own = simulation.gestures.setdefault(character, [])
    lead = leading_side(simulation, who, gesture, own, is_spare=hands == "spare")
    is_both = (hands or gesture_shapes()[name].hands) == "both"
    sides = _SIDES.get(hands or "", (lead, 1 - lead) if is_both else (lead,))
    gesture = gesture._replace(sides=sides)
    insort(own, gesture, key=lambda each: each.start)
    if word is None:
        simulation.word_gestures.reconsider(character)
    return gesture


def ease_out(simulation: "Simulation", character: str, which: Callable[[Gesturing], bool] | None = None) -> None:
    """Those that are running return to the body's own acting, and those to come are dropped."""
    now, kept = simulation.ticks * TICK, []
    for gesture in simulation.gestures.pop(character, ()):
        if gesture.cut is not None or (which and not which(gesture)):
            kept.append(gesture)
        elif gesture.start < now:
            kept.append(gesture._replace(cut=now))
    if kept:
        simulation.gestures[character] = kept


def update(simulation: "Simulation") -> None:
    """One tick, after motion's own."""
    now = simulation.ticks * TICK
    for character, own in list(simulation.gestures.items()):
        for at in reversed(range(len(own))):
            if own[at].times[START] >= now + TICK:
                continue
            if own[at].end <= now:
                del own[at]
            elif own[at].target:
                own[at] = _following(simulation, own[at])
        if not own or character not in simulation.model.names:
            del simulation.gestures[character]


def in_this_tick(simulation: "Simulation") -> dict[int, list[Gesturing]]:
    """By each character's row, for posing."""
    names, until = simulation.model.names, (simulation.ticks + 1) * TICK
    return {
        names.index(character): begun
        for character, own in simulation.gestures.items()
        if character in names and (begun := [each for each in own if each.start < until])
    }


def by_part(simulation: "Simulation", character: str, time: float) -> dict[Part, str]:
    """The name of the latest that is running on each part of the body."""
    own = simulation.gestures.get(character, ())
    running = [each.name for each in own if each.cut is None and each.start <= time < each.end]
    return {part: name for name in running for part in gesture_shapes()[name].parts}


def _following(simulation: "Simulation", gesture: Gesturing) -> Gesturing:
    """One whose target has left goes on aiming at where they were."""
    other = simulation.model.index.get(gesture.target or "")
    if other is None:
        return gesture._replace(target=None, drift=(0.0, 0.0))
    steps = simulation.state.acting.footwork
    (x, z, _), (across, along, _) = steps.root[other].tolist(), steps.velocity[other].tolist()
    head = simulation.model.motion.members.head_height.item(other) + steps.head_shift.item(other, 0, 1)
    point, drift = (x, head * _CHEST_HEIGHT, z), (across, along)
    return gesture if (point, drift) == (gesture.point, gesture.drift) else gesture._replace(point=point, drift=drift)
