"""What a cast does unasked under natural staging."""

from itertools import combinations, groupby

import numpy as np
import pytest

from greenroom import GreenroomError
from staging import apart, cast, feel, of, path_of, related, responds, send, stage_of

NATURAL = "staging = 'natural'\n"
SEEDS = range(6)
FAR_APART = "[cast.a]\nposition = [-1.5, 0]\n[cast.b]\nposition = [1.5, 0]\n"
BULLYING = "victim bully victim", "bully victim bully", "guard victim protector"


def doing(stage, name):
    simulation = stage._performance.simulation
    impulse = simulation.errands.people[simulation.model.index[name]].impulse
    return impulse and (impulse.action, impulse.target)


def after(scene, name, emotion, seed=1, seconds=8):
    stage = stage_of(scene, seed)
    feel(stage, name, emotion, 0.7, seconds=20)
    stage.step(seconds)
    return stage


@pytest.mark.parametrize("seed", SEEDS)
def test_a_friend_comes_to_someone_sad_and_a_stranger_stays_clearly_farther(seed):
    names = np.random.default_rng(seed).permutation(["a", "friend", "stranger", "other"]).tolist()
    stage = after(NATURAL + cast(*names) + related("friend a friend", "stranger a stranger"), "a", "sadness", seed)
    assert apart(stage, "a", "friend") < 0.9
    assert apart(stage, "a", "stranger") > 1.7


@pytest.mark.parametrize("seed", SEEDS)
def test_the_victim_of_someone_angry_keeps_away_and_a_protector_steps_between(seed):
    names = np.random.default_rng(seed).permutation(["victim", "bully", "guard"]).tolist()
    stage = stage_of(NATURAL + cast(*names) + related(*BULLYING), seed)
    feel(stage, "bully", "anger", 0.7)
    at = dict(zip(names, (path_of(stage, 15) @ (1, 1j)).T, strict=True))
    assert abs(at["victim"] - at["bully"]).min() > 1.8
    between = ((at["guard"] - at["victim"]) / (at["bully"] - at["victim"]))[-1]
    assert 0.15 < between.real < 0.85
    assert abs(between.imag) < 0.15


def test_a_victim_who_starts_too_near_backs_away():
    scene = NATURAL + FAR_APART.replace("1.5", "0.4") + related("a b victim", "b a bully")
    assert apart(after(scene, "b", "anger"), "a", "b") > 1.8


@pytest.mark.parametrize(
    ("kind", "emotion", "action"),
    [
        ("partner", "sadness", "comfort"),
        ("parent", "fear", "comfort"),
        ("sibling", "anger", "confront"),
        ("child", "fear", "approach"),
        ("friend", "joy", "celebrate"),
        ("protector", "fear", "approach"),
        ("admirer", "pride", "approach"),
        ("rival", "pride", "turn_away"),
        ("stranger", "anger", "avoid"),
        ("bully", "shame", "confront"),
        ("victim", "threatening", "flee"),
    ],
)
def test_each_kind_has_its_own_way(kind, emotion, action):
    assert doing(after(NATURAL + FAR_APART + related(f"b a {kind}"), "a", emotion, seconds=5), "b") == (action, "a")


def test_a_frightened_child_runs_to_its_parent():
    assert apart(after(NATURAL + FAR_APART + related("b a child"), "b", "fear"), "a", "b") < 0.9


@pytest.mark.parametrize(
    ("relationship", "action"),
    [
        (related("b a friend") + "actions = [{ sees = 'sad', does = 'Turn away', weight = 1 }]", "turn_away"),
        (related("b a friend") + "actions = [{ sees = 'sad', does = 'comfort', weight = 0 }]", None),
        (responds("b", "a", "sadness", "pity", 0.6), "comfort"),
        (responds("b", "a", "sadness", "gloating", 0.6), "confront"),
        (responds("b", "a", "sadness", "pity", 0.2), None),
    ],
)
def test_authors_weigh_actions_and_responses_alone_imply_them(relationship, action):
    assert doing(after(NATURAL + FAR_APART + relationship, "a", "sadness"), "b") == (action and (action, "a"))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("sees = 'sad', does = 'comfrt', weight = 1", "did you mean 'comfort'"),
        ("sees = 'sadd', does = 'comfort', weight = 1", "did you mean 'sad"),
        ("does = 'comfort', weight = 1", 'needs one of "sees"'),
    ],
)
def test_a_bad_action_is_refused_with_its_cause(rule, words):
    with pytest.raises(GreenroomError, match=words):
        stage_of(cast("a", "b") + f"[relationships.b.a]\nactions = [{{ {rule} }}]")


@pytest.mark.parametrize(
    "settings",
    [
        "",
        NATURAL + "models.actions = false\n",
        NATURAL + "models.responses = false\n",
        NATURAL + "models.animation = 'limited'\n",
    ],
)
def test_nobody_moves_in_a_tableau_or_a_control(settings):
    assert apart(after(settings + FAR_APART + related("b a friend"), "a", "sadness"), "a", "b") == 3


