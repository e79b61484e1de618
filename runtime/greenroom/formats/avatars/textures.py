"""A file's textures, checked, cut down to size and encoded afresh, so that only their pixels go further."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import at_field
from greenroom.bodies.avatar_model import Picture
from greenroom.formats.gltf.reader import Gltf, item
from greenroom.formats.gltf.schema import Index, Part, Sampler

PICTURE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif")
KTX2 = "KHR_texture_basisu"  # Such a texture is left out, unless it has a plain picture too.

_LARGEST_SIDE = 2048  # the largest texture that every WebGL2 must take
_PIXELS_KEPT = 40_000_000
_LOSSLESS_PIXELS = 512 * 512
_SWATCH = (128, 128)
_REPEAT, _WRAPS, _NEAREST = 10497, (33071, 33648), 9728


class _OtherPicture(Part):
    source: Index | None = None


@dataclass(frozen=True, slots=True)
class Textures:
    """The textures that an avatar uses, checked and encoded afresh."""

    pictures: list[Picture]
    swatches: list[Floats]  # small copies, (height, width, 3) from 0 to 1
    numbers: dict[int, int]  # from the file's textures to these
    lacks_ktx2: bool

    def number(self, texture: int | None) -> int:
        """-1 for none."""
        return -1 if texture is None else self.numbers.get(texture, -1)


def read_textures(gltf: Gltf, alpha_used: Mapping[int, bool], optional: Iterable[int] = ()) -> Textures:
    """Those of the file's textures that are keys of `alpha_used`. Every size is checked before any is decoded.

    Those that are only `optional` are left out if they are missing, damaged or too large.
    """
    keys = {index: key for index in alpha_used if (key := _source_and_sampler(gltf, index))}
    lacks_ktx2 = any(
        index not in keys and KTX2 in (gltf.document.textures[index].extensions or {}) for index in alpha_used
    )
    opened = {source: at_field(("images", source), _open, gltf, source) for source in {key[0] for key in keys.values()}}
    sizes = {key: opened[key[0]].size for key in keys.values()}
    if _pixels(sizes.values()) > limits.AVATAR_TEXTURE_PIXELS:
        raise GreenroomError(f"its textures have over {limits.AVATAR_TEXTURE_PIXELS:,} pixels; make them smaller")
    needed = set(sizes)
    for index in dict.fromkeys(optional):
        with suppress(GreenroomError):
            if key := _source_and_sampler(gltf, index):
                larger = sizes if key in sizes else sizes | {key: _open(gltf, key[0]).size}
                if _pixels(larger.values()) <= limits.AVATAR_TEXTURE_PIXELS:
                    sizes, keys[index] = larger, key
    side = _LARGEST_SIDE
    while sum(min(max(size), side) ** 2 for size in sizes.values()) > _PIXELS_KEPT:
        side //= 2
    with_alpha = {key for index, key in keys.items() if alpha_used.get(index)}
    textures = Textures([], [], {}, lacks_ktx2)
    for key in sizes:
        source, sampler = key
        try:
            image = at_field(("images", source), _decode, _open(gltf, source), key in with_alpha, side)
        except GreenroomError:
            if key in needed:
                raise
            continue
        across, down = (each if each in _WRAPS else _REPEAT for each in (sampler.wrap_s, sampler.wrap_t))
        textures.numbers.update({index: len(textures.pictures) for index in keys if keys[index] == key})
        textures.pictures.append(Picture(_encode(image), (across, down), sampler.mag_filter != _NEAREST))
        textures.swatches.append(np.asarray(image.convert("RGB").resize(_SWATCH, Image.Resampling.BOX)) / 255)
    return textures


def _pixels(sizes: Iterable[tuple[int, int]]) -> int:
    return sum(width * height for width, height in sizes)


def _source_and_sampler(gltf: Gltf, index: int) -> tuple[int, Sampler] | None:
    texture = item(gltf.document.textures, index, "texture")
    others = filter(None, (texture.extension(name, _OtherPicture) for name in PICTURE_EXTENSIONS))
    source = next((each.source for each in others if each.source is not None), texture.source)
    sampler = Sampler() if texture.sampler is None else item(gltf.document.samplers, texture.sampler, "sampler")
    ktx2 = texture.extension(KTX2, _OtherPicture)
    return None if source is None or (ktx2 and ktx2.source == source) else (source, sampler)


def _open(gltf: Gltf, index: int) -> Image.Image:
    image = item(gltf.document.images, index, "image")
    data = gltf.fetch(image.uri or "") if image.buffer_view is None else gltf.view(image.buffer_view)
    gltf.spend(len(data))
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP", "AVIF"))
    except Image.DecompressionBombError:
        opened = None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise _damaged() from None
    if opened is None or max(opened.size) > limits.AVATAR_TEXTURE_SIDE:
        raise GreenroomError(f"is a texture of over {limits.AVATAR_TEXTURE_SIDE:,} pixels a side; make it smaller")
    return opened


def _decode(opened: Image.Image, alpha: bool, side: int) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            if opened.mode.startswith("I"):  # Pillow would clip 16-bit greys, not scale them.
                opened = Image.fromarray((np.asarray(opened) >> 8).astype(np.uint8))
            image = opened.convert("RGBA" if alpha else "RGB")
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise _damaged() from None
    image.thumbnail((side, side), Image.Resampling.BOX)
    image.info.clear()
    return image


def _damaged() -> GreenroomError:
    return GreenroomError("is damaged, or is not a PNG, JPEG, WebP or AVIF picture; export the file again")


def _encode(image: Image.Image) -> bytes:
    encoded = BytesIO()
    if image.mode == "RGBA" or image.width * image.height <= _LOSSLESS_PIXELS:
        image.save(encoded, "PNG", compress_level=2)
    else:
        image.save(encoded, "JPEG", quality=93, subsampling=0)
    return encoded.getvalue()
