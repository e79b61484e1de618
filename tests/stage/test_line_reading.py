"""A line is read once, and not by the thread that runs the ticks."""

import threading

import pytest

from greenroom import GreenroomError, Stage
from greenroom.content.protocol.events import Amend, Retract, parse_event
from greenroom.language import line_reading
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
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
    threads, detect = [], line_reading.detect

    def noting(text, names):
        threads.extend([threading.current_thread()] * (text == INSULT["text"]))
        return detect(text, names)

    monkeypatch.setattr(line_reading, "detect", noting)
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
    wait_for(lambda: hasattr(live._performance.script[0], "reading"), "the line to be read")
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
