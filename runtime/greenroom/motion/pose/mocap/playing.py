"""Which imported clips show at one moment, and reading their frames."""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Floats, Floats1, Floats3, Ints, Ints3, some
from greenroom.base.compiling.kernels import IMPORTS, compiled, kernel_for
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.clips.mocap import Captures, Timing, moment_in
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths.ramps import mix, wrap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.planning import composition as parts
from greenroom.motion.planning.composition import LAYERS, NEWEST, PART_COUNT, ByLayer, Composition, fading, shares_of


class Layers(NamedTuple):
    """Where each layer of each part is in its clip. Only the rows of those who show an imported clip are filled."""

    showing: Bools1  # (n,)
    heading: Floats1  # (n,), radians that the legs' clips turn the body
    clip: Ints3  # (n, parts, LAYERS)
    progress: Floats3  # (n, parts, LAYERS), through its fade
    share: Floats3  # (n, parts, LAYERS), of the blend; 0 for an authored clip
    frame: Ints3  # (n, parts, LAYERS), the one that it last passed
    through: Floats3  # (n, parts, LAYERS), 0..1, toward the next
    fade_frame: Ints3  # (n, parts, LAYERS), its frame when the part's latest cross-fade began


class Playing(NamedTuple):
    """The imported clips that show at one moment."""

    captures: Captures
    imported: Bools1  # (clips,)
    layers: Layers


class Part(NamedTuple):
    """One part of one character, with all that is needed to blend its layers' rotations."""

    rotations: Floats  # as in `Captures`
    moved: Bools  # as in `Captures`
    clip: Ints  # (LAYERS,), as in `Layers`, and so are the rest
    frame: Ints
    through: Floats
    fade_frame: Ints
    shares: ByLayer


def clips_playing(composition: Composition, library: ClipLibrary, time: float) -> Playing | None:
    """None while no imported clip shows."""
    if library.captures is None:
        return None
    clip, count = composition.clip, len(composition.clip)
    progress, share, through = np.zeros((3, *clip.shape))
    frame, fade_frame = np.zeros((2, *clip.shape), int)
    layers = Layers(np.zeros(count, bool), np.zeros(count), clip, progress, share, frame, through, fade_frame)
    _locate(library.captures.timing, library.imported, composition.began, composition.fade, time, layers)
    return Playing(library.captures, library.imported, layers) if some(layers.showing) else None


@kernel_for(IMPORTS)
def _locate(timing: Timing, imported: Bools1, began: Floats3, fade: Floats3, time: float, layers: Layers) -> None:
    for who in range(len(began)):
        for part in range(PART_COUNT):
            for layer in range(NEWEST, -1, -1):
                layers.showing[who] |= imported[layers.clip[who, part, layer]]
                if time >= began[who, part, layer] + fade[who, part, layer]:  # It covers the older ones.
                    break
        if not layers.showing[who]:
            continue
        for part in range(PART_COUNT):
            progress = fading(began[who, part], fade[who, part], time)
            for layer in range(LAYERS):
                cell, clip, start = (who, part, layer), layers.clip[who, part, layer], began[who, part, layer]
                layers.progress[cell], layers.share[cell] = progress[layer], shares_of(progress)[layer] * imported[clip]
                layers.frame[cell], layers.through[cell], _ = moment_in(timing, clip, time - start)
                layers.fade_frame[cell] = moment_in(timing, clip, began[who, part, NEWEST] - start)[0]
        shares = shares_of(fading(began[who, parts.LEGS], fade[who, parts.LEGS], time))
        layers.heading[who] = _heading(
            timing, imported, layers.clip[who, parts.LEGS], began[who, parts.LEGS], shares, time
        )


@compiled
def _heading(timing: Timing, imported: Bools, clips: Ints, began: Floats, shares: ByLayer, time: float) -> float:
    """Each cross-fade keeps to the way round that was shorter when it began."""
    heading = whole_turns = 0.0
    for layer in range(LAYERS):
        clip = clips[layer]
        if layer:
            before = (
                moment_in(timing, clips[layer - 1], began[layer] - began[layer - 1])[2] * imported[clips[layer - 1]]
            )
            gap = before - moment_in(timing, clip, 0.0)[2] * imported[clip]
            whole_turns += gap - wrap(gap)
        heading += (moment_in(timing, clip, time - began[layer])[2] * imported[clip] + whole_turns) * shares[layer]
    return wrap(heading)


@compiled
def part_of(playing: Playing, who: int, part: int) -> Part:
    layers, cell = playing.layers, (who, part)
    rotations, moved, shares = playing.captures.rotations, playing.captures.moved, r.read(layers.share[cell])
    return Part(
        rotations, moved, layers.clip[cell], layers.frame[cell], layers.through[cell], layers.fade_frame[cell], shares
    )


@compiled
def total(shares: ByLayer) -> float:
    return shares[0] + shares[1] + shares[2] + shares[3]


@compiled
def value_in(part: Part, layer: int, frames: Floats, column: int) -> float:
    frame = part.frame[layer]
    return mix(np.double(frames[frame, column]), np.double(frames[frame + 1, column]), part.through[layer])


@compiled
def rotation_in(part: Part, layer: int, joint: int) -> Rotation:
    """It keeps the sign that was nearer the T-pose when the latest cross-fade began."""
    frames, frame = part.rotations, part.frame[layer]
    rotation = r.blend(r.read(frames[frame, joint]), r.read(frames[frame + 1, joint]), part.through[layer])
    return r.scale(rotation, math.copysign(1.0, np.double(frames[part.fade_frame[layer], joint, 3])))


@compiled
def mixed(part: Part, shares: ByLayer, joint: int, authored: Rotation) -> Rotation:
    """The layers' rotations of a joint, with the authored one for the share that they leave.

    Blends pass by the T-pose. The short way from a hanging arm to a raised one could change in mid-fade.
    """
    blend, left = (0.0, 0.0, 0.0, 0.0), 1.0
    for layer in range(LAYERS):
        if shares[layer] and part.moved[part.clip[layer], joint]:
            blend, left = r.add_scaled(blend, rotation_in(part, layer, joint), shares[layer]), left - shares[layer]
    return r.unit(r.add_scaled(blend, authored, math.copysign(left, authored[3])))
