"""Who is on stage during one scene, and whether someone who appears was there all along or has to come in."""

from collections.abc import Callable, Collection, Iterable, Sequence

from greenroom.content.transcripts.directions.deeds import ENTRANCES
from greenroom.content.transcripts.directions.passages import Turn
from greenroom.content.transcripts.directions.room import Room

_OPENING_TURNS, _LONG_SILENT_TURNS = 4, 12
_TURNS_AHEAD, _TURNS_WHILE_GOING = 6, 3


class Presence:
    """Until a scene's `opening` is known, it collects those who turn out to have been there."""

    def __init__(
        self, room: Room, turns: Sequence[Turn], opening: list[str] | None, absent: Collection[str], is_script: bool
    ) -> None:
        """The `absent` are off stage at first whatever the text says."""
        self._room, self._turns, self._is_script, self._collects = room, turns, is_script, opening is None
        self.opening = list(opening or ())
        self.seen = {*self.opening, *absent}
        self.turn = 0
        self.has_entrance = False  # since the first line
        self._opening_names_someone = False
        self._heard: dict[str, int] = {}  # the turn at which each was said to be heard outside
        self._last_active: dict[str, int] = {}
        self.unmarked_exits: dict[int, list[str]] = {}  # by the turn after which they must have left
        for name in self.opening:
            room.add(name)

    @property
    def speaker(self) -> str:
        """Of the turn that is in hand."""
        return self._turns[self.turn].speaker

    def find_there(self, name: str) -> bool:
        """Whether they are on stage, or can be taken to have been from the start."""
        if name not in self.seen and self._collects and not self._is_late():
            self._opening_names_someone |= self.turn == 0
            self.opening.append(name)
            self.add(name)
        return name in self._room.present

    def add(self, name: str) -> None:
        self.seen.add(name)
        self.note_active([name])
        self._heard.pop(name, None)
        self._room.add(name)

    def note_active(self, people: Iterable[str]) -> None:
        self._last_active |= dict.fromkeys(people, self.turn)

    def note_second_entrance(self, name: str, is_sure: bool) -> None:
        """Someone who comes in while on stage must have gone out, if they have had no part in things for a while."""
        last = self._last_active.get(name, self.turn)
        if self.turn - last > (_TURNS_WHILE_GOING if is_sure else _TURNS_AHEAD):
            self.unmarked_exits.setdefault(last, []).append(name)

    def hear(self, name: str) -> None:
        if name not in self._room.present:
            self._heard[name] = self.turn

    def is_heard(self, name: str) -> bool:
        return name in self._heard and self.turn - self._heard[name] < _TURNS_AHEAD

    def enters_soon(self, name: str, numbered: Callable[[str], list[str]]) -> bool:
        for turn in self._turns[self.turn + 1 : self.turn + 2 * _TURNS_AHEAD]:
            is_own = turn.speaker == name and any("@" not in it for each in turn.within for it in each.entering())
            if is_own or any(name in numbered(it) for each in (*turn.before, *turn.within) for it in each.entering()):
                return True
        return False

    def speaks_soon(self, name: str, first: int, turns: int = _TURNS_AHEAD) -> int | None:
        """The next turn of theirs, from `first`, unless anyone enters before it or it is spoken out of sight."""
        for index, turn in enumerate(self._turns[first : first + turns], first):
            passages = [*(turn.before if index > self.turn else ()), *turn.within]
            if any(each.has(*ENTRANCES, "bring_in") for each in passages):
                return None
            if turn.speaker == name:
                return None if any(each.is_voice_off for each in turn.within) else index
        return None

    def last_turn_while_going(self, name: str) -> int:
        """Those who talk as they go out are not gone until they stop."""
        last = self.turn
        while (following := self.speaks_soon(name, last + 1, _TURNS_WHILE_GOING)) is not None:
            last = following
        return last

    def _is_late(self) -> bool:
        """In a chat or a meeting, those who have said nothing yet are listening."""
        is_overdue = self._opening_names_someone and self.turn >= _LONG_SILENT_TURNS
        return self._is_script and self.turn >= _OPENING_TURNS and (self.has_entrance or is_overdue)
