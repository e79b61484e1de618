"""The sound of a frame's lines, cut into blocks for the pages that play it."""

import base64
import json
from dataclasses import dataclass, field

from greenroom.stage.frames.line_sound import LineSound
from greenroom.web.viewer import messages

_LATENESS_SECONDS = 0.5  # A page holds its picture back this long, so as not to lose the start of a line.


@dataclass(frozen=True, slots=True)
class SoundBlocks:
    """One frame's sound. Pages that keep up need the same blocks, so each is encoded once."""

    lines: tuple[LineSound, ...] = ()
    time: float = 0.0
    _encoded: dict[tuple[str, range], bytes] = field(default_factory=dict, compare=False)

    def describe(self) -> messages.Sounding:
        return {"sounding": list(map(_name, self.lines))}

    def after(self, given: dict[str, int]) -> tuple[list[bytes], dict[str, int]]:
        """The messages for a page that has each line up to some sample, and what it will then have."""
        blocks, reached = [], {}
        for line in self.lines:
            name = _name(line)
            reached[name] = given.get(name, 0)
            if wanted := line.unplayed(reached[name], self.time, _LATENESS_SECONDS):
                blocks.append(self._block(line, wanted))
                reached[name] = wanted.stop
        return blocks, reached

    def _block(self, line: LineSound, wanted: range) -> bytes:
        if (key := (_name(line), wanted)) not in self._encoded:
            samples = base64.b64encode(line.pcm(wanted.start, wanted.stop)).decode()
            block: messages.SoundBlock = {"line": _name(line), "first": wanted.start, "samples": samples}
            self._encoded[key] = json.dumps({"sound": block}).encode()
        return self._encoded[key]


def _name(line: LineSound) -> str:
    return f"{line.began} {line.character}"
