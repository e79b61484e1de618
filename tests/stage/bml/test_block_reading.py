"""Blocks as other realisers write them, faulty blocks, and blocks as scripts."""

import json

import pytest

from bml_blocks import PLACES, Sender, block, bml_stage
from greenroom import GreenroomError, Stage
from greenroom.base import limits
from running import invoke
from staging import cast

NOD = '<head id="n" lexeme="NOD"/>'
ATTRIBUTE = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"


def said(stage):
    return [entry.event.text for entry in stage._performance.timeline.entries if entry.event.type == "say"]


@pytest.mark.parametrize(
    "xml",
    [
        f'<?xml version="1.0" encoding="utf-16"?>\n<!-- A <bml> block. -->\n<bml id="b">{NOD}</bml>',
        '<x:bml xmlns:x="http://www.bml-initiative.org/bml/bml-1.0" id="b"><x:head id="n" lexeme="nod"/></x:bml>',
        f'<bml xmlns="http://www.mindmakers.org/projects/BML" id="b" xml:lang="en" composition="">{NOD}</bml>',
        '<act><participant id="lisa"/><bml id="b"><head id="n" type="NOD" repeats="0.5" stroke_end="0.7"/></bml></act>',
        block('<head id="n" lexeme="NOD" end="start+1"><description type="other"><keys/></description></head>'),
    ],
)
def test_a_dialect_plays_with_no_warning(xml):
    sender = Sender(bml_stage(), xml)
    assert sender.warnings == []
    assert "n:stroke" in sender.predicted


@pytest.mark.parametrize(
    "inside",
    [
        '<text>Well,<sync id="m"/> hello\n   there<sync id="z"/>!</text>'
        '<description type="application/ssml+xml"><speak>Other words</speak></description>',
        '<description type="application/ssml+xml">'
        '<speak><s>Well,</s><s><mark name="m"/>hello there!</s></speak></description>',
        '<description type="gretabml"><reference>a.pho</reference></description>Well,<tm id="m"/>hello there!',
    ],
)
def test_speech_is_read_from_text_ssml_or_bare_words(inside):
    stage = bml_stage()
    sender = Sender(stage, block(f'<speech id="s">{inside}</speech>'))
    assert said(stage) == ["Well, hello there!"]
    assert sender.warnings == []
    assert 0.3 < sender.predicted["s:m"] < 0.8


def test_an_ssml_break_is_a_pause():
    written = '<speech id="s">Wait {}<mark name="m"/>now.</speech>'
    plain, paused = (Sender(bml_stage(), block(written.format(gap))).predicted for gap in ("", '<break time="800ms"/>'))
    assert paused["s:m"] - plain["s:m"] == pytest.approx(0.8, abs=0.002)


def test_a_sync_point_that_a_behaviour_lacks_is_taken_for_its_nearest():
    written = '<speech id="s">Hi <tm id="m"/>.</speech><facelexeme id="f" lexeme="SMILE" stroke="s:relax"/>'
    stage = bml_stage()
    times = Sender(stage, block(written)).predicted
    assert times["f:attackPeak"] == times["s:end"] == times["s:m"]
    assert said(stage) == ["Hi."]


def test_an_id_may_hold_a_minus_sign():
    written = '<speech id="s-1" start="2"><text>A <sync id="w-1"/>word.</text></speech>'
    times = Sender(bml_stage(), block(written + '<wait id="a" start="s-1:w-1" end="s-1:end-0.25"/>')).predicted
    assert (times["a:start"], times["a:end"]) == (times["s-1:w-1"], pytest.approx(times["s-1:end"] - 0.25))


