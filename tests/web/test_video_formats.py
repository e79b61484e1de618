"""Which uploaded videos are taken."""

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.web.common.video_formats import check_video
from greenroom.web.studio.editor import Editor
from video_files import video_file

WEBM = {"container": "webm", "codec": "libvpx-vp9"}


@pytest.mark.parametrize(
    ("made", "reason"),
    [
        ({"pixels": "yuv420p10le"}, "has 10-bit colour"),
        ({"pixels": "yuv422p"}, "format yuv422p"),
        ({"pixels": "yuv444p"}, "format yuv444p"),
        ({"qp": "0"}, "High 4:4:4 Predictive profile of H264"),
        ({**WEBM, "codec": "libsvtav1", "pixels": "yuv420p10le"}, "has 10-bit colour"),
        ({"sounds": ["ac3"]}, "has sound in AC3, which"),
        ({"sounds": ["eac3", "aac"]}, "has sound in EAC3"),
        ({"sounds": ["alac"]}, "has sound in ALAC"),
        ({"sounds": ["libopus"]}, "has sound in OPUS inside an MP4 file"),
        ({"container": "mov", "sounds": ["pcm_s16le"]}, "has sound in PCM"),
        ({"container": "matroska"}, "is a Matroska"),
    ],
)
def test_a_video_that_some_browsers_cannot_play_is_refused_with_the_cause(tmp_path, made, reason):
    (tmp_path / "video").write_bytes(video_file(**made))
    with pytest.raises(GreenroomError, match=f"{reason}.*Save it as an MP4"):
        check_video(tmp_path / "video")


@pytest.mark.parametrize(
    ("made", "ending"),
    [
        ({"sounds": ["aac"]}, ".mp4"),
        ({"sounds": ["aac", "ac3"], "profile": "baseline"}, ".mp4"),
        ({"sounds": ["libmp3lame"], "pixels": "yuvj420p"}, ".mp4"),
        ({"codec": "libvpx-vp9"}, ".mp4"),
        ({**WEBM, "sounds": ["libopus"]}, ".webm"),
        ({**WEBM, "codec": "libvpx"}, ".webm"),
        ({**WEBM, "codec": "libsvtav1"}, ".webm"),
    ],
)
def test_a_video_that_browsers_play_is_stored_with_the_ending_of_its_container(tmp_path, made, ending):
    (tmp_path / "scene.toml").write_text("[cast.ann]")
    editor, data = Editor(tmp_path / "scene.toml"), video_file(**made)
    editor.upload({"key": "media", "name": "film.mp4", "size": len(data), "at": 0}, data)
    assert editor.media().name == "film" + ending
