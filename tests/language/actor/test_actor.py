import re
from itertools import cycle, islice

import pytest

from greenroom import GreenroomError, Stage
from greenroom.base.paths import built_in_names
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import MOVES, PLACEHOLDER, ROLES, load_role
from greenroom.language.actor import decisions
from greenroom.language.actor.reasons import Part
from greenroom.language.actor.sides import Deed
from greenroom.language.actor.talk import Heard, Talk
from greenroom.language.reader import detect
from staging import cast, of, send, stage_of
from typed_chats import Chat

SMALL_TALK = ["lisa: the bus leaves at four", "mayid: it stops by the library", "elise: mine goes past the park"]


def role_named(name):
    return load_role(ROLES / f"{name}.toml", Vocabulary())


def moves(lines, role="friend"):
    """The move that each of the actor's lines belongs to."""
    patterns = [
        (move, ".+".join(map(re.escape, PLACEHOLDER.split(line)[::2])))
        for move, repertory in role_named(role).moves.items()
        for line in repertory.lines
    ]
    return [next(move for move, pattern in patterns if re.fullmatch(pattern, line["text"])) for line in lines]


def test_it_defends_an_insulted_friend_by_name_after_a_human_moment_and_acts_the_line():
    chat = Chat()
    send(chat.stage, "say", "mayid", text="lisa u r a pig", seconds=2)
    chat.stage.step(4)
    insult, answer = chat.lines
    assert moves([answer]) == ["defend"]
    assert (answer["character"], answer["to"]) == ("dave", "mayid")
    assert "Mayid" in answer["text"]
    assert 0.5 <= answer["time"] - (insult["time"] + 2) <= 1.7
    assert of(chat.stage, "dave")["speaking"]
    assert of(chat.stage, "dave")["shown"]["emotion"] == "reproach"


@pytest.mark.parametrize("role", ["friend", "mediator", "teacher"])
@pytest.mark.parametrize(
    ("lines", "move", "to"),
    [
        (["mayid: I will beat you up, Lisa"], "protect", "mayid"),
        (["lisa: the bus leaves at four", "mayid: you are an idiot"], "defend", "mayid"),
        (["mayid: lisa is such a loser"], "defend", "mayid"),
        (["mayid: dave you are an idiot"], "retort", "mayid"),
        (["elise: I am so angry about this", "mayid: I am really angry too"], "calm", None),
        (["lisa: I feel so sad and lonely"], "comfort", "lisa"),
        (["lisa: I am really scared"], "reassure", "lisa"),
        (["elise: Dave, which bus goes to town?"], "answer", "elise"),
        (
            ["lisa: which room is it in?", "mayid: Elise, the bus is at four", "elise: Mayid, it is five"],
            "notice",
            "lisa",
        ),
        (["mayid: the bus is at four", "elise: it stops at the park"] * 3, "include", "lisa"),
    ],
)
def test_each_role_makes_each_move(role, lines, move, to):
    answers = Chat(role, seed=1).say(*lines)
    assert moves(answers, role) == [move]
    assert answers[0]["to"] == to


def test_a_friend_defends_only_its_friends_and_a_teacher_anyone():
    assert moves(Chat().say("mayid: Elise you are an idiot")) == ["calm"]
    assert moves(Chat("teacher").say("mayid: Elise you are an idiot"), "teacher") == ["defend"]


def test_it_brings_a_scene_back_to_its_topic_only_once_it_has_drifted():
    topic = 'topic = "the science project"\ntopic_words = ["volcano"]\n'
    answers = Chat(settings=topic).say(*SMALL_TALK * 2)
    assert moves(answers) == ["steer"]
    assert "the science project" in answers[0]["text"]
    assert Chat(settings=topic).say(*SMALL_TALK, "lisa: volcanoes need paper", *SMALL_TALK[1:]) == []


@pytest.mark.slow
def test_it_stirs_a_stalled_scene_once_and_does_not_hold_forth():
    chat = Chat()
    assert chat.say(*SMALL_TALK) == []
    chat.stage.step(300)
    assert moves(chat.lines[3:]) == ["stir"]


@pytest.mark.slow
def test_it_takes_at_most_a_quarter_of_the_lines_and_does_not_repeat_itself_in_ten_minutes():
    chat = Chat()
    provocations = ["mayid: lisa you are an idiot", "lisa: I feel so sad", "mayid: I will beat you up, Lisa"]
    answers = chat.say(*islice(cycle(provocations), 240), gap=4)
    for total in range(4, len(chat.lines)):
        assert 4 * sum(line["character"] == "dave" for line in chat.lines[:total]) <= total
    assert len(answers) >= 45
    last_said = {}
    for line in answers:
        assert line["time"] - last_said.get(line["text"], -1000) > 600
        last_said[line["text"]] = line["time"]
    assert len(last_said) < len(answers), "lines come back after that"


