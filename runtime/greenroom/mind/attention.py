"""Who looks at whom: Argyle's gaze statistics, extended to groups (Zhang et al. 2009, Table 1).

docs/models/attention-and-emotion.md gives the reason for each departure from the paper.
"""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import (
    NOBODY,
    Bools,
    Bools1,
    Bools2,
    Column,
    Floats,
    Floats1,
    Floats2,
    Floats3,
    Ints,
    Ints1,
    Ints2,
    Ints3,
    Streams,
)
from greenroom.base.compiling.kernels import compiled, kernel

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
_GAZE, _GLANCE, _DELAY = map(randomness.purpose, ("attention", "glance", "glance delay"))


class Attention(NamedTuple):
    """Whom each character is looking at, and how much it has looked at each of the others so far."""

    focus: Annotated[Ints1, Column(holds="characters")]  # (n,), a character, or NOBODY for a random location
    age: Ints1  # (n,), ticks that this gaze has lasted
    held: Ints1  # (n,), ticks left of a `look`
    turns_in: Ints1  # (n,), ticks until a glance starts; 0 when none is on its way
    spent: Annotated[Ints3, Column(across="characters")]  # (n, n, 3), ticks in each state toward each other character
    looked: Annotated[Ints3, Column(across="characters")]  # (n, n, 3), those of them spent looking
    owed: Annotated[Ints2, Column(across="characters")]  # (n, n), ticks of glance
    interest: Annotated[Floats2, Column(across="characters")]  # (n, n), a factor on varied gaze; 1 is usual
    # (n, n, 3), the ticks by which varied gaze has fallen short of its share, in each state
    arrears: Annotated[Floats3, Column(across="characters")]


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
        interest=np.ones((count, count)),
        arrears=np.zeros((count, count, 3)),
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
    weights = np.empty(len(streams))
    _choose(attention, speaking, visible, streams, tick, weights)
    glance_and_count(attention, speaking, visible, streams, tick, weights)


@kernel
def _choose(
    attention: Attention, speaking: Bools1, visible: Bools2, streams: Streams, tick: int, weights: Floats1
) -> None:
    for who in range(len(streams)):
        if _gaze_ends(attention, who, speaking, visible[who], weights):
            attention.focus[who] = randomness.pick_one(weights, randomness.draw(streams[who], _GAZE, tick))
            attention.age[who] = attention.held[who] = 0


@kernel
def glance_and_count(
    attention: Attention, speaking: Bools1, visible: Bools2, streams: Streams, tick: int, weights: Floats1
) -> None:
    """The rest of a tick, once those whose gaze has ended have chosen another. `weights` (n,) is to work in."""
    for who in range(len(streams)):
        _glance(attention, who, visible[who], streams[who], tick, weights)
        for other in range(len(streams)):
            attention.spent[who, other, state_toward(speaking, who, other)] += visible[who, other]
        focus = attention.focus[who]
        if focus != NOBODY:
            attention.looked[who, focus, state_toward(speaking, who, focus)] += 1
        attention.age[who] += 1
        attention.held[who] -= attention.held[who] > 0


@compiled
def state_toward(speaking: Bools, who: int, other: int) -> int:
    return TALKING if speaking[who] else LISTENING if speaking[other] else NEITHER


@compiled
def _gaze_ends(attention: Attention, who: int, speaking: Bools, visible: Bools, deficits: Floats) -> bool:
    """It fills `deficits` with how far short of their share each of the others is, by which the next is drawn."""
    focus, age, is_free = attention.focus[who], attention.age[who], attention.held[who] == 0
    watching = focus != NOBODY
    state = state_toward(speaking, who, focus) if watching else NEITHER
    expired = age >= (LONGEST_GAZE[state] if watching else LONGEST_WANDER)
    ends = (expired and is_free) or (watching and not visible[focus])
    speaker_is_owed = False
    for other in range(len(deficits)):
        toward, deficits[other] = state_toward(speaking, who, other), 0.0
        if (ends or toward == LISTENING) and visible[other] and other != focus:
            proportion = attention.looked[who, other, toward] / max(attention.spent[who, other, toward], 1)
            deficits[other] = max(TARGET_PROPORTION[toward] - proportion, 0.0)
            speaker_is_owed |= toward == LISTENING and deficits[other] > 0
    if not speaker_is_owed:
        return bool(ends)
    for other in range(len(deficits)):
        deficits[other] *= speaking[other]
    glancing = watching and attention.owed[who, focus] > 0
    return bool(ends or (is_free and state != LISTENING and age >= YIELD_TO_SPEAKER_AFTER and not glancing))


@compiled
def _glance(attention: Attention, who: int, visible: Bools, stream: np.uint64, tick: int, weights: Floats) -> None:
    owed, focus, owes = attention.owed[who], attention.focus[who], False
    for other in range(len(owed)):
        weights[other] = owed[other] = owed[other] * visible[other]
        owes |= owed[other] != 0
    paying = focus != NOBODY and owed[focus] > 0
    if paying or not owes or attention.held[who] != 0:
        attention.turns_in[who] = 0
        owed[focus] -= paying
    elif attention.turns_in[who] <= 0:
        soonest, latest = GLANCE_DELAY
        attention.turns_in[who] = int(soonest + (latest + 1 - soonest) * randomness.draw(stream, _DELAY, tick))
    else:
        attention.turns_in[who] -= 1
        if attention.turns_in[who] == 0:
            focus = randomness.pick_one(weights, randomness.draw(stream, _GLANCE, tick))
            attention.focus[who], attention.age[who] = focus, 0
            owed[focus] -= 1
