"""A generated character's eyes, brows and mouth as thin shapes on its head, for programs without our face shader.

The outlines follow face_eyes.glsl and mouth.glsl. Places are metres from the centre of a teenager's head.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.motion.easing import ease, mix

_EYE_X, _EYE_Y = 0.054, -0.006
_ACROSS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 15))  # Columns crowd where an outline turns fastest.
_INK, _WHITE, _THROAT, _TONGUE = (0.008, 0.005, 0.005), (0.93, 0.91, 0.88), (0.07, 0.008, 0.012), (0.6, 0.14, 0.16)

Channels = dict[str, Floats]  # each (frames, 1)


@dataclass(frozen=True, slots=True)
class Band:
    """One flat shape of a drawn face, which lies between two curves. A higher layer covers a lower."""

    x: Floats  # (frames, columns) or (columns,), metres
    bottom: Floats  # (frames, columns), metres
    top: Floats  # (frames, columns), metres
    layer: int
    colour: Floats | tuple[float, float, float]  # (3,), linear RGB


def bands(faces: Floats, look: dict[str, Floats], skin: Floats) -> list[Band]:
    """`look` is from `look_uniforms`."""
    face = dict(zip(FACE_CHANNELS, faces.T[..., None], strict=True))
    brows = np.minimum(look["hair_paint"][:3] * 0.55, skin * 0.2)
    sides = (each for side in (1, -1) for each in _aged(face, look, side, brows))
    return [*sides, *_mouth(face, look, skin)]


def _aged(face: Channels, look: dict[str, Floats], side: int, brows: Floats) -> Iterator[Band]:
    """One eye and its brow. An older face has smaller eyes and lower brows, a little closer together."""
    maturity = look["face_marks"][3]
    size, inward, lower = 1 - 0.17 * maturity, 0.003 * side * maturity, 0.007 * maturity
    for band in _eye(face, look, side):
        bottom, top = (_EYE_Y + (each - _EYE_Y) * size for each in (band.bottom, band.top))
        yield replace(band, x=side * _EYE_X + (band.x - side * _EYE_X) * size - inward, bottom=bottom, top=top)
    brow = _brow(face, look, side, brows)
    yield replace(brow, x=brow.x - inward, bottom=brow.bottom - lower, top=brow.top - lower)


def _lids(face: Channels, shape: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The heights of the lower and upper lids. `x` is -1 at the inner corner and 1 at the outer."""
    width, height, slant, corners = shape
    upper, lower, tilt = face["lid_upper"], face["lid_lower"], face["lid_tilt"]
    merry = ease((lower - 0.25) / 0.3) * ease(face["smile"] / 0.6)
    opened = (1 + np.minimum(upper, 0)) * np.maximum(1 - face["blink"] * (1 + 0.6 * merry), 0)
    stare, shut = np.maximum(upper, 0), -0.36 + 0.78 * merry * (1 - opened)
    low = mix(shut, mix(-0.66 - 0.14 * stare, np.array(-0.04), np.maximum(lower, -0.3)), ease(opened / 0.45))
    low = low + 0.2 * np.maximum(lower, 0) * opened * (0.4 - x * x)
    high = 0.8 + 0.3 * stare + 0.12 * face["gaze_y"] + tilt * (0.42 * x - 0.1 * np.abs(tilt)) - 0.08 * x
    high = np.maximum(mix(shut, high, opened * (1.25 - 0.25 * opened)), low)
    arch = (np.sqrt(np.maximum(1 - x * x, 0) + corners) - corners**0.5) / ((1 + corners) ** 0.5 - corners**0.5)
    middle = _EYE_Y + width * ((slant + 0.07 * tilt) * x - 0.1)
    return middle + width * height * arch * low, middle + width * height * arch * high


