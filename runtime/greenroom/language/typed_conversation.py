"""Reading a conversation that comes as lines of "Name: text"."""

import re
from collections.abc import Sequence

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import fold
from greenroom.language import reader
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast

_COLON = re.compile("[:\uff1a]")


class TypedConversation:
    """With no names given, whoever speaks joins the cast. Otherwise only those named may speak."""

    def __init__(self, names: Sequence[str]) -> None:
        if not all(name.strip() for name in names):
            raise GreenroomError("--name: is empty; give the name of someone in the cast")
        self._names, self._is_closed = {fold(name): name.strip() for name in names}, bool(names)
        self._history: list[Reading] = []
        self._check_size(len(self._names))

    def read(self, line: str) -> Reading:
        """A line with no words, or a faulty one, is left out of the history."""
        if not line.strip():
            return reader.read_line("", "", Cast())
        speaker, text = self._split(line)
        reading = reader.read_line(text, speaker, Cast.of(self._names.values()), self._history)
        self._history = reader.remembered(self._history, reading) if text else self._history
        return reading

    def _split(self, line: str) -> tuple[str, str]:
        """A name may itself hold a colon."""
        opening = line[: len(line) - len(line.lstrip()) + limits.NAME_CHARACTERS + 2]
        splits = [(line[: colon.start()].strip(), line[colon.end() :].strip()) for colon in _COLON.finditer(opening)]
        for name, text in reversed(splits):
            if fold(name) in self._names:
                return self._names[fold(name)], text
        if not (splits and splits[0][0]):
            raise GreenroomError(f'{quote(line)} has no speaker; write it as "Name: what they say"')
        name, text = splits[0]
        if self._is_closed:
            raise GreenroomError(f"{unknown('speaker', name, self._names.values())} (--name gives the cast)")
        self._check_size(len(self._names) + 1)
        self._names[fold(name)] = name
        return name, text

    def _check_size(self, size: int) -> None:
        if size > limits.CAST:
            raise GreenroomError(f"the cast is over the limit of {limits.CAST} people; read a part of the conversation")
