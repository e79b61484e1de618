"""What a pupil cannot do or see."""

import asyncio
import csv
import io
import json
import subprocess
import zipfile
from xml.etree import ElementTree

import aiohttp
import pytest

from classroom import RefusedError, Visit, in_event_loop, serving
from greenroom.base import limits
from greenroom.base.processes import python_command
from greenroom.rooms.requests import director_requests
from greenroom.web.common.guards import TOKEN_HEADER
from waiting import PATIENCE

DIRECTORS_ONLY = sorted(
    {*director_requests.REQUESTS, "create", "open", "delete", "settings", "export", "edit"} - {"say"}
)


async def is_refused(visit, stage, token):
    viewer = await visit.watch(stage, token)
    try:
        await viewer.sees(lambda _: True)
    except ConnectionResetError:
        return viewer.socket.close_code == 4401
    return False


@in_event_loop
async def test_a_pupil_can_neither_direct_nor_speak_as_another(served):
    async with Visit(served) as visit:
        director = await visit.director(rooms=2)
        lisa, dave = [await visit.actor(director, role) for role in ("Lisa", "Dave")]
        line = await dave.say("I am so happy", key="same")
        for verb in DIRECTORS_ONLY:
            with pytest.raises(RefusedError, match="unknown request"):
                await lisa.ask(verb)
        for fields in ({"role": "Dave"}, {"character": "Dave"}, {"room": director.rooms[1]["id"]}):
            with pytest.raises(RefusedError, match="unknown key"):
                await lisa.say("I am Dave", **fields)
        with pytest.raises(RefusedError, match="your own lines"):
            await lisa.ask("correct", line=line, emotion="anger")
        with pytest.raises(RefusedError, match="you are with your group"):
            await lisa.ask("choose", room=director.rooms[1]["id"], role="Dave")
        await lisa.say("mine", key="same")
        assert [(each["role"], each["text"]) for each in lisa.lines.values()] == [
            ("Dave", "I am so happy"),
            ("Lisa", "mine"),
        ]
        upload = f"classes/{director.state['class']['id']}/media"
        assert (await visit.http.post(upload, headers={"Greenroom-Token": lisa.token})).status == 403
        for events in ("events", f"{lisa.state['stage']}events"):
            assert (await visit.http.get(events, headers={"Greenroom-Token": served.token})).status == 404


@in_event_loop
async def test_a_pupil_reads_no_other_room_whisper_card_or_call_for_help(served):
    async with Visit(served) as visit:
        director = await visit.director(rooms=2)
        lisa, dave = [await visit.actor(director, role) for role in ("Lisa", "Dave")]
        elsewhere = await visit.actor(director, "Lisa", room=1)
        await director.ask("action")
        await elsewhere.say("SECRET of room two")
        await director.say("SECRET whisper", do="direct", room=director.rooms[0]["id"], to="Lisa")
        await lisa.ask("help", text="SECRET worry")
        await director.say("to all", do="direct")
        await director.ask("cut")
        replay = await director.ask("debrief", room=director.rooms[1]["id"])
        await dave.ask("debrief")
        with pytest.raises(RefusedError, match="your own room"):
            await dave.ask("debrief", room=director.rooms[1]["id"])
        with pytest.raises(RefusedError, match="no longer open"):
            await dave.ask("steer", replay=replay["replay"], playing=True)
        await director.ask(
            "unseat", participant=next(s for s in director.rooms[0]["seats"] if s["role"] == "Lisa")["participant"]
        )
        await director.ask("action")
        successor = await visit.actor(director, "Lisa")

        scenario = director.state["class"]["scenario"]
        private = ["SECRET", scenario["notes"], served.token, '"by"', '"player"']
        for page, role in ((dave, "Dave"), (await visit.connect(dave.token), "Dave"), (successor, "Lisa")):
            told = json.dumps(page.heard, ensure_ascii=False)
            cards = [json.dumps(each["card"], ensure_ascii=False) for each in scenario["roles"] if each["role"] != role]
            assert "to all" in told
            assert [secret for secret in (*private, *cards) if secret in told] == []
        assert "SECRET whisper" in json.dumps(lisa.heard)
        assert "SECRET whisper" not in elsewhere.texts
        assert not await is_refused(visit, dave.state["stage"], dave.token)
        for stage in (elsewhere.state["stage"], replay["stage"]):
            assert await is_refused(visit, stage, dave.token)
        assert await is_refused(visit, dave.state["stage"], "")
        projector = director.rooms[1]["projector"].split('"')[1].partition("#")[0]
        assert (await visit.http.get(projector, headers={"Greenroom-Token": dave.token})).status == 403


