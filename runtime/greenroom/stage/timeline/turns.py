"""The order in which waiting lines are spoken."""

from collections import deque
from collections.abc import Container

from greenroom.content.protocol.events import characters_in
from greenroom.simulation.simulation import Simulation
from greenroom.stage.timeline.entries import Entry


class Turns:
    """A queue of lines for each speaker. An entry that is no longer among the `living` is passed over."""

    def __init__(self, living: Container[Entry]) -> None:
        self.queues: dict[str, deque[Entry]] = {}
        self._living = living

    def add(self, character: str, entry: Entry) -> None:
        self.queues.setdefault(character, deque()).append(entry)

    def take_all(self) -> list[Entry]:
        queued = [entry for queue in self.queues.values() for entry in queue if entry in self._living]
        self.queues.clear()
        return sorted(queued, key=lambda entry: entry.order)

    def next(self, simulation: Simulation) -> Entry | None:
        """An AI actor goes first, as its answer is no use after a long queue. A line that lands on a word cuts in."""
        lines, model = simulation.lines, simulation.model
        heads = [head for name in self.queues.keys() - lines.speaking.keys() if (head := self.head(name))]
        is_taken = model.scene.take_turns and bool(lines.speaking or simulation.ticks < lines.floor_free_at)
        ready = [head for head in heads if not head.awaits and (not is_taken or head.event.during is not None)]
        return min(ready, key=lambda head: (characters_in(head.event)[0] not in model.actors, head.order), default=None)

    def head(self, character: str) -> Entry | None:
        """It also forgets a queue that has run out."""
        queue = self.queues.get(character, deque())
        while queue and queue[0] not in self._living:
            queue.popleft()
        if not queue:
            self.queues.pop(character, None)
        return queue[0] if queue else None


def takes_a_turn(entry: Entry) -> bool:
    """A line that waits keeps its speaker's later lines behind it, unless it might be waiting for one of those."""
    awaited = entry.awaits
    if entry.then_awaits:
        return False
    if entry.has_turn or awaited is None or awaited.phase in ("speaking", "ended"):
        return True
    return awaited.say is not None and awaited.say.has_turn
