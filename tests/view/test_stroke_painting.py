"""The kernel that paints a crowd's small figures."""

import numpy as np
import pytest

from greenroom.content.appearance.crowd_wardrobe import DYES
from greenroom.view.crowds.stroke_painting import Picture, paint_figures
from greenroom.view.crowds.strokes import POINTS, SPRITE, SPRITE_POSE, STICK_FIGURE, StrokeFigures, Strokes

ROWS, COLUMNS, FOCAL, CENTRE = 60, 80, 200.0, (39.5, 29.5)
EYE = np.array([0.0, 1.0, 6.0])  # It looks along -z.
LIMBS = Strokes(*(each[:-1] for each in STICK_FIGURE[:4]), swell=1.0)


def painted(figures, strokes):
    paint, nearness = np.zeros((ROWS, COLUMNS), np.uint32), np.zeros((ROWS, COLUMNS), np.float32)
    paint_figures(figures, strokes, Picture(np.column_stack([np.eye(3), -EYE]), FOCAL, CENTRE, paint, nearness))
    return paint, nearness


def people(places, points):
    count = len(places)
    sizes = [np.linspace(low, high, count, dtype=np.float32) for low, high in ((1, 1.2), (0.9, 1.3), (0.4, 0.95))]
    dyes = np.arange(count * len(DYES), dtype=np.int32).reshape(count, -1) * 0x1000 + 0x800000
    return StrokeFigures(np.array(places, np.float32), np.array(points, np.float32), *sizes, dyes)


def plainly_painted(figures, strokes):
    """Tries every stroke at every pixel, and returns the dyes, the slopes and the nearness."""
    pixels = np.dstack(np.meshgrid(np.arange(COLUMNS), np.arange(ROWS))) - CENTRE
    dyes, slopes, nearest = np.zeros((ROWS, COLUMNS), int), np.zeros((ROWS, COLUMNS, 2)), np.zeros((ROWS, COLUMNS))
    for (x, z), points, size, girth, _, own in zip(*figures, strict=True):
        for ends, radii, paints, seam in zip(*strokes[:4], strict=True):
            seen = size * points[ends].astype(float) + (x, 0, z) - EYE
            depth = -seen[:, 2]
            metres = radii * size * girth * (1 + strokes.swell * depth[0] / FOCAL)
            start, end = seen[:, :2] * FOCAL / depth[:, None]
            along = np.clip((pixels - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
            radius = np.interp(along, (0, 1), metres * FOCAL / depth)
            slope = (pixels - start - along[..., None] * (end - start)) / radius[..., None]
            nearness = np.interp(along, (0, 1), 1 / (depth - 0.7 * metres))
            wins = (np.linalg.norm(slope, axis=2) < 1) & (nearness > nearest)
            dyes[wins] = np.where(along >= seam, own[paints[1]], own[paints[0]])[wins]
            slopes[wins], nearest[wins] = slope[wins], nearness[wins]
    return dyes, slopes, nearest


def test_strokes_are_painted_as_trying_every_pixel_would_paint_them():
    chance = np.random.default_rng(1)
    points = chance.uniform((-0.4, 0, -0.4), (0.4, 1.6, 0.4), (8, len(POINTS), 3))
    figures = people(chance.uniform((-2.5, -12), (2.5, 0), (8, 2)), points)
    (paint, nearness), (dyes, slopes, nearest) = painted(figures, LIMBS), plainly_painted(figures, LIMBS)
    assert 0.2 < (nearest > 0).mean() < 0.9
    np.testing.assert_allclose(nearness, nearest, rtol=1e-5)
    found = np.dstack([paint >> 24 & 15, paint >> 28]) / 7.5 - 1
    alike = (paint & 0xFFFFFF == dyes) & (np.abs(found - slopes).max(2) < 0.07)
    assert alike[nearest > 0].mean() > 0.99  # Strokes that meet at a joint can be equally near.


@pytest.mark.parametrize("facing", [1, -1])
def test_a_head_shows_a_face_with_eyes_from_the_front_and_hair_from_behind(facing):
    figures = people([(0, 0)], [SPRITE_POSE * (1, 1, facing)])
    skin, hair = figures.dyes[0, :2]
    colours = painted(figures, SPRITE)[0] & 0xFFFFFF
    assert ((colours == skin).sum() > (colours == hair).sum() > 0) == (facing == 1)
    assert ((colours > 0) & (colours < 0x400000)).any() == (facing == 1)


@pytest.mark.parametrize("place", [(0, 6), (0, 50), (40, 0), (-1e30, 0), (np.nan, 0), (0, np.nan)])
def test_nothing_is_painted_for_someone_out_of_view(place):
    assert not painted(people([place], [SPRITE_POSE]), SPRITE)[1].any()
