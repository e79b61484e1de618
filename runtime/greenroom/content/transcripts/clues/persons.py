"""A person in a transcript, and the evidence about them."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

Pronoun = Literal["he", "she"]
# How much each kind of evidence counts. One stray pronoun does not outweigh a common name, but two do.
STATED, DESCRIBED, FIRM, GIVEN_NAME, WEAK = 1000.0, 20.0, 2.0, 1.5, 1.0
INVERSE_KIN = {"parent": "child", "child": "parent", "grandparent": "grandchild", "grandchild": "grandparent"}


@dataclass(frozen=True, slots=True)
class Clue:
    """Something that the text suggests, and why."""

    value: Any
    reason: str
    line: int = 0  # 0 for a clue that is on no one line
    weight: float = STATED

    def __str__(self) -> str:
        return f"{self.reason} (line {self.line})" if self.line else self.reason


@dataclass(eq=False, slots=True)
class Person:
    """Someone who speaks in a transcript, under one label or several."""

    name: str  # The label that the cast and events use.
    labels: tuple[str, ...]
    aliases: tuple[str, ...] = ()  # In lower case, with no punctuation or article. Each belongs to one person.
    is_unseen: bool = False  # A narrator, or everyone speaking at once.
    sameness: list[Clue] = field(default_factory=list)  # Why each further label is this person.
    # By topic: "pronoun", "age", "years", "job", "surname", "place in the family", or a key of the look.
    clues: dict[str, list[Clue]] = field(default_factory=dict)
    kin: dict["Person", list[Clue]] = field(default_factory=dict)  # What this person is to each of those.

    @property
    def pronoun(self) -> Pronoun | None:
        found: Pronoun | None = self.value("pronoun")
        return found

    def note(self, topic: str, clue: Clue) -> None:
        self.clues.setdefault(topic, []).append(clue)

    def note_kin(self, other: "Person", clue: Clue) -> None:
        if other is not self:
            inverse = Clue(INVERSE_KIN.get(clue.value, clue.value), clue.reason, clue.line, clue.weight)
            self.kin.setdefault(other, []).append(clue)
            other.kin.setdefault(self, []).append(inverse)

    def clue(self, topic: str) -> Clue | None:
        return best_of(self.clues.get(topic, []))

    def kin_to(self, other: "Person") -> str | None:
        found = best_of(self.kin.get(other, []))
        return found.value if found else None

    def value(self, topic: str) -> Any:
        found = self.clue(topic)
        return found.value if found else None


def best_of(clues: list[Clue]) -> Clue | None:
    """The strongest clue for the value that has the most weight in all, if that is enough to go on."""
    totals = defaultdict[Any, float](float)
    for clue in clues:
        totals[clue.value] += clue.weight
    enough = [clue for clue in clues if totals[clue.value] >= WEAK]
    return max(enough, key=lambda clue: (totals[clue.value], clue.weight), default=None)
