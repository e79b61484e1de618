"""Letting those who rose as people came or went sit down again, where the text forgets them."""

from collections.abc import Sequence

from greenroom.content.transcripts.directions import actions
from greenroom.content.transcripts.directions.beats import Beat
from greenroom.content.transcripts.directions.deeds import Deed
from greenroom.content.transcripts.directions.passages import Turn
from greenroom.content.transcripts.directions.room import KNEES, Room
from greenroom.content.transcripts.directions.writer import Writer

_TURNS_STANDING, _TURNS_AROUND_GREETING, _TURNS_AHEAD = 5, 3, 2
_GREETINGS = ("join", "leave")
_GREETING_TOUCHES = ("handshake", "hug")


class Resitting:
    """Follows who has risen during one scene, and has gone nowhere since."""

    def __init__(self, room: Room, turns: Sequence[Turn], writer: Writer) -> None:
        self._room, self._turns, self._writer = room, turns, writer
        self._seated: set[str] = set()
        self._rose: dict[str, int] = {}  # the turn at which each did
        self._busy: dict[str, int] = {}  # the last turn at which each walked or touched someone
        self._greetings: set[int] = set()

    def note(self, turn: int, beat: Beat) -> None:
        room = self._room
        for step in (*beat.before, *beat.during, *beat.after):
            message = step.message
            if message["type"] in _GREETINGS or message.get("action") in _GREETING_TOUCHES:
                self._greetings.add(turn)
            if message["type"] in ("move", "interact"):
                self._busy |= dict.fromkeys((message["character"], message.get("with", "")), turn)
        seated = {name for name, on in room.resting.items() if on != KNEES}
        self._rose |= dict.fromkeys(sorted(self._seated - seated), turn)
        self._rose = {
            name: rose
            for name, rose in self._rose.items()
            if name in room.present and name not in room.resting and room.near.get(name) not in room.places
        }
        self._seated = seated

    def seat(self, turn: int, line: int) -> None:
        """Those who rose together sit together, once the rest are mostly seated and nobody is about to come or go."""
        room = self._room
        ready = [name for name in self._rose if self._is_ready(name, turn)]
        rest = [name for name in room.present if name not in ready]
        if not ready or 2 * len(self._seated) < len(rest):
            return
        ahead = (it for each in self._turns[turn : turn + _TURNS_AHEAD] for it in (*each.before, *each.within))
        if any(passage.has("enter", "leave", "sit", "stand", "handshake") for passage in ahead):
            return
        for name in ready:
            if room.seat_for(name, "", None):
                self._writer.point(
                    self._writer.beat.during, line, f"{name} rose as people came or went, and sits again"
                )
                for message in actions.messages_for(Deed("sit"), name, None, room):
                    self._writer.add(message)

    def _is_ready(self, name: str, turn: int) -> bool:
        rose = self._rose[name]
        around = range(rose - _TURNS_AROUND_GREETING, rose + _TURNS_AROUND_GREETING + 1)
        has_waited = turn - max(rose, self._busy.get(name, rose)) >= _TURNS_STANDING
        return has_waited and not self._greetings.isdisjoint(around)