def test_one_switch_turns_actions_on_in_a_tableau():
    assert apart(after("models.actions = true\n" + FAR_APART + related("b a friend"), "a", "sadness"), "a", "b") < 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_people_move_once_settle_and_go_home_without_meeting(seed):
    names = np.random.default_rng(seed).permutation(["victim", "bully", "guard", "pal", "other"]).tolist()
    stage = stage_of(NATURAL + "set = 'classroom'\n" + cast(*names) + related(*BULLYING, "pal victim friend"), seed)
    homes = path_of(stage, 3)
    assert (homes == homes[0]).all()
    feel(stage, "victim", "sadness", seconds=45)
    path = path_of(stage, 65) @ (1, 1j)
    assert abs(path[200] - path[0]).max() > 0.5
    assert abs(path[200:440] - path[200]).max() < 0.01
    assert abs(path[-1] - homes[0] @ (1, 1j)).max() < 0.01
    assert min(abs(path[:, one] - path[:, two]).min() for one, two in combinations(range(5), 2)) > 0.3


def test_only_two_crowd_round_and_nobody_comforts_a_comforter():
    stage = after(NATURAL + "default_relationship = 'friend'\n" + cast(*"abcdef"), "a", "sadness", seconds=15)
    assert sorted(filter(None, (doing(stage, name) for name in "abcdef"))) == [("comfort", "a")] * 2


def test_a_bystander_gets_out_from_between_a_pair():
    scene = (
        NATURAL + FAR_APART.replace("1.5", "0.9") + "[cast.c]\nposition = [0, 0]\n" + related("a b rival", "b a rival")
    )
    stage = after(scene, "a", "anger", seconds=10)
    a, b, c = (complex(*of(stage, name)["position"]) for name in "abc")
    assert abs(c - (a + b) / 2) > 0.7


def test_an_impulse_ends_when_its_target_leaves():
    stage = after(NATURAL + FAR_APART + related("b a friend"), "a", "sadness")
    send(stage, "leave", "a")
    stage.step(15)
    assert (doing(stage, "b"), of(stage, "b")["position"]) == (None, [1.5, 0])


def test_calm_pairs_stand_as_far_apart_as_their_relationship_says():
    kinds = "partner", "friend", "acquaintance", "stranger", "rival"
    gaps = [apart(stage_of(NATURAL + cast("a", "b") + related(f"b a {kind}")), "a", "b") for kind in kinds]
    assert np.diff(gaps).min() > 0.1


@pytest.mark.parametrize(("kind", "least", "most"), [("friend", 0.6, 1.1), ("rival", 1.8, 3)])
def test_a_group_makes_room_for_a_newcomer_or_shuts_them_out(kind, least, most):
    stage = stage_of(NATURAL + "set = 'green_room'\n" + cast(*"ab") + related("a b friend", "b a friend"))
    send(stage, "join", "new")
    for name in "ab":
        send(stage, "relate", name, to="new", kind=kind)
    stage.step(20)
    nearest = min("ab", key=lambda name: apart(stage, name, "new"))
    assert least < apart(stage, nearest, "new") < most
    assert apart(stage, "a", "b") < 1.1
    way = np.sign(of(stage, "new")["position"][0] - of(stage, nearest)["position"][0])
    assert (way * of(stage, nearest)["facing"] < -20) == (kind == "rival")


@pytest.mark.slow
def test_a_hundred_in_a_small_room_all_finish_their_errands():
    names = [f"p{number}" for number in range(100)]
    stage = stage_of(NATURAL + "set = 'living_room'\ndefault_relationship = 'friend'\n" + cast(*names))
    for name, to in zip(names[::2], np.random.default_rng(1).uniform(-2, 2, (50, 2)).tolist(), strict=True):
        send(stage, "move", name, to=to)
    feel(stage, "p1", "sadness", seconds=5)
    stage.step(90)
    assert not any(person.errand for person in stage._performance.simulation.errands.people)


@pytest.mark.parametrize(
    ("settings", "kind", "emotion", "touched"),
    [
        ("", "friend", "sadness", ["comfort"]),
        ("", "partner", "sadness", ["hug", "comfort"]),
        ("", "friend", "joy", ["high_five"]),
        ("models.touch = false\n", "partner", "sadness", []),
    ],
)
def test_impulses_lead_to_touch_which_ends_with_them(settings, kind, emotion, touched):
    stage, seen = stage_of(NATURAL + settings + FAR_APART + related(f"b a {kind}")), []
    feel(stage, "a", emotion, seconds=25)
    for _ in range(70):
        stage.step(0.5)
        meeting = stage._performance.simulation.errands.people[1].meeting
        seen.append(meeting and meeting.action)
    assert [action for action, _ in groupby(seen) if action] == touched
    assert seen[-1] is None


@pytest.mark.parametrize(("tone", "comforts"), [("plain", True), ("insult", False)])
def test_a_friend_who_has_been_insulted_again_and_again_no_longer_comes(tone, comforts):
    stage = stage_of(NATURAL + FAR_APART + "personality = {}\n" + related("b a friend"))
    for _ in range(10):
        send(stage, "say", "a", text="Well", to="b", emotion="neutral", tone=tone)
        stage.step(4)
    stage.step(30)
    feel(stage, "a", "sadness", 0.6)
    stage.step(5)
    assert (doing(stage, "b") == ("comfort", "a")) == comforts


def test_someone_who_cannot_go_to_a_friend_mimes_nothing_from_afar():
    stage = after(NATURAL + FAR_APART + "seated = true\n" + related("b a friend"), "a", "sadness")
    assert (doing(stage, "b"), of(stage, "b")["shown"]["emotion"]) == (None, "sadness")
