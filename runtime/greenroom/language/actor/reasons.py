"""When a line, or the run of the conversation, calls for an actor to speak."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from greenroom.content.scenes.roles import Move, Role
from greenroom.language.actor.cues import cues_in
from greenroom.language.actor.sides import Sides
from greenroom.language.actor.talk import Heard, Reason, Talk
from greenroom.language.words.normalising import normalise
from greenroom.language.words.stems import stems

_ROW_WITHIN, _ROW_LINES = 5, 3
_SILENT_FOR_LINES = 6
_IGNORED_FOR_LINES = 2
_OFF_TOPIC_LINES = 6
_UPSET_LASTS = 3  # lines
_JUST_NOW, _TALKING_FOR = 3, 8  # lines
_QUESTION_WORDS = frozenset({"what", "how", "why", "when", "where", "who"})
_LIKELY, _SURE = 0.5, 0.7
_ASKING = "ask_help", "report"
_UPSET = "attack", "protest", "defend", "distress", "apologise", *_ASKING
_MEANT_FOR_ONE = "attack", "banter", "comfort", "protest", "defend"
_HURT = "sadness", "fear"


@dataclass(frozen=True, slots=True)
class Part:
    """One AI actor: its character's name, its role, and who are people, friends and foes to it."""

    name: str
    role: Role
    humans: Sequence[str]
    friends: frozenset[str]  # whose sadness saddens it
    foes: frozenset[str]  # whose sadness pleases it

    def defends(self, victim: str | None) -> bool:
        if self.role.defends == "anyone":
            return True
        return victim in self.friends if self.friends else victim not in self.foes


def who_must_answer(parts: Sequence[Part], line: Heard, sides: Sides) -> Part | None:
    """The actor to whom a person has turned. A call for help that names nobody goes to one who defends anyone."""
    if line.by_actor:
        return None
    is_asking = line.deed.purpose in _ASKING
    helpers = [part for part in parts if "help" in part.role.moves]
    if called := line.deed.called:
        return next((part for part in (parts if is_asking else helpers) if part.name == called), None)
    in_charge = [part for part in helpers if part.role.defends == "anyone"]
    if not is_asking:
        is_question, is_hurt = line.act == "question", sides.is_hurt(line.speaker)
        is_open = is_question and is_hurt and line.likely_to is None and line.deed.purpose in ("none", "distress")
        asked = (part for part in in_charge if is_open or part.name == (line.likely_to if is_question else line.to))
        return next(asked, None) if is_question or shows_hurt(line) or (is_hurt and line.family in _HURT) else None
    is_doubtful = line.deed.confidence < _LIKELY or not sides.is_blameless(line.speaker)
    if line.deed.purpose == "report" and is_doubtful:
        return next((part for part in helpers if part.name == line.to), None)
    bit_parts = (part for part in parts if not part.role.main_part and line.to is None)
    hearer = next((part for part in parts if part.name == line.to), None)
    return hearer if hearer in helpers else next(iter(in_charge), None) or hearer or next(bit_parts, None)


def owed_reasons(part: Part, talk: Talk, sides: Sides) -> Iterator[Reason]:
    """From the most fitting to a last resort. `sides` is as things stood before the latest line."""
    line = talk.heard[-1]
    speaker, purpose = line.speaker, line.deed.purpose
    if purpose not in _ASKING:
        yield from reasons_in_line(part, talk, sides)
        is_grateful = line.family == "love" and sides.is_blameless(speaker)
        moves: list[Move] = ["thank", "reply"] if is_grateful else ["reply", "help"]
        if line.act == "question":
            moves.insert(0, "answer")
        elif sides.is_hurt(speaker) and line.family in _HURT:
            moves.insert(0, "help")
    else:
        # A bully who tells on their victim is heard, but is not praised for it, and is promised nothing.
        is_trusted = sides.is_blameless(speaker)
        if is_trusted or purpose == "ask_help":
            yield from _cues(part, talk)
        moves = ["help"] if purpose == "ask_help" else ["report", "help"] if is_trusted else ["reply", "help"]
        if line.act == "question" and (_asks_for_facts(line) or _has_answered(part, talk, speaker, _TALKING_FOR)):
            moves.insert(0, "answer")  # "Talk to me" is for someone who has not begun to.
        if "help" not in part.role.moves:
            moves += ["reassure"] * (is_trusted and not part.role.main_part)
            moves += ["answer", "reply"] if line.act == "question" else ["reply", "answer"]
    yield from (Reason(move, speaker) for move in moves)


