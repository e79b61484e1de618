"""Responses that last: each character responds to whoever matters most to it, wherever it is looking.

docs/models/attitudes.md gives the rules in words.
"""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Column, Floats, Floats2, Floats3, Ints, Ints1, Ints2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import attention
from greenroom.mind.attention import Attention
from greenroom.mind.emotion import Feelings, Temperament
from greenroom.mind.knowledge import Knowledge

STICKINESS = 1.3  # Another must matter this many times as much to become the concern.
# How much someone matters whose emotion is only a response, beside one whose emotion is their own.
_SECOND_HAND, _SYMPATHY_OR_ECHO = 0.5, 0.1
_SLIGHTEST = 0.01  # A smaller response is none.
BEAT_TICKS = (45, 80)  # between the beats of a response
_FIRST_BEAT_TICKS = 8  # The clips that were drawn as the response began are too mild for what it has become.
BEAT_FROM = 0.2  # A weaker response is not renewed.
RENEWED_EVERY = 4  # ticks
_LONG_AGO = 1000  # ticks


class Attitudes(NamedTuple):
    """Whom each character is responding to, and how long ago its body last renewed the response."""

    concern: Annotated[Ints1, Column(holds="characters")]  # (n,), or NOBODY. In the paper's model it is the focus.
    # (n, emotions), who last drew each response, which may still be fading
    cause: Annotated[Ints2, Column(across="emotions", holds="characters")]
    beat_in: Ints1  # (n,), ticks until the next beat; 0 when none is on its way
    beat_age: Ints1  # (n,), ticks since the last


class _Felt(NamedTuple):
    """The fields of `Feelings` that the kernel reads. It compiles much sooner for these than for them all."""

    own: Ints1
    label: Ints1
    felt_label: Ints1
    felt: Floats2
    response: Floats2


def initial(feelings: Feelings) -> Attitudes:
    count = len(feelings.label)
    nobody = np.full(feelings.response.shape, NOBODY)
    return Attitudes(np.full(count, NOBODY), nobody, np.zeros(count, int), np.full(count, _LONG_AGO))


def responses(attitudes: Attitudes, known: Knowledge, feelings: Feelings, temperament: Temperament) -> Floats:
    """Chooses each one's concern, and gives what its responses (n, emotions) move toward."""
    target = np.empty_like(feelings.response)
    felt = _Felt(feelings.own, feelings.label, feelings.felt_label, feelings.felt, feelings.response)
    _respond(attitudes, known, felt, temperament.matrices, temperament.matrix_of, temperament.families, target)
    return target


@kernel
def _respond(
    attitudes: Attitudes,
    known: Knowledge,
    feelings: _Felt,
    matrices: Floats3,
    matrix_of: Ints2,
    families: Ints1,
    target: Floats2,
) -> None:
    count, emotions = target.shape
    for who in range(count):
        concern, most, own = NOBODY, 0.0, feelings.own[who]
        for each in range(emotions):
            target[who, each] = 0.0
        for other in range(count):
            label, intensity = known.label[who, other], known.intensity[who, other]
            if label == NEUTRAL_INDEX or matrix_of[who, other] == 0:
                continue
            borrowed = _share_of_response(feelings, other, label)
            is_echo = borrowed > 0 and _began_with(attitudes.cause, feelings, other, who)
            # An echo can add another emotion to one's own while that lasts, but never feeds or outlasts it.
            without_echo = intensity * (1 - borrowed * is_echo)
            intensity = without_echo if own == NEUTRAL_INDEX else intensity
            weights, pull = matrices[matrix_of[who, other], label], 0.0
            for each in range(emotions):
                pull = max(pull, abs(weights[each]) * (without_echo if each == own else intensity))
            source = attitudes.cause[other, label]
            is_sympathy = source != NOBODY and families[feelings.label[source]] == families[label]
            matters = pull * (1 - borrowed * (1 - (_SYMPATHY_OR_ECHO if is_echo or is_sympathy else _SECOND_HAND)))
            matters *= STICKINESS if other == attitudes.concern[who] else 1.0
            if pull >= _SLIGHTEST and matters > most:
                concern, most = other, matters
                for each in range(emotions):
                    target[who, each] = weights[each] * (without_echo if each == own else intensity)
        attitudes.concern[who] = concern
    # Only now, so that the order of the cast does not matter.
    for who in range(count):
        for each in range(emotions):
            if target[who, each] > 0:
                attitudes.cause[who, each] = attitudes.concern[who]


@compiled
def _share_of_response(feelings: _Felt, who: int, label: int) -> float:
    """How much of this label, if it is the one that `who` feels most, is a response to someone."""
    if label == NEUTRAL_INDEX or label != feelings.felt_label[who] or feelings.response[who, label] < _SLIGHTEST:
        return 0.0
    return float(feelings.response[who, label] / max(feelings.felt[who, label], feelings.response[who, label]))


@compiled
def _began_with(cause: Ints, feelings: _Felt, other: int, who: int) -> bool:
    """Whether the other's emotion is a response to `who`, directly or through others."""
    for _ in range(len(cause)):
        label = feelings.felt_label[other]
        other = cause[other, label] if _share_of_response(feelings, other, label) > 0 else NOBODY
        if other == who or other == NOBODY:  # noqa: SIM109 - compiled
            break
    return other == who


def renew(
    attitudes: Attitudes, feelings: Feelings, gazes: Attention | None, speaking: Bools, streams: Ints, tick: int
) -> None:
    """Call it every RENEWED_EVERY ticks. A beat begins with a look at the concern, unless there are no `gazes`."""
    labels, waits = feelings.felt_label.tolist(), attitudes.beat_in.tolist()
    for who, (concern, label, wait) in enumerate(zip(attitudes.concern.tolist(), labels, waits, strict=True)):
        if concern == NOBODY or label == NEUTRAL_INDEX or feelings.response[who, label] < BEAT_FROM:
            attitudes.beat_in[who] = 0
        elif wait <= 0:
            attitudes.beat_in[who] = max(_FIRST_BEAT_TICKS, BEAT_TICKS[0] - attitudes.beat_age[who])
        elif wait > RENEWED_EVERY:
            attitudes.beat_in[who] -= RENEWED_EVERY
        elif not speaking[who]:
            length, chance = randomness.uniform(streams[who : who + 1], "beat", np.array([2 * tick, 2 * tick + 1]))
            attitudes.beat_in[who] = BEAT_TICKS[0] + length * (BEAT_TICKS[1] - BEAT_TICKS[0])
            attitudes.beat_age[who] = 0
            if gazes and chance < gazes.interest[who, concern]:
                attention.address(gazes, who, concern)
