import copy
import csv
import io
import math

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.mind import contagion, levels
from greenroom.stage.output.trace import record_trace
from staging import FIVE, cast, feel, felt, look, of, send, stage_of

SURE = "extroversion = 1\nsusceptibility = 1\n"
DEAF = "extroversion = 1\nsusceptibility = 0\n"
MUTE = "extroversion = 0\nsusceptibility = 1\n"


def catches(who, source, **keys):
    return f'[relationships.{who}.{source}]\nmodel = "contagion"\n' + "".join(f"{k} = {v!r}\n" for k, v in keys.items())


def pair(receiver="", top="", **keys):
    return stage_of(f"{top}\n[cast.a]\n{DEAF}[cast.b]\n{MUTE}{receiver}\n{catches('b', 'a', **keys)}")


def ties(stage):
    return stage._performance.simulation.model.ties


@pytest.mark.parametrize(
    ("keys", "powers", "chance"),
    [
        ("extroversion = 0.5", (0.6, -0.2), 0.55),
        ("extroversion = 0.1", (-1, -1), 0),
        ("personality = { extraversion = 0.5 }", (0, 0), 0.75),
        ("personality = { extraversion = 0.5 }\nextroversion = 0.2", (0, 0), 0.2),
    ],
)
def test_chance_of_expressing(keys, powers, chance):
    others = catches("a", "b", power=powers[0]) + catches("a", "c", power=powers[1])
    assert ties(stage_of(f"[cast.a]\n{keys}\n{cast('b', 'c')}{others}")).expressiveness[0] == pytest.approx(chance)


@pytest.mark.parametrize(("power", "received"), [(0.5, 0.67), (-0.5, 0.57)])
def test_what_is_received_is_added_to_the_level(power, received):
    stage = pair("base = { joy = 0.2 }", intimacy=0.8, power=power)
    feel(stage, "a", "joy", 0.5)
    stage.step(1.9)
    assert "caught" not in of(stage, "b")
    stage.step(0.1)
    assert of(stage, "b")["caught"] == {"from": "a", "emotion": "joy", "intensity": pytest.approx(received), "time": 2}
    assert felt(stage, "b", "joy") == pytest.approx(0.2 + received)
    figure = stage._performance.frame().figures[1]
    assert (figure.caught.source, figure.terms) == ("a", pytest.approx((0.2 + received, 0, 0)))


def test_a_trace_tells_what_was_caught_from_what_was_always_felt():
    stage, text = pair("base = { joy = 0.2 }", intimacy=0.8, power=0.5), io.StringIO()
    record_trace(stage._performance, text)
    feel(stage, "a", "joy", 0.5)
    stage.step(12)
    rows = {(row["time"], row["character"]): row for row in csv.DictReader(io.StringIO(text.getvalue()))}
    found = [(rows[time, "b"]["base"], rows[time, "b"]["caught"]) for time in ("1.9", "2.0", "12.0")]
    assert found == [("0.2", "0.0"), ("0.87", "0.67"), ("0.535", "0.335")]
    assert rows["2.0", "a"]["caught"] == "0.0"


def test_a_kind_lends_its_intimacy_and_power_but_not_its_responses():
    stage = pair(kind="parent")
    look(stage, "b", "a")
    feel(stage, "a", "sadness", 0.5)
    stage.step(2)
    assert of(stage, "b")["felt"] == {"sadness": pytest.approx(0.5 * (1 + 0.3 * 0.9 + 0.2 * 0.6))}


@pytest.mark.parametrize(("curve", "halfway"), [("prompt", 0.246), ("proportional", 0.5), ("delayed", 0.728)])
def test_a_level_decays_to_its_base_along_its_curve(curve, halfway):
    stage = pair(f'base = {{ fear = 0.1 }}\ndecay = "{curve}"')
    feel(stage, "a", "fear", 0.8)
    stage.step(12)
    assert felt(stage, "b", "fear") == pytest.approx(halfway, abs=5e-4)
    stage.step(10)
    assert felt(stage, "b", "fear") == 0.1
    assert "caught" not in of(stage, "b")


@pytest.mark.slow
def test_compiled_decay_follows_the_formulas_and_ends_at_nothing():
    found, left = levels.initial(np.zeros((3, 2))), 0.75
    levels.stimulate(found, np.zeros((3, 2)), np.tile([0.8, 0], (3, 1)))
    levels.decay(found, np.arange(3), 4)
    shares = math.expm1(3 * left) / math.expm1(3), left, math.log1p(math.expm1(3) * left) / 3
    assert found.caught == pytest.approx(np.outer(shares, [0.8, 0]))
    for _ in range(3):
        levels.decay(found, np.arange(3), 4)
    assert not found.caught.any()


