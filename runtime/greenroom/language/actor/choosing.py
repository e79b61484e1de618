"""Which of a role's lines may be said, and their final words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from greenroom.base.schema import display_name
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.roles import PLACEHOLDER, Repertory, split_emotion_prefix
from greenroom.language.actor.reasons import Part, shows_hurt
from greenroom.language.actor.sides import Sides
from greenroom.language.actor.talk import Plan, Reason, Talk

_CLOSING_NAME = re.compile(r", \{name\}(?=[.,?!])")
_FIRST_STOP = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?=[.?!]+(?: |$))")
_SORRY_LASTS = 12  # lines


@dataclass(frozen=True, slots=True)
class Setting:
    """What the AI actors know of their scene: their parts, the topic, and who bullies whom in the story."""

    parts: Sequence[Part]
    seed: int
    topic: str
    topic_words: Sequence[str]
    bullying: Sequence[tuple[str, str]] = ()
    allies: Sequence[str] = ()  # The victims' friends.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @property
    def is_ensemble(self) -> bool:
        return any(part.role.main_part for part in self.parts)


def fitting(
    lines: Sequence[str], move: Repertory, part: Part, reason: Reason, talk: Talk, sides: Sides, setting: Setting
) -> list[str]:
    """Those that name nobody who is unknown, and whose manner is right for whom they would be said to."""
    values = _values(reason, setting.topic)
    fit = []
    for line in lines:
        emotion, words = split_emotion_prefix(line, setting.vocabulary)
        label = emotion or setting.vocabulary.meaning(move.emotion) or NEUTRAL
        is_complete = all(values[name] for name in PLACEHOLDER.findall(words))
        if is_complete and _suits(words, setting.vocabulary.family(label), part, reason, talk, sides):
            fit.append(line)
    return fit


def hailed_in(words: str, names: Iterable[str]) -> str | None:
    """Whom a line of a role calls on. Its author sets a name off with commas."""
    for name in names:
        if re.search(rf"(?:^|[,.?!)] ){re.escape(display_name(name))}(?:[,.?!]|$)", words):
            return name
    return None


def wording(words: str, plan: Plan, talk: Talk, setting: Setting) -> str:
    values, name = _values(plan.reason, setting.topic), plan.reason.name
    if plan.lines_since:
        if name and "{name}" not in words and display_name(name) not in words:
            words = _FIRST_STOP.sub(", {name}", words, count=1)  # Or it would seem to answer whoever spoke last.
    elif setting.is_ensemble and [(line.speaker, line.to) for line in talk.heard[-1:]] == [(name, plan.actor)]:
        words = _CLOSING_NAME.sub("", words)  # It is plain whom it answers, and a son would not say "Janet".
    return PLACEHOLDER.sub(lambda found: values[found[1]] or "", words)


def _suits(words: str, family: str, part: Part, reason: Reason, talk: Talk, sides: Sides) -> bool:
    hailed = hailed_in(words, talk.last_spoke)
    if reason.name and reason.move != "press" and not hailed and _speaks_of(words, reason.name):
        return False  # It was written to be said about them, and not to them.
    if reason.move in ("protect", "defend", "retort", "calm", "taunt") or not talk.heard:
        return True
    line, hearer = talk.heard[-1], hailed or (None if reason.move == "press" else reason.name)
    if family in ("happiness", "love"):
        return not (
            hearer == line.speaker and line.deed.purpose == "attack" and sides.verdict(line.deed) != "in_return"
        )
    if family != "anger" or hearer is None or "taunt" in part.role.moves or sides.is_aggressor(part.name):
        return True
    if hailed and any(
        each.speaker == hailed and each.deed.purpose == "apologise" for each in talk.heard[-_SORRY_LASTS:]
    ):
        return False
    is_on_their_side = "help" in part.role.moves and hearer == line.speaker and not sides.is_aggressor(hearer)
    is_vulnerable = shows_hurt(line) or line.deed.purpose in ("ask_help", "report", "defend", "comfort", "protest")
    return not (sides.is_hurt(hearer) and "help" in part.role.moves) and not (is_on_their_side and is_vulnerable)


def _speaks_of(words: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(display_name(name))}(?!\w)", words) is not None


def _values(reason: Reason, topic: str) -> dict[str, str | None]:
    name, victim = (each and display_name(each) for each in (reason.name, reason.victim))
    return {"name": name, "victim": victim, "topic": topic}
