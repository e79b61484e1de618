"""The choices that a look is made from. Lengths are metres on the reference teenager, and angles are degrees."""

from functools import cache
from typing import Literal

from pydantic import Field

from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import Colour, Format, Schema
from greenroom.base.toml_files import load_toml

WARDROBE = CHARACTERS / "wardrobe"
PATTERNS = ("plain", "stripes", "check", "dots", "band")
_FLOOR_LENGTH = 0.1
_CLOTHES_FILES = ("clothes.toml", "work_clothes.toml", "period_clothes.toml")

Pair = tuple[float, float]
Triple = tuple[float, float, float]
Quad = tuple[float, float, float, float]


class Colours(Schema):
    """The file colours.toml: the named colours of skin, hair, eyes and cloth."""

    format: Format = 1
    skin: dict[str, Colour]
    hair: dict[str, Colour]
    eyes: dict[str, Colour]
    cloth: dict[str, Colour]


class Face(Schema):
    """The shape of a face's jaw and cheeks."""

    jaw: float  # 2 is an egg, and more is squarer
    taper: float  # toward the chin
    cheeks: float  # how far they stand out


class Eyes(Schema):
    """The outline of the eyes."""

    width: float  # half of it
    height: float  # against the width
    slant: float
    corners: float  # larger is more pointed


class Nose(Schema):
    """The shape of a nose."""

    bridge: float  # how far forward it is
    reach: float  # how far forward the tip is
    tip: float  # radius
    wings: float  # from the middle


class Tail(Schema):
    """A tube along a path, which makes a ponytail, a braid, a hair tie or a waxed moustache."""

    path: tuple[Quad, ...]  # place and radius
    strands: int = 1
    turns: float = 0
    rings: int = 7
    mirror: bool = False
    up: Triple = (1, 0, 0)  # any direction that the path never takes


class FacialHair(Schema):
    """A style of beard or moustache."""

    line: tuple[Pair, ...] = ((0, -0.3), (180, -0.3))  # azimuth, and the height below which a beard grows
    lowest: float = -1  # the height at which whiskers end
    thickness: float = 0
    density: float = 0
    moustache: float = 0  # its height
    tails: tuple[Tail, ...] = ()  # what stands clear of the face


class Glasses(Schema):
    """The shape of a pair of glasses."""

    lens: Pair  # half width and half height
    squareness: float
    wire: float  # radius


class Features(Schema):
    """The file features.toml: every choice of facial feature, by name."""

    format: Format = 1
    faces: dict[str, Face]
    eyes: dict[str, Eyes]
    brows: dict[str, float]
    noses: dict[str, Nose]
    lips: dict[str, float]
    facial_hair: dict[str, FacialHair]
    glasses: dict[str, Glasses]


class Locks(Schema):
    """A fan of locks of hair. A guide is a path over the scalp, with an azimuth, elevation and lift at each point."""

    guides: tuple[tuple[Triple, ...], ...]
    count: int = 0  # by default, one for each guide
    width: float = 0.034  # half of it
    thickness: float = 0.013
    taper: tuple[float, ...] = (0.45, 0.95, 1, 0.72, 0.03)  # from root to tip
    hanging: bool = False  # Below zero elevation it falls straight, and leaves the scalp.
    ragged: float = 0  # how far the tips' elevations vary
    rings: int = 11
    mirror: bool = False


class Curls(Schema):
    """Round curls of hair, spread over the scalp or over a ball."""

    count: int  # over a whole sphere
    size: float
    ball: Quad | None = None  # centre and radius; by default they cover the cap
    mirror: bool = False


class Swing(Schema):
    """How a loose part moves. `SpringJoint`, in springs.py, describes the keys."""

    stiffness: float = 0.2
    gravity: float = 0
    drag: float = 0.1
    air: float = 0.25
    widest: float = 45
    radius: float = 0.025  # how far its chains keep from the body


class Chain(Schema):
    """A line of spring joints, from where hair or cloth leaves the head to its tip."""

    path: tuple[Triple, ...]
    mirror: bool = False


class HairStyle(Schema):
    """One hair style or head covering: a cap over the scalp, and the locks, tails and curls on it."""

    hairline: str = "natural"
    bald_line: str | None = None  # a second hairline, above which nothing grows
    cap: float = 0  # thickness
    crown: float = 0  # how much thicker the cap is on top
    stubble_line: str | None = None  # where the hair would reach if the sides were not shaved
    stubble: float = 1  # how dark the scalp is where no cap covers it
    gloss: float = 1
    ears: bool = True
    cloth: bool = False
    hijab: bool = False
    locks: tuple[Locks, ...] = ()
    tails: tuple[Tail, ...] = ()
    ties: tuple[Tail, ...] = ()
    curls: tuple[Curls, ...] = ()
    chains: tuple[Chain, ...] = ()  # They swing its hanging locks, tails and ties, or a hijab's drape.
    swing: Swing = Swing()


class HairStyles(Schema):
    """The file hair.toml: every hairline and hair style, by name."""

    format: Format = 1
    hairlines: dict[str, tuple[Pair, ...]]  # azimuth and elevation
    styles: dict[str, HairStyle]


class Dyed(Schema):
    """A piece of clothing that takes one of the look's colours, made lighter or darker by `tone`."""

    colour: str = "top"  # one of the look's colours without its "_colour", "legs", or any colour of cloth
    tone: float = 1


class Panel(Dyed):
    """A raised piece on a garment, such as a pocket. Its outline is convex, or is one point with a radius."""

    outline: tuple[Pair, ...]
    radius: float = 0
    view: Literal["front", "back", "side", "above"] = "front"
    lift: float = 0.003
    rounded: bool = False
    mirror: bool = False
    count: int = 1
    step: Pair = (0, 0)  # from one copy to the next
    patterned: bool = False
    glossy: bool = False
    fine: bool = False  # left out at light detail


