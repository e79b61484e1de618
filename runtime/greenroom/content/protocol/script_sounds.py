"""The sound files that a script names."""

from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, at_field
from greenroom.content.protocol.sounds import Sound, read_sound


class ScriptSounds:
    """Puts each `audio_file` into its event as `audio`, so that nothing later needs the file."""

    def __init__(self, folder: Path, opened: list[Path] | None) -> None:
        """`opened` collects the files, even one that has a fault, so that mending it is noticed."""
        self._folder, self._opened = folder, [] if opened is None else opened
        self._sounds: dict[Path, Sound] = {}
        self._bytes = 0

    def put_into(self, message: object) -> object:
        if not (isinstance(message, dict) and "audio_file" in message and message.get("type") in ("say", "more")):
            return message
        fields = dict(message)
        if (name := fields.pop("audio_file")) is None:
            return fields
        if fields.get("audio") is not None:
            raise FieldError(("audio_file",), "cannot go with `audio`; keep one")
        return fields | {"audio": at_field(("audio_file",), self._sound, name)}

    def _sound(self, name: object) -> Sound:
        if not isinstance(name, str) or not 0 < len(name) <= limits.TEXT_CHARACTERS:
            raise GreenroomError("should be the path of a WAV file, from the script's folder")
        path = self._folder / name.replace("\\", "/")
        if path not in self._sounds:
            self._opened.append(path)
            self._sounds[path] = read_sound(path)
        self._bytes += len(self._sounds[path].wav)  # A snapshot or a sweep's job holds a copy for each use.
        if self._bytes > limits.SCRIPT_SOUND_BYTES:
            raise GreenroomError(f"takes the script's sound past the limit of {limits.SCRIPT_SOUND_BYTES // 2**20} MiB")
        return self._sounds[path]
