"""The bodies and colours from which a crowd is dressed."""

from functools import cache

from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import WARDROBE

DYES = ("skin", "hair", "top", "bottom", "shoes", "headwear")  # what each person has a colour of their own for


class CrowdWardrobe(Schema):
    """The file characters/wardrobe/crowd.toml. Each person in a crowd gets one body, one colouring and one outfit."""

    format: Format = 1
    bodies: tuple[Look, ...]
    colourings: tuple[dict[str, tuple[str, ...]], ...]
    outfits: tuple[dict[str, tuple[str, ...]], ...]


@cache
def crowd_wardrobe() -> CrowdWardrobe:
    return load_toml(WARDROBE / "crowd.toml", CrowdWardrobe)
