"""Whether pupils' browsers can play an uploaded video. One that cannot shows them an empty box, and no error."""

from pathlib import Path

from greenroom.content.errors import GreenroomError

WEBM_OPENING = b"\x1a\x45\xdf\xa3"
_CODECS = "h264", "vp8", "vp9", "av1"


def check_video(path: Path) -> None:
    import av  # It is slow to load, and few lessons need it.

    try:
        with path.open("rb") as file:
            kind = "webm" if file.read(len(WEBM_OPENING)) == WEBM_OPENING else "mp4"  # Never a playlist of other files.
            file.seek(0)
            with av.open(file, "r", format=kind, metadata_errors="ignore") as video:
                codecs = [each.codec_context.codec.canonical_name for each in video.streams.video if each.codec_context]
    except (av.FFmpegError, OSError):
        raise GreenroomError("That video is damaged or cut short. Save or copy it again.") from None
    if not codecs:
        raise GreenroomError("That file has no picture that browsers can play. Save it as an H.264 MP4 video.")
    if codecs[0] not in _CODECS:
        raise GreenroomError(
            f"That video is in {codecs[0].upper()}, which many browsers cannot play. Save it as an H.264 MP4, "
            'or record it with the camera set to "Most Compatible".'
        )
