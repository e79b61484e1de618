"""Bodies that follow goals: walking, running, passing each other, and keeping up with a host."""

import numpy as np
import pytest

from greenroom import Stage
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.planning.goals import HURRY
from greenroom.simulation.movement.intentions import Errand
from pose_measures import fastest, foot_drift, standing_heights
from staging import feel, film, send, stage_of

ALONE = "[cast.a]\nposition = [0, 0]\nfacing = 90\n"
DOORWAY = "obstacles = [{ at = [0, 4.4], size = [0.3, 8] }, { at = [0, -4.4], size = [0.3, 8] }]\n"


def standing_at(*places):
    return "".join(f"[cast.p{who}]\nposition = [{x:.3f}, {z:.3f}]\n" for who, (x, z) in enumerate(places))


def walk(stage, seconds):
    """The roots (ticks, characters, 3) until everyone has stopped, and the notices."""
    simulation, roots, notices = stage._performance.simulation, [], []
    stage._performance.listeners.append(notices.extend)
    for tick in range(round(seconds * 10)):
        stage.step(0.1)
        steps = simulation.state.acting.footwork
        roots.append(steps.root.copy())
        if tick > 2 and not steps.velocity.any() and not any(each.errand for each in simulation.errands.people):
            break
    stage._performance.listeners.pop()
    return np.array(roots), [each["type"] for each in notices if each["type"] in ("arrived", "blocked")]


def speeds(roots):
    return np.hypot(*np.diff(roots[:, 0, :2], axis=0).T) * 10


def nearest_pair(roots):
    places = roots[..., :2] @ (1, 1j)
    places = np.concatenate([places, (places[1:] + places[:-1]) / 2])
    return (np.abs(places[:, :, None] - places[:, None]) + 9 * np.eye(places.shape[1])).min()


def assert_sure_footed(stage, positions, rotations, degrees=20):
    trunk, limb = fastest(rotations)
    assert limb[0] <= degrees, limb
    assert trunk[0] <= degrees / 2, trunk
    assert foot_drift(positions, standing_heights(stage)) < 0.012
    assert positions[..., 1].min() > 0


@pytest.mark.parametrize(("manner", "speed"), [("walk", 1.1), ("run", 2.6)])
def test_a_traveller_reaches_its_pace_and_stops_exactly_without_overshooting(manner, speed):
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[-5, 0], manner=manner, facing=0)
    roots, notices = walk(stage, 5 / speed + 2.2)
    assert notices == ["arrived"]
    assert speeds(roots).max() == pytest.approx(speed, rel=0.05)
    assert (np.diff(roots[:, 0, 0]) <= 1e-9).all()
    assert roots[-1, 0, :2] == pytest.approx((-5, 0), abs=1e-6)


@pytest.mark.parametrize("to", [[0, 0.6], [-0.7, 0], [0.1, -0.4]])
def test_a_short_way_is_stepped_without_turning(to):
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=to, facing=90)
    roots, notices = walk(stage, 2.5)
    assert notices == ["arrived"]
    assert np.ptp(roots[:, 0, 2]) < 1e-6


def test_nobody_slows_at_a_corner():
    stage = stage_of("obstacles = [{ at = [2.5, 0], size = [1, 2] }]\n" + ALONE)
    send(stage, "move", "a", to=[5, 0])
    roots, _ = walk(stage, 10)
    assert np.abs(roots[:, 0, 1]).max() > 1.2
    assert speeds(roots)[8:-14].min() > 1.05


@pytest.mark.slow
@pytest.mark.parametrize(
    ("manner", "emotion", "height"), [("walk", "anger", 1.3), ("walk", "joy", 2), ("run", "fear", 1.6)]
)
def test_feet_do_not_slide_through_starts_turns_and_stops(manner, emotion, height):
    stage = stage_of(ALONE + f"look = {{ height = {height} }}")
    feel(stage, "a", emotion)
    shots = []
    for to, seconds in (([4, 0], 2), ([0, 2], 4.5), ([0.5, 2], 1.5), ([-1, 0], 3)):
        send(stage, "move", "a", to=to, manner=manner)
        shots.append(film(stage, seconds))
    assert_sure_footed(stage, *map(np.concatenate, zip(*shots, strict=True)), degrees=22 if manner == "walk" else 30)


