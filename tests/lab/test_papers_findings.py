"""The built-in scenes show what they say, and the paper's experiment comes out as the manual says."""

import csv

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from greenroom import Stage
from greenroom.cli.app import app
from greenroom.lab.masking import experiment
from greenroom.stage.checking.inspection import inspect
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.performance import Performance
from staging import felt, of


def feeling(stage, label):
    return [name for name, each in stage.state()["characters"].items() if each["shown"]["emotion"] == label]


def test_the_boss_s_temper_goes_round_the_room_and_the_junior_s_cheer_does_not():
    stage = Stage.load("boss")
    stage.step(6)
    assert feeling(stage, "joy") == ["kenji"]
    stage.step(7)
    assert len(feeling(stage, "anger")) == 4
    ties = stage._performance.simulation.model.ties
    assert ties.expressiveness[2] > 5 * ties.expressiveness[0]
    assert ties.gain[2, 0] > ties.gain[0, 2]


def test_a_small_worry_spirals_only_under_continuous_expression():
    scene, script = read_scene_and_script("spiral")
    events = scene.model_copy(update={"contagion": scene.contagion.model_copy(update={"expression": "events"})})
    spiral, control = (Stage(Performance.of(each, script)) for each in (scene, events))
    for stage in (spiral, control):
        stage.step(36)
    assert min(felt(spiral, name, "fear") for name in ("elise", "lisa", "zuri")) > 0.6
    assert feeling(control, "fear") == []


def test_a_friend_believes_a_brave_face_until_it_leaks():
    stage = Stage.load("brave_face")
    stage.step(8)
    assert feeling(stage, "joy") == ["elise", "lisa"]
    stage.step(6)
    assert feeling(stage, "sadness") == ["elise", "lisa"]
    assert 0.3 < of(stage, "lisa")["shown"]["intensity"] < felt(stage, "lisa", "sadness") - 0.3


def test_masks_keep_commuters_from_spiralling():
    masked, bare = Stage.load("commuters"), Stage.load("commuters_unmasked")
    for stage in (masked, bare):
        stage.step(20)
    crowds = [stage._performance.simulation.crowd for stage in (masked, bare)]
    assert crowds[0].felt_intensity.mean() < 0.35 < 0.9 < crowds[1].felt_intensity.mean()
    counts, bare_counts = masked.state()["crowd"]["showing"], bare.state()["crowd"]["showing"]
    assert max(counts, key=counts.get) == "neutral"
    assert bare_counts["anger"] + bare_counts["confusion"] > 0.6 * 220


@pytest.mark.slow
@pytest.mark.parametrize("seed", [None, 4])
def test_panic_reaches_those_who_never_saw_its_cause_and_stewards_stop_it(seed):
    scene, script = read_scene_and_script("panic", seed=seed)
    unheeded = {"stewards": scene.crowd.groups["stewards"].model_copy(update={"presence": 0.0})}
    control = scene.model_copy(update={"crowd": scene.crowd.model_copy(update={"groups": unheeded})})
    beyond = []
    for each in (scene, control):
        performance = Performance.of(each, script)
        state = performance.simulation.crowd
        performance.step(3)
        witnesses = state.felt >= 0
        performance.step(20)
        afraid = state.felt >= 0
        assert (afraid & ~witnesses).sum() > 4 * witnesses.sum() > 0
        beyond.append(afraid[state.places.real > 13].mean())
    assert beyond[0] < 0.1 < 0.5 < beyond[1]


def test_check_describes_contagion_and_crowds_and_warns_of_idle_keys(tmp_path):
    text = "[cast.a]\n[cast.b]\n[relationships.a.b]\npower = 1\n[crowd]\ncount = 99\narea = [2, 2]"
    (tmp_path / "scene.toml").write_text(text)
    boss, panic, odd = inspect(["boss", "panic", str(tmp_path / "scene.toml")])
    assert "kenji catches emotion from boss (subordinate, intimacy 0.2, power -0.9)." in boss.sentences
    assert any(sentence.startswith("36 stewards stand") for sentence in panic.sentences)
    assert (boss.warnings, panic.warnings) == ([], [])
    assert "no effect" in odd.warnings[0]
    assert "overlap" in odd.warnings[1]


@pytest.mark.slow
def test_one_command_reruns_the_reference_experiment(tmp_path):
    result = CliRunner().invoke(app, ["experiment", "masking", "-o", str(tmp_path / "out")])
    assert result.exit_code == 0
    with (tmp_path / "out" / "counts.csv").open() as file:
        rows = {tuple(row[:3]): list(map(float, row[3:])) for row in list(csv.reader(file))[1:]}
    reference = {
        ("unmasked", "felt", "0"): [24, 24, 24, 24, 5],
        ("unmasked", "shown", "100"): [0, 27, 50, 24, 0],
        ("published", "felt", "100"): [48, 10, 11, 6, 25],
        ("published", "shown", "100"): [26, 5, 5, 2, 63],
        ("leak", "felt", "100"): [0, 26, 51, 23, 0],
    }
    for key, percents in reference.items():
        assert rows[key] == pytest.approx(percents, abs=5)
    assert [float(line.split()[-1]) for line in result.stdout.splitlines()[1:]] == pytest.approx(
        [0.5, 1, 0.34, 1], abs=0.05
    )
    assert np.asarray(Image.open(tmp_path / "out" / "figure5.png")).std() > 10


def test_masked_contagion_starts_slower():
    masked, bare = (experiment.run(each, runs=10, iterations=20).changed[-1] for each in ("published", "unmasked"))
    assert (masked, bare) == pytest.approx((0.10, 0.28), abs=0.05)
