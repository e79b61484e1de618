import csv
import io

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.mind import masking
from greenroom.stage.output.trace import record_trace
from staging import cast, feel, felt, look, of, responds, send, stage_of


def shown(stage, character="a"):
    return tuple(of(stage, character)["shown"].values())


def test_equation_five():
    assert masking.remainder(np.array([0.8, 0.2]), 0.5, 1) == pytest.approx([0.522, -0.217], abs=5e-4)


@pytest.mark.parametrize(
    ("mode", "label", "intensity", "seen"),
    [
        ("leak", "sadness", 0.8, ("sadness", 0.522)),
        ("leak", "sadness", 0.2, ("love", 0.5)),
        ("leak", "pride", 0.2, ("pride", 0.075)),
        ("leak", "neutral", 0.0, ("love", 0.5)),
        ("published", "sadness", 0.8, ("love", 0.522)),
        ("published", "sadness", 0.2, ("sadness", 0.2)),
        ("published", "pride", 0.8, ("pride", 0.8)),
    ],
)
def test_both_readings_make_happiness_hardest_to_hide(mode, label, intensity, seen):
    stage = stage_of(cast("a"))
    feel(stage, "a", label, intensity)
    send(stage, "mask", "a", emotion="Affectionate", intensity=0.5, mode=mode)
    stage.step(0.1)
    assert shown(stage) == (seen[0], pytest.approx(seen[1], abs=5e-4))
    assert felt(stage, "a", label) == intensity


def test_a_weight_belongs_to_one_pair_of_families():
    stage = stage_of('mask_weights = [{ felt = "sadness", mask = "happiness", weight = 4 }]\n' + cast("a", "b"))
    for name, mask in (("a", "pride"), ("b", "neutral")):
        feel(stage, name, "shame", 0.8)
        send(stage, "mask", name, emotion=mask, intensity=0.5)
    stage.step(0.1)
    assert (shown(stage, "a")[0], shown(stage, "b")[0]) == ("pride", "shame")


def test_others_respond_to_the_mask_and_the_trace_has_both():
    stage = stage_of(cast("a", "b") + responds("b", "a", "joy", "love", 0.5))
    text = io.StringIO()
    record_trace(stage._performance, text)
    look(stage, "b", "a")
    feel(stage, "a", "sadness", 0.3)
    send(stage, "mask", "a", emotion="joy", intensity=0.8)
    stage.step(10)
    assert of(stage, "b")["felt"] == {"love": pytest.approx(0.4, abs=1e-3)}
    row = list(csv.DictReader(io.StringIO(text.getvalue())))[-2]
    columns = ("shown_emotion", "shown_intensity", "felt_emotion", "felt_intensity", "own")
    assert [row[each] for each in columns] == ["joy", "0.8", "sadness", "0.3", "0.3"]
    figure = stage._performance.frame().figures[0]
    assert (figure.felt, figure.shown, figure.mask) == (("sadness", 0.3), ("joy", 0.8), "joy")


def test_contagion_passes_on_the_mask():
    top = 'default_model = "contagion"\n[cast.a]\nextroversion = 1\nmask = { emotion = "joy" }\n'
    stage = stage_of(top + "[cast.b]\nsusceptibility = 1")
    feel(stage, "a", "fear", 0.3)
    stage.step(2)
    assert of(stage, "b")["felt"] == {"joy": pytest.approx(0.7)}


def test_a_blank_face_moves_as_no_emotion_does():
    calm, masked = stage_of(cast("a")), stage_of("[cast.a]\nbase = { anger = 0.3 }\nmask = {}")
    for stage in (calm, masked):
        stage.step(3)
    assert shown(masked)[0] == "neutral"
    assert of(masked, "a")["clips"] == of(calm, "a")["clips"]
    assert masked.pose().positions == pytest.approx(calm.pose().positions, abs=1e-6)


def test_null_drops_even_an_authored_mask_for_good():
    stage = stage_of('[cast.a]\nbase = { anger = 0.3 }\nmask = { emotion = "joy" }')
    assert shown(stage) == ("joy", 0.7)
    send(stage, "mask", "a", emotion=None)
    stage = Stage.restore(stage.snapshot())
    send(stage, "join", "b")
    stage.step(0.1)
    assert shown(Stage.restore(stage.snapshot())) == ("anger", 0.3)
    assert "mask" not in of(stage, "a")


def test_masking_can_be_switched_off():
    crowd = "[crowd]\ncount = 5\narea = [9, 9]\nemotions = { fear = 1 }\nmask = {}"
    stage = stage_of(f"[models]\nmasking = false\n[cast.a]\nbase = {{ anger = 0.3 }}\nmask = {{}}\n{crowd}")
    assert shown(stage) == ("anger", 0.3)
    assert stage.state()["crowd"]["showing"]["fear"] == 5


def test_a_stimulus_reaches_the_cast_within_its_radius():
    stage = stage_of("[cast.a]\nposition = [1, 0]\n[cast.b]\nposition = [4, 0]")
    stage.send({"type": "stimulus", "position": [0, 0], "radius": 2, "emotion": "scared", "intensity": 0.9})
    stage.step(0.1)
    assert (shown(stage, "a"), shown(stage, "b")) == (("fear", 0.9), ("neutral", 0))
    assert "crowd" not in stage.state()


@pytest.mark.parametrize(
    ("event", "field"),
    [
        ({"type": "mask", "character": "a"}, "emotion"),
        ({"type": "mask", "character": "a", "emotion": "jolly"}, "emotion"),
        ({"type": "mask", "character": "z", "emotion": "joy"}, "character"),
        ({"type": "stimulus", "position": [0], "radius": 1, "emotion": "fear"}, "position"),
        ({"type": "stimulus", "position": [0, 0], "radius": -1, "emotion": "fear"}, "radius"),
        ({"type": "stimulus", "position": [0, 0], "radius": 1, "emotion": "jolly"}, "emotion"),
    ],
)
def test_a_bad_event_is_refused(event, field):
    with pytest.raises(GreenroomError, match=f"^{field}"):
        stage_of(cast("a")).send(event)
