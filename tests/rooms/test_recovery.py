"""Nothing that was acknowledged is lost, and nothing is doubled."""

import asyncio
import resource
import sqlite3
from contextlib import closing, suppress

import pytest

from classroom import RefusedError, Visit, in_event_loop, serving
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.records import Line
from greenroom.rooms.staging.room_stage import RoomStage
from running import greenroom

ROLES = "Dave", "Lisa", "Mayid", "Elise"
LINES_EACH = 6


@pytest.mark.process
@in_event_loop
async def test_after_kill_9_everyone_returns_to_their_seat_with_every_line_once(tmp_path):
    acknowledged = {}

    async def chatter(pupil, role):
        """As a page does: each line in turn, under the same key until it is answered."""
        for number in range(LINES_EACH):
            if (text := f"{role} says {number}") not in acknowledged:
                acknowledged[text] = await pupil.say(text, key=str(number))

    async def chatter_until_cut_off(pupil, role):
        with suppress(ConnectionError):
            await chatter(pupil, role)

    with serving(tmp_path / "data") as first:
        async with Visit(first) as visit:
            director = await visit.director()
            pupils = [await visit.actor(director, role) for role in ROLES]
            dressing = await visit.join(director)
            await director.ask("cast", role="Mrs Parton", cast="open")
            await dressing.ask("choose", room=director.rooms[0]["id"], role="Mrs Parton")
            await dressing.ask("next")
            await dressing.ask("dress", look={"hair": "afro"})
            await director.ask("mute", room=director.rooms[0]["id"], role="Mrs Parton")
            await director.ask("action")
            await director.say("Speak up", do="direct", to="Lisa")
            await pupils[0].ask("help")
            states = [(await visit.connect(each.token)).state for each in (*pupils, dressing)]
            director.on_line = lambda _: len(director.lines) > 9 and first.process.kill()
            await asyncio.gather(*map(chatter_until_cut_off, pupils, ROLES))
    before = dict(acknowledged)
    assert 0 < len(before) < LINES_EACH * len(ROLES)

    with serving(tmp_path / "data", port=first.port) as second:
        assert second.director_link == first.director_link
        async with Visit(second) as visit:
            back = [await visit.connect(each.token) for each in (*pupils, dressing)]
            assert [each.state for each in back] == states
            assert before.items() <= {line["text"]: line["id"] for line in back[0].lines.values()}.items()
            await asyncio.gather(*map(chatter, back, ROLES))
            text, line = next(iter(before.items()))  # As if its answer had been lost.
            assert await back[ROLES.index(text.split()[0])].say(text, key=text[-1]) == line
            director = await visit.connect(second.token)
            assert sorted(director.texts) == sorted([*acknowledged, "Speak up"])
            times = [line["time"] for line in director.lines.values()]
            assert times == sorted(times)
            assert "Speak up" in back[1].texts
            viewer = await visit.watch(back[0].state["stage"], back[0].token)
            await viewer.sees(lambda stage: stage["cast"])
            await back[0].say("And the scene goes on. " * 10)
            await viewer.sees(lambda stage: "goes on" in str(stage["lines"]))


def test_after_a_restart_the_ai_actor_does_not_begin_its_lines_again():
    def first_line(*before):
        room_stage = RoomStage(load_scenario("school_bullying").played_by_ai(["Mayid"]), 100, before)
        while not (said := room_stage.take_ai_lines()):
            room_stage.live._performance.step(1)
            assert room_stage.live.ticks < 1000
        return Line(1, 1, 1, "key", 0, 50, "stage", "say", "ai", said[0]["text"], role="Mayid")

    opening = first_line()
    assert first_line() == opening != first_line(opening)


@pytest.mark.process
@in_event_loop
async def test_a_disk_that_takes_no_more_is_reported_and_the_line_can_be_sent_again(tmp_path):
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            director = await visit.director()
            lisa = await visit.actor(director, "Lisa")
            usual = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (4096, usual[1]))
            with pytest.raises(RefusedError, match="was not saved") as caught:
                await lisa.say("hello", key="first")
            assert caught.value.args[1], "the page should try again"
            await director.until(lambda: director.state["fault"])
            assert lisa.state["fault"]
            assert lisa.texts == director.texts == []
            assert (await visit.http.get("healthz")).status == 503
            assert "error: The server" in served.log.read_text()

            resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, usual)
            await director.until(lambda: not director.state["fault"])
            await lisa.say("hello", key="first")
            assert lisa.texts == ["hello"]
            assert (await visit.http.get("healthz")).status == 200

        second = greenroom("serve", "--port", 0, "--data", served.data)
        assert (second.returncode, "another `greenroom serve` is using it" in second.stderr) == (2, True)


@pytest.mark.process
@in_event_loop
async def test_old_classes_go_at_start_and_a_new_link_ends_the_old_one(tmp_path):
    with serving(tmp_path / "data") as first:
        assert first.url.startswith("http://127.0.0.1:")
        assert len(first.token) >= 32
        async with Visit(first) as visit:
            old, kept = [(await visit.director()).state["class"]["id"] for _ in range(2)]
            await (await visit.connect(first.token)).ask("settings", retention_days=7)
    assert (first.process.returncode, "greenroom serve --lan" in first.log.read_text()) == (0, True)
    with closing(sqlite3.connect(first.data / "rooms.sqlite")) as database, database:
        database.executemany("UPDATE classes SET created = created - ? * 86400 WHERE id = ?", [(8, old), (6, kept)])

    with serving(tmp_path / "data", "--new-link") as second:
        async with Visit(second) as visit:
            assert [each["id"] for each in (await visit.connect(second.token)).state["classes"]] == [kept]
            with pytest.raises(ConnectionResetError, match="4401"):
                await visit.connect(first.token)
