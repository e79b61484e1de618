"""Listeners nod in time with the speaker."""

import numpy as np
import pytest

from staging import cast, related, send, stage_of

USER = "[cast.you]\nunseen = true\n"
NATURAL = "staging = 'natural'\n"
WORDS = {"text": "I went to the shop, and then I came home. It rained", "word_times": [0.5 * n for n in range(12)]}
SOUND = {"text": "", "visemes": [[0, "aa"], [1.0, "rest"], [1.1, "oh"], [2.3, "rest"], [3.0, "aa"], [4.8, "rest"]]}


def nods(stage, seconds):
    """When each of Ana's begins, in seconds from now."""
    simulation, found = stage._performance.simulation, set()
    now = simulation.ticks / 10
    for _ in range(round(seconds * 10)):
        stage.step(0.1)
        found |= {each.start - now for each in simulation.gestures.get("ana", ()) if each.name == "nod"}
    return sorted(found)


@pytest.mark.parametrize("line", [WORDS, SOUND])
def test_a_listener_nods_where_the_users_phrases_end(line):
    stage = stage_of(cast("ana") + USER)
    send(stage, "activity", "ana", activity="listening")
    send(stage, "say", "you", **line)
    assert nods(stage, 5.4) == pytest.approx([2.5, 4.9], abs=0.25)


def test_a_listener_nods_now_and_then_when_no_line_is_heard():
    stage = stage_of(cast("ana"))
    send(stage, "activity", "ana", activity="listening")
    gaps = np.diff(nods(stage, 60))
    assert len(gaps) > 7
    assert 2.5 < gaps.min() < gaps.max() - 1


@pytest.mark.parametrize(
    ("scene", "manner", "does_nod"),
    [
        (NATURAL, {}, True),
        ("", {}, False),
        (NATURAL + related("ana b rival"), {}, False),
        (NATURAL, {"emotion": "anger"}, False),
        (NATURAL, {"to": "c"}, False),
    ],
)
def test_an_addressee_nods_unasked_under_natural_staging_unless_it_is_a_quarrel(scene, manner, does_nod):
    stage = stage_of(scene + cast("ana", "b", "c"))
    send(stage, "say", "b", **WORDS | {"to": "ana"} | manner)
    assert bool(nods(stage, 7)) == does_nod
