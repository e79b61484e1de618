import numpy as np
import pytest

from displays import changed_share
from greenroom.bodies.scenery.cache import set_meshes
from greenroom.bodies.scenery.meshes import build_set
from greenroom.bodies.scenery.solids import copies, solids_of
from greenroom.content.errors import GreenroomError
from greenroom.content.schema import validate
from greenroom.content.sets import Part, Set, load_set, set_names
from greenroom.view.camera import Camera
from greenroom.view.engine import Engine
from greenroom.view.scenery import SetView, in_the_way


@pytest.mark.parametrize("name", set_names())
def test_no_prop_stands_in_the_acting_area(name):
    for piece in set_meshes(name).props:
        x, y, z = piece.positions.T
        assert not ((np.abs(x) < 3) & (z > -1.3) & (z < 3) & (y < 2.5)).any()
        assert ((piece.colours >= 0) & (piece.colours <= 1)).all()


@pytest.mark.parametrize("shape", ["box", "ball", "cylinder", "ring"])
def test_a_turned_and_mirrored_shape_faces_outward_and_lies_on_its_distance_field(shape):
    part = Part(shape=shape, at=(1, 1, 0), size=(1, 0.3, 1), round=0.1, turn=30, tilt=(20, 10), mirror=True)
    solids = [solid for placing in copies(part) for solid in solids_of(part, *placing, {})]
    assert [solid.centre[0] for solid in solids] == [1, -1]
    for solid in solids:
        surface = solid.surface()
        assert np.abs(solid.distance(surface.positions)).max() < 0.002
        assert (solid.distance(surface.positions + 0.02 * surface.normals) > 0.01).all()
        a, b, c = np.moveaxis(surface.positions[surface.triangles], 1, 0)
        assert (np.vecdot(np.cross(b - a, c - a), surface.normals[surface.triangles].sum(axis=1)) > -1e-9).all()


def test_a_prop_shades_the_floor_on_the_side_away_from_the_light():
    design = {
        "light": {"direction": [-0.7, 0.7, 0]},
        "floor": [{"size": [8, 8], "colour": "#c0c0c0"}],
        "scenery": [{"at": [0, 1, 0], "size": [1, 2, 1]}],
    }
    floor = build_set(validate(Set, design)).floor

    def brightness(x):
        return floor.colours[np.linalg.norm(floor.positions - (x, 0, 0), axis=1).argmin()].mean()

    assert brightness(1.7) < 0.85 * brightness(-1.7)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"props": {"tree": []}, "scenery": [{"prop": "tre"}]}, r"scenery\[0\].prop: .*did you mean 'tree'"),
        ({"props": {"tree": [{"prop": "tree"}]}}, "must be defined above its use"),
        ({"scenery": [{"size": [1, 0, 1]}]}, "greater than 0"),
    ],
)
def test_a_faulty_set_is_refused(design, message):
    with pytest.raises(GreenroomError, match=message):
        validate(Set, design)


def test_an_unknown_set_suggests_the_nearest():
    with pytest.raises(GreenroomError, match="did you mean 'schoolyard'"):
        load_set("school yard")


def test_the_cache_returns_the_same_meshes_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("GREENROOM_CACHE", str(tmp_path))
    built = set_meshes.__wrapped__("schoolyard")
    stored = set_meshes.__wrapped__("schoolyard")
    (file,) = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:999])
    for meshes in (stored, set_meshes.__wrapped__("schoolyard")):
        for ours, theirs in zip([built.floor, *built.props], [meshes.floor, *meshes.props], strict=True):
            assert np.array_equal(ours.colours[ours.triangles], theirs.colours[theirs.triangles])


def test_a_wall_is_hidden_only_from_behind_it():
    wall = np.array([[[-5, 0, -4], [5, 3, -3.8]]])
    assert not in_the_way(wall, Camera((0, 1.5, 6), (0, 1, 0)), [(0, 0)]).any()
    assert in_the_way(wall, Camera((0, 1.5, -6), (0, 1, 0)), [(0, 0)]).all()


@pytest.mark.parametrize("eye", [(0, 1.5, 6), (-6, 2, 3), (3, 6, -14)])
def test_a_resting_camera_sees_the_same_set_antialiased_and_a_moved_one_sees_it_anew(eye):
    def pictures(antialias, photograph):
        engine = Engine.offscreen((320, 180), antialias)
        view = SetView(engine, photograph)
        for camera in [Camera(eye, (0, 1, 0))] * 7 + [Camera((9, 2, 9), (0, 1, 0))]:
            engine.set_camera(camera)
            view.show("schoolyard", camera, [(0, 0)])
            yield engine.capture()
        engine.close()

    *_, smooth, _ = pictures(antialias=True, photograph=False)
    *_, rough, rough_moved = pictures(antialias=False, photograph=False)
    *_, resting, moved = pictures(antialias=False, photograph=True)
    assert changed_share(resting, smooth) < changed_share(rough, smooth)
    assert changed_share(moved, rough_moved) == 0
