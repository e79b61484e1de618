import pytest

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.stage.performance import Performance
from greenroom.view.window.chat import Chat
from greenroom.view.window.controls import Key


@pytest.fixture
def stage(tmp_path):
    (tmp_path / "scene.toml").write_text("[cast.lisa]\n[cast.mrs_parton]\n")
    return Performance.load(tmp_path / "scene.toml")


def enter(chat, stage, text, *buttons):
    figures = stage.frame().figures
    for key in [*(Key(character, typed=True) for character in text), *map(Key, buttons)]:
        chat.press(key, figures, stage)


@pytest.mark.parametrize(
    ("text", "buttons", "said"),
    [
        ("Mrs Parton: Sit down.", [], ("mrs_parton", "Sit down.")),
        ("Note: it is 10:30", [], ("lisa", "Note: it is 10:30")),
        ("lisa: hello", ["tab"], ("mrs_parton", "hello")),
        ("\u4f60\u597d\x01\ud800 e\u0301", ["backspace"], ("lisa", "\u4f60\u597d")),
        ("a" * 3000, [], ("lisa", "a" * limits.TEXT_CHARACTERS)),
    ],
    ids=["named", "other colons", "tab", "any script", "too long"],
)
def test_a_typed_line_goes_to_its_speaker(stage, text, buttons, said):
    chat = Chat()
    enter(chat, stage, text, *buttons, "enter")
    assert [(entry.event.character, entry.event.text) for entry in stage.timeline.next] == [said]
    assert chat.text == ""


def test_a_refused_line_stays_in_the_box(stage):
    chat = Chat()
    stage.send({"type": "leave", "character": "lisa"})
    with pytest.raises(GreenroomError, match="lisa"):
        enter(chat, stage, "Wait for me", "enter")
    assert chat.text == "Wait for me"
