"""The action units of the Facial Action Coding System (FACS), and the notation that names several at once."""

import re
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from greenroom.base.errors import GreenroomError, quote
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.faces import FACE, Expression

Side: TypeAlias = Literal["both", "left", "right"]

NEUTRAL_FACE = 0  # FACS's number for no action at all.
_HEAD_AND_EYES = range(51, 70)
_TERM = re.compile(r"(?:AU)?([LR]?)(?:AU)?([0-9]{1,3})([A-E]?)")
_SIDES: dict[str, Side] = {"L": "left", "R": "right"}
_INTENSITIES = {"A": 0.2, "B": 0.4, "C": 0.6, "D": 0.8, "E": 1.0, "": 1.0}


class ActionUnit(Schema):
    """One movement of the face. animations/action_units.toml explains the keys."""

    name: str
    face: Expression
    read_from: tuple[str, ...]
    excludes: tuple[int, ...] = ()


class MissingUnit(Schema):
    """A unit that our faces cannot show, and the nearest that they can."""

    name: str
    instead: str | None = None


class _UnitsFile(Schema):
    format: Format = 1
    units: dict[int, ActionUnit]
    skews: dict[str, Expression]
    missing: dict[int, MissingUnit]


class Action(NamedTuple):
    """One unit on one side of the face, and its intensity from 0 to 1."""

    unit: int
    side: Side  # left or right
    intensity: float


@cache
def action_units() -> _UnitsFile:
    return load_toml(ANIMATIONS / "action_units.toml", _UnitsFile)


def sided_channel(unit: int) -> str:
    return f"sided_{unit}"


def has_sides(unit: int) -> bool:
    return sided_channel(unit) in FACE


def actions_in(code: str, usual_side: Side) -> list[Action]:
    """Of a code such as `6+L12C`. A unit with no letter before it is on `usual_side`."""
    found: dict[tuple[int, Side], float] = {}
    for term in code.split("+"):
        if not (parts := _TERM.fullmatch(re.sub(r"(?<![0-9])\s+|\s+(?![0-9])", "", term).upper())):
            raise GreenroomError(f'{quote(term.strip())} is not an action unit; write them like "12", "6+12" or "L14B"')
        unit, side = int(parts[2]), _SIDES.get(parts[1], usual_side)
        if unit == NEUTRAL_FACE:
            continue
        _check(unit, side)
        for each in _SIDES.values() if side == "both" else (side,):
            if (unit, each) in found:
                raise GreenroomError(f"gives unit {unit} twice; keep one")
            found[unit, each] = _INTENSITIES[parts[3]]
    for unit, side in found:
        for other in action_units().units[unit].excludes:
            if (other, side) in found:
                raise GreenroomError(f"units {unit} and {other} undo each other on our faces; keep one")
    return [Action(unit, side, intensity) for (unit, side), intensity in found.items()]


def _check(unit: int, side: Side) -> None:
    known = action_units()
    if unit in _HEAD_AND_EYES:
        raise GreenroomError(f"unit {unit} is a turn of the head or the eyes; send a `gaze` event for that")
    if unit not in known.units:
        missing, choices = known.missing.get(unit), ", ".join(map(str, sorted(known.units)))
        advice = f"the nearest is {missing.instead}" if missing and missing.instead else f"choose from {choices}"
        raise GreenroomError(f"our faces cannot show unit {unit}{f' ({missing.name})' if missing else ''}; {advice}")
    if side != "both" and not has_sides(unit):
        raise GreenroomError(f"our faces make unit {unit} ({known.units[unit].name}) only on both sides at once")
