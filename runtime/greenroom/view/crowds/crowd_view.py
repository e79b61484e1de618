"""Draws a frame's crowd, each person at the level of detail that their size in the picture calls for."""

import numpy as np
from panda3d.core import NodePath

from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.frames.crowd.colour_map import cells_of, colour_map_of, grid_for
from greenroom.stage.frames.crowd.colouring import TOP, dyes_of
from greenroom.stage.frames.crowd.paving import horizon_over
from greenroom.stage.frames.frame import Frame
from greenroom.view.crowds.clip_baker import ClipBaker
from greenroom.view.crowds.flat_shapes import Ground, Sprites
from greenroom.view.crowds.levels import levels_of
from greenroom.view.crowds.meshes import Meshes
from greenroom.view.crowds.stick_figures import StickFigures

_MAP_CELLS = 256


class CrowdView:
    """Draws a crowd as meshes, stick figures, sprites and a colour map, from the nearest people to the farthest."""

    def __init__(self, parent: NodePath, detail: Detail) -> None:
        self.root = parent.attach_new_node("crowd")
        self._detail: Detail = detail
        self._ground, self._sprites = Ground(self.root), Sprites(self.root)
        self._meshes, self.stick_figures = Meshes(self.root), StickFigures(self.root)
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
        self._meshes.draw(crowd, who[near], near >= whole, dyes[near])
        middle = np.delete(np.arange(solid), near)
        middle = middle[np.argsort(who[middle])]
        self.stick_figures.draw(
            crowd, frame.time, who[middle], places[:, who[middle]], levels.pixels[middle], dyes[middle]
        )
        self._sprites.draw(places[:, who], crowd.motion.scale[who], dyes, solid)

        plan = None
        if len(levels.mapped):
            grid = grid_for(crowd.area, _MAP_CELLS)
            cells = cells_of(places, crowd, grid)[levels.mapped]
            plan = colour_map_of(levels.mapped, cells, dyes_of(crowd, colouring)[levels.mapped, TOP], grid)
        self._ground.draw(crowd, horizon_over(frame), plan)

    def close(self) -> None:
        self._clip_baker.close()
