"""A transcript as a script in which its directions happen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from greenroom.base.timing import speaking_seconds
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts import pace
from greenroom.content.transcripts.cues import Remark, Transcript
from greenroom.content.transcripts.directions.beats import DirectedSection, Message, ScriptLine
from greenroom.content.transcripts.directions.director import Director
from greenroom.content.transcripts.directions.names import Names
from greenroom.content.transcripts.directions.passages import Section, sections_of
from greenroom.content.transcripts.directions.room import Room
from greenroom.content.transcripts.directions.schedule import Schedule
from greenroom.content.transcripts.settings import set_for

__all__ = ["DirectedScript", "ScriptLine", "directed_script"]

_BREATH = 0.39


@dataclass(frozen=True, slots=True)
class DirectedScript:
    """All that follows from a transcript's lines and directions."""

    scene: Scene  # Whoever is absent at the start is off stage.
    messages: list[ScriptLine]
    not_understood: list[Remark]

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.scene.cast)


@dataclass(frozen=True, slots=True)
class _Staged:
    section: Section
    set: str
    directed: DirectedSection
    room: Room  # as it ends


def directed_script(transcript: Transcript, scene: Scene, close_gaps: bool = False) -> DirectedScript:
    """Everyone who speaks must be in the scene, on stage or off."""
    names = Names(transcript, scene)
    sections = sections_of(transcript, names, Vocabulary(scene.emotions), close_gaps)
    everything = list(_staged(sections, scene, names, transcript.period))
    staged = [each for each in everything if not each.directed.is_empty] or everything[:1]
    beats = [beat for each in staged for beat in each.directed.beats]
    keeps_times = not close_gaps and pace.kind_of_times(transcript.cues) in ("elapsed", "gaps")
    has_steps = len(staged) > 1 or any(beat.before or beat.during or beat.after for beat in beats)
    schedule = Schedule(
        [line.message["at"] for beat in beats for line in beat.lines] if keeps_times else None, has_steps
    )
    for earlier, each in pairwise([None, *staged]):
        assert each
        if earlier or each.directed.arranging or each.set != scene.set:
            schedule.cut(list(_cut(earlier, each)))
        for beat in each.directed.beats:
            schedule.add(beat)
    lines_said = [each.message for each in schedule.messages if each.message["type"] == "say"]
    take_turns = scene.take_turns or (has_steps and not keeps_times) or _are_in_turns(lines_said)
    opening = _opening_scene(scene, staged[0].directed.opening).model_copy(update={"take_turns": take_turns})
    return DirectedScript(opening, schedule.messages, [it for each in everything for it in each.directed.not_acted])


def _staged(sections: list[Section], scene: Scene, names: Names, period: str) -> Iterator[_Staged]:
    """The scene's own set is that of the first heading. Those who never speak stay until they are sent off."""
    absent, silent = {each.name for each in scene.offstage}, [each.name for each in scene.cast if not each.unseen]
    silent = [name for name in silent if name in names.silent]
    has_begun, has_heading = False, False
    for section in sections:
        if section.headings and (has_begun or has_heading) and (name := _set_of(section, period)) and name != scene.set:
            scene = scene.in_set(name)
        has_heading |= bool(section.headings)
        trial = Director(section, scene, names, None, () if has_begun else absent)
        opening = [*trial.direct({}).opening, *(name for name in silent if name not in trial.presence.seen)]
        director = Director(section, scene, names, opening, ())
        directed = director.direct(trial.presence.unmarked_exits)
        has_begun |= not directed.is_empty
        silent = [name for name in names.silent if name in director.room.present]
        yield _Staged(section, scene.set, directed, director.room)


def _set_of(section: Section, period: str) -> str | None:
    description = " ".join(each.direction.text for each in section.turns[0].before)
    texts = [*(each.text for each in reversed(section.headings)), description]
    return next(filter(None, (set_for(text, period) for text in texts)), None)


def _cut(earlier: _Staged | None, staged: _Staged) -> Iterator[ScriptLine]:
    headings, opening = staged.section.headings, staged.directed.opening
    line = headings[-1].line if headings else staged.directed.arranging[0].line if staged.directed.arranging else 1
    reason = f'"{headings[-1].text}"' if earlier else "a cut, so that everyone is found in their place"
    yield ScriptLine(line, {"type": "set", "set": staged.set}, reason)
    for name in earlier.room.present if earlier else ():
        if name not in opening:
            yield ScriptLine(line, {"type": "leave", "character": name}, "is not in this scene")
        elif earlier and name in earlier.room.holding:
            yield ScriptLine(line, {"type": "hold", "character": name, "prop": None}, "a new scene")
    for name in opening:
        if earlier and name not in earlier.room.present:
            yield ScriptLine(line, {"type": "join", "character": name}, "is there as this scene begins")
    yield from staged.directed.arranging


def _opening_scene(scene: Scene, opening: list[str]) -> Scene:
    everyone = [member.model_copy(update={"returns": True}) for member in scene.everyone()]
    present = {*opening, *(member.name for member in everyone if member.unseen)}
    cast, offstage = ([each for each in everyone if (each.name in present) == is_on] for is_on in (True, False))
    return scene.model_copy(update={"cast": tuple(cast), "offstage": tuple(offstage)})


def _are_in_turns(lines: list[Message]) -> bool:
    """If so, they should stay in turns when a voice takes longer over one. Subtitles keep their own timing."""
    return all(
        "seconds" not in line and line["at"] + speaking_seconds(line["text"]) + _BREATH <= following["at"]
        for line, following in pairwise(lines)
    )