@in_event_loop
async def test_of_pupils_who_choose_one_role_at_once_one_gets_it_and_the_rest_are_told(served):
    async with Visit(served) as visit:
        director = await visit.director()
        pupils = [await visit.join(director) for _ in range(4)]
        choices = (pupil.ask("choose", room=director.rooms[0]["id"], role="Lisa") for pupil in pupils)
        outcomes = await asyncio.gather(*choices, return_exceptions=True)
        losers = [
            pupil for pupil, outcome in zip(pupils, outcomes, strict=True) if "has just been taken" in str(outcome)
        ]
        assert (len(losers), [pupil.state["role"] for pupil in pupils].count("Lisa")) == (3, 1)
        assert [each["role"] for each in losers[0].state["rooms"][0]["roles"] if each["free"]] == [
            "Dave",
            "Mayid",
            "Elise",
        ]


@in_event_loop
async def test_a_line_sent_from_several_tabs_at_once_is_said_once(served):
    async with Visit(served) as visit:
        lisa = await visit.actor(await visit.director(), "Lisa")
        tabs = [await visit.connect(lisa.token) for _ in range(4)]
        assert len(set(await asyncio.gather(*(tab.say("hello", key="one") for tab in tabs)))) == 1
        assert [sum(message["type"] == "line" for message in tab.heard) for tab in tabs] == [1] * 4


@in_event_loop
async def test_a_removed_pupil_is_cut_off_and_a_locked_class_keeps_them_out(served):
    async with Visit(served) as visit:
        director = await visit.director()
        dave = await visit.actor(director, "Dave")
        viewer = await visit.watch(dave.state["stage"], dave.token)
        await viewer.sees(lambda stage: stage["cast"])
        await director.ask("remove", participant=director.rooms[0]["seats"][0]["participant"])
        await director.ask("settings", locked=True)
        assert await dave.until_closed() == 4403
        with pytest.raises(ConnectionResetError):
            await viewer.sees(lambda _: False)
        with pytest.raises(ConnectionResetError, match="4403"):
            await visit.connect(dave.token)
        assert await is_refused(visit, dave.state["stage"], dave.token)
        with pytest.raises(AssertionError, match="closed to newcomers"):
            await visit.join(director)


@pytest.mark.process
@in_event_loop
async def test_a_class_behind_one_address_joins_despite_typos_and_floods_but_guessing_is_slowed(tmp_path):
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            answers = []

            async def attempt(code):
                async with visit.http.post("join", json={"code": code}) as reply:
                    answers.append(reply.status)
                    return reply.status

            async def flood(code):
                while True:
                    await attempt(code)

            director = await visit.director()
            early, code = await visit.join(director), director.state["class"]["code"]
            typed = ["WRONG", code[:-1], "", f" {code[:3].lower()}-{code[3:]} "] * 4 + [code] * 130
            assert await asyncio.gather(*map(attempt, typed)) == [403, 403, 403, 200] * 4 + [200] * 130

            flooding = [asyncio.create_task(flood(each)) for each in ["WRONG"] * 8 + [code] * 72]
            await director.until(lambda: len(director.state["class"]["waiting"]) == limits.PUPILS)
            late = await visit.actor(director, "Lisa")
            for each in flooding:
                each.cancel()
            await late.say("I got in")
            await early.ask("choose", room=director.rooms[0]["id"], role="Dave")
            assert (429 in answers, len(director.state["class"]["waiting"]) < limits.PUPILS) == (True, True)


@pytest.mark.process
@in_event_loop
async def test_a_directors_studio_answers_only_the_server_and_ends_with_it(tmp_path):
    (tmp_path / "mine.toml").write_text("[cast.ann]")
    command = python_command("greenroom.web.classroom.studio_process", str(tmp_path / "mine.toml"))
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as studio:
        told = json.loads(studio.stdout.readline())
        async with aiohttp.ClientSession(told["page"].removesuffix("studio")) as http:
            for route in ("GET studio", "GET studio/socket", "GET studio/media", "POST studio/upload", "GET view"):
                for headers in ({}, {TOKEN_HEADER: told["secret"][:-1]}):
                    assert (await http.request(*route.split(), headers=headers)).status == 403
            assert (await http.get("studio", headers={TOKEN_HEADER: told["secret"]})).status == 200
        studio.stdin.close()
        assert studio.wait(PATIENCE) == 0