@pytest.mark.parametrize(("manner", "flies"), [("walk", False), ("run", True)])
def test_only_a_runner_leaves_the_ground_and_bends_its_arms(manner, flies):
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[12, 0], manner=manner)
    stage.step(1.5)
    positions = film(stage, 1.5)[0][:, 0]
    soles = positions[:, both("Foot") + both("Toes"), 1] - standing_heights(stage)[0, both("Foot") + both("Toes")]
    assert (soles.min(1) > 0.01).mean() > 0.15 if flies else soles.min(1).max() < 0.01
    arm = q.length(positions[:, JOINT["leftHand"]] - positions[:, JOINT["leftUpperArm"]])
    assert (arm.mean() < 0.35) == flies
    assert np.ptp((positions[:, JOINT["leftHand"]] - positions[:, 0])[:, 0]) > 0.2


def test_a_hurry_is_between_a_walk_and_a_run():
    stage = stage_of(ALONE)
    stage._performance.simulation.errands.go(0, (6.0, 0.0, 0.0), HURRY, Errand())
    assert speeds(walk(stage, 6)[0]).max() == pytest.approx(1.6, rel=0.05)


def test_a_gesture_keeps_the_arms_from_swinging():
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[12, 0])
    send(stage, "gesture", "a", clip="cheer", seconds=4)
    stage.step(3)
    positions = stage.pose().positions[0]
    assert positions[both("Hand"), 1].min() > positions[JOINT["upperChest"], 1]


def test_emotions_set_the_pace_and_the_length_of_a_step():
    def speed_and_step(emotion):
        stage = stage_of(ALONE)
        feel(stage, "a", emotion)
        send(stage, "move", "a", to=[20, 0])
        speed = speeds(walk(stage, 3)[0])[-1]
        return speed, np.ptp(stage._performance.simulation.state.acting.footwork.planted_at[0, :, 0])

    neutral, sad, angry, afraid = map(speed_and_step, ("neutral", "sadness", "anger", "fear"))
    assert sad[0] < 0.7 * neutral[0] < neutral[0] < afraid[0] < angry[0]
    assert max(sad[1], afraid[1]) < 0.9 * neutral[1]


@pytest.mark.parametrize("manner", ["walk", "run"])
@pytest.mark.parametrize(("has_door", "half"), [(False, 0.5), (False, 2.5), (True, 1.0), (True, 2.5)])
def test_two_who_swap_places_get_past_each_other(has_door, half, manner):
    stage = stage_of(DOORWAY * has_door + standing_at((-half, 0), (half, 0)))
    send(stage, "move", "p0", to=[half + 0.6, 0], manner=manner)
    send(stage, "move", "p1", to=[-half - 0.6, 0], manner=manner)
    roots, notices = walk(stage, 14)
    assert notices == ["arrived"] * 2
    assert nearest_pair(roots) > 0.38


