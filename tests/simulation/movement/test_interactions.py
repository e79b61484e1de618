"""The events `interact` and `hold`: who goes where, and how each one ends."""

import math
import random

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.content.animation.props import PROPS
from greenroom.content.animation.touches import TOUCHES
from greenroom.content.protocol.events import dump_event, parse_event
from greenroom.simulation.movement import interactions
from staging import apart, notices_of, of, path_of, revise, send, stage_of
from touching import PAIR, interact, simulation_of, until_touching

THREE = PAIR + "[cast.c]\nposition = [2.5, 0]\n"


def endings(notices):
    return [
        (each["type"], each.get("id"), each.get("reason")) for each in notices if each["type"] in ("arrived", "blocked")
    ]


def is_at_ease(stage):
    simulation = simulation_of(stage)
    is_busy = any(each.meeting or each.partner or each.errand for each in simulation.errands.people)
    return not is_busy and not simulation.state.acting.touching.touch.any()


@pytest.mark.parametrize("staging", ["tableau", "natural"])
@pytest.mark.parametrize("action", TOUCHES)
def test_a_touch_is_made_across_the_stage_and_announced_once(action, staging):
    stage = stage_of(f'staging = "{staging}"\n[models]\ntouch = false\n' + PAIR.replace("[-1.5, 0]", "[-0.5, -2]"))
    notices = notices_of(stage)
    send(stage, "hold", "a", prop="cup")
    interact(stage, action, id=7)
    until_touching(stage)
    (ax, az), (bx, bz) = of(stage, "a")["position"], of(stage, "b")["position"]
    assert abs(az - bz) < 0.4 * abs(ax - bx)
    assert all(abs(of(stage, name)["facing"]) < 100 for name in "ab")
    while not endings(notices):
        stage.step(0.1)
    assert 0.8 < apart(stage, "a", "b") < 1.5
    stage.step(3)
    assert endings(notices) == [("arrived", 7, None)]


def test_a_prop_is_held_given_and_put_down():
    stage = stage_of(PAIR)
    send(stage, "hold", "a", prop="Letter")
    interact(stage, "give")
    until_touching(stage)
    assert [of(stage, name)["holding"] for name in "ab"] == ["letter", None]
    stage.step(4)
    assert [of(stage, name)["holding"] for name in "ab"] == [None, "letter"]
    send(stage, "hold", "b", prop=None)
    stage.step(0.1)
    assert of(stage, "b")["holding"] is None


WALLS = "obstacles = [" + ", ".join(
    f"{{ at = {at}, size = {size} }}"
    for at, size in [([0.5, 1], [2.2, 0.2]), ([0.5, -1], [2.2, 0.2]), ([-0.5, 0], [0.2, 2.2]), ([1.5, 0], [0.2, 2.2])]
)
HOLD = {"type": "hold", "prop": "cup"}


@pytest.mark.parametrize(
    ("scene", "before", "action", "reason"),
    [
        (PAIR, [], "give", "empty_handed"),
        (PAIR, [HOLD | {"character": "a"}, HOLD | {"character": "b"}], "give", "hands_full"),
        (THREE, [{"type": "interact", "character": "c", "with": "b", "action": "hug"}], "handshake", "busy"),
        (PAIR + "seated = true\n", [], "hug", "cannot_move"),
        (PAIR, [{"type": "place", "character": "b", "position": [0.5, 0]}], "push", "cannot_move"),
        (WALLS + "]\n" + PAIR, [], "handshake", "unreachable"),
    ],
)
def test_a_touch_that_cannot_be_made_says_why(scene, before, action, reason):
    stage = stage_of(scene)
    notices = notices_of(stage)
    for event in before:
        stage.send(event)
    interact(stage, action, id=1)
    stage.step(15)
    assert [each for each in endings(notices) if each[1] == 1] == [("blocked", 1, reason)]
    assert is_at_ease(stage)


@pytest.mark.parametrize("has_begun", [False, True])
@pytest.mark.parametrize(
    ("event", "reason"),
    [
        ({"type": "leave", "character": "b"}, "gone"),
        ({"type": "leave", "character": "a"}, "gone"),
        ({"type": "move", "character": "b", "to": [2, -1]}, "gone"),
        ({"type": "place", "character": "b", "position": [3, 0]}, "gone"),
        ({"type": "move", "character": "a", "to": [-2, 0]}, "replaced"),
        ({"type": "interact", "character": "a", "with": "b", "action": "high_five"}, "replaced"),
    ],
)
def test_a_later_event_wins(event, reason, has_begun):
    stage = stage_of(PAIR)
    notices = notices_of(stage)
    interact(stage, "hug", id=1)
    if has_begun:
        until_touching(stage)
    stage.step(0.8)
    stage.send(event)
    stage.step(0.2)
    assert endings(notices)[:1] == [("blocked", 1, reason)]
    stage.step(20)
    assert [each[1] for each in endings(notices)].count(1) == 1
    assert is_at_ease(stage)


@pytest.mark.parametrize("action", ["handshake", "comfort"])
@pytest.mark.parametrize(
    "event",
    [
        {"type": "place", "position": [0.5, 0], "facing": 0},
        {"type": "posture", "posture": "kneel"},
        {"type": "posture", "posture": "sit", "on": "floor"},
    ],
)
def test_a_partner_who_is_placed_or_off_their_feet_stays_as_they_are(event, action):
    stage = stage_of(PAIR)
    stage.send(event | {"character": "b"})
    stage.step(4)
    before, notices = of(stage, "b"), notices_of(stage)
    interact(stage, action)
    stage.step(20)
    assert endings(notices) == [("arrived", None, None)]
    assert all(of(stage, "b")[key] == before[key] for key in ("position", "facing", "posture"))
    assert of(stage, "a")["posture"] == "stand"


