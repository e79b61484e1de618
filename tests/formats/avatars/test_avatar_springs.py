"""VRM spring bones: reading both versions, and leaving out the faulty."""

import numpy as np
import pytest

from box_avatars import Rig
from greenroom import Stage
from greenroom.api.stage import run_of
from greenroom.base import limits
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from outside_data import data_file

HEAD, ROOT, MIDDLE, TIP = 5, 23, 24, 25  # nodes
BACKWARD = q.about(q.Y, np.pi)


def tailed(turn=q.IDENTITY, links=2):
    """A tail hangs from behind the head, with a triangle on each of its links."""
    rig, parent = Rig(turn=turn), HEAD
    triangle = {"attributes": {"POSITION": rig.accessor([(0, 0, 0), (0.02, 0, 0), (0, -0.02, 0)])}}
    mesh, root = rig.add("meshes", primitives=[triangle]), np.eye(4)
    root[:3, 3] = rig.in_file((0, 1.7, -0.2))
    for link in range(links + 1):
        place = {"translation": [0, -0.4 / links, 0]}
        first = {"matrix": (np.linalg.inv(rig._world["head"]) @ root).T.ravel().tolist()}
        node = rig.add("nodes", **(place if link else first), **({"mesh": mesh} if link < links else {}))
        rig.json["nodes"][parent].setdefault("children", []).append(node)
        parent = node
    return rig


def new(*springs, collider=None, links=2):
    rig = tailed(links=links).vrm()
    offset = (np.linalg.inv(rig._world["head"]) @ (0, 1.6, -0.05, 1))[:3].tolist()
    colliders = [collider or {"node": HEAD, "shape": {"sphere": {"offset": offset, "radius": 0.1}}}]
    groups = [{"colliders": [0]}]
    rig.json["extensions"]["VRMC_springBone"] = {"colliders": colliders, "colliderGroups": groups, "springs": springs}
    return rig


def chain(*nodes, groups=(0,), **settings):
    return {"joints": [{"node": node, **settings} for node in nodes], "colliderGroups": groups}


def converted(rig, tmp_path):
    return convert_file(rig.save(tmp_path / "a.vrm"), Adjustments(), [])


def test_both_versions_give_the_same_springs(tmp_path):
    settings = {"hitRadius": 0.02, "dragForce": 0.3, "gravityPower": 0.5}
    found, model = converted(new(chain(ROOT, MIDDLE, TIP, stiffness=2, gravityDir=[0, 0, 1], **settings)), tmp_path)
    rig = tailed(BACKWARD)
    x, y, z = (np.linalg.inv(rig._world["head"]) @ (0, 1.6, 0.05, 1))[:3]
    groups = [{"node": HEAD, "colliders": [{"offset": {"x": x, "y": y, "z": -z}, "radius": 0.1}]}]
    bones = [{"bones": [ROOT], "stiffiness": 2, "gravityDir": {"z": 1}, "colliderGroups": [0], **settings}]
    old, _ = converted(rig.old_vrm(secondaryAnimation={"boneGroups": bones, "colliderGroups": groups}), tmp_path)
    assert old.springs == found.springs
    assert "Springs: 2 joints and 1 collider." in found.sentences

    first, second = found.springs.joints
    assert (first.parent, second.parent, first.head.on) == (-1, 0, ((JOINT["head"], 1),))
    places = [first.head.at, second.tail.at, found.springs.colliders[0][0].at, first.gravity]
    expected = [(0, 1.7, -0.2), (0, 1.3, -0.2), (0, 1.6, -0.05), (0, 0, 0.5)]
    np.testing.assert_allclose(np.multiply(places, found.height), expected, atol=0.02)
    assert first.clearances[0][1] * found.height == pytest.approx(0.12, abs=0.001)
    mesh = model.pieces[0].mesh
    assert mesh["spring_joints"][mesh["spring_weights"] == 1].tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("spring", "words"),
    [
        (chain(ROOT, 999), "999"),
        (chain(ROOT, TIP, ROOT), "does not hang from"),
        (chain(ROOT, ROOT), "does not hang from"),
        (chain(MIDDLE, TIP), "in a spring already"),
        (chain(HEAD, ROOT), "humanoid skeleton"),
        (chain(ROOT, MIDDLE, groups=[7]), "collider group"),
        (chain(ROOT, MIDDLE) | {"center": 999}, "999"),
        (chain(ROOT, MIDDLE, stiffness=1e9), "its stiffness is out of all proportion"),
        (chain(ROOT, MIDDLE, gravityPower=-1e11), "its gravity is out of all proportion"),
        (chain(ROOT, MIDDLE, hitRadius=1e6), "a radius is out of all proportion"),
        (chain(ROOT, MIDDLE, dragForce=-3), "dragForce"),
        (chain(ROOT, MIDDLE, stiffness="firm"), "stiffness"),
        (7, "should be a table"),
    ],
)
def test_a_faulty_spring_is_left_out_with_a_warning_and_the_sound_one_stays(tmp_path, spring, words):
    found, _ = converted(new(chain(MIDDLE, TIP), spring), tmp_path)
    (warning,) = (each for each in found.warnings if "spring" in each)
    assert "springs[1]" in warning
    assert words in warning
    assert len(found.springs.joints) == 1


def test_too_many_joints_and_colliders_far_away_are_left_out(tmp_path, monkeypatch):
    far = {"node": HEAD, "shape": {"capsule": {"tail": [1e9, 0, 0], "radius": 0.1}}}
    found, _ = converted(new(chain(ROOT, TIP), collider=far), tmp_path)
    assert not found.springs.joints
    assert any("out of all proportion" in each for each in found.warnings)
    monkeypatch.setattr(limits, "SPRING_JOINTS", 1)
    found, _ = converted(new(chain(ROOT, MIDDLE), chain(MIDDLE, TIP)), tmp_path)
    assert len(found.springs.joints) == 1
    assert any("over 1 spring joints" in each for each in found.warnings)


@pytest.mark.process
def test_a_real_avatar_swings_and_keeps_its_springs_in_a_snapshot(tmp_path):
    (tmp_path / "scene.toml").write_text(f"[cast.ada]\navatar = '{data_file('avatars/Godette_vrm_v4.vrm')}'\n")
    run = run_of(Stage.restore(Stage.load(tmp_path / "scene.toml").snapshot()))
    standing = run.frame().springs["ada"]
    run.send({"type": "leave", "character": "ada"})
    run.step(0.8)
    assert standing.shape == (8, 2, 4)
    assert 0.01 < np.abs(run.frame().springs["ada"] - standing).max() < 0.5
