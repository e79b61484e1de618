"""The reference parser's blocks, each against the timing or the warning that its comment asks for."""

import re

import pytest

from bml_blocks import Sender, bml_stage, played
from greenroom import GreenroomError
from outside_data import data_file

IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"
_AFTER = "beat1:stroke + 2 >= speech1:sync4; nod1:stroke >= speech1:sync4"
_CHAIN = "h1:start == 4; h2:start == 6; h3:start == 8; h4:start == 10"
_GAZE_FIRST = "gaze1:start == 2; speech1:start == gaze1:ready; speech1:start > 2"
_NOD_AND_BEAT = "nod1:start == 3; nod1:end == 5; beat1:start == nod1:stroke"
_NOD_ON_SYNC = "speech1:start == 6; nod1:start == speech1:syncstart1; nod1:end == 9"
_OFFSETS = "g1:start == 4; g2:start == 3; h1:start == g1:end; h1:start > 4"
_TWO_SYNCS = "speech1:s1 == 10; speech1:start < 10; speech2:s1 == 20; speech2:start < 20"
TIMINGS = {
    "after": _AFTER,
    "after2": "beat1:stroke + 2 >= speech1:sync4 + 1; nod1:stroke >= speech1:sync4 + 1",
    "after_required": _AFTER,
    "afterunify": _AFTER,
    "afterunify_offset": _AFTER + "; beat1:end >= speech1:sync4 + 5; nod1:end + 1 >= speech1:sync4 + 5",
    "before": "beat1:stroke + 2 <= speech1:sync4; nod1:stroke <= speech1:sync4",
    "empty": "",
    "testabs": "nod1:start == 1; g1:start == 1; speech1:start == 1",
    "testbeatandnod": "beat1:start == 3; beat1:end == 7; nod1:start == beat1:strokeEnd",
    "testbeatreadytimed": "beat1:start == 1; beat1:ready == 2",
    "testgazereadytimed": "gaze1:ready == 3; gaze1:end == 10",
    "testgazeshift": "shift1:start == 0; shift1:end == 3",
    "testhead_selftimed": "shake1:start == 0; shake1:end == 1",
    "testinvalidxml2": "nod1:start == 0",
    "testnod": "nod1:start == 0",
    "testnod2x_absolute": "nod1:start == 1; nod2:start == 3",
    "testnod_absolute": "nod1:start == 0; nod1:end == 2",
    "testnod_invalidtime": "",
    "testnod_offset": "nod1:start == 0; nod2:start == 2",
    "testnod_unknownattributes": "nod1:start == 0",
    "testnodandbeat": _NOD_AND_BEAT,
    "testnodandbeat_switchedorder": _NOD_AND_BEAT,
    "testnods": "nod1:start == 1; tilt1:start == nod1:end + 1; nod1:end > nod1:start",
    "testoffset": _OFFSETS + "; g2:end == 4",
    "testoffset2": _OFFSETS + "; g2:end == 5",
    "testoffset3": _OFFSETS + "; g2:end == 5; gaze1:start == 1; gaze1:end == g1:end + 3",
    "testoffsetchain": _CHAIN,
    "testoffsetchainneg": "speech1:start == 0; h1:start == speech1:s1; h1:start > 0; h4:start == h3:end",
    "testoffsetchainreversed": _CHAIN,
    "testoffsetgaze": _GAZE_FIRST,
    "testoffsetgaze2": _GAZE_FIRST,
    "testpostureshift": "shift1:start == 0; shift1:end == 3",
    "testrequiredbeh": _CHAIN,
    "testspeech3x": "speech10:start == 4; speech11:start == speech10:end + 4; speech12:start == speech11:end + 4",
    "testspeech_2linked": "speech1:start == 0; speech2:start == speech1:end",
    "testspeech_endtimed": "speech1:end == 5; speech1:start > 2",
    "testspeech_endtimed2": "",
    "testspeech_gesturestart": "g1:start == 0; g1:stroke == speech1:this",
    "testspeech_invalidtime": "",
    "testspeech_invalidtimesync": "",
    "testspeech_invalidtimesync2": "",
    "testspeech_nodtimedtosync": _NOD_ON_SYNC,
    "testspeech_nodtimedtosync_capitalization": (
        "nod1WithCapitalizedStuff:start == speech1WithCapitalizedStuff:syncStart_1; nod1WithCapitalizedStuff:end == 9"
    ),
    "testspeech_nodtimedtosyncinverseorder": _NOD_ON_SYNC,
    "testspeech_nodtimedtosyncoffset": "speech1:start == 6; nod1:start == speech1:syncstart1 + 1; nod1:end == 9",
    "testspeech_syncatstart": "welkom:start == 0",
    "testspeech_syncatstartandtobeat": "welkom:start == 0; g1:start == welkom:deicticheart1; g1:end == g1:start + 2",
    "testspeech_synctimed": "speech1:s1 == 10; speech1:start < 10",
    "testspeech_synctimed2x": _TWO_SYNCS,
    "testspeech_synctimed2x_required": _TWO_SYNCS,
    "testspeech_unknownbehavior": "",
    "testspeech_unknownsync": "speech1:start == 0",
    "testspeechandnod_synctimed": "speech1:s1 == 10; nod1:start == speech1:start; speech1:end > 10",
    "testspeechgestures": (
        "transleft:start == 0; g1:start == 1; welkom:deicticheart1 == 1; g1:end == 3; relaxleft:start == 3.5; "
        "relaxleft:end == 5.8"
    ),
    "testspeechrel_offsets": (
        "speech1:start == 4; speech2:start == speech1:end + 5; nod2:start == 2; nod2:end == speech2:end + 3"
    ),
    "testtimeshift": "nod1:start == 0; speech1:start == nod1:end",
    "waitdoublesync": "w1:start == 0; speech1:start == 0; w1:end == speech1:end; speech2:start == speech1:end",
}
WARNINGS = {
    "testinvalidxml2": ("speech1", "PARSING_FAILURE"),
    "testnod_invalidtime": ("nod1", IMPOSSIBLE),
    "testnod_unknownattributes": ("nod1", "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"),
    "testspeech_endtimed2": ("speech1", IMPOSSIBLE),
    "testspeech_invalidtime": ("speech1", IMPOSSIBLE),
    "testspeech_invalidtimesync": ("speech1", IMPOSSIBLE),
    "testspeech_invalidtimesync2": ("speech1", IMPOSSIBLE),
    "testspeech_unknownbehavior": ("welkom", IMPOSSIBLE),
    "testspeech_unknownsync": ("nod1", IMPOSSIBLE),
}
COMPARISONS = {
    "==": lambda gap: abs(gap) < 0.002,
    "<=": lambda gap: gap < 0.002,
    ">=": lambda gap: gap > -0.002,
    "<": lambda gap: gap < 0,
    ">": lambda gap: gap > 0,
}


