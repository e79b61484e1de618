"""The baseline for crowd_posing.py: the same kind of posing with Panda3D's own `Actor`, and nothing drawn.

Each has the rig's 55 joints in three subparts, each cross-fading two clips between their frames, and a head that is
turned by hand. It uses the fastest blend type and cached handles, and never reads a joint back.
"""

import math

import numpy as np
from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINTS, PARENTS

CLIPS, FPS, FRAMES = ("first", "second"), 30, 60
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


class Actors:
    def __init__(self, count: int) -> None:
        core.load_prc_file_data("", "audio-library-name null")
        self._base = ShowBase(windowType="none")  # Subparts need its globals.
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
        self._clock.frame_time = time = self._clock.frame_time + seconds
        self._clock.frame_count += 1
        for number, (bundle, pairs, head) in enumerate(self._handles):
            share = 0.5 + 0.4 * math.sin(time + number)
            for first, second in pairs:
                bundle.set_control_effect(first, 1 - share)
                bundle.set_control_effect(second, share)
            head.set_h(30 * math.sin(2 * time + number))
            bundle.update()

    def hand(self) -> tuple[float, ...]:
        """Where one of them has its left hand, to show that they move."""
        matrix = core.Mat4()
        self._handles[0][0].find_child("leftHand").get_net_transform(matrix)
        return tuple(matrix.get_row3(3))
