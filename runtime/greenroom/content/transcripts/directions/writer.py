"""Putting each step of a scene in its place among the lines."""

from dataclasses import replace

from greenroom.content.transcripts.directions.beats import Beat, DirectedSection, Message, Step

_STATES = ("posture", "move", "hold")
_OF_NO_LENGTH = ("hold", "emotion", "look")


class Writer:
    """Knows where the direction in hand stands: before, during or after a turn's lines."""

    def __init__(self, section: DirectedSection) -> None:
        self.section, self.beat = section, Beat()
        self.steps, self.source = self.beat.before, Step(0, {})
        self._has_acted: set[str] = set()

    @property
    def is_in_speech(self) -> bool:
        return self.steps is self.beat.during

    @property
    def opens_speech(self) -> bool:
        return self.is_in_speech and self.source.word == 0

    def point(self, steps: list[Step], line: int, reason: str, word: int = 0) -> None:
        self.steps, self.source = steps, Step(line, {}, reason, word)

    def add(self, message: Message, may_be_found_so: bool = False) -> None:
        """The first thing that the opening directions say of someone may be how they are found."""
        who, step = message["character"], replace(self.source, message=message)
        is_opening = not self.section.beats and self.steps is self.beat.before and who in self.section.opening
        if may_be_found_so and is_opening and who not in self._has_acted and message["type"] in _STATES:
            self.section.arranging.append(step)
        else:
            self.steps.append(step)
        if message["type"] not in _OF_NO_LENGTH:
            self._has_acted.add(who)

    def add_before_speech(self, message: Message, is_pause: bool = False) -> None:
        """For what a line waits for, if it is written at the line's start."""
        steps = self.beat.before if self.opens_speech else self.steps
        steps.append(replace(self.source, message=message, is_pause=is_pause))

    def group_from(self, first: int) -> None:
        """The steps from that index happen together."""
        self.steps[first + 1 :] = [replace(step, is_with_last=True) for step in self.steps[first + 1 :]]

    def end_beat(self) -> None:
        self.section.beats.append(self.beat)
        self.beat = Beat()