def text_of(name):
    return (data_file("bml", f"{name}.xml")).read_text(encoding="utf-8")


def test_every_block_is_listed():
    assert {path.stem for path in data_file("bml").glob("*.xml")} == {*TIMINGS, "testinvalidxml"}


@pytest.mark.parametrize("name", TIMINGS)
def test_a_block_plays_with_its_timing_and_gets_only_its_own_warning(name):
    sender = played(text_of(name))
    times, block = sender.predicted, sender.of("predictionFeedback")[0][0].get("id")

    for rule in filter(None, TIMINGS[name].split("; ")):
        left, comparison, right = re.split(" ([=<>]=?) ", rule)
        first, second = (
            sum(times[term] if ":" in term else float(term) for term in side.split(" + ")) for side in (left, right)
        )
        assert COMPARISONS[comparison](first - second), rule
    part, kind = WARNINGS.get(name, (None, None))
    assert sender.warnings == ([(f"{block}:{part}", kind)] if part else [])
    assert (f"{part}:start" in times) == (kind == "CUSTOM_ATTRIBUTE_NOT_SUPPORTED")
    for point, time in times.items():
        assert sender.passed[f"{block}:{point}"] == pytest.approx(0.1 + time, abs=0.051), point


def test_the_block_that_is_not_xml_is_refused():
    with pytest.raises(GreenroomError, match=r"PARSING_FAILURE.*mismatched tag"):
        Sender(bml_stage(), text_of("testinvalidxml"))
