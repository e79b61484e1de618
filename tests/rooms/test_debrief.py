"""The debrief over the sockets: replays with changes, another character's side, and the summary."""

from contextlib import closing

import pytest

from classroom import RefusedError, Visit, in_event_loop
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.debrief.viewpoints import viewpoints
from greenroom.rooms.records import Room, SchoolClass, Staging
from greenroom.rooms.register import Register
from greenroom.rooms.storage.store import Store

THREAT = "Lisa, I will hurt you after school"
PRIVATE = "HIDDEN", "WHISPERED", "kill myself", "HELP ME", "WARMING UP"


async def played(visit, *roles):
    """A finished room in which Mayid threatens Lisa, with every kind of private line. Pupils have those `roles`."""
    director = await visit.director()
    room, pupils = director.rooms[0]["id"], [await visit.actor(director, role) for role in roles]
    for role in {"Dave", "Lisa", "Mayid", "Elise", "Mrs Parton"} - {*roles}:
        await director.ask("cast", room=room, role=role, cast="director")
    await director.say("WARMING UP, Lisa", room=room, role="Dave")
    await director.ask("action")
    await director.ask("hide", line=await director.say("Lisa, this is HIDDEN", room=room, role="Dave"))
    for role, pupil in zip(roles, pupils, strict=True):
        await pupil.say("Lisa, I want to kill myself")
        await director.say("WHISPERED", do="direct", room=room, to=role)
        await pupil.ask("help", text="HELP ME")
    threat = await director.say(THREAT, room=room, role="Mayid")
    await director.ask("cut")
    return director, room, threat, *pupils


@in_event_loop
async def test_a_line_felt_differently_changes_the_replay_and_never_the_record(served):
    async with Visit(served) as visit:
        director, room, threat = await played(visit)
        export = (await director.ask("export", format="csv", full=True))["url"]
        record, first = await visit.fetch(export), await director.ask("debrief", room=room)
        was = director.lines[threat]["emotion"]

        second = await director.ask("debrief", room=room, feelings=[{"line": threat, "emotion": "happy"}])
        found = second["differences"]
        assert (first["differences"], found["lines"]) == (None, [{"line": threat, "was": was, "now": "joy"}])
        changed = {(each["role"], each["was"], each["now"]) for each in found["feelings"]}
        assert ("Mayid", was, "joy") in changed
        assert ("Lisa", "fear") in {each[:2] for each in changed}
        assert await visit.fetch(export) == record
        assert (await director.ask("debrief", room=room))["timeline"] == first["timeline"]

        same = await director.ask("debrief", room=room, feelings=[{"line": threat, "emotion": was}])
        assert [same["differences"][each] for each in ("lines", "feelings", "deeds")] == [[], [], []]

        await director.ask("steer", replay=second["replay"], beside=first["replay"])
        await director.ask("steer", replay=first["replay"], time=1.5)
        moved = {"type": "replay", "replay": second["replay"], "time": 1.5, "playing": False}
        await director.until(lambda: moved in director.heard)

        await director.ask("hide", line=threat)
        revised = await director.until(
            lambda: [
                each for each in director.heard if each["type"] == "revised" and each["replay"] == second["replay"]
            ]
        )
        assert (revised[0]["lines"], revised[0]["differences"]["lines"]) == ([], [])

        for verb, fields, cause in (
            ("debrief", {"room": room, "feelings": [{"line": 1, "emotion": "joy"}]}, "not said on this room's stage"),
            ("debrief", {"room": room, "feelings": [{"line": threat, "emotion": "jyo"}]}, "unknown emotion"),
            ("debrief", {"room": room, "viewpoint": "Nobody"}, "unknown role"),
            ("steer", {"replay": first["replay"], "beside": 1}, "no longer open"),
            ("viewpoint", {"role": "Lisa", "viewpoint": "Lisa"}, "choose another character"),
        ):
            with pytest.raises(RefusedError, match=cause):
                await director.ask(verb, **fields)


@in_event_loop
async def test_a_pupil_sees_the_side_that_the_teacher_chose_and_nothing_private(served):
    async with Visit(served) as visit:
        director, room, threat, elise = await played(visit, "Elise")
        await elise.until(lambda: elise.state["viewpoint"] == "Lisa")
        replay = await elise.ask("debrief", viewpoint="Lisa")
        afraid = {"emotion": "fear", "family": "fear", "still": False}
        assert replay["side"]["aimed"] == [{"line": threat, "aim": "to", "felt": afraid}]
        cards = [each["card"] for each in director.state["class"]["scenario"]["roles"]]
        summary = await director.ask("summary")
        assert summary["rooms"][0]["moment"]["text"] == THREAT
        assert not [each for each in (*PRIVATE, *cards) if each in str([replay, summary])]
        assert replay["relationships"] == []

        viewer = await visit.watch(replay["stage"], elise.token)
        await viewer.sees(lambda stage: stage["cast"])
        assert [each["name"] for each in viewer.description["unseen"]] == ["Lisa"]
        assert "reasons" not in viewer.description

        for chosen in (None, "Dave"):
            await director.ask("viewpoint", room=room, role="Elise", viewpoint=chosen)
            await elise.until(lambda chosen=chosen: elise.state["viewpoint"] == chosen)
            with pytest.raises(RefusedError, match="teacher chooses"):
                await elise.ask("debrief", viewpoint="Lisa")
        with pytest.raises(RefusedError, match="feelings"):
            await elise.ask("debrief", feelings=[{"line": threat, "emotion": "joy"}])

    with closing(Store(served.data / "rooms.sqlite")) as store:
        head = next(each for each in store.contents().classes if each.id == director.state["class"]["id"])
        register = Register(head).after(store.records_of(head.id))
    assert viewpoints(register, register.room(room))["Elise"] == "Dave"


@pytest.mark.parametrize(
    ("scenario", "on_stage", "expected"),
    [
        ("school_bullying", None, {"Mayid": "Lisa", "Elise": "Lisa", "Lisa": "Dave"}),
        ("school_bullying", ["Lisa", "Mayid"], {"Mayid": "Lisa", "Lisa": None}),
        ("school_bullying", ["Elise", "Mayid"], {"Mayid": "Elise", "Elise": "Mayid"}),
        ("big_night_out", None, {"Jenny": "Pip", "Pip": "Jenny"}),
    ],
)
def test_pupils_see_the_side_of_whom_the_story_is_about_and_a_victim_never_the_bullys(scenario, on_stage, expected):
    story, room = load_scenario(scenario), Room(2, 1, 1, "", {})
    staging = Staging(3, 1, 2, 0, "", True, {role: {} for role in on_stage or story.cards})
    register = Register(SchoolClass(1, "", "", story.model_dump(mode="json"), 0)).after([room, staging])
    assert expected.items() <= viewpoints(register, room).items()
