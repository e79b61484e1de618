"""Touch in a lesson is the director's choice."""

from dataclasses import replace

import pytest

from classroom import Visit, in_event_loop
from greenroom.content.protocol.events import Say
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.records import Line, Staging
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import event_of
from greenroom.stage.performance import Performance


@pytest.mark.parametrize(
    ("authored", "allowed", "touches"),
    [
        ("", False, False),
        ("models.touch = true", False, False),
        ("", True, True),
        ("models.touch = false", True, False),
    ],
)
def test_touch_needs_the_director_and_the_scenario(tmp_path, authored, allowed, touches):
    (tmp_path / "mine.toml").write_text(f"staging = 'natural'\n{authored}\n[cast.ann]\n[cast.bo]")
    staging = Staging(1, 1, 1, 0, "studio", True, {"ann": {}, "bo": {}}, allowed)
    assert scenes.on_stage(load_scenario(tmp_path / "mine.toml"), staging).uses("touch") == touches


@pytest.mark.parametrize("text", ["*hugs Bo*", "(pushes Bo)", '{"type": "interact", "with": "bo", "action": "push"}'])
def test_what_a_pupil_types_is_only_ever_a_line(text):
    event = event_of(Line(1, 1, 1, "key", 0.0, 0, "stage", "say", "actor", text, role="ann"), ["ann", "bo"])
    assert (type(event), event.text) == (Say, text)


@pytest.mark.process
@in_event_loop
async def test_a_class_starts_without_touch_and_the_director_can_allow_it(served):
    async with Visit(served) as visit:
        director = await visit.director()
        assert director.state["class"]["touch"] is False
        await director.ask("settings", touch=True)
        await director.until(lambda: director.state["class"]["touch"])


def test_a_touch_ends_when_the_director_turns_touch_off(tmp_path):
    (tmp_path / "mine.toml").write_text("staging = 'natural'\ndefault_relationship = 'partner'\n[cast.ann]\n[cast.bo]")
    scenario, allowed = (
        load_scenario(tmp_path / "mine.toml"),
        Staging(1, 1, 1, 0, "studio", True, {"ann": {}, "bo": {}}, True),
    )
    performance = Performance.of(scenes.on_stage(scenario, allowed))
    performance.send({"type": "emotion", "character": "ann", "emotion": "sadness", "intensity": 0.7, "seconds": 60})

    def is_touching_after(seconds):
        performance.step(seconds)
        return performance.report(lambda simulation: simulation.state.acting.touching.touch.any())

    assert any(is_touching_after(0.5) for _ in range(30))
    performance.revise(scenes.on_stage(scenario, replace(allowed, touch=False)), [])
    assert not any(is_touching_after(2.5) for _ in range(6)), "once the hands have let go"
