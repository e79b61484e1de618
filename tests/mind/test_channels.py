import math

import numpy as np
import pytest

from greenroom.base import randomness
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.crowds import Rules
from greenroom.mind import channels, neighbours
from greenroom.simulation.crowd import feeling
from staging import feel, felt, stage_of

WORDS = Vocabulary()
HEADS = {"H": "joy", "A": "anger", "C": "confusion", "S": "sadness", "N": "neutral"}
LETTERS = {WORDS.family(label): letter for letter, label in HEADS.items()}
TABLE = {"H": "HCCCN", "A": "CAAAN", "C": "ACCCN", "S": "ASSSN", "N": "HACSN"}
MIXED = """
[crowd]
count = 150
area = [{side}, {side}]
neighbours = 6
emotions = {{ pride = [0, 1], hate = [0, 1], surprise = [0, 1], shame = [0, 1], fear = [0, 1], love = 0.4 }}
[crowd.groups.polite]
count = 50
presence = 1.5
emotions = {{ joy = [0, 1], sadness = [0, 1], neutral = 0 }}
mask = {{}}
"""


def likely_bin(feels, sees):
    own, seen = (LETTERS.get(WORDS.family(label)) for label in (feels, sees))
    letter = own and seen and TABLE[own]["HACSN".index(seen)]
    return HEADS[letter] if letter and letter != seen else sees


def plain_iteration(state, population, iteration):
    """Each agent's levels after one iteration, from the paper's equations and one agent at a time."""
    places, names = state.places.tolist(), WORDS.names

    def sees(watcher, watched):
        way = places[watched] - places[watcher]
        off = math.remainder(math.atan2(way.real, way.imag) - state.heading[watcher], math.tau)
        return abs(way) < 3 and abs(off) <= math.radians(60)

    for me in range(len(places)):
        bins = dict.fromkeys(names, 0.0)
        for other in sorted(range(len(places)), key=lambda each: abs(places[each] - places[me]))[1:7]:
            pair = randomness.paired(population.streams[[me]], population.streams[[other]])
            open_channels = sees(me, other), sees(me, other) and sees(other, me), abs(places[other] - places[me]) < 2
            for channel in np.flatnonzero(open_channels).tolist():
                label = names[state.shown[other]]
                if randomness.uniform(pair, "transition", 3 * iteration + channel)[0] < 0.8:
                    label = likely_bin(names[state.felt[me]], label)
                bins[label] += (
                    state.shown_intensity[other] * population.presence[other] * population.weights[channel, me]
                )
        before = dict(zip((names[each] for each in state.labels), state.level[:, me], strict=True))
        yield [
            min(max(before.get(label, 0) + 0.1 * (bins[label] - 1.5 * sum(bins.values()) / 5), 0), 1)
            for label in WORDS.labels
        ]


@pytest.mark.parametrize("side", [26, 10], ids=["sparse", "dense"])
def test_the_compiled_step_agrees_with_a_plain_loop(side):
    stage = stage_of(MIXED.format(side=side))
    simulation = stage._performance.simulation
    for iteration in (1, 2, 3):
        stage.step(0.9)
        state = simulation.crowd
        expected, before = (
            np.array(list(plain_iteration(state, simulation.model.crowd, iteration))),
            state.felt_intensity,
        )
        stage.step(0.1)
        found = np.zeros_like(expected)
        found[:, state.labels] = state.level.T
        assert found == pytest.approx(expected, abs=1e-5)
        assert np.abs(found.max(1) - before).mean() > 0.005


def test_equation_four():
    """Someone with a joy of 0.5 hears 0.3 of confusion and 0.2 of neutral."""
    labels = np.array([WORDS.index["joy"], WORDS.index["confusion"]])
    links = channels.link(np.array([0, -1j, -1], np.complex64), np.zeros(3, np.float32), Rules(), 3)
    shown, intensity = np.array([-1, labels[1], -1], np.int8), np.array([0, 0.3, 0.2], np.float32)
    senders = channels.Senders(shown, shown, intensity, np.ones((3, 3), np.float32), np.zeros(3, np.uint64))
    bins = channels.bins_for(labels, channels.transition_table(WORDS), np.zeros(len(WORDS.names), bool), Rules())
    level = np.array([[0.5] * 3, [0] * 3], np.float32)
    outcome = channels.Outcome(level * np.nan, np.zeros((0, 3)), np.zeros(3, np.int32), bins.fearful.copy())
    channels.deliver(0, 1, links, senders, bins, level, 1, outcome, np.empty(3))
    assert outcome.level[:, 0] == pytest.approx([0.485, 0.015])


