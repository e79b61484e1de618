"""People at a middle distance, as a dozen rounded strokes. The smaller they look, the less often they are posed."""

import numpy as np
from panda3d.core import NodePath

from greenroom.base.arrays import Floats, Ints
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.crowd_wardrobe import DYES, crowd_wardrobe
from greenroom.content.appearance.wardrobe import hair_styles
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import JOINT, SIDES
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.view.crowds.data_texture import DEFINES, DataTexture, repeat
from greenroom.view.gl.geoms import load_shader, mesh_node

_BONES = ("UpperLeg", "LowerLeg", "Foot", "Toes", "UpperArm", "LowerArm", "MiddleProximal")
_JOINTS = ("hips", "upperChest", *(side + bone for side in SIDES for bone in _BONES))
_ON_HEAD = {"skull": (0, 0.085, 0.012), "crown": (0, 0.11, 0.012), "nose": (0, 0.085, 0.12)}  # from its joint
_POINTS = (*_JOINTS, *_ON_HEAD)
# From, to, the radius and the dye at each end, and the share of the way at which the dyes meet.
_LIMBS = (
    ("UpperLeg", "LowerLeg", 0.078, 0.056, "bottom", "bottom", 0),
    ("LowerLeg", "Foot", 0.056, 0.046, "bottom", "bottom", 0),
    ("Foot", "Toes", 0.05, 0.046, "shoes", "shoes", 0),
    ("UpperArm", "LowerArm", 0.054, 0.044, "top", "top", 0),
    ("LowerArm", "MiddleProximal", 0.044, 0.036, "top", "skin", 0.72),
)
_STROKES = (
    *((side + start, side + end, *rest) for side in SIDES for start, end, *rest in _LIMBS),
    ("hips", "upperChest", 0.128, 0.135, "bottom", "top", 0.01),
    ("skull", "crown", 0.128, 0.136, "skin", "hair", 0),
)
_PIXELS, _SECONDS = (8, 16, 32), (0.2, 0.1, 0.0)  # how long a pose is kept, by the figure's height


class StickFigures:
    """Draws the people at a middle distance in a crowd as stick figures, and keeps their poses between frames."""

    def __init__(self, parent: NodePath) -> None:
        self._node = _strokes()
        self._node.reparent_to(parent)
        self._records = DataTexture(self._node)
        bodies = crowd_wardrobe().bodies
        styles = [hair_styles().styles[body.hair] for body in bodies]
        # (bodies,), whether cloth hides the hair
        self._covered = np.array([style.hijab or style.cloth for style in styles])
        self._hair_length = np.array([0.4 if style.ears else 0.95 for style in styles])  # (bodies,), 0..1
        self._girth = np.array([builds().builds[body.build].girth for body in bodies])  # (bodies,), a factor
        # The last frame's people: their numbers, their points in metres from their feet, and when they were posed.
        self._who, self._points, self._posed_at = np.zeros(0, int), np.zeros((0, len(_POINTS), 3)), np.zeros(0)
        self._outfits: object = None
        self.posed = 0  # for the last frame

    def draw(self, crowd: CrowdFrame, time: float, who: Ints, places: Floats, pixels: Floats, dyes: Ints) -> None:
        """`who` is in rising order."""
        repeat(self._node, len(who))
        feet = np.column_stack([places[0], np.zeros(len(who)), places[1]])[:, None]
        self._refresh(crowd, time, who, feet, np.interp(pixels, _PIXELS, _SECONDS))
        body, rows = crowd.outfits.body[who], np.zeros((len(who), len(_POINTS) + 2, 4), np.float32)
        rows[:, :-2, :3], rows[:, -2] = self._points + feet, dyes[:, :4]
        hair, headwear, shoes = (dyes[:, DYES.index(dye)] for dye in ("hair", "headwear", "shoes"))
        rows[:, -2, DYES.index("hair")] = np.where(self._covered[body], headwear, hair)
        rows[:, -1] = np.column_stack([shoes, self._hair_length[body], crowd.motion.scale[who], self._girth[body]])
        self._records.write(rows)

    def _refresh(self, crowd: CrowdFrame, time: float, who: Ints, feet: Floats, keeps: Floats) -> None:
        points, posed_at = np.zeros((len(who), len(_POINTS), 3)), np.full(len(who), -1.0)
        if crowd.outfits is self._outfits:
            _, now, before = np.intersect1d(who, self._who, assume_unique=True, return_indices=True)
            points[now], posed_at[now] = self._points[before], self._posed_at[before]
        # Each has a beat of their own, which spreads the work over the frames.
        beat, keeps = who * 0.618 % 1, np.maximum(keeps, 1e-6)
        stale = np.flatnonzero(np.floor(time / keeps + beat) != np.floor(posed_at / keeps + beat))
        if len(stale):
            posed, head = crowd.pose(who[stale]), [JOINT["head"]]
            offsets = np.array(list(_ON_HEAD.values())) * crowd.motion.scale[who[stale], None, None]
            on_head = posed.positions[:, head] + rotate(posed.rotations[:, head], offsets)
            points[stale] = np.hstack([posed.positions[:, [JOINT[name] for name in _JOINTS]], on_head]) - feet[stale]
            posed_at[stale] = time
        self._outfits, self._who, self._points, self._posed_at, self.posed = (
            crowd.outfits,
            who,
            points,
            posed_at,
            len(stale),
        )


def _strokes() -> NodePath:
    corners: list[tuple[float, ...]] = []
    limbs, paints, triangles = [], [], []
    for start, end, first_radius, second_radius, first_dye, second_dye, seam in _STROKES:
        is_head = start == "skull"
        arc = np.linspace(0, np.pi, 6 if is_head else 4 if start == "hips" else 3)
        outline = [(tip, sign * np.sin(turn), sign * np.cos(turn)) for tip, sign in ((1, 1), (0, -1)) for turn in arc]
        triangles += [
            (len(corners), len(corners) + step, len(corners) + step + 1) for step in range(1, len(outline) - 1)
        ]
        corners += [(*corner, is_head) for corner in outline]
        limbs += [(_POINTS.index(start), _POINTS.index(end), first_radius, second_radius)] * len(outline)
        paints += [(DYES.index(first_dye), DYES.index(second_dye), seam)] * len(outline)
    attributes = {"limb": np.array(limbs), "corner": np.array(corners), "paint": np.array(paints)}
    node = mesh_node(attributes, np.array(triangles), "stick figures")
    node.set_shader(
        load_shader(
            "crowd_stick_figure.vert.glsl", "crowd_stick_figure.frag.glsl", (*DEFINES, f"POINTS {len(_POINTS)}")
        )
    )
    node.set_two_sided(True)
    return node
