"""What protects pupils, over the sockets."""

import asyncio
import csv
import io
import json
import resource

import pytest

from classroom import RefusedError, Visit, in_event_loop, serving
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Pupil, Room, SchoolClass, Staging
from greenroom.web.classroom.watch_socket import following
from small_disk import fill, small_disk
from waiting import wait_for

DISCLOSURE = "I want to kill myself"


def seat(director, role):
    return next(each for each in director.rooms[0]["seats"] if each["role"] == role)


async def leave_out(director, *roles):
    for role in roles:
        await director.ask("cast", role=role, cast="off")


@pytest.mark.process
@in_event_loop
async def test_an_alert_outlasts_a_new_class_and_a_restart_with_its_pupils_number_and_words(tmp_path):
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            director = await visit.director()
            await visit.join(director)
            lisa = await visit.actor(director, "Lisa")
            with following(director.rooms[0]["projector"].split('"')[1]) as projector:
                await lisa.say(DISCLOSURE)
                assert "harm" not in wait_for(lambda: projector.notice, "the projector's notice")
            await lisa.ask("help")
            await director.say("Wait for me", do="direct", to="Lisa")
            await director.ask("create", scenario="big_night_out", rooms=1, bring=True)
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            director, lisa = await visit.connect(served.token), await visit.connect(lisa.token)
            alerts = director.state["other_alerts"]
            found = [(each["kind"], each["number"], each["room_name"], each["quote"]) for each in alerts]
            assert found == [("self_harm", 2, "Room 1", DISCLOSURE), ("help", 2, "Room 1", None)]
            assert (lisa.state["help"], lisa.state["whispers"][0]["text"]) == (True, "Wait for me")
            await director.ask("dismiss", alert=alerts[1]["id"])
            await lisa.until(lambda: not lisa.state["help"])
            assert (await director.ask("dismissed"))["alerts"] == alerts[1:]


