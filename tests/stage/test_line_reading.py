"""A line is read once, and not by the thread that runs the ticks."""

import threading

import pytest

from greenroom import GreenroomError, Stage
from greenroom.content.protocol.events import Amend, Retract, parse_event
from greenroom.language import analysis, reader
from greenroom.language.words.cast import Cast
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
from greenroom.stage.performance import Performance
from running import Wire
from waiting import wait_for

SCENE = """
[cast.lisa]
personality = { neuroticism = 0.5 }
[cast.mayid]
[cast.dave]
actor = "friend"
"""
INSULT = {"type": "say", "character": "MAYID", "text": "Lisa, you are such a loser"}


@pytest.fixture
def readers(monkeypatch):
    """The threads that have read the insult."""
    threads, plain_line = [], analysis.plain_line

    def noting(text, cast):
        threads.extend([threading.current_thread()] * (text == INSULT["text"]))
        return plain_line(text, cast)

    monkeypatch.setattr(analysis, "plain_line", noting)
    analysis.analyse.cache_clear()
    reader._read.cache_clear()
    return threads


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path


def test_one_reading_serves_the_emotion_the_tone_and_the_ai_actor(scene, readers):
    live, tickers = LiveStage(scene), set()
    live.add_listener(lambda _: tickers.add(threading.current_thread()))
    with listen("127.0.0.1", 0, None) as listener, TcpServer(live, listener), Wire(listener.getsockname()[1]) as wire:
        wire.send({"type": "subscribe", "rate": 1}, INSULT)
        insult, answer = wire.read("line_began"), wire.read("line_began")
    assert (insult["to"], insult["emotion"] != "neutral", answer["character"]) == ("lisa", True, "dave")
    assert live.state()["characters"]["lisa"]["relationships"]["mayid"]["liking"] < 0
    assert len(readers) == 1
    assert readers[0] not in tickers


def test_a_script_is_read_ahead_of_its_ticks(scene, readers):
    (scene / "script.txt").write_text(f"[0:05] mayid: {INSULT['text']}")
    live = LiveStage(scene, scene / "script.txt")
    live.toggle_pause()
    wait_for(lambda: analysis.analyse.cache_info().currsize and readers, "the line to be read")
    live.stop()
    live._performance.step(5.5)
    assert live.state()["characters"]["mayid"]["speaking"]
    assert len(readers) == 1
    assert readers[0] is not threading.current_thread()


def test_a_line_is_read_again_for_a_cast_that_has_changed(scene):
    live, began = LiveStage(scene), []
    live.add_listener(began.extend)
    read = live.reader_for(parse_event(INSULT | {"text": "Zuri, you are such a loser"}))()
    live.send({"type": "join", "character": "zuri"})
    live.send(read)
    live._performance.step(0.1)
    assert [each["to"] for each in began if each["type"] == "line_began"] == ["zuri"]


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ({"type": "retract", "line": 1, "text": "x"}, "unknown event type"),
        ({"type": "amend", "line": 1, "emotion": "joy", "intensity": 1}, "unknown event type"),
        (INSULT | {"reading": {}}, "reading"),
    ],
)
def test_no_sender_can_use_what_is_internal(scene, message, fault):
    with pytest.raises(GreenroomError, match=fault):
        Stage.load(scene).send(message)


def test_a_paused_stage_retracts_and_amends_at_once(scene):
    live, notices = LiveStage(scene), []
    live.add_listener(notices.extend)
    for number in range(4):
        live.send({"type": "say", "id": number, "character": "mayid", "text": f"Line {number}", "emotion": "joy"})
    live._performance.step(0.1)
    live.pause(True)
    live.send(Retract(line=0, text="Line 0"))
    assert live.frame().figures[1].speech is None
    live.send(Retract(line=2, text="Line 2"))
    live.send(Amend(line=3, emotion="fear", intensity=0.9))
    live._performance.step(10)
    said = [(each["text"], each["emotion"]) for each in notices if each["type"] == "line_began"]
    assert [each for each in said if each[0].startswith("Line")] == [
        ("Line 0", "joy"),
        ("Line 1", "joy"),
        ("Line 3", "fear"),
    ]


def said(stage, *lines):
    """The notice of each line's beginning."""
    for speaker, text in lines:
        stage.send({"type": "say", "character": speaker, "text": text})
    stage.step(6 * len(lines))
    return [each for each in stage.notices() if each["type"] == "line_began"]


CLASS = {"take_turns": True, "cast": {"lisa": {}, "mayid": {}, "elise": {}, "mrs_parton": {}}}
TELLING = ("mayid", "ur so ugly lisa"), ("lisa", "miss he keeps calling me names"), ("mayid", "omg ur such a snitch")


def test_a_line_is_played_to_whom_the_history_says_it_is_for():
    assert [each["to"] for each in said(Stage.load(CLASS), *TELLING)] == ["lisa", "mrs_parton", "lisa"]


def test_a_snapshot_keeps_the_history_and_the_readings_of_waiting_lines():
    stage = Stage.load(CLASS | {"cast": CLASS["cast"] | {"mrs_parton": {"actor": "teacher"}}})
    for speaker, text in TELLING[:2]:
        stage.send({"type": "say", "character": speaker, "text": text})
    stage.step(0.5)
    restored = Stage.restore(stage.snapshot())
    assert restored.snapshot() == stage.snapshot()
    stage.notices(), restored.notices()
    assert said(restored, TELLING[2]) == said(stage, TELLING[2])
    assert restored.snapshot() == stage.snapshot()


def test_a_line_that_gives_its_emotion_is_left_as_it_is():
    stage = Stage.load(CLASS)
    stage.send({"type": "say", "character": "mayid", "text": "ur so ugly lisa", "emotion": "joy"})
    given, read = said(stage, TELLING[1])
    assert (given["to"], given["emotion"], read["to"]) == (None, "joy", "mrs_parton")


def test_a_line_is_still_said_when_the_hearer_that_was_guessed_is_edited_out():
    performance = Performance.load(CLASS)
    performance.send({"type": "say", "character": "mayid", "text": "ur so ugly lisa"})
    performance.revise(Performance.load({"cast": {"mayid": {}, "elise": {}}}).model.scene)
    performance.step(0.5)
    assert performance.state()["characters"]["mayid"]["speaking"]


def test_a_line_that_was_not_read_does_not_make_the_next_an_attack():
    cast = Cast.of(["zuri", "amina", "kenji", "mayid"])
    assert reader.read_line("Have a seat over there", "zuri", cast, [reader.unread("hi", "kenji")]).purpose == "none"
