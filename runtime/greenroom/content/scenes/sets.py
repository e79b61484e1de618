"""Sets: the light, sky, floor and props around the cast."""

from functools import cache
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.paths import SCENES, built_in_names
from greenroom.base.schema import (
    Colour,
    Degrees,
    FieldError,
    Flag,
    Format,
    Metres,
    Number,
    Place,
    Schema,
    Signed,
    Text,
    Unit,
)
from greenroom.base.toml_files import load_toml
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.places import SetPlace

_FOLDER = SCENES / "sets"
DOORWAY_WIDTH, PASSAGE_DEPTH = 1.3, 1.5  # metres
_Length = Annotated[Metres, Field(gt=0)]
_Radius = Annotated[Metres, Field(ge=0)]


class Light(Schema):
    """A set's lighting: one key light, ambient light from the sky and the ground, and a rim light."""

    direction: tuple[Signed, Annotated[Number, Field(gt=0, le=1)], Signed] = (-0.5, 0.6, 0.7)  # toward the key
    key: Colour = "#fff7ea"
    key_strength: Annotated[Number, Field(ge=0, le=4)] = 0.78
    sky: Colour = "#b0b5c2"
    ground: Colour = "#a0948f"
    rim: Colour = "#ebf0ff"


class Sky(Schema):
    """The colours of a set's sky, and the haze that fades distant things."""

    horizon: Colour = "#dbe3eb"
    zenith: Colour = "#dbe3eb"
    haze: _Length = 60.0  # the distance at which things are two thirds faded into the horizon


class Patch(Schema):
    """Paving or paint on the ground: a rectangle with round corners, copied to each place in `at`."""

    at: tuple[tuple[Metres, Metres], ...] = ((0.0, 0.0),)
    size: tuple[_Length, _Length]
    colour: Colour
    turn: Degrees = 0.0
    round: _Radius = 0.0
    line: _Length | None = None  # draws only an outline of this width
    tiles: tuple[_Length, _Length] | None = None  # slabs or boards in staggered rows; their corners are square
    variety: Unit = 0.06  # how much one tile's tone may differ from the next


class Part(Schema):
    """One piece of scenery: a simple shape, or a prop by name. `at` is a shape's centre, and a prop's origin."""

    shape: Literal["box", "ball", "cylinder", "ring"] = "box"
    prop: str | None = None
    at: tuple[Metres, Metres, Metres] = (0.0, 0.0, 0.0)
    size: tuple[_Length, _Length, _Length] = (1.0, 1.0, 1.0)
    colour: Colour | None = None  # by default, that of the part that placed this prop
    round: _Radius = 0.03
    taper: tuple[_Length, _Length] = (1.0, 1.0)  # the top's width and depth against the bottom's
    turn: Degrees = 0.0  # about Y
    tilt: tuple[Degrees, Degrees] = (0.0, 0.0)  # about X and Z
    scale: _Length = 1.0
    count: Annotated[int, Field(strict=True, ge=1, le=limits.PART_COPIES)] = 1
    step: tuple[Metres, Metres, Metres] = (0.0, 0.0, 0.0)  # from one copy to the next
    mirror: Flag = False  # adds a reflection across x = 0
    shadow: Flag = True
    glow: Unit = 0.0  # 1 shows its colour whatever the light
    shine: _Radius = 0.0  # the metres over which it lights the set around it, in its own colour
    blocks_key: Flag = True  # A room's wall darkens its corners, but lets the key light in.


class Room(Schema):
    """The four walls of an indoor set, and what is on them.

    A part on a wall is placed from the middle of the wall's foot, with x to the right and z into the room.
    """

    width: _Length = 11.2
    back: Metres = -3.3  # z
    front: Metres = 3.9
    colour: Colour
    trim: Colour = "#f5eee0"
    dado: Colour | None = None  # the colour of the walls' lower part
    dado_height: Annotated[Metres, Field(ge=0.3, le=3)] = 0.85
    doorway: Metres | None = None  # The x of an opening in the back wall, with a passage behind it.
    on_back: tuple[Part, ...] = ()
    on_left: tuple[Part, ...] = ()
    on_right: tuple[Part, ...] = ()
    on_front: tuple[Part, ...] = ()


class _PropsFile(Schema):
    format: Format = 1
    props: dict[str, tuple[Part, ...]]


class Set(Schema):
    """A set file: the light, sky, floor, walls and scenery around the cast."""

    format: Format = 1
    description: Text = ""
    light: Light = Light()
    sky: Sky = Sky()
    ground: Colour | None = None  # with none, the floor is the horizon's colour and has no edge
    floor: tuple[Patch, ...] = ()  # later patches cover earlier ones
    room: Room | None = None
    props: dict[str, tuple[Part, ...]] = Field(default_factory=dict)
    scenery: tuple[Part, ...] = ()
    distance: tuple[Part, ...] = ()  # More scenery, which is only for looking at, and is in nobody's way.
    places: dict[str, SetPlace] = Field(default_factory=dict)
    # Only a furnished set, whose seats are in the acting area, has this. It is the middle of the floor that is left.
    stand_at: tuple[Metres, Metres] | None = None

    @field_validator("places")
    @classmethod
    def _under_every_name(cls, places: dict[str, SetPlace]) -> dict[str, SetPlace]:
        return {name: place for own, place in places.items() for name in (own, *place.also)}

    @model_validator(mode="after")
    def _props_are_defined_before_use(self) -> Self:
        """The order also rules out a prop that contains itself."""
        known = [name for name in shared_props() if name not in self.props]
        groups: list[tuple[Place, tuple[Part, ...]]] = [(("props", name), parts) for name, parts in self.props.items()]
        groups += [(("scenery",), self.scenery), (("distance",), self.distance)]
        if self.room is not None:
            groups += [(("room", key), parts) for key, parts in self.room if key.startswith("on_")]
        for place, parts in groups:
            for index, part in enumerate(parts):
                if part.prop is not None and part.prop not in known:
                    reason = "must be defined above its use" if part.prop in self.props else None
                    raise FieldError((*place, index, "prop"), reason or str(unknown("prop", part.prop, known)))
            known += [str(place[1])] if place[0] == "props" else []
        return self


@cache
def shared_props() -> dict[str, tuple[Part, ...]]:
    """The props that every set may use. A set's own prop of the same name takes its place."""
    files = sorted((_FOLDER / "props").glob("*.toml"))
    return {name: parts for file in files for name, parts in load_toml(file, _PropsFile).props.items()}


def set_names() -> list[str]:
    return built_in_names(_FOLDER)


def set_name(written: str) -> str:
    if spelling(written) not in set_names():
        raise unknown("set", written, set_names())
    return spelling(written)


@cache
def load_set(name: str) -> Set:
    if name not in set_names():
        raise unknown("set", name, set_names())
    return load_toml(_FOLDER / f"{name}.toml", Set)
