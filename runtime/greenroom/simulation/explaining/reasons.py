"""Why a character with a personality feels as it does, as data and as a sentence."""

from dataclasses import asdict
from typing import Any

from greenroom.base.arrays import NOBODY
from greenroom.base.schema import fold
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.mind.mimetic import pad
from greenroom.mind.mimetic.affect import FORTUNES
from greenroom.mind.mimetic.psyche import Feeling, Outlook, Recollection
from greenroom.simulation.explaining.causes import cause_of
from greenroom.simulation.simulation import Simulation

_SWUNG = 0.05  # A mood this far from the personality's point has a reason of its own.
_NOVEL, _FAMILIAR = ("curiosity", "inhibition"), ("liking", "disliking", "love", "hate")
_AS_FELT = {
    "happy_for": "glad",
    "fears_confirmed": "my fears confirmed",
    "gloating": "like gloating",
    "disliking": "dislike",
    "liking": "fondness",
    "reproach": "disapproval",
    "gratification": "pleased with myself",
    "inhibition": "wary",
    "hate": "hatred",
    "threatening": "aggressive",
}


def why(simulation: Simulation, outlook: Outlook) -> dict[str, Any]:
    model, state = simulation.model, simulation.state
    number, feelings = model.index[outlook.name], state.feelings
    label = feelings.felt_label[number]
    emotion, psyche = model.vocabulary.names[label], simulation.minds.psyches[fold(outlook.name)]
    latest = psyche.feelings[0] if psyche.feelings else None
    reason, opening = Feeling(emotion, 0.0), f"I feel {_AS_FELT.get(emotion, _words(emotion))}"
    if emotion == NEUTRAL:
        source, text = "mood", f"My mood is {pad.octant(outlook.mood)}"
        if abs(state.moods.swing[number]).max() < _SWUNG:
            text += ", as is my nature"
        elif latest and _explains_mood(psyche.condensed, outlook.mood, tuple(state.moods.swing[number])):
            reason, text = latest, f"{text} after {_event(latest, outlook.name) or f'meeting {_named(latest.about)}'}"
        else:
            text += " after what I have felt"
    elif label == feelings.own[number] and state.moods.appraised[number] and latest:
        source, reason = "event" if latest.event else "presence", latest
        text = f"{opening} because {_because(latest, simulation, outlook.name)}"
    elif label == feelings.own[number]:
        spoken = state.moods.spoken[number]
        source, text = ("line", f"{opening}, as my words show") if spoken else ("cue", f"{opening}, on cue")
    else:
        source, reason.about = _passive_source(simulation, number)
        them = _named(reason.about)
        text = {
            "base": f"{opening}, as I always do",
            "caught": f"{opening}, which I caught from {them or 'those around me'}",
            "response": f"{opening} because of how {f'{them} seems' if them else 'others seem'}",
        }[source]
    details = {key: getattr(reason, key) for key in ("event", "cause", "about", "goal")}
    memory = reason.memory and {**recollection(reason.memory), "estimated": reason.guessed}
    return {"emotion": emotion, "source": source, **details, "memory": memory, "text": f"{text}."}


def recollection(memory: Recollection) -> dict[str, Any]:
    described = asdict(memory)
    described["time"] = described.pop("tick") / TICKS_PER_SECOND
    return described


def _passive_source(simulation: Simulation, number: int) -> tuple[str, str | None]:
    """The largest term of an emotion that is not its own, and who is behind it if that can be told."""
    model, feelings = simulation.model, simulation.state.feelings
    label, levels, temperament = feelings.felt_label[number], feelings.levels, model.temperament
    terms = {"base": temperament.base, "caught": levels.caught, "response": feelings.response}
    source, other = max(terms, key=lambda term: terms[term][number, label]), NOBODY
    if source == "caught" and levels.label[number] == label:
        other = levels.source[number]
    elif source == "response":
        other = cause_of(simulation, number)
    return source, None if other == NOBODY else model.names[other]


def _explains_mood(felt: pad.Point, mood: pad.Point, swing: pad.Point) -> bool:
    return pad.along(swing, felt) > 0 or mood[0] * felt[0] > 0


def _because(feeling: Feeling, simulation: Simulation, name: str) -> str:
    if feeling.emotion in _NOVEL + _FAMILIAR:
        return f"{_named(feeling.about)} is {'new to me' if feeling.emotion in _NOVEL else 'near'}"
    vocabulary = simulation.model.vocabulary
    good = vocabulary.pad(feeling.emotion)[0] > 0
    text = f"of {_event(feeling, name)}"
    if feeling.emotion in FORTUNES:
        fortune = "good" if feeling.emotion in ("happy_for", "resentment") else "bad"
        text += f", which is {fortune} for {_named(feeling.about)}"
    elif goal := simulation.model.scene.cast[simulation.model.index[name]].goals.get(feeling.goal or ""):
        wording = goal.description.rstrip(".") or _words(feeling.goal or "")
        text += f", which is {'good' if good else 'bad'} news about {wording}"
    if (memory := feeling.memory) and (feeling.guessed or good == (vocabulary.pad(memory.emotion)[0] > 0)):
        same = fold(_words(memory.event)) == fold(_words(feeling.event or "")) and memory.cause == feeling.cause
        text += f". I remember {'the last time' if same else _event(memory, name)}"
    return text


def _event(subject: Feeling | Recollection, name: str) -> str | None:
    if subject.event is None:
        return None
    whose = "the" if subject.cause is None else "my" if subject.cause == name else f"{_named(subject.cause)}'s"
    whose = "your" if whose == "You's" else whose  # The usual name for the user.
    return f"{whose} {_words(subject.event)}"


def _named(name: str | None) -> str:
    return _words(name).title() if name and name.islower() else name or ""


def _words(name: str) -> str:
    return name.replace("_", " ")
