"""Turn-taking when the AI actor has a main part. The actors then answer each other too, and leave room for people."""

from collections.abc import Iterator, Sequence

from greenroom.content.scenes.roles import Move
from greenroom.language.actor.reasons import Part, is_upset, reasons_in_line, reasons_in_talk, shows_hurt
from greenroom.language.actor.sides import Sides
from greenroom.language.actor.talk import Reason, Talk

# Ticks of silence before an actor takes the story on.
_TO_OPEN, _AMONG_THEMSELVES = 40, 20
_WAITING_FOR_PEOPLE = (120, 120, 200, 300)  # By how many lines the actors have had in a row.
_TYPING_ROOM = 40

_MOST_IN_A_ROW = 2
_LONGEST_EXCHANGE = 3
_MOST_OF_THE_LINES = 2 / 3
_SHARE_OF_LINES = 12
_BIT_PART_WAITS = 6  # lines
_EVEN_ODDS = 0.53  # As a confidence.
_MAY_INTERRUPT: tuple[Move, ...] = ("protect", "defend", "retort", "calm")
_CLOSES: tuple[Move, ...] = ("thank", "reply", "answer", "pick_up", "accept", "help", "report", "support")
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
    parts: Sequence[Part], talk: Talk, sides: Sides, topic_words: Sequence[str]
) -> list[tuple[Part, Reason]]:
    line, people = talk.heard[-1], parts[0].humans
    if line.by_actor and (talk.exchange >= _LONGEST_EXCHANGE or (people and talk.run >= _MOST_IN_A_ROW)):
        return []
    share = min(len(parts) / (len(parts) + len(people)), _MOST_OF_THE_LINES) if people else 1.0
    latest, named = talk.heard[-_SHARE_OF_LINES:], line.deed.called
    has_room = sum(each.by_actor for each in latest) + 1 <= share * (len(latest) + 1)
    offers = []
    for part in sorted(by_turn(parts, talk), key=lambda part: part.name != line.to):
        if part.name == line.speaker:
            continue
        its_turn = named == part.name or (named is None and has_room)
        for reason in _reasons(part, talk, sides, topic_words):
            is_aimed_at_it = reason.move == "thank" and has_room
            if its_turn or is_aimed_at_it or (reason.move in _MAY_INTERRUPT and (has_room or talk.run == 0)):
                offers.append((part, reason))
    is_awaiting_a_person = line.to in people or line.act == "question" or line.deed.purpose == "comfort"
    # Its story was written for the quarrel, so once people have made up it waits for a silence.
    have_made_up = any(each.deed.purpose == "apologise" and not each.by_actor for each in latest[len(latest) // 2 :])
    if has_room and not (line.by_actor or is_awaiting_a_person or have_made_up or is_upset([line])):
        offers += [(part, Reason("press")) for part in by_turn(parts, talk)]
    return offers


def _reasons(part: Part, talk: Talk, sides: Sides, topic_words: Sequence[str]) -> Iterator[Reason]:
    line = talk.heard[-1]
    speaker, deed = line.speaker, line.deed
    is_called = deed.called == part.name
    for reason in reasons_in_line(part, talk, sides):
        is_left_to_them = line.by_actor and reason.move in _SYMPATHY and line.to in part.humans  # They asked.
        if not is_left_to_them:
            yield reason
    if not line.by_actor:
        yield from reasons_in_talk(part, talk, sides, topic_words)
    if shows_hurt(line) and speaker in part.foes:
        yield Reason("taunt", speaker, confidence=min(deed.confidence, 1.0 if is_called else _EVEN_ODDS))
    is_on_its_side = deed.purpose == "comfort" or (deed.purpose == "defend" and line.to != part.name)
    is_stood_by = is_on_its_side and deed.target == part.name and not line.by_actor
    is_kind = line.to == part.name and (
        line.act in ("encouragement", "affection") or (line.by_actor and line.family == "love")
    )
    if line.act != "question" and deed.purpose != "attack" and not sides.is_aggressor(speaker):
        if is_stood_by:
            yield Reason("thank", speaker, confidence=min(deed.confidence, deed.target_confidence))
        elif is_kind:
            yield Reason("thank", speaker, confidence=line.confidence)
    if line.to == part.name:
        yield Reason("reply", speaker, confidence=1.0 if is_called else _EVEN_ODDS)
