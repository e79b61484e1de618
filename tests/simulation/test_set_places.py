"""The places and seats that the built-in sets name."""

import numpy as np
import pytest

from greenroom.bodies.scenery.solids import solids_by_prop
from greenroom.content.scenes.sets import load_set, set_names
from greenroom.motion.body.rig import JOINT, both
from staging import send, stage_of

# Joints, and how much flesh each has round it. A cushion gives a little.
FLESH = {JOINT["spine"]: 0.07, JOINT["upperChest"]: 0.07, JOINT["head"]: 0.1}
FLESH |= {
    joint: radius for name, radius in (("UpperLeg", 0.03), ("LowerLeg", 0.04), ("Foot", 0.03)) for joint in both(name)
}


def outcome(stage, kind, character, **fields):
    notices = []
    stage._performance.listeners[:] = [notices.extend]
    send(stage, kind, character, **fields)
    while not (ends := [each["type"] for each in notices if each["type"] in ("arrived", "blocked")]):
        stage.step(0.5)
    return ends[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", set_names())
def test_every_place_can_be_reached(name):
    stage, places = stage_of(f'set = "{name}"\n[cast.a]'), load_set(name).places
    assert places
    for place, named in places.items():
        assert outcome(stage, "move", "a", to=place, manner="run") == "arrived", place
        x, z = stage.state()["characters"]["a"]["position"]
        assert np.hypot(x - named.at[0], z - named.at[-1]) < 1.35, place


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name in set_names() if any(each.seats for each in load_set(name).places.values())]
)
def test_every_seat_holds_a_body_up_without_it_entering_the_furniture(name):
    design = load_set(name)
    seats = [(place, seat) for place, named in design.places.items() if place not in named.also for seat in named.seats]
    looks = "".join(f"[cast.p{who}]\nlook = {{ height = {(1.35, 1.6, 1.9)[who % 3]} }}\n" for who in range(len(seats)))
    stage = stage_of(f'set = "{name}"\n' + looks)
    for who, (place, _) in enumerate(seats):
        assert outcome(stage, "posture", f"p{who}", posture="sit", on=place) == "arrived", place
    positions = stage.pose().positions
    shins = (positions[:, both("LowerLeg")] + positions[:, both("Foot")]) / 2
    under_hips = positions[:, both("UpperLeg")].mean(1, keepdims=True) - (0, 0.1, 0)
    points = np.concatenate([positions[:, list(FLESH)], shins, under_hips], 1)
    clear = np.min([solid.distance(points) for group in solids_by_prop(design) for solid in group], 0)
    assert (clear[:, :-1] > [*FLESH.values(), 0.025, 0.025]).all(), clear.round(2)
    assert clear[:, -1].max() < 0.02, "someone sits on air"
