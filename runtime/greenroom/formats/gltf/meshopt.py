"""A decoder for EXT_meshopt_compression, written from its specification."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from greenroom.content.arrays import Ints
from greenroom.content.errors import GreenroomError
from greenroom.formats.gltf.schema import Index, Part

EXTENSION = "EXT_meshopt_compression"

_GROUP = 16
# By byte: how many of its 2-bit or 4-bit fields are all ones, and so stand for a whole byte that follows.
_ESCAPES = {
    bits: bytes(sum(byte >> shift & full == full for shift in range(0, 8, bits)) for byte in range(256))
    for bits, full in ((2, 3), (4, 15))
}


class Packing(Part):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, Field(ge=2, le=256)]
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"] = "NONE"

    @property
    def cost(self) -> int:
        """In unpacked bytes. Indices count for more, because they are decoded one at a time."""
        return self.count * (3 * self.byte_stride if self.mode == "ATTRIBUTES" else 150)


def decode(data: bytes, packing: Packing) -> bytes:
    count, stride = packing.count, packing.byte_stride
    try:
        if packing.mode == "ATTRIBUTES":
            return _filtered(_attributes(data, count, stride), packing.filter).tobytes()
        if stride not in (2, 4):
            raise ValueError
        indices = _triangles(data, count) if packing.mode == "TRIANGLES" else _sequence(data, count)
        return np.array(indices, np.int64).astype(f"<u{stride}").tobytes()
    except (IndexError, ValueError):
        raise GreenroomError("its meshopt data is damaged or cut short; export the file again") from None


def _attributes(data: bytes, count: int, stride: int) -> Ints:
    end = len(data) - max(stride, 32)
    if data[0] != 0xA0 or stride % 4 or count * stride > 64 * end:
        raise ValueError
    block = min(8192 // stride & ~15, 256)
    groups = -(-count // _GROUP)
    # Only the groups' places must be found in turn. Their contents are then read all at once.
    found: dict[int, list[int]] = {1: [], 2: [], 3: []}
    at = 1
    for first in range(0, groups, block // _GROUP):
        in_block = min(block // _GROUP, groups - first)
        header_size = -(-in_block // 4)
        for byte in range(stride):
            header = int.from_bytes(data[at : at + header_size], "little") & (4**in_block - 1)
            at += header_size
            slot = byte * groups + first
            while header:
                if mode := header & 3:
                    found[mode] += (slot, at)
                    size = 2 << mode
                    at += size + (sum(data[at : at + size].translate(_ESCAPES[2 * mode])) if mode < 3 else 0)
                header >>= 2
                slot += 1
    if at != end:
        raise ValueError
    source = np.frombuffer(data, np.uint8)
    zigzag = np.zeros((stride * groups, _GROUP), np.uint8)
    for mode, places in found.items():
        slots, starts = np.array(places, np.int32).reshape(-1, 2).T
        zigzag[slots] = _groups(source, starts[:, None], 1 << mode)
    deltas = ((zigzag >> 1) ^ ((zigzag & 1) * np.uint8(255))).reshape(stride, groups * _GROUP)[:, :count]
    return np.ascontiguousarray(np.cumsum(deltas, axis=1, dtype=np.uint8).T + source[-stride:])


def _groups(source: Ints, starts: Ints, bits: int) -> Ints:
    places, full = np.arange(_GROUP, dtype=np.int32) * bits, 2**bits - 1
    values = source[starts + places // 8] >> (8 - bits - places % 8).astype(np.uint8) & full
    if bits < 8:
        escaped = values == full
        values[escaped] = source[(starts + 2 * bits - 1 + np.cumsum(escaped, axis=1, dtype=np.int32))[escaped]]
    return np.asarray(values)


def _filtered(rows: Ints, name: str) -> Ints:
    if name == "NONE":
        return rows
    if name == "EXPONENTIAL":
        words = rows.view("<i4")
        with np.errstate(over="ignore"):
            return np.asarray(np.ldexp((words << 8 >> 8).astype(np.float32), words >> 24), "<f4")
    if rows.shape[1] not in ((4, 8) if name == "OCTAHEDRAL" else (8,)):
        raise ValueError
    whole = rows.view(f"<i{rows.shape[1] // 4}")
    most, values = np.iinfo(whole.dtype).max, whole[:, :3].astype(float)
    if name == "OCTAHEDRAL":
        values[:, 2] -= np.abs(values[:, :2]).sum(1)
        values[:, :2] -= np.copysign(np.maximum(-values[:, 2:], 0), values[:, :2])
        whole[:, :3] = np.rint(values * most / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9))
    else:
        values = np.clip(values / (whole[:, 3:] | 3) / np.sqrt(2), -1, 1)
        largest = np.sqrt(np.maximum(1 - (values**2).sum(1), 0))
        columns = ((whole[:, 3:] & 3) + np.arange(4)) % 4
        np.put_along_axis(whole, columns, np.rint(np.column_stack([largest, values]) * most), 1)
    return whole


class _Numbers:
    """Bytes and variable-length numbers, read in turn."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def byte(self) -> int:
        self._at += 1
        return self._data[self._at - 1]

    def number(self) -> int:
        value = 0
        for shift in range(0, 35, 7):
            byte = self.byte()
            value |= (byte & 127) << shift
            if byte < 128:
                break
        return value & 0xFFFFFFFF


def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


def _sequence(data: bytes, count: int) -> list[int]:
    if data[0] != 0xD1:
        raise ValueError
    numbers, last, indices = _Numbers(data[1:-4]), [0, 0], []
    for _ in range(count):
        value = numbers.number()
        last[value & 1] += _signed(value >> 1)
        indices.append(last[value & 1])
    return indices


def _triangles(data: bytes, count: int) -> list[int]:
    if data[0] != 0xE1 or count % 3 or len(data) < 1 + count // 3 + 16:
        raise ValueError
    numbers, table = _Numbers(data[1 + count // 3 : -16]), data[-16:]
    edges, seen = [(0, 0)] * 16, [0] * 16
    fresh = last = 0
    indices: list[int] = []
    for code in data[1 : 1 + count // 3]:
        high, low = code >> 4, code & 15
        if high < 15:
            a, b = edges[-1 - high]
            if low == 0:
                c, fresh = fresh, fresh + 1
            elif low < 13:
                c = seen[-1 - low]
            else:
                c = last = last + (_signed(numbers.number()) if low == 15 else 2 * low - 27)
            if not 0 < low < 13:
                seen.append(c)
        else:
            extra = table[low] if low < 14 else numbers.byte()
            if low >= 14 and not extra:
                fresh = 0
            corners, sources = [], (15 * (low == 15), extra >> 4, extra & 15)
            for source in sources:
                if source == 0:
                    corners.append(fresh)
                    fresh += 1
                elif source == 15:
                    last += _signed(numbers.number())
                    corners.append(last)
                else:
                    corners.append(seen[-source])
            seen += [corner for corner, source in zip(corners, sources, strict=True) if source in (0, 15)]
            a, b, c = corners
            edges.append((b, a))
        edges += ((c, b), (a, c))
        indices += (a, b, c)
    return indices
