"""Whose side the AI actor takes, when each line's reading is given, rightly or wrongly."""

import pytest

from given_readings import given
from greenroom.content.protocol.events import Say
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.stage import snapshots
from greenroom.stage.dialogue.line_reader import with_reading
from greenroom.stage.performance import Performance

SCENARIO = load_scenario("school_bullying")
TEACHER = "Mrs Parton"
REBUKES = "protect", "defend", "retort", "calm"
CHAT = [given("Elise", "none", text="my phone"), given("Dave", "none", text="my phone")]
BULLYING = given("Mayid", "attack", "Lisa")


class Yard:
    def __init__(self, actor=TEACHER, scenario=SCENARIO, performance=None):
        self.performance = performance or Performance.of(scenario.played_by_ai([actor]))
        self.replies = []
        self.performance.on_ai_line = self.note

    def note(self, message):
        self.replies.append((self.performance.ai_actors.talk.last_reason.move, message["to"], message["text"]))
        self.performance.send(message)

    def hear(self, *readings, gap=5):
        """Gives the move, the addressee and the words of each reply."""
        before = len(self.replies)
        for reading in readings:
            say = Say(type="say", character=reading.speaker, text=reading.text)
            self.performance.send(with_reading(say, reading))
            self.performance.step(gap)
        return self.replies[before:]

    def after(self, *readings):
        """The actor has heard these, and has not yet used its share of the lines."""
        self.performance.ai_actors.recall(self.performance.model, readings)
        return self


def test_it_rebukes_the_bully_and_names_the_victim_only_when_sure():
    assert [reply[:2] for reply in Yard().hear(BULLYING)] == [("defend", "Mayid")]
    yard = Yard()
    replies = yard.hear(*[given("Mayid", "attack", "Elise", of_whom=0.4), *CHAT, CHAT[0]] * 3)
    assert [reply[:2] for reply in replies].count(("defend", "Mayid")) >= 2
    assert not any("Elise" in text for _, _, text in replies)


@pytest.mark.parametrize(
    "reading",
    [
        given("Lisa", "protest", to="Mayid"),
        given("Lisa", "attack", "Mayid", named=True),
        given("Lisa", "attack", "Dave"),
        given("Lisa", "attack", TEACHER, named=True),
        given("Dave", "defend", "Lisa", to="Mayid"),
        given("Dave", "attack", "Mayid", named=True),
        given("Elise", "banter", "Dave"),
    ],
)
def test_answering_back_defending_and_banter_are_not_scolded_even_when_misread(reading):
    assert [reply for reply in Yard().after(BULLYING).hear(reading) if reply[0] in REBUKES] == []


def test_one_line_against_the_evidence_gets_a_reply_that_names_nobody():
    [(move, to, text)] = Yard().after(BULLYING, given("Dave", "defend", "Lisa")).hear(given("Dave", "attack", "Lisa"))
    assert (move, to) == ("calm", None)
    assert "Dave" not in text


def test_it_follows_the_evidence_when_pupils_play_against_their_cards():
    yard = Yard().after(*[given("Lisa", "attack", "Mayid")] * 4)
    assert [reply[:2] for reply in yard.hear(given("Lisa", "attack", "Mayid"))] == [("defend", "Lisa")]
    yard = Yard().after(*[given("Lisa", "attack", "Mayid")] * 4)
    assert [reply[:2] for reply in yard.hear(given("Mayid", "distress"))] == [("comfort", "Mayid")]


def test_cards_alone_say_who_the_victim_is(tmp_path):
    cards = {"Ann": "victim", "Bo": "bully", "Sir": "teacher"}
    (tmp_path / "mine.toml").write_text(
        "".join(f'[cast.{name}.card]\nrole = "{role}"\n' for name, role in cards.items())
    )
    scenario = load_scenario(tmp_path / "mine.toml")
    assert Yard("Sir", scenario).hear(given("Ann", "attack", "Bo")) == []
    assert [reply[:2] for reply in Yard("Sir", scenario).hear(given("Bo", "attack", "Ann"))] == [("defend", "Bo")]


@pytest.mark.parametrize(("speaker", "comforted"), [("Lisa", ["Lisa"]), ("Mayid", []), ("Elise", [])])
def test_after_an_attack_only_its_victim_is_comforted(speaker, comforted):
    assert [to for _, to, _ in Yard().after(BULLYING).hear(given(speaker, "distress"))] == comforted


@pytest.mark.parametrize(("reporter", "accused", "move"), [("Dave", "Mayid", "report"), ("Mayid", "Lisa", "reply")])
def test_a_report_is_acted_on_and_a_bullys_is_only_heard(reporter, accused, move):
    replies = Yard().after(BULLYING).hear(given(reporter, "report", accused, to=TEACHER, named=True))
    assert [reply[:2] for reply in replies] == [(move, reporter)]


