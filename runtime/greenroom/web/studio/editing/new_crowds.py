"""Where a crowd that is added to a scene stands."""

from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.sets import load_set
from greenroom.web.studio.messages import CrowdSpace, NewCrowd

_OUTDOORS: NewCrowd = {"count": 60, "area": [16, 10], "centre": [0, -6]}
_WALL_MARGIN = 0.4  # metres
_PEOPLE_PER_SQUARE_METRE = 0.25


def crowd_space(scene: Scene) -> CrowdSpace:
    room = None if scene.backdrop else load_set(scene.set).room
    if room is None:
        return {"start": _OUTDOORS, "walls": None}
    width, depth = (round(side - 2 * _WALL_MARGIN, 1) for side in (room.width, room.front - room.back))
    start: NewCrowd = {
        "count": round(width * depth * _PEOPLE_PER_SQUARE_METRE),
        "area": [width, depth],
        "centre": [0, round((room.front + room.back) / 2, 1)],
    }
    return {"start": start, "walls": [(-room.width / 2, room.width / 2), (room.back, room.front)]}
