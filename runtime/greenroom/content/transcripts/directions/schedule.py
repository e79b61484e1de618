"""When each line and step happens. They wait for one another, so they keep in step however long each takes.

Written times are kept, and then only the steps wait. With none, each `at` is the earliest that its event can come.
"""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass

from greenroom.base import limits
from greenroom.content.transcripts import pace
from greenroom.content.transcripts.directions.beats import Beat, Message, ScriptLine, Step

_LASTING = ("join", "leave", "move", "posture", "interact", "gesture")
_OF_THE_BODY = (*_LASTING, "hold")
_HOLDS_UP_TALK = ("join", "interact")  # Others talk on while someone sits down or crosses the room.
_LEAST_STEP_SECONDS, _ENTRANCE_SECONDS = 1.0, 4.0
_SURELY_OVER_SECONDS = 45.0
_WORDS_IN_A_STEP = 20  # So many words later, an earlier step of the line is over.


@dataclass(frozen=True, slots=True)
class _Action:
    """The last thing that someone was given to do."""

    id: str
    kind: str
    at: float
    beat: int
    line: str  # the id of the one that it is within, if any
    word: int
    waits: tuple[str, ...]


class Schedule:
    """Takes cuts and beats in order, and gives each of their messages its time and its waits."""

    def __init__(self, written_times: list[float] | None, has_steps: bool) -> None:
        """There is a written time for each line that will be added, or else none."""
        self.messages: list[ScriptLine] = []
        self._keeps_times, self._has_steps = written_times is not None, has_steps
        self._coming = deque(written_times or ())
        self._clock = self._latest = 0.0  # The second is the `at` of the last message.
        self._last_cut = ""
        self._gate: list[str] = []  # Whatever comes next waits for these.
        self._actions: dict[str, _Action] = {}
        self._wanted: dict[str, list[str]] = {}  # Actions aimed at each person, who must not leave before them.
        self._last_lines: dict[str, str] = {}
        self._late_joins: dict[str, str] = {}  # With written times, a line waits only for its speaker to be back.
        self._follows: dict[str, set[str]] = {}  # what each id is known to come after
        self._ids, self._beat = Counter[str](), 0

    def cut(self, steps: list[ScriptLine]) -> None:
        """The first is a `set`, and they all happen on its tick."""
        waits = self._needed([*self._gate, *self._last_lines.values(), *(each.id for each in self._actions.values())])
        self._make_room(0.0)
        name = self._last_cut = self._write(steps[0], waits, is_named=True)
        for step in steps[1:]:
            self._write(step, waits)
            if step.message["type"] == "join":
                self._late_joins[step.message["character"]] = name
        self._gate, self._actions, self._wanted, self._last_lines = [name], {}, {}, {}

    def add(self, beat: Beat) -> None:
        self._beat += 1
        if not self._has_steps:
            for line in beat.lines:
                self._speak(line, [])
            return
        self._actions = {
            name: each
            for name, each in self._actions.items()
            if each.kind == "leave" or self._clock - each.at < _SURELY_OVER_SECONDS
        }
        self._in_order(beat.before, holds_up_talk=True)
        self._lines_with_steps(beat)
        self._in_order(beat.after, holds_up_talk=not beat.lines)

    def _make_room(self, seconds: float) -> None:
        """Steps begin that long before the next written time, if the last line lets them."""
        if self._coming:
            self._clock = max(self._latest, min(self._clock, self._coming[0] - seconds))

    def _in_order(self, steps: list[Step], holds_up_talk: bool) -> None:
        """Different people act at once, but an entrance, a pause or a touch is seen through before the next thing."""
        self._make_room(_ENTRANCE_SECONDS * any(step.message["type"] == "join" for step in steps))
        gate, ends, pending = self._gate, list[str](), list[str]()
        for step in steps:
            kind = step.message["type"]
            if not step.is_with_last:
                gate, pending = self._needed([*gate, *(ends if kind == "join" or step.is_pause else pending)]), []
            waits = [*gate, *self._waits_of(step)]
            if self._keeps_times and kind == "join":
                gone = self._actions.get(step.message["character"])
                waits = [gone.id] if gone else [self._last_cut] * bool(self._last_cut)
            name = self._take(step, waits)
            if name and (kind in _HOLDS_UP_TALK or step.is_pause):
                pending.append(name)
            if name and (holds_up_talk or name in pending):
                ends.append(name)
        self._gate = self._needed([*gate, *ends])
        self._clock += _LEAST_STEP_SECONDS * (bool(ends) and not self._keeps_times)

    def _lines_with_steps(self, beat: Beat) -> None:
        first_word, steps = 0, list(beat.during)
        for line in beat.lines:
            words = len(line.message.get("text", "").split())
            own = [step for step in steps if first_word <= step.word < first_word + words]
            earlier = [name for step in own for name in self._waits_of(step)]
            late_join = self._late_joins.get(line.message["character"])
            waits = [late_join] * bool(late_join) if self._keeps_times else [*self._gate, *earlier]
            name = self._speak(line, self._needed(filter(None, waits)))
            self._gate = [name] if name else self._gate
            ended, self._clock = self._clock, self._latest
            for step in own:
                self._land(step, name, step.word - first_word)
            self._clock, first_word = ended, first_word + words

    def _land(self, step: Step, line: str, word: int) -> None:
        """It lands on its word, unless it must follow something that may not be over by then."""
        kind, waits = step.message["type"], []
        for name in _people_in(step.message):
            action = self._actions.get(name)
            if action and action.line == line:
                is_near = step.word - action.word < _WORDS_IN_A_STEP
                waits += self._behind(step, name, action) if is_near or action.kind == "join" else []
            elif action and self._keeps_times:  # The line has not waited for it.
                is_recent = self._clock - action.at < _ENTRANCE_SECONDS or action.id == self._late_joins.get(name)
                waits += self._behind(step, name, action) if is_recent or action.kind == "leave" else []
        if kind == "leave" and self._keeps_times and (last := self._last_lines.get(step.message["character"])):
            waits += [last, line]
        name = self._take(step, waits, line, word)
        if step.message["type"] in _HOLDS_UP_TALK:
            self._gate.append(name)

    def _behind(self, step: Step, name: str, action: _Action) -> list[str]:
        """What a step must wait for on account of one of its people. A look or a feeling goes with any action."""
        kind, is_own = step.message["type"], name == step.message["character"]
        if kind == "interact" and not is_own and action.kind == "move":  # They set out together.
            return list(action.waits)
        is_in_the_way = (is_own or kind == "interact") and kind in _OF_THE_BODY
        follows = is_own and action.beat == self._beat and not action.line
        return [action.id] if action.kind == "join" or is_in_the_way or follows else []

    def _waits_of(self, step: Step) -> list[str]:
        kind, who = step.message["type"], step.message["character"]
        actions = ((name, self._actions[name]) for name in _people_in(step.message) if name in self._actions)
        waits = [each for name, action in actions for each in self._behind(step, name, action)]
        if self._keeps_times:  # The line that it follows may not have waited for these.
            waits += filter(None, [self._last_cut, *map(self._late_joins.get, _people_in(step.message))])
        if kind == "leave":
            waits += [*self._wanted.get(who, ()), *filter(None, [self._last_lines.get(who)] * self._keeps_times)]
        return waits

    def _take(self, step: Step, waits: list[str], line: str = "", word: int = 0) -> str:
        """Within a `line`, it lands on its word unless it has something to wait for."""
        kind, (who, *others) = step.message["type"], _people_in(step.message)
        waits = self._needed(waits)
        landing = {"during": line, "word": word} if line and not waits else None
        name = self._write(step, waits, kind in _LASTING or step.is_pause, landing)
        if kind in _LASTING:
            for each in [who, *others] if kind == "interact" else [who]:
                self._actions[each] = _Action(name, kind, self._clock, self._beat, line, step.word, tuple(waits))
        for other in others:
            self._wanted[other] = [name] if name else [*self._wanted.get(other, ())[-1:], *waits]
        if kind == "join":
            self._late_joins[who] = name if waits else ""
        return name

    def _speak(self, line: ScriptLine, waits: list[str]) -> str:
        message = line.message
        self._clock = self._coming.popleft() if self._keeps_times else max(self._clock, pace.FIRST_LINE_AT)
        name = self._write(line, waits, is_named=self._has_steps and message["type"] == "say")
        self._clock += pace.seconds_taken(message.get("text", ""), message)
        if name:
            self._last_lines[message["character"]] = name
        return name

    def _write(self, line: ScriptLine, waits: list[str], is_named: bool = False, landing: Message | None = None) -> str:
        """Its id, if it needs one."""
        timing: Message = {"at": round(self._clock, 3), **(landing or {})}
        self._latest = self._clock
        if waits:
            timing["after"] = waits[0] if len(waits) == 1 else waits[-limits.AWAITED_IDS :]
        name = ""
        if is_named:
            name = f"{'line' if line.message['type'] == 'say' else line.message['type']} {line.line}"
            self._ids[name] += 1
            timing["id"] = name = name if self._ids[name] == 1 else f"{name}.{self._ids[name]}"
            live = {*self._gate, *(each.id for each in self._actions.values()), *self._last_lines.values()}
            live |= {each for names in self._wanted.values() for each in names}
            self._follows[name] = {*waits, *(each for other in waits for each in self._follows[other] & live)}
        self.messages.append(ScriptLine(line.line, line.message | timing, line.reason))
        return name

    def _needed(self, waits: Iterable[str]) -> list[str]:
        """Without those that another of them already follows."""
        names = list(dict.fromkeys(waits))
        implied = {each for name in names for each in self._follows[name]}
        return [name for name in names if name not in implied]


def _people_in(message: Message) -> list[str]:
    """Its own character first. A place may be among the rest, which does no harm."""
    return [name for key in ("character", "with", "to", "target") if isinstance(name := message.get(key), str)]
