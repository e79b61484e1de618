"""A tick of a crowd's motion against a plain loop over people, in 64-bit numbers."""

import cmath
import copy
import math

import numpy as np
import pytest

from greenroom.base import randomness
from staging import stage_of

SCENE = "[crowd]\ncount = 90\narea = [18, 18]\nemotions = { joy = [0, 1], sadness = [0, 1] }"


def clamp(value, low, high):
    return min(max(value, low), high)


def move_body(one, x, z, heading, look):
    earlier, start = one.start, one.end
    heading = start[2] + math.remainder(heading - start[2], math.tau)
    step = clamp(0.4 * (clamp(math.remainder(look - heading, math.tau), -1.35, 1.35) - start[3]), -0.33, 0.33)
    turning = start[3] - earlier[3]
    speed = math.hypot(x - start[0], z - start[1]) / 0.1 / one.scale
    pace = min(speed / 0.7, 1) + clamp((speed - 1.45) / 0.8, 0, 1)
    paces = [was + clamp(0.6 * (pace - was), -most, most) for was, most in zip(start[4:], (0.3, 0.14), strict=True)]
    one.start, one.end = (
        start,
        np.array([x, z, heading, start[3] + clamp(step, turning - 0.14, turning + 0.14), *paces]),
    )


def plan_steps(one):
    velocity = (one.end[:2] - one.start[:2]) / 0.1
    speed = math.hypot(*velocity) / one.scale
    stance = min(0.62 / (speed + 1e-6), 0.56)
    out = cmath.rect(0.088 * one.scale, -one.end[2])
    astray = one.end[:3, None] + np.outer([out.real, out.imag, 0.1], [1, -1]) - one.lands_at
    gap = np.hypot(*astray[:2]) / one.scale
    one.lift, one.land, one.aimed_at = (
        np.maximum(one.lift - 0.1, -10),
        np.maximum(one.land - 0.1, -9),
        one.lands_at.copy(),
    )
    foot, latest = int(one.lift[1] < one.lift[0]), one.lift.max()
    period = np.interp(int(speed * 50) / 50, (0, 0.6, 1.2, 1.9, 3, 5), (0.5, 0.55, 0.47, 0.37, 0.31, 0.25))
    period *= 0.44 + one.scale / 2
    begins = max(clamp(0.1 - (gap[foot] - 0.39) / (speed + 1e-6), latest + 0.14, latest + period), 0)
    if one.land[foot] <= 0 and begins < 0.1 and (gap + 0.16 * abs(astray[2])).max() > 0.07:
        one.lifted_from[:, foot] = one.lands_at[:, foot]
        one.lift[foot], one.land[foot] = begins, begins + 2 * period - min(stance, 1.15 * period)
    astray[:2] += np.outer(velocity, one.land + 0.42 * stance - 0.1)
    one.lands_at += astray * (one.land > 0.17)


def play_takes(one, label, intensity, chance):
    strength = int(intensity > 0.4) + int(intensity > 0.68)
    # Times are added in 32 bits, because ticks fall on the very thresholds.
    one.elapsed, one.age = np.float32(one.elapsed) + 0.1, np.float32(one.age) + 0.1
    one.intensity[1] = one.intensity[2]
    outgrown, spent = strength != one.take[1] // 4 and one.age > 1.4, one.elapsed[1] > 5.1 or one.age > 5.2
    if one.age >= 0.8 and (label != one.label[1] or outgrown or spent):
        onward, entry = divmod(3 * chance, 1)
        one.label, one.take = [one.label[1], label], [one.take[1], 4 * strength + (one.take[1] + 1 + onward) % 4]
        one.elapsed, one.intensity, one.age = [one.elapsed[1], 1.2 * entry], [one.intensity[1], intensity, intensity], 0
    elif label == one.label[1]:
        one.intensity[2] += clamp(intensity - one.intensity[2], -0.12, 0.12)


class Person:
    def __init__(self, state, who):
        vars(self).update({name: array[..., who].astype(float) for name, array in state._asdict().items()})


def test_bodies_steps_and_takes_agree_with_a_plain_loop_and_leave_the_last_state_alone():
    stage = stage_of(SCENE)
    stage.send({"type": "stimulus", "position": [0, 0], "radius": 5, "emotion": "fear", "intensity": 1, "at": 1.7})
    simulation = stage._performance.simulation
    for seconds in (0, 1.5, 1.2):
        stage.step(seconds)
        state, was = simulation.crowd, simulation.crowd.acting
        kept = copy.deepcopy(was)
        stage.step(0.1)
        chances = randomness.uniform(simulation.model.crowd.streams, "take", simulation.ticks)
        people = [Person(was, who) for who in range(90)]
        for who, one in enumerate(people):
            move_body(one, state.places[who].real, state.places[who].imag, state.heading[who], state.look[who])
            plan_steps(one)
            play_takes(one, state.shown[who], state.shown_intensity[who], chances[who])
        for name in vars(people[0]):
            expected = np.stack([getattr(one, name) for one in people], -1)
            assert np.abs(getattr(state.acting, name) - expected).max() == pytest.approx(0, abs=1e-4), name
            assert (getattr(was, name) == getattr(kept, name)).all()
