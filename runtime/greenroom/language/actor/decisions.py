"""The AI actors of one stage (EMMA in Zhang et al. 2009). They share one memory, so only one answers a line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from greenroom.base import randomness
from greenroom.content.scenes.roles import MOVES, Move
from greenroom.language.actor import ensemble, reasons
from greenroom.language.actor.choosing import Setting, fitting, hailed_in
from greenroom.language.actor.cues import closest
from greenroom.language.actor.reasons import Part
from greenroom.language.actor.sides import Sides
from greenroom.language.actor.talk import Heard, Plan, Reason, Talk

# Ticks.
NO_REPEAT = 6000
_PAUSE = (6, 15)  # After the floor falls quiet.
_BETWEEN_OWN_LINES = 40
_INTERRUPTS_AFTER = 70
_OWED_WITHIN = 40
_STALE_AFTER = 150
_STALLED_AFTER = 200

_UNSURE, _SURE = 0.35, 0.7  # The reader's confidence at which an actor never, and always, answers.
_ONE_LINE_IN = 4
_MOST_LINES_LATE = 2
_URGENT: tuple[Move, ...] = ("protect", "defend", "calm")
_STILL_APT_LATER: tuple[Move, ...] = ("protect", "defend", "reassure", "comfort")
_IN_A_LULL: tuple[Move, ...] = ("press", "stir")
_CAN_WAIT: tuple[Move, ...] = ("include", "steer", "support")
_SAID_BACK: tuple[Move, ...] = ("answer", "reply")
_LAST_RESORT = "I'm listening, {name}."  # For a role that is asked for help and has no line for it.


def hear(talk: Talk, setting: Setting, line: Heard, tick: int) -> None:
    sides = _sides(talk, setting)
    line = replace(line, deed=sides.in_context(line.deed))
    talk.remember(line)
    _overtake(talk, line, setting)
    words = [setting.topic, *setting.topic_words] if setting.topic else []
    if part := reasons.who_must_answer(setting.parts, line, sides):
        _owe(talk, setting, sides, part, tick)
    elif setting.is_ensemble:
        _consider(talk, setting, sides, ensemble.offers_after_line(setting.parts, talk, sides, words), tick)
        if talk.plan and line.by_actor and not talk.plan.is_owed:
            talk.plan.pause += ensemble.room_for_people(setting.parts)
    elif not line.by_actor:
        offers = [
            (part, reason)
            for part in setting.parts
            for reason in (
                *reasons.reasons_in_line(part, talk, sides),
                *reasons.reasons_in_talk(part, talk, sides, words),
            )
        ]
        _consider(talk, setting, sides, offers, tick)


def due(talk: Talk, setting: Setting, floor_is_busy: bool, tick: int) -> Plan | None:
    """Call it every tick. It gives the plan once its moment has come, and until `spoke` is called."""
    if floor_is_busy:
        talk.last_sound = tick
    if talk.plan is None and talk.owed:
        talk.plan = replace(talk.owed.pop(0), made=tick)
    together = setting.is_ensemble
    lull = ensemble.lull(setting.parts, talk) if together else _STALLED_AFTER
    if talk.plan is None and tick - talk.last_sound >= lull:
        talk.last_sound = tick
        parts = ensemble.by_turn(setting.parts, talk) if together else setting.parts
        offers = [(part, Reason(move, reasons.quietest_of(part, talk))) for part in parts for move in _IN_A_LULL]
        _consider(talk, setting, _sides(talk, setting), offers, tick)
    plan = talk.plan
    if plan is None:
        return None
    plan.quiet_for = 0 if floor_is_busy else plan.quiet_for + 1
    waited = tick - plan.made
    if plan.is_owed:
        return plan if plan.quiet_for >= plan.pause or waited >= _OWED_WITHIN else None
    if plan.quiet_for >= plan.pause or (plan.reason.move in _URGENT and waited >= _INTERRUPTS_AFTER):
        return plan if tick - talk.last_actor_line >= _BETWEEN_OWN_LINES else None
    if waited > _STALE_AFTER:
        talk.plan = None
    return None


def spoke(talk: Talk, plan: Plan, text: str, tick: int) -> None:
    talk.used = {said: when for said, when in talk.used.items() if tick - when <= NO_REPEAT}
    talk.used |= {plan.template: tick, text: tick}
    talk.plan, talk.last_actor_line, talk.last_reason = None, tick, plan.reason
    talk.owed_lines += plan.is_owed
    talk.exchange = ensemble.exchange_after(talk, plan.reason.move)
    if plan.reason.move == "include" and plan.reason.name:
        talk.last_spoke[plan.reason.name] = talk.lines


def was_said(talk: Talk, text: str, tick: int) -> bool:
    return text in talk.used and tick - talk.used[text] <= NO_REPEAT


def _sides(talk: Talk, setting: Setting) -> Sides:
    return Sides([line.deed for line in talk.heard], setting.bullying, setting.allies)


def _overtake(talk: Talk, line: Heard, setting: Setting) -> None:
    """The talk has moved on, so a line that is still waiting may no longer fit."""
    for each in (talk.plan, *talk.owed):
        if each and line.speaker != each.reason.name:
            each.lines_since += 1
    plan = talk.plan
    if plan is None or plan.is_owed:
        return
    is_taken_back = line.speaker == plan.reason.name and line.deed.purpose == "apologise"
    is_apt = plan.reason.move in _STILL_APT_LATER and plan.lines_since <= _MOST_LINES_LATE
    is_waiting_its_turn = plan.reason.move in _URGENT or not setting.is_ensemble
    if line.by_actor or is_taken_back or not (is_apt and is_waiting_its_turn):
        talk.plan = None


def _owe(talk: Talk, setting: Setting, sides: Sides, part: Part, tick: int) -> None:
    """With every fitting line used up, it says again the one that it said longest ago."""
    line = talk.heard[-1]
    waiting = [each for each in (talk.plan, *talk.owed) if each and each.is_owed]
    earlier = next((each for each in waiting if each.reason.name == line.speaker), None)
    is_asking = line.deed.purpose in ("ask_help", "report")
    if earlier and not is_asking:
        return
    taken = {each.template for each in waiting if each is not earlier}
    offers = [
        (reason, template)
        for reason in reasons.owed_reasons(part, talk, sides)
        for template in _lines_for(part, reason, talk, sides, setting)
        if reason.confidence > _UNSURE
    ]
    fresh = (each for each in offers if not was_said(talk, each[1], tick) and each[1] not in taken)
    stale = sorted((each for each in offers if each[0].cue is None), key=lambda each: talk.used.get(each[1], tick))
    reason, template = next(fresh, None) or next(iter(stale), (Reason("help", line.speaker), _LAST_RESORT))
    made = earlier.made if earlier else tick  # More lines from the same person do not put it off.
    plan = Plan(part.name, reason, template, made, _PAUSE[0], is_owed=True)
    talk.plan, *talk.owed = [plan if each is earlier else each for each in waiting] + [plan] * (earlier is None)


def _consider(talk: Talk, setting: Setting, sides: Sides, offers: Sequence[tuple[Part, Reason]], tick: int) -> None:
    for part, reason in sorted(offers, key=lambda offer: MOVES.index(offer[1].move)):
        if talk.plan and (talk.plan.is_owed or MOVES.index(reason.move) >= MOVES.index(talk.plan.reason.move)):
            return
        repertory = part.role.repertory(reason.move)
        if repertory is None or not (setting.is_ensemble or _within_share(talk, reason.move)):
            continue
        fresh = [each for each in _lines_for(part, reason, talk, sides, setting) if not was_said(talk, each, tick)]
        if reason.move in _SAID_BACK and setting.is_ensemble:
            story = _lines_for(part, replace(reason, move="press"), talk, sides, setting)
            untold = [each for each in story if not was_said(talk, each, tick)]
            untold = [each for each in untold if hailed_in(each, talk.last_spoke) in (None, reason.name)]
            if line := closest(talk.heard[-1].text, untold, talk.last_spoke):
                fresh, reason = [line], replace(reason, move="press")
        elif reason.move == "calm" and reason.name:  # It is sure who is to blame, and so does not blame everyone.
            fresh = [each for each in fresh if "{name}" in each] or fresh
        stream = randomness.streams(setting.seed, [part.name])
        chance, which, pause = randomness.uniform(
            stream, "actor " + reason.move, 3 * (tick + talk.lines) + np.arange(3)
        )
        if fresh and chance < repertory.readiness * np.interp(reason.confidence, [_UNSURE, _SURE], [0, 1]):
            ticks = round(_PAUSE[0] + pause * (_PAUSE[1] - _PAUSE[0]))
            in_order = reason.move == "press" or (setting.is_ensemble and reason.move in _SAID_BACK)
            choices = 1 if in_order else min(len(fresh), 3) if part.role.main_part else len(fresh)
            template = fresh[int(which * choices)]  # A card's own lines come first.
            if reason.move == "press" and "{name}" not in template:
                reason = Reason("press")
            talk.plan = Plan(part.name, reason, template, tick, ticks)
            return


def _lines_for(part: Part, reason: Reason, talk: Talk, sides: Sides, setting: Setting) -> list[str]:
    if (repertory := part.role.repertory(reason.move)) is None:
        return []
    lines = [part.role.cues[reason.cue]] if reason.cue else repertory.lines
    return fitting(lines, repertory, part, reason, talk, sides, setting)


def _within_share(talk: Talk, move: Move) -> bool:
    """The first line is free, so that an opening insult gets its answer. Small talk leaves a line in hand."""
    own, total = talk.actor_lines - talk.owed_lines, talk.lines - talk.owed_lines
    if move in _CAN_WAIT and (own or move != "support"):
        return (own + 1.5) * _ONE_LINE_IN <= total + 1
    return own <= 0 or (own + 1) * _ONE_LINE_IN <= total + 1
