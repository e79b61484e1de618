"""Conversations as other programs export them."""

import contextlib
import json
import logging
import re
import zipfile
from datetime import time
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from greenroom import GreenroomError
from greenroom.base import limits
from greenroom.content.protocol.scripts import read_script
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts.reading import is_transcript, read_transcript
from greenroom.stage.checking.inspection import inspect
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.sources import open_source
from outside_data import data_file

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAMPLES = json.loads((FIXTURES / "transcripts.json").read_text(encoding="utf-8"))
TALK = [("Ann Lee", "Plan B: we walk"), ("Bo", "Fine by me."), ("Ann Lee", "Good.")]


def said(path):
    return [(event.character, event.text) for event in read_scene_and_script(path)[1] if event.type == "say"]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="talk.txt"):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text, indent=1), encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("greenroom"), "propagate", True)
    return lambda: caplog.messages


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def word_file(path, body):
    return zipped(path, {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def paragraphs(*texts):
    return "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in texts)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_exported_sample_gives_its_speakers_and_lines(name):
    assert is_transcript(FIXTURES / "transcripts" / name)
    assert said(FIXTURES / "transcripts" / name) == [tuple(line) for line in SAMPLES[name]]


@pytest.mark.parametrize(
    "form",
    [
        "3/9/24, 7:0{n}\u202fPM - {name}: {text}",
        "[12.3.2022 klo 14.08.1{n}] {name}: {text}",
        "2024/3/9 下午7:0{n} - {name}: {text}",
        "[2024/3/9 晚上7:02:0{n}] {name}: {text}",
        "2024. 3. 9. 오후 7:0{n} - {name}: {text}",
        "2024년 3월 9일 오후 7:0{n}, {name} : {text}",
        "[{name}] [오후 2:3{n}] {text}",
        "9.03.24 г., 19:0{n} ч. - {name}: {text}",  # noqa: RUF001
        "09/03/2024 à 19:0{n} - {name}\xa0: {text}",
        "2024-03-09, 19 h 0{n} - {name}: {text}",
        "09-03-2024 19:0{n} - {name}: {text}",
        "9/3/24, 7:0{n} in the evening - {name}: {text}",
        "९/३/२४, ७:०{n} pm - {name}: {text}",  # noqa: RUF001
        "[19:0{n}, 09/03/2024] {name}: {text}",
        "[09/03, 7:0{n} pm] {name}: {text}",
        "[09/03/2024, 19:02:0{n}] ~\u202f{name}: {text}",
        "{name}, [3/9/2024 7:0{n} PM]\n{text}\n",
        "{name}, [9 Mar 2024 at 19:02:0{n}]:\n{text}\n",
        "[09-Mar-24 07:0{n} PM] {name}\n{text}\n\n{{Attachments}}\nhttps://example.org/a.png\n",
        "{name} \u2014 Today at 7:0{n} PM\n{text}",
        "{name} \u2014 09/03/2024 19:0{n}\n{text}",
        "{name}  [7:0{n} PM]\n{text}",
        "{name}\n  7:0{n} PM\n{text}",
        "[3/9 7:0{n} PM] {name}\n{text}",
        "{name} (00:0{n}):\n{text}\n",
        "00:00:0{n} {name}\n{text}",
        "**{name}** 00:0{n}\n{text}",
        "{name} | 00:0{n}\n{text}\n",
        "2024-03-09 11:48:0{n} From {name} to Everyone:\n\t{text}\n",
        "11:48:0{n}\t From  {name} : {text}",
        "11:48:0{n} Von {name} an Alle:\n\t{text}",
        "2024/03/09(Sat)\n19:0{n}\t{name}\t{text}",
        "from {name} to everyone:    2:2{n} PM\n{text}",
        '{n} "{name}" (123)\n00:0{n}.000 --> 00:0{n}.900\n{text}\n',
        "[{name}] {text}",
        "{name} - {text}",
        "## {name}\n\n{text}\n",
        "{name}\n{text}\n",
        "0:00:0{n}.000,0:00:0{n}.900\n{name}: {text}\n",
        "[00:0{n}.000 --> 00:0{n}.900]  [{name}]: {text}",
        "0:0:{n}.0 --> 0:0:{n}.900\n{name}\n{text}",
        '{{"speaker": "{name}", "text": "{text}"}}',
    ],
)
def test_other_exporters_and_locales(saved, form):
    lines = [form.format(name=name, text=text, n=number) for number, (name, text) in enumerate(TALK)]
    assert said(saved("\n".join(lines))) == TALK


@pytest.mark.parametrize(
    "message",
    [
        "Bo: <Multimedia omitido>",
        "Bo: <Без медиафайлов>",
        "Bo: Ce message a été supprimé",
        "Bo: IMG-20240309-WA0001.jpg (Datei angehängt)",
        "Bo hat den Betreff zu „Plan: Freitag“ geändert",
        "Bo changed the group description to: hello",
    ],
)
def test_a_chats_notices_are_skipped_and_listed(saved, message):
    path = saved(f"09.03.24, 10:01 - Bo: I <3 it <Diese Nachricht wurde bearbeitet>\n09.03.24, 10:02 - {message}")
    assert said(path) == [("Bo", "I <3 it")]
    assert [each.line for each in read_transcript(path, None, Vocabulary()).skipped] == [1, 2]


def test_contacts_who_differ_only_in_brackets_are_two_people(saved):
    path = saved("9/3/24, 10:01 - Al (work): a\n9/3/24, 10:02 - Al (gym): b\n9/3/24, 10:03 - +44 7700 900123: c")
    assert said(path) == [("Al (work)", "a"), ("Al (gym)", "b"), ("+44 7700 900123", "c")]


@pytest.mark.parametrize(
    "document",
    [
        [{"role": name, "content": [{"type": "text", "text": text}]} for name, text in TALK],
        {"conversations": [{"from": name, "value": text} for name, text in TALK]},
        {"messages": [{"type": "Default", "author": {"name": "x", "nickname": n}, "content": t} for n, t in TALK]},
        {"messages": [{"sender_name": name, "timestamp_ms": 1.7e12, "content": text} for name, text in TALK[::-1]]},
        [{"type": "message", "user": n, "user_profile": {"real_name": n}, "text": t, "ts": "1.5"} for n, t in TALK],
        {"segments": [{"start": at, "end": at + 1, "speaker": n, "text": t} for at, (n, t) in enumerate(TALK)]},
        [{"name": "A chat", "chat_messages": [{"sender": name, "text": text} for name, text in TALK]}],
        {
            "mapping": {
                str(at): {"parent": str(at - 1), "message": {"author": {"role": name}, "content": {"parts": [text]}}}
                for at, (name, text) in enumerate(TALK)
            }
        },
    ],
    ids=range(8),
)
def test_chats_in_json(saved, document):
    path = saved(document, "talk.json")
    assert (is_transcript(path), said(path)) == (True, TALK)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
def test_events_in_json_are_still_events(saved, name):
    path = saved('{"type": "say", "character": "A", "text": "[hi]", "at": 7}\n', name)
    assert [(event.text, event.at) for _, event in read_script(path)] == [("[hi]", 7)]
    assert is_transcript(path) == (name == "a.txt")


@pytest.mark.parametrize(
    "text",
    [
        "ANN.\nWho is\nthere?\n\nBO.\n[_Aside._] I am.\n\n[_Exit._]\n\nANN.\nGood.",
        "_Ann_. Who is there?\n\n_Bo_ (smiling). _I_ am.\n\n_Ann_. Good.",
        "Ann.  Who is there?\n\nBo.  I am.\n\nEnter Cy.\n\nAnn.  Good.  [Exit",
        "ANN. Who is there?\nBO. I am.\nANN. Good.",
        "CHARACTERS\n\nANN. A widow.\n\nBO. Her son.\n\nACT I\n\nANN.--Who is there?\n\nBO.--I am.\n\nANN.--Good.",
        "INT. HALL\n\n  ANN (V.O.)\n  Who is /* not */\n  [[a note]]\n  *there*?\n\n@Bo ^\nI am.\n\nANN\n(beat)\nGood.",
        "ANN\nWho is there?\nBO\nI am.\nANN\nGood.",
        "ACT I\n\nANN: Who is there?\n\nINT. HALL - DAY\n\nBO: I am. *waves at her*\n\nSCENE 2\n\nANN: Good.",
    ],
    ids=range(8),
)
def test_plays_and_screenplays(saved, text):
    lines = [(name.upper(), words) for name, words in said(saved(text))]
    assert lines == [("ANN", "Who is there?"), ("BO", "I am."), ("ANN", "Good.")]


def test_directions_and_headings_keep_their_lines_and_places(saved):
    text = "ACT I\n\nA yard.\n\nMRS. ASH [dismayed] Bo [scolding\nhim]! Go. [She sits].\n\nHe goes.\n\nMRS. ASH. Good."
    found = read_transcript(saved(text), None, Vocabulary())
    assert [cue.text for cue in found.cues] == ["Bo! Go.", "Good."]
    assert [(each.line, each.text, each.cue, each.offset, each.is_heading) for each in found.directions] == [
        (1, "ACT I", 0, None, True),
        (3, "A yard.", 0, None, False),
        (5, "dismayed", 0, 0, False),
        (5, "scolding him", 0, 2, False),
        (5, "She sits", 0, 7, False),
        (8, "He goes.", 1, None, False),
    ]


def test_a_whole_printed_play_is_read_without_its_preface_or_licence():
    found = read_transcript(data_file("plays", "pygmalion.txt"), None, Vocabulary())
    assert [each.text for each in found.directions if each.is_heading] == [
        "ACT I",
        "ACT II",
        "ACT III",
        "ACT IV",
        "ACT V",
    ]
    assert (found.cues[0].speaker, found.cues[-1].text[-9:]) == ("THE DAUGHTER", "Good-bye.")
    assert not any("[" in cue.text or "]" in cue.text for cue in found.cues)
    assert [each.text[:23] for each in found.doubts] == ["He shakes Freddy's hand"]  # It has lost its brackets.


def test_stars_within_a_sentence_are_emphasis(saved):
    assert said(saved("A: *waves* I *really do* mean *no*. 2 * 3 * 4")) == [("A", "I *really do* mean *no*. 2 * 3 * 4")]


def test_a_long_turn_is_cut_between_sentences(saved):
    speech = " ".join(["This is one sentence of many."] * 100)
    first, second = said(saved(f"A: {speech}"))
    assert (first[1][-1], f"{first[1]} {second[1]}") == (".", speech)


def test_a_number_that_is_a_whole_subtitle_is_spoken(saved):
    path = saved("WEBVTT\n\n00:01.000 --> 00:03.000\n<v A>It is\n42\n\n00:04.000 --> 00:05.000\n<v B>Oh", "a.vtt")
    assert said(path) == [("A", "It is 42"), ("B", "Oh")]


def test_captions_that_grow_give_each_word_once(saved):
    shown = ["A: it", "A: it is", "A: it is late", "A: it is late now", "B: no"]
    path = saved("".join(f"00:0{at}.000 --> 00:0{at}.900\n{text}\n\n" for at, text in enumerate(shown)), "a.vtt")
    assert said(path) == [("A", "it"), ("A", "is"), ("A", "late"), ("A", "now"), ("B", "no")]


def test_a_date_that_a_sender_typed_is_part_of_the_message(saved):
    path = saved("9/3/24, 10:01 - Al: Dates\n12/03/2024 10:30 dentist\nand lunch\n9/3/24, 10:02 - Bo: ok")
    assert said(path) == [("Al", "Dates 12/03/2024 10:30 dentist and lunch"), ("Bo", "ok")]


def test_words_that_end_in_a_time_are_no_header(saved):
    path = saved("Al  0:01\nSee you\nMonday 10:30\nthen\n\nBo  0:05\nok\n\nAl  0:07\nbye")
    assert said(path) == [("Al", "See you Monday 10:30 then"), ("Bo", "ok"), ("Al", "bye")]


def test_one_of_meets_captions_may_hold_two_speakers(saved):
    path = saved("WEBVTT\n\n00:01.000 --> 00:05.000\n(Al Day)\nHi\nthere\n-\n(Bo)\nYo", "a.vtt")
    assert said(path) == [("Al Day", "Hi there"), ("Bo", "Yo")]


def test_word_keeps_tracked_insertions_and_tables(tmp_path):
    edited = "<w:p><w:r><w:t>A: I </w:t></w:r><w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
    edited += "<w:ins><w:r><w:t>agree</w:t></w:r></w:ins></w:p>"
    assert said(word_file(tmp_path / "a.docx", edited)) == [("A", "I agree")]
    rows = "".join(f"<w:tr><w:tc>{paragraphs(n)}</w:tc><w:tc>{paragraphs(t)}</w:tc></w:tr>" for n, t in TALK)
    assert said(word_file(tmp_path / "b.docx", f"<w:tbl>{rows}</w:tbl>")) == TALK


def test_a_teams_meeting_in_word(tmp_path):
    turns = [f"{name}   0:0{at}</w:t><w:br/><w:t>{text}" for at, (name, text) in enumerate(TALK)]
    body = paragraphs(
        "Stand-up", "March 9, 2024, 10:00AM", "Bo started transcription", *turns, "Bo stopped transcription"
    )
    assert said(word_file(tmp_path / "a.docx", body)) == TALK


@pytest.mark.process
def test_a_workbook_is_read_from_the_sheet_with_headings(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Draft")
        sheet = book.add_worksheet("Lines")
        sheet.write_row(2, 1, ["Time", "Speaker", "Text"])
        sheet.write_datetime(3, 1, time(0, 0, 5), book.add_format({"num_format": "hh:mm:ss"}))
        sheet.write_row(3, 2, ["Ann", 42])
    assert [(line, each.at, each.text) for line, each in read_script(tmp_path / "a.xlsx")] == [(4, 5, "42")]


@pytest.mark.process
def test_a_workbook_with_one_far_cell_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Speaker")
        sheet.write("XFD1048576", "far")
    with pytest.raises(GreenroomError, match="a sheet as CSV"):
        read_script(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.txt", "Ann: hi\nMum!: Wear a coat", "line 2: 'Mum!: Wear a coat' was joined to the line above"),
        ("a.txt", "[00:01] Ann: hi\n[00:03] and more", "line 2: 'and more' has a time but no speaker"),
        ("a.txt", "Ann: hi\nBo: yo\nAnn: so\nBO. Well.\nBo  0:12", "line 4: 'BO. Well.' was joined"),
        ("a.txt", "9/3/24, 10:01 - Ann: hi\n9/3/24, 10:02 - Bo: look\nAnn: no", "line 3: 'Ann: no' has no date"),
        ("a.txt", "ANN. Hi.\n\nBO. Well.\n\nI have more to say.\n\nANN. No.", "line 5: .* to the last speaker"),
        ("a.fountain", "ANN\nHi.\n\nMcCoy\nHello.", "line 4: 'McCoy' was taken for action"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello", 'line 3: .* went to "Speaker"'),
    ],
    ids=range(7),
)
def test_a_guess_is_never_silent(saved, warnings, name, text, warning):
    said(saved(text, name))
    assert re.search(warning, warnings()[0])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "Ann: hi\nSmith, John: yo", "line 2: cannot tell whether 'Smith, John' is a speaker"),
        ("a.json", '{\n"messages": [\n{"role": "a", "content": "b"},\n{"content": "c"}]}', "line 4: .* who speaks"),
        ("a.json", '{\n"messages": [\n{"role": "a" "content"', "line 3: not valid JSON"),
        ("a.jsonl", '{"messages": [{"role": "a", "content": "b"}]}\n' * 2, "line 2: begins the second of 2"),
        ("a.docx", "Ann: hi", "is not a Word file"),
        ("a.txt", "\n" * limits.TRANSCRIPT_LINES + "\nAnn: hi", "the limit of 500,000 lines"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_for_certain_is_refused(saved, name, text, message):
    with pytest.raises(GreenroomError, match=f"{name}.*{message}"):
        said(saved(text, name))


def test_an_archive_must_hold_one_conversation_of_a_sane_size(tmp_path):
    assert said(zipped(tmp_path / "a.zip", {"_chat.txt": "A: hi", "notes.txt": "B: no", "a.jpg": ""})) == [("A", "hi")]
    with pytest.raises(GreenroomError, match="holds 2 files"):
        said(zipped(tmp_path / "a.zip", {"a.txt": "A: hi", "b.txt": "B: no"}))
    huge = zipped(tmp_path / "a.zip", {"word/document.xml": bytes(limits.UNPACKED_BYTES + 1)})
    for ending in (".docx", ".xlsx"):
        huge = huge.rename(huge.with_suffix(ending))
        with pytest.raises(GreenroomError, match="unpacks to more than the limit"):
            said(huge)


def test_check_says_how_a_file_was_read():
    (finding,) = inspect([str(FIXTURES / "transcripts" / "whatsapp_android_de.txt")])
    layout, speakers, skipped = finding.sentences[:3]
    assert layout.startswith("Layout: a dated chat log.")
    assert speakers == "Speakers, with their turns: Henrike 1; Jost 1."
    assert skipped.startswith("Skipped, as the program's notices (3): line 1, 'Nachrichten")


def test_written_times_are_kept_with_a_warning_until_the_gaps_are_closed(saved, warnings):
    path = saved("[00:01] A: This line is much too long to read in one second.\n[00:02] B: hi\n[01:00] A: yo")
    assert [each.at for each in open_source(str(path), close_gaps=True).script] == [0.5, 4.767, 6.367]
    assert not warnings()
    assert [each.at for each in open_source(str(path)).script] == [1, 2, 60]
    (warning,) = warnings()
    assert re.search("a silence of 55 s before line 3, and too little time to read line 1; .*--close-gaps", warning)


PIECES = [
    "ANN",
    "Bo",
    ".",
    ":",
    " ",
    "\n",
    "\n\n",
    "[",
    "]",
    "(",
    ")",
    "*",
    "_",
    " - ",
    "9/3/24, 10:01",
    " 0:03",
    "\u200e",
]
PIECES += ["ACT I", "@", "/*", "*/", "\n0:01.0 --> 0:02.0\n", "<v >", "<v A>", "</v>", ">>"]
VALUES = st.recursive(
    st.sampled_from([None, 1, -1, 1e99, True, "", "a", "10:01"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["messages", "role", "text", "start", "mapping", "message", "ts", "user"]), inner
        )
    ),
    max_leaves=10,
)


@pytest.mark.slow
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join) | VALUES.map(json.dumps), st.booleans())
def test_any_layout_is_read_or_refused_clearly(tmp_path_factory, text, is_fountain):
    path = tmp_path_factory.mktemp("t") / ("a.fountain" if is_fountain else "a.txt")
    path.write_text(text, encoding="utf-8")
    with contextlib.suppress(GreenroomError):
        assert all(words for _, words in said(path))


def test_a_wrapped_play_that_was_pasted_into_word_keeps_its_speeches_whole(tmp_path):
    rows = "ANN. You have had it since", "last week.", "", "BO. I know.", "", "ANN. Well?", "", "BO. Take it."
    body = "".join(f"<w:p><w:r><w:t>{row}</w:t></w:r></w:p>" for row in rows)
    assert said(word_file(tmp_path / "play.docx", body))[0][1] == "You have had it since last week."
