"""The four kinds of BML feedback, as XML elements."""

from collections.abc import Callable, Mapping
from typing import TypeAlias
from xml.etree.ElementTree import Element, SubElement, tostring

from greenroom.content.bml.blocks import NAMESPACE, PLAIN, Behaviour, Block, BmlWarning

Listener: TypeAlias = Callable[[Element], None]


def prediction(
    block: Block, character: str, start: float, end: float, points: Mapping[str, Mapping[str, float]]
) -> Element:
    """`points` are stage seconds, by behaviour."""
    root = _element("predictionFeedback", character)
    SubElement(root, "bml", id=block.id, globalStart=_seconds(start), globalEnd=_seconds(end))
    for behaviour in [each for each in block.behaviours.values() if each.id in points]:
        times = {name: _seconds(time - start) for name, time in points[behaviour.id].items()}
        own = {name: times[name] for name in PLAIN} if behaviour.kind == "speech" else behaviour.attributes | times
        element = SubElement(root, behaviour.kind, {"id": f"{block.id}:{behaviour.id}", **own})
        if behaviour.kind == "speech":
            _write_text(SubElement(element, "text"), behaviour, times)
    return root


def block_progress(block: str, character: str, point: str, time: float) -> Element:
    return _element("blockProgress", character, id=f"{block}:{point}", globalTime=_seconds(time))


def sync_point_progress(point: str, character: str, start: float, time: float) -> Element:
    return _element("syncPointProgress", character, id=point, time=_seconds(time - start), globalTime=_seconds(time))


def warning(about: BmlWarning, character: str | None) -> Element:
    element = _element("warningFeedback", character or "", id=about.id, type=about.kind)
    element.text = about.reason
    return element


def warning_in(element: Element) -> str | None:
    """In words, if it is one."""
    name = element.get("id")
    return (
        f"{element.get('type')}{f' in {name}' if name else ''}: {element.text}"
        if element.tag == "warningFeedback"
        else None
    )


def encode(element: Element) -> bytes:
    """One line."""
    return tostring(element, encoding="unicode").replace("\n", "&#10;").encode() + b"\n"


def _element(kind: str, character: str, **attributes: str) -> Element:
    return Element(kind, {"xmlns": NAMESPACE, **attributes, "characterId": character})


def _write_text(text: Element, speech: Behaviour, times: Mapping[str, str]) -> None:
    places = [*speech.marks.values(), len(speech.words)]
    text.text = "".join(f"{word} " for word in speech.words[: places[0]])
    for (name, place), following in zip(speech.marks.items(), places[1:], strict=True):
        mark = SubElement(text, "sync", id=name, time=times[name])
        mark.tail = "".join(f"{word} " for word in speech.words[place:following])


def _seconds(time: float) -> str:
    return f"{time:z.3f}"
