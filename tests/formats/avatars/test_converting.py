"""What is kept of an avatar's textures and triangles."""

import tomllib

import numpy as np
import pytest

from box_avatars import Rig, png
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file
from greenroom.formats.avatars.surfaces import facing_areas
from greenroom.formats.avatars.thinning import thinned
from greenroom.motion.body import quaternions as q


def test_avif_is_read(tmp_path):
    rig = Rig()
    image = rig.add("images", bufferView=rig.view(png("red", kind="AVIF")))
    texture = rig.add("textures", extensions={"EXT_texture_avif": {"source": image}})
    rig.panel(0, {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
    rig.json["extensionsRequired"] = ["EXT_texture_avif"]
    assert len(convert_file(rig.save(tmp_path / "a.glb"), Adjustments(), [])[1].pictures) == 1


def test_a_heavy_mesh_is_thinned_and_keeps_its_shape_and_its_edges(tmp_path):
    across, up = np.mgrid[:100, :100].reshape(2, -1) / 99
    points = np.column_stack([0.2 * across - 0.1, 1.1 + 0.2 * up, 0.1 + 0.03 * np.sin(3 * across) * np.sin(3 * up)])
    corners = np.arange(100**2).reshape(100, 100)[:-1, :-1].reshape(-1, 1) + np.array([0, 100, 1, 1, 100, 101])
    rig = Rig()
    rig.hang("chest", points, corners.ravel(), material=rig.add("materials", name="bib"))
    pieces = convert_file(rig.save(tmp_path / "a.glb"), Adjustments(), [])[1].pieces
    bib = next(each for each in pieces if each.name == "bib")
    full, light = bib.mesh, bib.lightened().mesh
    assert len(light["triangles"]) <= 8_000 < len(full["triangles"])
    areas = [facing_areas(each["position"].astype(float), each["triangles"]) for each in (full, light)]
    assert areas[1].sum(0) == pytest.approx(areas[0].sum(0), abs=1e-6)  # Only the same edge gives the same sum.
    assert q.length(areas[1]).sum() == pytest.approx(q.length(areas[0]).sum(), rel=0.02)


def test_thinning_spares_a_shape_when_seams_use_up_the_allowance():
    around, down = np.mgrid[:40, :21].reshape(2, -1) * np.pi / 20
    ball = 0.1 * np.column_stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    quads = np.arange(40 * 21).reshape(40, 21)[:, :-1].reshape(-1, 1) + np.array([0, 21, 1, 1, 21, 22])
    shards = np.random.default_rng(1).random((27_000, 3))
    meshes = [
        {"position": points, "triangles": corners.reshape(-1, 3), "morphs": np.zeros((len(points), 2))}
        for points, corners in ((ball, quads % len(ball)), (shards, np.arange(len(shards))))
    ]
    assert q.length(facing_areas(ball, thinned(meshes)[0])).sum() / 2 == pytest.approx(4 * np.pi * 0.1**2, rel=0.1)


def test_a_hand_that_holds_two_things_in_one_place_gets_the_line_that_hides_them(tmp_path):
    def warnings(things, hide=()):
        rig = Rig()
        for name, (joint, x, start, end) in things.items():
            rig.hang(joint, np.array([(x, 1.4, start), (x + 0.05, 1.45, start), (x, 1.4, end)]), [0, 1, 2], name)
        return convert_file(rig.save(tmp_path / "a.glb"), Adjustments(hide=hide), [])[0].warnings

    armed = {"Blade": ("rightHand", -0.75, 0.1, 0.9), "Hilt": ("rightHand", -0.75, -0.2, 0.12)}
    armed |= {"Ring": ("rightHand", -0.75, 0, 0.02), 'Shield "B"': ("leftHand", 0.75, -0.3, 0.3)}
    armed |= {"Hat": ("head", 0, -0.3, 0.3)}
    assert warnings(armed) == ()
    armed["Axe"] = ("rightHand", -0.75, 0, 0.7)
    (warning,) = warnings(armed, ("Hat",))
    hide = tomllib.loads(warning[warning.index("hide = ") :])["hide"]
    assert set(hide) == {"Hat", "Blade", "Hilt", "Axe", 'Shield "B"'}
    assert warnings(armed, hide) == ()
