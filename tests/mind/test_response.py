import numpy as np
import pytest

from greenroom.content.psychology.vocabulary import Vocabulary
from staging import FIVE, cast, feel, felt, look, of, responds, send, stage_of


def watching_lisa(extra):
    stage = stage_of(cast("lisa", "dave", "other") + extra)
    look(stage, "dave", "lisa")
    return stage


def test_a_friend_saddens_and_a_bully_cheers_at_the_same_sight():
    stage = stage_of(
        cast("lisa", "mayid")
        + "[cast.dave]\nbase = { sadness = 0.2 }\n"
        + responds("dave", "lisa", "sadness", "sadness", 0.5)
        + responds("mayid", "lisa", "sadness", "joy", 0.5)
    )
    look(stage, "dave", "lisa")
    look(stage, "mayid", "lisa")
    feel(stage, "lisa", "sadness", 0.8)
    stage.step(20)
    assert of(stage, "dave")["shown"] == {"emotion": "sadness", "intensity": pytest.approx(0.6)}
    assert of(stage, "mayid")["shown"] == {"emotion": "joy", "intensity": pytest.approx(0.4)}


def test_mutual_gaze_settles_and_then_dies_away():
    stage = stage_of(cast("a", "b") + responds("a", "b", "joy", "joy", 0.5) + responds("b", "a", "joy", "joy", 0.5))
    look(stage, "a", "b")
    look(stage, "b", "a")
    feel(stage, "a", "joy", 0.6, seconds=40)
    stage.step(39)
    assert (felt(stage, "a", "joy"), felt(stage, "b", "joy")) == pytest.approx((0.8, 0.4), abs=1e-6)
    stage.step(20)
    assert of(stage, "a")["felt"] == of(stage, "b")["felt"] == {}


def test_a_response_rises_and_fades_with_a_time_constant_of_one_second():
    stage = watching_lisa(responds("dave", "lisa", "sadness", "sadness", 0.5))
    feel(stage, "lisa", "sadness", 0.8)
    stage.step(0.1)
    assert felt(stage, "dave", "sadness") == 0, "others see the previous tick"
    stage.step(1)
    assert felt(stage, "dave", "sadness") == pytest.approx(0.2528, abs=1e-4)
    stage.step(20)
    look(stage, "dave", "other")
    stage.step(1)
    assert felt(stage, "dave", "sadness") == pytest.approx(0.1472, abs=1e-4)


def test_a_label_without_its_own_response_uses_its_family_heads():
    stage = watching_lisa(
        "[relationships.dave.lisa]\nresponses = ["
        '{ sees = "sadness", feels = "pity", weight = 0.5 }, { sees = "shame", feels = "joy", weight = 0.25 }]'
    )
    feel(stage, "lisa", "remorse")
    stage.step(20)
    assert of(stage, "dave")["felt"] == {"pity": pytest.approx(0.4)}
    feel(stage, "lisa", "shame")
    stage.step(20)
    assert of(stage, "dave")["felt"] == {"joy": pytest.approx(0.2)}


def test_responses_replace_a_kinds_entry_for_the_same_pair_and_add_others():
    stage = watching_lisa(
        '[relationships.dave.lisa]\nkind = "friend"\nresponses = ['
        '{ sees = "sad", feels = "sad", weight = 0.1 }, { sees = "sad", feels = "angry", weight = 0.3 }]'
    )
    feel(stage, "lisa", "sadness", 1)
    stage.step(20)
    assert of(stage, "dave")["felt"] == pytest.approx({"sadness": 0.1, "anger": 0.3})


def test_a_negative_weight_lowers_a_base_emotion():
    stage = stage_of(cast("a") + "[cast.b]\nbase = { joy = 0.5 }\n" + responds("b", "a", "anger", "joy", -0.5))
    look(stage, "b", "a")
    feel(stage, "a", "anger", 0.6)
    stage.step(20)
    assert felt(stage, "b", "joy") == pytest.approx(0.2)


def test_a_pair_with_no_relationship_does_not_respond():
    stage = watching_lisa("")
    feel(stage, "lisa", "sadness")
    stage.step(5)
    assert of(stage, "dave")["felt"] == {}


def test_a_direct_event_shows_on_the_next_tick_even_just_after_another():
    stage = stage_of(cast("a"))
    for emotion in ("joy", "sadness", "neutral", "fear"):
        feel(stage, "a", emotion)
        stage.step(0.1)
        assert of(stage, "a")["shown"]["emotion"] == emotion


@pytest.mark.slow
def test_a_label_that_no_event_set_is_held_for_a_second():
    stage = stage_of('default_relationship = "rival"\n' + cast(*FIVE) + responds("a", "b", "joy", "fear", 0.9))
    labels = []
    for tick in range(1500):
        if tick % 17 == 0:
            feel(stage, FIVE[1 + tick % 4], ("joy", "sadness", "anger")[tick % 3], seconds=3)
        stage.step(0.1)
        labels.append(of(stage, "a")["shown"]["emotion"])
    changes = np.flatnonzero(np.array(labels[1:]) != labels[:-1])
    assert len(changes) > 20
    assert np.diff(changes).min() >= 10


def test_an_emotion_lasts_a_normally_distributed_time():
    names = [f"p{number}" for number in range(100)]
    stage = stage_of(cast(*names))
    for name in names:
        send(stage, "emotion", name, emotion="joy")
    lasted = np.zeros(len(names))
    for _ in range(170):
        stage.step(0.1)
        lasted += [0.1 * bool(each["felt"]) for each in stage.state()["characters"].values()]
    assert lasted.mean() == pytest.approx(8, abs=0.6)
    assert lasted.std() == pytest.approx(2, abs=0.5)
    assert 2 - 1e-9 <= lasted.min() < lasted.max() < 16


def test_there_are_31_labels_and_each_can_be_shown():
    labels = Vocabulary().labels
    stage = stage_of(cast("a"))
    for label in labels:
        feel(stage, "a", label)
        stage.step(0.1)
        assert of(stage, "a")["shown"] == {"emotion": label, "intensity": 0.8}
    assert len(labels) == 31


@pytest.mark.parametrize(
    "pair",
    [
        "happy:joy",
        "happiness:joy",
        "sad:sadness",
        "distress:sadness",
        "afraid:fear",
        "scared:fear",
        "uncertain:confusion",
        "negative:disliking",
        "approving:admiration",
        "encouraging:hope",
        "affectionate:love",
        "rude:anger",
        "insulting:anger",
        "Happy-For:happy_for",
        "GRATEFUL:gratitude",
        "reproachful:reproach",
        "embarrassed:embarrassment",
    ],
)
def test_aliases(pair):
    alias, label = pair.split(":")
    assert Vocabulary().label(alias) == label


def test_a_scene_can_add_a_label_that_borrows_its_family_heads_clips():
    stage = stage_of('[emotions.homesick]\nfamily = "sadness"\n' + cast("a"))
    feel(stage, "a", "Homesick")
    stage.step(0.1)
    assert of(stage, "a")["shown"]["emotion"] == "homesick"
    assert of(stage, "a")["clips"]["legs"] in ("toes_in", "sag")
