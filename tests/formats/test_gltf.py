"""The glTF reader gives the values that a file's data implies."""

from types import SimpleNamespace

import DracoPy
import numpy as np
import pytest

from box_avatars import Model
from greenroom.formats.gltf import meshopt
from greenroom.formats.gltf.meshes import Geometry
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.matrices import compose
from greenroom.motion.body import quaternions as q
from outside_data import data_file


def sample(name):
    gltf = Gltf(data_file("avatars", "khronos", name))
    return gltf, Geometry(gltf, gltf.document.meshes[0].primitives[0])


def test_simple_sparse_accessor_raises_three_vertices():
    positions = sample("SimpleSparseAccessor.gltf")[1].positions
    assert positions[:, 0].tolist() == [*range(7), *range(7)]
    assert positions[:, 1].tolist() == [0] * 7 + [1, 2, 1, 3, 1, 4, 1]


def test_simple_morph_adds_its_targets():
    _, triangle = sample("SimpleMorph.gltf")
    assert triangle.positions.tolist() == [[0, 0, 0], [1, 0, 0], [0.5, 0.5, 0]]
    assert [triangle.target(each)[2].tolist() for each in range(2)] == [[-1, 1, 0], [1, 1, 0]]


def test_simple_skin_bends_about_its_second_joint():
    gltf, strip = sample("SimpleSkin.gltf")
    world = gltf.nodes.world.copy()
    assert strip.influences(0, world).points(strip.positions) == pytest.approx(strip.positions)
    world[2] = compose(q.Y, q.about(q.Z, np.pi / 2), np.ones(3))
    bent = strip.influences(0, world).points(strip.positions)
    expected = [[-0.5, 0, 0], [0.5, 0, 0], [-0.25, 0.75, 0], [0.25, 1.25, 0], [-1, 0.5, 0], [-1, 1.5, 0]]
    assert bent[[0, 1, 4, 5, 8, 9]] == pytest.approx(np.array(expected), abs=1e-6)


def test_the_morph_cube_has_its_nodes_scale_and_its_targets_declared_bounds():
    gltf, cube = sample("AnimatedMorphCube.gltf")
    assert np.abs(cube.influences(0, gltf.nodes.world).points(cube.positions)) == pytest.approx(1, abs=1e-5)
    assert [cube.target(each)[:, 1].max() for each in range(2)] == pytest.approx([0.01893, 0.01989], abs=1e-5)


def test_the_draco_box_is_a_closed_unit_cube():
    _, box = sample("Box_Draco.glb")
    a, b, c = box.positions[box.triangles].swapaxes(0, 1)
    assert np.abs(box.positions) == pytest.approx(0.5, abs=1e-3)
    assert (len(a), q.dot(a, q.cross(b, c)).sum() / 6) == pytest.approx((12, 1), abs=1e-2)
    assert q.dot(box.attribute("NORMAL", 3), box.positions) == pytest.approx(0.5, abs=1e-2)


def test_draco_keeps_joints_and_weights(tmp_path):
    points, joints = np.eye(3, dtype="f4"), np.arange(12, dtype="u2").reshape(3, 4)
    extra = {1: joints, 2: np.full((3, 4), 51, "u1")}
    data = DracoPy.encode(points, np.array([[0, 1, 2]], "u4"), preserve_order=True, generic_attributes=extra)
    position = next(each["unique_id"] for each in DracoPy.decode(data).attributes if each["num_components"] == 3)
    model = Model()
    kinds = {"POSITION": (5126, "VEC3"), "JOINTS_0": (5123, "VEC4"), "WEIGHTS_0": (5121, "VEC4")}
    attributes = {
        name: model.add("accessors", componentType=kind, type=shape, count=3, normalized=kind == 5121)
        for name, (kind, shape) in kinds.items()
    }
    draco = {"bufferView": model.view(data), "attributes": {"POSITION": position, "JOINTS_0": 1, "WEIGHTS_0": 2}}
    model.add("meshes", primitives=[{"attributes": attributes, "extensions": {"KHR_draco_mesh_compression": draco}}])
    gltf = Gltf(model.save(tmp_path / "a.glb"))
    triangle = Geometry(gltf, gltf.document.meshes[0].primitives[0])
    assert triangle.attribute("JOINTS_0", 4).tolist() == joints.tolist()
    assert triangle.attribute("WEIGHTS_0", 4) == pytest.approx(0.2)


def test_draco_positions_may_be_quantised_already(tmp_path, monkeypatch):
    # Its encoder writes only floats, so this is what its decoder gives for a file with 16-bit positions.
    stored = {"data": np.eye(3, dtype="f4") * 32767, "data_type": 3}
    mesh = SimpleNamespace(faces=[[0, 1, 2]], get_attribute_by_unique_id=lambda _: stored)
    monkeypatch.setattr(DracoPy, "decode", lambda _: mesh)
    model = Model()
    attributes = {"POSITION": model.add("accessors", componentType=5122, type="VEC3", count=3, normalized=True)}
    draco = {"KHR_draco_mesh_compression": {"bufferView": model.view(b"data"), "attributes": {"POSITION": 0}}}
    model.add("meshes", primitives=[{"attributes": attributes, "extensions": draco}])
    gltf = Gltf(model.save(tmp_path / "a.glb"))
    assert Geometry(gltf, gltf.document.meshes[0].primitives[0]).positions == pytest.approx(np.eye(3))


