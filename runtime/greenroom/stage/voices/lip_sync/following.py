"""Giving each piece of a line the visemes and word times that its sender left out."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from greenroom.content.protocol.events import Piece
from greenroom.content.protocol.sounds import Sound
from greenroom.content.protocol.wav_files import Wav
from greenroom.motion.clips.speech_tracks import REST, Visemes
from greenroom.stage.voices.lip_sync import shape_model
from greenroom.stage.voices.lip_sync.hearing import Hearing, Singles
from greenroom.stage.voices.lip_sync.shape_choice import ShapeChoice
from greenroom.stage.voices.lip_sync.word_alignment import UNSPELLED, WordAlignment

P = TypeVar("P", bound=Piece)
_SPELLING_ODDS = 4.0  # A shape is so much likelier where the text has it.
_WHOLE_PHRASE_SECONDS = 0.4  # A piece with text and this much sound probably says all of that text.
_STEADY_STEPS, _STEADY_SHARE = 25, 0.9


class _Timing(NamedTuple):
    visemes: Visemes
    word_times: tuple[float, ...] | None  # None leaves them to be estimated.


class _Rehearsal(NamedTuple):
    before: "LipSync"
    context: tuple[str, bool, bool]
    timing: _Timing
    after: "LipSync"


@dataclass(frozen=True, slots=True)
class RehearsedSound(Sound):
    """A long sound that keeps what was found in it, so that the work can be done ahead and on another thread."""

    rehearsals: list[_Rehearsal] = field(default_factory=list, repr=False, compare=False)

    @classmethod
    def of(cls, sound: Sound) -> "RehearsedSound":
        return cls(sound.wav, sound.seconds, sound.key)


@dataclass(slots=True)
class LipSync:
    """What is remembered from one piece of a line to the next. A snapshot holds it as JSON."""

    hearing: Hearing = field(default_factory=Hearing)
    choice: ShapeChoice = field(default_factory=ShapeChoice)
    alignment: WordAlignment | None = field(default_factory=WordAlignment)  # None once the words' times are not ours.

    def timed(self, piece: P, text: str, is_last: bool) -> P:
        """`text` is the line's so far, with this piece's."""
        if piece.word_times or (piece.visemes and not piece.audio):
            self.alignment = None
        if (sound := piece.audio) is None:
            return piece
        found: dict[str, Any] = {"audio": Sound(sound.wav, sound.seconds, sound.key)}
        if self.alignment and not text and is_last:
            self.alignment = None
        if self.alignment or not piece.visemes:
            timing = self._recalled(sound, (text, bool(piece.text.strip()), is_last))
            found["visemes"] = piece.visemes or timing.visemes
            if timing.word_times is not None and text:
                found["word_times"] = timing.word_times
        return piece.model_copy(update=found)

    def _recalled(self, sound: Sound, context: tuple[str, bool, bool]) -> _Timing:
        if not isinstance(sound, RehearsedSound):
            return self._timing(sound, *context)
        known = next((each for each in sound.rehearsals if (each.before, each.context) == (self, context)), None)
        if known is None:
            after = deepcopy(self)
            known = _Rehearsal(deepcopy(self), context, after._timing(sound, *context), after)
            sound.rehearsals[:] = [known]
        after = deepcopy(known.after)
        self.hearing, self.choice, self.alignment = after.hearing, after.choice, after.alignment
        return known.timing

    def _timing(self, sound: Sound, text: str, has_own_text: bool, is_last: bool) -> _Timing:
        wav = Wav.read(sound.wav)
        heard = self.hearing.hear(wav.samples(), wav.rate)
        if not len(heard.starts):
            return _Timing(((0.0, self.choice.shape),), () if self.alignment else None)
        chances, starts, word_times = shape_model.chances(heard), heard.starts.clip(0).round(3), None
        may_end = has_own_text and sound.seconds >= _WHOLE_PHRASE_SECONDS
        if self._is_steady(chances):
            self.alignment = None
        aligned = self.alignment and self.alignment.follow(chances, text.split(), may_end, is_last)
        if aligned:
            word_times, steps = tuple(starts[aligned.first_steps].tolist()), np.flatnonzero(aligned.shapes % UNSPELLED)
            chances[steps, aligned.shapes[steps]] *= _SPELLING_ODDS
        if not (aligned and self.alignment) or self.alignment.is_lost:
            self.alignment = None
        shapes = self.choice.follow(chances)
        changes = [step for step, shape in enumerate(shapes) if not step or shape != shapes[step - 1]]
        return _Timing(tuple((float(starts[step]), shapes[step]) for step in changes), word_times)

    def _is_steady(self, chances: Singles) -> bool:
        """A beep or a long note says nothing of where the words are."""
        counts = np.bincount(chances.argmax(axis=1), minlength=len(shape_model.SHAPES))
        counts[shape_model.SHAPES.index(REST)] = 0
        is_held = self.choice.shape != REST and self.choice.held > _STEADY_STEPS
        return is_held or bool(counts.max() > max(_STEADY_STEPS, _STEADY_SHARE * counts.sum()))
