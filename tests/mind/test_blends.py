import pytest

from greenroom import GreenroomError, Stage
from greenroom.content.animation.clips import clip_sets
from greenroom.content.animation.faces import FACE
from greenroom.simulation.explaining.contagion_review import describe
from staging import cast, feel, look, of, responds, send, stage_of

BLENDS = "[models]\nattitudes = true\nblends = true\n"
CHOSEN = "[models]\nchosen_masks = true\n"
RIVALS = '[relationships.a.rival]\nkind = "rival"\n[relationships.a.friend]\nkind = "friend"\n'


def face(stage, channel):
    return stage._performance.simulation.state.acting.expressions.face[0, FACE[channel], 1]


def glad_but_sorry(models, weight):
    stage = stage_of(models + cast("a", "b") + responds("a", "b", "sadness", "sadness", weight))
    look(stage, "a", "b")
    feel(stage, "a", "joy", 0.7)
    feel(stage, "b", "sadness")
    stage.step(6)
    return stage


def test_a_second_emotion_shows_in_the_brows_and_the_limbs():
    stage, plain = glad_but_sorry(BLENDS, 0.6), glad_but_sorry("", 0.6)
    a = of(stage, "a")
    assert a["shown"]["emotion"] == "joy"
    assert a["second"] == {"emotion": "sadness", "intensity": pytest.approx(0.48, abs=0.01), "parts": ["arms", "legs"]}
    assert a["clips"]["arms"] in clip_sets().undertones["sadness"].arms
    assert a["clips"]["torso"] in clip_sets().emotions["joy"].torso
    assert face(stage, "smile") > 0.4
    assert face(stage, "lid_tilt") < face(plain, "lid_tilt") - 0.25
    assert "second" not in of(plain, "a")


def test_a_weaker_second_emotion_has_only_the_legs_and_a_slight_one_nothing():
    assert of(glad_but_sorry(BLENDS, 0.38), "a")["second"]["parts"] == ["legs"]
    assert "second" not in of(glad_but_sorry(BLENDS, 0.2), "a")


def test_a_base_emotion_is_no_second_emotion():
    stage = stage_of(BLENDS + "[cast.a]\nbase = { joy = 0.4 }\n")
    feel(stage, "a", "sadness")
    stage.step(1)
    assert "second" not in of(stage, "a")


def masked(models, intensity, mask=0.7):
    stage = stage_of(models + cast("a"))
    send(stage, "mask", "a", emotion="joy", intensity=mask)
    feel(stage, "a", "sadness", intensity)
    stage.step(3)
    return stage


@pytest.mark.parametrize("intensity", [0.4, 0.8])
def test_a_masked_emotion_leaks_in_the_hands_under_a_smile(intensity):
    stage = masked(BLENDS, intensity)
    a = of(stage, "a")
    assert a["leak"] == {"emotion": "sadness", "intensity": pytest.approx(0.8 * intensity), "parts": ["arms", "legs"]}
    assert a["clips"]["arms"] in clip_sets().undertones["sadness"].arms
    assert face(stage, "smile") > 0.4
    assert a["shown"] == of(masked("", intensity), "a")["shown"]


def test_an_emotion_far_stronger_than_its_mask_takes_the_face():
    stage = masked(BLENDS, 0.9, mask=0.3)
    assert face(stage, "smile") < 0
    assert "leak" not in of(stage, "a")


def sad_before(audience, models=CHOSEN):
    others = "[cast.friend]\n[cast.rival]\nposition = [2, 0]\nfacing = -90\n"
    mask = f'[cast.a]\nposition = [0, 0]\nmask = {{ emotion = "joy", before = "{audience}" }}\n'
    stage = stage_of(models + mask + others + RIVALS)
    feel(stage, "a", "sadness", 0.4)
    stage.step(0.1)
    return stage


@pytest.mark.parametrize("audience", ["rivals", "outsiders"])
def test_a_chosen_mask_drops_when_the_rival_has_gone(audience):
    stage = sad_before(audience)
    assert of(stage, "a")["shown"]["emotion"] == "joy"
    send(stage, "leave", "rival")
    stage.step(2.5)
    assert of(stage, "a")["shown"]["emotion"] == "sadness"
    assert "mask" not in of(stage, "a")


def test_only_a_mask_for_outsiders_is_worn_before_a_stranger():
    for audience, shown in (("rivals", "sadness"), ("outsiders", "joy")):
        stage = sad_before(audience)
        send(stage, "relate", "a", to="rival", kind="stranger")
        stage.step(2.5)
        assert of(stage, "a")["shown"]["emotion"] == shown


def test_a_chosen_mask_slips_behind_the_rivals_back():
    stage = sad_before("rivals")
    send(stage, "place", "rival", position=[2, 0], facing=90)
    look(stage, "rival", [9, 1.5, 0])
    stage.step(6)
    assert of(stage, "a")["shown"]["emotion"] == "sadness"


def test_a_chosen_mask_is_not_worn_with_nothing_to_hide():
    stage = sad_before("rivals")
    feel(stage, "a", "neutral")
    stage.step(0.1)
    assert of(stage, "a")["shown"]["emotion"] == "neutral"


def test_a_mask_event_wins_over_the_choice():
    stage = sad_before("rivals")
    send(stage, "mask", "a", emotion=None)
    stage.step(0.1)
    assert of(stage, "a")["shown"]["emotion"] == "sadness"


def test_without_the_switch_a_mask_is_worn_before_everyone():
    stage = sad_before("rivals", models="")
    send(stage, "leave", "rival")
    stage.step(3)
    assert of(stage, "a")["shown"]["emotion"] == "joy"
    assert "at all times" in " ".join(describe(stage._performance.simulation.model.scene))


def test_nobody_masks_unless_the_scene_says_so():
    stage = stage_of('staging = "natural"\n' + cast("a", "friend", "rival") + RIVALS)
    feel(stage, "a", "sadness")
    stage.step(3)
    assert of(stage, "a")["shown"] == {"emotion": "sadness", "intensity": 0.8}


def test_a_misspelt_audience_is_an_error_that_names_the_choices():
    with pytest.raises(GreenroomError, match="rivals"):
        sad_before("rival")


def test_a_snapshot_carries_on_with_the_same_looks_responses_and_masks():
    stage = sad_before("rivals", 'staging = "natural"\ndefault_relationship = "friend"\n')
    feel(stage, "friend", "fear")
    stage.step(4.3)
    copy = Stage.restore(stage.snapshot())
    for each in (stage, copy):
        send(each, "join", "d")
        each.step(12)
    assert copy.state() == stage.state()