def reasons_in_line(part: Part, talk: Talk, sides: Sides) -> Iterator[Reason]:
    """What the latest line itself calls for, from the most urgent."""
    line = talk.heard[-1]
    speaker, deed, verdict = line.speaker, line.deed, sides.verdict(line.deed)
    is_to_me = line.to == part.name
    if verdict == "attack":
        yield from _against_attack(part, talk, sides)
        return
    yield from _cues(part, talk)
    if verdict == "in_return" and is_to_me and line.act in ("insult", "threat") and sides.is_aggressor(part.name):
        yield Reason("retort", speaker, part.name)
    # After a victim's line, even a call for calm would blame them.
    has_a_side = sides.is_hurt(speaker) or (verdict == "in_return" and (sides.most_hurt or deed.confidence >= _LIKELY))
    is_sharp = verdict == "doubtful" and deed.is_harsh
    if line.hostile and not has_a_side and not is_to_me and (is_sharp or _is_row(talk.heard)):
        yield Reason("calm", confidence=deed.confidence if verdict == "doubtful" else line.confidence)
    if speaker not in part.foes:
        yield from _sympathy(part, talk, sides)
    if deed.purpose == "apologise" and not sides.is_hurt(speaker):
        was_owed = sides.is_hurt(deed.target) and not sides.is_blameless(speaker)
        if is_to_me or (was_owed and "report" in part.role.moves):
            yield Reason("accept", speaker, confidence=deed.confidence)
    elif is_to_me and line.act == "question":
        yield Reason("answer", speaker)


def reasons_in_talk(part: Part, talk: Talk, sides: Sides, topic_words: Sequence[str]) -> Iterator[Reason]:
    """What the run of the conversation calls for. It all waits while anyone is upset."""
    if is_upset(talk.heard[-_UPSET_LASTS:]):
        return
    if (ignored := _ignored(talk.heard, part.humans)) and sides.is_blameless(ignored):
        yield Reason("notice", ignored)
    quietest = quietest_of(part, talk)
    if quietest and _may_be_invited(quietest, part, talk, sides):
        yield Reason("include", quietest)
    if _has_drifted(talk.heard, topic_words):
        yield Reason("steer")


def is_upset(lines: Sequence[Heard]) -> bool:
    return any(line.deed.purpose in _UPSET or line.hostile for line in lines)


def shows_hurt(line: Heard) -> bool:
    return line.deed.purpose == "distress" or (line.deed.purpose == "protest" and line.family in _HURT)


def quietest_of(part: Part, talk: Talk) -> str | None:
    return min(part.humans, key=talk.last_spoke.__getitem__, default=None)


def _against_attack(part: Part, talk: Talk, sides: Sides) -> Iterator[Reason]:
    line = talk.heard[-1]
    victim = sides.victim_of(line.deed)
    likeliest = victim or sides.most_hurt or line.deed.target
    if likeliest == part.name:
        yield from _cues(part, talk)
        if victim or line.deed.target in (part.name, None):
            yield Reason("retort", line.speaker, part.name)
        return
    if part.defends(likeliest):
        if line.act == "threat":
            yield Reason("protect", line.speaker, victim)
        yield Reason("defend", line.speaker, victim)
    yield Reason("calm", line.speaker)


def _cues(part: Part, talk: Talk) -> Iterator[Reason]:
    """Actors pick up only what opens an exchange with them, or they would seize on each other's small talk."""
    line = talk.heard[-1]
    is_to_me = line.to == part.name
    if line.by_actor:
        is_for_me = is_to_me and talk.exchange == 1
    else:
        is_overheard = part.role.main_part and not (line.to or is_upset([line]) or line.act == "question")
        is_open = (line.likely_to in (None, part.name) or is_overheard) and line.deed.purpose not in _MEANT_FOR_ONE
        is_for_me = is_to_me or is_open or (line.deed.target == part.name and line.deed.purpose == "attack")
    for cue in cues_in(line.text, part.role.cues, part.name in (line.to, line.likely_to)) if is_for_me else ():
        yield Reason("pick_up", line.speaker, cue=cue)


