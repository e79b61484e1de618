"""What the actors remember of the conversation. It is plain data, so that a snapshot can hold it."""

from dataclasses import dataclass, field

from greenroom.content.scenes.roles import Move
from greenroom.language.actor.sides import REMEMBERED_DEEDS, Deed


@dataclass(frozen=True, slots=True)
class Heard:
    """A line as the AI actors remember it: who said it to whom, and what was read in it."""

    speaker: str
    to: str | None  # None unless it is fairly sure.
    text: str
    family: str  # of its emotion, or "neutral"
    act: str
    confidence: float  # in the emotion
    hostile: bool
    by_actor: bool
    deed: Deed = field(default_factory=Deed)
    likely_to: str | None = None  # None if it may as well be for everyone.


@dataclass(frozen=True, slots=True)
class Reason:
    """A reason for an AI actor to speak: the move that is called for, and whom it concerns."""

    move: Move
    name: str | None = None  # whom to address
    victim: str | None = None
    confidence: float = 1.0
    cue: str | None = None  # The key of the role's cue that was heard.


@dataclass(slots=True)
class Plan:
    """The line that an AI actor has decided to say, while it waits for a pause in the conversation."""

    actor: str
    reason: Reason
    template: str
    made: int  # ticks
    pause: int
    quiet_for: int = 0
    is_owed: bool = False  # It answers someone who turned to the actor, so nothing cancels it.
    lines_since: int = 0  # Those that others have said since the one that it answers.


@dataclass(slots=True)
class Talk:
    """The AI actors' shared memory of the conversation, with the next line that one of them plans to say."""

    heard: list[Heard] = field(default_factory=list)  # The latest lines.
    lines: int = 0
    actor_lines: int = 0
    last_spoke: dict[str, int] = field(default_factory=dict)  # By line count; arriving or being invited counts too.
    used: dict[str, int] = field(default_factory=dict)  # The tick at which each template or text was said.
    last_sound: int = 0  # ticks
    last_actor_line: int = -1000
    plan: Plan | None = None
    owed: list[Plan] = field(default_factory=list)  # Those that wait behind `plan`.
    owed_lines: int = 0  # Those of `actor_lines` that were owed.
    last_reason: Reason | None = None  # for an actor's latest line
    run: int = 0  # Actors' lines since a person last spoke.
    exchange: int = 0  # Actors' lines since one that answered no other actor.

    def remember(self, line: Heard) -> None:
        self.heard = [*self.heard[1 - REMEMBERED_DEEDS :], line]
        self.lines += 1
        self.actor_lines += line.by_actor
        self.run = self.run + 1 if line.by_actor else 0
        self.last_spoke[line.speaker] = self.lines
