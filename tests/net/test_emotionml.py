import asyncio
import json
from contextlib import suppress
from urllib.parse import unquote
from xml.etree import ElementTree

import aiohttp
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom import GreenroomError
from greenroom.base import limits
from greenroom.base.xml_documents import parse_xml
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster
from greenroom.net.address import listen
from greenroom.net.emotionml import mapping
from greenroom.net.tcp_server import TcpServer
from greenroom.net.wire import MessageGatherer
from greenroom.stage.live import LiveStage
from greenroom.stage.performance import Performance
from greenroom.web.viewer.server import WebServer
from running import PAIR, Running, feel, greenroom, lines
from waiting import wait_for

NS = {"": mapping.NAMESPACE}
VOCABULARY = Vocabulary()
STANDARD = """anger disgust fear happiness sadness surprise affectionate afraid amused angry bored confident content
disappointed excited happy interested loving pleased relaxed sad satisfied worried admiration disappointment distress
fears-confirmed gloating gratification gratitude happy-for hate hope joy love pity pride relief remorse reproach
resentment satisfaction shame anxiety being-hurt compassion contempt contentment despair guilt interest irritation
jealousy pleasure stress arrogance desire enjoyment humility indifference resignation shock"""
LAUGHS = """<?xml version="1.0"?>
<!DOCTYPE emotionml [
  <!ENTITY a "<category name='joy'/>">
  <!ENTITY b "&a;&a;&a;">
]>
<emotionml><emotion><category name="joy"/><reference uri="#lisa"/></emotion></emotionml>"""