def _sympathy(part: Part, talk: Talk, sides: Sides) -> Iterator[Reason]:
    """It goes to whoever is hurt. Where someone else is, an onlooker's distress has to be plain, and their own."""
    line = talk.heard[-1]
    speaker, deed = line.speaker, line.deed
    is_hurt = sides.is_hurt(speaker)
    struck_first = sides.has_attacked(speaker) and not sides.was_attacked(speaker)
    if not (is_hurt or sides.is_blameless(speaker)) or (struck_first and line.deed.purpose != "distress"):
        return
    is_for_another = line.to not in (None, part.name)
    if is_for_another and _has_answered(part, talk, speaker, _JUST_NOW):
        return  # It has had its say, and now lets them talk.
    if shows_hurt(line):
        is_onlooker = not is_hurt and sides.most_hurt is not None
        is_anothers_turn = any(
            each.deed.purpose == "attack" and each.deed.target != speaker for each in talk.heard[-3:]
        )
        is_plain = deed.purpose == "distress" and deed.confidence >= _SURE and line.family in _HURT
        if not is_onlooker or (is_plain and not is_anothers_turn):
            confidence = max(deed.confidence, _SURE) if is_hurt and line.family in _HURT else deed.confidence
            yield Reason("reassure" if line.family == "fear" else "comfort", speaker, confidence=confidence)
    if sides.verdict(deed) == "in_return" and line.to != part.name and not line.by_actor:
        is_defending = deed.purpose == "defend" and deed.confidence >= _SURE and sides.is_hurt(deed.target)
        is_answering = is_hurt and (deed.purpose == "protest" or sides.was_attacked(speaker))
        is_mild_protest = deed.purpose == "protest" and deed.confidence >= _SURE and not line.hostile
        is_answering |= sides.most_hurt is None and is_mild_protest
        if (is_defending and deed.target != part.name) or (is_answering and deed.confidence >= _LIKELY):
            yield Reason("support", speaker, confidence=deed.confidence)
            if is_hurt and "support" not in part.role.moves:
                yield Reason("comfort", speaker, confidence=deed.confidence)


def _may_be_invited(name: str, part: Part, talk: Talk, sides: Sides) -> bool:
    """It never cuts across a question or someone who is being hurt, and never gives a bully the floor."""
    latest = talk.heard[-_UPSET_LASTS:]
    is_busy = latest[-1].act == "question" or any(each.by_actor or sides.is_hurt(each.speaker) for each in latest)
    has_spoken = any(each.speaker == name for each in talk.heard)
    wait = max(_SILENT_FOR_LINES, len(part.humans) + 2) * (1 + has_spoken)
    return not is_busy and not sides.is_aggressor(name) and talk.lines - talk.last_spoke[name] >= wait


def _has_answered(part: Part, talk: Talk, name: str, within: int) -> bool:
    return any((line.speaker, line.to) == (part.name, name) for line in talk.heard[-within - 1 : -1])


def _asks_for_facts(line: Heard) -> bool:
    return not _QUESTION_WORDS.isdisjoint(word for each in normalise(line.text).sentences for word in each.words[:2])


def _is_row(heard: Sequence[Heard]) -> bool:
    hostile = [line.speaker for line in heard[-_ROW_WITHIN:] if line.hostile]
    return len(hostile) >= _ROW_LINES or len(set(hostile)) > 1


def _ignored(heard: Sequence[Heard], humans: Sequence[str]) -> str | None:
    """Someone who asked a question, or spoke twice, while the others went on among themselves."""
    if len(heard) <= _IGNORED_FOR_LINES:
        return None
    *earlier, tried = heard[:-_IGNORED_FOR_LINES]
    since = heard[-_IGNORED_FOR_LINES:]
    unanswered = all(tried.speaker not in (line.speaker, line.to) and line.to and not line.by_actor for line in since)
    tries = [line for line in earlier[-4:] if tried.speaker in (line.speaker, line.to)]
    insisted = tried.act == "question" or (tries and tries[-1].speaker == tried.speaker)
    return tried.speaker if unanswered and insisted and not tried.hostile and tried.speaker in humans else None


def _has_drifted(heard: Sequence[Heard], topic_words: Sequence[str]) -> bool:
    """Strong feeling is never called off topic: it is usually what the scene is for."""
    wanted, latest = stems(" ".join(topic_words)), heard[-_OFF_TOPIC_LINES:]
    if not wanted or len(latest) < _OFF_TOPIC_LINES or is_upset(latest):
        return False
    return not any(line.by_actor or line.deed.purpose == "comfort" or wanted & stems(line.text) for line in latest)
