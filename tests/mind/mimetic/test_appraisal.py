import pytest

from personalities import after, appraised, goal, happen, person
from staging import cast, feel, felt, look, of, send, stage_of

PLAIN = person() + goal("win", "desirability = 0.8") + goal("hurt", "desirability = -0.8") + cast("b")


def towards_b(liking, familiarity=0):
    return person(keys=f"attitudes = {{ b = {{ liking = {liking}, familiarity = {familiarity} }} }}") + cast("b")


EMOTIONS = {
    "gratitude": (PLAIN, {"cause": "b", "affects": "a", "gain": 0.5}),
    "anger": (PLAIN, {"cause": "b", "affects": "a", "effects": {"win": -0.4}}),
    "gratification": (PLAIN, {"cause": "a", "effects": {"win": 0.4}}),
    "remorse": (PLAIN, {"cause": "a", "affects": "a", "gain": -0.5}),
    "admiration": (PLAIN, {"cause": "b", "praise": 0.6}),
    "reproach": (PLAIN, {"cause": "b", "praise": -0.6}),
    "pride": (PLAIN, {"cause": "a", "affects": "b", "gain": 0.6}),
    "shame": (PLAIN, {"cause": "a", "praise": -0.6}),
    "joy": (PLAIN, {"effects": {"win": {"completion": 0.4}}}),
    "sadness": (PLAIN, {"gain": -0.5}),
    "hope": (PLAIN, {"effects": {"win": 0.3}}),
    "fear": (PLAIN, {"effects": {"hurt": 0.3}}),
    "satisfaction": (PLAIN, {"effects": {"win": "happened"}}),
    "fears_confirmed": (PLAIN, {"effects": {"hurt": 0.5}}),
    "relief": (PLAIN, {"effects": {"hurt": "ruled out"}}),
    "disappointment": (PLAIN, {"effects": {"win": -0.5}}),
    "happy_for": (towards_b(0.8), {"affects": "b", "gain": 0.6}),
    "pity": (towards_b(0.8), {"affects": "b", "gain": -0.6}),
    "resentment": (towards_b(-0.8), {"affects": "b", "gain": 0.6}),
    "gloating": (towards_b(-0.8), {"affects": "b", "gain": -0.6}),
    "curiosity": (person(openness=0.5), {"affects": "box"}),
    "inhibition": (person(openness=-0.5), {"affects": "box"}),
    "liking": (person(), {"affects": "box", "appeal": 0.7}),
    "disliking": (towards_b(-0.8), {"cause": "b"}),
    "love": (towards_b(0.8, 20), {"cause": "b"}),
    "hate": (towards_b(-0.8, 20), {"cause": "b"}),
}


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_each_of_the_26_emotions_can_be_reached(emotion):
    scene, event = EMOTIONS[emotion]
    character = after(scene, **event)
    assert character["shown"]["emotion"] == character["why"]["emotion"] == emotion
    assert character["why"]["text"].startswith("I feel ")


def test_intensity_is_utility_times_change_and_times_liking_for_another():
    assert after(PLAIN, effects={"win": 0.3})["shown"]["intensity"] == pytest.approx(0.8 * 0.3)
    scene = towards_b(0.5) + goal("win", "desirability = 0.8", "b")
    assert appraised(after(scene, affects=["a", "b"], effects={"win": 0.3}))["happy_for"] == pytest.approx(
        0.8 * 0.3 * 0.5
    )


@pytest.mark.parametrize("emotion", ["anger", "fear", "pity", "hate"])
def test_every_step_is_biased_by_the_present_emotion_and_by_mood(emotion):
    scene, event = EMOTIONS[emotion]
    event = event | {"affects": ["a", "b"]} if emotion == "pity" else event | {"affects": "a"}

    def strength(present, wait):
        stage = stage_of(scene)
        feel(stage, "a", present, 0.6, 10)
        stage.step(wait)
        happen(stage, **event)
        return appraised(of(stage, "a")).get(emotion, 0)

    at_once, from_mood_alone = 0.1, 10.5
    assert strength(emotion, at_once) > 1.1 * strength("neutral", at_once)
    assert strength(emotion, from_mood_alone) > 1.05 * strength("neutral", from_mood_alone)


def test_the_same_wrong_angers_the_dominant_and_saddens_the_submissive():
    event = {"cause": "b", "affects": "a", "gain": -0.5}
    assert after(person(extraversion=0.8), **event)["shown"]["emotion"] == "anger"
    assert after(person(extraversion=-0.8), **event)["shown"]["emotion"] == "sadness"


