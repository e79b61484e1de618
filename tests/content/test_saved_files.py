"""Files as people save them give the clean result, or a message that names the cause."""

import logging
import re
import subprocess
import sys
import unicodedata

import pytest

from greenroom import GreenroomError, Stage
from greenroom.base import files
from greenroom.content.protocol.scripts import read_script
from running import greenroom

CUES = "1\n00:00:01,000 --> 00:00:03,000\nLisa: hi\n\n2\n00:00:04,000 --> 00:00:05,000\nDave: yo\n"
NAMED_CUES = (
    "WEBVTT\n\none\n00:01.000 --> 00:03.000\n<v Lisa>hi\n\nNOTE cut\n\ntwo\n00:04.000 --> 00:05.000\n<v Dave>yo"
)


def events(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return [event for _, event in read_script(folder / name)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", CUES.replace("\n", "\n\n")),
        ("a.srt", CUES.replace("\n", "\r\r\n")),
        ("a.vtt", NAMED_CUES),
        ("a.txt", "Lisa: hi\u2028Dave: yo\x1a"),
        ("a.txt", "Lisa: hi\x0bDave: yo"),
        ("a.txt", "```text\nLisa: hi\nDave: yo\n```"),
        ("a.txt", "\x1b[32mLisa\x1b[0m: hi\nDave: yo"),
        ("a.txt", "Interview 3: Lisa\n\nLisa: hi\nScene II: Outside\nDave: yo"),
        ("a.txt", "Monday\n\nLisa\thi\nDave\tyo"),
        ("a.txt", "Lisa:\thi\nDave:\tyo"),
        ("a.txt", "00:01\tLisa: hi\n00:02\tDave: yo"),
        ("a.txt", "1.\tLisa: hi\n2.\tDave: yo"),
        ("a.csv", "speaker,text\nLisa,hi\nspeaker,text\nDave,yo"),
    ],
)
def test_nothing_is_lost_or_added(tmp_path, name, text):
    assert [(each.character, each.text) for each in events(tmp_path, name, text)] == [("Lisa", "hi"), ("Dave", "yo")]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("Start (ms)", "500", "10500"),
        ("start_ms", "500", "10500"),
        ("time", "1709289005", "1709289015"),
        ("time", "1709289005000", "1709289015000"),
        ("time", "1 Mar 2024 10:30:05", "1 Mar 2024 10:30:15"),
        ("time", "March 1, 2024 10:30:05 AM", "March 1, 2024 10:30:15 AM"),
    ],
)
def test_times_in_other_units(tmp_path, heading, first, second):
    text = f"{heading};speaker;text\n{first};Lisa;hi\n{second};Dave;yo"
    assert [each.at for each in events(tmp_path, "a.csv", text)] == [0.5, 10.5]


def test_a_row_with_an_emotion_and_no_words_is_felt(tmp_path):
    (event,) = events(tmp_path, "a.csv", "speaker,text,emotion,Intensity (%),duration\nLisa,,sad,50,0:03")
    assert (event.type, event.emotion, event.intensity, event.seconds) == ("emotion", "sad", 0.5, 3)


