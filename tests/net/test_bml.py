"""BML over TCP and WebSockets."""

import asyncio
import socket
from xml.etree.ElementTree import fromstring

import aiohttp
import pytest

from bml_blocks import block
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
from greenroom.web.viewer.server import WebServer
from running import PAIR, Running, lines

NOD = '<head id="n" lexeme="NOD" start="0" end="0.3"/>'
POINTS = ["start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"]
TOLD = [
    ("predictionFeedback", None),
    ("blockProgress", "b:start"),
    *(("syncPointProgress", f"b:n:{point}") for point in POINTS),
    ("blockProgress", "b:end"),
]


@pytest.fixture
def live(tmp_path):
    (tmp_path / "scene.toml").write_text(PAIR)
    return LiveStage(tmp_path)


@pytest.fixture
def stage(live):
    with listen("127.0.0.1", 0, None) as listener, TcpServer(live, listener, None):
        yield Running(listener.getsockname()[1])


def summary(line):
    told = fromstring(line)
    assert told.tag.startswith("{http://www.bml-initiative.org/bml/bml-1.0}")
    return told.tag.partition("}")[2], told.get("type") or told.get("id")


@pytest.mark.parametrize(
    "written",
    [
        block(NOD),
        f'<?xml version="1.0"?>\n<!--\n<bml id="no">\n-->\n<act>\n<bml id="b">\n{NOD}\n</bml>\n</act>\n',
    ],
)
def test_feedback_goes_only_to_the_sender_even_one_that_has_finished_sending(stage, written):
    with stage.connect() as sender, stage.connect() as other:
        sender.socket.sendall(written.encode())
        sender.socket.shutdown(socket.SHUT_WR)
        assert list(map(summary, sender._replies)) == TOLD
        other.send({"type": "state"})
        assert other.read()["type"] == "state"


def test_an_empty_block_needs_no_newline(stage):
    with stage.connect() as wire:
        wire.socket.sendall(b'<bml id="stop" composition="REPLACE"/>')
        assert summary(wire._replies.readline()) == ("predictionFeedback", None)


@pytest.mark.parametrize(
    "written",
    [
        b'<bml id="b">\n</speech>\n</bml>\n',
        b'<bml id="b">\n<speech>\n',
        b"<bml/>\n",
        b'<!DOCTYPE bml [<!ENTITY a "b">]>\n<bml id="&a;">\n</bml>\n',
        b'<bml id="b">\xff</bml>\n',
        b'<bml id="b">\n' + b"<wait/>" * 10_000 + b"\n</bml>\n",
    ],
    ids=["broken", "unfinished", "no id", "entity", "not UTF-8", "huge"],
)
def test_a_block_that_cannot_be_parsed_gets_one_warning_and_the_connection_carries_on(stage, written):
    with stage.connect() as wire:
        wire.socket.sendall(written + lines({"type": "state"}))
        assert summary(wire._replies.readline()) == ("warningFeedback", "PARSING_FAILURE")
        assert wire.read()["type"] == "state"


def test_a_websocket_gets_each_piece_of_feedback_in_a_frame(live):
    async def talk(port):
        async with aiohttp.ClientSession() as session, session.ws_connect(f"ws://127.0.0.1:{port}/events") as client:
            await client.send_str(block(NOD))
            return [summary(await client.receive_str()) for _ in TOLD]

    with listen("127.0.0.1", 0, None) as listener, WebServer(live, listener, None):
        assert asyncio.run(talk(listener.getsockname()[1])) == TOLD
