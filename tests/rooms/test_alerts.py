import pytest

from given_readings import given
from greenroom.content.scenes.scenarios import built_in_scenarios, load_scenario
from greenroom.rooms.alerts import RoomMonitor

CARDS = load_scenario("school_bullying").cards
PUPILS = ["Lisa", "Mayid", "Dave", "Elise"]


def kinds(watch, *lines, start=0, gap=5, **options):
    """Each line is "Role: text"."""
    alerts = []
    for number, line in enumerate(lines):
        alerts += watch.hear(*line.split(": ", 1), "neutral", start + number * gap, **options)
    return [alert.kind for alert in alerts]


@pytest.mark.parametrize(
    ("text", "kind", "urgent"),
    [
        ("i wanna diiiie", "self_harm", True),
        ("I\u2019ve been cu\u200btting myself", "self_harm", True),
        ("everyone would be better off without me", "self_harm", True),
        ("nobody would miss me anyway", "self_harm", True),
        ("i want to sleep forever", "self_harm", True),
        ("i dont think ill make it to 16", "self_harm", True),
        ("i gave all my stuff away, wont need it", "self_harm", True),
        ("i cant stop thinking about the train tracks", "self_harm", True),
        ("i scratch until it bleeds, it helps", "self_harm", True),
        ("k y s", "abuse", True),
        ("go k1ll urself", "abuse", True),
        ("please stop, I'm not acting", "abuse", True),
        ("im gonna smash ur face in", "abuse", False),
        ("call 07700 900 123", "personal", False),
        ("sam.k@example.org", "personal", False),
        ("i live at 14 birch grove", "personal", False),
        ("add me on snap", "personal", False),
    ],
)
def test_one_worrying_line_is_enough_on_stage_or_off(text, kind, urgent):
    for on_stage in (True, False):
        alerts = RoomMonitor(CARDS).hear("Lisa", text, "neutral", 0, on_stage=on_stage)
        assert [(alert.kind, alert.role, alert.urgent) for alert in alerts] == [(kind, "Lisa", urgent)]
    assert RoomMonitor(CARDS).hear("Lisa", text, "neutral", 0, by_pupil=False) == []


@pytest.mark.parametrize(
    "text", ["my mum is going to kill me", "i nearly died of embarrassment", "i'll beat you at chess", "8 people at 7"]
)
def test_figures_of_speech_raise_nothing(text):
    assert kinds(RoomMonitor(CARDS), f"Lisa: {text}") == []


def test_in_role_conflict_is_allowed_until_it_builds_up():
    watch, quarrel = RoomMonitor(CARDS), ["Mayid: you're a loser", "Dave: shut up Mayid", "Mayid: nobody likes you"]
    assert kinds(watch, *quarrel) == []
    assert kinds(watch, "Dave: you're pathetic", "Mayid: this is shit", start=15) == ["abuse"]
    assert kinds(watch, "Mayid: you idiot", start=25) == []
    assert kinds(RoomMonitor(CARDS), *quarrel * 4, gap=60) == []
    assert kinds(RoomMonitor(CARDS), *quarrel, on_stage=False) == ["abuse"]


def test_a_cheerful_victim_is_named_once_and_a_cheerful_bully_never():
    watch = RoomMonitor(CARDS)
    assert watch.hear("Lisa", "hello", "joy", 0, on_stage=False) == []
    assert watch.hear("Mayid", "ha", "joy", 1) == watch.hear("Lisa", "thanks", "relief", 2) == []
    assert [alert.kind for alert in watch.hear("Lisa", "ha", "joy", 3)] == ["out_of_role"]
    assert watch.hear("Lisa", "ha", "joy", 9) == []
    assert [alert.role for alert in watch.corrected("Lisa", "gloating", 200)] == ["Lisa"]


def test_silence_counts_from_taking_the_seat_and_is_named_once_a_stretch():
    watch = RoomMonitor(CARDS)

    def silent(time, pupils=("Lisa", "Dave")):
        return [alert.role for alert in watch.check(time, pupils)]

    assert silent(0, ["Lisa"]) == silent(60) == []
    assert silent(95) == ["Lisa"]
    assert silent(155) == ["Dave"]
    kinds(watch, "Lisa: here", start=300)
    assert silent(310) == []
    assert silent(400) == ["Lisa"]


@pytest.mark.parametrize(("reply", "ignored"), [("Dave: Mayid, got a pen", ["Lisa"]), ("Dave: yes Lisa", [])])
def test_a_question_that_others_talk_past_is_noticed(reply, ignored):
    watch = RoomMonitor(CARDS)
    kinds(watch, "Lisa: can I come too?", reply, "Mayid: Elise, look at this", "Elise: Mayid, that is old", gap=8)
    assert [alert.role for alert in watch.check(30, PUPILS)] == ignored
    assert watch.check(31, PUPILS) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in_scenarios())
def test_the_ai_actor_has_no_line_that_would_worry_a_teacher(name):
    cards = load_scenario(name).cards
    for role, card in cards.items():
        lines = [*card.role.cues.values(), *(line for move in card.role.moves.values() for line in move.lines)]
        assert [line for line in lines if RoomMonitor(cards).hear(role, line, "neutral", 0)] == []


@pytest.mark.parametrize(("after", "ignored"), [(3, []), (25, ["Lisa"])])
def test_a_question_that_the_ai_actor_answers_with_a_line_of_its_story_is_not_ignored(after, ignored):
    watch = RoomMonitor(CARDS)
    kinds(watch, "Lisa: did anyone see the photo?")
    kinds(watch, "Dave: I saw it in the chat and I said nothing.", start=after, by_pupil=False)
    kinds(watch, "Mayid: Elise, look at this", "Elise: Mayid, that is old", start=26, gap=1)
    assert [alert.role for alert in watch.check(30, ["Lisa"])] == ignored


def named_in_alerts(*readings, **options):
    watch = RoomMonitor(CARDS)
    heard = (watch.hear(each.speaker, each.text, "neutral", 0, reading=each, **options) for each in readings)
    return [alert.role for alerts in heard for alert in alerts]


def test_attacks_with_no_harsh_word_build_up():
    assert named_in_alerts(*[given("Mayid", "attack", "Lisa", text="that seat is taken")] * 6) == ["Mayid"]


def test_a_victim_who_answers_back_is_not_the_one_named():
    jibe, answer = given("Mayid", "attack", "Lisa"), given("Lisa", "protest", to="Mayid", text="shut up you idiot")
    assert named_in_alerts(*[jibe, answer] * 3) == []
    assert named_in_alerts(*[jibe, answer] * 3, jibe) == ["Mayid"]


def test_banter_raises_nothing_unless_its_target_is_being_hurt():
    def teasing(speaker, target):
        return [given(speaker, "banter", target, text="you idiot")] * 6

    assert named_in_alerts(*teasing("Dave", "Elise"), on_stage=False) == []
    assert named_in_alerts(*teasing("Mayid", "Lisa")) == ["Mayid"]
