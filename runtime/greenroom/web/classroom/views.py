"""What a pupil and the director are each told. Everything that a pupil may know is chosen here."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.schema import display_name
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.role_cards import MEDIA_TYPES
from greenroom.rooms.debrief.viewpoints import viewpoints
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Alert, Line, Pupil, Room, SchoolClass
from greenroom.rooms.register import Register
from greenroom.rooms.staging import scenes
from greenroom.web.classroom import messages
from greenroom.web.classroom.assistant_views import assistant_view
from greenroom.web.classroom.files import Offer
from greenroom.web.classroom.projector_links import projector_token
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.stages import pupil_stage, room_stage
from greenroom.web.classroom.watch_socket import watch_link
from greenroom.web.studio.choices import choices

View = Mapping[str, object]  # the fields of any message

fixed_choices = cache(choices)
_watch_command = cache(partial(command_line, "watch"))  # Finding the program searches the disk.


def may_read(pupil: Pupil, line: Line) -> bool:
    if line.kind == "whisper":
        return line.pupil_id == pupil.id and line.room_id == pupil.room_id
    return line.room_id == pupil.room_id and (pupil.step == "ready" or line.kind == "direction")


def line_view(register: Register, line: Line, reader: int | None) -> messages.Line:
    """`reader` is a pupil's id, or None for the director."""
    view: messages.Line = {
        "id": line.id,
        "room": line.room_id,
        "kind": line.kind,
        "place": line.place,
        "role": line.role,
        "name": line.speaker,
        "to": line.addressee,
        "text": line.text,
        "emotion": line.emotion,
        "family": register.vocabulary.family(line.emotion),
        "intensity": round(line.intensity, 2),
        "corrected": line.corrected,
        "hidden": line.hidden,
        "time": line.tick / TICKS_PER_SECOND,
    }
    if line.player == "assistant":
        view["assistant"] = True
    if reader is None:
        flagged = line.id in register.flagged
        return view | {
            "by": line.player,
            "flagged": flagged,
            "approved": line.approved,
            "acknowledged": line.acknowledged,
        }
    if line.kind == "say" and line.pupil_id == reader:
        view |= {"mine": True, "key": line.key.partition(":")[2]}
    return view | {"text": "", "to": None, "emotion": "neutral", "family": "neutral"} if line.hidden else view


def pupil_state(services: Services, lesson: Lesson, pupil: Pupil) -> messages.PupilState:
    register = lesson.register
    room = register.room(pupil.room_id) if pupil.role else None
    member = next((each for each in register.scenario.scene.cast if each.name == pupil.role), None)
    stage = pupil_stage(lesson, pupil)
    return {
        "you": "actor",
        "number": pupil.number,
        "step": cast(messages.Step, pupil.step),
        "fault": services.school.fault,
        "scenario": _scenario(services, register, [pupil.role or ""]),
        "rooms": [] if room else [_vacancies(register, each) for each in register.rooms.values()],
        "room": {**_room(room), "set": room.set, "cast": _cast(register, room)} if room else None,
        "role": pupil.role,
        "name": display_name(member.name) if member else None,
        "card": register.scenario.cards[member.name].brief if member else None,
        "look": _look(scenes.dressed(member.look, pupil.look)) if member else None,
        "muted": bool(room and room.muted.get(pupil.role or "")),
        "help": any((each.kind, each.pupil_id) == ("help", pupil.id) for each in services.school.alerts.open.values()),
        "whispers": [_whisper(line) for line in register.unread_whispers(pupil.id)],
        "stage": stage and f"stages/{stage}/",
        "viewpoint": viewpoints(register, room)[pupil.role or ""] if room and room.phase == "debrief" else None,
        "emotions": _emotions(register),
        "wardrobe": {} if member and isinstance(member.look, ImportedLook) else fixed_choices()["wardrobe"],
        "palettes": fixed_choices()["palettes"],
    }


