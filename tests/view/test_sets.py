import numpy as np
import pytest

from displays import changed_share
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.bodies.scenery.cache import set_meshes
from greenroom.bodies.scenery.meshes import build_set
from greenroom.bodies.scenery.solids import copies, solids_of
from greenroom.content.scenes.sets import Part, Set, load_set, set_names
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.sightlines import hidden_props, in_the_way
from greenroom.view.gl.engine import Engine
from greenroom.view.gl.geoms import load_shader, mesh_node
from greenroom.view.scene.set_view import SetView


@pytest.mark.parametrize("name", [name for name in set_names() if not load_set(name).stand_at])
def test_no_prop_stands_in_the_acting_area_or_on_the_way_to_the_wings(name):
    for piece in set_meshes(name).props:
        x, y, z = piece.positions.T
        assert not ((np.abs(x) < 3) & (z > -1.3) & (z < 3) & (y < 2.5)).any()
        assert not ((np.abs(x) < 4.9) & (np.abs(z + 1) < 0.4) & (y < 2.2)).any()
        assert ((piece.colours >= 0) & (piece.colours <= 1)).all()


@pytest.mark.graphics
@pytest.mark.parametrize("name", [name for name in set_names() if load_set(name).room])
def test_no_wall_hides_the_cast_from_any_side(name):
    engine = Engine.offscreen((64, 36), antialias=False)
    view = SetView(engine)
    marker = mesh_node(
        {
            "position": np.array([[-1, 1, -1], [0, 1, 1], [1, 1, -1]]) * (0.6, 1, 0.6),
            "colour": np.tile([1, 0, 1], (3, 1)),
        },
        np.array([[0, 1, 2]]),
    )
    marker.set_shader(load_shader("set.vert.glsl", "set.frag.glsl"))
    marker.reparent_to(engine.root)
    for yaw in np.radians(range(0, 360, 45)):
        camera = Camera((9 * np.sin(yaw), 4, 9 * np.cos(yaw)), (0, 1, 0), 10)
        engine.set_camera(camera)
        view.show(name, camera, [(0, 0)])
        assert engine.capture().getpixel((32, 18)) == (255, 0, 255)
    engine.close()


def test_a_lamp_brightens_the_floor_near_it():
    lamp = {"shape": "ball", "at": [2, 0.6, 0], "size": [0.1, 0.1, 0.1], "colour": "#ffffff", "shine": 2}
    floor = build_set(validate(Set, {"floor": [{"size": [8, 8], "colour": "#808080"}], "scenery": [lamp]})).floor
    near, far = (floor.colours[np.linalg.norm(floor.positions - (x, 0, 0), axis=1).argmin()].mean() for x in (2, -2))
    assert near > 1.05 * far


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
        ({"room": {"colour": "#ffffff", "on_left": [{"prop": "dor"}]}}, r"room.on_left\[0\].prop: .*'door'"),
        ({"scenery": [{"size": [1, 0, 1]}]}, "greater than 0"),
    ],
)
def test_a_faulty_set_is_refused(design, message):
    with pytest.raises(GreenroomError, match=message):
        validate(Set, design)


def test_an_unknown_set_suggests_the_nearest():
    with pytest.raises(GreenroomError, match="did you mean 'schoolyard'"):
        load_set("school yard")


@pytest.mark.slow
def test_the_cache_returns_the_same_meshes_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("GREENROOM_CACHE", str(tmp_path))
    built = set_meshes.__wrapped__("schoolyard")
    stored = set_meshes.__wrapped__("schoolyard")
    (file,) = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:999])
    for meshes in (stored, set_meshes.__wrapped__("schoolyard")):
        for ours, theirs in zip([built.floor, *built.props], [meshes.floor, *meshes.props], strict=True):
            assert np.array_equal(ours.colours[ours.triangles], theirs.colours[theirs.triangles])


@pytest.mark.slow
def test_a_furnished_room_keeps_its_sofa_and_back_wall_when_someone_stands_between_them():
    bounds = np.array([(each.positions.min(0), each.positions.max(0)) for each in set_meshes("drawing_room").props])
    inside, outside, marks = Camera((3, 1.2, 0), (0, 1, -2.8)), Camera((0, 1.5, 8), (0, 1, 0)), [(-0.5, -2.8)]
    assert not hidden_props("drawing_room", bounds, inside, marks).any()
    (front_wall,) = bounds[hidden_props("drawing_room", bounds, outside, marks)]
    assert front_wall[0, 2] > 3


def test_a_wall_is_hidden_only_from_behind_it():
    wall = np.array([[[-5, 0, -4], [5, 3, -3.8]]])
    assert not in_the_way(wall, Camera((0, 1.5, 6), (0, 1, 0)), [(0, 0)]).any()
    assert in_the_way(wall, Camera((0, 1.5, -6), (0, 1, 0)), [(0, 0)]).all()


@pytest.mark.graphics
@pytest.mark.parametrize("eye", [(0, 1.5, 6), (-6, 2, 3), (3, 6, -14)])
def test_a_resting_camera_sees_the_same_set_antialiased_and_a_moved_one_sees_it_anew(eye):
    def pictures(antialias, cache_backdrop):
        engine = Engine.offscreen((320, 180), antialias)
        view = SetView(engine, cache_backdrop)
        for camera in [Camera(eye, (0, 1, 0))] * 7 + [Camera((9, 2, 9), (0, 1, 0))]:
            engine.set_camera(camera)
            view.show("schoolyard", camera, [(0, 0)])
            yield engine.capture()
        engine.close()

    *_, smooth, _ = pictures(antialias=True, cache_backdrop=False)
    *_, rough, rough_moved = pictures(antialias=False, cache_backdrop=False)
    *_, resting, moved = pictures(antialias=False, cache_backdrop=True)
    assert changed_share(resting, smooth) < changed_share(rough, smooth)
    assert changed_share(moved, rough_moved) == 0
