"""The baseline for posing: the same kind of work with Panda3D's own `Actor`, and nothing drawn.

Each has the rig's 55 joints in three subparts, each cross-fading two clips between their frames, and a head that is
turned by hand. It uses the fastest blend type and cached handles, and never reads a joint back.
"""

import math
import statistics
import time
from collections.abc import Callable
from functools import cache

import numpy as np
from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from greenroom import Stage
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINTS, PARENTS

CLIPS, FPS, FRAMES = ("first", "second"), 30, 60
FRAME, ROUNDS = 1 / 60, 9
SHOULDERS = ["leftShoulder", "rightShoulder"]
PARTS = {"legs": (["hips"], ["spine"]), "torso": (["spine"], SHOULDERS), "arms": (SHOULDERS, [])}
REST = physique("adult", "average").rest
BONES = (REST - REST[PARENTS] * (PARENTS >= 0)[:, None]).tolist()


def skeleton() -> core.NodePath:
    character = core.Character("rig")
    bundle = character.get_bundle(0)
    groups = {-1: core.PartGroup(bundle, "<skeleton>")}
    for joint, name in enumerate(JOINTS):
        rest = core.Mat4.translate_mat(*BONES[joint])
        groups[joint] = core.CharacterJoint(character, bundle, groups[PARENTS[joint]], name, rest)
    bundle.sort_descendants()
    return core.NodePath(character)


def clip(seed: int) -> core.NodePath:
    """Every joint sways about every axis."""
    bundle = core.AnimBundle("rig", FPS, FRAMES)
    phases = np.random.default_rng(seed).random((len(JOINTS), 3, 1))
    angles = 10 * np.sin(math.tau * (np.arange(FRAMES) / FRAMES + phases))
    groups = {-1: core.AnimGroup(bundle, "<skeleton>")}
    for joint, name in enumerate(JOINTS):
        groups[joint] = channel = core.AnimChannelMatrixXfmTable(groups[PARENTS[joint]], name)
        for table, values in zip(b"hprxyz", [*angles[joint].tolist(), *zip(BONES[joint])], strict=True):
            channel.set_table(bytes([table]), core.CPTA_float(core.PTA_float(list(values))))
    bundle.sort_descendants()
    return core.NodePath(core.AnimBundleNode("rig", bundle))


@cache
def show_base() -> ShowBase:
    core.load_prc_file_data("", "audio-library-name null")
    return ShowBase(windowType="none")


class Actors:
    def __init__(self, count: int) -> None:
        show_base()  # Subparts need its globals.
        self._clock = core.ClockObject.get_global_clock()
        self._clock.mode = core.ClockObject.M_slave
        self._clock.frame_time = 0
        model, clips = skeleton(), {name: clip(seed) for seed, name in enumerate(CLIPS)}
        self._actors = [Actor(model, clips) for _ in range(count)]
        self._handles = []
        for number, actor in enumerate(self._actors):
            for part, joints in PARTS.items():
                actor.makeSubpart(part, *joints)
            actor.setBlend(animBlend=True, frameBlend=True, blendType=core.PartBundle.BT_componentwise_quat)
            head = actor.controlJoint(None, "modelRoot", "head")
            for part in PARTS:
                for name in CLIPS:
                    actor.pose(name, number % FRAMES, partName=part)
                    actor.loop(name, restart=False, partName=part)
            pairs = [[actor.getAnimControl(name, part) for name in CLIPS] for part in PARTS]
            self._handles.append((actor.getPartBundle("modelRoot"), pairs, head))

    def step(self, seconds: float) -> None:
        self._clock.frame_time = now = self._clock.frame_time + seconds
        self._clock.frame_count += 1
        for number, (bundle, pairs, head) in enumerate(self._handles):
            share = 0.5 + 0.4 * math.sin(now + number)
            for first, second in pairs:
                bundle.set_control_effect(first, 1 - share)
                bundle.set_control_effect(second, share)
            head.set_h(30 * math.sin(2 * now + number))
            bundle.update()

    def hand(self) -> tuple[float, ...]:
        """Where one of them has its left hand, to show that they move."""
        matrix = core.Mat4()
        self._handles[0][0].find_child("leftHand").get_net_transform(matrix)
        return tuple(matrix.get_row3(3))


def milliseconds(work: Callable[[], object], times: int = 1) -> float:
    began = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - began) / times * 1000


def compare(stage: Stage, count: int, target: float, frames: int) -> None:
    """Takes turns with as many Actors, in rounds of `frames`, which should hold whole ticks."""
    actors = Actors(count)
    actors.step(FRAME)
    assert len(stage.pose(crowd=True).characters) == count
    hand, ours, theirs = actors.hand(), [], []
    for _ in range(ROUNDS):
        ours.append(milliseconds(lambda: (stage.step(FRAME), stage.pose(crowd=True)), frames))
        theirs.append(milliseconds(lambda: actors.step(FRAME), frames))
    assert actors.hand() != hand, "the Actors stood still"
    for title, times in ((f"{count:,} stock Actors (baseline)", theirs), ("A step and a pose", ours)):
        print(f"{title}: {statistics.median(times):.2f} ms a frame ({min(times):.2f} to {max(times):.2f})")
    print(f"{statistics.median(theirs) / statistics.median(ours):.1f} times as fast (target {target})")