@pytest.mark.parametrize(
    ("written", "kind", "plays"),
    [
        ('<t:blink xmlns:t="http://hmi.ewi.utwente.nl/bmlt" id="x"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED", False),
        ('<sbm:gaze id="x" target="dave"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED", False),
        ('<lips id="x"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED", False),
        ('<gaze id="x" target="dave" sbm:joint-range="EYES"/>', ATTRIBUTE, True),
        ('<gaze id="x" target="dave" ready="1" stroke="2"/>', ATTRIBUTE, True),
        ('<speech id="x"><prosody rate="slow">Hello.</prosody></speech>', ATTRIBUTE, True),
        ('<locomotion id="x" target="spot" manner="HOP"/>', ATTRIBUTE, True),
        ('<gaze id="x" target="lisa"/>', "NO_SUCH_TARGET", False),
        ('<pointing id="x" target=" "/>', "PARSING_FAILURE", False),
        ('<gesture id="x" lexeme="CARTWHEEL"/>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<head id="x" lexeme="BEAT"/>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<faceFacs id="x" au="45" side="LEFT"/>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<postureShift id="x"><stance type="LYING"/></postureShift>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<speech id="x"><text> </text></speech>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<speech id="x"><text>a\x85\x9bb</text></speech>', "CANNOT_CREATE_BEHAVIOR", False),
        ('<head id="x" lexeme="NOD" amount="nan"/>', "PARSING_FAILURE", False),
        ('<head id="x" lexeme="NOD" start="soon or so"/>', "PARSING_FAILURE", False),
        ('<head id="x" lexeme="NOD" start="1e999"/>', "IMPOSSIBLE_TO_SCHEDULE", False),
        ('<head id="x" lexeme="NOD" start="-1"/>', "IMPOSSIBLE_TO_SCHEDULE", False),
        ('<constraint id="x"><during ref="1"/></constraint>', "PARSING_FAILURE", False),
    ],
)
def test_what_is_unsupported_gets_its_warning_and_the_rest_plays(written, kind, plays):
    sender = Sender(bml_stage(), block(written + NOD))
    assert sender.warnings == [("b:x", kind)]
    assert "n:end" in sender.predicted
    assert ("x:end" in sender.predicted) == plays


def test_a_block_is_for_the_first_who_is_seen():
    stage = bml_stage("[cast.you]\nunseen = true\n")
    assert Sender(stage, block(NOD)).of("predictionFeedback")[0].get("characterId") == "lisa"
    assert Sender(stage, block(NOD, characterId="you")).warnings == [("b:n", "CANNOT_CREATE_BEHAVIOR")]
    assert Sender(stage, block(NOD, characterId="Brad")).warnings == [("b", "NO_SUCH_TARGET")]


def test_a_block_that_takes_too_long_to_solve_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "BML_SOLVER_STEPS", 50)
    chain = "".join(f'<head id="n{number + 1}" lexeme="NOD" start="n{number}:end"/>' for number in range(20))
    sender = Sender(bml_stage(), block('<wait id="n0"/>' + chain))
    assert sender.warnings == [("b", "IMPOSSIBLE_TO_SCHEDULE")]
    assert not sender.predicted


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scene.toml").write_text(PLACES + cast("lisa", "dave"))
    return tmp_path


def test_a_script_of_several_blocks_plays_from_time_zero_and_shows_its_warnings(folder):
    line = '<speech id="s" start="2" end="3"><text>Hello there.</text></speech><gaze id="g" target="nobody"/>'
    declared = '<?xml version="1.0"?>\n'
    script = declared + block(line, characterId="Dave") + declared + block('<wait id="w" end="9"/>', "c")
    (folder / "talk.bml").write_text(script)

    done = invoke("simulate", "scene.toml", "--script", "talk.bml", "--trace", "-", cwd=folder)
    header, *rows = (row.split(",") for row in done.stdout.splitlines())
    speaking = [(row[0], row[1]) for row in rows if row[header.index("speaking")] == "1"]
    assert (speaking[0], speaking[-1], rows[-1][0]) == (("2.0", "dave"), ("2.9", "dave"), "14.0")
    assert "NO_SUCH_TARGET in b:g" in done.stderr

    checked = invoke("check", "scene.toml", "talk.bml", cwd=folder)
    assert checked.returncode == 0
    assert "2 blocks" in checked.stdout
    assert "NO_SUCH_TARGET in b:g" in checked.stdout + checked.stderr


def test_a_scenes_own_script_may_be_bml_and_survives_a_snapshot_before_it_starts(folder):
    (folder / "talk.xml").write_text(block('<speech id="s" x:y="z"><text>Tom &amp; Jerry.</text></speech>'))
    (folder / "scene.toml").write_text('script = "talk.xml"\n' + cast("lisa"))
    stage = Stage.restore(Stage.load(folder).snapshot())
    stage.step(0.1)
    assert json.dumps(stage.notices()).count("Tom & Jerry.") == 1


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        (f"\n<bml>{NOD}</bml>", "line 2: PARSING_FAILURE: the block needs an id"),
        ('<bml id="b">\n<head></bml>', "PARSING_FAILURE.*mismatched tag: line 2"),
        ('<!DOCTYPE bml [<!ENTITY a "b">]><bml id="&a;"/>', "document types are not allowed"),
        ("<emotionml/>", "holds no block"),
        (block("<required>" * 40 + "</required>" * 40), "nested deeper"),
        (block("<wait/>" * 501), "limit of 500"),
        (block("", characterId="liza"), "did you mean 'lisa'"),
    ],
)
def test_a_bad_script_is_an_error(folder, xml, words):
    (folder / "bad.xml").write_text(xml)
    with pytest.raises(GreenroomError, match=f"bad.xml.*{words}"):
        Stage.load(folder, script=folder / "bad.xml")
