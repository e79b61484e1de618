"""The crowd's kernels against plain loops in 64-bit numbers, and on one thread against several."""

import cmath
import copy
import gzip
import json
import math

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.base import randomness
from greenroom.base.compiling import threads
from greenroom.mind import masking
from greenroom.simulation.crowd import census, destinations, feeling, storage, walking
from greenroom.simulation.crowd.population import WALKS
from staging import stage_of

MIXED = """
set = "restaurant"
[cast.a]
[crowd]
count = 110
area = [22, 16]
emotions = { joy = [0, 1], sadness = [0, 1] }
groups.commuters = { count = 30, walk = "commute", mask = {} }
groups.posted = { count = 20, walk = "stand", flees = false, mask = { emotion = "joy", mode = "leak" } }
"""
BANG = {"type": "stimulus", "position": [0, 0], "radius": 5, "emotion": "fear", "intensity": 0.9, "at": 1}
NOBODY = feeling.CastInCrowd.none()


@pytest.fixture(scope="module")
def simulation():
    stage = stage_of(MIXED)
    stage.send(BANG)
    stage.step(3.2)
    return stage._performance.simulation


@pytest.fixture
def crowd(simulation):
    """Its state twice, to change and to keep, and its population."""
    return copy.deepcopy(simulation.crowd), copy.deepcopy(simulation.crowd), simulation.model.crowd


def clamp(value, low, high):
    return min(max(value, low), high)


def bearing(way):
    return math.atan2(way.real, way.imag)


def wrap(angle):
    return math.remainder(angle, math.tau)


def nearest_furniture(ground, place):
    cell = (place - complex(ground.left, ground.back)) / 0.1
    across, along = ground.nearest.shape
    return complex(ground.nearest[clamp(round(cell.real), 0, across - 1), clamp(round(cell.imag), 0, along - 1)])


def plain_walk(state, population, near, obstacle, velocity):
    places, (low, high) = state.places.tolist(), population.bounds @ (1, 1j)
    ways = (state.goal - state.places).tolist()
    courses = [way / abs(way) * hurry if abs(way) > 0.6 else 0j for way, hurry in zip(ways, state.hurry, strict=True)]
    for me, place in enumerate(places):
        others = [(places[each], 0.5, courses[each]) for each in near.other[near.person == me]]
        others += [(obstacle, 0.75, 4 * velocity), (nearest_furniture(population.ground, place), 0.3, 0)]
        met = [(cmath.rect(1, cmath.phase(at - place)), abs(at - place) - width, way) for at, width, way in others]
        urge = complex(courses[me])
        for toward, gap, course in met:
            relative, nearness = (courses[me] - course) / toward, clamp(1 - gap / 1.1, 0, 1)
            closing = max(relative.real, 0) * nearness
            along = 0.6 * closing * nearness + 0.7 * clamp(1 - gap / 0.12, 0, 2)
            urge -= complex(along, math.copysign(0.7 * closing, -relative.imag)) * toward
        least, most = 3 * (low + 0.2 + 0.2j - place), 3 * (high - 0.2 - 0.2j - place)
        urge = complex(clamp(urge.real, least.real, most.real), clamp(urge.imag, least.imag, most.imag))
        strength = abs(urge) * (abs(urge) > (0.15 if abs(ways[me]) > 0.6 else 0.6))
        heading = float(state.heading[me])
        aim = population.heading[me] if WALKS[population.walk[me]] == "stand" else heading
        if strength:
            aim = bearing(urge)
        elif state.hurry[me] > population.pace[me] and not np.isnan(state.threat[me]):
            aim = bearing(state.threat[me] - place)
        turn = clamp(wrap(aim - heading) / 2, -0.4, 0.4)
        speed = min(strength, max(state.hurry[me], 1.2)) * max(math.cos(wrap(aim - heading) - turn), 0)
        speed = clamp(speed, state.speed[me] - 0.4, state.speed[me] + 0.25)
        step = 0.1j * cmath.rect(min(speed, max((near.reach[me] - 0.5) / 0.6, 0.25)), -heading - turn / 2)
        step *= min(
            [1] + [max(gap, 0) / 2 / (step / toward).real for toward, gap, _ in met if (step / toward).real > 0]
        )
        end = place + step
        before, after = (abs(each - nearest_furniture(population.ground, each)) for each in (place, end))
        if after < 0.2 <= before or not (low.real <= end.real <= high.real and low.imag <= end.imag <= high.imag):
            end = place
        look = heading + turn
        if state.focus[me] >= 0:
            aside = wrap(bearing([*places, obstacle][state.focus[me]] - end) - look)
            look += aside * (abs(aside) <= 1.7)
        yield end, cmath.rect(1, heading + turn), cmath.rect(1, look), 10 * abs(end - place)


