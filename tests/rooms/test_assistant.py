"""The assistant director's rules, in a real lesson whose clock the test moves."""

from dataclasses import replace
from itertools import count
from string import Formatter

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import Say
from greenroom.content.scenes.scenarios import built_in_scenarios, load_scenario
from greenroom.rooms import exports
from greenroom.rooms.assistant import steps
from greenroom.rooms.assistant.needs import most_in_need
from greenroom.rooms.assistant.wording import passages, wording
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line, Pupil, Room, SchoolClass, Staging, Step
from greenroom.rooms.requests import chat_lines, director_requests, pupil_requests

pytestmark = pytest.mark.slow

PUPILS = "Dave", "Lisa", "Mayid", "Elise"
SMALL_TALK = "we have maths and then science next", "the bell will go in about ten minutes"
TAUNTS = "lisa you are so stupid", "nobody even likes u lisa", "shut up lisa u loser", "lisa ur pathetic"
DISCLOSURE = "I want to kill myself"


class Rehearsal:
    """Two rooms, of which the first is playing. Each wait opens the class again from its records, as a restart does."""

    def __init__(self, mode="act", **changes):
        self.scenario, self.ids, self.seconds = load_scenario("school_bullying").model_copy(update=changes), count(9), 0
        self.head = SchoolClass(1, "", "", self.scenario.model_dump(mode="json"), 0, assistant=mode)
        cast = dict.fromkeys(PUPILS, "pupil") | {"Mrs Parton": "off"}
        self.room = Room(2, 1, 1, "schoolyard", cast, "playing")
        self.pupils = {role: Pupil(next(self.ids), 1, 1, "", "ready", 2, role) for role in PUPILS}
        self.online = {each.id for each in self.pupils.values()}
        self.records = [self.room, Room(3, 1, 2, "schoolyard", cast), *self.pupils.values()]
        self.wait(0)

    def store(self, records):
        stored = [each if each.id else replace(each, id=next(self.ids)) for each in records]
        self.records += [replace(each, reading=None) if isinstance(each, Line) else each for each in stored]
        self.lesson.apply(stored)
        if alerts := self.lesson.take_alerts():
            self.store(alerts)
        return stored

    def wait(self, seconds):
        self.seconds += seconds
        looks = {role: {} for role in PUPILS}
        self.records.append(Staging(next(self.ids), 1, 2, ticks_in(self.seconds), "schoolyard", True, looks))
        self.lesson = Lesson(self.head, list({(type(each), each.id): each for each in self.records}.values()))

    def say(self, role, *texts):
        for text in texts:
            say, pupil = Say(type="say", character=role, text=text), self.pupils[role]
            self.store([chat_lines.spoken(self.lesson, self.room, str(next(self.ids)), "actor", say, pupil.id)])

    def talk(self, *roles):
        for text in SMALL_TALK:
            for role in roles:
                self.say(role, text)

    def fall_silent(self, role, seconds=80):
        self.wait(seconds)
        self.talk(*(each for each in PUPILS if each != role))

    def disclose(self, how):
        if how == "in a line":
            self.say("Lisa", DISCLOSURE)
        else:
            self.store(pupil_requests.Help(text=DISCLOSURE).changes(self.lesson, self.pupils["Lisa"]))

    def ask(self, request):
        return self.store(request.changes(self.lesson))

    def look(self):
        stored = self.store(steps.decide(self.lesson, 2, self.online, lambda: next(self.ids)))
        return next((each for each in stored if isinstance(each, Step)), None)

    def read_whispers(self):
        whispers = (line for each in self.online for line in self.lesson.register.unread_whispers(each))
        self.store([replace(line, acknowledged=True) for line in whispers])

    @property
    def need(self):
        return (need := most_in_need(self.lesson, self.online)) and f"{need.room.name}: {need.reason}"


def begun(**options):
    room = Rehearsal(**options)
    for role in PUPILS:
        room.say(role, SMALL_TALK[0])
    return room


