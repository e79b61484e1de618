"""Other programs' mouth shapes and timings, turned into Greenroom's own."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import FieldError, at_field
from greenroom.content.animation.faces import faces

VisemeSet: TypeAlias = Literal["oculus", "azure", "rhubarb"]


def _table(names: str, shapes: str) -> dict[str, str]:
    return dict(zip(names.split(), shapes.split(), strict=True))


SETS = {
    # E is the vowel of "bed", and opens the jaw as our ih does. I, which is also written ih, is narrow like our ee.
    "oculus": _table(
        "sil  PP  FF TH DD kk CH SS nn RR aa E  I  O  U  ih oh ou",
        "rest mbp fv th nn nn sh ss nn ou aa ih ee oh ou ee oh ou",
    ),
    "azure": _table(
        "0    1  2  3  4  5  6  7  8  9  10 11 12 13 14 15 16 17 18 19 20 21",
        "rest aa aa oh ih ih ee ou oh aa oh aa ih ou nn ss sh th fv nn nn mbp",
    ),
    "rhubarb": _table(
        "A   B  C  D  E  F  G  H  X",
        "mbp ss ih aa oh ou fv nn rest",
    ),
}
_FOLDED = {name: {key.casefold(): shape for key, shape in table.items()} for name, table in SETS.items()}
_AZURE_TICKS = 10_000_000  # in a second
_SLOWEST = 5.0  # seconds for each shape or word; speech has about ten shapes a second
_FORMS = {
    "azure": "[seconds, number], or an object with visemeId and audioOffset",
    "rhubarb": "[seconds, letter], or an object with start and value",
    "oculus": "[seconds, name]",
}


def own_visemes(given: Any, name: object) -> list[tuple[Any, str]]:
    """`name` is a set's. It may be None if the form of the visemes shows which."""
    if isinstance(given, Mapping) and "mouthCues" in given:
        given = given["mouthCues"]
    if not isinstance(given, list | tuple):
        raise FieldError(("visemes",), "should be a list")
    if name is None:
        name = "azure" if given and "visemeid" in _plain_keys(given[0]) else "rhubarb"
    if not isinstance(name, str) or name.casefold() not in SETS:
        raise FieldError(("viseme_set",), str(unknown("viseme set", str(name), SETS)))
    visemes: list[tuple[Any, str]] = []
    has_end = False
    for place, each in enumerate(given):
        shapes = at_field(("visemes", place), _shapes, each, name.casefold())
        if has_end and shapes[0][0] == visemes[-1][0]:
            visemes.pop()  # This one follows the last with no gap.
        visemes += shapes
        has_end = len(shapes) > 1
    at_field(("visemes",), check_unit, [time for time, _ in visemes])
    return visemes


def is_foreign(given: object) -> bool:
    """Whether the visemes are another program's own objects."""
    first = given[0] if isinstance(given, list | tuple) and given else None
    is_rhubarb_file = isinstance(given, Mapping) and "mouthCues" in given
    return is_rhubarb_file or not _plain_keys(first).keys().isdisjoint(("visemeid", "value"))


def advice_on(shape: object) -> str | None:
    """For a shape that is not in the set that was named."""
    sets = [f'"{name}"' for name, table in _FOLDED.items() if _key(shape) in table]
    return f"{quote(shape)} needs `viseme_set` to be {' or '.join(sets)}" if sets else None


def check_unit(times: Sequence[float]) -> None:
    """Refuses times that cannot be seconds, which would leave a mouth still for hours."""
    each = max(times, default=0) / max(len(times), 1)
    if each > _SLOWEST:
        unit = "100 ns ticks; divide by 10,000,000" if each > 1000 * _SLOWEST else "milliseconds; divide by 1,000"
        raise GreenroomError(f"should be timed in seconds from the piece's start, but looks timed in {unit}")


def _shapes(given: object, name: str) -> list[tuple[Any, str]]:
    keys = _plain_keys(given)
    if name == "azure" and {"visemeid", "audiooffset"} <= keys.keys():
        ticks = _time(keys["audiooffset"])
        if 0 < ticks < _AZURE_TICKS / 1000 or ticks % 1:
            raise GreenroomError(
                f"audioOffset should be in Azure's ticks of 100 ns, but {ticks} looks like another unit"
            )
        return [(ticks / _AZURE_TICKS, _shape(keys["visemeid"], name))]
    if name == "rhubarb" and {"start", "value"} <= keys.keys():
        start, shape = _time(keys["start"]), _shape(keys["value"], name)
        return [(start, shape), *([(_time(keys["end"]), "rest")] if "end" in keys and shape != "rest" else [])]
    if isinstance(given, list | tuple) and len(given) == 2:
        return [(_time(given[0]), _shape(given[1], name))]
    raise GreenroomError(f"should be {_FORMS[name]}")


def _plain_keys(given: object) -> dict[str, Any]:
    """Azure's libraries write visemeId, VisemeId, viseme_id and privVisemeId."""
    items = given.items() if isinstance(given, Mapping) else ()
    return {str(key).casefold().replace("_", "").removeprefix("priv"): value for key, value in items}


def _time(given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not 0 <= given < 2**63:
        raise GreenroomError(f"its time should be a number from 0, not {quote(given)}")
    return given


def _key(shape: object) -> str:
    if isinstance(shape, str):
        return shape.casefold().removeprefix("viseme_")
    return f"{shape:g}" if type(shape) in (int, float) and shape in range(100) else ""


def _shape(given: object, name: str) -> str:
    if found := _FOLDED[name].get(_key(given)):
        return found
    if advice := advice_on(given):
        raise GreenroomError(f'{advice}, not "{name}"')
    if _key(given) in faces().visemes:
        raise GreenroomError(f"{quote(given)} is one of Greenroom's own shapes; leave `viseme_set` out")
    raise GreenroomError(f"{quote(given)} is not in the {name} set; choose from {', '.join(SETS[name])}")
