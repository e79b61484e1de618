"""Reading a line's WAV file, and other programs' visemes."""

import base64
import io
import struct

import av
import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.content.protocol.events import dump_event, parse_event
from greenroom.stage.loading import read_scene_and_script
from running import lines
from staging import cast, send, stage_of
from tones import RATE, tone

TONE = tone(0.1)
PCM = (TONE * 2**15).astype("<i2").tobytes()
TAGS = b"LIST\x05\0\0\0INFOx\0"


def wav(data=PCM, coding=1, channels=1, rate=RATE, bits=16, size=None, before=b"", after=b""):
    frame = channels * bits // 8
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, coding, channels, rate, rate * frame, frame, bits)
    body = b"WAVE" + layout + before + b"data" + struct.pack("<I", len(data) if size is None else size) + data + after
    return b"RIFF" + struct.pack("<I", len(body) if size is None else size) + body


def by_ffmpeg(codec, layout="mono", rate=RATE, kind="wav"):
    with av.open(file := io.BytesIO(), "w", format=kind) as container:
        stream = container.add_stream(codec, rate, layout=layout)
        channels = np.tile(TONE.astype(np.float32), (stream.layout.nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def encoded(file):
    return base64.b64encode(file).decode() if isinstance(file, bytes) else file


def say(**fields):
    return parse_event({"type": "say", "character": "a", "text": "Hi", **fields})


@pytest.mark.parametrize(
    ("codec", "layout", "rate"),
    [
        ("pcm_u8", "mono", 11_025),
        ("pcm_s16le", "stereo", 44_100),
        ("pcm_s24le", "5.1", 96_000),
        ("pcm_s32le", "mono", 48_000),
        ("pcm_f32le", "stereo", 22_050),
        ("pcm_f64le", "mono", 16_000),
        ("pcm_mulaw", "mono", 8000),
        ("pcm_alaw", "mono", 8000),
    ],
)
def test_every_coding_gives_the_same_sound(codec, layout, rate):
    sound = say(audio=encoded(by_ffmpeg(codec, layout, rate))).audio
    assert sound.seconds == pytest.approx(0.1, abs=0.001)
    np.testing.assert_allclose(sound.samples(RATE)[100:2300], TONE[100:2300], atol=0.02)


@pytest.mark.parametrize(
    "given",
    [
        wav(size=0),
        wav(size=0xFFFFFFFF),
        wav(size=0x7FFFF000, after=b"\x01"),
        wav(size=0, after=b"LIST\x04\0\0\0INFO"),
        wav(before=TAGS, after=TAGS),
        wav(before=TAGS[:-1]),
        base64.encodebytes(wav()).decode().replace("\n", "\r\n"),
        base64.urlsafe_b64encode(wav()).decode().rstrip("="),
        "data:audio/wav;base64," + encoded(wav()),
    ],
    ids=range(9),
)
def test_an_untidy_file_is_kept_as_the_clean_one(given):
    assert dump_event(say(audio=encoded(given)))["audio"] == encoded(wav())


DAMAGED = {
    "not valid base64": "what?!",
    "only a script can give": "voice/hello.wav",
    "is empty": "",
    "an MP3 file": by_ffmpeg("mp3", kind="mp3"),
    "an Ogg file": by_ffmpeg("libopus", kind="ogg"),
    "compressed as ADPCM": by_ffmpeg("adpcm_ima_wav"),
    "raw PCM needs a header": PCM,
    "cut short in its header": wav()[:30],
    "it has 956 of its 4,800 bytes": wav()[:1000],
    "declares 100 bytes": wav(size=100),
    "joined together": wav() * 2,
    "no samples": wav(b""),
    "NaN": wav(np.array([0, np.nan], "<f4").tobytes(), coding=3, bits=32),
    "between -1 and 1": wav(np.array([0, 32767], "<f4").tobytes(), coding=3, bits=32),
    "sample rate of 1 Hz": wav(rate=1),
    "0 channels": wav(channels=0),
    "0 bits": wav(bits=0),
    "limit of 8 MiB": "?" * limits.AUDIO_MESSAGE_BYTES,
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damaged_sound_is_refused_with_its_cause_and_changes_nothing(cause):
    stage = stage_of(cast("a"))
    before = stage.snapshot()
    with pytest.raises(GreenroomError, match=f"^audio: .*{cause}"):
        send(stage, "say", "a", audio=encoded(DAMAGED[cause]), open=True)
    assert stage.snapshot() == before


def test_a_header_with_any_byte_changed_is_read_or_refused():
    clean, refused = wav(before=TAGS), 0
    for place in range(60):
        for file in (clean[:place], *(clean[:place] + bytes([byte]) + clean[place + 1 :] for byte in (0, 3, 255))):
            try:
                assert np.isfinite(say(audio=encoded(file)).audio.samples(8000)).all()
            except GreenroomError:
                refused += 1
    assert 60 < refused < 240


def scripted(folder, *events):
    (folder / "play").mkdir()
    (folder / "scene.toml").write_text('script = "play/script.jsonl"\n' + cast("a"))
    (folder / "play" / "script.jsonl").write_bytes(lines(*({"character": "a", **event} for event in events)))
    (folder / "play" / "hi.wav").write_bytes(wav())
    return folder / "scene.toml"


def test_a_script_carries_the_files_that_it_names_and_they_are_watched(tmp_path):
    pieces = {"type": "say", "open": True}, {"type": "more", "end": True}
    scene, opened = scripted(tmp_path, *(piece | {"audio_file": "hi.wav"} for piece in pieces)), []
    _, events = read_scene_and_script(scene, opened=opened)
    assert [dump_event(event)["audio"] for event in events] == [encoded(wav())] * 2
    assert tmp_path / "play" / "hi.wav" in opened
    (tmp_path / "play" / "hi.wav").write_bytes(PCM)
    with pytest.raises(GreenroomError, match=r"line 1: audio_file: .*hi\.wav: is not a WAV file"):
        Stage.load(scene)


def test_a_scripts_sound_has_a_limit(tmp_path):
    scene = scripted(tmp_path, *[{"type": "say", "audio_file": "hi.wav"}] * 30)
    (tmp_path / "play" / "hi.wav").write_bytes(wav(bytes(5 * 2**20)))
    with pytest.raises(GreenroomError, match=r"line 26: audio_file: .*limit of 128 MiB"):
        Stage.load(scene)


def test_only_a_script_can_name_a_file(tmp_path):
    (tmp_path / "hi.wav").write_bytes(wav())
    with pytest.raises(GreenroomError, match="audio_file: only a script can name a file"):
        send(stage_of(cast("a")), "say", "a", audio_file=str(tmp_path / "hi.wav"))


CUES = [{"start": 0, "end": 0.1, "value": "A"}, {"start": 0.1, "end": 0.3, "value": "D"}]


@pytest.mark.parametrize(
    ("name", "visemes"),
    [
        ("oculus", [[0, "PP"], [0.1, "viseme_aa"], [0.3, "sil"]]),
        ("azure", [[0, 21], [0.1, 2], [0.3, "0"]]),
        ("azure", [{"visemeId": n, "audioOffset": ticks} for n, ticks in ((21, 0), (2, 10**6), (0, 3 * 10**6))]),
        (None, [{"viseme_id": n, "audio_offset": ticks} for n, ticks in ((21, 0), (2, 10**6), (0, 3 * 10**6))]),
        ("rhubarb", [[0, "A"], [0.1, "D"], [0.3, "X"]]),
        ("rhubarb", CUES),
        (None, {"metadata": {"duration": 0.3}, "mouthCues": CUES}),
    ],
)
def test_other_programs_visemes_become_ours(name, visemes):
    event = say(visemes=visemes, viseme_set=name)
    assert event.visemes == ((0, "mbp"), (0.1, "aa"), (0.3, "rest"))
    assert parse_event(dump_event(event)) == event


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"viseme_set": "azure", "visemes": [[500_000, 21], [1_500_000, 0]]}, "100 ns ticks"),
        ({"viseme_set": "oculus", "visemes": [[0, "PP"], [80, "aa"]]}, "milliseconds"),
        ({"visemes": [{"visemeId": 2, "audioOffset": 50}]}, "ticks of 100 ns"),
        ({"viseme_set": "oculus", "visemes": [[0, "X"]]}, 'to be "rhubarb", not "oculus"'),
        ({"viseme_set": "rhubarb", "visemes": [[0, "mbp"]]}, "leave `viseme_set` out"),
        ({"viseme_set": "azure", "visemes": [[0, 22]]}, "not in the azure set"),
        ({"viseme_set": "azure", "visemes": [[0, True]]}, "not in the azure set"),
        ({"viseme_set": "polly"}, "viseme set"),
        ({"visemes": [[0, 21]]}, 'to be "azure"'),
        ({"audio": encoded(wav()), "word_times": [0, 90]}, "word_times: .*milliseconds"),
        ({"audio": encoded(wav()), "visemes": [[2, "aa"]]}, "begin after the sound ends"),
    ],
)
def test_visemes_that_would_be_misread_are_refused(fields, cause):
    with pytest.raises(GreenroomError, match=cause):
        say(**fields)
