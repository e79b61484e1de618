"""Where in the face and the body a second emotion shows, or one that leaks from behind a mask."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import some
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import emotion, masking
from greenroom.mind.blends import Blends
from greenroom.mind.emotion import Feelings
from greenroom.motion.model import MotionCues
from greenroom.motion.planning.composition import ARMS, HEAD, LEGS, TORSO
from greenroom.simulation.model import Model

LEAKS_FROM = 0.2  # A weaker emotion is hidden altogether.
_LEAK_IN_LIMBS, _LEAK_IN_FACE = 0.8, 0.3  # Shares of what is felt. People guard their faces best.
_MASK_IN_BODY = 0.4  # A smile that is put on does not shake the shoulders.
_TAKES_ARMS_FROM = 0.5  # of the first emotion's intensity


@dataclass(frozen=True, slots=True)
class Undertone:
    """An emotion that shows beside the one that leads in the face."""

    label: int
    intensity: float  # in the body
    in_face: float
    parts: tuple[int, ...]
    mask: tuple[int, float] | None = (
        None  # The label and intensity that it leaks past. With none, it is a second emotion.
    )


def undertones(model: Model, feelings: Feelings, blends: Blends) -> dict[int, Undertone]:
    """By character, for those who have one."""
    found: dict[int, Undertone] = {}
    if "blends" not in model.uses:
        return found
    for who in blends.intensity.nonzero()[0].tolist():
        label, intensity = int(blends.label[who]), float(blends.intensity[who])
        takes_arms = intensity >= _TAKES_ARMS_FROM * feelings.felt_intensity[who]
        found[who] = Undertone(label, intensity, intensity, (ARMS, LEGS) if takes_arms else (LEGS,))
    if some(feelings.mask_mode) or some(model.temperament.masks.mode):
        worn, families = emotion.masks_worn(feelings, model.temperament), model.temperament.families
        for who in np.flatnonzero(worn.mode).tolist():
            found.pop(who, None)
            label, felt = int(feelings.felt_label[who]), float(feelings.felt_intensity[who])
            mask = int(worn.label[who]), float(worn.intensity[who])
            through = float(feelings.intensity[who]) if feelings.label[who] == label else 0.0
            has_failed = through >= mask[1] if worn.mode[who] == masking.LEAK else through > 0
            if felt >= LEAKS_FROM and families[label] != families[mask[0]] and not has_failed:
                in_face = max(through, _LEAK_IN_FACE * felt)
                found[who] = Undertone(label, _LEAK_IN_LIMBS * felt, in_face, (ARMS, LEGS), mask)
    return found


def with_undertones(cues: MotionCues, model: Model, found: dict[int, Undertone]) -> MotionCues:
    if any(each.mask for each in found.values()):
        cues = cues._replace(label=cues.label.copy(), intensity=cues.intensity.copy())
    label, intensity = cues.label, cues.intensity
    for who, each in found.items():
        if each.mask:
            label[who], intensity[who] = each.mask[0], each.mask[1] * (each.mask[0] != NEUTRAL_INDEX)
            for part in (HEAD, TORSO):
                cues.part_label[who, part], cues.part_intensity[who, part] = label[who], _MASK_IN_BODY * intensity[who]
        cues.second_label[who], cues.second_intensity[who] = each.label, each.in_face
        for part in each.parts:
            cues.part_label[who, part] = model.motion.clip_library.undertone_rows[each.label]
            cues.part_intensity[who, part] = each.intensity
    return cues
