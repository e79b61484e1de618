"""The command `greenroom list`, which names the built-in content."""

from collections.abc import Callable
from typing import Annotated

import typer

from greenroom.base.errors import unknown
from greenroom.base.paths import CHARACTERS, SCENES, built_in_names
from greenroom.cli import terminal

_Entries = dict[str, str]  # a few words about each name


def _scenes() -> _Entries:
    from greenroom.content.scenes.scene_files import load_scene

    scenes = {name: load_scene(SCENES / f"{name}.toml").scene for name in built_in_names(SCENES)}
    entries = {}
    for name, scene in scenes.items():
        crowd = [f"a crowd of {scene.crowd.count:,}"] if scene.crowd else []
        entries[name] = f"{scene.title} ({', '.join([*(each.name for each in scene.cast), *crowd])})"
    return entries


def _scenarios() -> _Entries:
    from greenroom.content.scenes.scenarios import built_in_scenarios, load_scenario

    return {name: load_scenario(name).summary for name in built_in_scenarios()}


def _characters() -> _Entries:
    from greenroom.content.appearance.looks import load_character

    return {name: load_character(CHARACTERS / f"{name}.toml").description for name in built_in_names(CHARACTERS)}


def _sets() -> _Entries:
    from greenroom.content.scenes.sets import load_set, set_names

    return {name: load_set(name).description for name in set_names()}


def _kinds() -> _Entries:
    from greenroom.content.psychology.relationships import built_in_kinds

    return {
        name: f"{kind.description} (for contagion: intimacy {kind.intimacy:g}, power {kind.power:+g})"
        for name, kind in built_in_kinds().items()
    }


def _roles() -> _Entries:
    from greenroom.content.psychology.vocabulary import Vocabulary
    from greenroom.content.scenes.roles import ROLES, load_role

    return {name: load_role(ROLES / f"{name}.toml", Vocabulary()).description for name in built_in_names(ROLES)}


def _emotions() -> _Entries:
    from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary

    return {NEUTRAL: "ends the present emotion"} | {
        name: f"{emotion.family} family" + (f"; also {', '.join(emotion.aliases)}" if emotion.aliases else "")
        for name, emotion in Vocabulary().emotions.items()
    }


def _clips() -> _Entries:
    from greenroom.content.animation.clips import built_in_clips

    return {name: f"{clip.part}: {clip.description}" for name, clip in built_in_clips().items()}


_TOPICS: dict[str, Callable[[], _Entries]] = {
    "scenes": _scenes,
    "scenarios": _scenarios,
    "characters": _characters,
    "sets": _sets,
    "relationships": _kinds,
    "roles": _roles,
    "emotions": _emotions,
    "clips": _clips,
}


def list_built_in(
    topic: Annotated[str | None, typer.Argument(metavar="[TOPIC]", help=f"One of: {', '.join(_TOPICS)}.")] = None,
) -> None:
    """Show what is built in."""
    if topic is not None and topic.lower() not in _TOPICS:
        raise unknown("topic", topic, _TOPICS)
    for number, heading in enumerate(_TOPICS if topic is None else [topic.lower()]):
        if topic is None:
            terminal.result(("\n" if number else "") + heading.capitalize())
        entries = _TOPICS[heading]()
        width = max(map(len, entries), default=0)
        for name, words in entries.items():
            terminal.paragraph(words, f"{'' if topic else '  '}{name:{width}}  ")
