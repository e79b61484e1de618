"""Turn-taking when the AI actor has a main part. The actors then answer each other too, and leave room for people."""

from collections.abc import Iterator, Sequence

from greenroom.content.scenes.roles import Move
from greenroom.language.actor.cues import says_you
from greenroom.language.actor.reasons import Part, is_troubled, reasons_after_line
from greenroom.language.actor.talk import Reason, Talk

# Ticks of silence before an actor takes the story on.
_TO_OPEN, _AMONG_THEMSELVES = 40, 20
_WAITING_FOR_PEOPLE = (120, 120, 200, 300)  # By how many lines the actors have had in a row.
_TYPING_ROOM = 40

_MOST_IN_A_ROW = 2
_LONGEST_EXCHANGE = 3
_MOST_OF_THE_LINES = 2 / 3
_BIT_PART_WAITS = 6  # lines
_EVEN_ODDS = 0.53  # As a confidence.
_MAY_INTERRUPT: tuple[Move, ...] = ("protect", "defend", "retort", "calm")
_CLOSES: tuple[Move, ...] = ("thank", "reply", "answer", "pick_up")
_FOR_PEOPLE: tuple[Move, ...] = ("notice", "include", "steer")
_SYMPATHY: tuple[Move, ...] = ("reassure", "comfort")


def by_turn(parts: Sequence[Part], talk: Talk) -> list[Part]:
    """Whoever has waited longest is first."""
    return sorted(parts, key=lambda part: talk.last_spoke[part.name] + _BIT_PART_WAITS * (not part.role.main_part))


def lull(parts: Sequence[Part], talk: Talk) -> int:
    if not talk.lines:
        return _TO_OPEN
    return _WAITING_FOR_PEOPLE[min(talk.run, len(_WAITING_FOR_PEOPLE) - 1)] if parts[0].humans else _AMONG_THEMSELVES


def room_for_people(parts: Sequence[Part]) -> int:
    """The ticks for which an actor holds back its answer to another, in case someone is typing theirs."""
    return _TYPING_ROOM if parts[0].humans else 0


def exchange_after(talk: Talk, move: Move) -> int:
    if move in ("press", "stir") or not talk.run:
        return 1
    return _LONGEST_EXCHANGE if move in _CLOSES else talk.exchange + 1


def offers_after_line(
    parts: Sequence[Part], talk: Talk, victim: str | None, topic_words: Sequence[str], named: str | None
) -> list[tuple[Part, Reason]]:
    line, people = talk.heard[-1], parts[0].humans
    if line.by_actor and (talk.exchange >= _LONGEST_EXCHANGE or (people and talk.run >= _MOST_IN_A_ROW)):
        return []
    share = min(len(parts) / (len(parts) + len(people)), _MOST_OF_THE_LINES) if people else 1.0
    has_room = sum(each.by_actor for each in talk.heard) + 1 <= share * (len(talk.heard) + 1)
    offers = []
    for part in sorted(by_turn(parts, talk), key=lambda part: part.name != line.to):
        if part.name == line.speaker:
            continue
        called = part.name == named and not line.by_actor
        for reason in _reasons(part, talk, victim, topic_words, called):
            its_turn = named in (None, part.name) and (has_room or called)
            if its_turn or (reason.move in _MAY_INTERRUPT and (has_room or talk.run == 0)):
                offers.append((part, reason))
    if has_room and not line.by_actor and named not in people:
        offers += [(part, Reason("press")) for part in by_turn(parts, talk)]
    return offers


def _reasons(part: Part, talk: Talk, victim: str | None, topic_words: Sequence[str], called: bool) -> Iterator[Reason]:
    line = talk.heard[-1]
    for reason in reasons_after_line(part, talk, victim, topic_words):
        is_left_to_them = reason.move in _SYMPATHY and line.to in part.humans  # Whoever asked should get to respond.
        if not (line.by_actor and (reason.move in _FOR_PEOPLE or is_left_to_them)):
            yield reason
    if is_troubled(line) and line.speaker in part.foes:
        yield Reason("taunt", line.speaker, confidence=min(line.confidence, 1.0 if called else _EVEN_ODDS))
    if line.to != part.name:
        return
    if line.act == "question":
        yield Reason("answer", line.speaker)
    is_personal = called or line.by_actor or says_you(line.text)  # Praise for a plan needs no thanks.
    if (line.family == "love" and is_personal) or line.act in ("encouragement", "affection"):
        yield Reason("thank", line.speaker, confidence=line.confidence)
    yield Reason("reply", line.speaker, confidence=1.0 if called else _EVEN_ODDS)
