"""Turning the pieces of a line, as they are sent, into the words to show and the events that land on them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from greenroom.base import limits
from greenroom.content.animation.tags import Acting
from greenroom.content.protocol.events import Event, Feel, Gesture, Manner, More, Say, Sentence
from greenroom.stage.dialogue.line_reader import LineReader, Wanted
from greenroom.stage.dialogue.tag_filter import TagFilter
from greenroom.stage.voices.lip_sync.following import LipSync

P = TypeVar("P", Say, More)
OnWord = tuple[int, Event]

# A full stop at the very end counts, unless a number may go on. It is better to read twice than to feel late.
_SENTENCE_END = re.compile(r"""[.!?\u2026]+["')\u201d\u2019]*(?=\s)|(?:(?<!\d)\.|[!?\u2026])$|[\n\u3002\uff01\uff1f]""")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St|Prof|e\.g|i\.e|vs)$")
_LONGEST_SENTENCE = 400


@dataclass(frozen=True, slots=True)
class Readers:
    """What the scene wants read from a line, and the means to read it."""

    lines: LineReader
    wanted: Wanted
    acting_of: Callable[[str], Acting | None]  # for a tag


@dataclass(slots=True)
class LineStream:
    """What must be remembered from one piece of a line to the next."""

    tags: TagFilter | None
    to: str | None
    reads_emotion: bool  # False once the sender has said how the line feels.
    reads_tone: bool
    text: str = ""  # as shown
    read: int = 0  # so many characters of it have been read as sentences
    sent: int = 0  # characters
    timings: int = 0  # the visemes and word times that were sent
    tagged_from: int = limits.STREAMED_CHARACTERS  # the place in the text of the first tag that named an emotion
    lip_sync: LipSync | None = None

    @classmethod
    def of(cls, say: Say) -> "LineStream":
        return cls(TagFilter() if say.tags else None, say.to, say.emotion is None, say.tone is None)

    def take(self, piece: P, readers: Readers) -> tuple[P, list[OnWord]]:
        """The piece as it is to be spoken, and what is to happen on words of the line."""
        is_last: bool = piece.end if isinstance(piece, More) else not piece.open
        self.sent += len(piece.text)
        self.timings += len(piece.visemes) + len(piece.word_times)
        tagged: list[OnWord] = []
        if self.tags:
            text, tags = self.tags.take(piece.text, is_last, lambda tag: readers.acting_of(tag) is not None)
            piece = piece.model_copy(update={"text": text})
            for place, tag in tags:
                piece = self._act(piece, len(self.text) + place, readers.acting_of(tag) or Acting(), tagged)
        self.text += piece.text
        if piece.audio or piece.visemes or piece.word_times:
            self.lip_sync = self.lip_sync or LipSync()
            piece = self.lip_sync.timed(piece, self.text, is_last)
        is_whole = isinstance(piece, Say) and is_last
        return piece, tagged if is_whole else [*self._sentences(piece.character, readers, is_last), *tagged]

    def _act(self, piece: P, place: int, acting: Acting, tagged: list[OnWord]) -> P:
        """A tag lands on the word that follows it. An emotion before the first word is the line's own."""
        word, character = len((self.text + piece.text)[:place].split()), piece.character
        if acting.clip:
            tagged.append((word, Gesture(type="gesture", character=character, clip=acting.clip)))
        if acting.emotion:
            feeling = acting.model_dump(include={"emotion", "intensity"}, exclude_none=True)
            if not acting.clip:  # A laugh passes, but a named emotion outranks the reading of what follows.
                self.tagged_from = min(place, self.tagged_from)
            if isinstance(piece, Say) and not word and piece.emotion is None and not acting.clip:
                return piece.model_copy(update=feeling)
            tagged.append((word, Feel(type="emotion", character=character, **feeling)))
        return piece

    def _sentences(self, character: str, readers: Readers, is_last: bool) -> Iterator[OnWord]:
        ends = sentence_ends(self.text, self.read)
        is_overlong = len(self.text) - (ends[-1] if ends else self.read) > _LONGEST_SENTENCE
        for end in [*ends, *[len(self.text)] * (is_last or is_overlong)]:
            word, text, self.read = len(self.text[: self.read].split()), self.text[self.read : end].strip(), end
            if text and (sentence := self._read(character, text[: limits.TEXT_CHARACTERS], readers)):
                yield word, sentence

    def _read(self, character: str, text: str, readers: Readers) -> Sentence | None:
        emotion = readers.wanted.emotion and self.reads_emotion and self.read <= self.tagged_from
        wanted = replace(
            readers.wanted, emotion=emotion, tone=readers.wanted.tone and self.reads_tone, everything=False
        )
        if not (wanted.emotion or wanted.tone):
            return None
        say = readers.lines.read(Say(type="say", character=character, text=text, to=self.to), wanted)
        manner = {field: getattr(say, field) for field in Manner.model_fields if field in say.model_fields_set}
        return Sentence(type="sentence", character=character, text=text, **manner)


def sentence_ends(text: str, start: int) -> list[int]:
    """The places after `start` at which a sentence ends, in text that may go on."""
    return [
        end.end()
        for end in _SENTENCE_END.finditer(text, start)
        if not (end[0] == "." and _TITLE.search(text[max(end.start() - 5, 0) : end.start()]))
    ]