def test_walking(crowd):
    state, was, population = crowd
    walking.walk(state, population, np.array([[6, 3, 0.5]]), np.array([0.5 - 1j]), 34)
    expected = np.array(list(plain_walk(was, population, state.neighbours, 6 + 3j, 0.5 - 1j))).T
    found = state.places, np.exp(1j * state.heading), np.exp(1j * state.look), state.speed
    assert np.array(found) == pytest.approx(expected, abs=1e-4)


def plain_decision(state, population, me, tick):
    def draw(purpose, counter=0):
        return randomness.uniform(population.streams[[me]], purpose, counter)[0]

    def folded(value, low, high):
        return low + abs(math.remainder(value - low, 2 * (high - low)))

    low, high = population.bounds @ (1, 1j) + (0.25 + 0.25j, -0.25 - 0.25j)
    place, goal, hurry = complex(state.places[me]), complex(state.home[me]), population.pace[me]
    if WALKS[population.walk[me]] == "wander":
        leg = (tick + int(120 * draw("first leg"))) // 120
        x, z = goal.real + 18 * draw("roam x", leg) - 9, goal.imag + 18 * draw("roam z", leg) - 9
        goal = complex(folded(x, low.real, high.real), folded(z, low.imag, high.imag))
    elif WALKS[population.walk[me]] == "commute":
        ends = sorted((complex(x.real, goal.imag) for x in (low, high)), key=lambda end: abs(end - state.goal[me]))
        goal = ends[1] if abs(ends[0] - place) < 1.5 else ends[0]
    fear = state.felt_intensity[me] * (population.families[state.felt[me]] == "fear")
    if fear >= 0.3 and population.flees[me]:
        hurry, away = 3 * (0.7 + 0.3 * fear), place - state.threat[me] + 0.001
        safe = state.safe[me] or abs(away) + 10 + 15 * draw("flight")
        goal = place + 6 * away / abs(away) * (abs(away) < safe)
        goal = complex(clamp(goal.real, low.real, high.real), clamp(goal.imag, low.imag, high.imag))
        goal = place if abs(goal - place) < 2.4 else goal
    chance = draw("look", tick)
    return goal, hurry, -1 if chance < 0.12 else state.noticed[me] if chance < 0.4 else state.focus[me]


def test_destinations(crowd):
    state, was, population = crowd
    expected = np.array([was.goal, was.hurry, was.focus]).T
    for tick in range(201, 205):
        destinations.decide(state, population, tick)
        for me in range(tick % 5, population.count, 5):
            expected[me] = plain_decision(was, population, me, tick)
    assert pytest.approx(expected, abs=1e-4) == np.array([state.goal, state.hurry, state.focus]).T
    assert (state.hurry > 2).sum() > 5


def test_screens_and_whom_each_notices(crowd):
    state, _, population = crowd
    links = feeling.sense(state, population, NOBODY)
    unscreened = feeling.channels.link(state.places, state.heading, population.table, population.count)
    along = np.linspace(state.places[links.receiver], state.places[links.sender], 100)
    clearance = population.screens.clearance(along).min(0)
    assert (links.open == unscreened.open)[clearance > 0.15].all()
    assert unscreened.open[clearance < 0.03].any()
    assert not links.open[clearance < 0.03].any()

    feeling.notice(state, links, NOBODY)
    vivid = state.shown_intensity * (state.shown >= 0) + 0.15
    for me, noticed in enumerate(state.noticed):
        seen = links.sender[(links.receiver == me) & (links.open & 1 > 0)]
        assert noticed == max(
            seen, key=lambda each: vivid[each] / (1 + abs(state.places[each] - state.places[me])), default=-1
        )


