"""A bad file gets a clear refusal, and never any other exception."""

import copy
import json
import os
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from box_avatars import BODY, Model, Rig, glb, png
from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.content.appearance import avatar_files
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file
from greenroom.formats.gltf import meshopt
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import find_humanoid


def dressed():
    """A little of everything that is read."""
    rig = Rig({joint: joint for joint in BODY}).shapes("smile", "blink")
    texture = {"index": rig.texture(png("red")), "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    toon = {"VRMC_materials_mtoon": {"shadingToonyFactor": 0.5}}
    rig.panel(0, {"pbrMetallicRoughness": {"baseColorTexture": texture}, "alphaMode": "BLEND", "extensions": toon})
    moves = {"textureTransformBinds": [{"material": 0, "offset": [0.5, 0]}]}
    return rig.vrm({"happy": rig.bind(0, isBinary=True, **moves), "blink": rig.bind(1)}, meta={"authors": ["A"]})


def changed(place, value):
    rig = dressed()
    holder = document = rig.document()
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return glb(document, rig.binary)


def claiming(side):
    """A small PNG whose header claims a size."""
    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0)
    rig = dressed()
    rig.json["images"][0]["bufferView"] = rig.view(
        png("red")[:12] + header + struct.pack(">I", zlib.crc32(header)) + png("red")[33:]
    )
    return glb(rig.document(), rig.binary)


def a_triangle():
    model = Model()
    model.add("nodes", mesh=model.add("meshes", primitives=[{"attributes": {"POSITION": model.accessor(np.eye(3))}}]))
    return glb(model.document(), model.binary)


def bare(**keys):
    return json.dumps({"asset": {"version": "2.0"}, **keys}).encode()


WHOLE = changed(("scene",), 0)
BAD = {
    "empty": (b"", "not a glTF"),
    "cut in the header": (WHOLE[:10], "cut short"),
    "cut in the data": (WHOLE[:-100], "cut short"),
    "cut JSON": (bare()[:-3], "damaged or cut short"),
    "chunk too long": (WHOLE[:12] + struct.pack("<I", 2**31) + WHOLE[16:], "the file cannot hold"),
    "deep JSON": (b'{"a":' + b"[" * 200_000, "nested too deeply"),
    "glTF 1": (bare(asset={"version": "1.0"}, scene="main", scenes={}), "export it as glTF 2.0"),
    "binary FBX": (b"Kaydara FBX Binary  \0\x1a\0", "FBX.*convert it to GLB.*Blender"),
    "text FBX": (b"; FBX 7.4.0 project file", "FBX.*convert it to GLB"),
    "LFS pointer": (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    "no mesh": (bare(), "no mesh"),
    "no humanoid": (a_triangle(), "not a humanoid"),
    "cycle": (bare(nodes=[{"children": [1]}, {"children": [0]}]), "cycle"),
    "own child": (changed(("nodes", 5, "children"), [5]), "cycle"),
    "deep nodes": (bare(nodes=[*({"children": [n + 1]} for n in range(500)), {}]), "nested over 128"),
    "child": (changed(("nodes", 0, "children"), [999]), r"nodes\[0\].*999 is out of range"),
    "accessor": (changed(("meshes", 0, "primitives", 0, "indices"), 999), "accessor 999, which is out of range"),
    "vertex": (changed(("accessors", 0, "count"), 5), "vertex 175 is out of range"),
    "joint": (changed(("skins", 0, "joints"), [0, 1]), "joint is out of range"),
    "sparse": (changed(("accessors", 5, "count"), 2), "sparse index is out of range"),
    "VRM bone": (changed(("extensions", "VRMC_vrm", "humanoid", "humanBones", "head", "node"), 999), "node 999"),
    "count": (changed(("accessors", 1, "count"), 2**31), "cannot hold"),
    "count with no data": (changed(("accessors", 5, "count"), 2**31), "unpacks to over 512 MiB"),
    "triangles": (changed(("accessors", 3, "count"), 2**31), "over 500,000 triangles"),
    "view": (changed(("bufferViews", 0, "byteLength"), 2**30), "cannot hold"),
    "buffer": (changed(("buffers", 0, "byteLength"), 2**30), "cut short"),
    "not finite": (changed(("nodes", 0, "translation"), [0, float("nan"), 0]), r"nodes\[0\].translation"),
    "large texture": (claiming(9000), "over 8,192 pixels a side"),
    "huge texture": (claiming(2**20), "over 8,192 pixels a side"),
    "cut texture": (claiming(64), r"images\[0\]: is damaged"),
    "extension": (changed(("extensionsRequired",), ["ACME_clay"]), "needs the extension ACME_clay"),
}


def refusal(path, data):
    path.write_bytes(data)
    with pytest.raises(GreenroomError) as caught:
        convert_file(path, Adjustments(), [])
    assert str(caught.value).startswith(f"{path}: ")
    return caught


@pytest.mark.parametrize("fault", BAD)
def test_each_kind_of_bad_file_is_refused_by_name(fault, tmp_path):
    data, words = BAD[fault]
    assert refusal(tmp_path / "bad.glb", data).match(words)


@pytest.mark.parametrize("place", [("buffers", 0), ("images", 0)])
@pytest.mark.parametrize(
    ("uri", "words"),
    [
        *((uri, "leaves the model's folder") for uri in ("../outside", "%2e%2e/outside", "..\\outside", "link", "/a")),
        *((uri, "names a host or a drive") for uri in ("https://a.invalid/b", "//a.invalid/b", "file:///a", "C:\\a")),
        ("a%00b", "not a file's name"),
        ("absent", "cannot be read"),
        ("pipe", "not a plain file"),
        ("data:;base64,A", "not valid base64"),
    ],
)
def test_a_uri_reaches_only_plain_files_in_the_models_folder(place, uri, words, tmp_path):
    (tmp_path / "outside").write_bytes(dressed().binary)
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(tmp_path / "model" / "pipe")
    assert refusal(tmp_path / "model" / "bad.glb", changed(place, {"uri": uri, "byteLength": 4})).match(words)


def test_a_file_that_takes_too_long_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "AVATAR_SECONDS", 0.01)
    with pytest.raises(GreenroomError, match=r"takes over 0\.01 s to read"):
        avatar_files.convert(Rig(arms=3).save(tmp_path / "a.glb"), Adjustments(), [])