def _whisper(line: Line) -> messages.Whisper:
    view: messages.Whisper = {"id": line.id, "text": line.text}
    return view | {"assistant": True} if line.player == "assistant" else view


def seat_on_offer(register: Register, pupil: Pupil) -> str | None:
    """Not after Cut, when whoever comes to the computer may be from the next class."""
    rooms = [register.room(pupil.room_id)] if pupil.role else list(register.rooms.values())
    if pupil.step == "removed" or all(room.phase == "debrief" for room in rooms):
        return None
    return f"{display_name(pupil.role)} in {rooms[0].name}" if pupil.role else f"Pupil {pupil.number}"


def director_state(services: Services, teacher_id: int, lesson: Lesson | None) -> messages.DirectorState:
    theirs = services.school.classes_of(teacher_id)
    kinds = lesson.register.scenario.scene.kinds if lesson else {}
    return {
        "you": "director",
        "teacher": services.school.teachers[teacher_id].name if len(services.school.teachers) > 1 else None,
        "fault": services.school.fault,
        "address": services.address,
        "network": services.network_advice,
        "retention_days": services.school.teachers[teacher_id].retention_days,
        "sets": fixed_choices()["sets"],
        "palettes": fixed_choices()["palettes"],
        "kinds": {name: kind.description for name, kind in kinds.items()},
        "emotions": _emotions(lesson.register) if lesson else [],
        "scenarios": services.scenarios.offered_to(teacher_id),
        "classes": [
            {"id": head.id, "name": head.name, "title": head.scenario["title"], "created": head.created}
            for head in reversed(theirs.values())
        ],
        "class": _class(services, lesson) if lesson else None,
        "other_alerts": [
            _alert(services, each)
            for each in services.school.alerts.open.values()
            if each.class_id in theirs
            and each.concerns_safety
            and not (lesson and each.class_id == lesson.register.head.id)
        ],
    }


def dismissed_alerts(services: Services, teacher_id: int, lesson: Lesson | None) -> list[messages.Alert]:
    """All of the open class's, and the latest of their other classes' that concern safety, newest first."""
    class_id = lesson.register.head.id if lesson else None
    newest = sorted(services.school.alerts.dismissed.values(), key=lambda each: -each.id)
    own = [each for each in newest if each.class_id == class_id]
    their_others = services.school.classes_of(teacher_id).keys() - {class_id}
    others = [each for each in newest if each.class_id in their_others and each.concerns_safety]
    return [_alert(services, each) for each in (*own, *others[: limits.OPEN_ALERTS])]


def _alert(services: Services, alert: Alert) -> messages.Alert:
    index = services.school.alerts
    line, room = index.lines.get(alert.line_id), index.rooms.get(alert.room_id)
    return {
        "id": alert.id,
        "class": alert.class_id,
        "room": alert.room_id,
        "room_name": room.name if room else None,
        "role": alert.role,
        "participant": alert.pupil_id,
        "number": alert.pupil_number,
        "at": alert.at,
        "kind": alert.kind,
        "message": alert.message,
        "urgent": alert.urgent,
        "pressing": alert.is_pressing,
        "line": alert.line_id,
        "quote": line.text if line else None,
        "hidden": bool(line and line.hidden),
    }


def join_link(services: Services, head: SchoolClass) -> str:
    return f"{services.address}#code={head.code}"


