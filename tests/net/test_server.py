import socket
import ssl
import struct
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom import GreenroomError
from greenroom.base import limits
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.net.wire import LineSplitter
from greenroom.stage.live import LiveStage
from running import PAIR, Running, feel, lines
from tones import sounded, tone
from waiting import wait_for


@contextmanager
def serving(folder, token=None):
    (folder / "scene.toml").write_text(PAIR)
    live = LiveStage(folder)
    with listen("127.0.0.1", 0, token) as listener, TcpServer(live, listener, token):
        running = Running(listener.getsockname()[1])
        running.live = live
        yield running


@pytest.fixture
def stage(tmp_path):
    with serving(tmp_path) as running:
        yield running


def record_applied(stage):
    applied, performance = [], stage.live._performance
    stage.live.add_listener(lambda _: applied.extend(performance.applied))
    return applied


def test_only_a_message_with_an_id_gets_an_ok(stage):
    with stage.connect() as wire:
        wire.send(feel(), feel("nobody"), feel(id=[1, "a"]), {"type": "state", "id": 2})
        assert wire.read() == {"type": "ok", "id": [1, "a"]}
        assert wire.read()["type"] == "state"
        assert wire.read() == {"type": "ok", "id": 2}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"{broken", "not valid JSON"),
        (b"[1]", "an event is an object"),
        (b'{"type": ["state"]}', "type: is required"),
        (b'{"type": "stat"}', "did you mean 'state'"),
        (lines(feel("liza")), "did you mean 'lisa'"),
        (lines(feel(intensity=float("nan"))), "intensity"),
        (lines(feel(intensity=1.5)), "intensity"),
        (lines(feel(id=float("nan"))), "id: cannot be sent back"),
        (lines(feel(id="\ud800")), "id: cannot be sent back"),
        (b'{"type": "\xff"}', "UTF-8"),
        (lines({"type": "say", "character": "lisa", "text": "\x01"}), "U+0001"),
        (lines({"type": "say", "character": "lisa", "text": "\ud800"}), "surrogate"),
        (lines({"type": "subscribe", "rate": 1e9}), "rate"),
        (b"[" * 50_000, "nested"),
        (b" " * 3_000_000 + lines(feel()), "64 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_one_error_and_changes_nothing(stage, line, words):
    with stage.connect() as wire:
        wire.state()
        wire.socket.sendall(line.rstrip(b"\n") + b"\n" + lines(feel("dave", "joy", id=1)))
        error = wire.read()
        assert words in error["message"]
        assert (error["id"], error["line"]) == (None, 2)
        assert wire.read() == {"type": "ok", "id": 1}
    stage.wait_until_felt("dave", "joy")
    assert stage.felt("lisa", "sadness") == 0


@pytest.mark.slow
def test_only_a_message_with_audio_may_be_long(stage):
    padding = " " * limits.LINE_BYTES
    with stage.connect() as wire:
        wire.state()
        for message, words in (
            (sounded(tone(135)), "limit of 8 MiB"),
            (feel(id=padding), "limit of 64 KiB"),
            (feel(id={"audio": padding}), "limit of 64 KiB"),
            (sounded(tone(1), visemes=[[0, "aa"]] * 60_000), "apart from its audio"),
        ):
            wire.send(message)
            assert words in wire.read()["message"]
        wire.send(sounded(tone(130), id=1))
        assert wire.read() == {"type": "ok", "id": 1}


def test_a_client_without_the_token_has_no_room_for_audio(tmp_path):
    long = lines(sounded(tone(3), id=1))
    with serving(tmp_path, "secret") as stage, stage.connect() as stranger, stage.connect() as friend:
        stranger.socket.sendall(long[: limits.LINE_BYTES + 2])
        assert "token is missing" in stranger.read()["message"]
        friend.socket.sendall(lines({"type": "hello", "token": "secret"}) + long)
        assert friend.read() == {"type": "ok", "id": 1}


def test_a_burst_from_a_client_that_closes_without_reading_is_all_applied_in_order(stage, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_EVENTS", 2000)
    applied = record_applied(stage)
    strengths = [number / 20_000 for number in range(20_000)]
    with stage.connect() as wire:
        wire.socket.sendall(b"\xef\xbb\xbfbad\r\n" + lines(*(feel(intensity=each) for each in strengths)).rstrip())
    wait_for(lambda: len(applied) == len(strengths), "the burst")
    assert [event.intensity for event in applied] == strengths


def test_a_half_closed_client_gets_its_replies(stage):
    with stage.connect() as wire:
        wire.socket.sendall(b'{"type": "state"}')
        wire.socket.shutdown(socket.SHUT_WR)
        assert wire.read()["type"] == "state"
        assert wire.read() is None


def test_a_subscriber_gets_states_and_notices_though_another_vanishes(stage):
    with stage.connect() as wire:
        with stage.connect() as vanishing:
            vanishing.send({"type": "subscribe", "rate": 60})
            vanishing.read()
            vanishing.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        say = {"type": "say", "character": "lisa", "text": "Oh", "emotion": "sad", "seconds": 0.2}
        wire.send({"type": "subscribe"}, say)
        assert wire.read("line_began")["text"] == "Oh"
        assert wire.read("emotion_changed")["emotion"] == "sadness"
        assert wire.read("line_ended")["character"] == "lisa"
        assert wire.read("state")["time"] < wire.read("state")["time"]


def test_the_end_of_a_move_carries_its_id(stage):
    with stage.connect() as wire:
        move = {"type": "move", "character": "lisa", "to": [-0.9, 0.1]}
        wire.send({"type": "subscribe"}, move | {"id": "first"}, move | {"id": {"step": 2}})
        assert wire.read("blocked")["id"] == "first"
        assert wire.read("arrived")["id"] == {"step": 2}


def test_a_reader_that_never_reads_is_dropped_and_others_are_served(stage, caplog):
    with stage.connect() as wire:
        with suppress(ConnectionError):
            wire.send(*[{"type": "state"}] * 40_000)
        wait_for(lambda: "replies unread" in caplog.text, "the drop")
    assert stage.state()["type"] == "state"


@pytest.mark.parametrize(
    "start",
    ["POST / HTTP/1.1", "M-SEARCH * HTTP/1.1", f"POST /{'a' * 200_000} HTTP/1.1", "A" * 70_000 + "\r\nHost: a"],
    ids=["post", "odd method", "long url", "long method"],
)
def test_a_web_page_gets_nothing_applied(stage, start):
    applied = record_applied(stage)
    with stage.connect() as wire:
        wire.socket.sendall(start.encode() + b"\r\n\r\n" + lines(feel(id=1)))
        assert "not HTTP" in wire.read()["message"]
        assert wire.read() is None
    with stage.connect() as wire:
        wire.send(feel("dave", "joy"))
    stage.wait_until_felt("dave", "joy")
    assert len(applied) == 1


def test_a_tls_hello_closes_the_connection(stage, caplog):
    with socket.create_connection(("127.0.0.1", stage.port)) as plain, pytest.raises(ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(plain, server_hostname="localhost")
    assert "not TLS" in caplog.text


@pytest.mark.parametrize("first", [feel(), {"type": "state"}, {"type": "hello"}, {"type": "hello", "token": "é"}])
def test_nothing_happens_without_the_token(tmp_path, first):
    with serving(tmp_path, "secret") as stage:
        with stage.connect() as wire:
            wire.send(first, {"type": "hello", "token": "secret"}, feel())
            assert "token" in wire.read()["message"]
            assert wire.read() is None
        with stage.connect() as wire:
            wire.send({"type": "hello", "token": "secret"}, feel("dave", "joy"))
            wait_for(lambda: wire.state()["characters"]["dave"]["felt"], "the event")
            assert wire.state()["characters"]["lisa"]["felt"] == {}


def test_a_client_that_sends_no_token_times_out(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.1)
    with serving(tmp_path, "secret") as stage, stage.connect() as wire:
        assert "no token came" in wire.read()["message"]
        assert wire.read() is None


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "stage.invalid"])
def test_another_address_needs_a_token(monkeypatch, host):
    monkeypatch.setattr(socket, "create_server", create := Mock())
    with pytest.raises(GreenroomError, match="--token"):
        listen(host, 0, "")
    create.assert_not_called()
    assert listen(host, 0, "secret") is create.return_value


def test_many_clients_are_served_up_to_the_cap(stage):
    with ExitStack() as stack:
        wires = [stack.enter_context(stage.connect()) for _ in range(limits.CLIENTS + 1)]
        assert "limit of 200 clients" in wires.pop().read()["message"]
        assert all(wire.state() for wire in wires)


def test_a_flood_of_faults_is_logged_sparingly_and_escaped(stage, caplog):
    with stage.connect() as wire:
        wire.send(*[feel(**{"\x1b[2J\n": 1})] * 3000)
        wire.state()
    wait_for(lambda: "more faults" in caplog.text, "the summary")
    assert len(caplog.records) < 1000
    assert all(record.getMessage().isprintable() for record in caplog.records)


@given(st.lists(st.lists(st.sampled_from([b"a", b"b", b"\n"]), min_size=1).map(b"".join)))
def test_lines_do_not_depend_on_how_the_stream_is_cut(chunks):
    splitter = LineSplitter()
    assert [line for chunk in [*chunks, b""] for line in splitter.feed(chunk)] == b"".join(chunks).splitlines()
