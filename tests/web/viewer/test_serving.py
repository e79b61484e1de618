"""The web server, as clients other than its own page find it."""

import asyncio
import http.client
import json
import socket
import struct
import sys
from contextlib import asynccontextmanager, closing, suppress
from functools import wraps
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import test_utils, web
from PIL import Image

from browsers import paused_stage, serving
from greenroom.base import limits
from greenroom.stage.live import LiveStage
from greenroom.web.common.guards import guarded_application
from greenroom.web.common.static_files import STATIC
from greenroom.web.viewer import asset_builder
from greenroom.web.viewer.broadcast import FRAMES_PER_SECOND
from greenroom.web.viewer.view_socket import WRONG_TOKEN
from running import PAIR, feel
from tones import sounded, tone
from waiting import PATIENCE, wait_for


def awaited(test):
    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(asyncio.wait_for(test(*arguments, **named), PATIENCE))

    return run


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "pair.toml").write_text(PAIR)
    return tmp_path / "pair.toml"


@pytest.fixture(scope="module")
def guarded():
    async def echo(request):
        return web.Response(body=await request.read())

    def mount(app):
        app.router.add_route("*", "/echo", echo)

    with serving(paused_stage("school_gate"), "secret", mount=mount, public_urls=["https://school.test/a/"]) as server:
        yield server


def ask(server, path, headers=(), body=None):
    with closing(http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)) as connection:
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        response.content = response.read()
        return response


@asynccontextmanager
async def connected(server, path, **options):
    async with aiohttp.ClientSession() as session, session.ws_connect(server.url + path, **options) as link:
        yield link


class Viewer:
    """Follows the stream as the page does."""

    def __init__(self, link, **needs):
        self.link, self.needs = link, needs
        self.parts, self.seen, self.bytes = {}, 0, 0

    async def report(self):
        await self.link.send_json({**self.needs, "seen": self.seen})

    async def frame(self, report=True):
        if report:
            await self.report()
        while True:
            message = await self.link.receive()
            self.bytes += len(message.data) + 4
            if message.type is aiohttp.WSMsgType.BINARY:
                self.seen += 1
                return message.data
            self.parts |= message.json()

    async def digests(self):
        while await self.frame():
            scene = self.parts["scene"]
            if all(digests := [scene["shaders"], scene.get("set"), *self.parts["bodies"]]):
                return digests
        raise AssertionError


def time_of(frame):
    return struct.unpack_from("<d", frame)[0]


@pytest.mark.parametrize("path", ["/", "/static/viewer/page.js", "/events", "/view", "/assets/0", "/echo", "/nothing"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test"},
        {"Host": "elsewhere.test", "Origin": "http://elsewhere.test"},  # as after DNS rebinding
        {"Host": "localhost.elsewhere.test"},
        {"Host": ""},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://school.test"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_everywhere(guarded, path, headers):
    response = ask(guarded, path, {"Greenroom-Token": "secret", **headers})
    assert (response.status, b"--public-url" in response.content) == (403, True)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "localhost:8000", "Origin": "http://localhost:8000"},  # through a tunnel
        {"Host": "[::1]:8000"},
        {"Host": "School.test", "Origin": "https://school.test"},
        {"Origin": "https://school.test"},  # through a proxy that rewrites Host
    ],
)
def test_its_own_and_its_public_addresses_get_the_page_under_a_strict_policy(guarded, headers):
    response = ask(guarded, "/", headers)
    policy = response.headers["Content-Security-Policy"]
    assert (response.status, response.headers["X-Content-Type-Options"]) == (200, "nosniff")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert b"school" not in response.content.lower()


@pytest.mark.parametrize("name", ["../server.py", "%2e%2e/server.py", "..%2fserver.py", "viewer", "/icon.svg", "%00"])
def test_only_the_pages_files_are_served(guarded, name):
    assert ask(guarded, f"/static/{name}").status == 404


def test_a_mounted_route_needs_the_token_and_takes_a_bounded_body(guarded):
    token = {"Greenroom-Token": "secret"}
    assert ask(guarded, "/echo", token, b"hello").content == b"hello"
    assert ask(guarded, "/echo", {"Greenroom-Token": "wrong"}).status == ask(guarded, "/echo").status == 403
    assert ask(guarded, "/echo", token | {"Content-Length": str(limits.REQUEST_BYTES + 1)}, b"").status == 413


