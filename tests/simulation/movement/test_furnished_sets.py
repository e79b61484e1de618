"""Entering, sitting and leaving in the sets whose seats are in the acting area."""

import math

import numpy as np
import pytest

from greenroom.bodies.scenery.solids import solids_by_prop
from greenroom.content.scenes.sets import load_set
from staging import apart, cast, of, path_of, send, stage_of

EIGHT = tuple("abcdefgh")


def blocked(stage):
    return [(each["character"], each["reason"]) for each in stage.notices() if each["type"] == "blocked"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["drawing_room", "meeting_room", "cafe"])
def test_eight_adults_enter_sit_facing_the_group_and_leave_without_meeting_the_furniture(name):
    stage, design, places = stage_of(f'set = "{name}"\nstaging = "natural"'), load_set(name), []

    def everyone(kind, **fields):
        for who in EIGHT:
            send(stage, kind, who, **fields)
        stage.step(0.2)
        while any(person.errand for person in stage._performance.simulation.errands.people):
            places.extend(stage._performance.simulation.errands.places().tolist())
            stage.step(0.2)

    everyone("join", look={"age": "adult"})
    everyone("posture", posture="sit")
    sitters = [of(stage, who) for who in EIGHT]
    assert {each["posture"] for each in sitters} == {"sit"}
    middle = np.mean([each["position"] for each in sitters], axis=0)
    for each in sitters:
        bearing = math.degrees(math.atan2(*(middle - each["position"])))
        assert abs((bearing - each["facing"] + 180) % 360 - 180) < 60
    everyone("leave")
    assert not blocked(stage)
    points = np.array([(each.real, height, each.imag) for each in places for height in (0.42, 0.66)])
    near = (solid for group in solids_by_prop(design) for solid in group if solid.centre[1] < 2.3)
    assert min(solid.distance(points).min() for solid in near) > 0


@pytest.mark.parametrize("name", ["drawing_room", "living_room"])
def test_people_come_and_go_by_the_door(name):
    stage, (x, _, z) = stage_of(f'set = "{name}"\nstaging = "natural"'), load_set(name).places["door"].at
    send(stage, "join", "a", position=[-1, 0.5])
    assert np.linalg.norm(path_of(stage, 9)[:, 0] - (x, z), axis=1).min() < 0.7
    send(stage, "leave", "a")
    stage.step(0.1)
    way = []
    while figures := stage._performance.frame_without_springs().figures:
        way.append(figures[0].position)
        stage.step(0.2)
    assert min(math.dist(each, (x, z)) for each in way) < 0.7


def test_the_seated_have_the_sets_own_seats_from_the_start_after_a_cut_and_once_they_have_joined():
    stage = stage_of('set = "meeting_room"\ntable = true\n' + cast("a", "b"))
    assert [of(stage, who)["posture"] for who in "ab"] == ["sit", "sit"]
    assert stage._performance.frame().table is None
    stage.send({"type": "set", "set": "cafe"})
    stage.step(0.1)
    assert [of(stage, who)["posture"] for who in "ab"] == ["sit", "sit"]
    send(stage, "join", "c")
    stage.step(14)
    assert of(stage, "c")["posture"] == "sit"
    assert apart(stage, "a", "c") < 2.5


def test_a_full_place_sends_a_sitter_to_the_next_seat_and_a_full_room_leaves_them_standing():
    seats = {seat for place in load_set("office").places.values() for seat in place.seats}
    names = [f"p{number}" for number in range(len(seats) + 1)]
    stage = stage_of(cast(*names))
    stage.send({"type": "set", "set": "office"})
    for who, on in zip(names, ["sofa", "couch"] * len(names), strict=False):
        send(stage, "posture", who, posture="sit", on=on)
    stage.step(0.1)
    assert len({tuple(of(stage, who)["position"]) for who in names if of(stage, who)["posture"] == "sit"}) == len(seats)
    assert blocked(stage) == [(names[-1], "taken")]


def test_a_walker_goes_round_an_empty_chair():
    stage = stage_of("[cast.a]\nseated = true\nposition = [0, 0]\n[cast.b]\nposition = [-2, -0.5]")
    send(stage, "move", "a", to=[0, 2])
    stage.step(4)
    send(stage, "move", "b", to=[2, -0.5])
    assert np.linalg.norm(path_of(stage, 6)[:, 1] - (0, -0.5), axis=1).min() > 0.4
