"""How a cast table names a voice."""

import re

from greenroom.base.errors import GreenroomError, quote

HUB_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<name>\w+)-(?P<quality>x_low|low|medium|high)")
_EXAMPLE = "a Piper voice's name, such as en_US-john-medium"


def check_voice(voice: str | None, may_be_file: bool) -> None:
    if voice is None or HUB_NAME.fullmatch(voice):
        return
    if not may_be_file:
        raise GreenroomError(f"{quote(voice)} should be {_EXAMPLE}; a join cannot name a file")
    if not voice.lower().endswith(".onnx"):
        raise GreenroomError(f"{quote(voice)} should be {_EXAMPLE}, or the path of an .onnx file")