def places_in(value, place=()):
    keys = value if isinstance(value, dict) else range(min(len(value), 7)) if isinstance(value, list) else ()
    return [each for key in keys for each in ((*place, key), *places_in(value[key], (*place, key)))]


_OLD = dressed().old_vrm(
    [{"presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 100}], "materialValues": [{}]}],
    materialProperties=[{"shader": "VRM/MToon", "vectorProperties": {"_ShadeColor": [1, 0, 0, 1]}}],
)
_NAMELESS = Rig(skins=2)
RIGS = [(rig.document(), rig.binary, places_in(rig.document())) for rig in (dressed(), _OLD, _NAMELESS)]
JUNK = st.integers(-1, 24) | st.sampled_from([None, True, "", "\ud800", [], [0], {}, 0.0, 1e-30, -1e12, 2**32, 1e300])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def converts_or_is_refused(path, data):
    path.write_bytes(data)
    with suppress(GreenroomError):
        _, model = convert_file(path, Adjustments(), [])
        arrays = [model.bind_positions, model.bind_rotations, model.morphs]
        for piece in model.pieces:
            arrays += [piece.material, piece.changes, *piece.mesh.values()]
            assert piece.mesh["triangles"].max() < len(piece.mesh["position"])
        assert all(np.isfinite(each).all() for each in arrays)


@pytest.mark.slow
@settings(max_examples=120)
@given(st.data())
def test_any_change_to_the_json_converts_or_is_refused(folder, data):
    original, binary, places = RIGS[data.draw(st.integers(0, len(RIGS) - 1))]
    document = copy.deepcopy(original)
    for *path, key in data.draw(st.lists(st.sampled_from(places), min_size=1, max_size=3)):
        holder = document
        with suppress(LookupError, TypeError):
            for step in path:
                holder = holder[step]
            holder[key] = copy.deepcopy(data.draw(JUNK))
    converts_or_is_refused(folder / "fuzzed.glb", glb(document, binary))


def scribbled(data, seed, count):
    chance, values = np.random.default_rng(seed), np.frombuffer(data, np.uint8).copy()
    values[chance.integers(len(values), size=count)] = chance.integers(256, size=count)
    return values.tobytes()


@pytest.mark.slow
@given(st.integers(0, 2**32), st.integers(1, 12), st.booleans())
def test_any_change_to_the_bytes_converts_or_is_refused(folder, seed, count, only_binary):
    document, binary, _ = RIGS[seed % len(RIGS)]
    data = glb(document, scribbled(binary, seed, count)) if only_binary else scribbled(WHOLE, seed, count)
    converts_or_is_refused(folder / "fuzzed.glb", data)


@settings(max_examples=200)
@given(st.integers(0, 2**32), st.sampled_from(["ATTRIBUTES", "TRIANGLES", "INDICES"]), st.integers(0, 3))
def test_damaged_meshopt_data_gives_its_whole_size_or_is_refused(meshoptimizer, seed, mode, cut):
    values = np.random.default_rng(seed).integers(0, 40, 90).astype("u4")
    meshoptimizer.encode_vertex_version(seed % 2)
    encoders = {"TRIANGLES": meshoptimizer.encode_index_buffer, "INDICES": meshoptimizer.encode_index_sequence}
    data = scribbled(encoders.get(mode, meshoptimizer.encode_vertex_buffer)(values), seed, 2)[: -cut * 9 or None]
    packing = meshopt.Packing(buffer=0, byteLength=len(data), byteStride=4, count=90, mode=mode)
    with suppress(GreenroomError):
        assert len(meshopt.decode(data, packing)) == 360


@given(st.integers(0, 2**32), st.sampled_from([0, 0.05, 1]), st.booleans())
def test_any_skeleton_gives_a_finite_rig_or_is_refused(seed, noise, has_names):
    chance = np.random.default_rng(seed)
    parents = [list(BODY).index(parent) if parent else -1 for parent, _ in BODY.values()]
    places = np.array([place for _, place in BODY.values()]) + noise * chance.normal(size=(len(BODY), 3))
    for bone in chance.integers(1, len(BODY), 2):
        parents[bone] = int(chance.integers(-1, bone))
    places[chance.integers(len(BODY))] = places[chance.integers(len(BODY))]
    with suppress(GreenroomError):
        humanoid = find_humanoid(Bones([joint * has_names for joint in BODY], parents, places))
        assert np.isfinite(humanoid.rest).all()
        assert np.linalg.norm([humanoid.upright, *humanoid.straighten], axis=1) == pytest.approx(1)
