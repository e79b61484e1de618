"""Where the chairs and the table stand in each frame."""

from dataclasses import dataclass

from greenroom.bodies.scenery.furniture import Chair, Place, chair_for
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.places import Obstacle
from greenroom.motion.body.rig import JOINT
from greenroom.stage.cameras.stature import lowered
from greenroom.stage.frames.frame import Frame

TABLE_SHADE = 1.25  # the radius of the table's shadow, as a share of its own


@dataclass(frozen=True, slots=True)
class Furniture:
    """The chairs, the table and the obstacles of one frame."""

    chairs: dict[str, Chair]  # by their owners' names
    table: Table | None
    diners: tuple[Place, ...]
    obstacles: tuple[Obstacle, ...]


class FurniturePlacer:
    """Give it consecutive frames."""

    def __init__(self) -> None:
        self._seats: dict[str, tuple[Place, float, float]] = {}  # by name: mark, facing and how far seated

    def furnish(self, frame: Frame) -> Furniture:
        """A leaver's mark is off stage, so their chair stays where it was until they have gone."""
        before, self._seats = self._seats, {}
        for figure, hips in zip(frame.figures, frame.pose.positions[:, JOINT["hips"], 1].tolist(), strict=True):
            if figure.leaving and figure.name in before:
                mark, facing, seated = before[figure.name]
                self._seats[figure.name] = mark, facing, min(seated, lowered(figure.look, hips))
            elif figure.chair:
                self._seats[figure.name] = figure.chair.mark, figure.chair.facing, figure.chair.taken
        chairs = {name: chair_for(*seat) for name, seat in self._seats.items()}
        diners = tuple(figure.chair.mark for figure in frame.figures if figure.chair)
        return Furniture(chairs, frame.table, diners, frame.obstacles)
