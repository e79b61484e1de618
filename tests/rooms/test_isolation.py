"""No teacher reaches another's, by any route or message. A new one fails here until it is put in a table below."""

import asyncio
import json
import re
import socket
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from PIL import Image

from classroom import Client, RefusedError, Visit, in_event_loop
from greenroom.base.schema import validate
from greenroom.rooms.school import School
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store
from greenroom.web import classroom
from greenroom.web.classroom import requests
from greenroom.web.classroom.server import ClassroomServer
from greenroom.web.classroom.services import Services
from greenroom.web.common.guards import TOKEN_HEADER
from teachers import new_teacher, teachers
from waiting import PATIENCE

SECRET = "zebra"  # It is in everything that the owner and their pupil write.


async def opens_page(visit, owned, token):
    with suppress(ConnectionResetError):
        return SECRET in json.dumps((await visit.connect(token)).heard)
    return False


async def uploads(visit, owned, token):
    Image.new("RGB", (4, 4)).save(picture := BytesIO(), "PNG")
    address = f"classes/{owned.ids['class']}/media"
    return (await visit.http.post(address, data=picture.getvalue(), headers={TOKEN_HEADER: token})).ok


async def watches(visit, owned, token):
    seen = []
    for stage in owned.stages:
        viewer = await visit.watch(stage, token)
        seen.append((await viewer.socket.receive(PATIENCE)).type == aiohttp.WSMsgType.TEXT)
        await viewer.socket.close()
    assert len(set(seen)) == 1
    return seen[0]


async def follows(visit, owned, token):
    """With the token that this teacher is given for a room of their own."""
    with suppress(aiohttp.WSServerHandshakeError):
        async with visit.http.ws_connect(owned.watch_address, headers={TOKEN_HEADER: owned.watch_tokens[token]}):
            return True
    return False


# Each tells whether a teacher's token gets at what the owner has.
BY_TOKEN = {
    "GET /socket": opens_page,
    "POST /classes/{class}/media": uploads,
    "GET /stages/{stage}/view": watches,
    "GET /projector/{class}/{room}": follows,
}
# Each gives addresses that cannot be guessed. The other teacher must never be told one.
BY_SECRET_ADDRESS = {
    "GET /{folder}/{key}": lambda owned: owned.files,
    "* /edit/{key}/{rest}": lambda owned: [owned.studio, owned.studio.replace("studio", "alerts")],
}
PUBLIC = {
    "GET /": "the same page for everyone",
    "GET /director": "the same page for everyone",
    "GET /projector": "the same page for everyone",
    "GET /static/{name}": "the pages' own files",
    "GET /healthz": "one word",
    "GET /metrics": "totals for the whole server",
    "POST /join": "for pupils, and it needs the class's code",
    "POST /seat": "for pupils, and it needs their token",
    "GET /assets/{digest}": "a mesh, to whoever knows its hash",
    "GET /stages/{stage}/assets/{digest}": "a redirect to the one above",
}

# The fields of each request. OWNED stands for the owner's thing of that name.
OWNED = object()
_WORDS = {"key": "k", "text": "hello"}
_FROM_ANYONE = {"steer": {"replay": OWNED, "playing": True}, "close": {"replay": OWNED}, "debrief": {"room": OWNED}}
FROM_DIRECTOR = _FROM_ANYONE | {
    **{verb: {"room": OWNED} for verb in ("action", "freeze", "cut")},
    **{verb: {"line": OWNED} for verb in ("hide", "approve")},
    **{verb: {"participant": OWNED} for verb in ("unseat", "remove")},
    **{verb: {"scenario": OWNED} for verb in ("edit", "delete_scenario", "share_scenario")},
    **{verb: {"class": OWNED} for verb in ("open", "delete", "add_room")},
    "set": {"room": OWNED, "set": "street"},
    "direct": {"room": OWNED, **_WORDS},
    "whisper": {"participant": OWNED, **_WORDS},
    "cast": {"room": OWNED, "role": "Dave", "cast": "off"},
    "say": {"room": OWNED, "role": "Dave", **_WORDS},
    "mute": {"room": OWNED, "role": "Lisa"},
    "create": {"scenario": OWNED, "rooms": 1},
    "export": {"room": OWNED, "format": "video"},
    "dismiss": {"alert": OWNED},
    "dismissed": {},
    "assistant": {"mode": "act"},
    "suggestion": {"step": 7, "send": True},
    "steps": {},
    "project": {"show": "room", "room": OWNED},
    "summary": {},
    "viewpoint": {"room": OWNED, "role": "Dave", "viewpoint": "Lisa"},
    "settings": {"locked": True, "retention_days": 1},
}
FROM_PUPIL = _FROM_ANYONE | {
    "choose": {"room": OWNED, "role": "Dave"},
    "acknowledge": {"line": OWNED},
    "correct": {"line": OWNED, "emotion": "anger"},
    "say": {**_WORDS, "typed_in": {"room": OWNED, "role": "Lisa", "place": "stage"}},
    "dress": {"look": {}},
    **{verb: {} for verb in ("next", "back", "help")},
}
# The owner is sent each of these while the other teacher listens.
SENT = {"state", "lines", "line", "replay", "revising", "revised", "ok", "error", "beat"}