def test_a_speaker_called_user_is_no_heading(tmp_path):
    assert [each.character for each in events(tmp_path, "a.csv", "User,hi\nBot,yo")] == ["User", "Bot"]


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("greenroom"), "propagate", True)
    return lambda: caplog.messages


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "¿Qué?¡Sí! ação, Größe, œuvre «créée» 5m³ £5 l\u2019École naïve… McÉwan hääyö þýðing"),
        ("cp1252", "Hola¿qué tal?"),
        ("cp1252", "café"),
        ("cp1251", "Привет"),
        ("cp1253", "Καλημέρα"),
        ("cp1255", "שלום לך"),
        ("cp1256", "مرحبا بك"),
        ("cp932", "こんにちは"),
        ("cp949", "안녕하세요"),
        ("gbk", "你好吗朋友"),
    ],
)
def test_an_old_code_page_is_read_with_a_warning(tmp_path, warnings, encoding, text):
    assert events(tmp_path, "a.txt", f"Dave: yo\nLisa: {text}", encoding)[1].text == text
    (warning,) = warnings()
    assert re.fullmatch(r".*a\.txt: is not Unicode, so it was read as .*; save the file as UTF-8", warning)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1254", "Ayşe"), ("mac_roman", "It\u2019s late"), ("cp850", "très bon"), ("cp1250", "miło")],
)
def test_other_old_encodings_are_never_garbled_in_silence(tmp_path, warnings, encoding, text):
    events(tmp_path, "a.txt", f"Dave: yo\nLisa: {text}", encoding)
    assert "some letters may be wrong; save the file as UTF-8" in warnings()[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text",
    ["", "a", "é", "Ayşe", "🙂", "Ã©", "GIF89a: hi", "# coding: cp1251\né", "a" * 300_000 + "é"],
    ids=lambda text: text[:9],
)
@pytest.mark.parametrize("legacy", [True, False])
def test_unicode_is_read_exactly_and_without_a_warning(tmp_path, warnings, encoding, text, legacy):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert (files.read_text(tmp_path / "a", legacy=legacy), warnings()) == (text, [])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.toml", "[cast.a]\n# café\n".encode("cp1252"), "line 2: is not valid Unicode text"),
        ("a.jsonl", '\n{"text": "Привет"}'.encode("cp1251"), "line 2: is not valid Unicode text"),
        ("a.toml", "[cast.lisa]\n".encode("utf-16-le"), "is UTF-16 without a byte-order mark"),
        ("a.txt", "Zoë: hi\nDave: é".encode()[:-1], "line 2: is not valid Unicode text"),
        ("a.txt", "Lisa: hi".encode("utf-16")[:-1], "line 1: is not valid Unicode text"),
        ("a.txt", bytes(range(256)), "is not valid Unicode text"),
        ("a.txt", b"Lisa: hi\0 there\n", "is not a text file"),
    ],
)
def test_what_cannot_be_decoded_is_refused(tmp_path, warnings, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(GreenroomError, match=f"{name}.*{cause}.* as UTF-8"):
        (Stage.load if name.endswith(".toml") else read_script)(tmp_path / name)
    assert not warnings()


def test_utf_8_that_is_damaged_in_the_middle_is_never_garbled_in_silence(tmp_path, warnings):
    (tmp_path / "a.txt").write_bytes("Zoë: hi\n".encode() + b"Dave: \xff.")
    files.read_text(tmp_path / "a.txt", legacy=True)
    assert "save the file as UTF-8" in warnings()[0]


@pytest.mark.process
def test_check_and_a_python_script_each_show_the_warning_once(tmp_path):
    (tmp_path / "scene.toml").write_text('script = "talk.txt"\n[cast.lisa]')
    (tmp_path / "talk.txt").write_bytes("Lisa: Hello, Ayşe.".encode("cp1254"))
    checked = greenroom("check", tmp_path, tmp_path / "talk.txt")
    assert (checked.returncode, checked.stderr.count("talk.txt: is not Unicode")) == (0, 1)
    script = "import sys, greenroom; greenroom.Stage.load('school_gate'); assert 'chardet' not in sys.modules\n"
    script += "greenroom.Stage.load(sys.argv[1])"
    loaded = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert (loaded.returncode, loaded.stderr.count("talk.txt: is not Unicode")) == (0, 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", r"{\rtf1\ansi Lisa: hi}", "is rich text"),
        ("a.xlsx", "PK\x03\x04\0", "or a sheet as CSV"),
        ("a.csv", "time,speaker,text\n45352.437558,Lisa,hi", "a spreadsheet's date"),
        ("a.csv", "speaker,text\nLisa,\nDave,", "no row has both"),
        ("a.csv", "timestamp,speaker\n10:30,Lisa", "add a row of headings"),
        ("a.csv", "Sprecher;Text\nLisa;hi", "add a row of headings"),
        ("a.srt", CUES.replace("04,000 -->", "04,000 \u2014>"), "line 6: should have -->"),
        ("a.toml", "[cast.a]\nbase = { sadness = 0,5 }", "with a point"),
        ("a.toml", "table = True", "lower case"),
        ("a.toml", "set = park", 'put text in "quotes"'),
        ("a.toml", "My scene\n[cast.a]", "with #"),
        ("a.toml", "```toml\n[cast.a]\n```", "remove this line"),
        ("a.toml", "[cast.Zoë]", "accents or spaces"),
        ("a.toml", r'script = "C:\Users\a.txt"', "with / in place"),
        ("a.toml", r'script = "talk\today.txt"', "with / in place"),
        ("a.toml", "[" + "a." * 200_000 + "a]", "the limit is 16 levels"),
        ("a.toml", "a = " + "[" * 16 + "]" * 16, "the limit is 16 levels"),
        ("a.txt", "Lisa: a\n" + "more words\n" * 7000, "line 1: runs past the limit"),
        ("a.csv", 'speaker,text\nLisa,"' + "a" * 200_000, "line 2: runs past the limit"),
        ("a.jsonl", '{"at": 1,5}', "with a point"),
        ("a.jsonl", "{'type': 'say'}", "double quotes"),
        ("a.json", '[\n{"type": "say"}\n]', "on a line of its own"),
    ],
    ids=lambda value: value[:30],
)
def test_the_cause_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(GreenroomError, match=re.escape(cause)):
        (Stage.load if name.endswith(".toml") else read_script)(tmp_path / name)


@pytest.mark.parametrize("saved", ["Café.txt", "café.txt.txt", unicodedata.normalize("NFD", "café.txt")])
def test_a_name_that_only_another_system_would_find_is_suggested(tmp_path, saved):
    (tmp_path / saved).write_text("Lisa: hi")
    if (tmp_path / "café.txt").exists():
        pytest.skip("this system finds it")
    with pytest.raises(GreenroomError, match=f"did you mean '{saved}'"):
        read_script(tmp_path / "café.txt")


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    path, replace, refusals = tmp_path / "summary.csv", files.Path.replace, [1, 2]

    def held(draft, target):
        if refusals:
            refusals.pop()
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(files.Path, "replace", held)
    monkeypatch.setattr(files, "_PATIENCE", (0, 0))
    with files.replacing(path) as draft:
        draft.write_text("new")
    refusals += [1, 2, 3]
    with pytest.raises(GreenroomError, match="close it"), files.replacing(path) as draft:
        draft.write_text("newer")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]