def test_json_lines_on_the_web_port_get_a_hint_and_no_traceback(guarded, caplog):
    address = urlsplit(guarded.url)

    def logged():  # The log skips faults that come too thick.
        with socket.create_connection((address.hostname, address.port), PATIENCE) as client:
            client.sendall(b'{"type": "state"}\n')
            assert b" 400 " in client.recv(100)
        return "tcp://" in caplog.text

    wait_for(logged, "the hint")
    assert "Traceback" not in caplog.text


@awaited
async def test_nothing_about_the_stage_is_served_without_the_token(guarded):
    async with connected(guarded, "view") as link:
        await link.send_json({"token": "wrong"})
        assert (await link.receive())[:2] == (aiohttp.WSMsgType.CLOSE, WRONG_TOKEN)
    async with connected(guarded, "events") as link:
        await link.send_json({"type": "state"})
        assert ["token" in message.json()["message"] async for message in link] == [True]
    async with connected(guarded, "events") as link:
        await link.send_json({"type": "hello", "token": "secret"})
        await link.send_json({"type": "state"})
        assert "lisa" in (await link.receive_json())["characters"]
    async with connected(guarded, "view") as link:
        digest = (await Viewer(link, token="secret", detail="light").digests())[-1]
    assert ask(guarded, f"/assets/{digest}").status == 403
    assert "immutable" in ask(guarded, f"/assets/{digest}", {"Greenroom-Token": "secret"}).headers["Cache-Control"]


@awaited
async def test_a_client_that_never_sends_its_token_is_dropped(guarded, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.05)
    async with connected(guarded, "events") as events, connected(guarded, "view") as view:
        assert ["no token came" in message.json()["message"] async for message in events] == [True]
        assert [message async for message in view] == []


@awaited
async def test_events_arrive_over_a_websocket_and_bad_ones_leave_it_open(pair):
    with serving(LiveStage(pair)) as server:
        async with connected(server, "events") as link:
            await link.send_json(feel("nobody", id=1))
            await link.send_str("x" * (limits.LINE_BYTES + 1))
            await link.send_bytes(b"\xff")
            await link.send_str(json.dumps(feel(id=2), indent=2))
            replies = [await link.receive_json() for _ in range(4)]
            assert [(each["type"], each["id"]) for each in replies] == [("error", 1), *[("error", None)] * 2, ("ok", 2)]
            await link.send_json({"type": "subscribe"})
            while "sadness" not in (await link.receive_json()).get("characters", {}).get("lisa", {}).get("felt", {}):
                pass


@pytest.mark.slow
@awaited
async def test_a_websocket_takes_long_audio_only_after_the_token(pair):
    with serving(LiveStage(pair), "secret") as server:
        async with connected(server, "events") as link:
            await link.send_json({"type": "hello", "token": "secret", "id": 0})
            await link.send_json(sounded(tone(135)))
            await link.send_json(sounded(tone(130), id=1))
            _, error, accepted = [await link.receive_json() for _ in range(3)]
            assert ("limit of 8 MiB" in error["message"], accepted) == (True, {"type": "ok", "id": 1})
        async with connected(server, "events") as link:
            with suppress(ConnectionError):
                await link.send_json(sounded(tone(30), id=1))
            assert [message async for message in link if message.type == aiohttp.WSMsgType.TEXT] == []


@awaited
async def test_a_sender_that_closes_at_once_loses_nothing(pair):
    with serving(live := LiveStage(pair)) as server:
        async with connected(server, "events") as link:
            for number in range(500):
                await link.send_json(feel(id=number))
            await link.send_json(feel("dave", "joy"))
        wait_for(lambda: "joy" in live.state()["characters"]["dave"]["felt"], "the last event")


@pytest.mark.parametrize(
    "report", ["[]", "{", '{"aspect": 0}', '{"aspect": NaN}', '{"detail": "x"}', '{"type": "say"}']
)
@awaited
async def test_a_bad_report_ends_only_that_viewer(pair, report):
    with serving(LiveStage(pair)) as server:
        async with connected(server, "view") as good, connected(server, "view") as bad:
            await bad.send_str(report)
            assert (await bad.receive()).data == aiohttp.WSCloseCode.POLICY_VIOLATION
            assert await Viewer(good, aspect=1e300).frame()


