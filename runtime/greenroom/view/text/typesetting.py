"""Measuring, wrapping and drawing text in any script with Pillow."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

from greenroom.view.text.fonts import font_for, font_for_word, sized

_JOINER = "\u200d"
_NEVER_STARTS_A_LINE = "\u3001\u3002\uff0c\uff01\uff1f\uff1a\uff1b\uff09\u300d\u300f\u30fc\u2026,.!?"
_LEADING = 1.3


@dataclass(frozen=True, slots=True)
class TextStyle:
    """A size and weight of type, which can measure, wrap and draw text."""

    size: int  # pixels
    bold: bool = False

    @property
    def line_height(self) -> int:
        return round(self.size * _LEADING)

    @property
    def baseline(self) -> float:
        """From the top of a line."""
        return self.line_height / 2 + self.size * 0.36

    def width(self, text: str) -> float:
        return _width(text, self)

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`, unless a single letter is. Blank lines are dropped."""
        lines: list[str] = []
        for paragraph in text.splitlines():
            line, used = "", 0.0
            for gap, piece in self.pieces(paragraph, width):
                needs = self.width(piece)
                if line and used + self.width(gap) + needs <= width:
                    line, used = line + gap + piece, used + self.width(gap) + needs
                else:
                    lines.append(line)
                    line, used = piece, needs
            lines.append(line)
        return [line for line in lines if line]

    def shorten(self, text: str, width: float) -> str:
        kept = clusters(text)
        while len(kept) > 1 and self.width(text) > width:
            kept.pop()
            text = "".join(kept).rstrip() + "\u2026"
        return text

    def draw(self, image: Image.Image, left: float, top: float, text: str, colour: str, leftward: bool = False) -> None:
        """One line on an RGBA image. `leftward` is the direction of its paragraph."""
        baseline = round(top + self.baseline)
        runs = _runs(text, self.bold)
        for path, run in reversed(runs) if leftward else runs:
            font = sized(path, self.size)
            if font.size == self.size:
                direction: Literal["rtl", "ltr"] | None = None
                if font.layout_engine == ImageFont.Layout.RAQM:
                    direction = "rtl" if leftward else "ltr"
                pen = ImageDraw.Draw(image)
                pen.text((left, baseline), run, colour, font, "ls", direction=direction, embedded_color=True)
            else:
                picture = _scaled_bitmaps(run, font, self.size, colour)
                image.alpha_composite(picture, (max(round(left), 0), max(baseline - self.size, 0)))
            left += _advance(run, font, self.size)

    def pieces(self, paragraph: str, width: float) -> Iterator[tuple[str, str]]:
        """What cannot be broken, each with the space that comes before it."""
        for word in paragraph.split():
            units: list[str] = []
            after_wide = True
            for cluster in clusters(word):
                wide = unicodedata.east_asian_width(cluster[0]) in "WF"
                if not units or ((wide or after_wide) and cluster not in _NEVER_STARTS_A_LINE):
                    units.append(cluster)
                else:
                    units[-1] += cluster
                after_wide = wide
            pieces = [piece for unit in units for piece in ([unit] if self.width(unit) <= width else clusters(unit))]
            yield from ((" " if index == 0 else "", piece) for index, piece in enumerate(pieces))


def clusters(text: str) -> list[str]:
    """Split into what a reader takes for single characters: letters with their marks, and whole emoji."""
    found: list[str] = []
    for character in text:
        if found and _continues(found[-1], character):
            found[-1] += character
        else:
            found.append(character)
    return found


def reads_leftward(text: str) -> bool:
    """Whether the first letter with a direction is written from right to left."""
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def _continues(cluster: str, character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or cluster[-1] == _JOINER:
        return True
    skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    return skin_tone or (
        len(cluster) == 1 and all("\U0001f1e6" <= half <= "\U0001f1ff" for half in cluster + character)
    )


def _runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    pieces: list[tuple[Path, str]] = []
    for joined, group in groupby(clusters(text), _joins):
        word = [(font_for(cluster, bold), cluster) for cluster in group]
        # Letters join only within one font, and DejaVu has most of an Urdu word but not all.
        if joined and len({path for path, _ in word}) > 1:
            whole = font_for_word("".join(cluster for _, cluster in word))
            word = [(whole or path, cluster) for path, cluster in word]
        pieces += word
    return [(path, "".join(cluster for _, cluster in run)) for path, run in groupby(pieces, lambda piece: piece[0])]


def _joins(cluster: str) -> bool:
    """Whether it is a letter of Arabic or of a script like it."""
    return unicodedata.bidirectional(cluster[0]) == "AL" and cluster[0].isalpha()


@lru_cache(maxsize=8192)
def _width(text: str, style: TextStyle) -> float:
    return sum(_advance(run, sized(path, style.size), style.size) for path, run in _runs(text, style.bold))


def _advance(run: str, font: ImageFont.FreeTypeFont, size: int) -> float:
    return font.getlength(run) * size / font.size


def _scaled_bitmaps(run: str, font: ImageFont.FreeTypeFont, size: int, colour: str) -> Image.Image:
    large = Image.new("RGBA", (ceil(font.getlength(run)) + 1, ceil(font.size * _LEADING)))
    ImageDraw.Draw(large).text((0, font.size), run, colour, font, "ls", embedded_color=True)
    scale = size / font.size
    return large.resize((ceil(large.width * scale), ceil(large.height * scale)), Image.Resampling.LANCZOS)
