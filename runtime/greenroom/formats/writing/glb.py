"""Putting a GLB file together."""

import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.base.errors import GreenroomError

Table = dict[str, Any]

VERTICES, INDICES = 34962, 34963
NEAREST = 9728
_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    """A GLB file that is being built. Each method that adds an object returns its index."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self._binary = bytearray()

    def add(self, kind: str, table: Table) -> int:
        self.lists[kind].append(table)
        return len(self.lists[kind]) - 1

    def uses(self, extension: str) -> str:
        if extension not in self.lists["extensionsUsed"]:
            self.lists["extensionsUsed"].append(extension)
        return extension

    def accessor(self, values: Floats | Ints, target: int | None = None, bounded: bool = False) -> int:
        """`values` has a row for each element. Floats become 32-bit. None is sparse, which panda3d-gltf cannot read."""
        rows = _rows(values)
        return self.add("accessors", _described(rows, bounded) | {"bufferView": self._view(rows.tobytes(), target)})

    def texture(self, picture: bytes, sampler: Table) -> int:
        kind = "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"
        image = self.add("images", {"bufferView": self._view(picture), "mimeType": kind})
        return self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})

    def write(self, path: Path, **more: Any) -> None:
        lists = {kind: items for kind, items in self.lists.items() if items}
        text = json.dumps(lists | more | {"buffers": [{"byteLength": len(self._binary)}]}, separators=(",", ":"))
        document = text.encode() + b" " * (-len(text) % 4)
        length = 28 + len(document) + len(self._binary)
        if length >= 2**32:
            raise GreenroomError("a GLB file holds at most 4 GiB; export fewer characters, or fewer --seconds")
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, length, len(document), b"JSON") + document)
            file.write(struct.pack("<I4s", len(self._binary), b"BIN\0"))
            file.write(self._binary)

    def _view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))


def _rows(values: AnyArray) -> AnyArray:
    return np.ascontiguousarray(values.reshape(len(values), -1), "<f4" if values.dtype.kind == "f" else None)


def _described(rows: AnyArray, bounded: bool) -> Table:
    table: Table = {"componentType": _COMPONENTS[rows.dtype.name], "count": len(rows), "type": _TYPES[rows.shape[1]]}
    return table | ({"min": rows.min(0).tolist(), "max": rows.max(0).tolist()} if bounded else {})
