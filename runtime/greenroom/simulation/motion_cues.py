"""What the mind tells the body each tick, under the scene's switches.

The attention model runs under every switch and decides who is responded to, so a change of gaze changes nothing else.
"""

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.mind.attention import LONGEST_WANDER, Attention
from greenroom.mind.attitudes import Attitudes
from greenroom.mind.blends import Blends
from greenroom.mind.emotion import Feelings, masks_worn
from greenroom.mind.masking import BARE
from greenroom.mind.mimetic import mood
from greenroom.mind.mimetic.mood import Moods
from greenroom.motion.model import MotionCues, whole_body_cues
from greenroom.simulation.mixed_feelings import undertones, with_undertones
from greenroom.simulation.model import Model

# A beat is acted more strongly than it is felt, by this factor for each tick since it began.
_BEAT_TICKS = 30
_SWELL = np.interp(np.arange(_BEAT_TICKS + 1), (0, _BEAT_TICKS / 2, _BEAT_TICKS), (1.3, 1.3, 1.0))


def gazes_shown(model: Model, gazes: Attention, tick: int) -> tuple[Ints, Ints]:
    """Whom each visibly looks at, and for how many ticks so far. A `look` event holds under every switch."""
    gaze = model.scene.models.gaze_in_force
    if gaze == "model":
        return gazes.focus, gazes.age
    streams = model.motion.streams
    turn, age = np.divmod(
        tick + randomness.between(0, LONGEST_WANDER, streams, "first gaze").astype(int), LONGEST_WANDER
    )
    focus = np.full(len(streams), NOBODY)
    if gaze == "random":
        everyone_or_nobody = np.column_stack([np.ones(len(streams)), model.visible])
        focus = randomness.pick(everyone_or_nobody, randomness.uniform(streams, "random gaze", turn)) - 1
    return np.where(gazes.held > 0, gazes.focus, focus), age


def cues_for(
    model: Model,
    gazes: Attention,
    feelings: Feelings,
    attitudes: Attitudes,
    blends: Blends,
    moods: Moods,
    tick: int,
    fresh: Bools,
    speaking: Bools,
) -> MotionCues:
    """Its `part_label` and `part_intensity` are new arrays, which the caller may change."""
    focus, age = gazes_shown(model, gazes, tick)
    shown_mood: Floats = np.zeros((len(focus), 3))
    if model.scene.models.limited:
        return whole_body_cues(tick, feelings.own, feelings.own_intensity, fresh, speaking, focus, age, shown_mood)
    if model.natures is not None:
        bare = masks_worn(feelings, model.temperament).mode == BARE  # A mask hides the mood too.
        shown_mood = mood.present(moods, model.natures) * bare[:, None]
    intensity = feelings.intensity
    if "attitudes" in model.uses and min(attitudes.beat_age.tolist(), default=_BEAT_TICKS) < _BEAT_TICKS:
        fresh = fresh | (attitudes.beat_age == 0)
        intensity = np.minimum(intensity * _SWELL.take(attitudes.beat_age, mode="clip"), 1.0)
    cues = whole_body_cues(tick, feelings.label, intensity, fresh, speaking, focus, age, shown_mood)
    _show_concern(cues, model, feelings)
    found = undertones(model, feelings, blends)
    return with_undertones(cues, model, found) if found else cues


def _show_concern(cues: MotionCues, model: Model, feelings: Feelings) -> None:
    """Sadness that is mostly a response takes pity's clips, so that a friend can be told from the one who suffers."""
    sadness, pity = model.vocabulary.index["sadness"], model.vocabulary.index["pity"]
    for who, label in enumerate(cues.label.tolist()):
        if label == sadness and feelings.response[who, label] > feelings.felt[who, label] / 2:
            cues.part_label[who] = pity
