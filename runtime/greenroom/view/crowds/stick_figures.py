"""People at a middle distance, as a dozen rounded strokes of a few triangles each."""

import numpy as np
from panda3d.core import NodePath

from greenroom.content.appearance.crowd_wardrobe import DYES
from greenroom.view.crowds.data_texture import DEFINES, DataTexture, repeat
from greenroom.view.crowds.strokes import POINTS, STICK_FIGURE, StrokeFigures
from greenroom.view.gl.geoms import load_shader, mesh_node

_CORNERS_AT_AN_END = {"skull": 6, "hips": 4}  # by a stroke's start; limbs have three


class StickFigures:
    """Draws stick figures as instances of one mesh."""

    def __init__(self, parent: NodePath) -> None:
        self._node = _mesh()
        self._node.reparent_to(parent)
        self._records = DataTexture(self._node)

    def draw(self, figures: StrokeFigures) -> None:
        repeat(self._node, len(figures.size))
        rows = np.zeros((len(figures.size), len(POINTS) + 2, 4), np.float32)
        rows[:, :-2, :3], rows[:, -2] = figures.points * figures.size[:, None, None], figures.dyes[:, :4]
        rows[:, :-2, ::2] += figures.places[:, None]
        shoes = figures.dyes[:, DYES.index("shoes")]
        rows[:, -1] = np.column_stack([shoes, figures.hair_length, figures.size, figures.girth])
        self._records.write(rows)


def _mesh() -> NodePath:
    corners: list[tuple[float, ...]] = []
    limbs, paints, triangles = [], [], []
    for ends, radii, dyes, seam in zip(*STICK_FIGURE[:4], strict=True):
        start = POINTS[ends[0]]
        arc = np.linspace(0, np.pi, _CORNERS_AT_AN_END.get(start, 3))
        outline = [(tip, sign * np.sin(turn), sign * np.cos(turn)) for tip, sign in ((1, 1), (0, -1)) for turn in arc]
        triangles += [
            (len(corners), len(corners) + step, len(corners) + step + 1) for step in range(1, len(outline) - 1)
        ]
        corners += [(*corner, start == "skull") for corner in outline]
        limbs += [(*ends, *radii)] * len(outline)
        paints += [(*dyes, seam)] * len(outline)
    attributes = {"limb": np.array(limbs), "corner": np.array(corners), "paint": np.array(paints)}
    node = mesh_node(attributes, np.array(triangles), "stick figures")
    node.set_shader(
        load_shader("crowd_stick_figure.vert.glsl", "crowd_stick_figure.frag.glsl", (*DEFINES, f"POINTS {len(POINTS)}"))
    )
    node.set_two_sided(True)
    return node
