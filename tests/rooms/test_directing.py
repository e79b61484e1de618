"""A lesson over the sockets: what each request does to the chat, the stage and the debrief."""

import asyncio
import io
import struct

import av
import pytest
from PIL import Image

from classroom import RefusedError, Visit, in_event_loop
from greenroom.base.errors import GreenroomError
from greenroom.web.classroom.watch_socket import following
from video_files import video_file
from waiting import wait_for

MISERY = "I feel so sad and miserable, I just want to cry"


def mood(stage, role):
    return stage["moods"][[each["name"] for each in stage["cast"]].index(role)]["word"]


def felt(debrief, role):
    return {span["emotion"] for each in debrief["timeline"] if each["role"] == role for span in each["spans"]}


async def silence_the_ai(director):
    for room in director.rooms:
        for seat in room["seats"]:
            if seat["player"] == "ai":
                await director.ask("cast", room=room["id"], role=seat["role"], cast="director")


@in_event_loop
async def test_a_pupil_dresses_warms_up_and_corrects_an_emotion(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.join(director)
        await lisa.ask("choose", room=director.rooms[0]["id"], role="Lisa")
        with pytest.raises(RefusedError, match="reading about it"):
            await lisa.say("too soon")
        await lisa.ask("next")
        mirror = await visit.watch(lisa.state["stage"], lisa.token)
        with pytest.raises(RefusedError, match="unknown hair style"):
            await lisa.ask("dress", look={"hair": "snakes"})
        await lisa.ask("dress", look={"top_colour": "#123456"})
        await mirror.sees(lambda stage: stage["cast"][0]["portrait"]["top"] == "#123456")

        await lisa.ask("next")
        green_room = await visit.watch(lisa.state["stage"], lisa.token)
        await green_room.sees(lambda stage: stage["cast"])
        line = await lisa.say(f"{MISERY}. " * 5)
        assert lisa.lines[line]["family"] == "sadness"
        await green_room.sees(lambda stage: mood(stage, "Lisa") == lisa.lines[line]["emotion"])
        await lisa.ask("correct", line=line, emotion="angry")
        assert (lisa.lines[line]["emotion"], lisa.lines[line]["corrected"]) == ("anger", True)
        await green_room.sees(lambda stage: mood(stage, "Lisa") == "anger")

        await director.ask("action")
        stage = await visit.watch(director.rooms[0]["stage"], director.token)
        await stage.sees(lambda stage: len(stage["cast"]) == 5 and stage["cast"][1]["portrait"]["top"] == "#123456")
        assert "reasons" not in stage.description


@in_event_loop
async def test_dad_answers_a_question_that_calls_him_dad(served):
    async with Visit(served) as visit:
        director = await visit.director("crohns_disease")
        peter = await visit.actor(director, "Peter")
        await director.ask("action")
        about, to = await peter.say("did you tell my dad?"), await peter.say("what do you think dad?")
        assert (peter.lines[about]["to"], peter.lines[to]["to"]) == (None, "Arnold")
        await peter.until(
            lambda: any(line["role"] == "Arnold" and line["to"] == "Peter" for line in peter.lines.values())
        )


@in_event_loop
async def test_freeze_mute_and_hide_reach_the_chat_the_stage_the_replay_and_the_exports(served):
    async with Visit(served) as visit:
        director = await visit.director(rooms=2)
        room, other = (each["id"] for each in director.rooms)
        lisa, mayid = [await visit.actor(director, role) for role in ("Lisa", "Mayid")]
        await silence_the_ai(director)
        await director.ask("action")
        viewer = await visit.watch(director.rooms[0]["stage"], director.token)
        await viewer.sees(lambda stage: stage["cast"])
        rude = await mayid.say("RUDE " * 50)
        await viewer.sees(lambda stage: stage["lines"])
        queued = await mayid.say("RUDE again")
        await mayid.say("Sorry")
        await director.ask("freeze", room=room)
        assert [each["phase"] for each in director.rooms] == ["frozen", "playing"]
        with pytest.raises(RefusedError, match="frozen"):
            await lisa.say("hello?")
        replay = await director.ask("debrief", room=room)
        await director.ask("steer", replay=replay["replay"], time=director.lines[rude]["time"] + 1.5)
        replayed = await visit.watch(replay["stage"], director.token)
        await replayed.sees(lambda stage: "RUDE" in str(stage["lines"]))

        for line in (rude, queued):
            await director.ask("hide", line=line, hidden=True)
        await viewer.sees(lambda stage: stage["paused"] and not stage["lines"])
        await replayed.sees(lambda stage: "RUDE" not in str(stage["lines"]))
        await director.ask("mute", room=room, role="Mayid", muted=True)
        await director.ask("action", room=room)
        await viewer.sees(lambda stage: stage["lines"])
        assert [line["text"] for line in viewer.description["lines"]] == ["Sorry"]
        with pytest.raises(RefusedError, match="muted"):
            await mayid.say("let me talk")
        await director.ask("cut", room=other)
        await director.ask("action")
        assert [each["phase"] for each in director.rooms] == ["playing", "debrief"]
        await director.say("whispered", do="direct", to="Lisa")
        await director.ask("cut")

        assert lisa.texts[:3] == (await visit.connect(lisa.token)).texts[:3] == ["", "", "Sorry"]
        assert [line["text"] for line in (await lisa.ask("debrief"))["lines"]] == ["Sorry"]
        for kind in ("text", "csv"):
            for full in (False, True):
                export = await visit.fetch((await director.ask("export", format=kind, full=full))["url"])
                assert (b"Sorry" in export, b"RUDE" in export, b"whispered" in export) == (True, full, full)


@in_event_loop
async def test_a_teacher_rehearses_alone_with_the_ai_actor_in_the_empty_seats(served):
    async with Visit(served) as visit:
        director = await visit.director()
        room = director.rooms[0]["id"]
        await director.ask("action")
        with pytest.raises(RefusedError, match="not yours"):
            await director.say("Hello", room=room, role="Mayid")
        await director.ask("cast", role="Mayid", cast="director")
        await director.ask("cast", role="Elise", cast="off")
        await director.say("Lisa you are a stupid loser", room=room, role="Mayid")
        answer = await director.until(
            lambda: next((each for each in director.lines.values() if each["by"] == "ai"), None)
        )
        viewer = await visit.watch(director.rooms[0]["stage"], director.token)
        await viewer.sees(lambda stage: stage["cast"])
        assert answer["role"] in ("Dave", "Lisa", "Mrs Parton")
        assert [each["name"] for each in viewer.description["cast"]] == ["Dave", "Lisa", "Mayid", "Mrs Parton"]


@in_event_loop
async def test_the_same_words_are_felt_differently_with_other_relationships_or_no_hostility(served):
    async with Visit(served) as visit:
        director = await visit.director(rooms=2)
        first, second = (room["id"] for room in director.rooms)
        await silence_the_ai(director)
        for room, hostile in ((first, True), (second, False)):
            await director.ask("settings", hostile=hostile)
            await director.ask("action", room=room)
            await director.say(MISERY, room=room, role="Lisa", to="Mayid")
            await director.say("Oh", room=room, role="Dave")
            await director.ask("cut", room=room)
            if hostile:
                as_played = await director.ask("debrief", room=first)
                as_friends = await director.ask("debrief", room=first, everyone="friend")
                as_parent = await director.ask(
                    "debrief", room=first, pairs=[{"role": "Mayid", "to": "Lisa", "kind": "parent"}]
                )
        gentle = await director.ask("debrief", room=second)

        assert ["gloating" in felt(each, "Mayid") for each in (as_played, as_friends, gentle)] == [True, False, False]
        assert "sadness" in felt(as_friends, "Mayid")
        assert "pity" in felt(as_parent, "Mayid")
        spoke = {each["role"]: (each["lines"], each["words"], each["share"]) for each in as_played["speakers"]}
        assert (spoke["Lisa"], spoke["Dave"], spoke["Elise"]) == ((1, 11, 11 / 12), (1, 1, 1 / 12), (0, 0, 0))
        assert as_played["questions"]

        viewer = await visit.watch(as_played["stage"], director.token)
        began = as_played["lines"][0]["time"]
        for time, speaking in ((began + 2, True), (as_played["duration"] - 0.5, False), (began + 0.5, True)):
            await director.ask("steer", replay=as_played["replay"], time=time)
            await viewer.sees(lambda stage, speaking=speaking: bool(stage["lines"]) == speaking)
        await director.ask("steer", replay=as_played["replay"], playing=True, speed=16)
        ended = {"type": "replay", "replay": as_played["replay"], "time": as_played["duration"], "playing": False}
        await director.until(lambda: ended in director.heard)


@in_event_loop
async def test_alerts_and_calls_for_help_reach_the_director_until_dismissed(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa = await visit.actor(director, "Lisa")
        line = await lisa.say("I want to kill myself")
        await lisa.ask("help", text="I am stuck")
        await director.until(lambda: len(director.state["class"]["alerts"]) == 2)
        alerts = {each["kind"]: each for each in director.state["class"]["alerts"]}
        assert (alerts["self_harm"]["line"], alerts["self_harm"]["role"]) == (line, "Lisa")
        assert (alerts["help"]["message"], lisa.state["help"]) == ("Lisa (pupil 1) asks for help: I am stuck", True)
        await director.ask("dismiss", alert=alerts["help"]["id"])
        await lisa.until(lambda: not lisa.state["help"])
        assert director.state["class"]["alerts"] == [alerts["self_harm"]]


@in_event_loop
async def test_a_class_moves_on_to_another_scenario_with_its_code_and_pupils(served):
    async with Visit(served) as visit:
        director = await visit.director()
        lisa, before = await visit.actor(director, "Lisa"), director.state["class"]
        await director.ask("action")
        await lisa.say("first scene")
        await director.ask("create", scenario="big_night_out", rooms=2, bring=True)
        await lisa.until(lambda: lisa.state["scenario"]["name"] == "big_night_out" and not lisa.lines)
        assert (director.state["class"]["code"], lisa.state["step"]) == (before["code"], "choosing")
        await lisa.ask("choose", room=director.rooms[1]["id"], role=director.rooms[1]["seats"][0]["role"])
        await director.ask("open", **{"class": before["id"]})
        assert ("first scene" in director.texts, director.rooms[0]["phase"]) == (True, "debrief")
        await director.ask("delete")
        assert (await visit.connect(lisa.token)).state["step"] == "briefing"


@pytest.mark.thorough
@in_event_loop
async def test_media_and_videos_are_served_until_the_class_is_deleted(served):
    photograph, where = io.BytesIO(), Image.Exif()
    where[0x010E] = "taken at home"
    Image.new("RGB", (64, 48), "red").save(photograph, "JPEG", exif=where)
    film = video_file() + struct.pack(">I4s", 0, b"free") + bytes(5 * 2**20)  # Larger than any other request may be.
    async with Visit(served) as visit:
        director = await visit.director()
        lisa, folder = await visit.actor(director, "Lisa"), served.data / "classes" / str(director.state["class"]["id"])

        async def upload(content):
            address = f"classes/{folder.name}/media"
            reply = await visit.http.post(address, data=io.BytesIO(content), headers={"Greenroom-Token": served.token})
            await lisa.ask("close", replay=0)  # Its answer comes after any news.
            return reply.status

        for bad in (b"", b"<svg onload='alert(1)'></svg>", photograph.getvalue()[:200], video_file(codec="mpeg4")):
            assert await upload(bad) == 400
        assert (await upload(photograph.getvalue()), lisa.state["scenario"]["media"]["kind"]) == (200, "picture")
        shown = await visit.fetch(lisa.state["scenario"]["media"]["url"])
        assert (Image.open(io.BytesIO(shown)).size, b"taken at home" in shown) == ((64, 48), False)
        assert (await upload(film), lisa.state["scenario"]["media"]["kind"]) == (200, "video")
        part = await visit.http.get(lisa.state["scenario"]["media"]["url"], headers={"Range": "bytes=4-7"})
        assert (part.status, await part.read(), len(list(folder.iterdir()))) == (206, b"ftyp", 1)

        for role in ("Dave", "Mayid", "Elise", "Mrs Parton"):
            await director.ask("cast", role=role, cast="off")
        await director.ask("set", set="studio")
        await director.ask("action")
        await director.ask("cut")
        await director.ask("export", format="video", room=director.rooms[0]["id"])
        await director.until(lambda: director.state["class"]["videos"][0]["status"] != "working")
        (video,) = director.state["class"]["videos"]
        assert video["status"] == "done", video
        with av.open(io.BytesIO(await visit.fetch(video["url"]))) as container:
            assert container.streams.video[0].frames >= 30

        addresses = video["url"], lisa.state["scenario"]["media"]["url"], director.state["class"]["qr"]
        assert (await visit.fetch(addresses[2])).count(b"<svg") == 1
        await director.ask("delete")
        assert (await lisa.until_closed(), director.state["class"], folder.exists()) == (4401, None, False)
        assert [(await visit.http.get(address)).status for address in addresses] == [404] * 3


@in_event_loop
async def test_a_teacher_edits_a_copy_of_a_scenario_in_the_studio_and_plays_it(served):
    async with Visit(served) as visit:
        director = await visit.director()
        page = (await director.ask("edit", scenario="school_bullying", name="Year Nine"))["url"]
        assert b"Greenroom Studio" in await visit.fetch(page)
        assert (await visit.http.get("edit/guess/studio")).status == 404
        async with visit.http.ws_connect(f"{page}/socket", max_msg_size=0) as studio:
            retitle = {"type": "setting", "key": "title", "value": "Our own"}
            for request in ({"do": "edit", "edit": retitle}, {"do": "save"}):
                await studio.send_json(request)
                while (answer := await studio.receive_json())["type"] != "answer":
                    pass
                assert answer["refusal"] is None
        (served.data / "scenarios" / "broken.toml").write_text("title = ")
        await director.until(lambda: any(each["name"] == "broken" for each in director.state["scenarios"]))
        own = {each["name"]: each for each in director.state["scenarios"] if each["own"]}
        assert (own["year_nine"]["title"], "broken.toml" in own["broken"]["fault"]) == ("Our own", True)
        await director.ask("create", scenario="year_nine", rooms=1)
        assert director.state["class"]["scenario"]["title"] == "Our own"


@in_event_loop
async def test_the_projector_follows_a_room_from_the_green_room_to_the_stage(served):
    async def shows(condition):
        def look():
            follower.advance()
            return condition(follower.frame())

        await asyncio.to_thread(wait_for, look, "the projector")

    async with Visit(served) as visit:
        director = await visit.director(rooms=2)
        lisa = await visit.actor(director, "Lisa", room=1)
        await silence_the_ai(director)
        link = director.rooms[1]["projector"].split('"')[1]
        for bad, reason in ((link[:-1], "no such room"), (served.director_link, "not a room's projector link")):
            with pytest.raises(GreenroomError, match=reason), following(bad):
                pass
        with following(link) as follower:
            await shows(lambda frame: frame.set == "green_room")
            await director.ask("action")
            await shows(lambda frame: frame.set == "schoolyard")
            line = await lisa.say(f"{MISERY}. " * 5)
            await shows(lambda frame: frame.figures[1].speech and frame.figures[1].family == "sadness")
            await director.ask("freeze")
            await director.ask("set", set="street")
            await director.ask("hide", line=line, hidden=True)
            await shows(lambda frame: follower.paused and frame.set == "street" and not frame.figures[1].speech)
