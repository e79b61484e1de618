"""The springs of any look, generated or imported."""

from functools import lru_cache

import numpy as np

from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.loose_parts import generated_springs
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.physique import physique
from greenroom.motion.springs.rig import SpringRig, spring_rig

_SHAPING = {"age", "build", "height", "hair", "bottom"}  # the keys of a look that generated springs depend on


def spring_rig_of(look: Look) -> SpringRig | None:
    """None if nothing of it swings. Generated looks of one shape share a rig, whatever their colours."""
    return _rig(look if isinstance(look, ImportedLook) else Look(**look.model_dump(include=_SHAPING)))


@lru_cache(maxsize=256)
def _rig(look: Look) -> SpringRig | None:
    if isinstance(look, ImportedLook):
        springs, rest, metres = look.avatar.springs, np.array(look.avatar.measures.rest), look.height or 1
    else:
        body = physique(look.age, look.build, look.height)
        springs, rest, metres = generated_springs(Fitting(look, body, 1)), body.rest, body.scale
    return spring_rig(springs, rest, metres) if springs.joints else None
