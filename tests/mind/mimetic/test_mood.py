import numpy as np
import pytest

from greenroom.content.animation.faces import FACE
from greenroom.content.psychology.moods import OCTANTS
from greenroom.content.psychology.personality import TRAITS
from greenroom.mind.mimetic import mood, pad
from personalities import goal, happen, person
from staging import cast, feel, film, look, of, responds, send, stage_of

SOCIABLE = {"agreeableness": 0.25, "conscientiousness": -0.25, "extraversion": 0.5, "openness": 0.25}


def resting_at(point):
    return person(**dict(zip(TRAITS, np.linalg.lstsq(mood.TO_PAD.T, point)[0].round(4).tolist(), strict=True)))


@pytest.mark.parametrize(
    ("scores", "point", "name"),
    [
        ((0.5, -0.25, 0.75, -0.25, 0.25), (0.5, 0.045, 0.31), "exuberant"),
        ((-0.25, 0.5, -0.75, 0.25, -0.25), (-0.3525, 0.03, -0.3475), "anxious"),
        ((0.75, -0.25, 0.25, -0.5, 0.5), (0.59, 0.015, -0.0075), "dependent"),
        ((-0.75, 0.25, -0.25, 0.5, -0.5), (-0.59, -0.015, 0.0075), "disdainful"),
        ((0.25, -0.25, 0.5, 0, 0.25), (0.2525, 0.1125, 0.24), "exuberant"),
        ((0, 0, 0, 0, 0), (0, 0, 0), "neutral"),
        ((-1, 1, 1, 0, 1), (-0.38, -0.15, 1), "disdainful"),
    ],
)
def test_the_thesis_personalities_rest_at_mehrabians_points(scores, point, name):
    traits = ("agreeableness", "conscientiousness", "extraversion", "neuroticism", "openness")
    stage = stage_of(person(**dict(zip(traits, scores, strict=True))) + cast("b"))
    stage.step(3)
    assert of(stage, "a")["mood"] == {"pad": pytest.approx(point), "name": name}
    assert "mood" not in of(stage, "b")


def test_zero_counts_as_positive():
    assert [pad.octant(point) for point in [(0, 0, 0.1), (0, -0.1, 0), (-0.1, 0, 0)]] == [
        "exuberant",
        "relaxed",
        "hostile",
    ]


def test_sixteen_seconds_of_anger_turn_a_sociable_mood_hostile_and_it_recovers():
    stage = stage_of(person(**SOCIABLE))
    feel(stage, "a", "anger", 0.8, 16)
    moods = []
    for _ in range(600):
        stage.step(0.1)
        moods.append(of(stage, "a")["mood"])
    assert [each["name"] for each in moods].index("hostile") == pytest.approx(79, abs=1)
    assert moods[159]["pad"] == pytest.approx([-0.224, 0.411, 0.246], abs=0.001)
    assert next(tick for tick in range(160, 600) if moods[tick]["pad"][0] > 0) == pytest.approx(540, abs=5)


def test_a_mood_is_pulled_as_far_as_an_emotion_and_pushed_if_it_is_beyond():
    stage = stage_of(person())
    feel(stage, "a", "joy", 1)
    stage.step(4)
    pleasure, arousal, dominance = of(stage, "a")["mood"]["pad"]
    assert (pleasure, arousal, dominance) == pytest.approx([0.169, 0.085, 0.042], abs=0.002)
    stage.step(10)
    assert of(stage, "a")["mood"]["pad"] == pytest.approx([0.4, 0.2, 0.1])
    stage = stage_of(resting_at([0.5, 0.2, 0.2]))
    feel(stage, "a", "joy", 1)
    stage.step(4)
    assert of(stage, "a")["mood"]["pad"] == pytest.approx([0.669, 0.285, 0.242], abs=0.002)


def test_emotion_taken_from_another_moves_mood_and_a_base_emotion_does_not():
    stage = stage_of(
        person() + person("c", "base = { fear = 0.5 }") + cast("b") + responds("a", "b", "sadness", "pity", 0.8)
    )
    look(stage, "a", "b")
    feel(stage, "b", "sadness")
    stage.step(8)
    assert (of(stage, "a")["mood"]["name"], of(stage, "c")["mood"]["name"]) == ("bored", "neutral")


