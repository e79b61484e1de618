"""Meshes as few bytes. static/viewer/stream/unpack.js reads them."""

import json
import struct
from collections.abc import Mapping

import numpy as np

from greenroom.base.arrays import Floats, Ints

_WHOLE = ("triangles", "joints", "spring_joints", "morphs")
# For each number; any other has 2.
_BYTES = {"triangles": 3, "morphs": 3, "uv": 3, "joints": 1, "normal": 1, "finish": 1, "weights": 1}
_BYTES |= {"spring_joints": 1, "spring_weights": 1}
_ROOM_METRES = 4  # Positions that span more than this get a third byte.


def pack(facts: Mapping[str, object], meshes: Mapping[str, Mapping[str, Floats | Ints]]) -> bytes:
    """The length of a JSON header, the header, and then each array in the header's order."""
    layout: dict[str, dict[str, object]] = {name: {} for name in meshes}
    body = []
    for mesh, arrays in meshes.items():
        for name, values in arrays.items():
            layout[mesh][name], planes = _quantised(name, np.asarray(values, float))
            body.append(planes)
    header = json.dumps({"facts": facts, "meshes": layout}, default=np.ndarray.tolist).encode()
    return b"".join([struct.pack("<I", len(header)), header, *body])


def _quantised(name: str, values: Floats) -> tuple[dict[str, object], bytes]:
    """Neighbours are alike, so their differences, with bytes of one significance together, compress well."""
    low, span = values.min(axis=0), np.ptp(values, axis=0)
    size = 3 if name == "position" and span.max() > _ROOM_METRES else _BYTES.get(name, 2)
    step = np.ones_like(span) if name in _WHOLE else np.where(span > 0, span / (256**size - 1), 1)
    differences = np.diff(np.rint((values - low) / step).astype("<i4"), axis=0, prepend=0).astype("<i4", order="C")
    planes = differences.view(np.uint8).reshape(*values.shape, 4)[..., :size].transpose(1, 2, 0)
    return {"rows": len(values), "bytes": size, "low": low, "step": step}, planes.tobytes()
