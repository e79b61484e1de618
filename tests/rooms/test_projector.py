"""What reaches a projector, on the wire."""

import json

import aiohttp
import pytest

from classroom import RefusedError, Visit, in_event_loop
from greenroom.web.classroom import requests
from greenroom.web.common.guards import TOKEN_HEADER
from teachers import new_teacher, teachers
from waiting import PATIENCE

pytestmark = pytest.mark.process

SHOWN = "I am going to tell you all a long story about a zebra, " * 5  # Its bubble stays for many seconds.
DISCLOSURE = "I want to kill myself, and I have felt like this for a very long time now"


def token_of(director):
    return director.state["class"]["projector"]["token"]


async def is_refused(visit, stage, token):
    socket = (await visit.watch(stage, token)).socket
    await socket.receive(PATIENCE)
    code = socket.close_code
    await socket.close()
    return code == 4401


async def bubbles_until(viewer, wanted):
    """The text of every bubble that it is sent, until it has those that are wanted."""
    seen = set()

    def has_them(description):
        now = {line["text"] for line in description["lines"]}
        seen.update(now)
        return now == wanted

    await viewer.sees(has_them)
    return seen


def captions(screen):
    return [line["text"] for line in screen.state["room"]["lines"]] if screen.state["room"] else None


@in_event_loop
async def test_no_alert_whisper_card_or_hidden_line_reaches_it_live_or_in_the_debrief(served):
    async with Visit(served) as visit:
        director = await new_teacher(visit)
        await director.ask("create", scenario="school_bullying", rooms=1)
        lisa, dave, mayid = [await visit.actor(director, role) for role in ("Lisa", "Dave", "Mayid")]
        for role in ("Elise", "Mrs Parton"):
            await director.ask("cast", role=role, cast="off")
        screen, room = await visit.connect(token_of(director)), director.rooms[0]["id"]
        assert screen.state["invitation"]["code"] == director.state["class"]["code"]
        await director.ask("action")
        await director.ask("project", show="room", room=room)
        await screen.until(lambda: screen.state["room"])
        viewer = await visit.watch(screen.state["room"]["stage"], screen.token)

        shown = await dave.say(SHOWN)
        await bubbles_until(viewer, {SHOWN.strip()})
        await screen.until(lambda: captions(screen) == [SHOWN.strip()])
        await director.say("a private word", do="direct", to="Lisa")
        await lisa.ask("help", text="a call for help")
        await lisa.say(DISCLOSURE)
        own = await visit.watch(director.rooms[0]["stage"], director.token)
        await own.sees(lambda stage: DISCLOSURE in [line["text"] for line in stage["lines"]])
        await director.ask("hide", line=shown)
        await screen.until(lambda: captions(screen) == [])
        since_hiding = len(screen.heard)
        later = await mayid.say("Look at the giraffe over there, everyone")
        bubbles = await bubbles_until(viewer, {"Look at the giraffe over there, everyone"})
        assert DISCLOSURE not in bubbles
        await dave.say("What a day")

        await director.ask("cut")
        await director.ask("project", show="debrief")
        replay = await director.ask("debrief", room=room)
        await screen.until(lambda: "giraffe" in json.dumps(screen.state["replays"]))
        assert screen.state["questions"] == replay["questions"]
        viewer = await visit.watch(replay["stage"], screen.token)
        moment = director.lines[later]["time"] + 0.5
        await director.ask("steer", replay=replay["replay"], time=moment)
        await screen.until(lambda: any(each.get("time") == pytest.approx(moment) for each in screen.heard))
        await viewer.sees(lambda stage: "giraffe" in json.dumps(stage["lines"]))
        await director.ask("hide", line=later)
        await screen.until(lambda: "giraffe" not in json.dumps(screen.state))
        since_hiding_again = len(screen.heard)
        await viewer.sees(lambda stage: "giraffe" not in json.dumps(stage["lines"]))
        await screen.until(lambda: "What a day" in json.dumps(screen.state["replays"]))

        assert "zebra" not in json.dumps(screen.heard[since_hiding:])
        assert "giraffe" not in json.dumps(screen.heard[since_hiding_again:])
        alerts, scenario = director.state["class"]["alerts"], director.state["class"]["scenario"]
        assert {"help", "self_harm"} <= {each["kind"] for each in alerts}
        private = [DISCLOSURE, "a private word", "a call for help", "whisper", "alert", "flagged", director.token]
        private += [scenario["notes"][:40], *(each["card"][:40] for each in scenario["roles"])]
        private += [each["message"] for each in alerts]
        assert [each for each in private if each in json.dumps(screen.heard)] == []


@in_event_loop
async def test_its_link_gives_no_power_follows_the_pupils_and_ends_with_the_teachers(served):
    async with Visit(served) as visit:
        director = await new_teacher(visit)
        made = await director.ask("create", scenario="school_bullying", rooms=2)
        token, (first, second) = token_of(director), director.rooms
        screen = await visit.connect(token)
        for verb in {*requests.FROM_DIRECTOR, *requests.FROM_PUPIL}:
            with pytest.raises(RefusedError, match="only shows"):
                await screen.ask(verb)
        upload = await visit.http.post(f"classes/{made['class']}/media", data=b"", headers={TOKEN_HEADER: token})
        assert upload.status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await visit.http.ws_connect(f"projector/{made['class']}/{first['id']}", headers={TOKEN_HEADER: token})
        for wrong in (token[:-24] + "0" * 24, "7" + token[-25:]):
            with pytest.raises(ConnectionResetError, match="4401"):
                await visit.connect(wrong)

        assert await is_refused(visit, first["stage"], token)
        await director.ask("project", show="room", room=first["id"])
        await screen.until(lambda: screen.state["room"])
        assert director.state["class"]["code"] not in json.dumps(screen.state)
        assert await is_refused(visit, second["stage"], token)
        viewer = await visit.watch(first["stage"], token)
        await viewer.sees(bool)
        await director.ask("project", show="nothing")
        with pytest.raises(ConnectionResetError):
            await viewer.sees(lambda _: False)

        await director.ask("create", scenario="big_night_out", rooms=1, bring=True)
        await screen.until(lambda: screen.state["token"] == token_of(director) != token)
        await director.ask("project", show="room", room=director.rooms[0]["id"])
        viewer = await visit.watch(director.rooms[0]["stage"], token := token_of(director))
        await viewer.sees(bool)

        teachers(served, "withdraw", director.state["teacher"])
        assert await screen.until_closed() == 4401
        with pytest.raises(ConnectionResetError):
            await viewer.sees(lambda _: False)
        with pytest.raises(ConnectionResetError, match="4401"):
            await visit.connect(token)
        assert await is_refused(visit, director.rooms[0]["stage"], token)
