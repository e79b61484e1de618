"""Reading EmotionML's elements and numbers, with or without the namespace."""

import math
from xml.etree.ElementTree import Element

from greenroom.base.errors import GreenroomError, quote

NAMESPACE = "http://www.w3.org/2009/10/emotionml"


def kind_of(element: Element) -> str:
    return element.tag.removeprefix(f"{{{NAMESPACE}}}")


def children(element: Element, kind: str) -> list[Element]:
    return [child for child in element if kind_of(child) == kind]


def value_of(element: Element) -> float | None:
    """A trace counts as its mean."""
    for trace in children(element, "trace"):
        if samples := [_checked("samples", each, 0, 1) for each in trace.get("samples", "").split()]:
            return sum(samples) / len(samples)
    return number(element, "value")


def number(element: Element, attribute: str, least: float = 0, most: float = 1) -> float | None:
    text = element.get(attribute)
    return None if text is None else _checked(attribute, text, least, most)


def _checked(attribute: str, text: str, least: float, most: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not (math.isfinite(value) and least <= value <= most):
        wanted = (
            f"from {least:g} to {most:g}" if math.isfinite(most) else "of milliseconds" + ", 0 or more" * (least == 0)
        )
        raise GreenroomError(f"{attribute} should be a number {wanted}, not {quote(text)}")
    return value
