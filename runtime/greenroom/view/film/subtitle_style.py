"""How subtitles look, and where they lie in a picture of any shape."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from PIL import Image

from greenroom.base.schema import display_name
from greenroom.content.appearance.looks import Look
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.labels import accent
from greenroom.view.film.paging import Page
from greenroom.view.film.short_names import short_names
from greenroom.view.film.subtitle_timing import ROWS
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.cards import WHITE, blank_card
from greenroom.view.text.typesetting import TextStyle, reads_leftward

_TYPED_DASH = re.compile(r"(?<=[^\s-])--(?![->])")  # as printed plays have it
_SMALLEST_TEXT = 10  # pixels
_NAME_SHARE = 0.86  # of the text's size
_WIDEST_EMS = 23  # about 42 letters
_MOST_FOR_A_NAME, _MOST_FOR_A_WORD = 0.62, 0.55  # of a row; the rare pair of both reaches into the margins
_PADDING_EMS, _RADIUS_EMS, _NAME_GAP_EMS = (0.45, 0.08), 0.22, 0.35
_BACKING, _BACKING_OPACITY, _NAME_LIGHTNESS = "#0c0d12", 0.72, 0.78
# By the picture's shape. A phone's apps put their own buttons at the side of an upright one, and words along its foot.
_ASPECTS, _WIDTHS, _BOTTOM_MARGINS = (9 / 16, 1.0), (0.8, 0.86), (0.18, 0.06)
_TEXT_SHARES = 0.048, 0.044  # of the picture's shorter side


@dataclass(frozen=True, slots=True)
class SubtitleStyle:
    """The type and the margins of subtitles in a picture of one size."""

    size: Size

    @property
    def text(self) -> TextStyle:
        return TextStyle(max(round(self._by_shape(_TEXT_SHARES) * min(self.size)), _SMALLEST_TEXT))

    @property
    def row_width(self) -> float:
        em = self.text.size
        return max(min(_WIDEST_EMS * em, self._by_shape(_WIDTHS) * self.size[0] - 2 * _PADDING_EMS[0] * em), 3 * em)

    @property
    def widest_piece(self) -> float:
        """A longer word is broken, because it might not fit beside a name."""
        return self.row_width * _MOST_FOR_A_WORD

    @property
    def area(self) -> Box:
        return 0, self._bottom - ROWS * self._pitch, *self.size

    def label(self, name: str, speakers: Collection[str]) -> str:
        """The whole name if it fits, or else a shorter one that is no other speaker's."""
        room = _MOST_FOR_A_NAME * self.row_width - self.label_width(":")
        shown = display_name(name)
        if self._name.width(shown) > room:
            forms = short_names(shown, [each for each in speakers if each != name])
            shown = next((form for form in forms if self._name.width(form) <= room), shown)
        return self._name.shorten(shown, room) + ":"

    def label_width(self, label: str) -> float:
        return self._name.width(label) + _NAME_GAP_EMS * self.text.size if label else 0.0

    def draw(self, picture: Image.Image, page: Page, look: Look, is_raised: bool) -> None:
        card = _card(self, page, accent(look, _NAME_LIGHTNESS))
        picture.paste(
            card, ((self.size[0] - card.width) // 2, self._bottom - card.height - is_raised * self._pitch), card
        )

    def card(self, page: Page, name_colour: str) -> Image.Image:
        text, name, leftward = self.text, self._name, reads_leftward(page.text)
        across, down = (round(ems * text.size) for ems in _PADDING_EMS)
        rows = [_TYPED_DASH.sub("\u2014", row) for row in page.rows]
        leads = [self.label_width(page.label), 0.0]
        widths = [lead + text.width(row) for lead, row in zip(leads, rows, strict=False)]
        size = ceil(max(widths)) + 2 * across, len(page.rows) * text.line_height + 2 * down
        card = blank_card(*size, _RADIUS_EMS * text.size, _BACKING, _BACKING_OPACITY)
        for number, (row, lead, width) in enumerate(zip(rows, leads, widths, strict=False)):
            left, top = (size[0] - width) / 2, down + number * text.line_height
            card.write(left if leftward else left + lead, top, row, text, WHITE, leftward)
            if lead:
                start = left + width - name.width(page.label) if leftward else left
                card.write(start, top + text.baseline - name.baseline, page.label, name, name_colour, leftward)
        return card.image

    @property
    def _name(self) -> TextStyle:
        return TextStyle(max(round(_NAME_SHARE * self.text.size), _SMALLEST_TEXT), bold=True)

    @property
    def _pitch(self) -> int:
        """From one speaker's row to another's."""
        return self.text.line_height + 3 * round(_PADDING_EMS[1] * self.text.size)

    @property
    def _bottom(self) -> int:
        return round(self.size[1] * (1 - self._by_shape(_BOTTOM_MARGINS)))

    def _by_shape(self, values: tuple[float, float]) -> float:
        return float(np.interp(self.size[0] / self.size[1], _ASPECTS, values))


_card = lru_cache(maxsize=2 * ROWS)(SubtitleStyle.card)
