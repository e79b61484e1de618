"""Reading the numbers, times and names in a block's attributes."""

import math
import re
from collections.abc import Collection, Mapping

from greenroom.base import limits
from greenroom.base.errors import quote, unknown
from greenroom.content.bml.blocks import BmlError, Reference
from greenroom.content.psychology.vocabulary import spelling

_NUMBER = r"(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
_OFFSET = re.compile(rf"([+-])\s*+([+-]?{_NUMBER})$")
_PATH = re.compile(r"[^\s:+]++(?::[^\s:+]++){0,2}")
_LONGEST_REFERENCE = 500
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def reference(text: str) -> Reference:
    text, readings = text.strip(), list[tuple[tuple[str, ...], float]]()
    if len(text) <= _LONGEST_REFERENCE:
        if re.fullmatch(f"[+-]?{_NUMBER}", text):
            readings.append(((), float(text)))
        else:
            if _PATH.fullmatch(text):
                readings.append((tuple(text.split(":")), 0.0))
            if (offset := _OFFSET.search(text)) and _PATH.fullmatch(path := text[: offset.start()].strip()):
                readings.append((tuple(path.split(":")), float(offset[2]) * (-1 if offset[1] == "-" else 1)))
    if not readings:
        raise BmlError("PARSING_FAILURE", f'{quote(text)} is not a time; write seconds, or such as "nod1:end + 0.5"')
    return Reference(text, tuple(readings))


def number(attributes: Mapping[str, str], name: str, default: float, least: float, most: float) -> float:
    try:
        value = float(attributes.get(name, default))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        wanted = f"a number from {least:g} to {most:g}"
        raise BmlError("PARSING_FAILURE", f"{name} should be {wanted}, not {quote(attributes[name])}")
    return value


def needed(attributes: Mapping[str, str], name: str) -> str:
    if not attributes.get(name, "").strip():
        raise BmlError("PARSING_FAILURE", f"it has no {name}")
    return attributes[name].strip()


def choice(kind: str, name: str, known: Collection[str]) -> str:
    """RAISE_BROWS, raise-brows and raiseBrows are all raise_brows."""
    short = name[: limits.TEXT_CHARACTERS]
    for spelt in (spelling(short), spelling(_WORD_BREAK.sub(" ", short))):
        if spelt in known:
            return spelt
    raise BmlError("CANNOT_CREATE_BEHAVIOR", str(unknown(kind, name, [each.upper() for each in known])))
