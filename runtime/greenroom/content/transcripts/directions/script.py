"""A transcript as a script in which its directions happen."""

from dataclasses import dataclass
from typing import Any

from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts.cues import Remark, Transcript
from greenroom.content.transcripts.reading import transcript_messages


@dataclass(frozen=True, slots=True)
class ScriptLine:
    """A message, the line of the transcript that it comes from, and why it is there unless it is simply spoken."""

    line: int
    message: dict[str, Any]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class DirectedScript:
    """All that follows from a transcript's lines and directions."""

    scene: Scene  # Whoever is absent at the start is off stage.
    messages: list[ScriptLine]
    not_understood: list[Remark]

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.scene.cast)


def directed_script(transcript: Transcript, scene: Scene, close_gaps: bool = False) -> DirectedScript:
    """Everyone who speaks must be in the scene, on stage or off."""
    return DirectedScript(scene, [ScriptLine(*each) for each in transcript_messages(transcript, close_gaps)], [])
