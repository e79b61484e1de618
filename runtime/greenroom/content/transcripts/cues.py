"""What every kind of transcript is read into."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.content.transcripts.stamps import Stamp

if TYPE_CHECKING:
    from greenroom.content.transcripts.people import People

# What marks a direction among the words. People who type a chat mean their brackets, but in role-play not their stars.
Marks = Literal["brackets and stars", "stars", "nothing"]


class LineError(GreenroomError):
    """A fault on a known line, to which the reader adds the file's name."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")


@dataclass(slots=True)
class Cue:
    """One turn of a transcript: who speaks, their words, and the line of the file on which it begins."""

    line: int
    speaker: str
    text: str
    stamp: Stamp | None = None
    aside: str = ""  # A direction beside the name.
    fields: dict[str, Any] = field(default_factory=dict)  # Further keys of its `say` event.

    def go_on(self, words: str) -> None:
        self.text += " " + words
        if len(self.text) > limits.LINE_BYTES:  # Directions are still in it, so the exact check comes later.
            raise too_long(self.line)


@dataclass(frozen=True, slots=True)
class Direction:
    """A stage direction or a scene heading. It is never spoken."""

    line: int  # For one within a cue, this is the line on which the cue begins.
    text: str
    cue: int  # The index of the cue that it is within, or else of the next one.
    offset: int | None = None  # Within a cue, how many of its characters are spoken first.
    is_heading: bool = False


@dataclass(frozen=True, slots=True)
class Remark:
    """Something to tell the user about a line of the file."""

    line: int
    text: str
    reason: str


@dataclass(slots=True)
class Transcript:
    """All that a reader found. Each line with words in it belongs to a cue, a direction or what was skipped."""

    layout: str
    marks: Marks = "brackets and stars"
    cues: list[Cue] = field(default_factory=list)
    directions: list[Direction] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)  # Guesses, of which every command warns.
    period: str = "modern"  # Or "victorian" or "older", as drafting decides. Headings choose sets that suit it.
    people: "People | None" = field(default=None, compare=False, repr=False)  # Kept here by `people_in`.

    def direct(self, line: int, text: str, is_heading: bool = False) -> None:
        if text[:1] + text[-1:] in ("[]", "()", "**") and text[-1] not in text[1:-1]:
            text = text[1:-1]
        self.directions.append(Direction(line, text.strip(), len(self.cues), None, is_heading))

    def skip(self, line: int, text: str, kind: str) -> None:
        if text.strip():
            self.skipped.append(Remark(line, text.strip(), kind))

    def doubt(self, line: int, text: str, guess_and_fix: str) -> None:
        self.doubts.append(Remark(line, text, guess_and_fix))


NOTICE, FRONT_MATTER, BACK_MATTER = "the program's notices", "titles and front matter", "what follows the end"
COMMENT, WORDLESS = "notes and comments", "entries with no words"


def too_long(line: int) -> LineError:
    return LineError(
        line, f"runs past the limit of {limits.TEXT_CHARACTERS:,} characters; split it, or close its quotes"
    )
