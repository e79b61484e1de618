"""How soon a typed line reaches its room, with 12 rooms of 5 on two cores, beside one room and beside no pictures.

The server is the real command with SQLite on disk. The clients run here, and share its two cores.
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from itertools import count

import aiohttp
import numpy as np
import psutil

SCENARIO = "school_bullying"
TYPING_SECONDS = 5.0
TARGET_MILLISECONDS = 150
RUNS = (("1 room", 1, True, 10), ("12 rooms, no pictures", 12, False, 10), ("12 rooms", 12, True, 30))
REMARKS = (
    "why do you always have to be so horrible to her",
    "I'm really scared, please just leave me alone",
    "haha that is the funniest thing I have seen all week",
    "come on, let's all calm down and talk about it",
    "thanks, you're a good friend",
)


@dataclass
class Tally:
    typed: dict[str, float] = field(default_factory=dict)
    in_chat: list[float] = field(default_factory=list)  # seconds, for each line and each other client of its room
    in_bubble: list[float] = field(default_factory=list)
    frames: int = 0


class Page:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, token: str, tally: Tally) -> None:
        self.socket, self.token, self.state, self._tally = socket, token, {}, tally
        self._answers: asyncio.Queue[dict] = asyncio.Queue()
        self._reading = asyncio.create_task(self._read())

    async def ask(self, do: str, **fields: object) -> None:
        await self.socket.send_json({"do": do, "id": 1, **fields})
        if (answer := await self._answers.get())["type"] == "error":
            raise RuntimeError(answer["message"])

    async def _read(self) -> None:
        async for received in self.socket:
            message = received.json()
            if message["type"] == "state":
                self.state = message
            elif message["type"] in ("ok", "error"):
                self._answers.put_nowait(message)
            elif message["type"] == "line" and self.state["you"] == "actor" and not message["line"].get("mine"):
                self._tally.in_chat.append(time.monotonic() - self._tally.typed[message["line"]["text"]])


async def open_page(http: aiohttp.ClientSession, token: str, tally: Tally) -> Page:
    socket = await http.ws_connect("socket")
    await socket.send_json({"do": "hello", "token": token})
    return Page(socket, token, tally)


async def watch(http: aiohttp.ClientSession, stage: str, token: str, tally: Tally, dressed: asyncio.Event) -> None:
    needs, frames, shown = {"aspect": 16 / 9, "detail": "light"}, 0, set()
    async with http.ws_connect(f"{stage}view") as link:
        await link.send_json(needs | {"token": token})
        async for message in link:
            if message.type is aiohttp.WSMsgType.TEXT:
                news = json.loads(message.data)
                if all(news.get("bodies", [None])):
                    dressed.set()
                for text in {line["text"] for line in news.get("lines", ())} - shown:
                    shown.add(text)
                    tally.in_bubble.append(time.monotonic() - tally.typed[text])
            else:
                tally.frames += 1
                if (frames := frames + 1) % 4 == 0:
                    await link.send_json(needs | {"seen": frames})


async def type_lines(page: Page, number: int, seconds: float, tally: Tally) -> None:
    chance, began = random.Random(number), time.monotonic()
    for turn, due in zip(count(), np.arange(chance.uniform(0, TYPING_SECONDS), seconds, TYPING_SECONDS), strict=False):
        await asyncio.sleep(began + due - time.monotonic())
        text = f"{chance.choice(REMARKS)} {number}.{turn}"
        tally.typed[text] = time.monotonic()
        await page.ask("say", key=str(turn), text=text)
    await asyncio.sleep(began + seconds + 0.5 - time.monotonic())


def processor_seconds(pid: int) -> float:
    """Of a process and its children."""
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children(recursive=True)))


async def run(pid: int, url: str, token: str, name: str, rooms: int, pictures: bool, seconds: float) -> float:
    tally, pupils = Tally(), []
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
        director = await open_page(http, token, tally)
        await director.ask("create", scenario=SCENARIO, rooms=rooms)
        for room in director.state["class"]["rooms"]:
            for seat in room["seats"]:
                await director.ask("cast", room=room["id"], role=seat["role"], cast="open")
                async with http.post("join", json={"code": director.state["class"]["code"]}) as reply:
                    pupils.append(pupil := await open_page(http, (await reply.json())["token"], tally))
                await pupil.ask("choose", room=room["id"], role=seat["role"])
                await pupil.ask("next")
                await pupil.ask("next")
        await director.ask("action")
        await asyncio.sleep(0.5)
        stages = [(pupil.state["stage"], pupil.token) for pupil in pupils]
        stages += [(room["stage"], token) for room in director.state["class"]["rooms"]]
        dressed = [asyncio.Event() for _ in stages if pictures]
        watching = [
            asyncio.create_task(watch(http, *each, tally, event)) for each, event in zip(stages, dressed, strict=False)
        ]
        await asyncio.gather(*(event.wait() for event in dressed))
        tally.frames, began, spent = 0, time.monotonic(), processor_seconds(pid)
        await asyncio.gather(*(type_lines(pupil, number, seconds, tally) for number, pupil in enumerate(pupils)))
        rate = tally.frames / len(stages) / (time.monotonic() - began)
        cores = (processor_seconds(pid) - spent) / (time.monotonic() - began)
        for task in watching:
            task.cancel()
        await director.ask("cut")
    assert len(tally.in_chat) == len(tally.typed) * (len(pupils) // rooms - 1), "a line was lost or doubled"
    middle, high, worst = np.percentile(tally.in_chat, (50, 95, 100)) * 1000
    bubble = f"{np.percentile(tally.in_bubble, 95) * 1000:10.0f} {rate:9.1f}" if pictures else ""
    counts = f"{len(pupils):7} {len(tally.typed):5}"
    print(f"{name:22} {counts} {middle:7.1f} {high:7.1f} {worst:7.1f} {cores:5.2f} {bubble}", flush=True)
    return high


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "greenroom", "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url, link = (server.stdout.readline().split()[-1] for _ in range(2))
                print(f"{'milliseconds':22} clients lines  median     p95   worst cores bubble p95  frames/s")
                *_, high = [asyncio.run(run(server.pid, url, link.partition("#token=")[2], *each)) for each in RUNS]
            finally:
                server.terminate()
    print(f"The target of {TARGET_MILLISECONDS} ms is {'met' if high < TARGET_MILLISECONDS else 'MISSED'}.")
    sys.exit(int(high >= TARGET_MILLISECONDS))


if __name__ == "__main__":
    main()