@pytest.mark.slow
@awaited
async def test_five_characters_take_under_5_mb_to_start_and_under_40_kb_a_second():
    live = paused_stage("school_gate")
    with serving(live, camera="cuts") as server:
        async with connected(server, "view") as link:
            viewer = Viewer(link, detail="full")
            assets = [ask(server, f"/assets/{digest}").content for digest in await viewer.digests()]
            page = sum(path.stat().st_size for path in (STATIC / "viewer").iterdir())
            assert len(viewer.parts["cast"]) == 5
            assert sum(map(len, assets)) + page + viewer.bytes < 5_000_000
            viewer.bytes, frames = 0, 3 * FRAMES_PER_SECOND
            for _ in range(frames):  # Three times as fast as life, so more changes in each frame than really would.
                with live._lock:
                    live._performance.step(3 / FRAMES_PER_SECOND)
                await viewer.frame()
            assert viewer.bytes / frames * FRAMES_PER_SECOND < 40_000


@pytest.mark.slow
@awaited
async def test_frames_are_posed_once_for_everyone_and_not_at_all_for_nobody(pair, monkeypatch):
    live, posed = LiveStage(pair), []
    monkeypatch.setattr(live, "frame", lambda pose=live.frame: posed.append(None) or pose())

    async def pass_time():
        until = live.state()["time"] + 0.4
        while live.state()["time"] < until:
            await asyncio.sleep(0.02)

    with serving(live) as server:
        await pass_time()
        assert not posed
        async with connected(server, "view") as one, connected(server, "view") as other:
            viewers = Viewer(one), Viewer(other, aspect=0.5)
            times = [time_of(await viewer.frame()) for _ in range(10) for viewer in viewers]
            assert len(set(times)) < 15
        await pass_time()
        posed.clear()
        await pass_time()
        assert not posed


@awaited
async def test_a_slow_viewer_skips_frames_and_one_that_vanishes_troubles_nobody(pair):
    with serving(LiveStage(pair)) as server:
        async with connected(server, "view") as a, connected(server, "view") as b, connected(server, "view") as c:
            quick, slow = Viewer(a), Viewer(b)
            await Viewer(c).frame()
            c.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
            await slow.report()
            times = [time_of(await quick.frame()) for _ in range(2 * limits.UNSEEN_FRAMES)]
            stale = [time_of(await slow.frame(report=False)) for _ in range(limits.UNSEEN_FRAMES)]
            assert stale[-1] < times[-1] <= time_of(await slow.frame())


@awaited
async def test_an_empty_stage_with_a_broken_backdrop_shows_its_set(pair, caplog):
    Image.new("RGB", (8, 8)).save(picture := pair.with_name("behind.png"))
    pair.write_text('backdrop = "behind.png"\n[cast.lisa]\n')
    live = paused_stage(pair, 0, {"type": "leave", "character": "lisa"})
    live._performance.step(30)
    picture.write_text("no picture")
    with serving(live) as server:
        async with connected(server, "view") as link:
            assert len(await Viewer(link, detail="light").digests()) == 2
    assert "is not a picture" in caplog.text


@awaited
async def test_clients_past_the_limit_are_told_so(pair, monkeypatch):
    monkeypatch.setattr(limits, "CLIENTS", 1)
    with serving(LiveStage(pair)) as server:
        async with connected(server, "view"):
            assert b"limit of 1 clients" in ask(server, "/view").content


@awaited
async def test_a_server_for_other_machines_answers_to_any_number_but_to_no_foreign_name():
    app = guarded_application("0.0.0.0", None, (), print)  # It is told so, and listens on loopback all the same.
    async with test_utils.TestClient(test_utils.TestServer(app, host="127.0.0.1")) as client:
        hosts = ("192.0.2.7:7341", "elsewhere.test:7341")
        assert [(await client.get("/", headers={"Host": host})).status for host in hosts] == [404, 403]


@pytest.mark.process
@awaited
async def test_frames_flow_while_meshes_cannot_be_built_and_the_meshes_follow(pair, monkeypatch, caplog):
    monkeypatch.setattr(asset_builder, "_RETRY_SECONDS", 0.05)
    with serving(LiveStage(pair)) as server:
        async with connected(server, "view") as link:
            viewer = Viewer(link, detail="light")
            with monkeypatch.context() as patch:
                patch.setattr(sys, "executable", str(pair.with_name("missing")))
                while "will be started again" not in caplog.text or viewer.seen < 5:
                    await viewer.frame()
                assert viewer.parts["bodies"] == [None, None]
            assert len(await viewer.digests()) == 4
