"""The choices that a look is made from."""

from functools import cache

from greenroom.content.paths import CHARACTERS
from greenroom.content.schema import Colour, Format, Schema
from greenroom.content.toml_files import load_toml

WARDROBE = CHARACTERS / "wardrobe"


class Colours(Schema):
    format: Format = 1
    skin: dict[str, Colour]
    hair: dict[str, Colour]
    eyes: dict[str, Colour]
    cloth: dict[str, Colour]


@cache
def colours() -> Colours:
    return load_toml(WARDROBE / "colours.toml", Colours)


def choices() -> dict[str, tuple[str, ...]]:
    """The names that each key of a look may take."""
    return {
        "face": ("oval", "round", "square", "heart"),
        "eyes": ("round", "almond", "narrow"),
        "brows": ("fine", "medium", "thick"),
        "nose": ("button", "straight", "broad"),
        "lips": ("thin", "medium", "full"),
        "hair": (
            "short",
            "quiff",
            "buzz",
            "bald",
            "curls",
            "afro",
            "bob",
            "long",
            "ponytail",
            "bun",
            "puffs",
            "braids",
            "hijab",
            "turban",
        ),
        "facial_hair": ("none", "stubble", "moustache", "goatee", "beard"),
        "glasses": ("none", "round", "square"),
        "top": ("t_shirt", "sweater", "hoodie", "shirt", "cardigan", "blazer", "jacket", "turtleneck"),
        "pattern": ("plain", "stripes", "check", "dots", "band"),
        "bottom": ("jeans", "trousers", "joggers", "shorts", "skirt", "long_skirt"),
        "shoes": ("trainers", "boots", "loafers", "flats"),
    }
