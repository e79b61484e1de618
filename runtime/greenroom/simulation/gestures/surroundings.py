"""What a speaker's words might name, and how the speaker stands to gesture."""

import math
from collections.abc import Container
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from greenroom.content.animation.gesture_rules import Phrase, gesture_rules
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.content.scenes.places import CAMERA, Target
from greenroom.mind.attention import ADDRESS
from greenroom.motion.maths.ramps import within
from greenroom.motion.planning import holding
from greenroom.motion.planning.clip_choice import FEELING_BEFORE_TALK, STRONG
from greenroom.motion.planning.composition import ARMS, HEAD, NO_CLIP
from greenroom.motion.planning.goals import RUN
from greenroom.simulation.conversation.partners import addressee
from greenroom.simulation.gestures.word_cues import Surroundings
from greenroom.simulation.gestures.words import phrase_of, read_word
from greenroom.simulation.speech.lines import Line

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_EXTRAVERSION = 0.7  # its weight against an emotion's
_TOO_SUBDUED_TO_GLANCE = -0.5
_OVERWHELMING = 0.75  # An emotion of this intensity always keeps a hand for itself.


class Bearing(NamedTuple):
    """How a speaker is placed to gesture. Times are stage seconds."""

    liveliness: float  # -1..1
    head_free_at: float
    hands_free_at: float
    feeling_until: float  # Until then its emotion keeps one hand, and the other makes no beats.
    keeps_a_hand: bool
    may_glance: bool


def bearing_of(simulation: "Simulation", who: int) -> Bearing:
    model, feelings, acting = simulation.model, simulation.state.feelings, simulation.state.acting
    label, intensity, liveliness = int(feelings.label[who]), float(feelings.intensity[who]), 0.0
    if label == NEUTRAL_INDEX:
        intensity = 0.0
    else:
        name, table = model.vocabulary.names[label], gesture_rules().liveliness
        liveliness = table.get(name, table.get(model.vocabulary.family(name), 0.0)) * intensity
    if model.natures and (personality := model.scene.cast[who].personality):
        liveliness += _EXTRAVERSION * personality.extraversion
    clips = acting.composition
    asked, ends = clips.requested[who].tolist(), clips.gesture_ends[who].tolist()
    head, hands = (ends[part] if asked[part] == NO_CLIP else math.inf for part in (HEAD, ARMS))
    is_acting = clips.other_label[who, ARMS] in model.motion.clip_library.rows_of_actions
    is_running = acting.goals.manner[who] == RUN and acting.footwork.pace[who, 1] > 0
    if is_acting or is_running or acting.touching.touch[who]:
        hands = math.inf
    felt_at = float(clips.felt_at[who]) if intensity >= STRONG else -math.inf
    feeling_until = felt_at + FEELING_BEFORE_TALK
    gazes, line = simulation.state.attention, simulation.lines.speaking[model.names[who]]
    taken = line.say.block_parts or ()  # by its BML block
    head, hands = math.inf if "head" in taken else head, math.inf if "arms" in taken else hands
    # A look that was asked for wins, but not the one with which a line begins.
    is_free = not gazes.held[who] or (gazes.held[who] <= ADDRESS and gazes.focus[who] == addressee(model, line))
    is_free = is_free and model.names[who] not in simulation.held
    may_glance = bool(is_free) and liveliness > _TOO_SUBDUED_TO_GLANCE and model.scene.models.gaze_in_force == "model"
    return Bearing(within(liveliness, 1.0), head, hands, feeling_until, intensity >= _OVERWHELMING, may_glance)


def surroundings_of(simulation: "Simulation", line: Line, heard: Container[str]) -> Surroundings:
    model, acting, say = simulation.model, simulation.state.acting, line.say
    who, things = model.index[say.character], dict(model.spoken_places)
    for other in acting.holding.prop.nonzero()[0].tolist():
        if other != who and model.names[other] in model.index:
            things[(str(holding.prop_of(acting.holding, other)),)] = model.names[other]
    people = _people(tuple(model.index))
    about = say.about if say.about in model.index else None
    return Surroundings(
        say.character,
        _listener(simulation, who, line),
        about,
        people,
        things,
        holding.prop_of(acting.holding, who),
        heard,
    )


def _listener(simulation: "Simulation", who: int, line: Line) -> Target:
    """A line that names nobody is for whoever is looked at, or else for the nearest, or else for the audience."""
    model, focus = simulation.model, int(simulation.state.attention.focus[who])
    if (addressed := addressee(model, line)) is not None:
        return model.names[addressed]
    if focus >= 0 and model.names[focus] in model.index:
        return model.names[focus]
    places = simulation.errands.places().tolist()
    others = (name for name in model.index if name != line.say.character)
    return min(others, key=lambda name: abs(places[model.index[name]] - places[who]), default=CAMERA)


@lru_cache(maxsize=16)
def _people(names: tuple[str, ...]) -> dict[Phrase, str]:
    """Each by their whole name, and by any word of it that is theirs alone."""
    whole = {phrase_of(name): name for name in names}
    parts: dict[Phrase, list[str]] = {}
    for phrase, name in whole.items():
        for word in phrase:
            parts.setdefault((word,), []).append(name)
    alone = {part: owners[0] for part, owners in parts.items() if len(owners) == 1 and read_word(part[0] or "a").stem}
    return alone | whole
