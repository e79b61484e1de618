import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom import GreenroomError, Stage
from greenroom.stage.loading import read_scene_and_script

SAID = [("Zoë", "Hello, it’s me; “hi”."), ("Mr Singh", "The rule is this: be here at 10:30 :)"), ("Zoë", "Fine.")]  # noqa: RUF001
ZOE, SINGH, FINE = (text for _, text in SAID)


def read(tmp_path, text, name="chat.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_scene_and_script(tmp_path / name)[1]


def said(events):
    return [(event.character, event.text) for event in events if event.type == "say"]


@pytest.mark.parametrize(
    "form",
    [
        "{name}: {text}",
        "{name}:{text}\n",
        "  {name} : {text}  ",
        "- **{name}:** {text}",
        "[00:00:0{n}] {name}: {text}",
        "0:0{n} {name}: {text}",
        "(9:4{n} PM) {name}: {text}",
        "{name} (10:3{n}): {text}",
        "{name} [10:32:0{n}]: {text}",
        "12/03/2024, 10:3{n} - {name}: {text}",
        "\u200e[12.03.24, 10:32:0{n}] {name}: {text}",
        "2024-03-12T10:32:0{n}Z {name}: {text}",
        "10:32:0{n} From {name} to Everyone:\n\t{text}",
        "[10:3{n}] <{name}> {text}",
        "00:00:0{n}\n{name}: {text}",
        "{name}:\n{text}\n",
        "[Someone: coughs]\n(A door closes.)\n{name} (standing): [looks up] {text}",
        "[A long direction\nthat wraps: twice]\n{name}: {text}",
    ],
)
def test_plain_text_as_people_save_it(tmp_path, form):
    lines = [form.format(name=name, text=text, n=number) for number, (name, text) in enumerate(SAID)]
    assert said(read(tmp_path, "\r\n".join(["Our play", "Scene: a classroom", "", *lines]))) == SAID


def test_wrapped_lines_join_the_one_above(tmp_path):
    text = "Zoë: Hello, it’s me;\n“hi”.\nMr Singh: The\nrule is this: be here at\n10:30 :)\nZoë: Fine."  # noqa: RUF001
    assert said(read(tmp_path, text)) == SAID


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_spreadsheet_in_any_usual_encoding_and_separator(tmp_path, encoding, separator):
    rows = [["Lesson 3", "", "", ""], [""] * 4, ["Line", "Time (s)", "SPEAKER ", "Message"]]
    rows += [[str(n), f'"{2 * n},5"', name, f'"{text}"'] for n, (name, text) in enumerate(SAID)]
    text = "\r\n".join(separator.join(row) for row in [*rows, [""] * 4])
    events = read(tmp_path, text, "chat.txt" if separator == "\t" else "chat.CSV", encoding)
    assert said(events) == SAID
    assert [event.at for event in events] == [0.5, 2.5, 4.5]


def test_a_spreadsheet_needs_no_headings_and_may_give_emotions(tmp_path):
    assert said(read(tmp_path, "A title\n" + "".join(f'{name},"{text}"\n' for name, text in SAID), "a.csv")) == SAID
    (event,) = read(tmp_path, 'sep=;\nwho;to;text;emotion;intensity\nA;B;"two\nlines";Sad;0,4', "b.csv")
    assert (event.text, event.to, event.emotion, event.intensity) == ("two lines", "B", "sadness", 0.4)


def test_subtitles_keep_their_times(tmp_path):
    srt = f"1\n00:00:01,000 --> 00:00:03,500\n<i>Zoë: {ZOE}</i>\n\n2\n00:00:04,000 --> 00:00:06,000\n[Mr Singh] The\n"
    srt += "rule is this: be here at 10:30 :)\n\n3\n00:00:06,000 --> 00:00:07,000\n[music]\n\n"
    srt += "4\n00:01:00,000 --> 00:01:01,000\n- Zoë: Fine."
    vtt = f"WEBVTT\n\nNOTE Lisa: no\n\nintro\n00:01.000 --> 00:03.500 align:start\n<v.loud Zoë>{ZOE}</v>\n\n"
    vtt += f"00:04.000 --> 00:06.000\n<v Mr Singh>{SINGH}\n\n01:00.000 --> 01:01.000\n<v Zoë>Fine&#46;\n"
    for text, name in ((srt, "a.srt"), (vtt, "a.vtt")):
        events = read(tmp_path, text, name)
        assert said(events) == SAID
        assert [(event.at, event.seconds) for event in events] == [(1, 2.5), (4, 2), (60, 1)]


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        (["00:05", "00:20", "01:10"], [5, 20, 70]),
        (["14:00:00", "14:00:04", "19:00:00"], [0.5, 4.5, 34.5]),
        (["14:00", "14:00", "14:09"], [0.5, 2.1, 3.7]),
        (["23:59:59", "00:00:02", "00:00:05"], [0.5, 2.1, 5.1]),
    ],
)
def test_time_since_the_start_is_kept_and_times_of_day_give_only_the_pace(tmp_path, stamps, times):
    assert [event.at for event in read(tmp_path, "".join(f"[{stamp}] A: hi\n" for stamp in stamps))] == times