def document(body, who='<reference role="experiencedBy" uri="#lisa"/>', attributes=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<emotionml xmlns="{mapping.NAMESPACE}" version="1.0">
  <!-- </emotionml> in a comment ends nothing -->

  <emotion {attributes}>
    {body}
    {who}
  </emotion>
</emotionml>"""


SAD = document('<category name="sadness" value="0.8"/>')


def events(text):
    return mapping.to_events(parse_xml(text), Roster(["lisa", "Mr Singh"]), VOCABULARY, 10.0)


def pad(**values):
    return "".join(f'<dimension name="{name}" value="{value}"/>' for name, value in values.items())


@pytest.fixture
def stage(tmp_path):
    (tmp_path / "scene.toml").write_text(PAIR)
    live = LiveStage(tmp_path)
    with listen("127.0.0.1", 0, None) as listener, TcpServer(live, listener):
        running = Running(listener.getsockname()[1])
        running.live = live
        yield running


def test_every_word_of_the_standard_vocabularies_is_understood():
    labels = {word: events(document(f'<category name="{word}"/>'))[0]["emotion"] for word in STANDARD.split()}
    assert set(labels.values()) <= set(VOCABULARY.names)
    assert [labels[word] for word in ("fears-confirmed", "afraid", "contempt")] == [
        "fears_confirmed",
        "fear",
        "reproach",
    ]


@pytest.mark.parametrize(
    ("body", "emotion", "intensity"),
    [
        ('<category name="joy" value="0.9" confidence="0.2"/><category name="fear" value="0.5"/>', "fear", 0.5),
        ('<category name="joy"/>' + pad(intensity=0.3), "joy", 0.3),
        ('<category name="joy"><trace freq="10Hz" samples="0.2 0.6"/></category>', "joy", 0.4),
        (pad(pleasure=0.4, arousal=0.45, dominance=0.375), "sadness", 0.5),
        (pad(pleasure=0.1, arousal=0.9, dominance=0.8), "anger", 1),
        (pad(valence=0.1, arousal=0.9, potency=0.2), "fear", 1),
        (pad(pleasure=0.9), "joy", 1),
        (pad(pleasure=0.5, arousal=0.52, dominance=0.5), "neutral", None),
    ],
)
def test_categories_and_dimensions_give_an_emotion(body, emotion, intensity):
    (event,) = events(document(body))
    assert (event["emotion"], event.get("intensity")) == (emotion, pytest.approx(intensity))


def described(kind, **values):
    return "".join(f'<{kind} name="{name.replace("_", "-")}" value="{value}"/>' for name, value in values.items())


@pytest.mark.parametrize(
    ("body", "emotion", "intensity"),
    [
        ('<appraisal name="suddenness"/>', "surprise", None),
        (described("appraisal", suddenness=0.9, intrinsic_pleasantness=0.2), "disgust", 0.6),
        (described("appraisal", desirability=0.1, likelihood=0.5), "fear", 0.8),
        (described("appraisal", goal_conduciveness=0, agent_other=1), "anger", 1),
        (described("appraisal", praiseworthiness=0.9) + pad(intensity=0.3), "admiration", 0.3),
        (described("action-tendency", approach=0.7, being_with=0.8), "joy", 0.8),
        (pad(unpredictability=0.9), "surprise", 0.8),
        ('<category name="joy"/>' + described("appraisal", desirability="low"), "joy", None),
    ],
)
def test_appraisals_and_action_tendencies_give_an_emotion_where_nothing_else_does(body, emotion, intensity):
    (event,) = events(document(body))
    assert (event["emotion"], event.get("intensity")) == (emotion, pytest.approx(intensity))


@pytest.mark.parametrize(
    "body", [described("appraisal", urgency=1), described("action-tendency", forage=1), pad(intensity=0.4)]
)
def test_a_valid_emotion_in_words_that_mean_nothing_here_is_taken_and_logged(stage, caplog, body):
    both = SAD.replace("</emotion>", f'</emotion><emotion>{body}<reference uri="#dave"/></emotion>')
    with stage.connect() as wire:
        wire.socket.sendall(both.replace('version="1.0">', 'version="1.0" id="d">').encode() + b"\n")
        assert wire.read() == {"type": "ok", "id": "d"}
    stage.wait_until_felt("lisa", "sadness")
    assert "emotion[1]: nothing in it names an emotion here" in caplog.text


def sequence(*timings):
    """Each is attributes, or the URI of a piece of a video."""
    emotions = [
        f'<emotion id="e{number}" {"" if "#t=" in timing else timing}><category name="{label}"/>'
        f'<reference uri="#lisa"/><reference uri="{timing if "#t=" in timing else "notes"}"/></emotion>'
        for number, (label, timing) in enumerate(zip(("joy", "fear", "anger"), timings, strict=False))
    ]
    return f"<emotionml>{''.join(emotions)}</emotionml>"


@pytest.mark.parametrize(
    ("timings", "expected"),
    [
        (['start="1268647200000" end="1268647202000"'], [(0, 2)]),
        (['start="1268647203000" duration="500"', 'start="1268647200000"', ""], [(3, 0.5), (0, None), (0, None)]),
        (['start="0" end="2000"', 'end="5000" duration="1000"'], [(0, 2), (4, 1)]),
        (['start="7" offset-to-start="1000"'], [(1, None)]),
        (['offset-to-start="-500"', 'offset-to-start="500"'], [(0, None), (1, None)]),
        (
            ['time-ref-uri="#talk" offset-to-start="9000"', 'time-ref-uri="#talk" offset-to-start="11500"'],
            [(0, None), (2.5, None)],
        ),
        (
            [
                'time-ref-uri="#e1" time-ref-anchor-point="end" offset-to-start="-500"',
                'time-ref-uri="#e2" offset-to-start="1000" duration="2000"',
                'start="1268647200000" duration="9000"',
            ],
            [(2.5, None), (1, 2), (0, 9)],
        ),
        (['time-ref-uri="#e1"', 'time-ref-uri="#e0"', 'time-ref-uri="#e0"'], [(0, None)] * 3),
        (["film.avi#t=3,9", "film.avi#t=npt:0:01:03.5"], [(0, 6), (60.5, None)]),
    ],
    ids=range(9),
)
def test_the_earliest_emotion_plays_at_once_and_the_others_keep_their_distance(timings, expected):
    found = {each["emotion"]: (each.get("at", 10) - 10, each.get("seconds")) for each in events(sequence(*timings))}
    assert found == dict(zip(("joy", "fear", "anger"), expected, strict=False))


def test_a_sequence_is_shown_one_emotion_after_another(tmp_path):
    (tmp_path / "scene.toml").write_text(PAIR)
    performance, shown = Performance.load(tmp_path), []
    text = sequence(*(f'start="{start}" duration="2000"' for start in (5000, 7000, 9000)))
    for event in mapping.to_events(parse_xml(text), Roster(["lisa"]), VOCABULARY, 0):
        performance.send(event)
    for seconds in (1.5, 2, 2):
        performance.step(seconds)
        shown.append(performance.state()["characters"]["lisa"]["shown"]["emotion"])
    assert shown == ["joy", "fear", "anger"]


def test_every_reference_that_goes_out_points_at_one_id_and_still_spells_the_name():
    names = ["lisa", "Mr Singh", "greenroom", "Zo\u00eb & <co>"]
    calm = {"shown": {"emotion": "neutral", "intensity": 0}, "felt": {}}
    root = ElementTree.fromstring(mapping.from_state({"time": 0, "characters": dict.fromkeys(names, calm)}, VOCABULARY))
    ids = ["#" + each.get("id") for each in root.iter() if "id" in each.attrib]
    uris = [unquote(each.get("uri")) for each in root.findall("emotion/reference", NS)]
    assert uris == ["#" + name for name in names]
    assert sorted(ids) == sorted({*uris, root.get("category-set")})


def test_references_times_and_text_are_used():
    who = (
        '<reference uri="film.avi#t=3"/><reference uri="urn:cast:mr%20singh"/><reference role="targetedAt" uri="Lisa"/>'
    )
    shared = {"character": "Mr Singh", "seconds": 2.5, "at": 11.0}
    assert events(document('<category name="angry"/>', who, 'duration="2500" offset-to-start="1000"')) == [
        {"type": "emotion", "emotion": "anger", **shared},
        {"type": "look", "target": "lisa", **shared},
    ]
    assert events(document('<category name="angry"/> Sit &amp;\n wait', who)) == [
        {"type": "say", "character": "Mr Singh", "emotion": "anger", "text": "Sit & wait", "to": "lisa"}
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LAUGHS, "entities and document types are not allowed"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><emotionml/>', "entities and document types are not allowed"),
        (document('<category name="&nothing;"/>'), "undefined entity"),
        (document('<category name="sadnes"/>'), "did you mean 'sadness'"),
        (document('<category name="sad" value="nan"/>'), "value should be a number from 0 to 1"),
        (document(pad(pleasure=-0.4)), "value should be a number from 0 to 1"),
        (document("<info/>"), "has no <category>"),
        (document('<category name="sad"/>', ""), "names no character"),
        (document('<category name="sad"/>', '<reference uri="#liza"/>'), "did you mean 'lisa'"),
        (document('<category name="sad"/>', attributes='start="9" end="2"'), "seconds"),
        (document('<category name="sad"/>', attributes='time-ref-uri="a" time-ref-anchor-point="mid"'), "anchor-point"),
        (
            SAD.replace("<emotion ", '<emotion start="0"><category name="joy"/></emotion><emotion start="1e300"'),
            "limit",
        ),
        ("<html/>", "not EmotionML"),
        (SAD[:-20], "unfinished"),
        (b"<emotionml>\xff</emotionml>", "UTF-8"),
        (document("<a>" * 30_000), "longer than the limit"),
    ],
    ids=range(16),
)
def test_a_bad_document_is_refused(text, words):
    with pytest.raises(GreenroomError, match=words):
        events(text)


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_document_may_span_lines_on_the_socket(stage, ending):
    with stage.connect() as wire:
        wire.socket.sendall((SAD + ending).replace("\n", "\r\n").encode())
        stage.wait_until_felt("lisa", "sadness", 0.79)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LAUGHS, "entities"),
        (SAD[:-20], "unfinished"),
        (document('<category name="joy"/>' + "\n" * limits.XML_LINES), "unfinished"),
        (SAD.replace("</emotion>", '</emotion><emotion><category name="joy"/></emotion>'), "emotion[1]: names no"),
    ],
    ids=range(4),
)
def test_a_bad_document_gets_one_error_changes_nothing_and_leaves_the_connection_open(stage, text, words):
    with stage.connect() as wire:
        wire.state()
        wire.socket.sendall(text.encode() + b"\n" + lines(feel("dave", "fear", id=1)))
        error = wire.read()
        assert (words in error["message"], error["line"]) == (True, 2)
        assert wire.read() == {"type": "ok", "id": 1}
    stage.wait_until_felt("dave", "fear")
    assert stage.state()["characters"]["lisa"]["felt"] == {}


def test_the_state_comes_out_as_a_document_that_goes_back_in(stage):
    stage.live.send(feel(intensity=0.5))
    stage.wait_until_felt("lisa", "sadness")
    with stage.connect() as wire, wire.socket.makefile("rb") as replies:
        wire.send({"type": "subscribe", "format": "emotionml", "rate": 60})
        text = [replies.readline() for _ in range(3)][-1]
    root = ElementTree.fromstring(text)
    shown = root.find("emotion", NS)
    assert shown.find("reference", NS).attrib == {"role": "expressedBy", "uri": "#lisa"}
    assert [float(each.get("value")) for each in shown.findall("dimension", NS)] == [0.4, 0.45, 0.375]
    assert {each.get("name") for each in root.findall("vocabulary/item", NS)} == {"neutral", "sadness"}
    again = mapping.to_events(parse_xml(text), Roster(["lisa", "dave"]), VOCABULARY, 0)
    assert again[0] == {"type": "emotion", "character": "lisa", "emotion": "sadness", "intensity": 0.5}


def test_a_document_s_id_is_answered_and_an_emotion_s_only_for_a_client_that_reads(stage):
    unasked, second = (document('<category name="joy"/>', attributes=f'id="{name}"') for name in ("e1", "e2"))
    asked = SAD.replace('version="1.0">', 'version="1.0" id="d">')
    with stage.connect() as wire, wire.socket.makefile("rb") as replies:
        wire.socket.sendall("\n".join([unasked, asked, SAD, second, asked.replace("lisa", "nobody"), ""]).encode())
        answers = [json.loads(replies.readline()) for _ in range(3)]
    assert [(each["type"], each["id"]) for each in answers] == [("ok", "d"), ("ok", "e2"), ("error", "d")]


@pytest.mark.process
def test_send_forwards_documents_both_ways(stage):
    done = greenroom("send", "-", "--port", stage.port, stdin=SAD + '\n{"type": "state", "format": "emotionml"}')
    assert (done.returncode, ElementTree.fromstring(done.stdout).get("version")) == (0, "1.0")
    stage.wait_until_felt("lisa", "sadness")


def test_a_websocket_message_is_a_whole_document(stage):
    async def converse(url):
        async with aiohttp.ClientSession() as session, session.ws_connect(url + "events") as socket:
            for message in (json.dumps({"type": "state", "format": "emotionml"}), LAUGHS, SAD):
                await socket.send_str(message)
            return await socket.receive_str(), await socket.receive_json()

    with listen("127.0.0.1", 0, None) as listener, WebServer(stage.live, listener, None) as server:
        state, error = asyncio.run(converse(server.url))
        wait_for(lambda: stage.felt("lisa", "sadness"), "the document to apply")
    assert len(ElementTree.fromstring(state).findall("emotion", NS)) == 2
    assert "entities" in error["message"]


SCRAPS = ["<", ">", '"', "\n", "<!--", "<![CDATA[", "</emotion>", "<emotion>", "&", "-1", "1e999", "%00", "\ud800", "é"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(SCRAPS) | st.text()), max_size=4))
def test_a_damaged_document_is_refused_or_understood_and_the_next_line_is_still_heard(edits):
    text = document('<category name="sad" value="0.8"/>' + pad(arousal=0.4), attributes='duration="900"')
    for place, length, scrap in edits:
        text = text[:place] + scrap + text[place + length :]
    gatherer = MessageGatherer()
    stream = [*text.encode(errors="surrogatepass").split(b"\n"), b'{"type": "state"}']
    *messages, last = [message for line in stream for message, _ in gatherer.feed(line)]
    assert last == stream[-1]
    for message in (text, *messages):
        with suppress(GreenroomError):
            assert all(event["character"] == "lisa" for event in events(message))