def test_percepts_weaken_with_distance_until_they_are_missed():
    felt_at = [after(person(keys=f"position = [{x}, 0]"), position=[0, 0], gain=0.8)["felt"] for x in (0, 4, 8, 30)]
    assert felt_at == [{"joy": pytest.approx(each)} for each in (0.8, 0.4, 0.16)] + [{}]


@pytest.mark.parametrize(("present", "noticed"), [("neutral", True), ("joy", True), ("fear", False)])
def test_displeasure_hides_what_is_far_off_but_not_what_happens_to_oneself(present, noticed):
    stage = stage_of(person(keys="position = [0, 0]") + goal("win"))
    feel(stage, "a", present, 0.9)
    stage.step(0.1)
    happen(stage, position=[5, 0], effects={"win": 0.1})
    happen(stage, position=[5, 0], affects="a", effects={"win": 0.2})
    assert of(stage, "a")["goals"]["win"]["likelihood"] == pytest.approx(0.8 if noticed else 0.7)


@pytest.mark.parametrize(("present", "noticed"), [("neutral", 8), ("fear", 1)])
def test_displeasure_leaves_room_for_fewer_events_at_once(present, noticed):
    stage = stage_of(person() + goal("win"))
    feel(stage, "a", present, 1)
    stage.step(0.1)
    for _ in range(12):
        happen(stage, then=0, effects={"win": 0.01})
    stage.step(0.1)
    assert of(stage, "a")["goals"]["win"]["likelihood"] == pytest.approx(0.5 + 0.01 * noticed)


def test_what_is_only_witnessed_does_not_replace_a_stronger_emotion():
    stage = stage_of(PLAIN + cast("c"))
    feel(stage, "a", "joy", 0.9)
    stage.step(0.1)
    happen(stage, cause="b", affects="c", praise=-0.3)
    assert of(stage, "a")["why"]["source"] == "cue"
    assert of(stage, "a")["relationships"]["b"]["liking"] < 0
    happen(stage, affects="a", gain=-0.3)
    assert of(stage, "a")["shown"]["emotion"] == "sadness"


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("You are an idiot", "anger"),
        ("I will hurt you", "fear"),
        ("You are wonderful", "gratitude"),
        ("The bus is at four", "neutral"),
        ("I hate this weather", "neutral"),
    ],
)
def test_lines_are_appraised(text, emotion):
    stage = stage_of(PLAIN)
    send(stage, "say", "b", text=text)
    stage.step(0.1)
    assert of(stage, "a")["shown"]["emotion"] == emotion


def test_an_insult_angers_whom_it_is_about_and_not_whom_it_is_told_to():
    stage = stage_of(person("anna") + person("ben") + person("cleo"))
    send(stage, "say", "cleo", to="ben", text="Anna is an idiot")
    stage.step(0.1)
    assert [of(stage, name)["shown"]["emotion"] for name in ("anna", "ben")] == ["anger", "reproach"]
    assert of(stage, "cleo")["memories"]["count"] == 0


@pytest.mark.slow
def test_first_impressions_weigh_most():
    def liking_after(first, second):
        stage = stage_of(person() + cast("b"))
        happen(stage, first, then=120, cause="b", affects="a", gain=0.5 if first == "good" else -0.5)
        happen(stage, second, cause="b", affects="a", gain=0.5 if second == "good" else -0.5)
        bond = of(stage, "a")["relationships"]["b"]
        assert bond["familiarity"] == pytest.approx(2)
        return bond["liking"]

    assert liking_after("good", "bad") > 0 > liking_after("bad", "good")


@pytest.mark.parametrize("familiarity", [0, 8])
def test_an_emotion_moves_a_relationship_by_its_intensity_over_two_plus_familiarity(familiarity):
    scene = person(keys=f"attitudes = {{ box = {{ familiarity = {familiarity} }} }}")
    character = after(scene, affects="box", appeal=-1)
    share = character["shown"]["intensity"] / (2 + familiarity)
    assert character["relationships"]["box"]["pad"] == pytest.approx([-0.4 * share, 0.2 * share, 0.1 * share])


def test_pity_does_not_sour_a_friendship():
    assert after(towards_b(0.8), affects="b", gain=-1)["relationships"]["b"]["liking"] >= 0.8


