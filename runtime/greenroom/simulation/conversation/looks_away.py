"""When someone in conversation looks away from their partner, and where to.

Speakers do so as they begin a turn or a phrase and while they wait for words, and look back before they finish
(Cassell, Vilhjálmsson and Bickmore 2001). Listeners seldom do, and a thinker's eyes wander.
"""

import math

from greenroom.base.timing import ticks_in
from greenroom.motion.planning.attentiveness import Attentiveness
from greenroom.simulation.conversation import phrases
from greenroom.simulation.conversation.chance import Chance
from greenroom.simulation.conversation.partners import Partner
from greenroom.simulation.speech.lines import Line

# Pairs are the least and the most. Lengths are seconds, and angles are degrees.
_SPEAKERS_AWAY, _SPEAKERS_CONTACT = (0.6, 1.1), (2.0, 5.5)
_LISTENERS_AWAY, _LISTENERS_CONTACT = (0.5, 0.9), (3.5, 8.0)
_IDLE_AWAY, _IDLE_CONTACT = (0.9, 2.0), (3.0, 7.0)
_NEWLY_MET = ticks_in(0.5)  # A look away that is later than this means that the eye contact has only now begun.
_AT_A_PHRASE = 0.7  # the chance of looking away
_SHORTEST_TURN, _BACK_BEFORE_END, _BETWEEN_SEARCHES = ticks_in(2.5), ticks_in(1.2), ticks_in(1.2)
_ASIDE_YAW, _ASIDE_PITCH, _SEARCHING_PITCH = (12.0, 21.0), (-2.0, 12.0), (-13.0, 6.0)  # A pitch is downward.

_THINKERS_LOOK, _THINKERS_CHECK, _CHECKS = (0.8, 2.4), ticks_in(0.7), 0.1
_THINKERS_YAW, _UPWARD, _DOWNWARD, _LOOKS_UP, _CHANGES_SIDE = (16.0, 32.0), (-24.0, -13.0), (8.0, 16.0), 0.8, 0.25


def in_conversation(
    state: Attentiveness, who: int, partner: Partner, chance: Chance, boldness: float, tick: int
) -> bool:
    """Whether it looks away on this tick. `boldness` is a factor on how long it keeps eye contact."""
    ended, line = int(state.aside_until[who]), partner.line
    if partner.has_just_begun or (line and not line.is_open and line.ends - tick <= _BACK_BEFORE_END):
        state.aside_until[who] = tick  # The turn changes hands with a look, which then has its full length.
        return False
    if tick < ended:
        return True
    if line:
        is_due, lengths = _speaker_is_due(line, tick - ended, chance, boldness, tick), _SPEAKERS_AWAY
    else:
        lengths, contact = (_LISTENERS_AWAY, _LISTENERS_CONTACT) if partner.is_heard else (_IDLE_AWAY, _IDLE_CONTACT)
        overdue = tick - ended - ticks_in(boldness * chance.between(contact, "eye contact", ended))
        is_due = 0 <= overdue <= _NEWLY_MET
        if overdue > _NEWLY_MET:
            state.aside_until[who] = tick
    if is_due:
        pitch = chance.between(_SEARCHING_PITCH if line else _ASIDE_PITCH, "aside pitch", tick)
        yaw = chance.side("aside side", tick) * chance.between(_ASIDE_YAW, "aside yaw", tick)
        _look_aside(state, who, pitch, yaw, tick + ticks_in(chance.between(lengths, "aside length", tick)))
    return is_due


def in_thought(state: Attentiveness, who: int, chance: Chance, tick: int) -> bool:
    """As `in_conversation`. Now and then a thinker glances back, as if to see that the other is still there."""
    ended = int(state.aside_until[who])
    if tick < ended:
        return True
    if tick - ended < _THINKERS_CHECK and chance.draw("thinker checks", ended) < _CHECKS:
        return False
    next_thought(state, who, chance, tick)
    return True


def next_thought(state: Attentiveness, who: int, chance: Chance, tick: int) -> None:
    side = math.copysign(1.0, state.aside[who, 1] or chance.side("aside side", tick))
    side *= -1 if chance.draw("thinker's side", tick) < _CHANGES_SIDE else 1
    pitches = _UPWARD if chance.draw("thinker looks up", tick) < _LOOKS_UP else _DOWNWARD
    pitch, yaw = chance.between(pitches, "aside pitch", tick), side * chance.between(_THINKERS_YAW, "aside yaw", tick)
    _look_aside(state, who, pitch, yaw, tick + ticks_in(chance.between(_THINKERS_LOOK, "aside length", tick)))


def _speaker_is_due(line: Line, contact: int, chance: Chance, boldness: float, tick: int) -> bool:
    """`contact` is the ticks since it last looked away."""
    if tick == line.began:
        return line.is_open or line.ends - tick >= _SHORTEST_TURN
    if not line.is_open and line.ends - tick < _BACK_BEFORE_END + ticks_in(_SPEAKERS_AWAY[0]):
        return False
    if phrases.is_waiting_for_words(line, tick):
        return contact >= _BETWEEN_SEARCHES
    least, most = (ticks_in(boldness * each) for each in _SPEAKERS_CONTACT)
    contact = min(contact, tick - line.began)
    return contact >= most or (
        contact >= least and phrases.ends_on(line, tick) and chance.draw("phrase aside", tick) < _AT_A_PHRASE
    )


def _look_aside(state: Attentiveness, who: int, pitch: float, yaw: float, until: int) -> None:
    state.aside[who], state.aside_until[who] = (math.radians(pitch), math.radians(yaw)), until
