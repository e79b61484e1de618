"""Avatars in scenes: acting, storing, live edits and the commands."""

import gzip
import shutil

import numpy as np
import pytest

from box_avatars import BODY, Rig, skinned
from caches import empty_cache
from greenroom import Stage
from greenroom.base.errors import GreenroomError
from greenroom.bodies.avatar_model import load_avatar
from greenroom.content.animation.clips import built_in_clips
from greenroom.content.appearance.avatar_files import archive_of
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.content.scenes.scene_files import load_scene
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, PARENTS, both
from greenroom.motion.proportions import body_of
from greenroom.stage.live import LiveStage
from greenroom.stage.recordings.playback import blemishes
from greenroom.stage.recordings.recording import read_recording
from motion_files import bvh, playing
from outside_data import data_file
from places import FIXTURES
from running import invoke
from staging import degrees_off, feel, film, look, send
from waiting import wait_for

# Short legs, a long trunk and long arms.
APE = {joint: (up, (1.3 * x, np.interp(y, [0, 0.9, 2], [0, 0.4, 1.8]), z)) for joint, (up, (x, y, z)) in BODY.items()}
FIXTURE = FIXTURES / "avatar"


@pytest.fixture
def scene(tmp_path):
    Rig(body=APE).vrm(meta={"authors": ["Ada"], "licenseUrl": "terms"}).save(tmp_path / "ape.vrm")
    (tmp_path / "scene.toml").write_text('[cast.ape]\navatar = "ape.vrm"\nposition = [0, 0]\nfacing = 0\n')
    return tmp_path / "scene.toml"


def add(scene, text):
    scene.write_text(scene.read_text() + text + "\n")
    return scene


def look_of(scene):
    return load_scene(scene).scene.cast[0].look


@pytest.mark.slow
def test_feet_keep_to_the_floor_and_bones_to_their_lengths_through_the_clips(scene):
    stage, model, body = Stage.load(scene), load_avatar(look_of(scene)), body_of(look_of(scene))
    lengths = q.length(body.rest - body.rest[PARENTS])[1:] * body.scale
    for clip in list(built_in_clips())[::2]:
        send(stage, "gesture", "ape", clip=clip)
        stage.step(0.7)
        pose = stage.pose()
        assert -0.02 < skinned(model, pose.positions[0], pose.rotations[0])[:, 1].min() < 0.04, clip
        assert q.length(pose.positions[0] - pose.positions[0, PARENTS])[1:] == pytest.approx(lengths, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clip", "joint", "offset"), [("face_in_hands", "head", (0, 0.1, 0.13)), ("akimbo", "hips", (0.17, 0.15, 0))]
)
def test_hands_reach_their_places_on_a_body_of_other_proportions_without_a_jump(scene, clip, joint, offset):
    stage = Stage.load(scene)
    send(stage, "gesture", "ape", clip=clip)
    positions, rotations = (each[:, 0] for each in film(stage, 1.5))
    place = positions[-1, JOINT[joint]] + q.rotate(rotations[-1, JOINT[joint]], np.array(offset))
    assert q.length(positions[-1, JOINT["leftMiddleProximal"]] - place) < 0.1
    assert q.length(np.diff(positions[:, both("Hand") + both("LowerArm")], axis=0)).max() < 0.1


def test_it_looks_from_its_own_head_and_short_legs_hang_from_a_chair(scene):
    stage = Stage.load(add(scene, "look = { height = 1.2 }\nseated = true\n[cast.tall]\nposition = [0.4, 1.2]"))
    look(stage, "ape", "tall")
    stage.step(3)
    pose = stage.pose()
    assert degrees_off(pose, "head", 0, 1) < 21
    assert pose.positions[0, JOINT["leftUpperLeg"], 1] == pytest.approx(SEAT_HEIGHT + 0.03, abs=0.03)
    assert pose.positions[0, JOINT["leftFoot"], 1] > 0.2


