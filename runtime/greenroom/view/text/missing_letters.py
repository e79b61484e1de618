"""Saying which letters no installed font has, and which font would draw them."""

import logging
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from greenroom.view.text.fonts import font_for, letters_not_in
from greenroom.view.text.typesetting import clusters

log = logging.getLogger("greenroom")

_MOST_NAMED = 12
_EAST_ASIAN = {"Hani", "Hira", "Kana", "Hang", "Bopo"}
_OF_NO_SCRIPT = {"Zyyy", "Zinh"}
_IN_NOTO_SANS = {"Latn", "Grek", "Cyrl"}
_ONLY_IN_SERIF = {"Tibt"}
_DEBIAN = " ({} on Debian or Ubuntu)"

_advised: set[str] = set()  # the fonts that this process has asked for


def describe(texts: Iterable[str]) -> list[str]:
    """A warning for each font that is lacking."""
    return [_warning(font, letters) for font, letters in _by_font(texts).items()]


def warn_once(texts: Iterable[str]) -> None:
    """Logs each lacking font once, however many lines need it."""
    for font, letters in _by_font(texts).items():
        if font not in _advised:
            _advised.add(font)
            log.warning("%s", _warning(font, letters))


def _by_font(texts: Iterable[str]) -> dict[str, list[str]]:
    lacking: dict[str, list[str]] = {}
    for letter in dict.fromkeys(letter for text in texts if not text.isascii() for letter in _missing(text)):
        lacking.setdefault(_font_with(letter), []).append(letter)
    return lacking


@lru_cache(maxsize=256)
def _missing(text: str) -> list[str]:
    return [letter for cluster in clusters(text) for letter in letters_not_in(font_for(cluster, False), cluster)]


def _warning(font: str, letters: list[str]) -> str:
    named = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in letters[:_MOST_NAMED])
    more = f" and {len(letters) - _MOST_NAMED} more" if len(letters) > _MOST_NAMED else ""
    drawn = "it is drawn as a box" if len(letters) == 1 else "they are drawn as boxes"
    return f"no installed font has {named}{more}, so {drawn}; install {font}"


@lru_cache(maxsize=8192)
def _font_with(letter: str) -> str:
    from fontTools import unicodedata as scripts

    script = scripts.script(letter)
    used_in = sorted(scripts.script_extension(letter)) if script in _OF_NO_SCRIPT else [script]
    wide = unicodedata.east_asian_width(letter) in "WF"
    if "\U0001f000" <= letter <= "\U0001faff" or (wide and "\u2300" <= letter <= "\u2bff"):
        return "Noto Color Emoji" + _DEBIAN.format("fonts-noto-color-emoji")
    if script == "Zzzz":
        return "the font that the text was written for, as Unicode gives such characters no meaning"
    if _EAST_ASIAN.intersection(used_in) or (wide and script in _OF_NO_SCRIPT):
        return "Noto Sans CJK" + _DEBIAN.format("fonts-noto-cjk")
    script = "Arab" if "Arab" in used_in else used_in[0]
    if script in _OF_NO_SCRIPT:
        family = "Sans Symbols"
    elif script in _IN_NOTO_SANS:
        family = "Sans"
    else:
        family = f"{'Serif' if script in _ONLY_IN_SERIF else 'Sans'} {scripts.script_name(script)}"
    return f"Noto {family}" + _DEBIAN.format("fonts-noto-core")
