"""Listeners' nods: at the ends of a speaker's phrases, and now and then from someone who is told to listen."""

from operator import attrgetter
from typing import TYPE_CHECKING, cast

from greenroom.base.timing import TICK, ticks_in
from greenroom.content.animation.gestures import PhaseTimes, usual_times
from greenroom.motion.planning.attentiveness import LISTENING, NO_ACTIVITY
from greenroom.motion.planning.composition import HEAD
from greenroom.simulation.conversation import phrases
from greenroom.simulation.conversation.chance import Chance
from greenroom.simulation.conversation.partners import addressee
from greenroom.simulation.gestures import gesturing
from greenroom.simulation.speech.lines import Line

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_NOD = "nod"
# Pairs are the least and the most.
_UNPROMPTED_AFTER = (3.0, 6.5)  # seconds since the last nod, and twice that while someone speaks
_AMOUNTS, _UNASKED_AMOUNTS, _TEMPOS = (0.35, 0.65), (0.22, 0.42), (0.85, 1.15)
_TWICE, _AGAIN_UNASKED = 0.3, 0.4  # the chances of a double nod, and of another in the same line
_HOSTILE_TONES = ("insult", "threat", "rudeness")
_HOSTILE_ACTIONS = ("confront", "avoid", "flee", "turn_away")


def update(simulation: "Simulation") -> None:
    model, state, speaking = simulation.model, simulation.state.acting.attentiveness, simulation.lines.speaking
    if LISTENING in state.activity.tolist():
        for who in model.on_stage:
            if state.activity[who] == LISTENING and model.names[who] not in speaking:
                _listen(simulation, who)
    for line in speaking.values() if "gestures" in model.uses else ():
        hearer = addressee(model, line)
        is_free = hearer in model.on_stage and state.activity[hearer] == NO_ACTIVITY
        if hearer is not None and is_free and phrases.ends_on(line, simulation.ticks):
            _answer(simulation, hearer, line)


def _listen(simulation: "Simulation", who: int) -> None:
    state, tick = simulation.state.acting.attentiveness, simulation.ticks
    line, last = (
        max(simulation.lines.speaking.values(), key=attrgetter("began"), default=None),
        int(state.nodded_at[who]),
    )
    wait = Chance(simulation.model, who).between(_UNPROMPTED_AFTER, "unprompted nod", last)
    is_due = tick - max(last, line.began if line else last) >= ticks_in(2 * wait if line else wait)
    if (is_due and tick >= state.aside_until[who]) or (line and phrases.ends_on(line, tick)):
        _nod(simulation, who, _AMOUNTS)


def _answer(simulation: "Simulation", who: int, line: Line) -> None:
    has_nodded = simulation.state.acting.attentiveness.nodded_at[who] > line.began
    if has_nodded and Chance(simulation.model, who).draw("nods again", simulation.ticks) >= _AGAIN_UNASKED:
        return
    if simulation.model.names[who] not in simulation.lines.speaking and not _is_hostile(simulation, who, line):
        _nod(simulation, who, _UNASKED_AMOUNTS)


def _is_hostile(simulation: "Simulation", who: int, line: Line) -> bool:
    """Whether the listener, the speaker or the line is. A nod would then seem to agree with an enemy."""
    model, labels = simulation.model, simulation.state.feelings.label
    speaker, impulse = model.index[line.say.character], simulation.errands.people[who].impulse
    shown = [model.vocabulary.names[labels[each]] for each in (who, speaker)]
    return bool(
        min(model.rapport.warmth[who, speaker], model.rapport.warmth[speaker, who]) < 0
        or line.say.tone in _HOSTILE_TONES
        or any(model.vocabulary.family(label) == "anger" or label == "gloating" for label in shown)
        or (impulse and impulse.action in _HOSTILE_ACTIONS and impulse.target == line.say.character)
    )


def _nod(simulation: "Simulation", who: int, amounts: tuple[float, float]) -> None:
    """Unless its head is busy with another gesture, or with the last nod."""
    motion, name, tick = simulation.state.acting, simulation.model.names[who], simulation.ticks
    has_clip = motion.composition.gesture_ends[who, HEAD] > tick * TICK
    if has_clip or "head" in gesturing.by_part(simulation, name, tick * TICK):
        return
    chance = Chance(simulation.model, who)
    count, tempo = 1 + (chance.draw("nods twice", tick) < _TWICE), chance.between(_TEMPOS, "nod's tempo", tick)
    times = cast(PhaseTimes, tuple(tick * TICK + time / tempo for time in usual_times(_NOD, count)))
    amount = chance.between(amounts, "nod's size", tick)
    gesturing.start(simulation, name, _NOD, times, amount, repetitions=count)
    motion.attentiveness.nodded_at[who] = tick
