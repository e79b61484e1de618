"""`greenroom mcp`, driven by the official client over standard input and output."""

import asyncio
import base64
import io
import json
import os
import socket
import subprocess
import sys
from unittest.mock import patch
from urllib.request import urlopen

import pytest
from PIL import Image

from places import ROOT
from running import COMMAND, invoke
from waiting import PATIENCE

SCENE = """
set = "living_room"
[cast.ana]
position = [-1.75, -1.5]
[cast.bo]
position = [0, 0]
[places]
island = [0.5, 0]
"""


class Agent:
    def __init__(self, client):
        self.client = client

    async def succeeds(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.content[0]

    async def fails(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    async def state(self):
        return json.loads((await self.succeeds("state")).text)


async def is_told_the_choices(agent):
    tools = {tool.name: tool.description for tool in (await agent.client.list_tools()).tools}
    assert list(tools) == ["state", "cast", "speak", "feel", "gesture", "move", "picture", "send_event"]
    for tool, name in [("move", "island"), ("feel", "gratitude"), ("gesture", "shrug"), ("cast", "turban")]:
        assert name in tools[tool]
    assert "sofa" in await agent.fails("move", character="ana", to="couch")
    assert "curiosity" in await agent.fails("feel", character="ana", emotion="peckish")
    assert "jig" in await agent.fails("gesture", character="ana", clip="dance")
    assert "did you mean 'emotion'" in await agent.fails("speak", character="ana", text="Hi", emotions="joy")
    assert "ana, bo" in await agent.fails("picture", close_up="zed")
    assert "hold nothing" in await agent.fails(
        "send_event", event={"type": "interact", "character": "ana", "with": "bo", "action": "give"}
    )


async def cannot_name_a_file(agent, file):
    assert "only a built-in" in await agent.fails("cast", character="cy", like=str(file))
    for kind, key, path, reason in [
        ("join", "avatar", file, "takes no file path"),
        ("join", "actor", file, "only a built-in"),
        ("join", "voice", file.with_suffix(".onnx"), "cannot name a file"),
        ("say", "audio_file", file, "only a script can name a file"),
    ]:
        assert reason in await agent.fails("send_event", event={"type": kind, "character": "cy", key: str(path)})
    assert list((await agent.state())["characters"]) == ["ana", "bo"]


async def directs(agent):
    said, *_ = await asyncio.gather(
        agent.succeeds("speak", character="BO", text="[angry] Get **out**!", to="ana"),
        agent.succeeds("move", character="ana", to="sofa", posture="sit"),
        agent.succeeds("feel", character="ana", emotion="scared", intensity=1),
    )
    assert said.text.startswith('bo said "Get out!"')
    ana, bo = (await agent.state())["characters"].values()
    assert (ana["posture"], ana["shown"]["emotion"], bo["speaking"]) == ("sit", "fear", False)
    assert bo["felt"]["anger"] > 0
    wide, close = [(await agent.succeeds("picture", **how)).data for how in ({}, {"close_up": "bo"})]
    assert wide != close
    assert Image.open(io.BytesIO(base64.b64decode(close))).size == (960, 540)


@pytest.mark.graphics
@pytest.mark.process
def test_an_agent_directs_a_stage_that_a_person_can_watch_though_the_port_is_taken(tmp_path):
    from mcp import Client, StdioServerParameters

    (tmp_path / "scene.toml").write_text(SCENE)
    (tmp_path / "person.toml").write_text("")

    async def run(port):
        arguments = [*COMMAND[1:], "mcp", str(tmp_path), "--web-port", str(port)]
        async with Client(StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))) as client:
            agent = Agent(client)
            viewer = (await agent.state())["viewer"]
            assert viewer.startswith("http://127.0.0.1:")
            assert viewer in client.instructions
            with urlopen(viewer, timeout=PATIENCE) as page:
                assert b"<html" in page.read()
            await is_told_the_choices(agent)
            await cannot_name_a_file(agent, tmp_path / "person.toml")
            await directs(agent)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        asyncio.run(run(taken.getsockname()[1]))


@pytest.mark.graphics
@pytest.mark.process
def test_it_prints_only_the_protocol_and_ends_with_its_client_in_the_middle_of_a_line():
    def request(number, method, **params):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}) + "\n")
        server.stdin.flush()

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "mcp", "--web-port", "0"], text=True, **pipes) as server:
        request(
            1, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "a", "version": "1"}
        )
        assert json.loads(server.stdout.readline())["id"] == 1
        server.stdin.write('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        request(2, "tools/call", name="picture", arguments={})
        empty_room = Image.open(
            io.BytesIO(base64.b64decode(json.loads(server.stdout.readline())["result"]["content"][0]["data"]))
        )
        request(3, "tools/call", name="send_event", arguments={"event": {"type": "join", "character": "a"}})
        assert json.loads(server.stdout.readline())["id"] == 3
        request(4, "tools/call", name="speak", arguments={"character": "a", "text": "On and on. " * 100})
        request(5, "tools/call", name="state", arguments={})
        assert json.loads(server.stdout.readline())["id"] == 5
        rest, errors = server.communicate(timeout=PATIENCE)
    assert (server.returncode, "Traceback" in errors) == (0, False), errors
    assert all("result" not in json.loads(line) for line in rest.splitlines())
    assert len(empty_room.getcolors(960 * 540)) > 1000


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.thorough
def test_the_example_saves_a_picture(tmp_path):
    command = [sys.executable, ROOT / "examples/mcp_client.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == 'Tom said "I got the job!" Now Tom shows joy.\n', done.stderr
    assert Image.open(tmp_path / "stage.jpg").size == (960, 540)


def test_without_the_extra_the_error_says_how_to_install_it():
    with patch.dict(sys.modules, mcp=None):
        done = invoke("mcp")
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs the optional extra `mcp`; run " in done.stderr