def test_every_route_is_probed_or_public(tmp_path):
    with (
        closing(Store(tmp_path / "rooms.sqlite")) as store,
        closing(School(store)) as school,
        socket.socket() as unused,
    ):
        app = ClassroomServer(Services(school, DataFolder(tmp_path), "", None), unused)._app
    routes = {f"{each.method} {each.resource.canonical}" for each in app.router.routes() if each.method != "HEAD"}
    assert sorted(routes) == sorted([*BY_TOKEN, *BY_SECRET_ADDRESS, *PUBLIC])


@pytest.mark.parametrize(
    ("tried", "accepted"), [(FROM_DIRECTOR, requests.FROM_DIRECTOR), (FROM_PUPIL, requests.FROM_PUPIL)]
)
def test_every_request_is_tried_in_a_form_that_is_accepted(tried, accepted):
    assert tried.keys() == accepted.keys()
    for verb, fields in tried.items():
        validate(accepted[verb], filled({key: each for key, each in fields.items() if key != "class"}, NOBODYS))


def test_every_message_that_the_server_sends_is_listened_for():
    code = "".join(path.read_text("utf-8") for path in Path(classroom.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"type": "(\w+)"', code)) == SENT


NOBODYS = dict.fromkeys(["class", "room", "line", "participant", "alert", "replay"], 7) | {"scenario": "qqqq"}


def filled(fields, ids):
    return {
        key: ids[key] if each is OWNED else filled(each, ids) if isinstance(each, dict) else each
        for key, each in fields.items()
    }


async def answer(page, verb, fields):
    """Less what only repeats the request."""
    try:
        return {key: each for key, each in (await page.ask(verb, **fields)).items() if key != "id"}
    except RefusedError as refusal:
        return re.sub(r"\d+|'[^']*'(?=;)", "", refusal.args[0], count=1)


async def one_of_everything(visit, owner):
    studio = await owner.ask("edit", scenario="school_bullying", name=SECRET)
    await owner.ask("create", scenario=studio["scenario"], rooms=1, name=SECRET)
    lisa = await visit.actor(owner, "Lisa")
    room = owner.rooms[0]["id"]
    await owner.ask("action")
    line = await lisa.say(f"I like the {SECRET}")
    await owner.say(SECRET, do="direct", to="Lisa")
    for dismissed in (True, False):
        await lisa.ask("help", text=f"{SECRET} {dismissed}")
        alert = await owner.until(
            lambda: next((each for each in owner.state["class"]["alerts"] if each["urgent"]), None)
        )
        await owner.ask("dismiss", alert=alert["id"], dismissed=dismissed)
    await owner.ask("cut")
    await owner.ask("open", **{"class": alert["class"]})
    replay = await owner.ask("debrief", room=room)
    await owner.ask("hide", line=await owner.until(lambda: line))
    await owner.until(lambda: any(each["type"] == "revised" for each in owner.heard))
    await answer(owner, "open", {})
    ids = {"class": alert["class"], "room": room, "line": line, "participant": alert["participant"]}
    ids |= {"alert": alert["id"], "replay": replay["replay"], "scenario": studio["scenario"]}
    owned = SimpleNamespace(ids=ids, studio=studio["url"], stages=[owner.rooms[0]["stage"], replay["stage"]])
    owned.watch_address = f"projector/{ids['class']}/{room}"
    assert await uploads(visit, owned, owner.token)
    await owner.until(
        lambda: owner.state["class"]["scenario"]["media"] and {each["type"] for each in owner.heard} >= SENT
    )
    owned.files = [owner.state["class"]["qr"], (await owner.ask("export", format="text", full=True))["url"]]
    return owned


async def try_every_request(page, table, owned):
    """What the owner has gets the same answer as what nobody has."""
    for verb, fields in table.items():
        forms = [
            fields,
            *([fields | {"class": OWNED}] if table is FROM_DIRECTOR and verb in requests.NAMES_A_CLASS else []),
        ]
        for form in forms:
            got = await answer(page, verb, filled(form, owned.ids))
            if filled(form, owned.ids) != filled(form, NOBODYS):
                assert got == await answer(page, verb, filled(form, NOBODYS)), verb


def watch_token(page):
    return re.search(r"token=(\w+)", page.rooms[0]["projector"])[1]


async def projector(visit, page):
    opened = Client(await visit.http.ws_connect("socket"), page.state["class"]["projector"]["token"])
    await opened.socket.send_json({"do": "hello", "token": opened.token})
    await opened.until(lambda: opened.state)
    return opened


async def listening(opened):
    """A task that ends when the server hangs up. It reads all the while, or the heartbeat would end the socket."""

    async def read():
        with suppress(ConnectionError):
            async for _ in opened:
                pass

    await opened.receive(3 * PATIENCE)
    return asyncio.create_task(read())


@pytest.mark.process
@in_event_loop
async def test_what_a_teacher_has_is_closed_to_others_and_to_their_own_link_once_it_is_withdrawn(served):
    async with Visit(served) as visit:
        owner, other = await new_teacher(visit), await new_teacher(visit)
        await other.ask("create", scenario="school_bullying", rooms=1)
        others_pupil = await visit.actor(other, "Lisa")
        owned = await one_of_everything(visit, owner)
        owned.watch_tokens = {page.token: watch_token(page) for page in (owner, other)}
        addresses = [each for given in BY_SECRET_ADDRESS.values() for each in given(owned)]

        before = json.dumps([owner.state, owner.lines])
        await try_every_request(others_pupil, FROM_PUPIL, owned)
        await try_every_request(other, FROM_DIRECTOR, owned)
        for route, probe in BY_TOKEN.items():
            assert not await probe(visit, owned, other.token), route
        others_projector = await projector(visit, other)
        assert not await watches(visit, owned, others_projector.token)
        await owner.ask("steer", replay=owned.ids["replay"], time=0)  # It is still open, and any change has arrived.
        assert json.dumps([owner.state, owner.lines]) == before
        assert json.loads(await visit.fetch(addresses[-1])) == {"pressing": 1}, "and not the other's call for help"
        heard = other.heard + others_pupil.heard + others_projector.heard
        told = json.dumps([each for each in heard if each["type"] != "error"])
        private = [*owned.ids.values(), *addresses, owner.state["class"]["code"], owner.state["teacher"]]
        assert [each for each in private if str(each) in told] == []

        for route, probe in BY_TOKEN.items():
            assert await probe(visit, owned, owner.token), route
        await owner.ask("dismissed")
        addresses.append(owner.state["class"]["scenario"]["media"]["url"])
        for address in addresses:
            await visit.fetch(address)
        tasks = [await listening((await visit.watch(stage, owner.token)).socket) for stage in owned.stages]
        for address in (f"{owned.studio}/socket", owned.watch_address):
            headers = {TOKEN_HEADER: watch_token(owner)}
            tasks.append(await listening(await visit.http.ws_connect(address, headers=headers, max_msg_size=0)))
        owners_projector = await projector(visit, owner)
        assert not any(each.done() for each in tasks)

        assert "urgent alerts that nobody can read" in teachers(served, "withdraw", owner.state["teacher"]).stderr
        assert [await page.until_closed() for page in (owner, owners_projector)] == [4401, 4401]
        await asyncio.wait_for(asyncio.gather(*tasks), PATIENCE)
        for route, probe in BY_TOKEN.items():
            assert not await probe(visit, owned, owner.token), route
        assert {(await visit.http.get(address)).status for address in addresses} == {404}
        await other.ask("action")
