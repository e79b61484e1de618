"""Sets: the light, sky, floor and props around the cast."""

from functools import cache
from typing import Annotated

from pydantic import Field

from greenroom.content.errors import unknown
from greenroom.content.paths import SCENES, built_in_names
from greenroom.content.schema import Colour, Format, Number, Schema, Signed, Text
from greenroom.content.toml_files import load_toml

DEFAULT_SET = "studio"

_FOLDER = SCENES / "sets"


class Light(Schema):
    direction: tuple[Signed, Annotated[Number, Field(gt=0, le=1)], Signed] = (-0.5, 0.6, 0.7)  # toward the key
    key: Colour = "#fff7ea"
    key_strength: Annotated[Number, Field(ge=0, le=4)] = 0.78
    sky: Colour = "#b0b5c2"
    ground: Colour = "#a0948f"
    rim: Colour = "#ebf0ff"


class Set(Schema):
    format: Format = 1
    description: Text = ""
    light: Light = Light()


def set_names() -> list[str]:
    return built_in_names(_FOLDER)


@cache
def load_set(name: str) -> Set:
    if name not in set_names():
        raise unknown("set", name, set_names())
    return load_toml(_FOLDER / f"{name}.toml", Set)
