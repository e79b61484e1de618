"""What a character is doing about another, and why."""

from dataclasses import dataclass
from typing import Any

from greenroom.base.schema import display_name
from greenroom.content.psychology.actions import Action
from greenroom.simulation.simulation import Simulation

VERBS: dict[Action, str] = {
    "approach": "approaches",
    "comfort": "comforts",
    "shield": "shields",
    "confront": "confronts",
    "avoid": "avoids",
    "flee": "flees from",
    "turn_away": "turns away from",
    "celebrate": "celebrates with",
}


@dataclass(frozen=True, slots=True)
class Doing:
    """A character's present action, with what led to it. Characters are named as in the scene."""

    character: str
    action: Action
    target: str
    threat: str | None  # whom a shield keeps off
    cause: str  # "sees" or "feels"
    emotion: str
    kind: str | None  # of the character's relationship to the target

    @property
    def sentence(self) -> str:
        name, target, emotion = display_name(self.character), display_name(self.target), self.emotion.replace("_", " ")
        deed = f"{name} {VERBS[self.action]} {target}" + (f" from {display_name(self.threat)}" if self.threat else "")
        reasons = [f"feels {emotion}" if self.cause == "feels" else f"sees {target}'s {emotion}"]
        if self.emotion == "neutral":  # A shield can come before any fear has been shown.
            reasons = [f"sees that {target} is threatened"]
        reasons += [f"is {target}'s {self.kind.replace('_', ' ')}"] if self.kind else []
        return f"{deed}, because {name} {' and '.join(reasons)}."

    def message(self) -> dict[str, Any]:
        threat = {"threat": self.threat} if self.threat else {}
        return {"does": self.action, "target": self.target, **threat, self.cause: self.emotion, "why": self.sentence}


def doing_of(simulation: Simulation, character: int) -> Doing | None:
    if (impulse := simulation.errands.people[character].impulse) is None:
        return None
    name = simulation.model.names[character]
    relationship = simulation.model.scene.relationship(name, impulse.target)
    kind = relationship.kind if relationship else None
    return Doing(name, impulse.action, impulse.target, impulse.threat, *impulse.cause, kind)
