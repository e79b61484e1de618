"""What a viewer needs to label a figure: its colours, whom it caught from and where its head is."""

import colorsys
from functools import lru_cache

from greenroom.base.arrays import Floats
from greenroom.base.schema import display_name
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import colours
from greenroom.motion.body.rig import JOINT
from greenroom.motion.proportions import body_of
from greenroom.simulation.contagion_step import Catch
from greenroom.stage.frames.frame import Frame

FAMILY_COLOURS = {
    "happiness": "#ffd257",
    "love": "#ff9ec0",
    "sadness": "#7fb8ff",
    "fear": "#c3a2ff",
    "anger": "#ff8570",
    "confusion": "#6fdcb8",
}

_HEAD_RADIUS = 0.195  # of the reference teenager, with hair


def caught_from(catch: Catch, frame: Frame) -> str:
    return display_name(catch.source) if catch.source else "the crowd" if frame.crowd else "someone gone"


@lru_cache(maxsize=256)
def accent(look: Look, lightness: float) -> str:
    """The colour of the character's top, at a lightness from 0 to 1 that suits what it is drawn on."""
    top = colours().cloth.get(look.top_colour, look.top_colour)
    hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(top[1:])))
    return "#" + bytes(round(255 * each) for each in colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.8))).hex()


@lru_cache(maxsize=256)
def head_of(look: Look) -> tuple[Floats, float]:
    """The head's centre, from its joint, and its radius, in metres."""
    body = body_of(look)
    return (body.head_centre - body.rest[JOINT["head"]]) * body.scale, _HEAD_RADIUS * body.head_size * body.scale
