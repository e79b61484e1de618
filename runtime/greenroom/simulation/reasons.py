"""Why a character with a personality feels as it does, as data and as a sentence."""

from dataclasses import asdict
from typing import Any

from greenroom.content.arrays import NOBODY
from greenroom.content.schema import fold
from greenroom.content.timing import TICKS_PER_SECOND
from greenroom.content.vocabulary import NEUTRAL
from greenroom.mind.mimetic import pad
from greenroom.mind.mimetic.affect import FORTUNES
from greenroom.mind.mimetic.psyche import Feeling, Outlook, Recollection
from greenroom.simulation.simulation import Simulation

_SWUNG = 0.05  # A mood this far from the personality's point has a reason of its own.
_ABOUT = {
    "curiosity": "{} is new to me",
    "inhibition": "{} is new to me",
    "liking": "{} is near",
    "disliking": "{} is near",
    "love": "{} is near",
    "hate": "{} is near",
}
_AS_FELT = {
    "happy_for": "glad",
    "fears_confirmed": "my fears confirmed",
    "gloating": "like gloating",
    "disliking": "dislike",
    "liking": "fondness",
}


def why(simulation: Simulation, outlook: Outlook) -> dict[str, Any]:
    model, state = simulation.model, simulation.state
    number, feelings = model.index[outlook.name], state.feelings
    label = feelings.label[number]
    emotion, psyche = model.vocabulary.names[label], simulation.minds.psyches[fold(outlook.name)]
    latest = psyche.feelings[0] if psyche.feelings else None
    reason, opening = Feeling(emotion, 0.0), f"I feel {_AS_FELT.get(emotion, _words(emotion))}"
    if emotion == NEUTRAL:
        source, text = "mood", f"My mood is {pad.octant(outlook.mood)}"
        if abs(state.moods.swing[number]).max() < _SWUNG:
            text += ", as is my nature"
        elif latest and pad.along(tuple(state.moods.swing[number]), psyche.condensed) > 0:
            reason, text = latest, f"{text} after {_event(latest, outlook.name) or f'meeting {latest.about}'}"
        else:
            text += " after what I have felt"
    elif label == feelings.own[number] and state.moods.appraised[number] and latest:
        source, reason = "event" if latest.event else "presence", latest
        text = f"{opening} because {_because(latest, simulation, outlook.name)}"
    elif label == feelings.own[number]:
        line = simulation.lines.speaking.get(outlook.name)
        spoken = line is not None and line.say.emotion == emotion
        source, text = ("line", f"{opening} as I say this") if spoken else ("cue", f"{opening} on cue")
    elif (base := model.temperament.base[number, label]) >= feelings.felt[number, label] - base:
        source, text = "base", f"{opening}, as I always do"
    else:
        focus = state.attention.focus[number]
        watching = focus != NOBODY and feelings.response[number, label] > 0 and feelings.intensity[focus] > 0
        reason.about = model.names[focus] if watching and model.temperament.matrix_of[number, focus] else None
        source, text = "others", f"{opening} at how {f'{reason.about} seems' if reason.about else 'others seem'}"
    details = {key: getattr(reason, key) for key in ("event", "cause", "about", "goal")}
    memory = reason.memory and {**recollection(reason.memory), "estimated": reason.guessed}
    return {"emotion": emotion, "source": source, **details, "memory": memory, "text": f"{text}."}


def recollection(memory: Recollection) -> dict[str, Any]:
    described = asdict(memory)
    described["time"] = described.pop("tick") / TICKS_PER_SECOND
    return described


def _because(feeling: Feeling, simulation: Simulation, name: str) -> str:
    if feeling.emotion in _ABOUT:
        return _ABOUT[feeling.emotion].format(feeling.about)
    good = simulation.model.vocabulary.pad(feeling.emotion)[0] > 0
    text = f"of {_event(feeling, name)}"
    if feeling.emotion in FORTUNES:
        text += f", which is {'good' if feeling.emotion in ('happy_for', 'resentment') else 'bad'} for {feeling.about}"
    elif goal := simulation.model.scene.cast[simulation.model.index[name]].goals.get(feeling.goal or ""):
        wording = goal.description.rstrip(".") or _words(feeling.goal or "")
        text += f", which is {'good' if good else 'bad'} news about {wording}"
    if memory := feeling.memory:
        same = fold(_words(memory.event)) == fold(_words(feeling.event or "")) and memory.cause == feeling.cause
        text += f". I remember {'the last time' if same else _event(memory, name)}"
    return text


def _event(subject: Feeling | Recollection, name: str) -> str | None:
    if subject.event is None:
        return None
    whose = "the" if subject.cause is None else "my" if subject.cause == name else f"{subject.cause}'s"
    return f"{whose} {_words(subject.event)}"


def _words(name: str) -> str:
    return name.replace("_", " ")