def test_a_skipped_round_leaves_what_running_it_would():
    simulation = pair()._performance.simulation
    model, state, shown = simulation.model, simulation.state, (np.full(2, -1), np.zeros(2))
    contagion.earn(state.chances, np.array([True, False]), 3)
    run, base = copy.deepcopy(state.chances), model.temperament.base
    assert not contagion.skip_round(state.chances, model.ties, np.zeros(2, int))
    assert contagion.skip_round(state.chances, model.ties, shown[0])
    assert not contagion.run_round(
        run, state.feelings.levels, model.ties, base, shown, model.motion.streams, 5, 5
    ).any()
    for name in ("origin", "began", "had"):
        assert getattr(run, name).tolist() == getattr(state.chances, name).tolist()


def test_catches_come_as_often_as_extroversion_times_susceptibility():
    scores = "{ happiness = 0.9, love = 0.1, sadness = 0.2, fear = 0.5, anger = 0.3 }"
    top = '[contagion]\nexpression = "continuous"\nround_seconds = 0.1\n[cast.a]\nextroversion = 0.7\n'
    stage = stage_of(f"{top}[cast.b]\nsusceptibility = {scores}\n{catches('b', 'a')}")
    for label, score in (("pride", 0.9), ("shame", 0.2), ("surprise", 0.4)):
        feel(stage, "a", label)
        caught = 0
        for _ in range(300):
            stage.step(0.1)
            caught += of(stage, "b").get("caught", {}).get("time") == pytest.approx(stage.state()["time"])
        assert caught / 300 == pytest.approx(0.7 * score, abs=0.08)


def test_an_emotion_travels_one_link_a_round_and_goes_round_a_ring_once():
    ring = catches("b", "a") + catches("c", "b") + catches("a", "c")
    stage = stage_of("".join(f"[cast.{name}]\n{SURE}" for name in "abc") + ring)
    feel(stage, "a", "anger", 0.3)
    stage.step(12)
    assert [(of(stage, name)["caught"]["from"], of(stage, name)["caught"]["time"]) for name in "bca"] == [
        ("a", 2),
        ("b", 4),
        ("c", 6),
    ]


def test_only_the_strongest_catch_of_a_round_is_taken():
    stage = stage_of(f"[cast.a]\n{DEAF}[cast.b]\n{DEAF}[cast.c]\n{MUTE}{catches('c', 'a')}{catches('c', 'b')}")
    feel(stage, "a", "joy", 0.4)
    feel(stage, "b", "fear", 0.6)
    stage.step(2)
    assert of(stage, "c")["felt"] == {"fear": pytest.approx(0.6)}


@pytest.mark.slow
@pytest.mark.parametrize(("expression", "least", "most"), [("events", 0, 0), ("continuous", 0.9, 1)])
def test_five_come_to_rest_unless_expression_is_continuous(expression, least, most):
    top = f'default_model = "contagion"\n[contagion]\nexpression = "{expression}"\n'
    for seed in range(3):
        stage = stage_of(top + "".join(f"[cast.{name}]\nextroversion = 0.6\n" for name in FIVE), seed)
        feel(stage, "a", "joy", 0.3, seconds=8)
        stage.step(34)
        assert least <= np.max([felt(stage, name, "joy") for name in FIVE]) <= most


def test_a_chance_to_express_outlasts_a_snapshot_a_join_and_a_leave():
    stage = stage_of(f"[cast.z]\n[cast.a]\n{DEAF}[cast.b]\n{MUTE}{catches('b', 'a')}")
    feel(stage, "a", "joy", 0.5)
    stage.step(0.5)
    send(stage, "leave", "z")
    send(stage, "join", "c", susceptibility=1, mask={"emotion": "sad", "intensity": 1.0})
    send(stage, "relate", "c", to="a", model="contagion", intimacy=1)
    stage.step(0.5)
    twin = Stage.restore(stage.snapshot())
    stage.step(1)
    twin.step(1)
    assert twin.state() == stage.state()
    assert (felt(twin, "b", "joy"), felt(twin, "c", "joy")) == pytest.approx((0.5, 0.65))


def test_contagion_can_be_switched_off():
    stage = pair(top="[models]\ncontagion = false")
    feel(stage, "a", "joy")
    stage.step(4)
    assert of(stage, "b")["felt"] == {}


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("[cast.a]\nsusceptibility = 2", "cast.a.susceptibility"),
        ("[cast.a]\nsusceptibility = { joy = 0.5 }", "cast.a.susceptibility.joy"),
        ('[cast.a]\ndecay = "slow"', "cast.a.decay"),
        ('[cast.a]\nmask = { emotion = "jolly" }', "cast.a.mask.emotion"),
        (cast("a", "b") + catches("a", "b", power=2), "relationships.a.b.power"),
        ("[contagion]\npower_range = -1", "contagion.power_range"),
    ],
)
def test_a_bad_key_is_named(text, place):
    with pytest.raises(GreenroomError, match=place):
        stage_of(text)