@pytest.mark.parametrize(
    ("feels", "sees", "likely"),
    [
        ("joy", "sadness", "confusion"),
        ("shame", "pride", "anger"),
        ("anger", "hate", "hate"),
        ("joy", "fear", "fear"),
        ("love", "pity", "pity"),
        ("fear", "neutral", "neutral"),
    ],
)
def test_rows_of_the_table_are_receivers(feels, sees, likely):
    assert WORDS.names[channels.transition_table(WORDS)[WORDS.index[feels], WORDS.index[sees]]] == likely


@pytest.mark.parametrize(
    ("place", "heading", "expected"),
    [
        (2.5j, math.pi, "body face"),
        (2.5j, 0, "body"),
        (1.5j, math.pi, "body face voice"),
        (-1.5j, 0, "voice"),
        (2 + 1j, 0, ""),
        (3.1j, math.pi, ""),
    ],
)
def test_channels_open_by_geometry(place, heading, expected):
    links = channels.link(np.array([0, place], np.complex64), np.array([0, heading], np.float32), Rules(), 2)
    opened = (
        links.open[links.receiver == 0].sum() & np.array([channels.BODY, channels.FACE, channels.VOICE], np.uint64) > 0
    )
    assert " ".join(np.array(channels.CHANNELS)[opened]) == expected


@pytest.mark.parametrize("spread", [0, 0.001, 1, 40])
def test_neighbours_are_bounded_however_dense_the_knot(spread):
    places = (np.random.default_rng(1).random((3000, 2)) @ (1, 1j) * spread).astype(np.complex64)
    assert np.diff(neighbours.nearest(places, 3.0, 12).starts).max() == 12
    assert len(neighbours.nearest(places, 3.0, 12, both_ways=True).other) <= 2 * 12 * len(places)


def test_someone_alone_keeps_their_emotion():
    stage = stage_of("[crowd]\ncount = 1\narea = [9, 9]\nemotions = { sad = 0.5 }")
    stage.step(10)
    assert stage._performance.simulation.crowd.felt_intensity == [0.5]


def test_cast_and_crowd_affect_each_other_but_the_crowd_does_not_join_up_the_cast():
    scene = "[cast.a]\nposition = [0, 0]\n[cast.b]\nposition = [1, 0]\nchannels = 1\n[crowd]\nwalk = 'stand'\n"
    near, far = (stage_of(f"{scene}count = 30\narea = [7, 7]\ncentre = [{x}, 0]") for x in (0, 50))
    for stage in (near, far):
        feel(stage, "a", "anger", 1)
        stage.step(12)
    assert near.state()["crowd"]["feeling"]["anger"] > 15
    assert felt(near, "b", "anger") > 0.5
    assert near.state()["characters"]["b"]["caught"]["from"] is None
    assert far.state()["crowd"]["feeling"]["neutral"] == 30
    assert felt(far, "b", "anger") == 0


def test_a_stimulus_outweighs_what_was_felt_and_only_within_its_radius():
    stage = stage_of("[crowd]\ncount = 200\narea = [30, 30]\nemotions = { anger = 1 }")
    state = stage._performance.simulation.crowd
    inside = np.abs(state.places - (5 - 3j)) <= 8
    stage.send({"type": "stimulus", "position": [5, -3], "radius": 8, "emotion": "fear", "intensity": 0.4})
    stage.step(0.1)
    assert 20 < inside.sum() == stage.state()["crowd"]["feeling"]["fear"]
    assert state.felt_intensity == pytest.approx(np.where(inside, 0.4, 1))
    feeling.apply_stimulus(state, 0, 100, -1, 0.7)
    assert not state.level.any()