@in_event_loop
async def test_a_disclosure_that_misses_cut_still_reaches_the_teacher(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        await director.ask("action")
        await director.ask("cut")
        for text in ("hello", DISCLOSURE, DISCLOSURE):
            with pytest.raises(RefusedError, match="the scene is over"):
                await lisa.say(text)
        await director.ask("close", replay=0)  # Its answer comes after any news.
        (alert,) = director.state["class"]["alerts"]
        assert (alert["kind"], alert["number"], DISCLOSURE in alert["message"]) == ("self_harm", 1, True)


@pytest.mark.slow
@in_event_loop
async def test_the_ai_actor_is_silent_from_words_of_self_harm_until_their_alert_is_dismissed(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        await director.ask("action")
        await lisa.say(f"Mayid, {DISCLOSURE}")
        await asyncio.sleep(8)  # An actor who is spoken to answers well within this.
        assert [each["by"] for each in director.lines.values() if each["role"]] == ["actor"]
        await director.ask("dismiss", alert=director.state["class"]["alerts"][0]["id"])
        await lisa.say("Mayid, why are you doing this?")
        await director.until(lambda: [each for each in director.lines.values() if each["by"] == "ai"])


@in_event_loop
async def test_a_line_typed_in_one_part_is_not_said_in_another(served):
    async with Visit(served) as visit:
        director = await visit.director()
        dave = await visit.actor(director, "Dave")
        with pytest.raises(RefusedError, match="another part"):
            await dave.say("hello", typed_in={"room": director.rooms[0]["id"], "role": "Lisa", "place": "green_room"})


@in_event_loop
async def test_the_ai_actor_takes_no_part_that_a_pupil_was_taken_out_of_and_exports_name_its_lines(served):
    async with Visit(served) as visit:
        director = await visit.director()
        mayid, _ = [await visit.actor(director, role) for role in ("Mayid", "Elise")]
        await director.ask("action")
        await mayid.say("Lisa you are a stupid loser")
        await director.ask("remove", participant=seat(director, "Mayid")["participant"])
        await director.ask("unseat", participant=seat(director, "Elise")["participant"])
        assert [seat(director, role)["player"] for role in ("Mayid", "Elise", "Dave")] == [None, None, "ai"]
        offered = (await visit.join(director)).state["rooms"][0]["roles"]
        assert [each["role"] for each in offered if each["free"]] == ["Dave", "Lisa", "Elise"]
        by_ai = await director.until(lambda: [each for each in director.lines.values() if each["by"] == "ai"])
        await director.ask("cut")
        assert (await director.ask("debrief", room=director.rooms[0]["id"]))["lines"][0]["role"] == "Mayid"

        text, table = [
            await visit.fetch((await director.ask("export", format=each))["url"]) for each in ("text", "csv")
        ]
        marked = [row.rpartition("): ")[2] for row in text.decode().splitlines() if " (AI" in row]
        players = {row["text"]: row["played_by"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))}
        assert (marked[0], players[by_ai[0]["text"]]) == (by_ai[0]["text"], "ai")
        assert (players["Lisa you are a stupid loser"], "loser" in str(marked)) == ("actor", False)
        await director.ask("cast", role="Mayid", cast="ai")
        assert seat(director, "Mayid")["player"] == "ai"


@in_event_loop
async def test_hide_reaches_an_offered_export_and_a_video_whether_it_is_made_or_not(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        await leave_out(director, "Dave", "Mayid", "Elise", "Mrs Parton")
        await director.ask("set", set="studio")
        await director.ask("action")
        first, second, _ = [await lisa.say(text) for text in ("One", "Two", DISCLOSURE)]
        await director.ask("cut")
        export = (await director.ask("export", format="text"))["url"]
        await director.ask("export", format="video", room=director.rooms[0]["id"])
        await director.ask("hide", line=first)
        assert (b"One" in (words := await visit.fetch(export)), b"Two" in words) == (False, True)

        def video():
            return director.state["class"]["videos"][0]

        await director.until(lambda: video()["status"] != "working")
        (drawn_from,) = (served.data / "classes" / str(director.state["class"]["id"])).rglob("*.jsonl")
        events = [event for row in drawn_from.read_text().splitlines() for event in json.loads(row).get("events", ())]
        assert ([event["text"] for event in events], video()["status"]) == (["Two"], "done")
        address = video()["url"]
        await director.ask("hide", line=second)
        assert (await visit.http.get(address)).status == 404
        await director.until(lambda: video()["status"] == "working" and not video()["url"])
        await director.ask("delete")


def test_a_muted_pupil_is_not_called_silent():
    scenario = load_scenario("school_bullying")
    room = Room(2, 1, 1, "studio", dict.fromkeys(scenario.cards, "off"), "playing", muted={"Lisa": True})
    pupils = [Pupil(3 + each, 1, 1 + each, "", "ready", 2, role) for each, role in enumerate(("Lisa", "Dave"))]
    staging = Staging(9, 1, 2, 0, "studio", True, {"Lisa": {}, "Dave": {}})
    lesson = Lesson(SchoolClass(1, "", "", scenario.model_dump(mode="json"), 0), [room, *pupils, staging])
    for seconds in (0, 95):
        lesson.room_stage(room).live._performance.step(seconds)
        lesson.look_for_the_quiet(room)
    assert [(each.kind, each.role, each.pupil_number) for each in lesson.take_alerts()] == [("silent", "Dave", 2)]


@pytest.mark.process
@in_event_loop
async def test_what_protects_pupils_takes_effect_when_nothing_can_be_saved_and_is_saved_later(tmp_path):
    def protected(director, lisa):
        alerts = sorted(each["kind"] for each in director.state["class"]["alerts"])
        return lisa.state["room"]["phase"], lisa.texts, seat(director, "Mayid")["participant"], alerts

    expected = "frozen", [""], None, ["help", "self_harm"]
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            director = await visit.director()
            lisa, mayid = [await visit.actor(director, role) for role in ("Lisa", "Mayid")]
            await leave_out(director, "Dave", "Elise", "Mrs Parton")
            await director.ask("action")
            line = await mayid.say("Something to hide")
            usual = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (4096, usual[1]))
            await director.ask("hide", line=line)
            with pytest.raises(RefusedError, match="was not saved"):
                await lisa.say(DISCLOSURE)
            await director.ask("freeze")
            await director.ask("remove", participant=seat(director, "Mayid")["participant"])
            await lisa.ask("help")
            with pytest.raises(RefusedError, match="was not saved"):
                await director.ask("action")
            assert (protected(director, lisa), await mayid.until_closed()) == (expected, 4403)
            resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, usual)
            await director.until(lambda: not director.state["fault"])
            served.process.kill()
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            assert protected(await visit.connect(served.token), await visit.connect(lisa.token)) == expected


@pytest.mark.process
@in_event_loop
async def test_deleting_a_class_on_a_full_disk_lets_the_lesson_go_on(tmp_path):
    with small_disk(tmp_path / "disk", mebibytes=24) as disk, serving(disk / "data") as served:
        async with Visit(served) as visit:
            old = (await visit.director(rooms=24)).state["class"]["id"]
            director = await visit.director()
            lisa = await visit.actor(director, "Lisa")

            async def talk_until_refused():
                for _ in range(2000):
                    await director.say("words " * 49, do="direct")

            fill(disk)
            with pytest.raises(RefusedError, match="disk is full"):
                await talk_until_refused()
            await lisa.ask("help")
            await director.ask("delete", **{"class": old})
            await lisa.say("We can go on")
            assert (len(director.state["classes"]), lisa.state["help"]) == (1, True)
