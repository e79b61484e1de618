"""A crowd for browsers, in parts whose size does not depend on its own. static/viewer/stream/crowd.js reads them."""

from base64 import b64encode
from functools import cache
from math import floor

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import AnyArray, Ints
from greenroom.bodies.shading import shader_source
from greenroom.stage.frames.crowd.colouring import KIND_COLOURS, shades, shades_of
from greenroom.stage.frames.crowd.crowd_frame import FELT, SHOWN, CrowdFrame
from greenroom.stage.frames.crowd.paving import horizon_over
from greenroom.stage.frames.frame import Frame
from greenroom.web.viewer.messages import CrowdDescription, CrowdNow, CrowdParts

_EVERY = 0.3  # seconds
_SMILES = {"happiness": 1, "love": 1, "confusion": 0, "neutral": 0}  # The rest frown.
_MOMENTS = 40  # in the chart


class CrowdReporter:
    """Describes a frame's crowd, and keeps each part of the description until it is out of date."""

    def __init__(self) -> None:
        self._moment: object = None
        self._outfits: object = None
        self._parts: CrowdParts = {"crowd": None, "crowdNow": None}

    def describe(self, frame: Frame) -> CrowdParts:
        crowd = frame.crowd
        if crowd is None:
            self._outfits = self._moment = None
            return {"crowd": None, "crowdNow": None}
        # Evenly spaced, so that every group has its share.
        who = np.linspace(0, crowd.count - 1, min(crowd.count, limits.BROWSER_CROWD)).round().astype(int)
        if (outfits := (crowd.outfits, horizon_over(frame))) != self._outfits:
            self._outfits, self._moment, self._parts["crowd"] = outfits, None, _lasting(crowd, who, horizon_over(frame))
        if (moment := floor(frame.time / _EVERY)) != self._moment:
            self._moment, self._parts["crowdNow"] = moment, _present(crowd, who, frame.time)
        return self._parts.copy()


def _lasting(crowd: CrowdFrame, who: Ints, horizon: str | None) -> CrowdDescription:
    return {
        "count": crowd.count,
        "area": crowd.area,
        "centre": crowd.centre,
        "horizon": [channel / 255 for channel in bytes.fromhex(horizon[1:])] if horizon else None,
        "dyes": _text(crowd.outfits.dyes[who, :4], "<u4"),
        "sizes": _text(crowd.motion.scale[who] * 100, "u1"),
        "uniformed": _text(crowd.outfits.in_uniform[who], "u1"),
        "kinds": [
            {"name": name, "colour": colour, "smile": _SMILES.get(name, -1)} for name, colour in KIND_COLOURS.items()
        ],
        "shades": shades()[:, :4].tolist(),
        "shaders": _shaders(),
    }


def _present(crowd: CrowdFrame, who: Ints, time: float) -> CrowdNow:
    shares = np.clip((crowd.places()[:2, who].T - crowd.centre) / crowd.area + 0.5, 0, 1)
    history = crowd.history
    moments = np.linspace(0, len(history) - 1, min(len(history), _MOMENTS)).round().astype(int)
    return {
        "time": time,
        "places": _text(np.rint(shares * 0xFFFF), "<u2"),
        "shades": _text(np.column_stack([shades_of(crowd, side, who) for side in (FELT, SHOWN)]), "u1"),
        "counts": crowd.counts.tolist(),
        "history": np.rint(1000 * history[moments] / history[moments].sum(2, keepdims=True)).astype(int).tolist(),
        "seconds": (len(history) - 1) * crowd.history_seconds,
    }


def _text(values: AnyArray, kind: str) -> str:
    return b64encode(values.astype(kind).tobytes()).decode()


@cache
def _shaders() -> dict[str, list[str]]:
    batch = f"BATCH {limits.BROWSER_CROWD}"
    programs = {"ground": ("ground", ()), "dolls": ("sprite", (batch,)), "shadows": ("sprite", (batch, "SHADOW"))}
    return {
        name: [shader_source(f"crowd_{file}.{stage}.glsl", "300 es", defines) for stage in ("vert", "frag")]
        for name, (file, defines) in programs.items()
    }