class Band(Dyed):
    """The strip that edges a garment at its hem, cuff or neck."""

    height: float
    gather: float = 0  # how much tighter it is than the garment
    ribbed: bool = False
    patterned: bool = False


class Collar(Dyed):
    """The shape of a top's collar."""

    length: float
    spread: float  # radians from the middle to each point
    rounding: float = 0
    fall: float = 0.008  # how far below the neckline it ends at the back
    reach: float = 1.7  # radians from the middle at which it has narrowed to that


class Drape(Dyed):
    """Cloth that hangs from the waist part of the way round the legs: a coat's skirts or an apron."""

    spans: tuple[Pair, ...]  # from the hem up: a height, and how far the cloth reaches each way from its middle
    behind: bool = False  # whether its middle is at the back
    panels: tuple[Panel, ...] = ()


class Top(Schema):
    """A garment for the upper body."""

    hem: float
    sleeve: float  # from the shoulder
    hem_band: Band
    cuff: Band
    neck_band: Band
    sleeve_colour: str = "top"
    scoop: float = 0.32  # the neckline's slope
    folds: float = 1
    collar: Collar | None = None
    hood: bool = False
    ruff: Dyed | None = None
    waist: float = 0  # the share by which it is drawn in
    bust: float = 0  # how far it stands out
    puff: float = 0  # the radius of the sleeve's head, if that is gathered
    drape: Drape | None = None
    panels: tuple[Panel, ...] = ()


class Overwear(Schema):
    """A garment that is worn over any top, such as an apron. Its panels are cut from that top."""

    usual_colour: str
    over_sleeves: bool = False
    drape: Drape | None = None
    panels: tuple[Panel, ...] = ()


class Bottom(Schema):
    """Trousers, shorts or a skirt."""

    hem: float
    radii: tuple[Pair, ...]  # height and a leg's radius, or for a skirt its flare
    cuff: Band
    skirt: bool = False
    swing: Swing = Swing()  # a skirt's
    depth_flare: float = 0.3  # A skirt flares by this share as much to the front and back as to the sides.
    shared: float = 0.09  # how far from its middle a skirt follows both legs
    pleats: float = 0  # their depth
    creased: bool = False
    fade: float = 0
    folds: float = 1
    panels: tuple[Panel, ...] = ()

    @property
    def is_floor_length(self) -> bool:
        """Whether it is a skirt that hides the legs."""
        return self.skirt and self.hem < _FLOOR_LENGTH


class Shoe(Schema):
    """A style of shoe."""

    levels: tuple[Quad, ...]  # from the top of the sole: height, heel, toe and half width
    upper: Dyed = Dyed(colour="shoes")
    sole: Dyed
    gloss: float = 0
    panels: tuple[Panel, ...] = ()


class HatPart(Dyed):
    """A crown, band or brim: an outline that is turned about the hat's axis."""

    colour: str = "hat"
    outline: tuple[Triple, ...]  # radius, height and how far forward its centre is; from below and inside, outward
    curl: float = 0  # how far the sides rise, for each metre that they stand out from the head
    flutes: int = 0  # waves round it
    fluting: Pair = (0, 0)  # how far they move its last ring outward and upward
    glossy: bool = False


class Hat(Schema):
    """A hat. Its parts are measured from the middle of its opening."""

    usual_colour: str
    seat: Pair  # how far above the head's centre that is, and how far forward
    tilt: float  # backward
    opening: float  # the radius that hair is gathered into
    flat: Literal["cap", "brimmed", "tall"] = "cap"  # its shape in a flat portrait
    parts: tuple[HatPart, ...]


class Hats(Schema):
    """The file hats.toml: every hat, by name."""

    format: Format = 1
    hats: dict[str, Hat]


class Clothes(Schema):
    """The files of clothes, each of which may hold any of these, by name."""

    format: Format = 1
    tops: dict[str, Top] = Field(default_factory=dict)
    bottoms: dict[str, Bottom] = Field(default_factory=dict)
    shoes: dict[str, Shoe] = Field(default_factory=dict)
    overwear: dict[str, Overwear] = Field(default_factory=dict)


@cache
def colours() -> Colours:
    return load_toml(WARDROBE / "colours.toml", Colours)


@cache
def features() -> Features:
    return load_toml(WARDROBE / "features.toml", Features)


@cache
def hair_styles() -> HairStyles:
    return load_toml(WARDROBE / "hair.toml", HairStyles)


@cache
def clothes() -> Clothes:
    files = [load_toml(WARDROBE / name, Clothes) for name in _CLOTHES_FILES]
    kinds = Clothes.model_fields.keys() - {"format"}
    merged = {kind: {name: each for file in files for name, each in getattr(file, kind).items()} for kind in kinds}
    return files[0].model_copy(update=merged)


@cache
def hats() -> dict[str, Hat]:
    return load_toml(WARDROBE / "hats.toml", Hats).hats


def choices() -> dict[str, tuple[str, ...]]:
    """The names that each key of a look may take, besides its age, build and colours."""
    return {
        "face": tuple(features().faces),
        "eyes": tuple(features().eyes),
        "brows": tuple(features().brows),
        "nose": tuple(features().noses),
        "lips": tuple(features().lips),
        "hair": tuple(hair_styles().styles),
        "facial_hair": tuple(features().facial_hair),
        "glasses": ("none", *features().glasses),
        "top": tuple(clothes().tops),
        "pattern": PATTERNS,
        "bottom": tuple(clothes().bottoms),
        "shoes": tuple(clothes().shoes),
        "overwear": ("none", *clothes().overwear),
        "hat": ("none", *hats()),
    }