def test_strided_and_normalised_accessors(tmp_path):
    model = Model()
    view = model.view(np.array([[9, -32768, 32767, 9], [9, 0, 16384, 9]], "<i2").tobytes(), byteStride=8)
    model.add("accessors", bufferView=view, byteOffset=2, componentType=5122, count=2, type="VEC2", normalized=True)
    assert Gltf(model.save(tmp_path / "a.gltf")).floats(0) == pytest.approx(np.array([[-1, 1], [0, 0.5]]), abs=1e-4)


@pytest.mark.parametrize(("mode", "triangles"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])])
def test_strips_and_fans_become_triangles(mode, triangles, tmp_path):
    model = Model()
    model.add("meshes", primitives=[{"mode": mode, "attributes": {"POSITION": model.accessor(np.ones((4, 3)))}}])
    gltf = Gltf(model.save(tmp_path / "a.glb"))
    assert Geometry(gltf, gltf.document.meshes[0].primitives[0]).triangles.tolist() == triangles


def decoded(data, count, stride, mode, **more):
    packing = {"buffer": 0, "byteLength": len(data), "byteStride": stride, "count": count, "mode": mode}
    return meshopt.decode(data, meshopt.Packing(**packing, **more))


@pytest.mark.parametrize(("count", "stride"), [(1, 4), (17, 12), (700, 8), (300, 64)])
@pytest.mark.parametrize("version", [0, 1])
def test_meshopt_vertices_come_back_from_the_reference_encoder(meshoptimizer, count, stride, version):
    steps = np.random.default_rng(count).normal(size=(count, stride)) * np.resize([0, 1, 5, 90], stride)
    vertices = steps.cumsum(0).astype(int).astype("u1")
    vertices[:, -4:] = (300 * np.arange(2 * count).reshape(2, -1).T).astype("<u2", "C").view("u1")  # wider steps
    meshoptimizer.encode_vertex_version(version)
    assert decoded(meshoptimizer.encode_vertex_buffer(vertices), count, stride, "ATTRIBUTES") == vertices.tobytes()


def test_meshopt_vertices_may_be_flipped_bits_and_colours_may_be_ycocg(meshoptimizer):
    # Two vertices, with every byte as it is, whose one channel is rotated by 4 bits.
    data = bytes([0xA1, 0xFF, 0, 0x21, 0, 0, 0, 0, 0, 0]) + bytes(19) + bytes([1, 0, 0, 0, 0x42])
    assert np.frombuffer(decoded(data, 2, 4, "ATTRIBUTES"), "<u4").tolist() == [1, 0x10000003]
    meshoptimizer.encode_vertex_version(1)
    data = meshoptimizer.encode_vertex_buffer(np.array([[100, 20, 256 - 10, 255]], "u1"))
    assert list(decoded(data, 1, 4, "ATTRIBUTES", filter="COLOR")) == [130, 90, 90, 255]


def test_meshopt_indices_match_the_reference_decoder(meshoptimizer):
    chance, grid = np.random.default_rng(3), np.arange(400).reshape(20, 20)[:-1, :-1].reshape(-1, 1)
    sheet = (grid + np.array([0, 1, 20, 1, 21, 20])).ravel()
    strip = (np.arange(50)[:, None] + np.arange(3)).ravel()
    indices = np.concatenate([np.arange(30), strip, sheet, chance.integers(0, 90_000, 300), np.arange(9)]).astype("u4")
    meshoptimizer.encode_index_version(1)
    data = meshoptimizer.encode_index_buffer(indices)
    expected = meshoptimizer.decode_index_buffer(len(indices), 4, data)
    assert decoded(data, len(indices), 4, "TRIANGLES") == expected.tobytes()
    assert decoded(meshoptimizer.encode_index_sequence(indices), len(indices), 4, "INDICES") == indices.tobytes()


@pytest.mark.parametrize(
    ("name", "kind", "reference"),
    [
        ("OCTAHEDRAL", "i1", "oct"),
        ("OCTAHEDRAL", "i2", "oct"),
        ("QUATERNION", "i2", "quat"),
        ("EXPONENTIAL", "i4", "exp"),
    ],
)
def test_meshopt_filters_match_the_reference(meshoptimizer, name, kind, reference):
    rows = np.random.default_rng(5).integers(-70, 70, (64, 4))
    if name == "OCTAHEDRAL":
        rows[:, 2] = 127
    elif name == "QUATERNION":
        rows[:, 3] = 124 + np.arange(64) % 4
    else:
        rows = (rows // 4 << 24) | (rows * 1001 & 0xFFFFFF)
    rows, shown = rows.astype(kind), "f4" if kind == "i4" else kind
    meshoptimizer.encode_vertex_version(0)
    ours = decoded(meshoptimizer.encode_vertex_buffer(rows), 64, rows[0].nbytes, "ATTRIBUTES", filter=name)
    theirs = getattr(meshoptimizer, f"decode_filter_{reference}")(rows, 64, rows[0].nbytes)
    assert np.frombuffer(ours, shown) == pytest.approx(theirs.view(shown).ravel(), abs=0 if kind == "i4" else 1)
