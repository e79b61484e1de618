"""Short ways to set up and drive a stage in a test."""

import math
import tempfile
from pathlib import Path

import numpy as np

from greenroom import Stage
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT

FIVE = ("a", "b", "c", "d", "e")


def stage_of(text, seed=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.toml"
        path.write_text(text, encoding="utf-8")
        return Stage.load(path, seed)


def revise(stage, text):
    stage._performance.revise(stage_of(text)._performance.simulation.model.scene, [])


def cast(*names):
    return "".join(f"[cast.{name}]\n" for name in names)


def responds(who, to, sees, feels, weight):
    return f'[relationships.{who}.{to}]\nresponses = [{{ sees = "{sees}", feels = "{feels}", weight = {weight} }}]\n'


def send(stage, kind, character, /, **fields):
    stage.send({"type": kind, "character": character, **fields})


def feel(stage, character, emotion, intensity=0.8, seconds=1000):
    send(stage, "emotion", character, emotion=emotion, intensity=intensity, seconds=seconds)


def look(stage, character, target, seconds=1000):
    send(stage, "look", character, target=target, seconds=seconds)


def of(stage, character):
    return stage.state()["characters"][character]


def felt(stage, character, emotion):
    return of(stage, character)["felt"].get(emotion, 0)


def film(stage, seconds, rate=60):
    """Positions and rotations, each (frames, characters, joints, ...)."""
    poses = []
    for _ in range(round(seconds * rate)):
        stage.step(1 / rate)
        poses.append(stage.pose())
    return np.array([pose.positions for pose in poses]), np.array([pose.rotations for pose in poses])


def degrees_off(pose, joint, character, target):
    """The angle between where a character's joint faces and the line from its head to another's."""
    way = q.unit(pose.positions[target, JOINT["head"]] - pose.positions[character, JOINT["head"]])
    return np.degrees(np.arccos(q.dot(q.rotate(pose.rotations[character, JOINT[joint]], q.Z), way)))


def related(*pairs):
    """Each is "who to kind"."""
    return "".join(f'[relationships.{who}.{to}]\nkind = "{kind}"\n' for who, to, kind in map(str.split, pairs))


def apart(stage, one, other):
    return math.dist(of(stage, one)["position"], of(stage, other)["position"])


def path_of(stage, seconds):
    """(ticks, characters, 2): everyone's x and z."""
    path = []
    for _ in range(round(seconds * 10)):
        stage.step(0.1)
        path.append([each["position"] for each in stage.state()["characters"].values()])
    return np.array(path)


def notices_of(stage):
    """A list that gains each notice from now on."""
    notices = []
    stage._performance.listeners.append(notices.extend)
    return notices
