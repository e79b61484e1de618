"""Draws a frame's crowd, each person at the level of detail that their size in the picture calls for."""

import numpy as np
from panda3d.core import NodePath

from greenroom.base.arrays import Floats, Ints
from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.frames.crowd.colour_map import cells_of, colour_map_of, grid_for
from greenroom.stage.frames.crowd.colouring import dyes_of, tops_of
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.stage.frames.crowd.paving import horizon_over
from greenroom.stage.frames.frame import Frame
from greenroom.view.crowds.clip_baker import ClipBaker
from greenroom.view.crowds.flat_shapes import PEOPLE_ORDER, Ground, Sprites
from greenroom.view.crowds.levels import levels_of
from greenroom.view.crowds.meshes import Meshes
from greenroom.view.crowds.painted_figures import PaintedFigures, sprite_figures
from greenroom.view.crowds.stick_figures import StickFigures
from greenroom.view.crowds.stick_poses import StickPoses

_MAP_CELLS = 256


class CrowdView:
    """Draws a crowd as meshes, stick figures, sprites and a colour map, from the nearest people to the farthest."""

    def __init__(self, parent: NodePath, detail: Detail) -> None:
        self.root = parent.attach_new_node("crowd")
        self._detail: Detail = detail
        self._ground, self._sprites = Ground(self.root), Sprites(self.root)
        people = self.root.attach_new_node("people")
        people.set_bin("background", PEOPLE_ORDER)
        self._meshes, self._stick_figures, self._painted = Meshes(people), StickFigures(people), PaintedFigures(people)
        self.stick_poses = StickPoses()
        self._clip_baker = ClipBaker()

    @property
    def draw_calls(self) -> int:
        """For the last frame. Panda3D makes one for each mesh that is not hidden."""
        return sum(not node.is_hidden() for node in self.root.find_all_matches("**/+GeomNode"))

    def draw(self, frame: Frame, camera: Camera, size: Size, colouring: str, wait: bool) -> None:
        """With `wait` off, people are sprites until they can be posed, then stick figures until they have meshes."""
        crowd = frame.crowd
        if crowd is None:
            self.root.hide()
            return
        self.root.show()
        places = crowd.places()
        levels = levels_of(places, camera, size, self._detail)
        (whole, meshed, solid, _), who = levels.ends, levels.who
        dyes = dyes_of(crowd, colouring, who)
        posable = crowd if wait else self._clip_baker.posable(crowd, who[:solid])
        crowd, meshed, solid = (posable, meshed, solid) if posable else (crowd, 0, 0)
        near = np.flatnonzero(np.full(meshed, True) if wait else self._meshes.ready()[crowd.outfits.body[who[:meshed]]])
        self._meshes.draw(crowd, who[near], near >= whole, dyes[near], camera, size)

        middle, spots, scale = np.delete(np.arange(solid), near), places[:2].take(who, 1), crowd.motion.scale[who]
        sticks = self.stick_poses.figures(
            crowd, frame.time, who[middle], spots[:, middle], levels.pixels[middle], dyes[middle]
        )
        # Of the stick figures and of the sprites, the larger are drawn with triangles and the rest are painted.
        stick_split, sprite_split = int(np.searchsorted(middle, levels.painted_from)), max(levels.painted_from, solid)
        self._stick_figures.draw(sticks.of(slice(stick_split)))
        self._sprites.draw(spots[:, :sprite_split], scale[:sprite_split], dyes[:sprite_split], solid)
        sprites = sprite_figures(spots[:, sprite_split:], scale[sprite_split:], dyes[sprite_split:], camera)
        self._painted.draw(sticks.of(slice(stick_split, None)), sprites, camera, size)
        self._ground.draw(crowd, horizon_over(frame), _plan(crowd, places, levels.mapped, colouring))

    def close(self) -> None:
        self._clip_baker.close()


def _plan(crowd: CrowdFrame, places: Floats, mapped: Ints, colouring: str) -> Ints | None:
    if not len(mapped):
        return None
    grid = grid_for(crowd.area, _MAP_CELLS)
    cells = cells_of(places[:2].take(mapped, 1), crowd, grid)
    return colour_map_of(mapped, cells, tops_of(crowd, colouring, mapped), grid)
