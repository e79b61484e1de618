"""The AI actors of one stage (EMMA in Zhang et al. 2009). They share one memory, so only one answers a line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from greenroom.base import randomness
from greenroom.base.schema import display_name
from greenroom.content.scenes.roles import MOVES, PLACEHOLDER, Move
from greenroom.language.actor import ensemble
from greenroom.language.actor.cues import closest
from greenroom.language.actor.reasons import Part, quietest_of, reasons_after_line
from greenroom.language.actor.talk import Heard, Plan, Reason, Talk

# Ticks.
NO_REPEAT = 6000
_PAUSE = (6, 15)  # After the floor falls quiet.
_BETWEEN_OWN_LINES = 40
_INTERRUPTS_AFTER = 70
_STALE_AFTER = 150
_STALLED_AFTER = 200

_UNSURE, _SURE = 0.35, 0.7  # The detector's confidence at which an actor never, and always, answers.
_ONE_LINE_IN = 4
_URGENT: tuple[Move, ...] = ("protect", "defend", "calm")
_IN_A_LULL: tuple[Move, ...] = ("press", "stir")
_CAN_WAIT: tuple[Move, ...] = ("include", "steer")
_SAID_BACK: tuple[Move, ...] = ("answer", "reply")
_CLOSING_NAME = re.compile(r", \{name\}(?=[.,?!])")


@dataclass(frozen=True, slots=True)
class Setting:
    """What the AI actors know of their scene: their parts, the seed and the topic."""

    parts: Sequence[Part]
    seed: int
    topic: str
    topic_words: Sequence[str]

    @property
    def is_ensemble(self) -> bool:
        return any(part.role.main_part for part in self.parts)


def hear(talk: Talk, setting: Setting, line: Heard, victim: str | None, tick: int, named: str | None = None) -> None:
    """`named` is whom the line calls on, where that is more than a guess."""
    talk.remember(line)
    words = [setting.topic, *setting.topic_words] if setting.topic else []
    if setting.is_ensemble:
        if talk.plan and (line.by_actor or talk.plan.reason.move not in _URGENT):
            talk.plan = None  # The talk has moved on.
        _consider(talk, setting, ensemble.offers_after_line(setting.parts, talk, victim, words, named), tick)
        if talk.plan and line.by_actor:
            talk.plan.pause += ensemble.room_for_people(setting.parts)
    elif not line.by_actor:
        offers = [(part, reason) for part in setting.parts for reason in reasons_after_line(part, talk, victim, words)]
        _consider(talk, setting, offers, tick)


def due(talk: Talk, setting: Setting, floor_is_busy: bool, tick: int) -> Plan | None:
    """Call it every tick. It gives the plan once its moment has come, and until `spoke` is called."""
    if floor_is_busy:
        talk.last_sound = tick
    together = setting.is_ensemble
    lull = ensemble.lull(setting.parts, talk) if together else _STALLED_AFTER
    if talk.plan is None and tick - talk.last_sound >= lull:
        talk.last_sound = tick
        parts = ensemble.by_turn(setting.parts, talk) if together else setting.parts
        offers = [(part, Reason(move, quietest_of(part, talk))) for part in parts for move in _IN_A_LULL]
        _consider(talk, setting, offers, tick)
    plan = talk.plan
    if plan is None:
        return None
    plan.quiet_for = 0 if floor_is_busy else plan.quiet_for + 1
    waited = tick - plan.made
    if plan.quiet_for >= plan.pause or (plan.reason.move in _URGENT and waited >= _INTERRUPTS_AFTER):
        return plan if tick - talk.last_actor_line >= _BETWEEN_OWN_LINES else None
    if waited > _STALE_AFTER:
        talk.plan = None
    return None


def wording(words: str, plan: Plan, talk: Talk, setting: Setting) -> str:
    values = _values(plan.reason, setting.topic)
    if setting.is_ensemble and [(line.speaker, line.to) for line in talk.heard[-1:]] == [
        (plan.reason.name, plan.actor)
    ]:
        words = _CLOSING_NAME.sub("", words)  # It is plain whom it answers, and a son would not say "Janet".
    return PLACEHOLDER.sub(lambda found: values[found[1]] or "", words)


def spoke(talk: Talk, plan: Plan, text: str, tick: int) -> None:
    talk.used = {said: when for said, when in talk.used.items() if tick - when <= NO_REPEAT}
    talk.used |= {plan.template: tick, text: tick}
    talk.plan, talk.last_actor_line = None, tick
    talk.exchange = ensemble.exchange_after(talk, plan.reason.move)
    if plan.reason.move == "include" and plan.reason.name:
        talk.last_spoke[plan.reason.name] = talk.lines


def was_said(talk: Talk, text: str, tick: int) -> bool:
    return text in talk.used and tick - talk.used[text] <= NO_REPEAT


def _consider(talk: Talk, setting: Setting, offers: Sequence[tuple[Part, Reason]], tick: int) -> None:
    for part, reason in sorted(offers, key=lambda offer: MOVES.index(offer[1].move)):
        if talk.plan and MOVES.index(reason.move) >= MOVES.index(talk.plan.reason.move):
            return
        repertory = part.role.repertory(reason.move)
        if repertory is None or not (setting.is_ensemble or _within_share(talk, reason.move)):
            continue
        fresh = _fresh([part.role.cues[reason.cue]] if reason.cue else repertory.lines, reason, talk, setting, tick)
        if reason.move in _SAID_BACK and setting.is_ensemble and (story := part.role.moves.get("press")):
            untold = _fresh(story.lines, reason, talk, setting, tick)
            if line := closest(talk.heard[-1].text, untold, talk.last_spoke):
                fresh, reason = [line], replace(reason, move="press")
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


def _fresh(lines: Sequence[str], reason: Reason, talk: Talk, setting: Setting, tick: int) -> list[str]:
    values = _values(reason, setting.topic)
    unsaid = (line for line in lines if not was_said(talk, line, tick))
    return [line for line in unsaid if all(values[name] for name in PLACEHOLDER.findall(line))]


def _within_share(talk: Talk, move: Move) -> bool:
    """The first line is free, so that an opening insult gets its answer. Small talk leaves a line in hand."""
    if move in _CAN_WAIT:
        return (talk.actor_lines + 1.5) * _ONE_LINE_IN <= talk.lines + 1
    return talk.actor_lines == 0 or (talk.actor_lines + 1) * _ONE_LINE_IN <= talk.lines + 1


def _values(reason: Reason, topic: str) -> dict[str, str | None]:
    name, victim = (each and display_name(each) for each in (reason.name, reason.victim))
    return {"name": name, "victim": victim, "topic": topic}
