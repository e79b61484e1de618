"""Two servers on one PostgreSQL, behind nginx with TLS and the manual's configuration."""

import asyncio
import io
import json
import re
import signal
from contextlib import asynccontextmanager

import pytest
from PIL import Image

from classroom import Visit, in_event_loop
from greenroom.web.common.guards import TOKEN_HEADER
from nginx import EXAMPLE
from places import manual_page
from running import greenroom, invoke
from several_servers import ReturningClient, several_servers, start_class
from teachers import token_in

LINES_EACH = 6
SHADERS = re.compile(r'"shaders": "(\w+)"')


@pytest.fixture(scope="module")
def started(postgres_server, tmp_path_factory):
    with several_servers(postgres_server, tmp_path_factory.mktemp("service")) as service:
        yield service


@pytest.fixture
def service(started):
    started.start_missing()
    return started


@asynccontextmanager
async def visiting(service):
    """Each server by its own port, and then the proxy."""
    async with Visit(service.servers[0]) as first, Visit(service.servers[1]) as second, Visit(service.front) as front:
        yield first, second, front


def test_the_manual_gives_the_configuration_that_is_tested():
    assert f"```nginx\n{EXAMPLE.read_text()}```" in manual_page("several-servers.md")


@in_event_loop
async def test_everything_of_a_class_is_reached_through_a_server_that_does_not_hold_it(service):
    picture = io.BytesIO()
    Image.effect_noise((1500, 1500), 99).save(picture, "PNG")  # More than nginx takes unless it is told.
    async with visiting(service) as (holder, other, front):
        held = await start_class(service, holder, front)
        director = await other.connect(held.teacher.token)
        pupil = await other.join(director)
        await held.pupils[0].say("Where has everyone gone?")
        await director.until(lambda: director.texts == ["Where has everyone gone?"])
        async with other.http.post("seat", json={"token": held.pupils[0].token}) as reply:
            assert await reply.json() == {"seat": "Lisa in Room 1"}

        for visit in (front, other):
            upload = f"classes/{held.id}/media", io.BytesIO(picture.getvalue())
            async with visit.http.post(upload[0], data=upload[1], headers={TOKEN_HEADER: director.token}) as reply:
                assert reply.status == 200
        media = (await other.connect(pupil.token)).state["scenario"]["media"]["url"]
        assert await other.fetch(media) == await front.fetch(media) == picture.getvalue()
        async with other.http.get(media, headers={"Range": "bytes=1-3"}) as reply:
            assert (reply.status, await reply.read()) == (206, b"PNG")
        assert b"<svg" in await other.fetch(director.state["class"]["qr"])
        async with other.http.get((await director.ask("export", format="text"))["url"]) as reply:
            assert "everyone gone" in await reply.text()
            assert "role-play.txt" in reply.headers["Content-Disposition"]
        assert (await other.http.get("downloads/none")).status == 404

        stage = director.rooms[0]["stage"]
        viewer = await other.watch(stage, director.token)
        viewer.needs = {"detail": "light"}
        await viewer.sees(lambda seen: SHADERS.search(json.dumps(seen)))
        digest = SHADERS.search(json.dumps(viewer.description))[1]
        assert await other.fetch(f"{stage}assets/{digest}") == await holder.fetch(f"assets/{digest}")
        await viewer.socket.close()
        address, token = re.search(r"(projector/[\d/]+)#token=(\w+)", director.rooms[0]["projector"]).groups()
        async with other.http.ws_connect(address, headers={TOKEN_HEADER: token}, max_msg_size=0) as watching:
            assert await watching.receive_json()
        studio = (await director.ask("edit", name="Ours"))["url"]
        assert b"</html>" in await other.fetch(studio)
        async with other.http.ws_connect(f"{studio.rpartition('/')[0]}/view") as preview:
            await preview.send_json({})
            assert (await preview.receive()).data

        await director.ask("remove", participant=director.state["class"]["waiting"][0]["participant"])
        assert await pupil.until_closed() == 4403
        assert service.holder(held.id) == 0
        assert (await front.http.get("metrics")).status == 404