@in_event_loop
async def test_a_flood_of_lines_is_slowed_and_silences_nobody_else(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa, dave = [await visit.actor(director, role) for role in ("Lisa", "Dave")]
        flood = await asyncio.gather(*(lisa.say(f"spam {n}") for n in range(60)), return_exceptions=True)
        assert any("very fast" in str(outcome) for outcome in flood)
        await dave.say("still here")
        assert len(dave.lines) == 1 + sum(isinstance(outcome, int) for outcome in flood)
        await lisa.ask("help")


@in_event_loop
async def test_a_line_cannot_be_reversed_past_the_alerts_or_cover_the_others(served):
    async with Visit(served) as visit:
        lisa = await visit.actor(await visit.director(), "Lisa")
        ordinary = ["\u05e9\u05c1\u05b8\u05dc\u05d5\u05b9\u05dd", "\U0001f468\u200d\U0001f467 \u2764\ufe0f"]
        for text in ("\u202esyk", "a" + "\u0301" * 200, *ordinary):
            await lisa.say(text)
        assert lisa.texts == ["syk", "a" + "\u0301" * 4, *ordinary]
        with pytest.raises(RefusedError, match="is empty"):
            await lisa.say("\u200b \u200b")


@in_event_loop
async def test_bad_requests_are_explained_and_change_nothing(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        for junk in ("", "[1]", "{", '{"do": {"a": 1}, "id": [1]}', "[" * 100, '{"do": "say", "key": "\\u0000"}'):
            await lisa.socket.send_str(junk)
        for text, reason in (
            ("  ", "is empty"),
            ("a" * 301, "longer than 300"),
            ("\ud800", "surrogate"),
            ("\0", "unprintable"),
        ):
            with pytest.raises(RefusedError, match=reason):
                await lisa.say(text)
        for verb, fields, reason in (
            ("create", {"scenario": "../../etc/passwd", "rooms": 1}, "unknown scenario"),
            ("create", {"scenario": "school_bullying", "rooms": 99}, "rooms"),
            ("edit", {"scenario": "school_bullying", "name": " "}, "is empty"),
            ("delete_scenario", {"scenario": "school_bullying"}, "built in"),
            ("delete_scenario", {"scenario": "../rooms"}, "unknown scenario"),
            ("set", {"set": "moon"}, "unknown set"),
            ("freeze", {"room": director.rooms[0]["id"]}, "waits for Action"),
            ("mute", {"room": 10**30, "role": "Lisa"}, "no such room"),
            ("open", {"class": 10**30}, "no such class"),
            ("debrief", {"room": director.rooms[0]["id"]}, "not been on stage"),
            ("cast", {"role": "Lisa", "cast": "ai"}, "Free their seat"),
        ):
            with pytest.raises(RefusedError, match=reason):
                await director.ask(verb, **fields)
        assert lisa.texts == []
        assert sum(message["type"] == "error" for message in lisa.heard) == 10


@in_event_loop
async def test_no_cell_of_a_spreadsheet_is_a_formula(served):
    typed = ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", "\t=1", "\uff1d1", 'a;=1, "b"\n=2', "<b>plain</b>"]
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        for text in typed:
            await lisa.say(text)
        content = await visit.fetch((await director.ask("export", format="csv"))["url"])
    cells = [row["text"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]
    assert cells == [
        '\'=HYPERLINK("x")',
        "'+1+1",
        "'-2+3",
        "'@SUM(A1)",
        "'=1",
        "'\uff1d1",
        'a;\'=1, "b" =2',
        "<b>plain</b>",
    ]


@in_event_loop
async def test_a_workbook_has_the_words_as_they_were_typed_and_no_formula(served):
    typed = ["ok;-)", '=HYPERLINK("x")', "+1", "007", "1/2", "<r><t>mine</t></r>", "http://example.org", "{=1}"]
    async with Visit(served) as visit:
        director = await visit.director()
        for text in typed:
            await director.say(text, do="direct")
        content = await visit.fetch((await director.ask("export", format="xlsx"))["url"])
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        sheet, texts = (
            ElementTree.fromstring(book.read(f"xl/{part}.xml")) for part in ("worksheets/sheet1", "sharedStrings")
        )
    cells = [cell for cell in sheet.iterfind(".//{*}c") if cell.get("r").startswith("G")]
    assert ["".join(texts[int(cell.findtext("{*}v"))].itertext()) for cell in cells] == ["text", *typed]
    assert ({cell.get("t") for cell in cells}, sheet.find(".//{*}f"), sheet.find(".//{*}hyperlink")) == (
        {"s"},
        None,
        None,
    )
