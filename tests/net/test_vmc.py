import socket
from contextlib import ExitStack

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation

from box_avatars import Rig
from greenroom import GreenroomError
from greenroom.content.animation.faces import FACE
from greenroom.motion.body.rig import JOINTS, PARENTS
from greenroom.net import vmc
from greenroom.stage.live import LiveStage
from greenroom.stage.performance import Performance
from greenroom.stage.sources import open_source
from running import feel, greenroom, stage_process
from waiting import PATIENCE

SCENE = "[cast.lisa]\nposition = [-1, 0.5]\nfacing = 30\n[cast.dave]\nposition = [1, 0]\n"
THUMBS = {"ThumbMetacarpal": "ThumbProximal", "ThumbProximal": "ThumbIntermediate"}


class Marionette:
    """A receiver, as one written for Unity would be."""

    def __init__(self, stack):
        self.socket = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(PATIENCE)
        self.port, self.sizes = self.socket.getsockname()[1], []

    def frame(self, shapes=12):
        """The next whole one: its time, transforms and expressions."""
        while True:
            messages = []
            while not messages or messages[-1].address != "/VMC/Ext/Blend/Apply":
                datagram = self.socket.recv(65536)
                self.sizes.append(len(datagram))
                messages += [each.message for each in OscPacket(datagram).messages]
            if messages[0].address == "/VMC/Ext/OK" and len(messages) == 59 + shapes:  # A full buffer drops datagrams.
                break
        transforms = {each.params[0]: each.params[1:] for each in messages if each.address.endswith("/Pos")}
        blends = dict(each.params for each in messages if each.address == "/VMC/Ext/Blend/Val")
        return next(each.params[0] for each in messages if each.address == "/VMC/Ext/T"), transforms, blends


def in_unity(transforms):
    """Each joint's world position and rotation matrix."""
    root = np.array(transforms["root"][:3]), Rotation.from_quat(transforms["root"][3:]).as_matrix()
    world = []
    for joint, parent in zip(JOINTS, PARENTS, strict=True):
        side = next((each for each in ("left", "right") if joint.startswith(each)), "")
        bone = joint.removeprefix(side)
        name = side.title() + THUMBS.get(bone, bone[0].upper() + bone[1:])
        place, turn = root if parent < 0 else world[parent]
        world.append((place + turn @ transforms[name][:3], turn @ Rotation.from_quat(transforms[name][3:]).as_matrix()))
    return map(np.array, zip(*world, strict=True))


def assert_same_pose(transforms, pose, row):
    mirror = np.diag([-1, 1, 1])
    places, turns = in_unity(transforms)
    assert np.allclose(places @ mirror, pose.positions[row], atol=1e-3)
    body = [number for number, joint in enumerate(JOINTS) if not joint.endswith("Eye")]
    assert np.allclose(
        mirror @ turns[body] @ mirror, Rotation.from_quat(pose.rotations[row, body]).as_matrix(), atol=1e-3
    )


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path


def test_receivers_reconstruct_each_pose_and_face(scene, stack):
    performance = Performance.load(scene)
    performance.send(feel(intensity=1))
    performance.send({"type": "say", "character": "dave", "text": "Ah", "seconds": 9, "visemes": [[0, "aa"]]})
    performance.step(1.5)
    frame, receivers = performance.frame(), [Marionette(stack), Marionette(stack)]
    targets = vmc.parse_targets([f"LISA={receivers[0].port}", f"dave=127.0.0.1:{receivers[1].port}"], ["lisa", "dave"])
    with vmc.sending(targets, lambda: frame, 30):
        (time, lisa, sad), (_, dave, speaking) = (each.frame() for each in receivers)
    assert_same_pose(lisa, frame.pose, 0)
    assert_same_pose(dave, frame.pose, 1)
    assert (time, lisa["root"][:3]) == (1.5, [1, 0, 0.5])
    assert lisa["LeftUpperLeg"][0] < 0  # In Unity, someone who faces +Z has their left at -X.
    assert (sad["Sorrow"] > 0.8, sad["Joy"], speaking["A"] > 0.5) == (True, 0, True)
    assert {"Joy", "Angry", "Sorrow", "Fun", "A", "I", "U", "E", "O", "Blink_L", "Blink_R"} <= sad.keys()
    assert 1100 < max(receivers[0].sizes) <= 1200


@pytest.mark.parametrize(("face", "smile"), [("arkit", "mouthSmileLeft"), ("perfect-sync", "MouthSmileLeft")])
def test_arkit_s_shapes_are_sent_in_place_of_the_expressions(scene, stack, face, smile):
    performance, receiver = Performance.load(scene), Marionette(stack)
    performance.send(feel(emotion="gloating", intensity=1))
    performance.step(1.5)
    frame, pose = performance.frame(), performance.pose(False)
    with vmc.sending(vmc.parse_targets([f"lisa={receiver.port}"], ["lisa"]), lambda: frame, 30, face):
        _, transforms, blends = receiver.frame(52)
    assert_same_pose(transforms, pose, 0)
    assert [name.lower() for name in blends] == [name.lower() for name in pose.face_shapes]
    assert list(blends.values()) == pytest.approx(pose.faces[0], abs=1e-6)
    assert (blends[smile] > 0.8, max(receiver.sizes) <= 1200) == (True, True)


