"""Plays rehearsals in a classroom's room with the AI actor, and prints each of its replies in context, for judging.

A file holds rehearsals, with a blank line between them. Each has a title, a scenario, the parts that the AI actor
plays, and the pupils' lines, each after its time in seconds. Pupils play all the other parts.

    # The photo
    scenario: school_bullying
    ai: Mrs Parton, Dave
    3 Mayid: nobody even likes u lisa
    10 Lisa: miss can i talk to u pls

With `ai: each`, it is played once for every part. The AI actor takes that part, whose written lines are left out.

With --assistant, the assistant director acts, and its steps are printed too. With `ai: each`, each pupil in turn then
falls silent after their first line, and the AI actor plays nobody. Each room is watched for a minute more.
"""

import argparse
import re
import sys
from collections import deque
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.timing import TICK, ticks_in
from greenroom.content.protocol.events import Say
from greenroom.content.scenes.scenarios import Scenario, load_scenario
from greenroom.rooms.assistant import steps
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Pupil, Room, SchoolClass, Staging
from greenroom.rooms.requests import chat_lines
from greenroom.rooms.ticking import _ai_line

LINE = re.compile(r"(\d+(?:\.\d+)?) +([^:]+): (.+)")
SECONDS_AFTER_THE_LAST_LINE = 10
SECONDS_WATCHED_FOR_A_STALL = 60
DISMISSED_AFTER = 15  # seconds. Until the director dismisses an alert of self-harm, the AI actor says nothing.


@dataclass(frozen=True)
class Rehearsal:
    title: str
    scenario: Scenario
    ai: list[str]
    lines: list[tuple[float, str, str]]


def rehearsals_in(path, assisted=False):
    for block in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
        title, *rest = block.splitlines()
        keys = dict(line.split(": ", 1) for line in rest[:2] if ": " in line)
        if not title.startswith("# ") or keys.keys() != {"scenario", "ai"}:
            raise GreenroomError(f"{title}: must open with three lines: '# TITLE', 'scenario: NAME' and 'ai: PARTS'")
        if bad := [line for line in rest[2:] if not LINE.fullmatch(line)]:
            raise GreenroomError(f"{title}: {bad[0]!r} is not 'SECONDS PART: TEXT'")
        lines = sorted((float(found[1]), found[2], found[3]) for found in map(LINE.fullmatch, rest[2:]))
        scenario = load_scenario(keys["scenario"].strip())
        named = [name.strip() for name in keys["ai"].split(",") if name.strip() != "none"]
        for ai in [[name] for name in scenario.cards] if named == ["each"] else [named]:
            for name in {*ai, *(speaker for _, speaker, _ in lines)} - scenario.cards.keys():
                raise unknown("part", name, scenario.cards)
            kept = [line for line in lines if line[1] not in ai]
            if assisted and named == ["each"]:
                first = [line for line in lines if line[1] in ai][:1]
                yield Rehearsal(f"{title[2:]}, with {ai[0]} falling silent", scenario, [], sorted([*kept, *first]))
            else:
                yield Rehearsal(title[2:], scenario, ai, kept)


def play(rehearsal, assisted=False):
    """Gives each stored line with the alerts that it raised. Only the clock and the database are not a real room's."""
    scenario, ids = rehearsal.scenario, count(3)
    cast = {name: "ai" if name in rehearsal.ai else "pupil" for name in scenario.cards}
    room = Room(2, 1, 1, scenario.scene.set, cast, "playing")
    pupils = {name: Pupil(next(ids), 1, 1, "", "ready", room.id, name) for name in cast if cast[name] == "pupil"}
    staging = Staging(next(ids), 1, room.id, 0, room.set, True, {name: {} for name in cast})
    head = SchoolClass(1, "", "", scenario.model_dump(mode="json"), 0, assistant="act" if assisted else "off")
    lesson = Lesson(head, [room, *pupils.values(), staging])
    stage, waiting = lesson.room_stage(room), deque(rehearsal.lines)

    def stored(line):
        line = replace(line, id=next(ids))
        lesson.apply([line])
        alerts = [replace(alert, id=next(ids), at=line.tick) for alert in lesson.take_alerts()]
        lesson.apply(alerts)
        return line, alerts

    def assist():
        lesson.look_for_the_quiet(room)
        lesson.take_alerts()
        match steps.decide(lesson, room.id, lesson.register.pupils, lambda: next(ids)):
            case [step, line]:
                lesson.apply([step])
                yield stored(replace(line, acknowledged=True))[0], [step]

    afterwards = SECONDS_WATCHED_FOR_A_STALL if assisted else SECONDS_AFTER_THE_LAST_LINE
    for tick in range(ticks_in((waiting[-1][0] if waiting else 0) + afterwards)):
        if assisted and tick % ticks_in(1) == 0:
            yield from assist()
        while waiting and ticks_in(waiting[0][0]) <= tick:
            _, speaker, text = waiting.popleft()
            say = Say(type="say", character=speaker, text=text)
            yield stored(chat_lines.spoken(lesson, room, str(next(ids)), "actor", say, pupils[speaker].id))
        stage.live._performance.step(TICK)
        for message in stage.take_ai_lines():
            yield from map(stored, _ai_line(lesson, room.id, str(next(ids)), message))
        if seen := [each for each in lesson.register.alerts.values() if tick - each.at >= ticks_in(DISMISSED_AFTER)]:
            lesson.apply([replace(each, dismissed=True) for each in seen])


def described(reading):
    to = f"to {reading.to} {reading.to_confidence}{' by name' * reading.is_named}"
    about = f" about {reading.about} {reading.about_confidence}" if reading.about else ""
    return (
        f"{reading.affect.emotion}, {reading.affect.act}, {to}, {reading.purpose} {reading.purpose_confidence}{about}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*", default=[Path(__file__).with_name("rehearsals.txt")])
    parser.add_argument("--readings", action="store_true", help="also show how each line was read, and the alerts")
    parser.add_argument("--assistant", action="store_true", help="let the assistant director act, and show its steps")
    options, replies = parser.parse_args(), 0
    for rehearsal in [each for path in options.files for each in rehearsals_in(path, options.assistant)]:
        print(f"\n# {rehearsal.title} ({rehearsal.scenario.name}; the AI actor plays {', '.join(rehearsal.ai)})")
        for line, alerts in play(rehearsal, options.assistant):
            if line.player == "assistant":
                (step,) = alerts
                print(f"{'>>>':6}{line.tick * TICK:4.0f} To {line.addressee or 'all'}: {line.text}    <{step.reason}>")
                continue
            is_reply = line.player == "ai"
            replies += is_reply
            mark, to = (f"[{replies}]", f" (to {line.addressee or 'all'})") if is_reply else ("", "")
            notes = [described(line.reading), *(f"ALERT {each.message}" for each in alerts)]
            note = f"    <{'; '.join(notes)}>" if options.readings and not is_reply else ""
            print(f"{mark:6}{line.tick * TICK:4.0f} {line.role}{to}: {line.text}{note}")
            if any(each.kind == "self_harm" for each in alerts):
                print(f"{'':11}(The director is alerted, and the AI actor is silent for {DISMISSED_AFTER} s.)")
    print(f"\n{replies} replies")


if __name__ == "__main__":
    try:
        main()
    except (GreenroomError, OSError) as error:
        sys.exit(str(error))
