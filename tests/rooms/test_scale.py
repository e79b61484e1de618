"""A busy server: stages in worker processes, floods, its capacity, and what its log and metrics hold."""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from io import BytesIO

import aiohttp
import psutil
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from python_calamine import CalamineWorkbook

from classroom import RefusedError, Visit, in_event_loop, serving
from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.web.classroom import requests, uploads
from greenroom.web.classroom.watch_socket import following
from small_disk import small_disk
from waiting import PATIENCE, wait_for

pytestmark = pytest.mark.process

MARKED = "Zebedee"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """These tests count streams and workers, so they share no server with other files."""
    with serving(tmp_path_factory.mktemp("scale") / "data") as started:
        yield started


@pytest.fixture
def own_server(tmp_path):
    """For counting rooms, which another test's window may still hold open on the shared server."""
    with serving(tmp_path / "data") as started:
        yield started


async def metrics(visit):
    families = text_string_to_metric_families((await visit.fetch("metrics")).decode())
    return {sample.name: sample.value for family in families for sample in family.samples}


async def until_metric(visit, name, value):
    async with asyncio.timeout(PATIENCE):
        while (await metrics(visit))[f"greenroom_{name}"] != value:
            await asyncio.sleep(0.05)


def shows(text):
    return lambda description: text in [line["text"] for line in description["lines"]]


def stage_workers(served):
    server = psutil.Process(served.process.pid)
    return [each for each in server.children() if each.cmdline()[-2:] == ["greenroom.base.worker_process", "3"]]


@in_event_loop
async def test_a_room_in_a_worker_plays_like_any_other_and_outlives_the_worker(served):
    async with Visit(served) as visit:
        await until_metric(visit, "pose_streams", 0)
        director = await visit.director(rooms=limits.STAGES_IN_THE_SERVER + 1)
        lisa, last = await visit.actor(director, "Lisa", room=-1), director.rooms[-1]["id"]
        await director.ask("action", room=last)
        await lisa.until(lambda: lisa.state["room"]["phase"] == "playing")
        others = [await visit.watch(room["stage"], served.token) for room in director.rooms[:-1]]
        await until_metric(visit, "pose_streams", len(others))
        viewer = await visit.watch(lisa.state["stage"], lisa.token)
        await viewer.sees(lambda description: len(description["cast"]) == 5)
        assert (await metrics(visit))["greenroom_worker_stages"] == 1

        async with asyncio.timeout(PATIENCE):
            while not viewer.description.get("scene", {}).get("shaders"):
                await viewer.socket.send_json({"seen": viewer.frames, "detail": "light"})
                await viewer.sees(lambda _: True)
        assert await visit.fetch(f"assets/{viewer.description['scene']['shaders']}")

        line = await lisa.say(text := "Please leave me alone, all of you, because I have done nothing to you at all")
        await viewer.sees(shows(text))
        await director.ask("freeze", room=last)
        await viewer.sees(lambda description: description["paused"])
        await director.ask("hide", line=line, hidden=True)
        await viewer.sees(lambda description: not shows(text)(description))

        (worker,) = stage_workers(served)
        worker.kill()
        with following(director.rooms[-1]["projector"].split('"')[1]) as mirror:
            assert mirror.paused
            assert mirror.frame().time >= lisa.lines[line]["time"]
            await director.ask("action", room=last)
            await asyncio.to_thread(wait_for, lambda: not mirror.paused, "the window to play on")
        later = await lisa.say("Why do you all hate me?")
        await viewer.sees(shows("Why do you all hate me?"))
        await director.until(lambda: any(each["by"] == "ai" and each["id"] > later for each in director.lines.values()))

        late = await visit.join(director)
        await late.ask("choose", room=director.rooms[0]["id"], role="Lisa")
        await late.ask("next")
        dressing = await visit.watch(late.state["stage"], late.token)
        await dressing.sees(lambda description: len(description["cast"]) == 1)
        await late.ask("dress", look={"top_colour": "#123456"})
        await dressing.sees(lambda description: description["cast"][0]["portrait"]["top"] == "#123456")
        assert (await metrics(visit))["greenroom_worker_stages"] == 2


@in_event_loop
async def test_past_its_capacity_a_server_refuses_a_new_class_and_the_running_ones_go_on(own_server):
    async with Visit(own_server) as visit:
        first = await visit.director(rooms=3)
        prepared = first.state["class"]["code"]
        await first.ask("create", scenario="school_bullying", rooms=limits.ROOMS)
        lisa = await visit.actor(first, "Lisa")
        second, third = await visit.director(rooms=limits.ROOMS), await visit.connect(own_server.token)
        with pytest.raises(RefusedError, match="runs 50 rooms at once, and has space for 2 more"):
            await third.ask("create", scenario="school_bullying", rooms=3)
        await third.ask("create", scenario="school_bullying", rooms=2)
        async with visit.http.post("join", json={"code": prepared}) as reply:
            assert "This server is full" in (await reply.json())["message"]
        found = await metrics(visit)
        assert (found["greenroom_rooms"], found["greenroom_refusals_total"]) == (limits.SERVER_ROOMS, 2)

        await visit.join(first)
        await lisa.say("We are still here")
        await first.until(lambda: "We are still here" in first.texts)
        await first.ask("create", scenario="school_bullying", rooms=limits.ROOMS, bring=True)
        await second.socket.close()
        await until_metric(visit, "rooms", limits.ROOMS + 2)
        async with visit.http.post("join", json={"code": prepared}) as reply:
            assert reply.status == 200


