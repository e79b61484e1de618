"""Whom each character is in conversation with, where that decides its gaze in place of the attention model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from greenroom.base.arrays import NOBODY
from greenroom.motion.planning.attentiveness import LISTENING, THINKING
from greenroom.simulation.model import Model
from greenroom.simulation.speech.lines import Line

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation


@dataclass(frozen=True, slots=True)
class Partner:
    """The one to whom a character's eyes keep coming back."""

    who: int  # NOBODY for someone who thinks or listens with no partner
    line: Line | None = None  # the character's own, if it is speaking
    is_heard: bool = False  # Whether the character is listening.
    has_just_begun: bool = False  # to speak


def addressee(model: Model, line: Line) -> int | None:
    """A line that names nobody is for the user if its speaker is alone on stage, and for that character if theirs."""
    if line.say.to is not None:
        return model.index.get(line.say.to)
    if not model.unseen or len(model.on_stage) != 1:
        return None
    return model.unseen[0] if model.index[line.say.character] == model.on_stage[0] else model.on_stage[0]


def partner_of(simulation: "Simulation", who: int) -> Partner | None:
    model, speaking = simulation.model, simulation.lines.speaking
    activity = simulation.state.acting.attentiveness.activity[who]
    if (own := speaking.get(model.names[who])) and activity != THINKING:
        to = addressee(model, own)
        return Partner(to, own) if to is not None and to in model.unseen else None
    for line in sorted(speaking.values(), key=lambda each: -each.began):
        speaker = model.index[line.say.character]
        is_for_it = speaker in model.unseen and line.say.to in (None, model.names[who])
        if speaker != who and (is_for_it or activity == LISTENING):
            return Partner(speaker, is_heard=True, has_just_begun=line.began == simulation.ticks)
    focus = int(simulation.state.attention.focus[who])
    user = focus if focus in model.unseen else model.unseen[0] if model.unseen else NOBODY
    is_alone_with_user = user != NOBODY and len(model.on_stage) == 1 and not simulation.errands.people[who].errand
    return Partner(user, is_heard=activity == LISTENING) if activity or is_alone_with_user else None