def test_a_snapshot_continues_identically_and_says_when_its_avatar_has_changed_or_gone(scene):
    stage = Stage.load(scene)
    feel(stage, "ape", "anger")
    stage.step(1)
    stored = stage.snapshot()
    twin = Stage.restore(stored)
    assert np.array_equal(film(stage, 1, 5)[0], film(twin, 1, 5)[0])
    Rig().save(scene.with_name("ape.vrm"))
    with pytest.raises(GreenroomError, match=r"ape\.vrm has changed"):
        Stage.restore(stored)
    scene.with_name("ape.vrm").unlink()
    with pytest.raises(GreenroomError, match=r"avatar is missing: .*ape\.vrm"):
        Stage.restore(stored)


@pytest.mark.slow
def test_a_project_that_has_moved_opens_by_the_hashes_of_its_files(tmp_path, monkeypatch):
    old, new = tmp_path / "old", tmp_path / "new"
    for name in ("files", "takes"):
        (old / name).mkdir(parents=True)
    Rig().save(old / "files/a.gltf")
    (old / "files/wave.bvh").write_text(bvh())
    (old / "scene.toml").write_text('[cast.a]\navatar = "files/a.gltf"\n[clips.wave]\nfile = "files/wave.bvh"\n')
    live = LiveStage(old)
    with live.recording(old / "takes/r.jsonl"):
        live.send({"type": "gesture", "character": "a", "clip": "wave", "at": 10})
        live._performance.step(11)
    stored = Stage(live._performance).snapshot()
    old.rename(new)
    (new / "takes/wave.bvh").write_text(bvh(seconds=1))  # nearer, and another file
    recording = read_recording(new / "takes/r.jsonl")
    assert (len(recording.snapshots), blemishes(recording)) == (1, [])
    assert recording.scene.clips["wave"].path == str(new / "files/wave.bvh")
    with pytest.raises(GreenroomError, match="missing"):
        Stage.restore(stored)
    assert np.array_equal(Stage.restore(stored, folder=new).pose().positions, live.frame().pose.positions)
    monkeypatch.chdir(new)
    windows = gzip.decompress(stored).replace(f"{old}/files/".encode(), rb"C:\\Users\\ada\\files\\")
    assert Stage.restore(gzip.compress(windows)).state()["characters"]["a"]["clips"]["arms"] == "wave"


@pytest.mark.slow
def test_long_boots_stay_out_of_the_floor_as_they_tilt(scene):
    rig = Rig()
    boot = np.array([(0.1, 0, 0.4), (0.2, 0, -0.25), (0, 0, -0.25)])
    rig.hang("leftFoot", boot, [0, 1, 2])
    rig.save(scene.with_name("ape.vrm"))
    rocking = bvh(lambda time: ((0, 98, 0), {"LeftFoot": (25 * np.sin(3 * time), 0, 0)}))
    stage = playing(scene.parent, rocking, cast='avatar = "ape.vrm"')
    model = load_avatar(look_of(scene))
    positions, rotations = film(stage, 2.5, 8)
    lowest = [skinned(model, *each)[:, 1].min() for each in zip(positions[:, 0], rotations[:, 0], strict=True)]
    assert -0.02 < min(lowest) <= max(lowest) < 0.02


def test_a_stored_snapshot_with_an_avatar_opens(monkeypatch):
    monkeypatch.chdir(FIXTURE)
    stage = Stage.restore((FIXTURE / "snapshot-format-1.json.gz").read_bytes())
    stage.step(1)
    assert stage.state()["characters"]["boxes"]["shown"]["emotion"] == "sadness"
    assert stage.pose().positions[0, JOINT["head"], 1] == pytest.approx(1.5, abs=0.1)


@pytest.mark.slow
def test_a_gltf_files_buffer_counts_in_its_hash_and_a_damaged_cache_is_rebuilt(scene, monkeypatch):
    monkeypatch.setenv("GREENROOM_CACHE", empty_cache(scene.with_name("cache")))
    Rig().save(scene.with_name("a.gltf"))
    scene.write_text('[cast.a]\navatar = "a.gltf"')
    stored, avatar = Stage.load(scene).snapshot(), look_of(scene).avatar
    for kept in scene.with_name("cache").rglob("*.avatar"):
        kept.write_bytes(kept.read_bytes()[:-9])
    assert archive_of(avatar).startswith(b"PK")
    scene.with_name("a.bin").write_bytes(Rig(arms=5).binary)
    with pytest.raises(GreenroomError, match="has changed"):
        Stage.restore(stored)


