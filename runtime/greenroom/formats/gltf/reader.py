"""A glTF file, open for reading. Every index and size is checked before it is used."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import at_field, validate
from greenroom.content.imported_files import read_model_file
from greenroom.formats.gltf import container, meshopt
from greenroom.formats.gltf.nodes import Nodes
from greenroom.formats.gltf.schema import Accessor, Document

T = TypeVar("T")

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_LARGEST = 1e15


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any fault found in the block."""
    try:
        yield
    except GreenroomError as error:
        raise (error if str(error).startswith(f"{path}:") else GreenroomError(f"{path}: {error}")) from None


def item(items: Sequence[T], index: int, kind: str) -> T:
    if not 0 <= index < len(items):
        raise GreenroomError(f"refers to {kind} {index}, which is out of range: it has {len(items)}; export it again")
    return items[index]


class Gltf:
    """An open glTF, GLB or VRM file, whose buffers and accessors are read on demand.

    Use it inside `naming(path)`. `opened` collects each further file that it reads.
    """

    def __init__(self, path: Path, opened: list[Path] | None = None) -> None:
        self.path = path
        self.opened = [] if opened is None else opened
        self._files = {path: read_model_file(path)}
        written, self._binary = container.unpack(self._files[path])
        container.require_version_2(written)
        self.document = validate(Document, written)
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._unpacked = 0

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes.of(self.document.nodes)

    @property
    def companions(self) -> list[Path]:
        """The other files that it has led to so far."""
        return sorted(self._files.keys() - {self.path})

    def digest(self) -> str:
        """As `content.imported_files.digest`, but of the bytes that were read, since a file may be saved meanwhile."""
        found = hashlib.sha256()
        for path in (self.path, *self.companions):
            found.update(self._files[path])
        return found.hexdigest()

    def spend(self, size: int) -> None:
        """Count bytes before making them, since a small file can ask for any number."""
        self._unpacked += size
        if self._unpacked > limits.GLTF_UNPACKED_BYTES:
            raise GreenroomError(f"unpacks to over {limits.GLTF_UNPACKED_BYTES // 2**20} MiB; simplify the model")

    def fetch(self, uri: str) -> bytes:
        if (content := container.embedded(uri)) is not None:
            return content
        path = container.beside(self.path.parent, uri)
        if path not in self._files:
            self.opened.append(path)
            self._files[path] = read_model_file(path)
            if sum(map(len, self._files.values())) > limits.GLTF_BYTES:
                raise GreenroomError(f"the model's files hold over {limits.GLTF_BYTES // 2**20} MiB; simplify it")
        return self._files[path]

    def view(self, index: int) -> memoryview:
        view = item(self.document.buffer_views, index, "buffer view")
        if index not in self._views:
            place = ("bufferViews", index)
            if packed := at_field(place, meshopt.packing_of, view):
                self.spend(packed.cost)
                source = at_field(place, self._slice, packed.buffer, packed.byte_offset, packed.byte_length)
                self._views[index] = memoryview(at_field(place, meshopt.decode, bytes(source), packed))
            else:
                self._views[index] = at_field(place, self._slice, view.buffer, view.byte_offset, view.byte_length)
        return self._views[index]

    def floats(self, index: int, *widths: int) -> Floats:
        """An accessor as (count, width) of finite float32. With `widths`, its width must be one of them."""
        values = self._accessor(index, widths)
        return at_field(("accessors", index), as_floats, values, self.document.accessors[index].normalized)

    def integers(self, index: int, *widths: int) -> Ints:
        values = self._accessor(index, widths)
        if values.dtype.kind != "u":
            raise GreenroomError(f"accessors[{index}]: should hold unsigned whole numbers; export the file again")
        return values.astype(np.int64)

    def _slice(self, index: int, start: int, length: int) -> memoryview:
        buffer = item(self.document.buffers, index, "buffer")
        if index not in self._buffers:
            data = self._binary if buffer.uri is None else at_field(("buffers", index, "uri"), self.fetch, buffer.uri)
            if len(data or b"") < buffer.byte_length:
                held = f"it has {len(data or b''):,} of its {buffer.byte_length:,} bytes"
                raise GreenroomError(f"buffer {index} is cut short: {held}; export or download it again")
            self._buffers[index] = memoryview(data or b"")
        if start + length > len(self._buffers[index]):
            raise GreenroomError(f"ends at byte {start + length:,}, which buffer {index} cannot hold; export it again")
        return self._buffers[index][start : start + length]

    def _accessor(self, index: int, widths: tuple[int, ...]) -> AnyArray:
        accessor = item(self.document.accessors, index, "accessor")
        if widths and _WIDTHS[accessor.type] not in widths:
            raise GreenroomError(f"accessors[{index}]: cannot be {accessor.type} where it is used; export it again")
        return at_field(("accessors", index), self._values, accessor)

    def _values(self, accessor: Accessor) -> AnyArray:
        kind, shape = COMPONENTS[accessor.component_type], (accessor.count, _WIDTHS[accessor.type])
        stored = None
        if accessor.buffer_view is not None:
            stride = item(self.document.buffer_views, accessor.buffer_view, "buffer view").byte_stride
            stored = self._strided(accessor.buffer_view, accessor.byte_offset, kind, shape, stride)
        self.spend(4 * shape[0] * shape[1])
        values = np.zeros(shape, kind) if stored is None else stored.copy()
        if sparse := accessor.sparse:
            at, new = sparse.indices, sparse.values
            rows = self._strided(at.buffer_view, at.byte_offset, COMPONENTS[at.component_type], (sparse.count, 1))
            if sparse.count > len(values) or (sparse.count and rows.max() >= len(values)):
                raise GreenroomError(f"a sparse index is out of range: it has {len(values):,} rows; export it again")
            values[rows[:, 0]] = self._strided(new.buffer_view, new.byte_offset, kind, (sparse.count, shape[1]))
        return values

    def _strided(self, view: int, start: int, kind: str, shape: tuple[int, int], stride: int | None = None) -> AnyArray:
        data, size = self.view(view), np.dtype(kind).itemsize
        stride = stride or size * shape[1]
        if not shape[0]:
            return np.zeros(shape, kind)
        if stride < size * shape[1] or start + stride * (shape[0] - 1) + size * shape[1] > len(data):
            raise GreenroomError(f"has {shape[0]:,} rows, which buffer view {view} cannot hold; export it again")
        return np.ndarray(shape, kind, data, start, (stride, size))


def as_floats(values: AnyArray, normalised: bool) -> Floats:
    if values.dtype.kind != "f":
        whole = values.astype(np.float32)
        return np.maximum(whole / np.iinfo(values.dtype).max, -1) if normalised else whole
    if not (np.abs(values) < _LARGEST).all():
        raise GreenroomError("holds a number that is not finite; export the file again")
    return values.astype(np.float32, copy=False)
