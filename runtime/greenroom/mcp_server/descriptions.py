"""What a model reads about the tools. The names in it come from the scene, so that a first call can succeed."""

from collections.abc import Iterable

from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.content.animation.clips import built_in_clips
from greenroom.content.animation.props import PROPS
from greenroom.content.animation.touches import TOUCHES
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import load_character
from greenroom.content.appearance.wardrobe import choices, colours
from greenroom.content.psychology.relationships import built_in_kinds
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.places import CAMERA, FLOOR
from greenroom.content.scenes.sets import set_names
from greenroom.simulation.model import Model
from greenroom.stage.live import LiveStage

_LOOK_CHOICES = ("hair", "facial_hair", "glasses", "top", "bottom", "overwear", "hat")


def instructions(viewer: str) -> str:
    return (
        "Greenroom is a stage of animated 3D characters, which runs in real time. You direct it. Call `state` to see "
        "who is there, `cast` anyone else that you need, and have them `speak`, `feel`, `gesture` and `move`. They "
        "look at each other, respond and gesture on their words by themselves. `picture` shows you the stage. "
        f"Tell the user that they can watch it at {viewer}"
    )


def of_tools(model: Model) -> dict[str, str]:
    """By tool, in the order in which they are listed."""
    places = model.scene.named_places()
    seats = [name for name, place in places.items() if place.seats]
    return {
        "state": "Returns who is on stage, with each one's feelings, gaze, position and posture, the places that "
        "they can go to, and the address at which the user can watch.",
        "cast": "Brings a new character on stage, and returns once they have walked on. Any name will do. Without "
        "`like` or `look`, they are a teenager whose appearance is chosen from the name.\n"
        f"`like` is one of these built-in characters:\n{_characters()}\n"
        f"`look` changes any of these:\n{_looks()}",
        "speak": "A character says a line, with a speech bubble, a moving mouth and gestures. It returns when the line "
        "has ended, which takes about a second for every 15 letters, so send a sentence or two at a time. In the "
        "text, tags such as [happy], [very sad], [wave] and *sighs* are acted and not shown.",
        "feel": "A character feels an emotion, and shows it with face and body. Others may respond to it. "
        f"The emotions are: {_listed(model.vocabulary.names)}. Everyday words such as happy, sad and scared work too, "
        f"and {NEUTRAL} ends the present emotion.",
        "gesture": "A character plays a clip of movement. It returns as the clip gets going. "
        f"The clips, by the part of the body that they move, are:\n{_clips(model)}",
        "move": "A character walks somewhere, changes posture, or both, and it returns once they have done so. "
        f"`to` is another character, a place, or [x, z] in metres. The places are: {_listed([*places, CAMERA])}. "
        f"To take a seat, give `posture` as sit and `to` as one of: {_listed([*seats, FLOOR])}.",
        "picture": "Returns a picture of the stage at this moment, with names and any speech bubbles.",
        "send_event": "Sends any other event of Greenroom's protocol. These are the most useful:\n"
        '{"type": "leave", "character": NAME} takes a character off the stage.\n'
        '{"type": "look", "character": NAME, "target": a character, a place or "camera", "seconds": 5}\n'
        f'{{"type": "hold", "character": NAME, "prop": {_listed(PROPS)}, or null to put it down}}\n'
        f'{{"type": "interact", "character": NAME, "with": NAME, "action": one of {_listed(TOUCHES)}}} '
        "returns once it is done.\n"
        f'{{"type": "relate", "character": NAME, "to": NAME, "kind": one of {_listed(built_in_kinds())}}} '
        "sets how the first responds to the feelings of the second.\n"
        f'{{"type": "set", "set": one of {_listed(set_names())}}} cuts to another set, whose places `state` gives.\n'
        '{"type": "cancel", "character": NAME} stops a character from speaking.',
    }


def choices_by_kind(live: LiveStage) -> dict[str, str]:
    """For the errors that name an unknown one."""
    return {
        "emotion": _listed(live.model.vocabulary.names),
        "character or place": _listed([*live.cast(), *live.model.scene.named_places(), CAMERA]),
        "clip": f"these, by part of the body:\n{_clips(live.model)}",
    }


def _characters() -> str:
    names = built_in_names(CHARACTERS)
    return "\n".join(f"{name}: {load_character(CHARACTERS / f'{name}.toml').description}" for name in names)


def _looks() -> str:
    known: dict[str, Iterable[str]] = {"age": builds().ages, "build": builds().builds, "skin": colours().skin}
    known |= {key: choices()[key] for key in _LOOK_CHOICES}
    known |= {"hair_colour": colours().hair, "top_colour and bottom_colour": [*colours().cloth, 'or like "#2f9c95"']}
    return "\n".join(f"{key}: {_listed(names)}" for key, names in known.items())


def _clips(model: Model) -> str:
    by_part: dict[str, list[str]] = {}
    for name, clip in built_in_clips().items():
        by_part.setdefault(clip.part, []).append(name)
    by_part["this scene's own"] = list(model.scene.clips)
    return "\n".join(f"{part}: {_listed(names)}" for part, names in by_part.items() if names)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)
