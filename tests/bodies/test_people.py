from functools import cache

import numpy as np
import pytest

from greenroom.bodies.cache import load_figure
from greenroom.bodies.people.curves import turn, vectors
from greenroom.bodies.people.fields import polygonise
from greenroom.bodies.people.surfaces import clip, loft
from greenroom.bodies.shader_inputs import bind_pose, dual_quaternions
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import choices
from greenroom.motion.body.physique import HEAD_RADII, physique
from greenroom.motion.body.quaternions import IDENTITY, inverse, length, multiply, rotate
from greenroom.motion.body.rig import JOINT, JOINTS

OPTIONS = {"age": tuple(builds().ages), "build": tuple(builds().builds), **choices()}
# Between them, these wear everything in the wardrobe.
SAMPLER = [
    Look(**{key: names[index % len(names)] for key, names in OPTIONS.items()}, earrings=index % 2 == 0)
    for index in range(max(map(len, OPTIONS.values())))
]
BUSIEST = [
    Look(build="heavy", hair=hair, top="blazer", bottom="long_skirt", shoes="flats", glasses="round", earrings=True)
    for hair in ("braids", "afro")
]


def areas(points, triangles):
    a, b, c = points[triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


@cache
def in_t_pose(look, material):
    """Skinned as the vertex shader does it, at the reference size."""
    mesh, body = load_figure(look, "full")[material], physique(look.age, look.build, look.height)
    skin = dual_quaternions(*bind_pose(look), body.rest * body.scale, np.tile(IDENTITY, (len(JOINTS), 1)))
    blended = np.einsum("vi,vij->vj", mesh["weights"], skin[mesh["joints"].astype(int)])
    real, dual = np.split(blended / length(blended[:, :4])[:, None], 2, axis=1)
    return (rotate(real, mesh["position"][:, :3]) + 2 * multiply(dual, inverse(real))[:, :3]) / body.scale


@pytest.mark.parametrize(
    ("look", "detail"),
    [*((look, "light") for look in SAMPLER + BUSIEST), *((look, "full") for look in SAMPLER[::2] + BUSIEST)],
    ids=lambda each: each if isinstance(each, str) else f"{each.hair}-{each.top}-{each.bottom}",
)
def test_everything_in_the_wardrobe_makes_a_sound_mesh_within_budget(look, detail):
    figure = load_figure(look, detail)
    budget = {"full": 40_000, "light": 15_000}[detail] * (1 if look.hat == look.overwear == "none" else 1.2)
    assert sum(len(mesh["triangles"]) for mesh in figure.values()) <= budget
    for mesh in figure.values():
        assert all(np.isfinite(values).all() for values in mesh.values())
        assert np.allclose(mesh["weights"].sum(axis=1), 1, atol=1e-5)
        assert not np.isin(mesh["joints"][mesh["weights"] > 0], [JOINT["leftEye"], JOINT["rightEye"]]).any()
        # Back faces are culled, so a part that is inside out would vanish.
        sizes = areas(mesh["position"][:, :3], mesh["triangles"])
        agrees = np.vecdot(sizes, mesh["normal"][mesh["triangles"]].sum(axis=1)) > 0
        assert np.average(agrees, weights=length(sizes)) > (0.8 if mesh is figure.get("hair") else 0.93)
    assert figure["body"]["position"][:, 1].min() == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("build", builds().builds)
def test_clothes_keep_to_the_measurements_that_hands_are_placed_by(build):
    look = Look(build=build, top="sweater", hair="bald")
    body = physique(look.age, build)
    x, y, z = in_t_pose(look, "body").T
    trunk = (y > 0.84) & (y < 1.03)
    width, depth = (np.interp(y[trunk], body.torso[:, 0], body.torso[:, column]) for column in (1, 2))
    assert np.abs((np.hypot(x[trunk] / width, z[trunk] / depth) - 1) * depth).max() < 0.005

    shoulder = body.rest[JOINT["leftUpperArm"]]
    along, radius = x - shoulder[0], np.hypot(y - shoulder[1], z - shoulder[2])
    assert radius[(along > 0.1) & (along < 0.38) & (y > 1)].max() <= 0.0445 * body.limbs
    assert x.max() == pytest.approx(body.fingertips[:, 0].max(), abs=0.003)


@pytest.mark.parametrize("face", choices()["face"])
def test_every_face_keeps_close_to_the_heads_ellipsoid_and_has_a_jaw(face):
    look = Look(face=face, hair="bald")
    points = in_t_pose(look, "face") - physique(look.age, look.build).head_centre
    skull = points[points[:, 1] > 0]
    assert np.abs(length(skull / HEAD_RADII) - 1).max() < 0.1
    assert points[:, 1].max() == pytest.approx(0.152, abs=0.002)
    mesh = load_figure(look, "full")["face"]
    chin = np.argmax(points[:, 2] - 2 * points[:, 1])
    assert mesh["joints"][chin, 0] == JOINT["jaw"]


def test_a_sphere_is_meshed_closed_and_facing_out():
    ball = polygonise(lambda points: length(points) - 0.1, [-0.15] * 3, [0.15] * 3, 0.015)
    assert np.allclose(length(ball.points), 0.1, atol=1e-4)
    volume = np.vecdot(areas(ball.points, ball.triangles), ball.points[ball.triangles[:, 0]]).sum() / 3
    assert volume == pytest.approx(4 / 3 * np.pi * 0.1**3, rel=0.03)


def test_a_cut_loses_nothing_and_carries_the_paint_to_its_edge():
    pipe = loft(vectors(np.sin(turn(12)), np.linspace(0, 1, 4)[:, None], np.cos(turn(12))))
    pipe = pipe.having(colour=pipe.points)
    slant = pipe.points @ (0.2, 1, 0) - 0.5
    below, above = clip(pipe, slant), clip(pipe, -slant)
    whole, *halves = (length(areas(part.points, part.triangles)).sum() for part in (pipe, below, above))
    assert sum(halves) == pytest.approx(whole)
    assert (below.points @ (0.2, 1, 0)).max() == pytest.approx(0.5)
    assert np.allclose(below.layers["colour"], below.points)
