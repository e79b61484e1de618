"""The ages and builds that generated bodies come in."""

from functools import cache

from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml


class Age(Schema):
    """The usual height of one age in metres, and how its body and face differ from a teenager's."""

    height: float
    head: float  # a factor on its size
    plumpness: float = 1  # a factor on the torso's depth and the limbs' girth
    maturity: float = 0  # At 1, the eyes are smaller, the nose is longer and the cheeks are leaner and paler.
    lines: float = 0  # how deep the face's lines are, where a look's `wrinkles` gives 1
    stoop: float = 0  # degrees


class Build(Schema):
    """The proportions of one build, as factors on the average body."""

    shoulders: float
    hips: float
    girth: float
    belly: float
    limbs: float


class Builds(Schema):
    """The file characters/wardrobe/builds.toml: every age and build, by name."""

    format: Format = 1
    ages: dict[str, Age]
    builds: dict[str, Build]


@cache
def builds() -> Builds:
    return load_toml(CHARACTERS / "wardrobe" / "builds.toml", Builds)
