import numpy as np
import pytest

from staging import cast, feel, felt, look, of, responds, send, stage_of

ATTITUDES = "[models]\nattitudes = true\n"


def related(who, to, kind):
    return f'[relationships.{who}.{to}]\nkind = "{kind}"\n'


def state_of(stage):
    return stage._performance.simulation.state


def share_responding(kind, size, seed, models=ATTITUDES):
    """Of 20 s of sobbing, from its first tick. Everyone else is an acquaintance."""
    usual = 'default_relationship = "acquaintance"\n'
    stage = stage_of(usual + models + cast(*"abcdefgh"[:size]) + related("b", "a", kind), seed)
    stage.step(seed * 0.7 % 5)
    feel(stage, "a", "sadness")
    names, shown = stage._performance.simulation.model.vocabulary.names, []
    for _ in range(200):
        stage.step(0.1)
        feelings = state_of(stage).feelings
        shown.append(names[feelings.label[1]] == ("sadness" if kind == "friend" else "gloating"))
        shown[-1] &= feelings.intensity[1] >= 0.2
    return np.mean(shown)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["friend", "rival", "bully"])
def test_a_response_lasts_as_long_as_the_sobbing(kind):
    assert min(share_responding(kind, size, seed) for size in (2, 3, 5, 8) for seed in range(2)) >= 0.85
    assert share_responding(kind, 5, 0, models="") < 0.6


def back_turned(metres, emotion):
    """b never looks round."""
    places = f"[cast.a]\nposition = [0, 0]\n[cast.b]\nposition = [{metres}, 0]\nfacing = 90\n"
    stage = stage_of(ATTITUDES + places + related("b", "a", "friend"))
    look(stage, "b", [50, 1.5, 0])
    feel(stage, "a", emotion)
    stage.step(5)
    return stage


def test_sobbing_is_heard_from_behind_and_so_is_its_end():
    stage = back_turned(4, "sadness")
    assert felt(stage, "b", "sadness") == pytest.approx(0.48, abs=0.01)
    feel(stage, "a", "neutral")
    stage.step(4)
    assert of(stage, "b")["shown"]["emotion"] == "neutral"
    assert felt(back_turned(9, "sadness"), "b", "sadness") == 0


def test_a_quiet_emotion_behind_ones_back_is_known_only_when_it_speaks_and_then_fades_from_memory():
    stage = back_turned(4, "shame")
    assert felt(stage, "b", "sadness") == 0
    send(stage, "say", "a", text="Well.", seconds=1, emotion="neutral")
    stage.step(6)
    assert 0.35 < felt(stage, "b", "sadness") < 0.46
    stage.step(90)
    assert of(stage, "b")["shown"]["emotion"] == "neutral"


def test_without_attitudes_everyone_knows_what_is_shown():
    stage = stage_of("[cast.a]\nposition = [0, 0]\n[cast.b]\nposition = [30, 0]\nfacing = 90\n")
    feel(stage, "a", "shame")
    stage.step(0.1)
    state = state_of(stage)
    assert (state.knowledge.label == state.feelings.label).all()
    assert state.knowledge.intensity.tolist() == [[0.8, 0], [0.8, 0]]


@pytest.mark.parametrize("ring", ["ab", "abc"])
def test_echoes_neither_feed_an_emotion_nor_outlast_it_even_at_full_weight(ring):
    weights = "".join(responds(ring[at - 1], to, "joy", "joy", 1) for at, to in enumerate(ring))
    stage = stage_of(ATTITUDES + cast(*ring) + weights)
    feel(stage, "a", "joy", 0.5, seconds=10)
    stage.step(9.5)
    assert [felt(stage, name, "joy") for name in ring] == pytest.approx([0.5] * len(ring), abs=0.02)
    stage.step(8)
    assert {of(stage, name)["shown"]["emotion"] for name in ring} == {"neutral"}


def test_a_friends_sympathy_does_not_displace_its_cause():
    ties = related("b", "a", "partner") + related("c", "a", "stranger") + related("c", "b", "partner")
    stage = stage_of(ATTITUDES + cast(*"abc") + "personality = { openness = 0.1 }\n" + ties)
    look(stage, "c", "b")
    feel(stage, "a", "sadness")
    stage.step(15)
    assert state_of(stage).attitudes.concern.tolist() == [-1, 0, 0]
    assert of(stage, "c")["why"]["text"] == "I feel pity because of how A seems."
    assert (of(stage, "c")["focus"], of(stage, "c")["responding_to"]) == ("b", "a")


def test_a_concern_gives_way_only_to_one_that_matters_clearly_more():
    stage = stage_of(ATTITUDES + cast(*"abc") + related("c", "a", "friend") + related("c", "b", "friend"))
    feel(stage, "a", "sadness", 0.6)
    concerns = []
    for joy in (0.1, 0.7, 0.9):
        feel(stage, "b", "joy", joy)
        stage.step(3)
        concerns.append(state_of(stage).attitudes.concern[2])
    assert concerns == [0, 0, 1]


def test_a_response_is_renewed_with_a_look_and_new_clips():
    stage = stage_of(ATTITUDES + cast(*"abc") + related("b", "a", "bully"))
    feel(stage, "a", "sadness")
    beats = 0
    for _ in range(200):
        before = of(stage, "b")["clips"]
        stage.step(0.1)
        if state_of(stage).attitudes.beat_age[1] == 0:
            beats += 1
            assert of(stage, "b")["focus"] == "a"
            assert sum(clip != before[part] for part, clip in of(stage, "b")["clips"].items()) >= 3
    assert 3 <= beats <= 5