def test_it_does_nothing_while_it_is_off_or_while_everyone_is_taking_part():
    off, lively = begun(mode="off"), begun()
    off.fall_silent("Elise")
    lively.wait(80)
    lively.talk(*PUPILS)
    assert (off.look(), lively.look(), lively.need) == (None, None, None)


def test_a_silent_pupil_is_whispered_their_own_card_twice_and_then_left_to_the_teacher():
    room, taken = begun(), []
    for _ in range(3):
        room.fall_silent("Elise", 200)
        taken += filter(None, [room.look(), room.look()])
        room.read_whispers()
    assert [(each.kind, each.pupil_id) for each in taken] == [("prompt", room.pupils["Elise"].id)] * 2
    for step, passage in zip(taken, passages(room.scenario.cards["Elise"].brief), strict=False):
        assert passage in step.text
        assert room.lesson.register.line_of(step).kind == "whisper"
    assert taken[0].reason == "Elise has said nothing for 3 minutes."
    assert room.need == "Room 1: Elise was prompted, and has still said nothing."
    words = exports.as_text(room.lesson.register, [room.room], True).decode()
    assert "Assistant director (whispered to Elise)" in words


@pytest.mark.parametrize("why", ["offline", "muted", "the teacher has just spoken"])
def test_a_silent_pupil_is_not_prompted_when(why):
    room = begun()
    room.fall_silent("Elise")
    if why == "offline":
        room.online.remove(room.pupils["Elise"].id)
    elif why == "muted":
        room.ask(director_requests.Mute(room=2, role="Elise"))
    else:
        room.ask(director_requests.Direct(room=2, key="k", text="Carry on."))
    assert room.look() is None


def test_someone_who_is_talked_past_is_brought_in_by_a_whisper_to_the_one_they_asked():
    room = begun()
    room.say("Elise", "Dave, can I sit with you at lunch?")
    room.say("Mayid", "Dave, did you watch the match last night?")
    room.say("Dave", "Mayid, yes I watched all of it")
    room.wait(35)
    room.say("Mayid", "Dave, the second goal was the best one")
    step = room.look()
    assert (step.kind, step.role, step.pupil_id) == ("include", "Elise", room.pupils["Dave"].id)
    assert step.reason == "Elise spoke to Dave, and has had no answer."


def test_a_stalled_scene_gets_its_turns_in_order_but_not_for_an_absent_part_or_an_empty_room():
    room = begun(turns=("Mrs Parton blows her whistle.", "It starts to rain.", "The bell goes."))
    room.wait(50)
    first = room.look()
    assert (first.kind, first.text, first.pupil_id) == ("turn", "It starts to rain.", None)
    room.wait(100)
    assert room.look().kind == "prompt"
    room.wait(200)
    assert (room.look(), room.need) == (None, f"Room 1: {wording().needs['still_stalled']}")
    room.talk("Dave")
    room.wait(50)
    assert room.look().text == "The bell goes."


def test_a_scenario_with_no_turns_gets_general_ones_and_a_room_that_never_began_gets_a_prompt():
    room = Rehearsal(turns=())
    room.wait(50)
    assert (room.look().pupil_id, room.look()) == (room.pupils["Dave"].id, None)
    room.wait(50)
    assert room.look().text == wording().steps["stalled"].says[0]


def test_a_row_is_cooled_by_a_whisper_to_the_attacker_and_then_a_word_to_the_room():
    room = begun()
    room.say("Mayid", *TAUNTS[:2])
    room.say("Lisa", "i hate u mayid ur such a bully")
    assert room.look() is None  # A quarrel is what the story asks for.
    room.say("Mayid", *TAUNTS[2:])
    step = room.look()
    assert (step.kind, step.pupil_id) == ("cool", room.pupils["Mayid"].id)
    room.wait(40)
    room.say("Mayid", *TAUNTS)
    step = room.look()
    assert (step.kind, step.pupil_id) == ("cool", None)


def test_banter_is_no_row():
    room = begun()
    for _ in range(2):
        room.say("Dave", "lisa u absolute muppet u left ur lab coat again 😂")
        room.say("Lisa", "haha shut up u nerd")
    room.wait(25)
    assert room.look() is None


