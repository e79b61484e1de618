"""From a file's bytes to its JSON and its binary chunk, and from a URI to the bytes that it names."""

import base64
import json
import os
import re
import struct
from pathlib import Path
from urllib.parse import unquote

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.content.imported_files import FBX_ADVICE

_AGAIN = "export or download it again"
_JSON, _BINARY = 0x4E4F534A, 0x004E4942
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
_BLANK = b"\xef\xbb\xbf \t\r\n"
_OPTIONAL_INDICES = {"mesh", "skin", "material", "indices", "source", "sampler", "bufferView", "inverseBindMatrices"}


def is_fbx(data: bytes) -> bool:
    return data.startswith(b"Kaydara FBX") or data[:200].lstrip(_BLANK).startswith(b"; FBX")


def unpack(data: bytes) -> tuple[object, memoryview | None]:
    if is_fbx(data):
        raise GreenroomError(FBX_ADVICE)
    if data.startswith(b"version https://git-lfs"):
        raise GreenroomError("is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`")
    if data.startswith(b"glTF"):
        return _unpack_binary(memoryview(data))
    if not data[:200].lstrip(_BLANK).startswith(b"{"):
        raise GreenroomError("is not a glTF, GLB or VRM file; export it as GLB")
    return _parse(data), None


def _unpack_binary(data: memoryview) -> tuple[object, memoryview | None]:
    if len(data) < 20:
        raise GreenroomError(f"is cut short after {len(data)} bytes; {_AGAIN}")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise GreenroomError(f"is GLB version {version}; export it as glTF 2.0")
    if length > len(data):
        raise GreenroomError(f"is cut short: it has {len(data):,} of its {length:,} bytes; {_AGAIN}")
    chunks: dict[int, memoryview] = {}
    start = 12
    for _ in range(2):  # The JSON and then the binary chunk come first; others may follow.
        if start + 8 <= length:
            size, kind = struct.unpack_from("<II", data, start)
            if start + 8 + size > length:
                raise GreenroomError(f"has a chunk of {size:,} bytes, which the file cannot hold; {_AGAIN}")
            chunks.setdefault(kind, data[start + 8 : start + 8 + size])
            start += 8 + size
    if _JSON not in chunks:
        raise GreenroomError(f"has no JSON chunk; {_AGAIN}")
    return _parse(bytes(chunks[_JSON]).rstrip(b"\0")), chunks.get(_BINARY)


def _parse(text: bytes) -> object:
    if sum(map(text.count, (b",", b"[", b"{"))) > limits.GLTF_JSON_VALUES:
        raise GreenroomError(f"its JSON has over {limits.GLTF_JSON_VALUES:,} values; export less in one file")
    try:
        return json.loads(text.decode("utf-8-sig", errors="replace"), strict=False, object_hook=_without_blanks)
    except RecursionError:
        raise GreenroomError(f"its JSON is nested too deeply; {_AGAIN}") from None
    except ValueError as error:
        raise GreenroomError(f"its JSON is damaged or cut short ({str(error)[:100]}); {_AGAIN}") from None


def _without_blanks(table: dict[str, object]) -> dict[str, object]:
    """Some exporters, early ones of VRM above all, write null or an index of -1 where a key should be left out."""
    return {key: value for key, value in table.items() if not _is_blank(key, value)}


def _is_blank(key: str, value: object) -> bool:
    if isinstance(value, dict):
        return key.endswith("Texture") and value.get("index") == -1
    return value is None or (value == -1 and key in _OPTIONAL_INDICES)


def require_version_2(written: object) -> None:
    """Before its fields are checked, since version 1 gives most of them other types."""
    match written:
        case {"asset": {"version": str() | int() | float() as version}} if not str(version).startswith("2"):
            raise GreenroomError(f"is glTF {quote(version)}; export it as glTF 2.0")


def embedded(uri: str) -> bytes | None:
    """The content of a data URI, or None for any other."""
    if uri[:5].lower() != "data:":
        return None
    kind, _, content = uri.partition(",")
    try:
        if kind.endswith(";base64"):
            return base64.b64decode(content + "==")
    except ValueError:
        pass
    raise GreenroomError(f"is a data URI that is not valid base64; {_AGAIN}")


def beside(folder: Path, uri: str) -> Path:
    """The file that a URI names, which must be in `folder` or below it, even after following links."""
    name = unquote(uri).replace("\\", "/")
    fix = "keep the file beside the model, or export one GLB"
    if _SCHEME.match(name) or name.startswith("//"):
        raise GreenroomError(f"{quote(uri)} names a host or a drive, and Greenroom fetches nothing; {fix}")
    if not name.isprintable() or len(name) > limits.TEXT_CHARACTERS:
        raise GreenroomError(f"{quote(uri)} is not a file's name; {fix}")
    path = folder / name
    if name.startswith("/") or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise GreenroomError(f"{quote(uri)} leaves the model's folder; {fix}")
    return path
