import numpy as np
import pytest

from greenroom.content.animation.clips import PARTS, built_in_clips, clip_sets
from greenroom.content.psychology.actions import ACTIONS
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.motion.body.rig import JOINT
from greenroom.motion.clips.clip_library import SILENT, ClipLibrary
from staging import look, send, stage_of

BETWEEN_TWO = (
    "[cast.a]\nposition = [0, 0]\nfacing = 0\n[cast.left]\nposition = [1, 1]\n[cast.right]\nposition = [-1, 1]\n"
)


def names_in(library, row, part):
    return {library.names[clip] for clip in np.flatnonzero(library.traits.suits[row, SILENT, PARTS.index(part)])}


def test_actions_have_rows_between_the_emotions_and_neutral():
    vocabulary, sets = Vocabulary(), clip_sets()
    library = ClipLibrary(vocabulary, {}, {})
    for label in (vocabulary.labels[0], vocabulary.labels[-1], "neutral"):
        assert names_in(library, vocabulary.index[label], "arms") == set(sets.emotions[label].arms)
        assert library.traits.arousal[vocabulary.index[label]] == vocabulary.pad(label)[1]
    for action, row, parts in zip(ACTIONS, library.action_rows, library.action_parts, strict=True):
        for part, taken in zip(PARTS, parts, strict=True):
            assert names_in(library, row, part) == set(sets.actions[action].of(part))
            assert taken == bool(sets.actions[action].of(part))


def test_power_replaces_only_the_parts_that_it_lists():
    library, sets = ClipLibrary(Vocabulary(), {}, {}), clip_sets()
    row = library.action_rows_with_power[ACTIONS.index("confront")]
    assert names_in(library, row, "torso") == set(sets.actions_with_power["confront"].torso)
    assert names_in(library, row, "legs") == set(sets.actions["confront"].legs)


def test_an_action_always_has_another_clip_to_draw_however_weak_the_feeling_and_wherever_the_gaze():
    library, sets = ClipLibrary(Vocabulary(), {}, {}), clip_sets()
    for clip_set in (*sets.actions.values(), *sets.actions_with_power.values()):
        for part in filter(clip_set.of, PARTS):
            assert len(clip_set.of(part)) >= 2
            for name in clip_set.of(part):
                clip = built_in_clips()[name]
                assert (clip.part, clip.least_intensity, library.traits.aimed[library.index[name]]) == (part, 0, False)
                assert clip.contact or clip.least_size > 0.8


@pytest.mark.parametrize(("other", "side"), [("left", 1), ("right", -1)])
@pytest.mark.parametrize(("clip", "toward"), [("lean_close", 1), ("cringe", -1)])
def test_a_sided_clip_leans_by_where_the_other_stands(other, side, clip, toward):
    stage = stage_of(BETWEEN_TWO)
    look(stage, "a", other)
    stage.step(1)
    send(stage, "gesture", "a", clip=clip)
    stage.step(1.5)
    positions = stage.pose().positions[0]
    assert (positions[JOINT["head"], 0] - positions[JOINT["hips"], 0]) * side * toward > 0.04
