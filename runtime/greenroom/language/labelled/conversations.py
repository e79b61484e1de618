"""Our model-labelled conversations. training/reader/README.md has their format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from greenroom.base.files import read_text
from greenroom.language.words.cast import Cast

FOLDS = 5


@dataclass(frozen=True, slots=True)
class LabelledLine:
    """One line, with the reading that it should get."""

    speaker: str
    text: str
    to: str | None
    emotion: str
    strength: int  # 0 when neutral, and at most 3
    act: str
    purpose: str
    about: str | None
    others: dict[str, str]


@dataclass(frozen=True, slots=True)
class Conversation:
    """A labelled conversation. All its lines fall on one side of any split."""

    title: str
    kind: str
    cast: Cast
    lines: list[LabelledLine]

    @property
    def fold(self) -> int:
        return crc32(f"{self.title} {self.cast.names}".encode()) % FOLDS


def conversations_in(folder: Path) -> Iterator[Conversation]:
    for path in sorted(folder.glob("*.txt")):
        for block in read_text(path).strip().split("\n\n"):
            heading, names, *lines = block.strip().split("\n")
            title, _, kind = heading.removeprefix("# ").rpartition(" | ")
            cast = Cast.of(name.strip() for name in names.removeprefix("cast:").split(","))
            yield Conversation(title, kind, cast, [_line(each, cast) for each in lines])


def _line(written: str, cast: Cast) -> LabelledLine:
    said, to, feeling, act, move, others = (field.strip() for field in written.split("|"))
    speaker, _, text = said.partition(": ")
    (emotion, _, strength), (purpose, _, about) = feeling.partition(" "), move.partition(">")
    return LabelledLine(
        speaker,
        text,
        to if to in cast.names else None,
        emotion,
        int(strength or 0),
        act,
        "none" if purpose == "-" else purpose,
        about if about in cast.names else None,
        dict(each.strip().split("=") for each in others.split(",") if "=" in each),
    )
