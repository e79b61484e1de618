"""Layouts whose headings, dates, marks or order would otherwise be spoken, or would lose a speaker."""

import json

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts.reading import is_transcript, read_transcript

TALK = [("Ann", "Plan B: we walk"), ("Bo", "Fine by me."), ("Ann", "Good.")]


def each_turn(form, turns=TALK, joint="\n"):
    return joint.join(form.format(name=name, text=text, turn=turn) for turn, (name, text) in enumerate(turns))


def records(**fields):
    return [
        {key: form.format(name=name, text=text, turn=turn) for key, form in fields.items()}
        for turn, (name, text) in enumerate(TALK)
    ]


FILES = {
    "minecraft.log": "[10:00:00] [Server thread/INFO]: Starting server: 1.21\n"
    + each_turn("[10:00:1{turn}] [Server thread/INFO]: <{name}> {text}\n[10:00:1{turn}] [Server thread/WARN]: Slow"),
    "minecraft_client.txt": each_turn("[10:00:1{turn}] [Render thread/INFO]: [System] [CHAT] <{name}> {text}"),
    "minecraft_paper.log": each_turn("[10:00:1{turn} INFO]: [Not Secure] <{name}> {text}"),
    "viber.csv": each_turn("09/03/2024,10:00:0{turn},{name},+15550100,{text}\n09/03/2024,10:00:09,Bo,,Photo message"),
    "viber_quoted.csv": each_turn('"09/03/2024","10:00:0{turn} AM","{name}","+15550100","{text}"'),
    "dashes.txt": "Ann- Plan B: we walk\nBo (sadly)- Fine by me.\nAnn - Good.",
    "slack.txt": each_turn("{name}\n  10:0{turn} AM\n{text} (edited)\n:+1:\n2\n:tada::skin-tone-2:\n1\n\n"),
    "slack_threads.txt": each_turn(
        "{name} :palm_tree:  10:0{turn} AM\n{text}\n\U0001f44d\n2\n:eyes:1\n\n3 replies\nLast reply today View thread\n"
    ),
    "line.txt": "[LINE] Chat history with Bo\nSaved on: 26/04/2026, 04:36PM\n\nSun, 26/04/2026\n"
    '04:35PM\tAnn\tPlan B: we walk\n04:36PM\tBo\t[Sticker]\n04:37PM\tBo\t"Fine\nby me."\n'
    "04:38PM\t\tCy joined the group.\n\nMon, 27/04/2026\n09:00AM\tAnn\tGood.",
    "weechat.log": "2024-01-01 10:00:00\t-->\tBo has joined\n" + each_turn("2024-01-01 10:00:1{turn}\t@{name}\t{text}"),
    "irssi.log": "--- Log opened Mon Jan 01 10:00:00 2024\n"
    + each_turn("10:0{turn} <{name}> {text}\n10:0{turn} -!- Cy has quit\n--- Day changed Tue Jan 02 2024"),
    "imessage.txt": each_turn(
        "May 14, 2020  7:15:0{turn} PM (Read by you after 2 minutes)\n{name}\n{text}\nTapbacks:\nLoved by Me\n"
    ),
    "signal.txt": each_turn("From: {name} (+1555)\nType: incoming\nSent: Wed, 30 Jul 2025 09:17:39 +0200\n\n{text}\n"),
    "qq.txt": "Group: friends\n\n" + each_turn("2024-01-01 10:00:0{turn} {name}(123456)\n{text}\n"),
    "rev.txt": each_turn("{name}: (00:0{turn})\n{text}\n"),
    "messenger.txt": each_turn("{name}\n{text}\nJan 01, 2024 10:00:0{turn} am"),
    "numbered.txt": "1  Ann: Plan B: we\n2  walk\n3  Bo: Fine\n4  by me.\n5  Ann: Good.",
    "fenced.txt": "```text\n" + each_turn("[09/03/2024, 10:00:0{turn}] {name}: {text}") + "\n```\n",
    "newest_first.csv": "Date,From,Message\n"
    + "\n".join(reversed(each_turn("2024-01-01 10:0{turn}:00,{name},{text}").splitlines())),
    "newest_first.json": json.dumps({"messages": records(user="{name}", text="{text}", ts="170000000{turn}.01")[::-1]}),
    "transcribe.json": json.dumps(
        {"results": {"audio_segments": records(speaker_label="{name}", transcript="{text}", start_time="{turn}.5")}}
    ),
}


def turns_in(path, text):
    path.write_text(text, encoding="utf-8")
    assert is_transcript(path)
    return [(cue.speaker, cue.text) for cue in read_transcript(path, None, Vocabulary()).cues]


@pytest.mark.parametrize("name", FILES)
def test_only_the_words_are_spoken_and_in_their_order(tmp_path, name):
    assert turns_in(tmp_path / name, FILES[name]) == TALK


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "Q. Where?\nA. At home, with my\nsister.\nQ. All day?\nA. Yes.",
            "Q Where?|A At home, with my sister.|Q All day?|A Yes.",
        ),
        (
            "ANN  Who is it?\n\nBO\nA friend, and\nmark: a true one.\n\nANN, [to Bo]  Come.\n\nBO  I will.",
            "ANN Who is it?|BO A friend, and mark: a true one.|ANN Come.|BO I will.",
        ),
        (
            "ANN\nWho is it?\nBO\nA friend.\nExit BO\nANN\nEnter if you dare.",
            "ANN Who is it?|BO A friend.|ANN Enter if you dare.",
        ),
        (
            "## Ann\n\nReady?\n\n## Bo\n\nThanks\n\n## Ann\n\nWelcome\n\n## Bo\n\nBye.",
            "Ann Ready?|Bo Thanks|Ann Welcome|Bo Bye.",
        ),
    ],
    ids=["questions and answers", "two spaces after a name", "an exit with no brackets", "names as headings"],
)
def test_no_speech_is_lost_among_its_neighbours(tmp_path, text, turns):
    assert "|".join(map(" ".join, turns_in(tmp_path / "talk.txt", text))) == turns


@pytest.mark.parametrize("name", ["ross.cha", "ross.txt"])
def test_a_linguists_transcript_gives_the_words_without_their_codes(tmp_path, name):
    (tmp_path / name).write_text(
        "@Begin\n@Participants:\tCHI Ross Target_Child,\n\tMOT Mother\n"
        "*MOT:\t&-um (.) do you want\n\tice+cream ? \x15100_900\x15\n%mor:\tv|want\n\tn|cream ?\n"
        "*CHI:\t<I want> [/] I want (th)at &=laughs +...\n*CHI:\txxx .\n@End\n"
    )
    cues = read_transcript(tmp_path / name, None, Vocabulary()).cues
    said = [("Mother", "um do you want ice cream?"), ("Ross", "I want I want that...")]
    assert [(cue.speaker, cue.text) for cue in cues] == said


@pytest.mark.parametrize(
    "text",
    [
        "*MOT:\thello .\nstray words",
        "[10:00:00] [main/INFO]: Loading\n[10:00:01] [main/INFO]: [CHAT] [VIP] Ann: hello",
        "09/03/2024,10:00:00,Ann,+15550100,Hi, Bo\n09/03/2024,10:00:05,Bo",
    ],
)
def test_a_log_that_cannot_be_read_is_refused_at_its_line(tmp_path, text):
    (tmp_path / "log.txt").write_text(text)
    with pytest.raises(GreenroomError, match=r"line 2: .*; "):
        read_transcript(tmp_path / "log.txt", None, Vocabulary())
