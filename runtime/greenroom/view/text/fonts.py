"""Which font draws a character: DejaVu Sans where it can, else the first of the system's that has it."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

_SUFFIXES = (".ttf", ".otf", ".ttc")
_PREFERRED = ("notosanscjk", "pingfang", "hiragino", "msyh", "yugoth", "malgun", "nirmala", "notosans", "segoe", "sans")
_STYLED = ("bold", "italic", "oblique", "thin", "light", "black", "lastresort")
_EMOJI = ("emoji", "seguiemj")
_NOT_DRAWN = ("Cc", "Cf", "Zs", "Zl", "Zp")
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # These choose a form of the character before.
_BITMAP_SIZES = (109, 96, 64, 160, 128, 136)  # Colour emoji fonts open only at sizes of their own.


def _dejavu(bold: bool) -> Path:
    # Importing matplotlib would take longer than drawing the first frame.
    spec = find_spec("matplotlib")
    assert spec is not None
    folder = Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf"
    return folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@cache
def _system_fonts() -> list[Path]:
    folders = {
        "darwin": ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"],
        "win32": [r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts"],
    }.get(sys.platform, ["/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"])

    def rank(path: Path) -> tuple[bool, int, Path]:
        name = path.name.lower()
        preference = next((index for index, word in enumerate(_PREFERRED) if word in name), len(_PREFERRED))
        return any(word in name for word in _STYLED), preference, path

    roots = [Path(os.path.expanduser(os.path.expandvars(folder))) for folder in folders]  # noqa: PTH111
    return sorted((path for root in roots for path in root.rglob("*") if path.suffix.lower() in _SUFFIXES), key=rank)


@cache
def _coverage(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            return frozenset(font.getBestCmap() or ())
    except Exception:  # A damaged font can fail in any way, and is only passed over.
        return frozenset()


@lru_cache(maxsize=8192)
def font_for(cluster: str, bold: bool) -> Path:
    """The file for one letter with its marks, or one emoji. DejaVu's empty box stands for what no font has."""
    first, usual = ord(cluster[0]), _dejavu(bold)
    if first < 0x250 and len(cluster) == 1:
        return usual
    pictured = first >= 0x1F000 or "\ufe0f" in cluster
    pictured |= unicodedata.category(cluster[0]) == "So" and unicodedata.east_asian_width(cluster[0]) == "W"
    emoji = [path for path in _system_fonts() if any(word in path.name.lower() for word in _EMOJI)] if pictured else []
    candidates = [*emoji, usual, *_system_fonts(), _dejavu(not bold)]
    return _first_with(cluster, candidates) or _first_with(cluster[0], candidates) or usual


@lru_cache(maxsize=8192)
def font_for_word(word: str) -> Path | None:
    """One that has all of its letters, if there is one."""
    return _first_with(word, _system_fonts())


def letters_not_in(path: Path, text: str) -> list[str]:
    """Spaces, joiners and the like are never drawn, so no font lacks them."""
    drawn = (each for each in text if unicodedata.category(each) not in _NOT_DRAWN and not _SELECTOR.match(each))
    return [each for each in drawn if ord(each) not in _coverage(path)]


def _first_with(text: str, fonts: Iterable[Path]) -> Path | None:
    return next((path for path in fonts if not letters_not_in(path, text) and _open(path, 16)), None)


def sized(path: Path, size: int) -> ImageFont.FreeTypeFont:
    """The font at `size` pixels, or at its own size if it is made of bitmaps."""
    return _open(path, size) or ImageFont.truetype(_dejavu(False), size)


@lru_cache(maxsize=64)
def _open(path: Path, size: int) -> ImageFont.FreeTypeFont | None:
    for attempt in (size, *_BITMAP_SIZES):
        try:
            return ImageFont.FreeTypeFont(path, attempt)
        except OSError:
            continue
    return None