@in_event_loop
async def test_a_class_that_is_handed_over_goes_to_its_new_teachers_server(service):
    async with visiting(service) as (first, second, front):
        given, kept = await start_class(service, first, front), await start_class(service, second, front)
        await given.pupils[0].say("Before")
        await given.pupils[0].ask("help")
        query = "SELECT teachers.name FROM teachers JOIN classes ON teacher_id = teachers.id WHERE classes.id = %s"
        giver, taker = (service.rows(query, each.id)[0][0] for each in (given, kept))
        where = "--data", service.data, "--database", service.database
        assert (await asyncio.to_thread(greenroom, "teachers", "hand-over", giver, taker, *where)).returncode == 0

        await kept.teacher.until(lambda page: [each["kind"] for each in page.state["other_alerts"]] == ["help"])
        await given.teacher.until(lambda page: page.state["classes"] == [])
        await given.pupils[1].say("After")
        await kept.teacher.ask("open", **{"class": given.id})
        await kept.teacher.until(lambda page: page.texts == ["Before", "After"])
        assert service.holder(given.id) == 1


@in_event_loop
async def test_a_link_that_is_withdrawn_ends_on_every_server(service):
    async with visiting(service) as visits:
        where = "--data", service.data, "--database", service.database
        token = token_in(invoke("teachers", "add", "Leaver", *where))
        pages = [await visit.connect(token) for visit in visits]
        assert invoke("teachers", "withdraw", "Leaver", *where).returncode == 0
        assert [await page.until_closed() for page in pages] == [4401] * 3
        for visit in visits:
            with pytest.raises(ConnectionResetError, match="4401"):
                await visit.connect(token)


@in_event_loop
async def test_a_paused_server_loses_its_classes_and_writes_nothing_when_it_wakes(service):
    async with visiting(service) as (first, second, front):
        paused = await start_class(service, first, front)
        lisa, dave = paused.pupils
        await lisa.say("Before")
        left_behind, its_director = await first.connect(lisa.token), await first.connect(paused.teacher.token)
        relayed = await second.connect(dave.token)
        with service.mid_transaction(0):  # Then its first failure on waking looks like one of the database's.
            service.servers[0].process.send_signal(signal.SIGSTOP)
        try:
            await left_behind.socket.send_json({"do": "say", "id": "stale", "key": "stale", "text": "Stale"})
            await its_director.socket.send_json({"do": "cut", "id": "stale"})
            await asyncio.gather(lisa.say("Meanwhile"), dave.say("Also meanwhile"))
            assert service.holder(paused.id) == 1
            assert await relayed.until_closed() < 4000
        finally:
            service.servers[0].process.send_signal(signal.SIGCONT)
        for client in (left_behind, its_director):
            assert await client.until_closed() < 4000
            assert not [each for each in client.heard if each["type"] == "ok"]

        woken = ReturningClient(first, lisa.token)
        await woken.say("Afterwards")
        assert sorted(service.stored_lines(paused.id)) == sorted([*paused.acknowledged, *woken.acknowledged.items()])
        assert service.rows("SELECT phase FROM rooms WHERE class_id = %s", paused.id) == [("playing",)]
        assert service.holder(paused.id) == 1


@in_event_loop
async def test_a_restart_of_postgresql_loses_no_line_and_no_call_for_help(service, postgres_server):
    async with visiting(service) as (first, second, front):
        classes = [await start_class(service, each, front) for each in (first, second)]
        for each in classes:
            await each.pupils[0].say("Before")
        postgres_server.stop()
        try:
            for each in classes:
                await each.pupils[1].ask("help")
                await each.teacher.until(lambda page: page.state["fault"] and page.state["class"]["alerts"])
            waiting = [asyncio.create_task(each.pupils[0].say("During")) for each in classes]
            # These would take each class from its server, if that had no time to come back.
            rivals = [
                asyncio.create_task(ReturningClient(visit, each.teacher.token).connected())
                for visit, each in zip((second, first), classes, strict=True)
            ]
        finally:
            await asyncio.to_thread(postgres_server.start)
        await asyncio.gather(*waiting, *rivals)
        for number, each in enumerate(classes):
            assert service.stored_lines(each.id) == each.acknowledged
            assert service.rows("SELECT 1 FROM alerts WHERE class_id = %s AND kind = 'help'", each.id) == [(1,)]
            assert service.holder(each.id) == number
            await each.teacher.until(lambda page: not page.state["fault"])