@pytest.mark.slow
def test_a_running_stage_outlives_a_bad_save_takes_a_good_one_and_records_both(scene):
    live, avatar, recording = LiveStage(scene), scene.with_name("ape.vrm"), scene.with_name("take.jsonl")
    with live.recording(recording):
        live.advance()
        before = live.frame().figures[0].look
        avatar.write_bytes(avatar.read_bytes()[:-50])
        assert "ape.vrm: is cut short" in wait_for(lambda: live.notice, "the refusal")
        live.advance()
        assert live.frame().figures[0].look == before
        Rig().save(avatar)
        wait_for(lambda: live.advance() or live.frame().figures[0].look != before, "the new avatar")
    assert read_recording(recording).edits
    avatar.unlink()
    with pytest.raises(GreenroomError, match=r"take\.jsonl: an avatar is missing"):
        read_recording(recording)


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"avatar": "ape.vrm"}, "takes no file path"), ({"look": {"avatar": {"path": "ape.vrm"}}}, "unknown key")],
)
def test_a_join_names_no_file(scene, keys, words):
    with pytest.raises(GreenroomError, match=words):
        send(Stage.load(scene), "join", "guest", **keys)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('hide = ["bdy"]', r"line 5: cast.ape.hide\[0\]: unknown mesh 'bdy'; did you mean 'body'"),
        ("bones = { head = 1.5 }", "line 5: cast.ape.bones: head should be a bone's name"),
        ('[cast.b]\nhide = ["x"]', "line 6: cast.b.hide: corrects an avatar"),
        ('[cast.b]\navatar = "b.vrm"', r"line 6: cast.b.avatar: .*b\.vrm: cannot be read"),
    ],
)
def test_a_fault_is_placed_at_its_line(scene, line, words):
    with pytest.raises(GreenroomError, match=words):
        Stage.load(add(scene, line))


def test_check_reports_what_was_found_guessed_and_missing_and_the_licence(scene):
    scene.with_name("b.fbx").write_bytes(b"Kaydara FBX Binary  \0")
    done = invoke("check", scene.with_name("ape.vrm"), scene.with_name("b.fbx"))
    report = " ".join(done.stdout.split())
    for words in ("a VRM 1.0 avatar", "head = node 5", "+Y is up", "30 finger joints", "by: Ada; licence: terms"):
        assert words in report
    assert (done.returncode, "convert it to GLB" in " ".join(done.stderr.split())) == (2, True)


@pytest.mark.slow
@pytest.mark.thorough
def test_every_real_avatar_stands_faces_the_audience_and_acts(tmp_path):
    files = sorted(path for path in data_file("avatars").iterdir() if path.is_file())
    assert files
    for number, file in enumerate(files):
        shutil.copy(file, tmp_path / f"{number}{file.suffix}")
    tables = (f'[cast.a{n}]\navatar = "{n}{file.suffix}"\nfacing = 0\n' for n, file in enumerate(files))
    (tmp_path / "scene.toml").write_text("".join(tables))
    stage, cast = Stage.load(tmp_path), load_scene(tmp_path / "scene.toml").scene.cast
    calm = stage.pose()
    for row, member in enumerate(cast):
        model, joints = load_avatar(member.look), calm.positions[row]
        vertices = skinned(model, joints, calm.rotations[row])
        strongest = np.concatenate([piece.mesh["joints"][:, 0] for piece in model.pieces])
        assert vertices[:, 1].max() == pytest.approx(member.look.height, abs=0.08), files[row]
        if len(feet := vertices[np.isin(strongest, both("Foot") + both("Toes"))]):
            assert feet[:, 1].min() == pytest.approx(0, abs=0.02), files[row]
            assert feet[:, 2].max() + feet[:, 2].min() >= 2 * joints[both("Foot"), 2].mean() - 0.01, files[row]
        feel(stage, member.name, "anger", 1)
    stage.step(2)
    assert (q.length(stage.pose().positions - calm.positions).max(1) > 0.05).all()
