"""What the rules of both games share: turns on a state chart, seeded dice and a log. It needs no window."""

import inspect
import math
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt
from transitions import Machine

from greenroom import GreenroomError, Stage

# A turn is a generator. It sends events, and yields the seconds that the cast needs to act them out.
# It yields after its last event too, so that the event is not left to the player's time.
Turn = Iterator[float]
PLAYER = "traveller"  # The player's own character, in a game that has one.
NEXT = "next"  # The trigger that ends a phase in which the player has no move.

_LOG_LINES = 200
_T = TypeVar("_T")


class Edge(NamedTuple):
    """A transition in a game's state chart. Of those with one trigger and source, the first that holds is taken."""

    trigger: str
    source: str | list[str]
    dest: str  # "=" stays in the source
    when: Callable[[], bool] | None = None


class Blow(NamedTuple):
    """A gain or loss of health, which the window shows as a number over the character."""

    character: str
    change: int  # of health
    time: float


class Record(BaseModel):
    """The base of the games' content and saved progress. It refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Progress(Record):
    """The base of each game's saved progress. A save holds this, the phase, and the stages' snapshots."""

    seed: NonNegativeInt
    rolls: NonNegativeInt = 0
    log: list[str] = Field(default_factory=list)


P = TypeVar("P", bound=Progress)


class Game(Generic[P]):
    """The base of each game's rules: a state chart of phases, whose moves are acted out on a stage.

    A move called `buy` is the generator `_buy`. It checks first, so an illegal move changes nothing. A phase that plays
    itself, such as a monster's turn, is the generator `_during_PHASE`.
    """

    NAME: ClassVar[str]
    OPENING: ClassVar[str]  # phase
    STAGES: ClassVar[tuple[str, ...]]  # the keys of `stages`
    PROGRESS: ClassVar[type[Progress]] = Progress
    REAL_TIME: ClassVar[bool] = False  # Whether feelings go on changing while the player thinks.

    def __init__(self, progress: P, stages: dict[str, Stage], phase: str) -> None:
        self.progress, self.stages = progress, stages
        self.blows: deque[Blow] = deque(maxlen=8)
        self.fresh_lines = len(progress.log)  # How many of the log's last lines came from the latest move.
        self._turn: Turn | None = None
        self._wait = 0.0
        edges = self._chart()
        phases = sorted({edge.dest for edge in edges} - {"="} | {self.OPENING})
        self._machine = Machine(states=phases, initial=self.OPENING, auto_transitions=False)
        for edge in edges:
            for source in [edge.source] if isinstance(edge.source, str) else edge.source:
                self._machine.add_transition(edge.trigger, source, edge.dest, conditions=edge.when)
        if phase not in phases or NEXT in self._machine.get_triggers(phase):
            raise GreenroomError(f"{phase!r} is not a phase in which {self.NAME} waits for the player")
        self._machine.set_state(phase)

    @classmethod
    def new(cls, seed: int = 0) -> Self:
        raise NotImplementedError

    @property
    def phase(self) -> str:
        return str(self._machine.state)

    @property
    def busy(self) -> bool:
        """Whether a turn is being acted out."""
        return self._turn is not None

    @property
    def moves(self) -> list[str]:
        return [] if self.busy else list(self._machine.get_triggers(self.phase))

    @property
    def over(self) -> bool:
        return not (self.busy or self.moves)

    @property
    def stage(self) -> Stage:
        """The one to show."""
        return self.stages[self.STAGES[0]]

    def character(self, name: str) -> dict[str, Any]:
        """Its part of the state message."""
        return dict(self.stage.state()["characters"][name])

    def play(self, move: str, *arguments: Any) -> None:
        """Begin a move; `step` or `finish_turn` carries it out. An illegal one raises `GreenroomError`."""
        if move not in self.moves:
            now = "wait for this turn to end" if self.busy else f"choose from {', '.join(self.moves)}"
            raise GreenroomError(f"You cannot {move!r} now: {'the game is over' if self.over else now}.")
        rule = getattr(self, f"_{move}")
        try:
            turn = rule(*arguments)  # Nothing in a generator runs yet.
        except TypeError:
            needs = ", ".join(inspect.signature(rule).parameters) or "nothing more"
            raise GreenroomError(f"The move {move!r} takes {needs}.") from None
        earlier_lines = self.fresh_lines
        self._turn, self._wait = turn, 0.0
        try:
            self.fresh_lines = 0
            self._wait = next(turn, 0.0)
        except GreenroomError:
            self._turn, self.fresh_lines = None, earlier_lines
            raise
        self._machine.dispatch(move)
        self.step(0)

    def step(self, seconds: float) -> None:
        """Let time pass, in a turn or between turns. The result does not depend on how it is sliced."""
        if not 0 <= seconds < math.inf:
            raise GreenroomError(f"A step is a finite number of seconds, zero or more, not {seconds!r}.")
        while self._turn is not None and self._wait <= seconds + 1e-9:
            seconds = max(seconds - self._wait, 0.0)
            self._pass(self._wait)
            self._resume(self._turn)
        self._pass(seconds)

    def finish_turn(self) -> None:
        """Step until it is the player's move, or the game is over."""
        while self.busy:
            self.step(self._wait)

    def check(self) -> None:
        """Raise `GreenroomError` if a loaded game's phase, progress and stages do not belong together."""

    def _chart(self) -> list[Edge]:
        raise NotImplementedError

    def _pass(self, seconds: float) -> None:
        self._wait = max(self._wait - seconds, 0.0)
        for stage in {self.stages[self.STAGES[0]], self.stage}:  # The first goes on while another is shown.
            stage.step(seconds, idle=not (self.busy or self.REAL_TIME))

    def _resume(self, turn: Turn) -> None:
        wait = next(turn, None)
        self._wait = wait or 0.0
        if wait is None:
            self._turn = None
            if NEXT in self._machine.get_triggers(self.phase):
                self._machine.dispatch(NEXT)
                rule = getattr(self, f"_during_{self.phase}", None)
                self._turn = rule() if rule else None

    def _random(self) -> float:
        """From 0 to 1. It depends only on the seed and the count of rolls, which a save can hold."""
        self.progress.rolls += 1
        return random.Random(f"{self.progress.seed}/{self.progress.rolls}").random()

    def _pick(self, options: Sequence[_T]) -> _T:
        return options[int(self._random() * len(options))]

    def _roll(self, least: int, most: int) -> int:
        return self._pick(range(least, most + 1))

    def _tell(self, line: str) -> None:
        self.progress.log = [*self.progress.log, line][-_LOG_LINES:]
        self.fresh_lines += 1

    def _say(self, character: str, text: str, **more: Any) -> float:
        """It cuts off the character's last line. Returns the seconds that it takes to read."""
        self.stage.send({"type": "cancel", "character": character})
        self.stage.send({"type": "say", "character": character, "text": text, **more})
        self._tell(f"{'You' if character == PLAYER else character.title()}: \u201c{text}\u201d")
        return round(0.8 + len(text) / 30, 1)

    def _act(self, character: str, *clips: str) -> None:
        for clip in clips:
            self.stage.send({"type": "gesture", "character": character, "clip": clip})

    def _strike(self, attacker: str, target: str, damage: int, clip: str = "punch") -> Turn:
        """Act out a blow. The caller takes the health afterwards."""
        self.stage.send({"type": "look", "character": attacker, "target": target})
        self.stage.send({"type": "look", "character": target, "target": attacker})
        yield 0.2
        self._act(attacker, clip, "lunge", "swing")
        yield 0.8
        self._act(target, "flinch", "shield_head", "pull_back")
        self._mark(target, -damage)

    def _mark(self, character: str, change: int) -> None:
        self.blows.append(Blow(character, change, self.stage.state()["time"]))

    def _forget_blows(self) -> None:
        """For a change of stage: each has its own clock."""
        self.blows.clear()


def one_of(kind: str, name: object, known: Sequence[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise GreenroomError(f"There is no {kind} {name!r}" + (f"; choose from {', '.join(known)}." if known else "."))
    return name