def test_a_direction_may_say_how_a_line_is_said_and_to_whom(tmp_path):
    events = read(tmp_path, "A (angrily): No.\nB (to a): I went (on foot) home (laughs)\nA: [not sad] Yes\nB: [cries]")
    events = [each for each in events if each.type != "gesture" and (each.type, each.after) != ("emotion", "line 2")]
    assert [(getattr(each, "text", None), each.emotion, getattr(each, "to", None)) for each in events] == [
        ("No.", "anger", None),
        ("I went (on foot) home", "joy", "A"),
        ("Yes", None, None),
        (None, "sadness", None),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "Lisa: I have one\nreason: you.\nDave: Oh.", "line 2: cannot tell whether 'reason' is a speaker"),
        ("a.txt", "\nJust some prose.", "line 2: nobody speaks"),
        ("a.txt", "A: hi\n[never closed\nB: hi", "line 2: opens a stage direction"),
        ("a.txt", "A: hi\nB: " + "x" * 2001, "line 2: text: should have at most 2000"),
        ("a.txt", "", "nobody speaks"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n- Hello", "line 3: does not say who speaks"),
        ("a.srt", "1\n00:00:03,000 --> 00:00:02,000\nA: Hello", "line 2: should give a start and a later end"),
        ("a.csv", "speaker,text\nA,Hello, there", "line 2: has more than 2 cells"),
        ("a.csv", "speaker,text\nA,hi\n,hello", "line 3: has text and no speaker"),
        ("a.csv", 'speaker,text\nA,"hi\nB,hello', "line 2: has a stray quote"),
        ("a.csv", "time;speaker;text\n1,500;A;hi", "line 2: time: the comma"),
        ("a.csv", "a,b,c,d\ne,f,g,h", "line 1: cannot tell the columns apart"),
    ],
    ids=range(12),
)
def test_an_ambiguous_transcript_gets_a_message_that_names_the_line(tmp_path, name, text, message):
    with pytest.raises(GreenroomError, match=f"{name}.*{message}"):
        read(tmp_path, text, name)


def test_with_a_scene_a_stranger_is_an_error_and_case_does_not_matter(tmp_path):
    (tmp_path / "chat.txt").write_text("LISA: hi\nLiza: hi")
    with pytest.raises(GreenroomError, match=r"line 2: character: unknown character 'Liza'; did you mean 'lisa'"):
        Stage.load("school_gate", script=tmp_path / "chat.txt")


def test_a_transcript_alone_casts_whoever_speaks_as_acquaintances(tmp_path):
    (tmp_path / "chat.txt").write_text("Ann: I am so sad and lonely\nBo: ok\nANN: yes")
    stage = Stage.load(tmp_path / "chat.txt")
    stage.step(2.5)
    shown = {name: each["shown"]["emotion"] for name, each in stage.state()["characters"].items()}
    assert shown == {"Ann": "sadness", "Bo": "pity"}


PIECES = [
    "A",
    "B c",
    ":",
    " ",
    "\n",
    "\n\n",
    "[",
    "]",
    "(",
    ")",
    ",",
    '"',
    "\t",
    "0:05",
    "00:00:01,000",
    " --> ",
    "<v A>",
    "-",
]


@given(
    st.lists(st.sampled_from([*PIECES, "speaker,text,time\n", "1e999"]), max_size=14),
    st.sampled_from(["txt", "srt", "csv"]),
)
def test_any_text_is_read_or_refused_clearly(tmp_path_factory, pieces, ending):
    with contextlib.suppress(GreenroomError):
        assert all(event.at >= 0 for event in read(tmp_path_factory.mktemp("t"), "".join(pieces), f"a.{ending}"))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("zoom.txt", "10:01:02 From Ann to Everyone:\n\thi\n10:01:09 From Bo to Everyone:\n\tWhy: so", "hi|Why: so"),
        ("some_times.txt", "[00:05] Ann: hi\nBo: ok", "hi|ok"),
        ("indented.txt", "Ann: hi\nBo:\n\tWhy: so", "hi|Why: so"),
        (
            "whatsapp.txt",
            '12/03/2024, 14:05 - Ann changed the group name to "Plan: Friday"\n12/03/2024, 14:05 - Ann: list\nMilk: 2\n'
            "12/03/2024, 14:06 - Ann: <Media omitted>\n12/03/2024, 14:07 - Bo: ok",
            "list Milk: 2|ok",
        ),
        (
            "sounds.srt",
            "1\n0:00:01,000 --> 0:00:02,000\nAnn: hi\n\n2\n0:00:03,000 --> 0:00:04,000\n[Bo] ok\n[LAUGHS] good one",
            "hi|ok good one",
        ),
    ],
    ids=range(5),
)
def test_colons_notices_and_sounds_make_no_phantom_characters(tmp_path, name, text, expected):
    assert said(read(tmp_path, text, name)) == list(zip(("Ann", "Bo"), expected.split("|"), strict=True))
