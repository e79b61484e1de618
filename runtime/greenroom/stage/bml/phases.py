"""How long the parts of a behaviour would like to take, and how they share out another length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from greenroom.base import limits
from greenroom.content.bml.blocks import Behaviour
from greenroom.motion.clips.speech_tracks import natural_seconds, spelled_word_times

_FASTEST_SPEECH, _SLOWEST_SPEECH = 0.5, 2.0  # of its natural length
SHORTEST_MOVEMENT = 0.1  # seconds
_LEAST_WEIGHT = 1e-6
_AT_THE_ENDS = {"ready": "start", "strokeStart": "start", "strokeEnd": "end", "relax": "end"}
_MOVEMENT_GIVES = 0.15  # of a movement's length, against a hold's whole length


@dataclass(frozen=True, slots=True)
class Phase:
    """The time from one sync point to the next, in seconds."""

    natural: float
    least: float = 0.0
    most: float = limits.BML_SECONDS
    give: float | None = None  # Its weight when time is added. By default, its natural length.
    hold: float = 0.0  # how much of its natural length is spent still, which is the first to be given up

    @property
    def weight(self) -> float:
        return self.natural if self.give is None else self.give

    def weight_for(self, change: float) -> float:
        shrinking = self.hold + (self.natural - self.hold) * _MOVEMENT_GIVES
        return (self.weight if change > 0 else shrinking) or _LEAST_WEIGHT


@dataclass(frozen=True, slots=True)
class Timing:
    """A behaviour's phases, and the number of them that come before each of its sync points."""

    phases: Sequence[Phase]
    points: dict[str, int]
    shortest: float = 0.0  # seconds, in all
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # for the standard's points that it lacks

    def find(self, point: str) -> int | None:
        return self.points.get(point, self.points.get(self.stand_ins.get(point, "")))


def movement(
    names: Sequence[str], times: Sequence[float], holds: Sequence[int] = (), swings: Sequence[int] = ()
) -> Timing:
    """`times` are its usual ones. The phases in `holds` take up most of any change, and `swings` of any added time."""
    lengths = [later - earlier for earlier, later in pairwise(times)]
    phases = [
        Phase(length, give=length * (1 if at in (*holds, *swings) else _MOVEMENT_GIVES), hold=length * (at in holds))
        for at, length in enumerate(lengths)
    ]
    reached, left = names[1], "relax" if "relax" in names else "end"
    stand_ins = dict.fromkeys(("ready", "attackPeak", "strokeStart", "stroke"), reached)
    stand_ins |= dict.fromkeys(("strokeEnd", "relax"), left)
    return Timing(phases, {name: number for number, name in enumerate(names)}, SHORTEST_MOVEMENT, stand_ins)


def unbroken(phase: Phase) -> Timing:
    return Timing([phase], {"start": 0, "end": 1}, stand_ins=_AT_THE_ENDS)


def speech(behaviour: Behaviour) -> Timing:
    """The phases are a pause, and then each word and the pause after it."""
    text = " ".join(behaviour.words)
    seconds = natural_seconds(text)
    starts = spelled_word_times(text, seconds)
    phases = [_spoken(behaviour.pauses.get(0, 0.0))]
    for number, (start, end) in enumerate(pairwise([*starts, seconds + starts[0]] if starts else ()), 1):
        phases += [_spoken(end - start), _spoken(behaviour.pauses.get(number, 0.0))]
    marks = {name: 2 * words_before + 1 for name, words_before in behaviour.marks.items()}
    return Timing(phases, {"start": 0, **marks, "end": len(phases)}, stand_ins=_AT_THE_ENDS)


def joined(phases: Sequence[Phase]) -> Phase:
    totals = (sum(getattr(phase, name) for phase in phases) for name in ("natural", "least", "most", "weight", "hold"))
    return Phase(*totals)


def share_out(seconds: float, phases: Sequence[Phase]) -> list[float]:
    """Lengths that add up to `seconds`, each within its limits if that can be."""
    lengths, free = [phase.natural for phase in phases], list(range(len(phases)))
    while free:
        spare = seconds - sum(lengths)
        weights = {each: phases[each].weight_for(spare) for each in free}
        total = sum(weights.values())
        wanted = {each: lengths[each] + spare * weights[each] / total for each in free}
        cuts = {
            each: min(max(length, phases[each].least), phases[each].most) - length for each, length in wanted.items()
        }
        # Of those that pass a limit, only the side that passes by more is sure to stay there.
        excess = sum(cuts.values())
        settled = [each for each in free if cuts[each] * excess > 0] or free
        for each in settled:
            lengths[each] = wanted[each] + cuts[each]
        free = sorted({*free} - {*settled})
    return lengths


def _spoken(seconds: float) -> Phase:
    return Phase(seconds, seconds * _FASTEST_SPEECH, seconds * _SLOWEST_SPEECH)