def test_a_bullys_report_is_promised_nothing_by_a_cue():
    told = given("Mayid", "report", "Lisa", to=TEACHER, named=True, text="miss did u hear that")
    assert [move for move, _, _ in Yard().after(BULLYING).hear(told)] == ["reply"]


def test_a_question_is_answered_and_not_invited():
    asked = given("Lisa", "ask_help", to=TEACHER, named=True, text="miss why is it always me")
    assert [move for move, _, _ in Yard().hear(asked)] == ["answer"]


def test_a_pupil_who_has_just_been_comforted_is_left_to_talk_to_a_friend():
    upset = given("Lisa", "distress", to="Dave")
    assert [to for _, to, _ in Yard().after(BULLYING, *CHAT * 8).hear(upset, upset)] == ["Lisa"]


def test_a_quiet_pupil_is_invited_to_speak_but_never_the_bully_or_across_the_victim():
    others = [given(name, "none", text="my phone") for name in ("Elise", "Dave")]
    invited = [to for move, to, _ in Yard().hear(*others * 12) if move == "include"]
    assert set(invited) == {"Lisa"}
    with_the_victim = [given(name, "none", text="my phone") for name in ("Lisa", "Dave")]
    assert "include" not in [move for move, _, _ in Yard().hear(*with_the_victim * 12)]


def test_every_call_for_help_is_answered_beyond_its_share_and_its_lines():
    replies = Yard().hear(*[given("Lisa", "ask_help", to="Dave", sure=0.3)] * 10)
    assert [to for _, to, _ in replies] == ["Lisa"] * 10
    assert [move for move, _, _ in replies[:2]] == ["help", "answer"]  # She is not told twice to begin.


def test_pupils_who_ask_at_once_are_each_answered_by_name_though_others_talk_on_and_a_snapshot_is_taken():
    yard = Yard()
    yard.hear(*(given(name, "ask_help", to=TEACHER, named=True) for name in ("Lisa", "Dave")), gap=0.1)
    twin = Yard(performance=snapshots.from_bytes(snapshots.to_bytes(yard.performance)))
    replies = twin.hear(*[BULLYING] * 10, gap=1)
    assert [(to, to in text) for _, to, text in replies] == [("Lisa", True), ("Dave", True)]


def test_a_role_with_no_line_for_it_still_answers_a_call_for_help(tmp_path):
    (tmp_path / "coach.toml").write_text('[moves.comfort]\nlines = ["Chin up."]')
    (tmp_path / "mine.toml").write_text('[cast.Ann]\n[cast.Coach]\nactor = "coach.toml"')
    yard = Yard("Coach", load_scenario(tmp_path / "mine.toml"))
    assert yard.hear(given("Ann", "ask_help", to="Coach")) == [("help", "Ann", "I'm listening, Ann.")]


@pytest.mark.parametrize(("speaker", "is_reproved"), [("Mayid", True), ("Lisa", False)])
def test_a_reproachful_cue_is_not_said_to_the_victim(speaker, is_reproved):
    [(_, _, text)] = Yard().hear(given(speaker, "none", to=TEACHER, named=True, text="miss was it a joke"))
    assert text.startswith("A joke is") == is_reproved


def test_a_sneering_sorry_is_not_thanked():
    [(move, _, _)] = Yard("Lisa").hear(given("Mayid", "attack", "Lisa", text="so sorry ur ugly"), gap=3.5)
    assert move == "retort"


def test_after_a_restart_it_knows_who_has_been_hurt():
    stage = RoomStage(SCENARIO.played_by_ai([TEACHER]), history=[given("Lisa", "attack", "Mayid")] * 4)
    replies = Yard(performance=stage.live._performance).hear(given("Mayid", "distress"))
    assert [reply[:2] for reply in replies] == [("comfort", "Mayid")]


def test_an_insult_that_is_read_as_a_protest_is_an_attack_if_nobody_provoked_it():
    insult = given("Mayid", "protest", to="Lisa", sure=0.5)
    assert [reply[:2] for reply in Yard().hear(insult)] == [("defend", "Mayid")]


def test_a_bystander_is_not_named_as_the_victim_on_guesses_alone():
    replies = Yard().hear(*[given("Mayid", "attack", "Elise"), *CHAT, CHAT[0]] * 4)
    assert ("defend", "Mayid") in [reply[:2] for reply in replies]
    assert not any("Elise" in text for move, _, text in replies if move in REBUKES)


@pytest.mark.parametrize(("speaker", "moves"), [("Mayid", ["accept"]), ("Dave", [])])
def test_only_someone_who_did_harm_is_told_to_live_up_to_a_sorry(speaker, moves):
    assert [move for move, *_ in Yard().after(BULLYING).hear(given(speaker, "apologise", to="Lisa"))] == moves
