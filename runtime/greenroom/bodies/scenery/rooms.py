"""The four walls of an interior, each one prop with all that hangs on it, so that it is hidden as a whole."""

from greenroom.content.scenes.sets import Part, Room

_HEIGHT, _THICKNESS = 4.4, 0.16
_SKIRTING = 0.14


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
        props[f"{side} wall"] = (*_wall(room, length), *fittings)
        # The audience usually looks in through the front wall, whose shade would then have no cause.
        placed.append(Part(prop=f"{side} wall", at=(x, 0, z), turn=turn, shadow=side != "front"))
    return props, placed


def _wall(room: Room, length: float) -> list[Part]:
    def band(low: float, high: float, proud: float, colour: str) -> Part:
        size = length, high - low, proud
        return Part(at=(0, (low + high) / 2, proud / 2), size=size, colour=colour, round=0, shadow=False)

    size = length + 2 * _THICKNESS, _HEIGHT, _THICKNESS
    parts = [
        Part(at=(0, _HEIGHT / 2, -_THICKNESS / 2), size=size, colour=room.colour, round=0, blocks_key=False),
        band(0, _SKIRTING, 0.045, room.trim),
        band(3.3, 3.38, 0.05, room.trim),
    ]
    if room.dado is not None:
        parts += [band(_SKIRTING, room.dado_height, 0.02, room.dado)]
        parts += [band(room.dado_height, room.dado_height + 0.06, 0.05, room.trim)]
    return parts
