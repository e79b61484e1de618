"""Everything that is worked out from the words of one line. It is done once, and the result goes with the line."""

from collections.abc import Iterable
from dataclasses import dataclass

from greenroom.content.protocol.readings import Affect
from greenroom.language.actor import addressing
from greenroom.language.detector import detect


@dataclass(frozen=True, slots=True)
class LineReading:
    """What a line says of its speaker's feelings, and whom it names."""

    speaker: str
    cast: frozenset[str]  # Names change how the words are read, so the reading holds only for this cast.
    affect: Affect
    called: str | None  # who is spoken to by name
    spoken_of: str | None
    about_outsider: bool

    def holds_for(self, speaker: str, cast: Iterable[str]) -> bool:
        return self.speaker == speaker and self.cast == frozenset(cast)


def read_line(text: str, speaker: str, cast: Iterable[str]) -> LineReading:
    names = list(cast)
    others = [name for name in names if name != speaker]
    return LineReading(
        speaker,
        frozenset(names),
        detect(text, names),
        addressing.called_by_name(text, others),
        addressing.spoken_of(text, others),
        addressing.is_about_an_outsider(text, names),
    )
