"""Everything about a crowd that a tick changes."""

from dataclasses import dataclass, field

import numpy as np

from greenroom.base.arrays import NOBODY, Complexes, Floats, Ints
from greenroom.content.psychology.vocabulary import FAMILIES, NEUTRAL_INDEX
from greenroom.mind.neighbours import Neighbours
from greenroom.motion.crowd.crowd_motion import CrowdCues, CrowdMotionState
from greenroom.simulation.crowd.population import Population

TALLIES, TALLY_TICKS = 120, 5
NOWHERE = np.complex64(complex(np.nan, np.nan))


@dataclass(slots=True)
class CrowdState:
    """A crowd at the end of the latest tick: where each agent is and is going, and what it feels and shows.

    Labels index the vocabulary, with -1 for neutral.
    """

    places: Complexes  # (agents,), x + iz in metres
    home: Complexes  # (agents,), x + iz of where each began, and stands or roams about
    heading: Floats  # (agents,), radians about Y; 0 is toward +Z
    look: Floats  # (agents,), the same for where the head should face
    speed: Floats  # (agents,), metres a second
    goal: Complexes  # (agents,), x + iz of where each is going
    hurry: Floats  # (agents,), metres a second that each would like
    threat: Complexes  # (agents,), x + iz of what each would flee, or NOWHERE
    safe: Floats  # (agents,), metres from the threat at which a flight will end; 0 before it begins
    surveyed: Complexes  # (agents,), x + iz when `neighbours` were listed
    fastest: Floats  # (1,), the greatest `hurry` then
    noticed: Ints  # (agents,), the most striking neighbour at the latest iteration
    focus: Ints  # (agents,), NOBODY, an agent, or the head count plus a cast member's number
    labels: Ints  # (in play,), in rising order. A crowd seldom feels more than a few.
    level: Floats  # (in play, agents), 0..1
    felt: Ints  # (agents,), a label
    felt_intensity: Floats  # (agents,), 0..1
    shown: Ints  # (agents,), a label
    shown_intensity: Floats  # (agents,), 0..1; a neutral mask has one too
    tally: Ints  # (moments, 2, families + 1), head counts felt and shown, oldest first; -1 before the start
    acting: CrowdMotionState = field(init=False, repr=False)  # Motion's state, under its stored name.
    neighbours: Neighbours | None = field(default=None, repr=False)  # Follows from `surveyed` and `fastest`.

    def cues(self) -> CrowdCues:
        position = self.places.view(np.float32).reshape(-1, 2)
        return CrowdCues(position, self.heading, self.look, self.shown, self.shown_intensity)


def blank(population: Population) -> CrowdState:
    """Everyone at home, and as yet feeling nothing."""
    count, home = population.count, population.home
    return CrowdState(
        places=home.copy(),
        home=home.copy(),
        heading=population.heading.copy(),
        look=population.heading.copy(),
        speed=np.zeros(count, np.float32),
        goal=home.copy(),
        hurry=population.pace.copy(),
        threat=np.full(count, NOWHERE),
        safe=np.zeros(count, np.float32),
        surveyed=home.copy(),
        fastest=np.zeros(1, np.float32),
        noticed=np.full(count, NOBODY, np.int32),
        focus=np.full(count, NOBODY, np.int32),
        labels=np.zeros(0, int),
        level=np.zeros((0, count), np.float32),
        felt=np.full(count, NEUTRAL_INDEX, np.int8),
        felt_intensity=np.zeros(count, np.float32),
        shown=np.full(count, NEUTRAL_INDEX, np.int8),
        shown_intensity=np.zeros(count, np.float32),
        tally=np.full((TALLIES, 2, len(FAMILIES) + 1), -1, np.int32),
    )


def add_labels(state: CrowdState, labels: Ints) -> None:
    """Make sure that `level` has a row for each of them."""
    wanted = np.union1d(state.labels, labels[labels != NEUTRAL_INDEX])
    if len(wanted) > len(state.labels):
        level = np.zeros((len(wanted), state.level.shape[1]), np.float32)
        level[np.searchsorted(wanted, state.labels)] = state.level
        state.labels, state.level = wanted, level