def test_mood_follows_all_of_an_appraisal_and_not_only_what_shows():
    stage = stage_of(person())
    happen(stage, then=2, cause="b", affects="a", gain=-0.5)
    character = of(stage, "a")
    assert character["shown"]["emotion"] == "anger"
    assert character["mood"]["pad"][2] < 0, "anger is dominant, but the sadness under it is more submissive"
    moved, condensed = np.array(character["mood"]["pad"]), np.array(character["appraisal"]["pad"])
    assert moved / np.linalg.norm(moved) == pytest.approx(condensed / np.linalg.norm(condensed))


@pytest.mark.parametrize("drift", [False, True])
def test_personality_and_so_desirability_drift_only_when_asked(drift):
    stage = stage_of(person(drift=drift) + goal("friends", "traits = { agreeableness = 1 }"))
    feel(stage, "a", "hate", 1)
    stage.step(60)
    character = of(stage, "a")
    traits = [character["personality"][trait] for trait in TRAITS]
    assert np.linalg.norm(mood.resting(np.array(traits))) == pytest.approx(0.0005 * 60 * drift, abs=0.001)
    assert (character["personality"]["neuroticism"] > 0, character["goals"]["friends"]["desirability"] < 0.5) == (
        drift,
        drift,
    )


def test_an_idle_personality_does_not_run_away():
    stage = stage_of(person(drift=True, **SOCIABLE))
    before = of(stage, "a")
    stage.step(30)
    assert [of(stage, "a")[key] for key in ("personality", "mood")] == [before["personality"], before["mood"]]


def test_every_mood_has_its_own_face_and_posture_and_pleasure_smiles():
    frames = []
    for number, name in enumerate(OCTANTS):
        stage = stage_of(resting_at([-0.27 if number & bit else 0.27 for bit in (4, 2, 1)]))
        assert of(stage, "a")["mood"]["name"] == name
        frames.append(stage._performance.frame())
    assert [frame.faces[0, FACE["smile"]] > 0.3 for frame in frames] == [True] * 4 + [False] * 4
    for number, frame in enumerate(frames):
        for other in frames[:number]:
            assert abs(frame.faces - other.faces).max() > 0.25
            assert abs(frame.pose.positions - other.pose.positions).max() > 0.05


def test_arousal_quickens_the_body():
    tempos = [
        stage_of(resting_at([0, arousal, 0]))._performance.simulation.state.acting.composition.tempo.mean()
        for arousal in (-0.5, 0.5)
    ]
    assert tempos[1] > 1.4 * tempos[0]


@pytest.mark.slow
def test_a_turning_mood_never_jerks_the_body():
    stage = stage_of(person(**SOCIABLE))
    feel(stage, "a", "anger", 1, 8)
    stage.step(6)
    positions, _ = film(stage, 5, rate=30)
    assert np.linalg.norm(np.diff(positions, axis=0), axis=-1).max() < 0.1


def test_emotion_caught_by_contagion_moves_mood_and_is_explained():
    stage = stage_of(
        person(keys="susceptibility = { sadness = 1 }")
        + person("b", extraversion=1)
        + '[relationships.a.b]\nmodel = "contagion"'
    )
    feel(stage, "b", "sadness")
    stage.step(6)
    assert of(stage, "a")["mood"]["name"] == "bored"
    assert of(stage, "a")["why"]["text"] == "I feel sadness, which I caught from B."


def test_a_mask_hides_the_mood_and_not_the_reason():
    stage = stage_of(person(agreeableness=-1))
    send(stage, "mask", "a", emotion="neutral", intensity=1)
    happen(stage, then=2, gain=-0.3)
    assert (of(stage, "a")["shown"]["emotion"], of(stage, "a")["why"]["emotion"]) == ("neutral", "sadness")
    assert abs(stage._performance.frame().faces[0, FACE["smile"]]) < 0.01
