"""The public `Client`, against a real stage on a real socket."""

import asyncio
import base64
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from greenroom import Client, GreenroomError
from greenroom.base import limits
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage
from running import PAIR, Wire
from tones import audio, tone
from waiting import PATIENCE

pytestmark = pytest.mark.slow


def hum(seconds):
    return base64.b64decode(audio(tone(seconds)))


@pytest.fixture
def serving():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def port(tmp_path, serving):
    (tmp_path / "scene.toml").write_text(PAIR)
    listener = serving.enter_context(listen("127.0.0.1", 0, "secret"))
    serving.enter_context(TcpServer(LiveStage(tmp_path), listener, "secret"))
    return listener.getsockname()[1]


def using(port, act, token="secret"):
    async def main():
        async with asyncio.timeout(PATIENCE), Client(port=port, token=token) as client:
            return await act(client)

    return asyncio.run(main())


async def speaking(client, name):
    while not (await client.state())["characters"][name]["speaking"]:
        await asyncio.sleep(0.02)


async def endless(closed):
    try:
        yield "This goes on and on and on, and on and on and on, and on and on, "
        await asyncio.Event().wait()
    finally:
        closed.append(True)


def test_it_streams_text_and_sound_and_carries_on_after_an_error(port):
    async def pieces():
        for piece in ("Hel", None, "lo", hum(0.2), {"text": " you.", "audio": hum(0.2)}):
            yield piece

    async def act(client):
        with pytest.raises(GreenroomError, match="did you mean 'lisa'"):
            await client.say("lisaa", pieces())
        return await asyncio.gather(client.say("Lisa", pieces(), to="dave"), client.say("dave", "Hi", seconds=0.1))

    streamed, whole = using(port, act)
    assert (streamed["spoken"], streamed["to"], streamed["interrupted"]) == ("Hello you.", "dave", False)
    assert whole["text"] == "Hi"


@pytest.mark.parametrize("by_another", [False, True])
def test_an_interruption_stops_the_reading_of_pieces(port, by_another):
    closed = []

    async def act(client):
        line = asyncio.create_task(client.say("lisa", endless(closed)))
        await speaking(client, "lisa")
        queued = asyncio.create_task(client.say("lisa", "Never said."))
        await client.state()
        await client.state()
        async with Client(port=port, token="secret") as other:
            await (other if by_another else client).send({"type": "cancel", "character": "lisa"})
        return await line, await queued

    line, queued = using(port, act)
    assert (line["interrupted"], queued["type"], closed) == (True, "line_dropped", [True])


def test_a_source_that_is_too_slow_for_one_line_loses_no_words(port, monkeypatch):
    monkeypatch.setattr(limits, "QUIET_SECONDS", 0.1)

    async def act(client):
        async def pieces():
            yield hum(0.3)
            await speaking(client, "lisa")
            while (await client.state())["characters"]["lisa"]["speaking"]:
                await asyncio.sleep(0.02)
            yield {"text": "Found it.", "audio": hum(0.3)}

        return await client.say("lisa", pieces())

    assert using(port, act)["spoken"] == "Found it."


def test_it_says_when_the_stage_has_gone_or_was_never_there_or_wants_a_token(port, serving):
    async def act(client):
        line = asyncio.create_task(client.say("lisa", endless([])))
        await speaking(client, "lisa")
        await asyncio.to_thread(serving.close)
        with pytest.raises(GreenroomError, match="has gone"):
            await line
        await client.state()

    with pytest.raises(GreenroomError, match="token is missing or wrong"):
        using(port, act, token=None)
    with pytest.raises(GreenroomError, match="has gone"):
        using(port, act)
    with socket.socket() as closed, pytest.raises(GreenroomError, match="no stage is listening"):  # noqa: PT012
        closed.bind(("127.0.0.1", 0))
        using(closed.getsockname()[1], act)


def test_an_open_line_ends_when_its_sender_disconnects(port, monkeypatch):
    monkeypatch.setattr(limits, "QUIET_SECONDS", 1000)
    hello = {"type": "hello", "token": "secret"}
    with Wire(port) as listener:
        listener.send(hello, {"type": "subscribe", "id": 0})
        listener.read("ok")
        with Wire(port) as sender:
            sender.send(hello, {"type": "say", "character": "lisa", "text": "I was", "open": True, "id": "x"})
            sender.read("ok")
        ended = listener.read("line_ended")
    assert (ended["id"], ended["spoken"]) == ("x", "I was")


@pytest.mark.process
def test_importing_it_loads_no_numpy():
    code = "import sys; from greenroom import Client; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
