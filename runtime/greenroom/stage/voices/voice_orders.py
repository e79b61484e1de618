"""Ordering a voice, waiting for it, and putting it into an event."""

import logging
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import at_field
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import More, Piece, Say
from greenroom.content.protocol.sounds import sound_of
from greenroom.content.scenes.scene import Scene
from greenroom.motion.clips.speech_tracks import natural_seconds
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip

log = logging.getLogger("greenroom")
P = TypeVar("P", Say, More)
LINES_AHEAD = 4


def prepare(synthesiser: SpeechSynthesiser, chooser: VoiceChooser, scene: Scene) -> None:
    """Load the cast's voices, so that a fault is found before anything starts."""
    chooser.admit(scene)
    for member in scene.everyone():
        at_field(("cast", member.name, "voice"), synthesiser.order(chooser.voice(member), None).result)


def brings_own_voice(piece: Piece) -> bool:
    """With visemes and no sound, the sender plays the sound itself."""
    return bool(piece.audio or piece.visemes)


def with_voice(piece: P, order: Future[VoiceClip]) -> P:
    """It waits for the order. A piece that has nothing to say, or whose voice failed, comes back as it was."""
    try:
        clip = order.result()
        if not clip.visemes:
            return piece
        audio = sound_of(Path(clip.file).read_bytes())
    except (GreenroomError, OSError, ValueError) as error:
        log.warning("%s says %s silently: %s", piece.character, quote(piece.text), error)
        return piece
    return piece.model_copy(update={"audio": audio, "visemes": clip.visemes, "word_times": clip.word_times})


@dataclass(slots=True)
class VoiceWait:
    """The wait for one order. If it is `patient`, asking blocks until the voice is ready."""

    order: Future[VoiceClip]
    patient: bool
    waited: int = 0  # ticks as the first in its queue

    def voiced(self, piece: P, give_up: bool = False) -> P | None:
        """None while the piece must wait. Ask once in each tick."""
        if self.patient or self.order.done():
            return with_voice(piece, self.order)
        self.waited += 1
        if self.waited > ticks_in(limits.VOICE_WAIT_SECONDS + natural_seconds(piece.text)):
            log.warning("%s says %s silently: the voice took too long", piece.character, quote(piece.text))
        elif not give_up:
            return None
        self.order.cancel()
        return piece
