"""`greenroom serve` in another process, and clients that do what its pages do."""

import asyncio
import json
import secrets
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from itertools import count
from pathlib import Path

import aiohttp

from running import COMMAND, web_server
from waiting import PATIENCE


@dataclass
class Served:
    url: str  # It ends in a slash.
    director_link: str
    process: subprocess.Popen
    data: Path
    log: Path
    trust: ssl.SSLContext | bool = True  # for a proxy's certificate

    @property
    def token(self):
        return self.director_link.partition("#token=")[2]

    @property
    def port(self):
        return int(self.url.rstrip("/").rpartition(":")[2])


@contextmanager
def serving(data, *arguments, port=0, through=(), log=None):
    """`through` is a command that runs the rest of its line."""
    log = log or data.with_name(f"{data.name}.log")
    command = [*through, *COMMAND, "serve", "--port", str(port), "--data", str(data), *map(str, arguments)]
    with web_server(command, log) as (addresses, process):
        yield Served(*addresses, process, data, log)


class RefusedError(Exception):
    pass


class Client:
    """It keeps the latest `state`, its `lines` by id, and everything that it was sent in `heard`."""

    def __init__(self, socket, token):
        self.socket, self.token = socket, token
        self.state, self.lines, self.heard = None, None, []
        self.close_code = None
        self.on_line = lambda line: None
        self._answers, self._ids, self._news = {}, count(1), asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @property
    def texts(self):
        return [line["text"] for line in self.lines.values()]

    @property
    def rooms(self):
        return self.state["class"]["rooms"]

    @property
    def closed(self):
        return self._reading.done()

    async def ask(self, do, **fields):
        reference = next(self._ids)
        await self.socket.send_json({"do": do, "id": reference, **fields})
        await self.until(lambda: reference in self._answers)
        if (answer := self._answers.pop(reference))["type"] == "error":
            raise RefusedError(answer["message"], answer["retry"])
        return answer

    async def say(self, text, do="say", **fields):
        return (await self.ask(do, **{"key": secrets.token_hex(8), "text": text} | fields)).get("line")

    async def until(self, condition):
        async with asyncio.timeout(3 * PATIENCE):
            while not (found := condition()):
                if self.closed:
                    raise ConnectionResetError(self.close_code)
                self._news.clear()
                await self._news.wait()
        return found

    async def until_closed(self):
        await asyncio.wait_for(self._reading, PATIENCE)
        return self.close_code

    async def _read(self):
        while (received := await self.socket.receive()).type == aiohttp.WSMsgType.TEXT:
            self.heard.append(message := received.json())
            match message["type"]:
                case "state":
                    self.state = message
                case "lines":
                    self.lines = {line["id"]: line for line in message["lines"]}
                case "line":
                    self.lines[message["line"]["id"]] = message["line"]
                    self.on_line(message["line"])
                case "ok" | "error":
                    self._answers[message["id"]] = message
            self._news.set()
        # The socket forgets the server's code if it was too slow to answer it.
        self.close_code = received.data if received.type == aiohttp.WSMsgType.CLOSE else self.socket.close_code
        self._news.set()


class Viewer:
    """What `mountViewer` does with a stage."""

    def __init__(self, socket):
        self.socket, self.description, self.frames = socket, {}, 0
        self.needs = {}  # With no `detail`, it is sent no meshes.

    async def until(self, condition):
        async for message in self.socket:
            if message.type == aiohttp.WSMsgType.TEXT:
                self.description |= json.loads(message.data)
            elif message.type == aiohttp.WSMsgType.BINARY:
                self.frames += 1
                if self.frames % 4 == 0:
                    await self.socket.send_json({"seen": self.frames, **self.needs})
                if condition(self.description):
                    return
        raise ConnectionResetError(self.socket.close_code)

    async def sees(self, condition):
        await asyncio.wait_for(self.until(condition), 3 * PATIENCE)


class Visit:
    """Any number of browsers, all at one address."""

    def __init__(self, served):
        self.served = served

    async def __aenter__(self):
        connector = aiohttp.TCPConnector(limit=0, ssl=self.served.trust)
        self.http = aiohttp.ClientSession(self.served.url, connector=connector)
        return self

    async def __aexit__(self, *_):
        await self.http.close()

    async def connect(self, token):
        client = Client(await self.http.ws_connect("socket", max_msg_size=0), token)
        await client.socket.send_json({"do": "hello", "token": token})
        await client.until(lambda: client.state and (client.lines is not None or client.state["you"] == "projector"))
        return client

    async def director(self, scenario="school_bullying", rooms=1):
        director = await self.connect(self.served.token)
        await director.ask("create", scenario=scenario, rooms=rooms)
        return director

    async def join(self, director):
        async with self.http.post("join", json={"code": director.state["class"]["code"]}) as reply:
            assert reply.status == 200, await reply.text()
            return await self.connect((await reply.json())["token"])

    async def actor(self, director, role, room=0):
        """Seated, dressed and in the green room."""
        pupil = await self.join(director)
        await pupil.ask("choose", room=director.rooms[room]["id"], role=role)
        await pupil.ask("next")
        await pupil.ask("next")
        return pupil

    async def watch(self, stage, token):
        socket = await self.http.ws_connect(f"{stage}view")
        await socket.send_json({"token": token})
        return Viewer(socket)

    async def fetch(self, address):
        async with self.http.get(address) as reply:
            assert reply.status == 200
            return await reply.read()


def in_event_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run
