import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.content.psychology.personality import LINKS, TRAITS, Effect, Goal
from greenroom.mind.mimetic import aspiration
from personalities import after, goal, happen, person
from staging import cast, of, stage_of


def progress(character, name):
    return tuple(character["goals"][name][key] for key in ("likelihood", "completion", "status"))


def test_personality_sets_desirability_and_events_shift_it():
    scene = person(agreeableness=-0.5) + goal("x", "desirability = 0.2\ntraits = { agreeableness = -0.6 }")
    assert after(scene)["goals"]["x"]["desirability"] == pytest.approx(0.5)
    assert after(scene, effects={"X": {"desirability": -0.7}})["goals"]["x"]["desirability"] == pytest.approx(-0.2)


@pytest.mark.parametrize(
    ("link", "likelihood", "completion"),
    [("leads_to", 0.66, 0.5), ("supports", 0.6, 0.7), ("hinders", 0.4, 0.3), ("contradicts", 0.3, 0.5)],
)
def test_a_link_passes_a_change_on(link, likelihood, completion):
    scene = person() + goal("x", f'{link} = ["y"]') + goal("y", "completion = 0.5")
    character = after(scene, effects={"x": {"likelihood": 0.2, "completion": 0.4}})
    assert progress(character, "y") == (pytest.approx(likelihood), pytest.approx(completion), "open")


def test_a_goal_that_happens_rules_out_its_contradiction_whichever_names_the_other():
    scene = person() + goal("x", 'contradicts = "y"') + goal("y")
    assert progress(after(scene, effects={"y": "happened"}), "x") == (0, 0, "ruled_out")
    assert progress(after(scene, effects={"x": "happened"}), "y") == (0, 0, "ruled_out")


def test_a_means_is_felt_for_the_sake_of_its_end():
    scene = person() + goal("key", 'desirability = 0\nleads_to = "gold"') + goal("gold", "desirability = 1")
    why = after(scene, effects={"key": 0.3})["why"]
    assert (why["emotion"], why["goal"]) == ("hope", "gold")


def test_a_parent_is_completed_by_its_children():
    children = goal("x", 'parent = "both"') + goal("y", 'parent = "both"')
    stage = stage_of(person() + children + goal("both", 'parent = "all"') + goal("all"))
    happen(stage, effects={"x": "happened"})
    assert progress(of(stage, "a"), "both") == progress(of(stage, "a"), "all") == (0.75, 0.5, "open")
    happen(stage, effects={"y": {"completion": 1}})
    assert progress(of(stage, "a"), "all") == (1, 1, "happened")


def test_a_settled_goal_ignores_more_of_the_same_and_reopens_on_contrary_news():
    stage = stage_of(person() + goal("x"))
    happen(stage, then=15, effects={"x": 0.5})
    happen(stage, effects={"x": 0.5})
    assert (of(stage, "a")["felt"], progress(of(stage, "a"), "x")) == ({}, (1, 1, "happened"))
    happen(stage, effects={"x": -0.4})
    assert (of(stage, "a")["shown"]["emotion"], of(stage, "a")["goals"]["x"]["status"]) == ("fear", "open")


def test_an_ongoing_goal_never_stops_mattering():
    stage = stage_of(person() + goal("x", "ongoing = true\nevents = { 'Small talk' = 0.4 }"))
    for _ in range(20):
        happen(stage, "small-talk", affects="a")
    assert progress(of(stage, "a"), "x") == (1, 0, "open")
    assert of(stage, "a")["appraisal"]["time"] == 2
    assert of(stage, "a")["shown"]["intensity"] >= 0.2


def test_an_effect_belongs_to_those_affected_unless_only_others_have_that_goal():
    stage = stage_of(goal("x") + goal("guard") + goal("x", owner="b") + cast("c"))
    happen(stage, affects="b", effects={"x": 0.2, "guard": 0.2})
    found = [of(stage, name)["goals"][each]["likelihood"] for name, each in (("a", "x"), ("a", "guard"), ("b", "x"))]
    assert found == [0.5, 0.7, 0.7]


NAMES = list("vwxyz")
signed = st.floats(-1, 1)
effects = st.builds(
    Effect, likelihood=signed, completion=signed, outcome=st.sampled_from([None, None, "happened", "ruled_out"])
)


@given(st.data())
def test_any_web_of_links_moves_each_goal_at_most_once_and_keeps_it_in_range(data):
    goals = {}
    for number, name in enumerate(NAMES):
        others = st.lists(st.sampled_from([each for each in NAMES if each != name]), max_size=2)
        parent = data.draw(st.sampled_from([None, *NAMES[:number]]))
        goals[name] = Goal(parent=parent, ongoing=data.draw(st.booleans()), **{key: data.draw(others) for key in LINKS})
    state = aspiration.revised({}, goals)
    for event in data.draw(st.lists(st.dictionaries(st.sampled_from(NAMES), effects, max_size=2), max_size=4)):
        moved = [change.goal for change in aspiration.advance(state, goals, dict.fromkeys(TRAITS, 0), event, True)]
        assert len(moved) == len(set(moved))
        assert all(0 <= each.likelihood <= 1 and 0 <= each.completion <= 1 for each in state.values())
