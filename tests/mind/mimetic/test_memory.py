import gzip

import pytest

from greenroom.base import limits
from greenroom.mind.mimetic import acquisition
from personalities import goal, happen, person
from staging import feel, of, send, stage_of

SCENE = person() + goal("x", "ongoing = true")


def memories(stage):
    return stage._performance.simulation.minds.psyches["a"].memories


def test_an_unknown_event_means_nothing_until_one_like_it_has_been_lived_through():
    stage = stage_of(SCENE)
    happen(stage, "bell")
    assert of(stage, "a")["felt"] == {}
    happen(stage, "bell", then=15, effects={"x": 0.3}, gain=0.6)
    happen(stage, "bell")
    assert of(stage, "a")["shown"]["emotion"] == "joy"
    assert of(stage, "a")["goals"]["x"]["likelihood"] == pytest.approx(0.99)


def test_whoever_did_harm_before_is_feared_whatever_they_do_next():
    stage = stage_of(SCENE)
    happen(stage, "bite", then=15, cause="dog", affects="a", gain=-0.8)
    happen(stage, "bark", cause="dog", affects="a")
    assert of(stage, "a")["why"]["text"] == "I feel fear because of Dog's bark. I remember Dog's bite."


@pytest.mark.parametrize(("present", "expects_good"), [("joy", True), ("fear", False)])
def test_the_estimate_comes_from_memories_like_the_present_emotion(present, expects_good):
    stage = stage_of(person() + goal("x", "ongoing = true\ndesirability = 1"))
    happen(stage, "letter", then=15, effects={"x": 0.4})
    happen(stage, "letter", then=15, effects={"x": -0.4})
    feel(stage, "a", present, 0.9)
    stage.step(0.1)
    happen(stage, "letter", affects="a")
    change = of(stage, "a")["goals"]["x"]["likelihood"] - 0.5
    assert change * (1 if expects_good else -1) > 0.15


def test_a_guess_never_settles_a_goal_and_is_no_evidence_for_the_next():
    stage = stage_of(person() + goal("x", "desirability = 1"))
    happen(stage, "hint", effects={"x": 0.4})
    for _ in range(5):
        happen(stage, "hint")
    assert of(stage, "a")["goals"]["x"]["status"] == "open"
    assert sum(memory.lesson is not None for memory in memories(stage)) == 1


def test_a_memory_fades_and_recall_strengthens_it():
    stage = stage_of(SCENE)
    happen(stage, "bell", gain=0.4)
    assert of(stage, "a")["memories"]["strongest"][0]["strength"] == pytest.approx(0.4)
    stage.step(30)
    faded = memories(stage)[0].strength
    assert faded == pytest.approx(0.4 * 0.5 ** (30 / 552))
    happen(stage, "bell")
    assert memories(stage)[0].strength == pytest.approx(faded + 0.3 * (1 - faded))


def test_weak_memories_are_forgotten_before_strong_ones_and_all_in_the_end():
    stage = stage_of(SCENE)
    happen(stage, "great", gain=0.9)
    happen(stage, "slight", gain=0.1)
    acquisition.fade(memories(stage), 600)
    assert [memory.event for memory in memories(stage)] == ["great"]
    acquisition.fade(memories(stage), 2 * 3600)
    assert of(stage, "a")["memories"] == {"count": 0, "strongest": []}


@pytest.mark.slow
def test_endless_new_events_and_objects_do_not_grow_a_mind():
    stage = stage_of(person(keys="attitudes = { mother = { liking = 0.01 } }"))
    sizes = []
    for batch in range(2):
        for number in range(300):
            happen(stage, f"event {batch}{number:03}", cause=f"thing {batch}{number:03}", affects="a", gain=0.5)
        sizes.append(len(gzip.decompress(stage.snapshot())))
    character = of(stage, "a")
    assert (character["memories"]["count"], len(character["relationships"])) == (limits.MEMORIES, limits.BONDS)
    assert {"mother", "thing 1299"} <= character["relationships"].keys()
    assert sizes[1] < 1.03 * sizes[0]


def test_only_so_many_of_those_who_have_left_are_kept():
    stage = stage_of(person())
    for number in range(limits.ABSENT_MINDS + 3):
        send(stage, "join", f"guest {number}", personality={})
        send(stage, "leave", f"guest {number}")
        stage.step(0.1)
    assert len(stage._performance.simulation.minds.psyches) == limits.ABSENT_MINDS + 1