def _eye(face: Channels, look: dict[str, Floats], side: int) -> Iterator[Band]:
    shape, paint = look["eye_shape"], look["eye_paint"]
    width = shape[0]
    low, high = _lids(face, shape, _ACROSS)
    yield Band(side * (_EYE_X + width * _ACROSS), low, high, 1, _WHITE)
    radius = 0.0168 * (0.55 + 0.48 * shape[1]) * (1 + 0.24 * face["iris"])
    centre_x, centre_y = side * (_EYE_X - 0.002) + 0.0135 * face["gaze_x"], _EYE_Y + 0.009 * face["gaze_y"]
    discs = ((1.0, 0, 0, paint[:3]), (0.52, 0, 0, np.array(_INK)), (0.2, -0.36, 0.3, np.ones(3)))
    for layer, (size, aside, up, colour) in enumerate(discs, 2):
        across = np.clip((side * (centre_x + radius * (aside + size * _ACROSS)) - _EYE_X) / width, -1, 1)
        half, lids = radius * size * np.sqrt(1 - _ACROSS**2), _lids(face, shape, across)
        bottom, top = (np.clip(centre_y + radius * up + each, *lids) for each in (-half, half))
        yield Band(side * (_EYE_X + width * across), bottom, top, layer, colour)
    lash = width * (0.11 + (0.03 + 0.09 * paint[3]) * ease((_ACROSS + 0.9) / 1.7)) * ease((_ACROSS + 1.3) / 0.8)
    yield Band(side * (_EYE_X + width * (0.03 + 1.05 * _ACROSS)), high - 0.0006, high + lash, 5, _INK)


def _brow(face: Channels, look: dict[str, Floats], side: int, colour: Floats) -> Band:
    along, skew = (_ACROSS + 1) / 2, side * face["brow_skew"]
    inner, outer = 0.04 + 0.02 * face["brow_inner"] + 0.008 * skew, 0.037 + 0.015 * face["brow_outer"] + 0.01 * skew
    bow = (0.0062 + 0.0085 * face["brow_arch"] + 0.004 * skew) * 4 * along * (1 - along) * (0.7 + 0.6 * along)
    height = mix(inner, outer, along) + bow
    half = look["face_sizes"][0] * (1 - 0.64 * along**2) * (1 - _ACROSS**12) ** 0.5
    return Band(
        side * mix(0.021 - 0.007 * face["furrow"], np.array(0.089), along), height - half, height + half, 1, colour
    )


def _mouth(face: Channels, look: dict[str, Floats], skin: Floats) -> Iterator[Band]:
    smile, smirk, teeth, pucker, press = (face[name] for name in ("smile", "smirk", "teeth", "pucker", "press"))
    grin, frown, opened, u = np.maximum(smile, 0), np.maximum(-smile, 0), face["mouth_open"], _ACROSS
    half_width = (0.03 + 0.005 * grin + 0.002 * frown) * (1 + 0.45 * face["mouth_width"]) * (1 - 0.25 * pucker)
    x, rest = 0.005 * smirk + half_width * u, 1 - u * u
    gap = ((0.036 + 0.006 * grin) * opened + 0.015 * teeth * (1 - 0.7 * opened)) * (1 - press**2)
    middle = -0.083 + (0.0022 + 0.0145 * smile) * (1 - 0.45 * pucker) * (u * u - 0.38) + 0.0075 * smirk * u
    middle = middle + 0.004 * face["sneer"] * rest - gap * (0.12 + 0.2 * frown)
    above = gap * (0.33 - 0.08 * grin + 0.05 * frown)
    top = middle + above * mix(np.sqrt(rest), rest, 0.6 * grin)
    bottom = middle - (gap - above) * mix(np.sqrt(rest), rest, 0.25 * grin)
    _, fullness, moustache, _ = look["face_sizes"]
    lip = fullness * (1 + 0.45 * pucker - 0.65 * press - 0.2 * grin - 6 * gap) * rest + 0.001
    yield Band(x, bottom - lip, top + 0.6 * lip, 1, skin * (0.9, 0.56 - 0.14 * look["eye_paint"][3], 0.56))
    yield Band(x, bottom - 0.0011, top + 0.0011, 2, _THROAT)
    tongue = middle - (gap - above) + gap * 0.36 * (1 - 2 * u * u)
    yield Band(x, bottom, np.clip(tongue, bottom, top), 3, _TONGUE)
    showing = np.minimum(0.0078 + 0.002 * teeth, gap * (0.3 + 0.35 * teeth + 0.3 * grin)) * (1 - 0.8 * pucker)
    bite = middle + above - showing
    yield Band(x, np.clip(bite, bottom, top), top, 4, _WHITE)
    lower = np.minimum(middle - (gap - above) + (0.0095 - 0.004 * opened) * teeth - 0.001, bite - 0.0009)
    yield Band(x, bottom, np.clip(lower, bottom, top), 4, _WHITE)
    if moustache:
        base = top + 0.003 - 0.004 * u**4
        crest = np.maximum(np.minimum(base + moustache * (1 - np.abs(u) ** 3), -0.057), base)
        yield Band(x * 1.25, base, crest, 5, look["hair_paint"][:3])
