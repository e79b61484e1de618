from itertools import pairwise

import numpy as np
import pytest

from greenroom.content.animation.clips import PARTS, built_in_clips, clip_sets
from greenroom.content.animation.faces import FACE
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.motion.body.rig import JOINT
from staging import cast, feel, film, look, of, responds, send, stage_of


def test_sets_name_clips_of_the_right_part():
    sets = clip_sets()
    for clip_set in (*sets.emotions.values(), *sets.speaking.values(), *sets.listening.values(), sets.mild):
        for part in PARTS:
            assert all(built_in_clips()[name].part == part for name in clip_set.of(part))


@pytest.mark.slow
@pytest.mark.parametrize("label", Vocabulary().labels)
def test_an_emotion_draws_from_its_own_set_every_few_seconds_and_never_twice_running(label):
    stage = stage_of(cast("a", "b"))
    feel(stage, "a", label, 1)
    draws = {part: [] for part in PARTS}
    composition = stage._performance.simulation.state.acting.composition
    for _ in range(300):
        stage.step(0.1)
        for number, part in enumerate(PARTS):
            draw = (of(stage, "a")["clips"][part], composition.began[0, number, -1])
            draws[part] += [draw] * (draw not in draws[part])
    for part, drawn in draws.items():
        names = [name for name, _ in drawn]
        assert 4 <= len(names) <= 14
        assert all(first != second for first, second in pairwise(names))
        # A clip that points needs a focus, so a set with one may have to stand at ease in between.
        assert set(names) - set(clip_sets().mild.arms) <= set(clip_sets().emotions[label].of(part))


@pytest.mark.slow
@pytest.mark.parametrize("label", ["sadness", "anger", "joy", "fear"])
def test_a_mild_emotion_moves_the_body_less_than_a_strong_one(label):
    def shape(intensity):
        stage = stage_of(cast("a"))
        feel(stage, "a", label, intensity)
        stage.step(1.5)
        return film(stage, 12, rate=2)[0]

    neutral = shape(0)
    mild, strong = (np.linalg.norm(shape(intensity) - neutral, axis=-1).mean() for intensity in (0.2, 0.9))
    assert mild < 0.75 * strong


def test_a_gesture_plays_once_even_through_a_change_of_emotion():
    stage = stage_of(cast("a"))
    send(stage, "gesture", "a", clip="Wave")
    stage.step(0.5)
    feel(stage, "a", "sadness")
    stage.step(1)
    pose = stage.pose()
    assert of(stage, "a")["clips"]["arms"] == "wave"
    assert pose.positions[0, JOINT["leftHand"], 1] > pose.positions[0, JOINT["leftUpperArm"], 1]
    stage.step(1.2)
    assert of(stage, "a")["clips"]["arms"] in clip_sets().emotions["sadness"].arms


def faces(stage, seconds):
    frames = []
    for _ in range(seconds * 30):
        stage.step(1 / 30)
        frames.append(stage._performance.frame().faces)
    return np.array(frames)


@pytest.mark.slow
def test_only_the_speaker_moves_its_mouth_and_everyone_blinks():
    stage = stage_of(cast("a", "b"))
    send(stage, "say", "a", text="Mama bought a map of Panama", seconds=8)
    filmed = faces(stage, 8)
    mouth, blink = filmed[..., FACE["mouth_open"]], filmed[..., FACE["blink"]]
    assert (np.diff(mouth[:, 0] > 0.25) != 0).sum() > 20
    assert mouth[:, 1].max() == 0
    assert (blink.max(0) > 0.9).all()
    assert (blink > 0.5).mean() < 0.1


def test_joy_then_sadness_passes_smoothly_from_one_face_to_the_other():
    stage = stage_of(cast("a"))
    feel(stage, "a", "joy")
    stage.step(0.2)
    feel(stage, "a", "sadness")
    smile = faces(stage, 2)[:, 0, FACE["smile"]]
    assert smile.max() > 0.3 > -0.3 > smile[-1]
    assert np.abs(np.diff(smile)).max() < 0.3


def test_there_are_at_least_120_distinct_clips_and_none_is_a_held_pose():
    clips = built_in_clips().values()
    assert len({clip.keys for clip in clips}) == len(clips) >= 120
    assert all(len(clip.keys) > 1 for clip in clips)


@pytest.mark.parametrize("label", Vocabulary().labels)
def test_every_label_has_two_clips_a_part_and_an_arms_clip_of_its_own(label):
    sets = clip_sets().emotions
    assert all(len(sets[label].of(part)) >= 2 for part in PARTS)
    assert set(sets[label].arms) - {clip for other in sets if other != label for clip in sets[other].arms}


@pytest.mark.parametrize("label", Vocabulary().labels)
def test_a_response_as_weak_as_usual_never_has_to_idle_between_clips(label):
    for part in PARTS:
        assert sum(built_in_clips()[name].least_intensity <= 0.3 for name in clip_sets().emotions[label].of(part)) >= 2


def test_sadness_for_another_is_acted_as_concern_and_ones_own_is_not():
    stage = stage_of(cast("a", "b") + responds("b", "a", "sadness", "sadness", 0.6))
    feel(stage, "a", "sadness", 0.9)
    look(stage, "b", "a")
    stage.step(3)
    sets = clip_sets().emotions
    assert of(stage, "b")["shown"]["emotion"] == "sadness"
    assert of(stage, "b")["clips"]["torso"] in set(sets["pity"].torso) - set(sets["sadness"].torso)
    assert of(stage, "a")["clips"]["torso"] in sets["sadness"].torso
