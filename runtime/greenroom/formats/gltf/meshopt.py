"""A decoder for KHR_meshopt_compression, and so for the older EXT_meshopt_compression."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from greenroom.base.arrays import Ints
from greenroom.base.errors import GreenroomError
from greenroom.formats.gltf.meshopt_indices import sequence, triangles
from greenroom.formats.gltf.schema import BufferView, Index, Part

EXTENSIONS = ("KHR_meshopt_compression", "EXT_meshopt_compression")

_GROUP = 16
# By byte: how many of its fields of so many bits are all ones, and so stand for a whole byte that follows.
_ESCAPES = {
    bits: bytes(sum(byte >> shift & full == full for shift in range(0, 8, bits)) for byte in range(256))
    for bits, full in ((1, 1), (2, 3), (4, 15))
}
# By version, and then by the control of a byte of the vertex: the bits that each mode of a group gives a value.
_BITS = (((0, 2, 4, 8),), ((0, 1, 2, 4), (1, 2, 4, 8)))
_ALL_ZERO, _AS_IT_IS = 2, 3


class Packing(Part):
    """Where a buffer view's meshopt data is, and how it was compressed."""

    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, Field(ge=2, le=256)]
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"

    @property
    def cost(self) -> int:
        """In unpacked bytes. Indices count for more, because they are decoded one at a time."""
        return self.count * (3 * self.byte_stride if self.mode == "ATTRIBUTES" else 150)


def packing_of(view: BufferView) -> Packing | None:
    return next(filter(None, (view.extension(name, Packing) for name in EXTENSIONS)), None)


def decode(data: bytes, packing: Packing) -> bytes:
    count, stride = packing.count, packing.byte_stride
    try:
        if packing.mode == "ATTRIBUTES":
            return _filtered(_attributes(data, count, stride), packing.filter).tobytes()
        if stride not in (2, 4):
            raise ValueError
        indices = (triangles if packing.mode == "TRIANGLES" else sequence)(data, count)
        return np.array(indices, np.int64).astype(f"<u{stride}").tobytes()
    except (IndexError, ValueError):
        raise GreenroomError("its meshopt data is damaged or cut short; export the file again") from None


def _attributes(data: bytes, count: int, stride: int) -> Ints:
    version = data[0] - 0xA0
    tail = stride + version * stride // 4
    end = len(data) - max(tail, 24 if version else 32)
    if version not in (0, 1) or stride % 4 or count * stride > 1024 * end:
        raise ValueError
    source = np.frombuffer(data, np.uint8)
    coded = np.zeros((stride * -(-count // _GROUP), _GROUP), np.uint8)
    for bits, places in _group_places(data, count, stride, version, end).items():
        slots, starts = np.array(places, np.int32).reshape(-1, 2).T
        coded[slots] = _groups(source, starts[:, None], bits)
    rows = np.ascontiguousarray(coded.reshape(stride, -1)[:, :count].T)
    first, channels = source[-tail:][:stride], data[-tail:][stride:] or bytes(stride // 4)
    for at, channel in zip(range(0, stride, 4), channels, strict=True):
        rows[:, at : at + 4] = _summed(rows[:, at : at + 4].copy(), first[at : at + 4], channel)
    return rows


def _group_places(data: bytes, count: int, stride: int, version: int, end: int) -> dict[int, list[int]]:
    """By bits, each group's slot and start. Only these must be found in turn; their contents are read all at once."""
    found: dict[int, list[int]] = {1: [], 2: [], 4: [], 8: []}
    block, groups, at = min(8192 // stride & ~15, 256), -(-count // _GROUP), 1
    for first in range(0, count, block):
        vertices = min(block, count - first)
        in_block = -(-vertices // _GROUP)
        controls = int.from_bytes(data[at : at + version * stride // 4], "little")
        at += version * stride // 4
        for byte in range(stride):
            control, slot = controls >> 2 * byte & 3, byte * groups + first // _GROUP
            if control == _AS_IT_IS:
                found[8] += (each for group in range(in_block) for each in (slot + group, at + group * _GROUP))
                at += vertices
            elif control != _ALL_ZERO:
                header = int.from_bytes(data[at : at + -(-in_block // 4)], "little")
                at += -(-in_block // 4)
                for group in range(in_block):
                    if bits := _BITS[version][control][header >> 2 * group & 3]:
                        found[bits] += (slot + group, at)
                        at += 2 * bits + (sum(data[at : at + 2 * bits].translate(_ESCAPES[bits])) if bits < 8 else 0)
        if at > end:
            raise ValueError
    if at != end:
        raise ValueError
    return found


def _groups(source: Ints, starts: Ints, bits: int) -> Ints:
    places, full = np.arange(_GROUP, dtype=np.int32) * bits, 2**bits - 1
    shifts = places % 8 if bits == 1 else 8 - bits - places % 8
    values = source[starts + places // 8] >> shifts.astype(np.uint8) & full
    if bits < 8:
        escaped = values == full
        values[escaped] = source[(starts + 2 * bits - 1 + np.cumsum(escaped, axis=1, dtype=np.int32))[escaped]]
    return np.asarray(values)


def _summed(changes: Ints, first: Ints, channel: int) -> Ints:
    """Four bytes of each vertex, from their changes: as differences of 1 or 2 bytes, or as flipped bits, rotated."""
    kind = ("u1", "<u2", "<u4")[channel & 3]
    values, start = changes.view(kind), first.copy().view(kind)
    if kind == "<u4":
        turn = channel >> 4
        values = np.bitwise_xor.accumulate(values >> turn | values << (32 - turn) % 32) ^ start
    else:
        values = np.cumsum((values >> 1) ^ -(values & 1), axis=0, dtype=kind) + start
    return np.asarray(values.view(np.uint8))


def _filtered(rows: Ints, name: str) -> Ints:
    if name == "NONE":
        return rows
    if name == "EXPONENTIAL":
        words = rows.view("<i4")
        with np.errstate(over="ignore"):
            return np.asarray(np.ldexp((words << 8 >> 8).astype(np.float32), words >> 24), "<f4")
    if rows.shape[1] not in ((8,) if name == "QUATERNION" else (4, 8)):
        raise ValueError
    if name == "COLOR":
        return _colours(rows)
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


def _colours(rows: Ints) -> Ints:
    """From YCoCg. The highest bit of alpha gives the depth."""
    plain, signed = (rows.view(f"<{kind}{rows.shape[1] // 4}") for kind in "ui")
    (luma, alpha), (orange, green) = plain[:, ::3].T.astype(int), signed[:, 1:3].T.astype(int)
    full = 2 ** np.frexp(np.maximum(alpha, 1))[1] - 1
    channels = [luma + orange - green, luma + green, luma - orange - green, (alpha << 1 & full) | (alpha & 1)]
    return np.asarray(np.rint(np.clip(channels / full, 0, 1) * np.iinfo(plain.dtype).max).T.astype(plain.dtype))
