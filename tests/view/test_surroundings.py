"""Furniture, the user's backdrop and subtitles."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from displays import changed_share
from greenroom.bodies.scenery.furniture import FREE_RIM, chair_for, chair_mesh, table_mesh
from greenroom.content.scenes.furniture import TABLE_HEIGHT
from greenroom.content.scenes.sets import Light
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import Speech
from greenroom.stage.performance import Performance
from greenroom.view.offscreen.renderer import Renderer

SIZE = (320, 180)


def frame_of(tmp_path, text):
    (tmp_path / "scene.toml").write_text(text)
    return Performance.load(tmp_path / "scene.toml").frame()


def test_a_chair_is_turned_with_its_owner_and_slides_back_as_they_stand():
    assert chair_for((1, 2), 90, 1).place == (1, 2)
    assert chair_for((1, 2), 90, 0).place == pytest.approx((0.5, 2))
    x, y, _ = chair_mesh(90, Light()).positions.T
    assert (x[y > 0.5] < -0.1).all(), "its back is behind the sitter"


@pytest.mark.parametrize("diners", [1, 2, 3, 4, 5, 12])
def test_the_table_is_laid_for_each_diner_and_its_rim_is_free_for_hands(tmp_path, diners):
    frame = frame_of(tmp_path, "table = true\n" + "".join(f"[cast.p{n}]\n" for n in range(diners)))
    marks = tuple(figure.place for figure in frame.figures)
    points = table_mesh(frame.table, marks, Light()).positions
    dishes = points[points[:, 1] > TABLE_HEIGHT + 1e-3][:, ::2]
    assert np.linalg.norm(dishes, axis=1).max() <= frame.table.radius - FREE_RIM + 0.005
    for mark in marks:
        assert np.linalg.norm(dishes + frame.table.centre - mark, axis=1).min() < 0.53


@pytest.mark.graphics
def test_furniture_comes_and_goes_with_the_frame(tmp_path):
    dining = frame_of(tmp_path, "table = true\n[cast.lisa]\n[cast.dave]\n")
    chairs = replace(dining, table=None)
    bare = replace(chairs, figures=tuple(replace(figure, chair=None) for figure in chairs.figures))
    camera = Camera((0, 1.5, 4), (0, 0.6, 0))
    with Renderer(SIZE, tags=False) as renderer:
        first, *others, again = (renderer.draw(frame, camera) for frame in (dining, chairs, bare, dining))
    assert changed_share(first, others[0]) > 0.02
    assert changed_share(*others) > 0.01
    assert first.tobytes() == again.tobytes()


@pytest.mark.graphics
def test_a_backdrop_covers_the_picture_upright_and_unstretched_and_follows_its_file(tmp_path, caplog):
    plain, path = frame_of(tmp_path, "[cast.lisa]\n"), tmp_path / "backdrop.png"
    frame = replace(plain, backdrop=str(path))
    bands = np.repeat(np.uint8([(0, 255, 0), (255, 0, 0), (0, 0, 255), (0, 255, 0)]), [20, 30, 30, 20], axis=0)
    Image.fromarray(np.tile(bands[:, None], (1, 100, 1))).save(path)
    with Renderer(SIZE, tags=False) as renderer:
        picture = renderer.draw(frame)
        assert (picture.getpixel((0, 3)), picture.getpixel((319, 176))) == ((255, 0, 0), (0, 0, 255))
        Image.new("RGB", (9, 5), "white").save(path)
        picture = renderer.draw(frame)
        assert picture.getpixel((0, 0)) == (255, 255, 255)
        assert min(picture.getpixel((x, 164))[0] for x in (142, 178)) < 250, "a contact shadow is beside the feet"
        path.unlink()
        assert renderer.draw(frame).tobytes() == renderer.draw(frame).tobytes() == renderer.draw(plain).tobytes()
    assert [str(path) in record.getMessage() for record in caplog.records] == [True]


@pytest.mark.graphics
def test_a_line_from_out_of_shot_is_a_subtitle(tmp_path):
    quiet = frame_of(tmp_path, "[cast.lisa]\nposition = [-2, 0]\n[cast.dave]\nposition = [2, 0]\n")
    speaking = replace(quiet, figures=(quiet.figures[0], replace(quiet.figures[1], speech=Speech("Over here!", 0, 2))))
    with Renderer(SIZE, "closeup:lisa", tags=False) as renderer:
        before, after = (np.asarray(renderer.draw(frame)) for frame in (quiet, speaking))
    assert changed_share(before[120:], after[120:]) > 0.05
    assert changed_share(before[:120], after[:120]) == 0
