from functools import partial

import numpy as np
import pytest

from displays import changed_share
from greenroom.base.errors import GreenroomError
from greenroom.bodies.cache import prepare
from greenroom.bodies.shading import shader_source
from greenroom.content.animation.faces import FACE_CHANNELS, Expression, faces
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.physique import physique
from greenroom.motion.body.quaternions import IDENTITY, Y, about, rotate
from greenroom.motion.body.rig import JOINTS, Pose
from greenroom.stage.cameras.camera import Camera
from greenroom.view.gl import geoms
from greenroom.view.gl.engine import Engine
from greenroom.view.scene.figures import Figures
from needs import lacking

PORTRAIT = Camera((0, 1.39, 2), (0, 1.39, 0), 9)
FULL_LENGTH = Camera((0, 1, 6), (0, 0.85, 0), 20)
RESTING = Expression()


@pytest.fixture
def engine():
    try:
        engine = Engine.offscreen((160, 160), antialias=False)
    except GreenroomError:
        lacking("OpenGL 3.2")
    engine.set_camera(PORTRAIT)
    yield engine
    engine.close()


def draw(engine, figures, looks, face=RESTING, turned=IDENTITY, signs=1):
    bodies = [physique(look.age, look.build, look.height) for look in looks]
    positions = np.array([rotate(turned, body.rest * body.scale) for body in bodies]).reshape(-1, len(JOINTS), 3)
    positions[..., 0] += 0.5 * np.arange(len(looks))[:, None]
    pose = Pose(("someone",) * len(looks), JOINTS, positions, np.tile(turned, (len(looks), len(JOINTS), 1)) * signs)
    figures.update(looks, pose, np.tile(list(face.model_dump().values()), (len(looks), 1)))
    return engine.capture()


@pytest.mark.graphics
@pytest.mark.parametrize("skin", ["porcelain", "deep"])
def test_every_channel_and_emotion_shows_on_the_face(engine, skin):
    show = partial(draw, engine, Figures(engine.root, "light"), [Look(skin=skin)])
    resting = show()
    assert [name for name in FACE_CHANNELS if changed_share(resting, show(Expression(**{name: 1}))) < 0.001] == []
    assert [label for label, face in faces().emotions.items() if changed_share(resting, show(face)) < 0.02] == []


@pytest.mark.graphics
def test_hidden_faces_give_nothing_away(engine):
    figures = Figures(engine.root, "light")
    figures.hide_faces = True
    show = partial(draw, engine, figures, [Look(facial_hair="beard")])
    blank = show()
    assert all(changed_share(blank, show(face)) == 0 for face in faces().emotions.values())


@pytest.mark.graphics
def test_a_figure_turns_with_its_pose_whatever_the_quaternions_signs(engine):
    engine.set_camera(FULL_LENGTH)
    show = partial(draw, engine, Figures(engine.root, "light"), [Look()])
    sideways = show(turned=about(Y, 1.5))
    assert changed_share(show(), sideways) > 0.03
    signs = np.random.default_rng(1).choice([-1, 1], (len(JOINTS), 1))
    assert changed_share(sideways, show(turned=about(Y, 1.5), signs=signs)) == 0


@pytest.mark.graphics
def test_figures_come_and_go_with_the_cast(engine):
    engine.set_camera(FULL_LENGTH)
    show = partial(draw, engine, Figures(engine.root, "light"))
    empty, alone = show([]), show([Look()])
    assert changed_share(empty, alone) > 0.05
    assert changed_share(alone, show([Look(), Look()])) > 0.05
    assert changed_share(alone, show([Look(skin="deep")])) > 0.005
    assert changed_share(alone, show([Look()])) == changed_share(empty, show([])) == 0


@pytest.mark.graphics
def test_without_waiting_a_figure_appears_once_it_is_prepared(engine):
    show = partial(draw, engine, Figures(engine.root, "light", wait=False))
    newcomer = [Look(top_colour="#123457")]
    empty = show([])
    assert changed_share(empty, show(newcomer)) == 0
    prepare(newcomer, "light")
    assert changed_share(empty, show(newcomer)) > 0.3


@pytest.mark.graphics
def test_the_same_shaders_draw_the_same_picture_as_glsl_es(engine, monkeypatch):
    if not engine.output.get_gsg().has_extension("GL_ARB_ES3_compatibility"):
        lacking("a driver that compiles GLSL ES 3.00")
    figures = Figures(engine.root, "light")
    desktop = draw(engine, figures, [Look()], faces().emotions["joy"])
    draw(engine, figures, [])
    monkeypatch.setattr(geoms, "_shaders", {})
    monkeypatch.setattr(geoms, "shader_source", partial(shader_source, dialect="300 es"))
    assert changed_share(desktop, draw(engine, figures, [Look()], faces().emotions["joy"])) < 0.001