def test_two_queues_get_through_one_doorway():
    stage = stage_of(
        DOORWAY + standing_at(*((side * (1 + 0.6 * row), 0.2 * row) for row in range(3) for side in (1, -1)))
    )
    for who in range(6):
        send(stage, "move", f"p{who}", to=[3.5 if who % 2 else -3.5, who // 2 - 1])
    roots, notices = walk(stage, 30)
    assert notices == ["arrived"] * 6
    assert nearest_pair(roots) > 0.38


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seed"), [("living_room", 1), ("classroom", 2), ("restaurant", 3), ("green_room", 4)])
def test_people_sent_about_a_room_at_random_arrive_and_touch_nothing(name, seed):
    stage = stage_of(f'set = "{name}"\n' + standing_at(*((x - 2.5, 0) for x in range(6))), seed)
    floor, choices = stage._performance.simulation.model.floor, np.random.default_rng(seed)
    for _ in range(4):
        for who in range(6):
            to = floor.standing_room(complex(*choices.uniform((-4, -2), (4, 2))), 1.5, 0j)
            send(stage, "move", f"p{who}", to=[to.real, to.imag], manner=str(choices.choice(["walk", "run"])))
        roots, notices = walk(stage, 25)
        assert notices == ["arrived"] * 6
        assert nearest_pair(roots) > 0.38
        assert floor.clearance(roots[..., :2] @ (1, 1j)).min() > 0.15


@pytest.mark.slow
def test_a_hundred_in_a_small_room_never_overlap_and_every_errand_ends():
    places = [(0.62 * (who % 14) - 4, 0.6 * (who // 14) - 1.5) for who in range(100)]
    stage = stage_of('set = "green_room"\n' + standing_at(*places))
    for who, other in enumerate(np.random.default_rng(0).permutation(100)):
        send(stage, "move", f"p{who}", to=list(places[other]))
    roots, notices = walk(stage, 90)
    assert len(notices) == 100
    assert nearest_pair(roots) > 0.33


@pytest.mark.slow
@pytest.mark.parametrize("speed", [0.05, 1.1, 3])
@pytest.mark.parametrize("degrees", [0, 100, 180])
def test_feet_keep_up_with_a_host_in_any_direction(speed, degrees):
    stage, shots = stage_of(ALONE), []
    way = speed * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    for frame in range(1, 91):
        send(stage, "place", "a", position=(way * min(frame / 30, 2)).tolist(), facing=90)
        shots.append(film(stage, 1 / 30))
    positions, rotations = map(np.concatenate, zip(*shots, strict=True))
    assert_sure_footed(stage, positions[45:120], rotations[45:120], degrees=20 if speed < 2 else 35)
    assert q.length(positions[:, 0, both("Foot"), ::2] - positions[:, 0, :1, ::2]).max() < 0.62
    assert q.length(positions[-1, 0, both("Foot"), ::2] - 2 * way).max() < 0.25


def test_a_host_that_sends_small_steps_every_frame_turns_the_body_along_them():
    stage = stage_of(ALONE)
    for frame in range(90):
        send(stage, "place", "a", position=[0, -frame / 60])
        stage.step(1 / 60)
    assert abs(stage.state()["characters"]["a"]["facing"]) == pytest.approx(180)


def test_a_long_jump_is_a_cut_with_the_feet_under_the_body():
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[3, 0])
    stage.step(1.2)
    send(stage, "place", "a", position=[-4, 2], facing=0)
    stage.step(0.1)
    positions, _ = film(stage, 0.3)
    assert q.length(positions[:, 0, [0, *both("Foot")], ::2] - (-4, 2)).max() < 0.25


def test_a_snapshot_taken_in_the_air_continues_identically():
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[4, 1], manner="run")
    send(stage, "posture", "a", posture="kneel")
    stage.step(1.13)
    twin = Stage.restore(stage.snapshot())
    assert np.array_equal(film(stage, 4, 10)[0], film(twin, 4, 10)[0])


def test_a_host_that_sets_off_at_once_while_turning_causes_no_lunge():
    stage = stage_of("[cast.kenji]\nposition = [-3, 0]\nfacing = 30")
    stage.step(1)
    standing, hips = stage.pose().positions[0, 0, 1], []
    for frame in range(1, 31):
        send(stage, "place", "kenji", position=[-3 + 1.5 * frame / 30, 0], facing=min(30 + 18 * frame, 90))
        stage.step(1 / 30)
        hips.append(stage.pose().positions[0, 0, 1])
    assert standing - min(hips) < 0.12