@in_event_loop
async def test_a_server_that_alone_loses_the_database_sends_its_pages_to_the_other(service):
    async with visiting(service) as (first, _, front):
        stranded = await start_class(service, first, front)
        direct = await first.connect(stranded.pupils[0].token)
        with service.cut_off(0):
            assert await direct.until_closed() < 4000
            await stranded.pupils[0].say("We are back")
            assert service.holder(stranded.id) == 1
        await ReturningClient(first, stranded.teacher.token).until(lambda page: page.texts == ["We are back"])


@in_event_loop
async def test_the_assistant_and_the_projector_carry_on_when_their_class_moves(service):
    async with visiting(service) as (first, second, front):
        moving = await start_class(service, first, front, roles=("Mayid", "Lisa"))
        teacher, state = moving.teacher, (await moving.teacher.connected()).state["class"]
        await teacher.ask("assistant", mode="act")
        await teacher.ask("project", show="room", room=state["rooms"][0]["id"])
        screen = ReturningClient(second, state["projector"]["token"])
        await (await second.watch((await screen.connected()).state["room"]["stage"], screen.token)).sees(bool)
        for taunt in ("lisa you are so stupid", "nobody even likes u lisa", "shut up lisa u loser", "lisa ur pathetic"):
            await moving.pupils[0].say(taunt)
        page = await teacher.until(lambda page: page.state["class"]["assistant"]["sent"])
        before = page.state["class"]["assistant"]["sent"]
        with service.cut_off(0):
            await page.until_closed()
            await moving.pupils[1].say("We are back")
            assert service.holder(moving.id) == 1
        await screen.until(lambda page: page.state["room"]["lines"][-1]["text"] == "We are back")
        after = (await teacher.connected()).state["class"]["assistant"]
        assert (after["mode"], after["sent"]) == ("act", before)


@in_event_loop
async def test_two_teachers_lose_no_line_and_see_none_of_the_others_when_a_server_is_killed(service):
    async def chatter(pupil, name):
        for number in range(LINES_EACH):
            await pupil.say(f"{name} says {number}")

    async with visiting(service) as (first, second, front):
        roles = "Lisa", "Dave", "Elise"
        classes = {
            "Oak": await start_class(service, first, front, roles),
            "Elm": await start_class(service, second, front, roles),
        }
        assert [service.holder(each.id) for each in classes.values()] == [0, 1]
        watching, before = await classes["Oak"].teacher.connected(), []

        def kill_mid_lesson(_):
            if len(watching.lines) == LINES_EACH:
                before.extend(classes["Oak"].acknowledged)
                service.servers[0].process.kill()

        watching.on_line = kill_mid_lesson
        await asyncio.gather(
            *(
                chatter(pupil, f"{name} {role}")
                for name, each in classes.items()
                for pupil, role in zip(each.pupils, roles, strict=True)
            )
        )
        assert service.servers[0].process.wait() == -signal.SIGKILL
        assert 0 < len(before) < LINES_EACH * len(roles)

        for (name, own), (other_name, other) in zip(classes.items(), reversed(classes.items()), strict=True):
            assert service.holder(own.id) == 1
            assert len(own.acknowledged) == LINES_EACH * len(roles)
            assert sorted(service.stored_lines(own.id)) == own.acknowledged
            for member in (own.teacher, *own.pupils):
                page = await member.until(lambda page: len(page.lines) >= LINES_EACH * len(roles))
                assert sorted((line["text"], line["id"]) for line in page.lines.values()) == own.acknowledged
                heard = json.dumps(member.heard)
                assert f"{name} Lisa says" in heard
                assert not [each for each in (f"{other_name} ", other.code, str(other.id)) if each in heard]
        assert (await front.join(await classes["Oak"].teacher.connected())).state["step"] == "choosing"
