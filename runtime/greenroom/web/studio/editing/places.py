"""The places in a scene file that the page's forms may write. No file's name is among them."""

from collections.abc import Callable, Iterable
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Place, dotted, fold
from greenroom.content.psychology.personality import Disposition
from greenroom.content.psychology.sociability import Sociability
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.role_cards import ScenarioTable

_CARD = "description", "brief", "out_of_role", "bit_part", "moves", "cues"
# Here and below, * is any name. Whatever lies under one of these may be written.
_OPEN = (
    *("models", "contagion", "mask_weights", "crowd", "default_model", "places", "obstacles"),
    *(f"scenario {key}" for key in ScenarioTable.model_fields if key != "media"),
    *(f"cast * {key}" for key in (*Disposition.model_fields, *Sociability.model_fields)),
    *(f"cast * card {key}" for key in _CARD),
    *(f"relationships * * {key}" for key in ("model", "intimacy", "power")),
)
# A new one of these gets a header of its own, and does not lengthen a line.
_SECTIONS = "scenario", "models", "places", "contagion", "crowd", "crowd groups *", "cast * card", "cast * goals *"
# These mean nothing when they are empty.
_HOLDERS = (
    *("models", "contagion", "mask_weights", "crowd groups", "crowd emotions", "crowd groups * emotions"),
    *("scenario questions", "cast * card moves", "cast * card cues", "cast * card out_of_role"),
    *("places", "obstacles", "cast * goals", "cast * attitudes", "cast * goals * *"),
)
_PEOPLE = "cast", "relationships", "relationships *", "cast * attitudes"
_EMOTIONS = "crowd emotions", "crowd groups * emotions"


def check_open(place: Place, value: Any) -> None:
    is_blank_scenario = place == ("scenario",) and value in ({}, None)
    if not (is_blank_scenario or any(matches(place[:length], *_OPEN) for length in range(len(place) + 1))):
        raise GreenroomError(f"{dotted(place)}: cannot be set this way; edit the file itself")


def matches(place: Place, *patterns: str) -> bool:
    return any(
        len(keys) == len(place) and all(key in ("*", step) for key, step in zip(keys, place, strict=True))
        for keys in map(str.split, patterns)
    )


def is_section(place: Place) -> bool:
    return matches(place, *_SECTIONS)


def is_holder(place: Place) -> bool:
    return matches(place, *_HOLDERS)


def as_spelt(place: Place, data: Any, vocabulary: Vocabulary) -> Place:
    """The same place, with each name as `data` has it."""
    found: Place = ()
    for step in place:
        key = step
        if isinstance(data, dict) and isinstance(step, str) and step not in data:
            key = same_name(step, data, _meaning(found, vocabulary))
        found, data = (*found, key), data.get(key) if isinstance(data, dict) else None
    return found


def same_name(name: str, names: Iterable[str], meaning: Callable[[str], object] = fold) -> str:
    """The one of `names` that means `name`, or else `name`."""
    return next((each for each in names if meaning(each) == meaning(name)), name)


def _meaning(table: Place, vocabulary: Vocabulary) -> Callable[[str], object]:
    if matches(table, *_EMOTIONS):
        return vocabulary.meaning
    return fold if matches(table, *_PEOPLE) else spelling