def test_a_newcomer_is_met_and_those_far_off_are_not():
    stage = stage_of(person(keys="position = [0, 0]", openness=0.5) + "[cast.far]\nposition = [20, 0]")
    stage.step(2)
    assert of(stage, "a")["shown"]["emotion"] == "neutral"
    send(stage, "join", "b", position=[1, 0])
    stage.step(1)
    assert of(stage, "a")["why"]["text"] == "I feel curiosity because B is new to me."
    assert set(of(stage, "a")["relationships"]) == {"a", "b"}


@pytest.mark.slow
@pytest.mark.parametrize(("insults", "learns", "sympathy"), [(0, True, 0.48), (5, True, 0), (5, False, 0.48)])
def test_someone_who_keeps_insulting_a_friend_stops_getting_their_sympathy(insults, learns, sympathy):
    stage = stage_of(person(learns=learns) + cast("b") + '[relationships.a.b]\nkind = "friend"')
    look(stage, "a", "b")
    for _ in range(insults):
        send(stage, "say", "b", text="You are an idiot")
        stage.step(4)
    stage.step(15)
    feel(stage, "b", "sadness", 0.8)
    stage.step(10)
    assert felt(stage, "a", "sadness") == pytest.approx(sympathy, abs=0.01)


@pytest.mark.parametrize(
    ("deed", "learns", "emotion", "caught"),
    [
        ("insult", True, "sadness", 0),
        ("insult", True, "joy", 0),
        ("insult", True, "anger", 0.4),
        ("insult", False, "sadness", 0.4),
        ("gift", True, "sadness", 0.5),
    ],
)
def test_what_is_learned_of_someone_scales_what_is_caught_from_them_alone(deed, learns, emotion, caught):
    keen = "susceptibility = 1\nattitudes = { b = { liking = 0.5 } }"
    ties = "".join(f'[relationships.a.{other}]\nmodel = "contagion"\nintimacy = 0\n' for other in "bc")
    stage = stage_of(
        person(keys=keen, learns=learns) + "[cast.b]\nextroversion = 1\n[cast.c]\nextroversion = 1\n" + ties
    )
    for _ in range(6):
        happen(stage, deed, then=1, cause="b", affects="a")
    for sender, expected in (("b", caught), ("c", 0.4)):
        feel(stage, sender, emotion, 0.4)
        stage.step(3)
        catch = of(stage, "a").get("caught") or {"from": sender, "intensity": 0}
        assert (catch["from"], catch["intensity"]) == (sender, pytest.approx(expected))


def test_kindness_wins_a_bully_round():
    stage = stage_of(person() + cast("b") + '[relationships.a.b]\nkind = "bully"')
    look(stage, "a", "b")
    assert of(stage, "a")["relationships"]["b"]["liking"] < 0
    for _ in range(10):
        happen(stage, "gift", then=2, cause="b", affects="a")
    stage.step(15)
    feel(stage, "b", "sadness", 0.8)
    stage.step(5)
    assert of(stage, "a")["felt"] == {}


def test_why_names_the_event_the_goal_and_the_memory():
    stage = stage_of(person(extraversion=0.5) + goal("wealth", 'description = "making money"\nongoing = true'))
    happen(stage, "raid", then=15, cause="fox", affects="a", effects={"wealth": -0.8})
    assert of(stage, "a")["why"]["text"].endswith(" after Fox's raid.")
    happen(stage, "raid", cause="fox", affects="a")
    assert of(stage, "a")["why"] == {
        "emotion": "anger",
        "source": "event",
        "event": "raid",
        "cause": "fox",
        "about": None,
        "goal": "wealth",
        "memory": {"event": "raid", "cause": "fox", "emotion": "anger", "time": 0.1, "estimated": True},
        "text": "I feel anger because of Fox's raid, which is bad news about making money. I remember the last time.",
    }


def test_why_covers_emotions_that_no_event_caused():
    stage = stage_of(person(keys="base = { fear = 0.1 }") + cast("b") + '[relationships.a.b]\nkind = "friend"')
    sources = [of(stage, "a")["why"]["source"]]
    look(stage, "a", "b")
    feel(stage, "b", "sadness")
    stage.step(3)
    assert of(stage, "a")["why"]["text"] == "I feel sadness because of how B seems."
    send(stage, "say", "a", text="Hooray", emotion="joy", intensity=1, seconds=0.5)
    stage.step(1.5)
    sources.append(of(stage, "a")["why"]["source"])
    feel(stage, "a", "pride", 1)
    stage.step(0.1)
    assert [*sources, of(stage, "a")["why"]["source"]] == ["base", "line", "cue"]