@pytest.mark.process
def test_a_stage_sends_moving_poses_and_outlives_a_receiver(scene, stack):
    staying, going = Marionette(stack), Marionette(stack)
    options = ["--headless", "--vmc", f"lisa={staying.port}", "--vmc", f"dave={going.port}", "--vmc-fps", 20]
    with stage_process(scene / "log", scene, *options) as stage, stage.connect() as wire:
        going.frame()
        going.socket.close()
        wire.send(feel(emotion="joy", intensity=1))
        times = []
        while (frame := staying.frame())[2]["Joy"] < 0.8:
            times.append(frame[0])
        assert times == sorted(set(times))


@pytest.mark.process
def test_a_replay_sends_the_recorded_pose_with_no_window(scene, stack):
    live, receiver = LiveStage(scene), Marionette(stack)
    with live.recording(scene / "r.jsonl"):
        live.send(feel(emotion="anger"))
        live._performance.step(1)
    options = ["--headless", "--at", 0.8, "--vmc", f"lisa={receiver.port}", "--vmc-face", "perfect-sync"]
    done = greenroom("replay", scene / "r.jsonl", *options)
    time, transforms, blends = receiver.frame(52)
    playback = open_source(str(scene / "r.jsonl")).start()
    playback.seek(time)
    assert (done.returncode, time) == (0, pytest.approx(0.9, abs=0.11))
    assert_same_pose(transforms, playback.frame().pose, 0)
    assert blends["BrowDownLeft"] > 0.5


def eyes_sent(folder, cast):
    """The yaw to the left and the pitch down of each eye in degrees, as a character begins to look behind itself."""
    other = "[cast.b]\nposition = [2, -0.5]\nlook = { height = 1.2 }\n"
    (folder / "scene.toml").write_text(f"[cast.a]\nposition = [1.2, 0]\nfacing = 0\n{cast}\n{other}")
    performance = Performance.load(folder)
    performance.send({"type": "look", "character": "a", "target": "b"})
    performance.step(0.3)
    frame = performance.frame()
    bundles = vmc.bundles(frame, vmc.parse_targets(["a=39539"], ["a"])[0])
    sent = {
        (each.message.params or [""])[0]: each.message.params for one in bundles for each in OscPacket(one).messages
    }
    eyes = Rotation.from_quat([sent[name][4:] for name in ("LeftEye", "RightEye")]).as_euler("YXZ", True)
    sight = frame.faces[0, [FACE["gaze_x"], FACE["gaze_y"]]] * (35, -24)
    assert sight[0] > 30 > sight[1] > 3
    return eyes[:, :2] * (-1, 1), sight


@pytest.mark.parametrize("cast", ["", "avatar = 'plain.glb'", "avatar = 'usual.vrm'"])
def test_eyes_are_sent_once_through_vrm_s_usual_range_map(tmp_path, cast):
    Rig().save(tmp_path / "plain.glb")
    Rig().vrm().save(tmp_path / "usual.vrm")
    eyes, sight = eyes_sent(tmp_path, cast)
    assert eyes == pytest.approx(np.array([sight, sight]) / 9, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("old", [False, True])
def test_a_vrm_s_eyes_follow_its_own_range_for_each_direction(tmp_path, old):
    ranges = {"HorizontalOuter": (20, 12), "HorizontalInner": (70, 7), "VerticalDown": (90, 45)}
    if old:
        rig = Rig().old_vrm(firstPerson={f"lookAt{way}": {"xRange": x, "yRange": y} for way, (x, y) in ranges.items()})
    else:
        rig = Rig().vrm(
            lookAt={f"rangeMap{way}": {"inputMaxValue": x, "outputScale": y} for way, (x, y) in ranges.items()}
        )
    rig.save(tmp_path / "a.vrm")
    eyes, (yaw, pitch) = eyes_sent(tmp_path, "avatar = 'a.vrm'")
    assert eyes == pytest.approx(np.array([(12, pitch / 2), (yaw / 10, pitch / 2)]), abs=0.01)


def test_a_bare_port_numbers_the_whole_cast():
    targets = vmc.parse_targets(["39539"], ["a", "b"])
    assert [(each.character, each.address) for each in targets] == [
        ("a", ("127.0.0.1", 39539)),
        ("b", ("127.0.0.1", 39540)),
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["lisa"], "should be like 39539"),
        (["liza=9"], "did you mean 'lisa'"),
        (["0"], "ports run from 1"),
        (["65535"], "ports run from 1"),
        (["lisa=9", "dave=9"], "a port of its own"),
    ],
)
def test_bad_targets_are_refused(options, words):
    with pytest.raises(GreenroomError, match=words):
        vmc.parse_targets(options, ["lisa", "dave"])