def test_whether_it_answers_depends_on_the_readers_confidence():
    def share(confidence):
        line = Heard("lisa", None, "", "sadness", "statement", 1.0, False, False, Deed("lisa", "distress", confidence))
        part = Part("dave", role_named("friend"), ["mayid", "lisa"], frozenset(), frozenset())
        talks = [Talk(last_spoke={"mayid": 0, "lisa": 0}) for _ in range(200)]
        for seed, talk in enumerate(talks):
            decisions.hear(talk, decisions.Setting([part], seed, "", ()), line, 1)
        return sum(talk.plan is not None for talk in talks) / len(talks)

    assert share(0.3) == 0 < share(0.45) < share(0.6) < share(0.9) == 1


def test_one_of_two_actors_answers():
    chat = Chat(settings='[cast.miss]\nactor = "teacher"\n')
    chat.say("mayid: lisa you are an idiot", gap=15)
    assert len(chat.lines) == 2


def test_its_answer_goes_ahead_of_a_queue_of_turns():
    chat = Chat(settings="take_turns = true\n")
    chat.say("mayid: lisa you are an idiot", *SMALL_TALK * 3, gap=0)
    chat.stage.step(40)
    assert [line["character"] for line in chat.lines[:2]] == ["mayid", "dave"]


@pytest.mark.slow
def test_a_snapshot_keeps_the_actors_memory_and_plan():
    chat = Chat()
    chat.say("mayid: lisa you are an idiot", gap=1)
    twin = Chat(stage=Stage.restore(chat.stage.snapshot()))
    lines = ["lisa: I feel so sad", *SMALL_TALK] * 4
    assert chat.say(*lines) == twin.say(*lines) != []


def test_a_plan_is_dropped_when_the_one_it_is_for_leaves(caplog):
    chat = Chat()
    chat.say("mayid: lisa you are an idiot", gap=1)
    send(chat.stage, "leave", "mayid")
    chat.stage.step(10)
    assert len(chat.lines) == 1
    assert not caplog.records


@pytest.mark.parametrize("name", built_in_names(ROLES))
def test_a_built_in_role_has_lines_for_every_move_and_abuses_nobody(name):
    role = role_named(name)
    if role.main_part:
        assert all(len(role.moves[move].lines) >= 3 for move in ("retort", "answer", "thank", "reply"))
    else:
        assert all(len(role.moves[move].lines) >= 5 for move in set(MOVES) - {"taunt", "pick_up", "press", "report"})
    lines = [PLACEHOLDER.sub("Sam", line) for repertory in role.moves.values() for line in repertory.lines]
    assert [line for line in lines if detect(line, ["Sam"]).act == "insult"] == [] or name == "bully"


def test_a_scene_can_bring_its_own_role(tmp_path):
    (tmp_path / "coach.toml").write_text('[moves.comfort]\nemotion = "hope"\nlines = ["Chin up, {name}."]')
    chat = Chat((tmp_path / "coach.toml").as_posix())
    assert [line["text"] for line in chat.say("lisa: I feel so sad and lonely")] == ["Chin up, Lisa."]
    (tmp_path / "coach.toml").write_text('[moves.comfort]\nlines = ["Chin up, {nam}."]')
    with pytest.raises(GreenroomError, match=r"coach\.toml, line 2.*did you mean 'name'"):
        Chat((tmp_path / "coach.toml").as_posix())
    with pytest.raises(GreenroomError, match="only a built-in role"):
        send(stage_of(""), "join", "x", actor="../coach.toml")


def test_a_line_with_no_emotion_is_analysed_unless_the_scene_says_not():
    for setting, shown in (("", "sadness"), ("detection = false\n", "neutral")):
        stage = stage_of(setting + cast("a"))
        send(stage, "say", "a", text="I am so sad")
        stage.step(0.1)
        assert of(stage, "a")["shown"]["emotion"] == shown


def test_in_the_bullying_scene_the_actor_steps_in_and_the_cast_reacts_to_the_words_alone():
    chat = Chat(stage=Stage.load("new_girl"))
    assert all(event.emotion is None for event in chat.stage._performance.script)
    shown = {name: set() for name in chat.stage.state()["characters"]}
    for _ in range(120):
        chat.stage.step(0.5)
        for name, seen in shown.items():
            seen.add(of(chat.stage, name)["shown"]["emotion"])
    answers = [line for line in chat.lines if line["character"] == "dave"]
    assert moves(answers)[:2] == ["defend", "protect"]
    assert shown["lisa"] >= {"sadness", "fear", "gratitude"}
    assert shown["mayid"] >= {"threatening", "gloating"}
    assert "sadness" in shown["elise"]


@pytest.mark.parametrize("line", ["lisa: I hate Mondays", "lisa: I hate London"])
def test_it_scolds_nobody_for_hating_a_thing(line):
    assert Chat("teacher").say("mayid: the bus is at four", line) == []


def test_a_friend_does_not_tell_off_a_friend_who_fights_back():
    assert moves(Chat().say("lisa: leave me alone mayid, ur such a bully!!")) in ([], ["support"], ["comfort"])
