"""The four walls of an interior, each one prop with all that hangs on it, so that it is hidden as a whole."""

from functools import partial

from greenroom.content.scenes.sets import DOORWAY_WIDTH, PASSAGE_DEPTH, Part, Room

_HEIGHT, _THICKNESS = 4.4, 0.16
_SKIRTING, _RAIL, _DOORWAY_HEIGHT = 0.14, 3.3, 2.3


def walls(room: Room) -> tuple[dict[str, tuple[Part, ...]], list[Part]]:
    """The props, and the parts that place them."""
    depth, middle = room.front - room.back, (room.front + room.back) / 2
    sides = {
        "back": (room.width, 0, room.back, 0, room.on_back),
        "left": (depth, -room.width / 2, middle, 90, room.on_left),
        "right": (depth, room.width / 2, middle, -90, room.on_right),
        "front": (room.width, 0, room.front, 180, room.on_front),
    }
    props, placed = {}, []
    for side, (length, x, z, turn, fittings) in sides.items():
        has_doorway = side == "back" and room.doorway is not None
        props[f"{side} wall"] = (*(_wall_with_doorway(room) if has_doorway else _wall(room, length)), *fittings)
        # The audience usually looks in through the front wall, whose shade would then have no cause.
        placed.append(Part(prop=f"{side} wall", at=(x, 0, z), turn=turn, shadow=side != "front"))
    return props, placed


def _wall_with_doorway(room: Room) -> list[Part]:
    """With the passage that runs behind it, which is closed at both ends."""

    def stretch(left: float, right: float, z: float) -> list[Part]:
        parts = _wall(room, right - left - 2 * _THICKNESS)
        return [each.model_copy(update={"at": ((left + right) / 2, each.at[1], each.at[2] + z)}) for each in parts]

    def block(at: tuple[float, float, float], size: tuple[float, float, float]) -> Part:
        return Part(at=at, size=size, colour=room.colour, round=0, blocks_key=False)

    x, end, behind = room.doorway or 0.0, room.width / 2 + _THICKNESS, PASSAGE_DEPTH + _THICKNESS
    above = _HEIGHT - _DOORWAY_HEIGHT
    closed = block((end - _THICKNESS / 2, _HEIGHT / 2, -behind / 2 - _THICKNESS), (_THICKNESS, _HEIGHT, behind))
    return [
        *stretch(-end, x - DOORWAY_WIDTH / 2, 0),
        *stretch(x + DOORWAY_WIDTH / 2, end, 0),
        block((x, _HEIGHT - above / 2, -_THICKNESS / 2), (DOORWAY_WIDTH, above, _THICKNESS)),
        _band(DOORWAY_WIDTH + 2 * _THICKNESS, _RAIL, _RAIL + 0.08, 0.05, room.trim, x),
        *stretch(-end, end, -behind),
        closed.model_copy(update={"mirror": True}),
    ]


def _band(length: float, low: float, high: float, proud: float, colour: str, x: float = 0.0) -> Part:
    size = length, high - low, proud
    return Part(at=(x, (low + high) / 2, proud / 2), size=size, colour=colour, round=0, shadow=False)


def _wall(room: Room, length: float) -> list[Part]:
    band = partial(_band, length)
    size = length + 2 * _THICKNESS, _HEIGHT, _THICKNESS
    parts = [
        Part(at=(0, _HEIGHT / 2, -_THICKNESS / 2), size=size, colour=room.colour, round=0, blocks_key=False),
        band(0, _SKIRTING, 0.045, room.trim),
        band(_RAIL, _RAIL + 0.08, 0.05, room.trim),
    ]
    if room.dado is not None:
        parts += [band(_SKIRTING, room.dado_height, 0.02, room.dado)]
        parts += [band(room.dado_height, room.dado_height + 0.06, 0.05, room.trim)]
    return parts
