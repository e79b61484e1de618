"""Who is speaking, and the lines that wait their turn."""

from collections import deque
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field, replace

from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import Say
from greenroom.motion.clips.speech_tracks import natural_seconds

_BREATH_TICKS = 3  # Between turns, when the whole cast takes turns.


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is being spoken."""

    say: Say
    began: int  # ticks
    ends: int


@dataclass(slots=True)
class Lines:
    """The line that each character is speaking, and those that each has still to say."""

    speaking: dict[str, Line] = field(default_factory=dict)
    waiting: dict[str, deque[tuple[int, Say]]] = field(default_factory=dict)  # Numbered in order of arrival.
    arrived: int = 0
    floor_free_at: int = 0

    def count_waiting(self) -> int:
        return sum(map(len, self.waiting.values()))

    def add(self, say: Say) -> None:
        self.waiting.setdefault(say.character, deque()).append((self.arrived, say))
        self.arrived += 1

    def cancel(self, character: str) -> Line | None:
        """Drops a character's lines, and gives the one that was cut off."""
        self.waiting.pop(character, None)
        return self.speaking.pop(character, None)

    def rewrite(self, line_id: int, change: Callable[[Say], Say | None]) -> bool:
        """Changes a waiting line, or drops it for None. False if no such line is waiting."""
        for character, queue in self.waiting.items():
            for place, (number, say) in enumerate(queue):
                if say.id == line_id:
                    del queue[place]
                    if new := change(say):
                        queue.insert(place, (number, new))
                    if not queue:
                        del self.waiting[character]
                    return True
        return False

    def cut_off(self, line_id: int) -> None:
        self.speaking = {name: line for name, line in self.speaking.items() if line.say.id != line_id}

    def respell(self, old: str, new: str) -> None:
        if line := self.speaking.pop(old, None):
            self.speaking[new] = replace(line, say=line.say.model_copy(update={"character": new}))
        if queue := self.waiting.pop(old, None):
            self.waiting[new] = deque((number, say.model_copy(update={"character": new})) for number, say in queue)

    def finish(self, tick: int) -> list[Line]:
        ended = [line for line in self.speaking.values() if line.ends <= tick]
        for line in ended:
            del self.speaking[line.say.character]
            self.floor_free_at = tick + _BREATH_TICKS
        return ended

    def begin(self, tick: int, take_turns: bool, first: Container[str]) -> Iterator[Line]:
        """Those in `first` go before the rest: an AI actor's answer is no use after a long queue."""
        ready = self.waiting.keys() - self.speaking.keys()
        for character in sorted(ready, key=lambda name: (name not in first, self.waiting[name][0][0])):
            if take_turns and (self.speaking or tick < self.floor_free_at):
                return
            _, say = self.waiting[character].popleft()
            if not self.waiting[character]:
                del self.waiting[character]
            line = Line(say, tick, tick + max(ticks_in(say.seconds or natural_seconds(say.text, say.visemes)), 1))
            self.speaking[character] = line
            yield line