def test_two_who_share_a_sofa_touch_without_getting_up():
    stage = stage_of('set = "living_room"\n' + PAIR)
    for name in "ba":
        send(stage, "posture", name, posture="sit", on="sofa")
    stage.step(12)
    notices = notices_of(stage)
    interact(stage, "comfort")
    assert not np.ptp(path_of(stage, 10), axis=0).any()
    assert endings(notices) == [("arrived", None, None)]


def test_the_partner_comes_to_someone_whom_a_host_keeps_placing():
    stage = stage_of(PAIR)
    notices = notices_of(stage)
    for tick in range(120):
        send(stage, "place", "a", position=[-1.5, 0], facing=45)
        if tick == 5:
            interact(stage, "handshake")
        stage.step(0.1)
    assert endings(notices) == [("arrived", None, None)]
    assert of(stage, "a")["position"] == [-1.5, 0]
    assert apart(stage, "a", "b") < 1.2


@pytest.mark.parametrize(("wall", "least", "most"), [(5.0, 0.6, 0.8), (1.2, 0.1, 0.36)])
def test_a_push_sends_the_other_back_but_not_into_furniture(wall, least, most):
    stage = stage_of(f"obstacles = [{{ at = [{wall}, 0], size = [0.2, 4] }}]\n" + PAIR)
    interact(stage, "push")
    until_touching(stage)
    assert least < path_of(stage, 8)[:, 1, 0].max() - 0.5 < most
    assert of(stage, "b")["facing"] < 0


def test_an_unasked_hand_stays_until_it_is_ended_and_tells_nobody():
    stage = stage_of(PAIR)
    notices, simulation = notices_of(stage), simulation_of(stage)
    interactions.begin(simulation.errands, 0, 1, "comfort", lasting=True)
    stage.step(30)
    assert [interactions.partner_of(simulation.errands, who) for who in (0, 1)] == [1, 0]
    assert simulation.state.acting.touching.touch.all()
    interactions.end(simulation.errands, 1)
    stage.step(2)
    assert is_at_ease(stage)
    assert not endings(notices)
    assert [person.home for person in simulation.errands.people] == [None, None]


@pytest.mark.parametrize("removed", ["a", "b"])
def test_an_edit_that_removes_one_of_a_pair_frees_the_other(removed):
    stage = stage_of(PAIR)
    interactions.begin(simulation_of(stage).errands, 0, 1, "comfort", lasting=True)
    stage.step(6)
    revise(stage, "[cast.b]\nposition = [0.5, 0]\n" if removed == "a" else "[cast.a]\nposition = [-1.5, 0]\n")
    stage.step(10)
    assert is_at_ease(stage)


@pytest.mark.slow
@pytest.mark.parametrize("action", ["push", "give", "hug"])
def test_a_snapshot_taken_at_any_point_of_a_touch_goes_on_alike(action):
    stage = stage_of(PAIR)
    send(stage, "hold", "a", prop="bag")
    interact(stage, action, id="x")
    stage.send({"type": "join", "character": "c", "at": 3.5})
    for _ in range(8):
        restored = Stage.restore(stage.snapshot())
        for each in (stage, restored):
            each.step(0.85)
        assert restored.state() == stage.state()
        assert np.array_equal(restored.pose().positions, stage.pose().positions)


@pytest.mark.slow
@pytest.mark.parametrize("staging", ["tableau", "natural"])
@pytest.mark.thorough
def test_every_touch_in_a_flood_of_events_ends_with_one_notice(staging):
    stage, draw = stage_of(f'staging = "{staging}"\n' + THREE + "[cast.d]\nseated = true\n"), random.Random(1)
    notices, sent = notices_of(stage), []
    for number in range(150):
        who, other = draw.sample("abcd", 2)
        spot = [draw.uniform(-2, 2), draw.uniform(-1, 1)]
        event = draw.choice(
            [
                *[{"type": "interact", "with": other, "action": draw.choice(TOUCHES), "id": number}] * 5,
                {"type": "hold", "prop": draw.choice([*PROPS, None])},
                {"type": "move", "to": draw.choice([spot, other])},
                {"type": "place", "position": spot},
                {"type": "posture", "posture": draw.choice(["sit", "kneel", "stand"])},
                {"type": "gesture", "clip": "wave"},
            ]
        )
        stage.send(event | {"character": who})
        sent += [number] if "id" in event else []
        stage.step(draw.choice([0, 0.15, 1, 3, 6]))
        assert np.isfinite(stage.pose().positions).all()
    stage.step(40)
    assert sorted(each[1] for each in endings(notices) if each[1] is not None) == sent
    assert is_at_ease(stage)
    assert all(math.hypot(*of(stage, name)["position"]) < 10 for name in "abcd")


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ({"type": "hold", "prop": "phnoe"}, "prop: unknown prop 'phnoe'.*phone"),
        ({"type": "interact", "with": "b", "action": "hugg"}, "action: unknown action 'hugg'.*hug"),
        ({"type": "interact", "with": "a", "action": "hug"}, "with: is a again"),
        ({"type": "interact", "with": "z", "action": "hug"}, "with: unknown character 'z'"),
        ({"type": "interact", "partner": "b", "action": "hug"}, "unknown key 'partner'"),
        ({"type": "interact", "action": "hug"}, "with: is required"),
    ],
)
def test_a_bad_name_is_refused_with_the_nearest(event, words):
    with pytest.raises(GreenroomError, match=words):
        stage_of(PAIR).send(event | {"character": "a"})


def test_an_event_is_stored_as_it_is_sent():
    event = {"type": "interact", "character": "a", "with": "b", "action": "high_five"}
    assert dump_event(parse_event(event | {"action": "High five"})) == event
