"""Who looks at whom: Argyle's gaze statistics, extended to groups (Zhang et al. 2009, Table 1).

docs/models/attention-and-emotion.md gives the reason for each departure from the paper.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Ints, column, some

TALKING, LISTENING, NEITHER = range(3)
# Published, by state. Lengths are ticks.
TARGET_PROPORTION = np.array([0.35, 0.75, 0.30])
LONGEST_GAZE = np.array([40, 50, 30])
# Ours.
LONGEST_WANDER = 30
YIELD_TO_SPEAKER_AFTER = 10
GLANCE = 10
GLANCE_DELAY = (2, 8)
ADDRESS = 20  # A speaker begins a line by looking this long at whom it is for.


@dataclass(slots=True)
class Attention:
    """Whom each character is looking at, and how much it has looked at each of the others so far."""

    focus: Ints = column(holds="characters")  # (n,), a character, or NOBODY for a random location
    age: Ints = column()  # (n,), ticks that this gaze has lasted
    held: Ints = column()  # (n,), ticks left of a `look`
    turns_in: Ints = column()  # (n,), ticks until a glance starts; 0 when none is on its way
    spent: Ints = column(across="characters")  # (n, n, 3), ticks in each state toward each other character
    looked: Ints = column(across="characters")  # (n, n, 3), those of them spent looking
    owed: Ints = column(across="characters")  # (n, n), ticks of glance


def initial(streams: Ints) -> Attention:
    count = len(streams)
    return Attention(
        focus=np.full(count, NOBODY),
        # Gazes have fixed lengths, so characters who began together would turn together ever after.
        age=randomness.between(8, LONGEST_WANDER, streams, "first gaze").astype(int),
        held=np.zeros(count, int),
        turns_in=np.zeros(count, int),
        spent=np.zeros((count, count, 3), int),
        looked=np.zeros((count, count, 3), int),
        owed=np.zeros((count, count), int),
    )


def hold(attention: Attention, character: int, target: int, ticks: int) -> None:
    _turn(attention, character, target)
    attention.held[character] = ticks


def address(attention: Attention, speaker: int, listener: int) -> None:
    if not attention.held[speaker]:
        _turn(attention, speaker, listener)
        attention.owed[speaker, listener] = ADDRESS


def _turn(attention: Attention, character: int, target: int) -> None:
    if attention.focus[character] != target:
        attention.focus[character], attention.age[character] = target, 0


def update(attention: Attention, speaking: Bools, visible: Bools, streams: Ints, tick: int) -> None:
    """One tick. `visible` (n, n) says whom each character may look at."""
    everyone = np.arange(len(speaking))
    focus = attention.focus
    states = np.where(speaking[:, None], TALKING, np.where(speaking, LISTENING, NEITHER))
    cells = (everyone[:, None], everyone, states)

    watching = focus != NOBODY
    state = np.where(watching, states[everyone, focus], NEITHER)
    expired = attention.age >= np.where(watching, LONGEST_GAZE[state], LONGEST_WANDER)
    ending = (expired & (attention.held == 0)) | (watching & ~visible[everyone, focus])
    if some(ending) or some(speaking):
        proportion = attention.looked[cells] / np.maximum(attention.spent[cells], 1)
        deficit = np.maximum(TARGET_PROPORTION[states] - proportion, 0) * visible
        deficit[everyone, focus] *= ~watching
        speakers_owed = deficit * (states == LISTENING)
        speaker_is_owed = speakers_owed.any(1)
        glancing = watching & (attention.owed[everyone, focus] > 0)
        yields = speaker_is_owed & (state != LISTENING) & (attention.age >= YIELD_TO_SPEAKER_AFTER) & ~glancing
        ending |= yields & (attention.held == 0)
        if some(ending):
            weights = np.where(speaker_is_owed[:, None], speakers_owed, deficit)
            focus[ending] = randomness.pick(weights, randomness.uniform(streams, "attention", tick))[ending]
            attention.age[ending] = attention.held[ending] = 0
    if some(attention.owed):
        attention.owed *= visible
        _glance(attention, streams, tick)
    else:
        attention.turns_in[:] = 0

    attention.spent[cells] += visible
    attention.looked[everyone, focus, states[everyone, focus]] += focus != NOBODY
    attention.age += 1
    attention.held -= attention.held > 0


def _glance(attention: Attention, streams: Ints, tick: int) -> None:
    everyone = np.arange(len(streams))
    focus, owed = attention.focus, attention.owed
    paying = (focus != NOBODY) & (owed[everyone, focus] > 0)
    waiting = owed.any(1) & ~paying & (attention.held == 0)
    turning = waiting & (attention.turns_in == 1)
    delay = randomness.between(GLANCE_DELAY[0], GLANCE_DELAY[1] + 1, streams, "glance delay", tick).astype(int)
    attention.turns_in = np.where(attention.turns_in > 0, attention.turns_in - 1, delay) * waiting
    if turning.any():
        focus[turning] = randomness.pick(owed, randomness.uniform(streams, "glance", tick))[turning]
        attention.age[turning] = 0
    owed[everyone, focus] -= paying | turning
