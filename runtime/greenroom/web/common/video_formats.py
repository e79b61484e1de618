"""Whether pupils' browsers can play an uploaded video. One that cannot is blank or silent, and shows no error."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greenroom.base.errors import GreenroomError

if TYPE_CHECKING:
    from av.audio.stream import AudioStream
    from av.video.stream import VideoStream

WEBM_OPENING = b"\x1a\x45\xdf\xa3"
_WEBM_HEADER_BYTES = 64  # Matroska opens in the same way, but names itself within these.
# By container, as FFmpeg names them.
_PICTURE_CODECS = {"mp4": ("h264", "vp9", "av1"), "webm": ("vp8", "vp9", "av1")}
_SOUND_CODECS = {"mp4": ("aac", "mp3"), "webm": ("opus", "vorbis")}
_PIXEL_FORMATS = "yuv420p", "yuvj420p", "yuva420p"  # 8 bits, with colour at half the resolution
# The pixel format settles the profile of every other codec.
_PROFILES = {"h264": ("Constrained Baseline", "Baseline", "Main", "High"), "aac": ("LC", "HE-AAC", "HE-AACv2")}
_CONTAINERS = {"mp4": "an MP4", "webm": "a WebM"}
_ADVICE = 'Save it as an MP4 with 8-bit H.264 and AAC sound, or record it with the camera set to "Most Compatible".'


def check_video(path: Path) -> str:
    """Gives the ending that its container should have."""
    import av  # It is slow to load, and few lessons need it.

    try:
        with path.open("rb") as file:
            header = file.read(_WEBM_HEADER_BYTES)
            kind = "webm" if header.startswith(WEBM_OPENING) else "mp4"  # Never a playlist of other files.
            file.seek(0)
            with av.open(file, "r", format=kind, metadata_errors="ignore") as video:
                cover = av.stream.Disposition.attached_pic
                pictures = [each for each in video.streams.video if each.codec_context and not each.disposition & cover]
                if not pictures:
                    raise GreenroomError(f"That file has no picture that browsers can play. {_ADVICE}")
                if kind == "webm" and b"webm" not in header:
                    fault: str | None = "is a Matroska (MKV) file"
                else:
                    # A browser plays the first track of each kind.
                    sounds = video.streams.audio
                    fault = _picture_fault(pictures[0], kind) or (_sound_fault(sounds[0], kind) if sounds else None)
    except (av.FFmpegError, OSError):
        raise GreenroomError("That video is damaged or cut short. Save or copy it again.") from None
    if fault:
        raise GreenroomError(f"That video {fault}, which many browsers cannot play. {_ADVICE}")
    return f".{kind}"


def _picture_fault(stream: "VideoStream", container: str) -> str | None:
    codec, pixels = stream.codec_context.codec.canonical_name, stream.codec_context.format
    if codec not in _PICTURE_CODECS[container]:
        return f"is in {_named(codec, container, _PICTURE_CODECS)}"
    if pixels and pixels.name not in _PIXEL_FORMATS:
        return f"has {pixels.components[0].bits}-bit colour in the format {pixels.name}"
    return _profile_fault(codec, stream.codec_context.profile)


def _sound_fault(stream: "AudioStream", container: str) -> str | None:
    if not stream.codec_context:
        return "has sound in an unknown format"
    codec = stream.codec_context.codec.canonical_name
    if codec not in _SOUND_CODECS[container]:
        return f"has sound in {_named(codec, container, _SOUND_CODECS)}"
    return _profile_fault(codec, stream.codec_context.profile)


def _profile_fault(codec: str, profile: str | None) -> str | None:
    if profile and codec in _PROFILES and profile not in _PROFILES[codec]:
        return f"uses the {profile} profile of {codec.upper()}"
    return None


def _named(codec: str, container: str, playable: Mapping[str, tuple[str, ...]]) -> str:
    """With its container, if the codec would do in the other one."""
    suits_another = any(codec in each for each in playable.values())
    return codec.upper() + f" inside {_CONTAINERS[container]} file" * suits_another
