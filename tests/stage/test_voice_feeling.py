"""A line is spoken with the emotion that its speaker goes on to show."""

import pytest

from greenroom.content.protocol.events import parse_event
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_feeling import voice_for
from staging import cast, stage_of

PLAIN = Voice("any")
SAD = {"type": "emotion", "emotion": "sadness", "intensity": 0.8}
SMILE = {"type": "mask", "emotion": "joy", "intensity": 0.9}


@pytest.mark.parametrize("is_ahead", [False, True])
@pytest.mark.parametrize(
    ("earlier", "line", "shown"),
    [
        ([], {"emotion": "neutral"}, "neutral"),
        ([], {"emotion": "anger", "intensity": 0.4}, "anger"),
        ([SAD], {"emotion": "neutral"}, "sadness"),
        ([SMILE], {"emotion": "sadness", "intensity": 0.3}, "joy"),
        ([SMILE, {"type": "mask", "emotion": None}], {"emotion": "fear"}, "fear"),
    ],
)
def test_a_speaker_sounds_as_they_show(earlier, line, shown, is_ahead):
    stage = stage_of(cast("a"))
    simulation = stage._performance.simulation
    *earlier, say = (
        parse_event({"character": "a"} | each) for each in (*earlier, {"type": "say", "text": "Hi", **line})
    )
    foreseen = voice_for(PLAIN, "a", say, simulation, earlier, at=2.0)
    for event in earlier:
        stage.send(event)
    stage.step(2)
    voice = foreseen if is_ahead else voice_for(PLAIN, "a", say, simulation)
    stage.send(say)
    stage.step(1.2)
    feelings = simulation.state.feelings
    assert Vocabulary().names[feelings.label[0]] == shown
    assert voice == PLAIN.feeling(Vocabulary().pad(shown), round(feelings.intensity[0], 1))
