"""How soon a typed line reaches its room, with 50 rooms of 5 on two cores, beside 12 rooms, one room and no pictures.

The server is the real command with SQLite on disk, started afresh for each row. Each class has a teacher of its own.
The clients run here, and share the two cores. Arguments choose rows by their numbers of rooms.
"""

import asyncio
import gc
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from greenroom.base.open_files import allow_open_files
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store

SCENARIO = "school_bullying"
TYPING_SECONDS = 5.0
TARGET_MILLISECONDS = 150
TARGET_POSES = 11.9  # a second: 12, less the frame that the ends of the count may lose
ROOMS_IN_A_CLASS = 6
SETTLING_SECONDS = 5.0  # of typing, before the count begins
RUNS = (("1", 1, True, 10), ("12, no pictures", 12, False, 10), ("12", 12, True, 30), ("50", 50, True, 45))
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
    frames: Counter[int] = field(default_factory=Counter)  # by stream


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
                tally.frames[id(dressed)] += 1
                if (frames := frames + 1) % 4 == 0:
                    await link.send_json(needs | {"seen": frames})


async def type_lines(page: Page, number: int, times: np.ndarray, tally: Tally) -> None:
    chance = random.Random(times[0])
    for due in times:
        await asyncio.sleep(due - time.monotonic())
        text = f"{chance.choice(REMARKS)} {number}.{len(tally.typed)}"
        tally.typed[text] = time.monotonic()
        await page.ask("say", key=str(len(tally.typed)), text=text)


async def all_type(pupils: list[Page], seconds: float, tally: Tally) -> None:
    chance, began = random.Random(0), time.monotonic()
    times = [began + np.arange(chance.uniform(0, TYPING_SECONDS), seconds, TYPING_SECONDS) for _ in pupils]
    await asyncio.gather(*(type_lines(pupil, number, times[number], tally) for number, pupil in enumerate(pupils)))
    await asyncio.sleep(max(began + seconds - time.monotonic(), 0) + 0.5)


def processes(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def processor_seconds(pid: int) -> float:
    """Of a process and its children."""
    return sum(sum(each.cpu_times()[:4]) for each in processes(pid))


def megabytes(pid: int) -> float:
    """Where the system can tell, memory that the processes share is counted once."""
    return sum(getattr(each := process.memory_full_info(), "pss", each.rss) for process in processes(pid)) / 1e6


async def seat(http: aiohttp.ClientSession, director: Page, room: int, role: str, tally: Tally) -> Page:
    async with http.post("join", json={"code": director.state["class"]["code"]}) as reply:
        pupil = await open_page(http, (await reply.json())["token"], tally)
    await pupil.ask("choose", room=room, role=role)
    await pupil.ask("next")
    await pupil.ask("next")
    return pupil


async def start_class(http: aiohttp.ClientSession, token: str, rooms: int, tally: Tally) -> tuple[Page, list[Page]]:
    director = await open_page(http, token, tally)
    await director.ask("create", scenario=SCENARIO, rooms=rooms)
    seats = [(room["id"], each["role"]) for room in director.state["class"]["rooms"] for each in room["seats"]]
    for room, role in seats:
        await director.ask("cast", room=room, role=role, cast="open")
    pupils = await asyncio.gather(*(seat(http, director, *each, tally) for each in seats))
    await director.ask("action")
    return director, pupils


async def run(pid: int, url: str, tokens: list[str], name: str, rooms: int, pictures: bool, seconds: float) -> bool:
    """Whether it met the targets."""
    tally = Tally()
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
        sizes = [min(ROOMS_IN_A_CLASS, left) for left in range(rooms, 0, -ROOMS_IN_A_CLASS)]
        classes = [await start_class(http, token, size, tally) for token, size in zip(tokens, sizes, strict=True)]
        await asyncio.sleep(0.5)
        pupils = [pupil for _, theirs in classes for pupil in theirs]
        stages = [(pupil.state["stage"], pupil.token) for pupil in pupils]
        stages += [
            (room["stage"], director.token) for director, _ in classes for room in director.state["class"]["rooms"]
        ]
        dressed = [asyncio.Event() for _ in stages if pictures]
        watching = [
            asyncio.create_task(watch(http, *each, tally, event)) for each, event in zip(stages, dressed, strict=False)
        ]
        await asyncio.gather(*(event.wait() for event in dressed))
        await all_type(pupils, SETTLING_SECONDS, tally)
        gc.freeze()
        for each in (tally.frames, tally.in_chat, tally.in_bubble):
            each.clear()
        earlier, began, spent, own = len(tally.typed), time.monotonic(), processor_seconds(pid), time.process_time()
        await all_type(pupils, seconds, tally)
        lines, taken = len(tally.typed) - earlier, time.monotonic() - began
        rates = [tally.frames[id(event)] / taken for event in dressed]
        cores, clients = (processor_seconds(pid) - spent) / taken, (time.process_time() - own) / taken
        memory = megabytes(pid)
        for task in watching:
            task.cancel()
    assert len(tally.in_chat) == lines * (len(pupils) // rooms - 1), "a line was lost or doubled"
    middle, high, worst = np.percentile(tally.in_chat, (50, 95, 100)) * 1000
    row = f"{name:16} {lines:5} {middle:7.0f} {high:5.0f} {worst:6.0f} {cores:6.2f} {clients:8.2f} {memory:5.0f}"
    if pictures:
        row += f" {np.percentile(tally.in_bubble, 95) * 1000:11.0f} {np.mean(rates):8.1f} {min(rates):7.1f}"
    print(row, flush=True)
    return high < TARGET_MILLISECONDS and (not pictures or np.mean(rates) >= TARGET_POSES)


def on_a_new_server(name: str, rooms: int, pictures: bool, seconds: float) -> bool:
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "greenroom", "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().split()[-1]
                with closing(Store(DataFolder(Path(data)).database)) as store:
                    tokens = [store.teachers.add(f"Teacher {each}") for each in range(0, rooms, ROOMS_IN_A_CLASS)]
                return asyncio.run(run(server.pid, url, tokens, name, rooms, pictures, seconds))
            finally:
                server.terminate()


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    allow_open_files(4096)
    print("Delays are in milliseconds. The server's cores and megabytes include its workers'.")
    print("rooms            lines  median   p95  worst  cores  clients    MB  bubble p95  poses/s  fewest")
    *_, is_met = [on_a_new_server(*each) for each in RUNS if str(each[1]) in sys.argv[1:] or not sys.argv[1:]]
    print(f"The targets of {TARGET_MILLISECONDS} ms and 12 poses a second are {'met' if is_met else 'MISSED'}.")
    sys.exit(int(not is_met))


if __name__ == "__main__":
    main()
