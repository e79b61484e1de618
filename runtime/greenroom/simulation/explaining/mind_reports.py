"""What the state message adds for a character with a personality."""

import heapq
from typing import Any

from greenroom.base.schema import fold
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.mind.mimetic import aspiration, pad
from greenroom.mind.mimetic.psyche import Bond, Outlook, Psyche, Recollection
from greenroom.simulation.explaining import reasons
from greenroom.simulation.simulation import Simulation

_MEMORIES_REPORTED = 5


def minds_of(simulation: Simulation) -> dict[str, dict[str, Any]]:
    return {
        outlook.name: _mind(simulation, number, outlook)
        for number, outlook in simulation.minds.outlooks(simulation.state)
    }


def moods_and_reasons(simulation: Simulation) -> dict[int, tuple[str, str]]:
    """Each one's mood and reason, for the overlay."""
    return {
        number: (pad.octant(outlook.mood), reasons.why(simulation, outlook)["text"])
        for number, outlook in simulation.minds.outlooks(simulation.state)
    }


def _mind(simulation: Simulation, number: int, outlook: Outlook) -> dict[str, Any]:
    psyche, goals = simulation.minds.psyches[fold(outlook.name)], simulation.model.scene.cast[number].goals
    strongest = heapq.nlargest(_MEMORIES_REPORTED, psyche.memories, key=lambda memory: memory.strength)
    return {
        "mood": {"pad": list(outlook.mood), "name": pad.octant(outlook.mood)},
        "personality": outlook.traits,
        "why": reasons.why(simulation, outlook),
        "appraisal": _appraisal(psyche),
        "goals": {
            name: {
                "desirability": aspiration.desirability(goals[name], progress, outlook.traits),
                "likelihood": progress.likelihood,
                "completion": progress.completion,
                "status": progress.status,
            }
            for name, progress in psyche.goals.items()
        },
        "relationships": {
            bond.name: {"pad": list(bond.pad), "liking": bond.liking, "familiarity": bond.familiarity}
            for bond in psyche.bonds.values()
            if _is_met(bond)
        },
        "memories": {
            "count": len(psyche.memories),
            "strongest": [
                reasons.recollection(Recollection(each.event, each.cause, each.tick, each.emotion))
                | {"strength": each.strength}
                for each in strongest
            ],
        },
    }


def _appraisal(psyche: Psyche) -> dict[str, Any] | None:
    if not psyche.feelings:
        return None
    keys = ("emotion", "intensity", "event", "cause", "about", "goal")
    emotions = [{key: getattr(feeling, key) for key in keys} for feeling in psyche.feelings]
    return {"time": psyche.felt_at / TICKS_PER_SECOND, "pad": list(psyche.condensed), "emotions": emotions}


def _is_met(bond: Bond) -> bool:
    return bool(bond.familiarity or bond.pad != pad.ORIGIN or (bond.last_near, bond.last_named) != (None, None))
