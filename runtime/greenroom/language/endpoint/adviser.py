"""What a language model is asked, and the check of its reading of a line."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line
from greenroom.base.schema import Name, Schema, Unit, display_name, validate
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import CRUEL, PLACEHOLDER, Role, split_emotion_prefix
from greenroom.language.actor.talk import Heard, Plan
from greenroom.language.endpoint.client import Endpoint
from greenroom.language.endpoint.completions import Completion, Prompt
from greenroom.language.endpoint.phrases import speaks_to_the_model
from greenroom.language.endpoint.screening import Situation, screen
from greenroom.language.words.lexicon import read_data

_CONTEXT_LINES, _CONTEXT_CHARACTERS = 8, 400
_REPLY_TEMPERATURE = 0.4
_PLEASANT, _DISTRESSED = ("happiness", "love"), ("sadness", "fear")


class Reading(Schema):
    """The emotion that a language model finds in a line."""

    emotion: Name
    intensity: Unit = 0.7


@dataclass(slots=True)
class Adviser:
    """A language model that words an AI actor's replies, names the emotions of lines, or does both."""

    endpoint: Endpoint
    replies: bool = True
    detects: bool = False
    _latest_reply: "Future[str | None]" = field(default_factory=Future, init=False)

    def warm_up(self) -> "Future[float | None]":
        """It sends no chat, and does not wait."""
        example = _prompts()["example"]["data"]
        prompt = _reply_prompt("comfort", example) if self.replies else _reading_prompt(example["chat"], Vocabulary())
        return self.endpoint.warm_up(prompt)

    def reply(
        self, plan: Plan, role: Role, topic: str, heard: Sequence[Heard], names: Sequence[str]
    ) -> "Future[str | None]":
        """It cancels the reply before it. A model is never asked to write a cruel line."""
        self._latest_reply.cancel()
        reason, repertory = plan.reason, role.repertory(plan.reason.move)
        emotion, words = split_emotion_prefix(plan.template, Vocabulary())
        if reason.move not in _prompts()["aims"] or (emotion or (repertory and repertory.emotion)) in CRUEL:
            return _nothing()
        people = {"you": plan.actor, "speak_to": reason.name, "victim": reason.victim}
        shown = {key: display_name(name) for key, name in people.items() if name}
        values = {"name": shown.get("speak_to", ""), "victim": shown.get("victim", ""), "topic": topic}
        draft = PLACEHOLDER.sub(lambda found: values.get(found[1], ""), words)
        data = {"role": role.description, "topic": topic, **shown, "chat": _chat(heard), "draft": draft}
        situation = Situation(plan.actor, role, reason, draft, topic, tuple(heard), names)
        self._latest_reply = self.endpoint.ask(_reply_prompt(reason.move, data), partial(screen, situation=situation))
        return self._latest_reply

    def read(self, heard: Sequence[Heard], vocabulary: Vocabulary) -> "Future[Reading | None]":
        if not _may_be_sent(heard[-1]):
            return _nothing()
        read = partial(_reading, heard=tuple(heard[-_CONTEXT_LINES:]), vocabulary=vocabulary)
        return self.endpoint.ask(_reading_prompt(_chat(heard), vocabulary), read)


@cache
def _prompts() -> dict[str, Any]:
    return read_data("endpoint/prompts.toml")


def _reply_prompt(move: str, data: object) -> Prompt:
    instructions, example = _prompts()["reply"].format(aim=_prompts()["aims"][move]), _prompts()["example"]
    return Prompt(instructions, data, _REPLY_TEMPERATURE, [(example["data"], example["answer"])])


def _reading_prompt(chat: object, vocabulary: Vocabulary) -> Prompt:
    return Prompt(_prompts()["reading"].format(labels=", ".join(vocabulary.names)), {"chat": chat})


def _chat(heard: Sequence[Heard]) -> list[dict[str, str]]:
    return [
        {"speaker": display_name(line.speaker), "says": line.text[:_CONTEXT_CHARACTERS]}
        for line in heard[-_CONTEXT_LINES:]
        if _may_be_sent(line)
    ]


def _may_be_sent(line: Heard) -> bool:
    return bool(line.text.strip()) and not speaks_to_the_model(line.text[:_CONTEXT_CHARACTERS])


def _nothing() -> "Future[Any]":
    future: Future[Any] = Future()
    future.set_result(None)
    return future


def _reading(answer: Completion, heard: Sequence[Heard], vocabulary: Vocabulary) -> Reading:
    found = re.search(r"\{[^{}]*\}", answer.text)
    given = parse_json_line(found[0]) if found else None
    if not (isinstance(given, dict) and "emotion" in given):
        raise GreenroomError("its answer names no emotion")
    reading = validate(Reading, {key: given[key] for key in Reading.model_fields if key in given})
    emotion = vocabulary.label(reading.emotion)
    if _takes_the_wrong_side(emotion, vocabulary.family(emotion), heard):
        raise GreenroomError(f"its reading may take the wrong side: {emotion} for {display_name(heard[-1].speaker)}")
    return Reading(emotion=emotion, intensity=reading.intensity)


def _takes_the_wrong_side(emotion: str, family: str, heard: Sequence[Heard]) -> bool:
    """It would make an attacker look kind or hurt, or a distressed person look pleased or cruel after an attack."""
    *earlier, line = heard
    if line.act in ("insult", "threat") and emotion not in CRUEL and family in ("love", *_DISTRESSED):
        return True
    attacked = any(each.speaker != line.speaker and each.act in ("insult", "threat") for each in earlier)
    return attacked and line.family in _DISTRESSED and (family in _PLEASANT or emotion in CRUEL)
