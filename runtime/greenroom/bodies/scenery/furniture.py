"""The chairs under a seated cast, the table between them and a scene's obstacles, lit to match the set."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import atan2, cos, degrees, hypot, radians, sin

from greenroom.bodies.scenery.meshes import Piece, build_set
from greenroom.content.scenes.furniture import CHAIR_PULLED_BACK, SEAT_HEIGHT, TABLE_GAP, TABLE_HEIGHT, Table
from greenroom.content.scenes.places import OBSTACLE_HEIGHT
from greenroom.content.scenes.sets import Light, Part, Set

Place = tuple[float, float]  # x and z

CHAIR_SHADE = 0.42  # the radius of a chair's shadow, in metres
FREE_RIM = 0.2  # metres of the table's edge that are left to the diners' hands

_TURN_STEP = 3  # degrees; chairs that face so nearly alike share a mesh
_SETTING_DEPTH, _SETTING_WIDTH = 0.23, 0.38
_CLOTH, _MAT, _TRIM, _WOOD = "#f4ecdd", "#d5dfd6", "#c9826f", "#96704f"
_BLOCK, _PLINTH = "#c4b7a3", "#6f675d"
_PLINTH_HEIGHT = 0.05
_DROP = 0.085  # of the cloth, which ends above the diners' knees
_MEALS = ("pasta", "salad", "soup")


@dataclass(frozen=True, slots=True)
class Chair:
    """Where one chair stands, and which way it faces."""

    place: Place
    facing: int  # degrees about Y


def chair_for(mark: Place, facing: float, seated: float) -> Chair:
    """It slides back as its owner stands up."""
    back = CHAIR_PULLED_BACK * (1 - seated * seated * (3 - 2 * seated))
    place = mark[0] - back * sin(radians(facing)), mark[1] - back * cos(radians(facing))
    return Chair(place, round(facing / _TURN_STEP) * _TURN_STEP % 360)


@lru_cache(maxsize=128)
def chair_mesh(facing: int, light: Light) -> Piece:
    """At the origin, to be moved to its `Chair.place`."""
    return _mesh([Part(prop="chair", at=(0, SEAT_HEIGHT, 0), turn=facing, colour=_TRIM)], light)


@lru_cache(maxsize=4)
def table_mesh(table: Table, marks: tuple[Place, ...], light: Light) -> Piece:
    """At the origin, to be moved to the table's centre. It is laid for each of the marks that is at its edge."""
    offsets = [(x - table.centre[0], z - table.centre[1]) for x, z in marks]
    angles = sorted(atan2(x, -z) for x, z in offsets if hypot(x, z) < table.radius + 2 * TABLE_GAP)
    return _mesh([*_table(table.radius), *_meal(table.radius, angles)], light)


@lru_cache(maxsize=128)
def obstacle_mesh(size: tuple[float, float], light: Light) -> Piece:
    """At the origin. A dark plinth stands in for its shadow, which a disc could not."""
    (width, depth), height = size, OBSTACLE_HEIGHT - _PLINTH_HEIGHT
    block = Part(at=(0, _PLINTH_HEIGHT + height / 2, 0), size=(width, height, depth), colour=_BLOCK)
    plinth = Part(at=(0, _PLINTH_HEIGHT, 0), size=(width * 0.98, 2 * _PLINTH_HEIGHT, depth * 0.98), colour=_PLINTH)
    return _mesh([block, plinth], light)


def _table(radius: float) -> list[Part]:
    def disc(width: float, low: float, high: float, colour: str, taper: float = 1.0) -> Part:
        at, size = (0, (low + high) / 2, 0), (width, high - low, width)
        return Part(shape="cylinder", at=at, size=size, colour=colour, round=0.014, taper=(taper, taper))

    hem = TABLE_HEIGHT - _DROP
    return [
        disc(2 * radius, hem, TABLE_HEIGHT, _CLOTH),
        disc(2 * radius + 0.014, hem - 0.004, hem + 0.026, _TRIM),
        disc(0.1 + 0.14 * radius, 0.05, hem, _WOOD, taper=0.7),
        disc(0.25 + 0.4 * radius, 0, 0.07, _WOOD, taper=0.6),
    ]


def _meal(radius: float, angles: list[float]) -> list[Part]:
    def laid(prop: str, angle: float, out: float, scale: float = 1.0) -> Part:
        at = out * sin(angle), TABLE_HEIGHT, -out * cos(angle)
        return Part(prop=prop, at=at, turn=-degrees(angle), scale=scale, shadow=False)

    out = radius - FREE_RIM - _SETTING_DEPTH / 2 - 0.03
    apart = min((2 * sin((b - a) / 2) * out for a, b in pairwise(angles)), default=1.0)
    setting = "place_setting" if apart >= _SETTING_WIDTH else "plate"
    scale = min(max(apart / _SETTING_DEPTH, 0.5), 1.0)
    parts = []
    for number, angle in enumerate(angles):
        parts += [laid(setting, angle, out, scale), laid(_MEALS[number % len(_MEALS)], angle, out, scale)]
    # What is shared is low, so that it hides nobody, and on the side where nobody sits.
    shared = [("bread_basket", 180, out + 0.03, 1.0)]
    if radius > 0.65:
        shared = [("bread_basket", 130, out, 1.0), ("posy", 180, 0.9 * out, 1.0), ("fruit_bowl", 230, out, 1.0)]
    if radius > 1:
        shared = [("bread_basket", 108, 0.8 * out, 1.2), ("fruit_bowl", 252, 0.8 * out, 1.1), ("posy", 180, 0.2, 1.2)]
        shared += [(prop, 158, 0.8 * out, 1.3) for prop in ("plate", "salad")]
        shared += [(prop, 202, 0.8 * out, 1.3) for prop in ("plate", "pasta")]
        mat = (1.2 * out, 0.004, 1.2 * out)
        parts.append(Part(shape="cylinder", at=(0, TABLE_HEIGHT, 0), size=mat, round=0, colour=_MAT, shadow=False))
    return parts + [laid(prop, radians(angle), distance, size) for prop, angle, distance, size in shared]


def _mesh(parts: list[Part], light: Light) -> Piece:
    return build_set(Set(light=light, props={"whole": tuple(parts)}, scenery=(Part(prop="whole"),))).props[0]
