"""The numbers that the figure shaders need: those fixed by a look, and those that follow a pose."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.bodies.people.fitting import ARM_DROP, Fitting
from greenroom.content.animation.action_units import action_units, sided_channel
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import PATTERNS, features, hair_styles
from greenroom.motion.body.physique import physique
from greenroom.motion.body.quaternions import IDENTITY, inverse, multiply, rotate
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, SIDES, both
from greenroom.motion.springs.solver import SHIFT, TURN

_SPRING_INFLUENCES = 4

LANDMARKS = [*both("LowerArm"), *both("MiddleProximal"), *both("Foot"), *both("Toes"), JOINT["hips"]]


def vectors_for(channels: Sequence[str]) -> int:
    return -(-len(channels) // 4)


def figure_defines(channels: Sequence[str], array: str) -> tuple[str, ...]:
    """`array` holds these channels of a face, and any others are zero.

    A shader reads a channel by its name in capitals, for the side of the face that it is drawing. With `BOTH_` before
    the name, it gets only what the two sides share.
    """
    shared = dict.fromkeys(FACE_CHANNELS, "0.0")
    shared |= {name: f"{array}[{index // 4}].{'xyzw'[index % 4]}" for index, name in enumerate(channels)}
    terms = {name: [value] for name, value in shared.items()}
    for number, unit in action_units().units.items():
        if (sided := sided_channel(number)) in channels:
            for name, share in unit.face.model_dump(exclude_defaults=True).items():
                terms[name].append(f"{share:.3f} * max(face_side * {shared[sided]}, 0.0)")
    return (
        f"JOINTS {len(JOINTS)}",
        f"HEAD_JOINT {JOINT['head']}",
        f"LANDMARKS {len(LANDMARKS)}",
        f"FACE_VECTORS {vectors_for(channels)}",
        *(f"{name.upper()} ({' + '.join(each)})" for name, each in terms.items()),
        *(f"BOTH_{name.upper()} {value}" for name, value in shared.items()),
    )


FACE_VECTORS, DEFINES = vectors_for(FACE_CHANNELS), figure_defines(FACE_CHANNELS, "expression")


def bind_pose(look: Look) -> tuple[Floats, Floats]:
    """Each joint's position in metres and its rotation, in the pose that the meshes are made in."""
    body = physique(look.age, look.build, look.height)
    positions, rotations = body.rest.copy(), np.tile(IDENTITY, (len(JOINTS), 1))
    for side, drop in zip(SIDES, (ARM_DROP, inverse(ARM_DROP)), strict=True):
        arm = [JOINT[f"{side}UpperArm"]]
        for joint, parent in enumerate(PARENTS):
            if parent in arm:
                arm.append(joint)
        positions[arm] = body.rest[arm[0]] + rotate(drop, body.rest[arm] - body.rest[arm[0]])
        rotations[arm] = drop
    return positions * body.scale, rotations


def dual_quaternions(bind_positions: Floats, bind_rotations: Floats, positions: Floats, rotations: Floats) -> Floats:
    """From the bind pose to a pose: (..., joints, 8), the real part and then the dual."""
    real = multiply(rotations, inverse(bind_rotations))
    shift = np.zeros_like(real)
    shift[..., :3] = positions - rotate(real, bind_positions)
    return np.concatenate([real, multiply(shift, real) / 2], axis=-1)


def spring_attributes(joints: Ints, weights: Floats) -> dict[str, AnyArray]:
    """What springs.glsl reads of each vertex, from any number of spring joints and their weights: (vertices, k)."""
    padding = (0, 0), (0, _SPRING_INFLUENCES)
    joints, weights = np.pad(joints, padding), np.pad(weights, padding)
    order = np.argsort(-weights, axis=1, kind="stable")[:, :_SPRING_INFLUENCES]
    joints, weights = np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
    return {"spring_joints": joints * (weights > 0), "spring_weights": weights}


def spring_table(moves: Floats | None, hips: Floats) -> Floats:
    """The texels of springs.glsl, (joints, 2, 4), from a figure's part of `Frame.springs`."""
    if moves is None:
        return np.array([[IDENTITY, np.zeros(4)]])
    table = moves.copy()
    table[:, SHIFT, :3] += hips - rotate(moves[:, TURN], hips)
    return table


def look_uniforms(look: Look) -> dict[str, Floats]:
    """Each is a vec4, described where a shader declares it."""
    body = physique(look.age, look.build, look.height)
    fitting = Fitting(look, body, 1)
    age, eyes, beard = fitting.age, features().eyes[look.eyes], features().facial_hair[look.facial_hair]
    values = {
        "head_frame": [*body.head_centre * body.scale, body.head_size * body.scale],
        "cloth_pattern": [*fitting.colour("accent"), PATTERNS.index(look.pattern)],
        "eye_shape": [eyes.width, eyes.height, eyes.slant, eyes.corners],
        "eye_paint": [*fitting.colour("eye"), look.lashes],
        "hair_paint": [*fitting.colour("hair"), hair_styles().styles[look.hair].stubble],
        "face_sizes": [features().brows[look.brows], features().lips[look.lips], beard.moustache, beard.density],
        "face_marks": [look.freckles, max(look.wrinkles, age.lines), features().noses[look.nose].wings, age.maturity],
    }
    return {name: np.array(value, float) for name, value in values.items()}