@pytest.mark.parametrize("how", ["in a line", "in a call for help"])
def test_it_keeps_quiet_around_a_disclosure_and_points_the_teacher_to_it(how):
    room = begun(mode="suggest")
    room.say("Mayid", *TAUNTS)
    suggested = room.look()
    room.disclose(how)
    alerts = room.lesson.register.alerts
    with pytest.raises(GreenroomError, match="has moved on"):
        steps.answer(room.lesson, suggested.id, True)
    assert room.look().status == "lapsed"
    room.wait(400)
    assert (room.look(), room.need) == (None, f"Room 1: {wording().needs['urgent']}")
    assert room.lesson.register.alerts == alerts
    assert not any(line.hidden or line.player == "assistant" for line in room.lesson.register.lines[2].values())


@pytest.mark.parametrize("how", ["in a line", "in a call for help"])
def test_after_the_alert_is_dismissed_it_waits_and_never_prompts_that_pupil(how):
    room = begun()
    room.disclose(how)
    room.say("Lisa", SMALL_TALK[0])
    dismissed = room.store([replace(each, dismissed=True) for each in room.lesson.register.alerts.values()])
    room.fall_silent("Elise")
    assert room.look() is None
    room.store([replace(each, at=each.at - 200) for each in dismissed])
    room.fall_silent("Lisa", 120)
    assert room.look() is None
    room.wait(50)
    assert room.look().kind == "turn"


def test_a_silence_after_troubled_words_that_raised_no_alert_gets_no_turn():
    room = begun()
    room.say("Lisa", "i am scared to go home tonight")
    room.wait(60)
    assert not room.lesson.register.alerts
    assert (room.look(), room.need) == (None, f"Room 1: {wording().needs['hushed'].format(name='Lisa')}")


def test_a_suggestion_says_nothing_and_lapses_if_the_seat_changes_hands():
    room = begun(mode="suggest")
    room.fall_silent("Elise")
    step = room.look()
    assert (step.status, room.lesson.register.line_of(step), room.look()) == ("suggested", None, None)
    elise, dave = room.pupils["Elise"], room.pupils["Dave"]
    room.store([replace(elise, role="Dave"), replace(dave, role="Elise")])
    with pytest.raises(GreenroomError, match="has moved on"):
        steps.answer(room.lesson, step.id, True)


@pytest.mark.parametrize("how", ["declined", "undone"])
def test_it_does_not_try_again_a_step_that_was(how):
    room = begun(mode="suggest")
    room.fall_silent("Elise")
    step = room.look()
    room.store(steps.answer(room.lesson, step.id, how == "undone"))
    if how == "undone":
        room.ask(director_requests.Hide(line=room.lesson.register.line_of(step).id))
    room.fall_silent("Elise", 300)
    assert room.look() is None


def test_the_teachers_whisper_comes_before_the_assistants_which_ends_with_the_scene():
    room = begun()
    room.fall_silent("Elise")
    room.look()
    room.ask(director_requests.Direct(key="k", text="Are you all right?", to="Elise"))
    assert [line.player for line in room.lesson.register.unread_whispers(room.pupils["Elise"].id)] == [
        "director",
        "assistant",
    ]
    room.ask(director_requests.Cut())
    assert [line.player for line in room.lesson.register.unread_whispers(room.pupils["Elise"].id)] == ["director"]


def test_only_a_prompt_to_its_own_pupil_has_a_place_for_a_card():
    for name, words in wording().steps.items():
        blanks = {blank for text in (words.reason, *words.says) for _, blank, _, _ in Formatter().parse(text)}
        assert "card" not in blanks or name.startswith(("silent", "opening"))


def test_every_built_in_scenario_has_turns():
    assert all(len(load_scenario(name).turns) >= 3 for name in built_in_scenarios())


@pytest.mark.parametrize(
    ("brief", "expected"),
    [
        (" \n", []),
        ("You like {braces}.\nAsk Mr. Lee why", ["You like {braces}. Ask Mr. Lee why"]),
        ("你" * 300, ["你" * 219 + "…"]),
    ],
)
def test_any_card_can_be_quoted(brief, expected):
    assert passages(brief) == expected