@in_event_loop
async def test_one_classs_flood_waits_behind_itself_and_not_in_front_of_another_class(served):
    async with Visit(served) as visit:
        rowdy, calm = await visit.director(rooms=4), await visit.director()
        seats = [
            (seat["role"], room) for room in range(4) for seat in rowdy.rooms[0]["seats"] if seat["cast"] == "open"
        ]
        flooders, lisa = [await visit.actor(rowdy, *seat) for seat in seats], await visit.actor(calm, "Lisa")
        for number, pupil in enumerate(flooders):
            for turn in range(300):
                await pupil.socket.send_json(
                    {"do": "say", "id": -turn, "key": str(turn), "text": f"hi {number} {turn}"}
                )
        await lisa.say("Can anyone hear me?")
        answered = sum(each["type"] in ("ok", "error") for pupil in flooders for each in pupil.heard)
        assert answered < 150 * len(flooders)

        await rowdy.ask("direct", key="d", text="Stop that")
        for turn in range(60):
            await rowdy.ask("direct", key=str(turn), text=f"Stop, {turn}")
        sheet = await visit.fetch((await rowdy.ask("export", format="xlsx"))["url"])
        assert len(CalamineWorkbook.from_filelike(BytesIO(sheet)).get_sheet_by_index(0).to_python()) > 4 * 60


@in_event_loop
async def test_an_upload_leaves_space_on_the_disk_for_lines(tmp_path):
    Image.new("RGB", (4, 4)).save(picture := BytesIO(), "PNG")
    (body := asyncio.StreamReader()).feed_data(picture.getvalue() + bytes(8 * 2**20))
    body.feed_eof()
    with small_disk(tmp_path / "disk", mebibytes=limits.KEPT_FREE_BYTES // 2**20 + 4) as disk:
        with pytest.raises(GreenroomError, match="kept for pupils' lines"):
            await uploads.receive(body, disk / "class")
        assert not any((disk / "class").iterdir())


def marked_messages(accepted):
    """Every request with the word in each field in turn, and then in all of them."""
    for verb, schema in accepted.items():
        yield from ({"do": verb, field: MARKED} for field in [*schema.model_fields, MARKED])
        yield {"do": verb, **dict.fromkeys(schema.model_fields, MARKED)}
    yield from ({"do": MARKED}, [MARKED], {"do": "dress", "look": {"hair": MARKED, MARKED: 1}})


@in_event_loop
async def test_neither_the_log_nor_the_metrics_hold_anything_that_was_typed(served):
    async with Visit(served) as visit:
        director = await visit.connect(served.token)
        await director.ask("create", scenario="school_bullying", rooms=1, name=MARKED)
        lisa, before = await visit.actor(director, "Lisa"), await metrics(visit)
        await director.ask("action")
        await lisa.say(f"I am {MARKED} and I want to kill myself")
        await lisa.ask("help", text=MARKED)
        await director.ask("direct", key="k", text=MARKED)
        for client, accepted in ((lisa, requests.FROM_PUPIL), (director, requests.FROM_DIRECTOR)):
            harmless = {verb: each for verb, each in accepted.items() if verb not in ("delete", "edit")}
            for message in [*map(json.dumps, marked_messages(harmless)), f"{{{MARKED}"]:
                await client.socket.send_str(message)
            with suppress(RefusedError):
                await client.ask("close", replay=0)
        for message in ({"aspect": MARKED}, {MARKED: 1}, {"token": MARKED}, MARKED):
            async with visit.http.ws_connect(f"{lisa.state['stage']}view") as socket:
                await socket.send_json(message)
                assert (await socket.receive(PATIENCE)).type == aiohttp.WSMsgType.CLOSE
        for route in ("join", "seat", MARKED):
            for body in (json.dumps({"code": MARKED, "token": [MARKED]}), MARKED):
                (await visit.http.post(route, data=body)).close()
        reader, writer = await asyncio.open_connection("127.0.0.1", served.port)
        writer.write(f"{MARKED} is not HTTP\r\n\r\n".encode())
        await reader.read()
        writer.close()
        assert MARKED not in (await visit.fetch("metrics")).decode()
        assert (await metrics(visit))["greenroom_line_seconds_count"] > before["greenroom_line_seconds_count"]
    assert "it sent something unreadable" in served.log.read_text()
    assert MARKED.lower() not in served.log.read_text().lower()


FAILURES = """
import asyncio, logging, sys, threading
from greenroom.cli import terminal

def fail():
    try:
        int(sys.argv[1])
    except ValueError as error:
        raise LookupError(sys.argv[1]) from error

async def fail_soon():
    fail()

async def in_the_loop():
    asyncio.create_task(fail_soon())
    asyncio.get_running_loop().call_soon(int, sys.argv[1])
    await asyncio.sleep(0)

terminal.prepare()
terminal.keep_words_out_of_the_log()
asyncio.run(in_the_loop())
(thread := threading.Thread(target=fail)).start()
thread.join()
try:
    fail()
except LookupError:
    logging.getLogger("greenroom").exception("A request failed")
    raise
"""


def test_a_failure_is_logged_with_its_place_and_kind_but_not_its_message():
    log = subprocess.run([sys.executable, "-c", FAILURES, MARKED], capture_output=True, text=True, check=False).stderr
    assert (log.count("\nLookupError"), log.count("\nValueError"), log.count("in fail\n")) == (4, 5, 8)
    assert MARKED not in log
