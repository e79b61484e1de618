"""Colouring a crowd, either naturally or by what each person feels or shows."""

from functools import cache

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError, unknown
from greenroom.content.appearance.crowd_wardrobe import DYES
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.stage.frames.crowd.crowd_frame import FELT, KINDS, SHOWN, CrowdFrame

NATURAL = "natural"
TITLES = {NATURAL: "natural colours", "felt": "coloured by what each feels", "shown": "coloured by what each shows"}
COLOURINGS = tuple(TITLES)
SIDE = {"felt": FELT, "shown": SHOWN}
# The overlay's hues, deep enough to stand out from pale ground.
KIND_COLOURS = dict(
    zip(KINDS, ("#ffc21f", "#ff7fb0", "#3f8ff0", "#9a5cf5", "#ee4433", "#1fbf8f", "#a9aeb8"), strict=True)
)
STEPS = 16  # of intensity
TOP = DYES.index("top")

_FAINTEST = 0.4  # how much of its colour the weakest emotion gets
_TONES = {"skin": 0.35, "hair": -0.25, "bottom": -0.3, "shoes": -0.5, "headwear": -0.25}  # toward white, or black


def colouring_name(written: str) -> str:
    if (name := written.strip().casefold()) not in COLOURINGS:
        raise GreenroomError(f"--colours: {unknown('colouring', written, COLOURINGS)}")
    return name


def shades_of(crowd: CrowdFrame, side: int, who: Ints | slice = slice(None)) -> Ints:
    """Each one's kind and intensity, as a row of `shades`."""
    step = np.clip(crowd.intensity[side, who] * STEPS, 0, STEPS - 1).astype(np.uint8)
    return np.asarray(crowd.kind[side, who].astype(np.uint8) * np.uint8(STEPS) + step)


def dyes_of(crowd: CrowdFrame, colouring: str, who: Ints | slice = slice(None)) -> Ints:
    """(people, DYES), as 0xRRGGBB. A group's own colour shows through the grey of no emotion."""
    if colouring == NATURAL:
        return crowd.outfits.dyes[who]
    dyes = shades().take(shades_of(crowd, SIDE[colouring], who), 0)
    if (kept := crowd.outfits.in_uniform[who] & (crowd.kind[SIDE[colouring], who] == KINDS.index(NEUTRAL))).any():
        dyes[kept, TOP] = crowd.outfits.dyes[who, TOP][kept]
    return np.asarray(dyes)


def tops_of(crowd: CrowdFrame, colouring: str, who: Ints) -> Ints:
    """The column TOP of `dyes_of`, without the work for the others."""
    own = crowd.outfits.dyes[:, TOP][who]
    if colouring == NATURAL:
        return own
    kept = crowd.outfits.in_uniform[who] & (crowd.kind[SIDE[colouring], who] == KINDS.index(NEUTRAL))
    return np.where(kept, own, shades()[:, TOP].take(shades_of(crowd, SIDE[colouring], who)))


@cache
def shades() -> Ints:
    """(KINDS * STEPS, DYES)."""
    full = unpacked(np.array([int(colour[1:], 16) for colour in KIND_COLOURS.values()])).T
    strength = np.interp(np.arange(STEPS), (0, 0.7 * STEPS), (_FAINTEST, 1))[:, None]
    colours = (full[-1] + (full[:, None] - full[-1]) * strength).reshape(-1, 1, 3)
    tones = np.array([_TONES.get(dye, 0.0) for dye in DYES])[:, None]
    toned = colours + np.abs(tones) * (255 * (tones > 0) - colours)
    return np.asarray(np.rint(toned).astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32))


def unpacked(colours: Ints) -> Floats:
    """(3, ...), from 0 to 255."""
    return np.array([colours >> 16, colours >> 8 & 255, colours & 255], np.float32)