def _class(services: Services, lesson: Lesson) -> messages.Class:
    register = lesson.register
    head, online = register.head, services.online()
    link = join_link(services, head)
    return {
        "id": head.id,
        "name": head.name,
        "code": head.code,
        "link": link,
        "qr": services.files.offer_qr_code(head.id, link),
        "locked": head.locked,
        "hostile": head.hostile,
        "touch": head.touch,
        "scenario": _scenario(services, register, list(register.scenario.cards)) | {"notes": register.scenario.notes},
        "waiting": [
            {"participant": pupil.id, "number": pupil.number, "online": pupil.id in online}
            for pupil in register.pupils.values()
            if pupil.step == "choosing"
        ],
        "rooms": [
            {
                **_room(room),
                "set": room.set,
                "stage": f"stages/{room_stage(room)}/",
                "projector": f'{_watch_command()} "{watch_link(services.address, services.school, room)}"',
                "seats": _seats(register, room, online),
            }
            for room in register.rooms.values()
        ],
        "alerts": [_alert(services, each) for each in register.alerts.values()],
        "assistant": assistant_view(lesson, online),
        "projector": {
            "token": projector_token(services.school.teacher_of(head.id), head.id),
            "show": head.projected,
            "room": head.projected_room,
        },
        "videos": [
            {"id": each.id, "room": each.room.id, "status": each.status, "url": each.url, "message": each.message}
            for each in services.videos.of_class(head.id)
        ],
    }


def _seats(register: Register, room: Room, online: Counter[int | None]) -> list[messages.Seat]:
    spoken = Counter(line.role for line in register.lines[room.id].values() if line.place == "stage")
    sides = viewpoints(register, room)
    return [
        {
            **_named(role),
            "cast": room.cast[role],
            "player": register.player(room, role),
            "muted": room.muted.get(role, False),
            "participant": pupil.id if pupil else None,
            "number": pupil.number if pupil else None,
            "step": pupil.step if pupil else None,
            "online": pupil is not None and pupil.id in online,
            "lines": spoken[role],
            "viewpoint": sides[role],
        }
        for role, pupil in ((role, register.seated(room, role)) for role in register.scenario.cards)
    ]


def _scenario(services: Services, register: Register, cards: list[str]) -> messages.Scenario:
    scenario = register.scenario
    return {
        "name": scenario.name,
        "title": scenario.title,
        "summary": scenario.summary,
        "audience": scenario.audience,
        "questions": scenario.questions,
        "text": scenario.story,
        "media": _media(services, register),
        "roles": [
            {
                **_named(role),
                "description": card.description,
                "bit_part": card.bit_part,
                "card": card.brief if role in cards else None,
                "look": _look(member.look),
            }
            for (role, card), member in zip(scenario.cards.items(), scenario.scene.cast, strict=True)
        ],
    }


def _media(services: Services, register: Register) -> messages.Media | None:
    head = register.head
    if not (head.media or register.scenario.media):
        return None
    path = services.folder.of_class(head.id) / head.media if head.media else Path(register.scenario.media or "")
    media_type = MEDIA_TYPES[path.suffix.lower()]
    url = services.files.offer("media", str(path), Offer(head.id, path, media_type))
    return {"url": url, "kind": "video" if media_type.startswith("video") else "picture"}


def _cast(register: Register, room: Room) -> list[messages.Dressed]:
    looks = {member.name: member.look for member in register.scenario.scene.cast}
    return [
        {**_named(role), "look": _look(scenes.dressed(looks[role], changed))}
        for role, changed in register.looks(room).items()
    ]


def _emotions(register: Register) -> list[messages.EmotionChoice]:
    return [{"emotion": each, "family": register.vocabulary.family(each)} for each in register.vocabulary.names]


def _vacancies(register: Register, room: Room) -> messages.RoomToChoose:
    is_open = room.phase != "debrief"
    return {
        **_room(room),
        "roles": [
            {**_named(role), "free": is_open and register.is_free(room, role)} for role in register.scenario.cards
        ],
    }


def _room(room: Room) -> messages.RoomHead:
    return {"id": room.id, "name": room.name, "phase": cast(messages.Phase, room.phase)}


def _look(look: Look) -> dict[str, Any]:
    return look.model_dump(mode="json", exclude={"avatar"})  # That holds a path on the server.


def _named(role: str) -> messages.Named:
    return {"role": role, "name": display_name(role)}