def test_what_is_felt_shown_and_counted(crowd, simulation):
    state, was, population = crowd
    masks, weights = population.masks, simulation.model.temperament.mask_weights
    state.level[:] = np.random.default_rng(1).choice([0, 0.01, 0.2, 0.9], state.level.shape)
    feeling.display(state, population, weights)
    for me in range(population.count):
        strength, _, felt = max(
            (level, label == was.felt[me], label) for level, label in zip(state.level[:, me], state.labels, strict=True)
        )
        felt, strength = (felt, strength) if strength > 0.05 else (-1, 0)
        mode, mask, shown = masks.mode[me], masks.label[me], (felt, strength)
        left = strength - weights[mode, felt, mask] * masks.intensity[me] / (1 + strength)
        if mode == masking.LEAK:
            shown = (felt, left) if left > 0 else (mask, masks.intensity[me])
        elif mode == masking.PUBLISHED and left > 0:
            shown = (mask, left)
        found = state.felt[me], state.felt_intensity[me], state.shown[me], state.shown_intensity[me]
        assert found == pytest.approx((felt, strength, *shown), abs=1e-6)
    families = [population.families[label] for label in state.shown]
    assert all(
        families.count(family) == heads for family, heads in census.head_counts(state, population)["showing"].items()
    )


def test_one_thread_and_several_give_the_same_crowd(monkeypatch):
    """It is large enough for every kernel to be shared out, and has a knot."""
    text = "[cast.a]\n[crowd]\ncount = 42000\narea = [400, 400]\nemotions = { joy = [0, 1], sadness = [0, 1] }\n"
    stages = [stage_of(text + "groups.knot = { count = 500, area = [3, 3] }") for _ in range(2)]
    for cores, stage in zip((1, 3), stages, strict=True):
        monkeypatch.setattr(threads, "core_count", lambda cores=cores: cores)
        stage.send(BANG | {"at": 0.3, "radius": 60})
        stage.step(1.2)
    one, several = (stage._performance.simulation.crowd for stage in stages)
    assert (one.level == several.level).all()
    for name, array in storage._arrays(one).items():
        assert array.tobytes() == storage._arrays(several)[name].tobytes(), name


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("places", 1e30), ("surveyed", 1e9j), ("heading", math.nan), ("threat", math.inf), ("level", 2)),
        *(("hurry", 1e20), ("fastest", -1), ("focus", 6), ("noticed", -2), ("felt", 120), ("shown", -2)),
        *(("acting.take", 12), ("acting.take", -1), ("acting.label", 999), ("labels", 999)),
    ],
)
def test_a_snapshot_s_impossible_numbers_never_reach_a_kernel(name, value):
    def spoil(data):
        crowd = data["crowd"]
        holder = crowd if name in crowd else crowd["arrays"]
        was = holder[name]
        holder[name] = [value] if name == "labels" else storage._packed(np.full_like(storage._unpacked(was), value))

    with pytest.raises(GreenroomError, match=f"damaged: its crowd's {name} holds impossible numbers"):
        restored_after(spoil)


def test_a_snapshot_s_indices_must_be_whole():
    with pytest.raises(GreenroomError, match="focus holds numbers of an impossible type"):
        restored_after(lambda data: data["crowd"]["arrays"].update(focus=storage._packed(np.full(5, 0.5))))


def test_a_snapshot_s_mask_must_have_a_known_mode():
    with pytest.raises(GreenroomError, match="mask_mode holds impossible numbers"):
        restored_after(lambda data: data["arrays"].update({"feelings.mask_mode": [3]}))


@pytest.mark.parametrize("value", [0, -3e38, 3e38])
def test_absurd_motion_in_a_snapshot_is_stepped_and_posed_within_bounds(value):
    """Only numbers that no kernel may trust for an index get so far."""

    def spoil(data):
        for name, stored in data["crowd"]["arrays"].items():
            array = storage._unpacked(stored)
            if array.dtype.kind in "fc" and name not in storage._RANGES:
                stored.update(storage._packed(np.full_like(array, value)))

    stage = restored_after(spoil)
    with np.errstate(all="ignore"):
        for _ in range(12):
            assert len(stage.pose(crowd=True).positions) == 6
            stage.step(0.1)
    places = stage._performance.simulation.crowd.places
    assert np.abs([places.real, places.imag]).max() <= 4.5


def restored_after(change):
    stage = stage_of("[cast.a]\n[crowd]\ncount = 5\narea = [9, 9]\nemotions = { joy = 1 }")
    data = json.loads(gzip.decompress(stage.snapshot()))
    change(data["simulation"])
    return Stage.restore(gzip.compress(json.dumps(data).encode()))
