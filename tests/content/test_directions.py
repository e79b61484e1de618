"""What a transcript's directions are read as."""

import pytest

from greenroom.content.protocol.scripts import describe_transcript
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts.directions.script import directed_script
from greenroom.content.transcripts.reading import read_transcript
from greenroom.stage.loading import read_scene_and_script

CAST = ("Mrs. Vane", "Tom", "Anna")
OPENING = """ACT I

[Mrs. Vane, her son Tom and Anna are talking.]

ANNA. Well.

MRS. VANE. Tom, my son, do be quiet.

TOM. Yes, mother.

"""
_LEFT_OUT = ("at", "after", "during", "word", "id", "intensity", "seconds", "position")


def scene_of(*names, **keys):
    table = {"staging": "natural", "set": "drawing_room", "cast": {name: {} for name in names}}
    return read_scene_and_script(table | keys)[0]


@pytest.fixture
def directed(tmp_path):
    def direct(text, cast=CAST, name="play.txt", **options):
        (tmp_path / name).write_text(text)
        return directed_script(read_transcript(tmp_path / name, None, Vocabulary()), scene_of(*cast), **options)

    return direct


def acted(script, with_lines=False):
    messages = [each.message for each in script.messages if with_lines or each.message["type"] != "say"]
    words = ([str(it) for key, it in each.items() if key not in _LEFT_OUT] for each in messages)
    return "; ".join(" ".join(each) for each in words)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        ("Anna goes to the window and sits.", "move Anna window; posture Anna sit sofa"),
        ("Tom kneels, then rises.", "posture Tom kneel; posture Tom stand"),
        ("Rushing to the hearth, Anna laughs.", "move Anna fireplace run; emotion Anna joy; gesture Anna laugh"),
        ("Tom hands Anna a letter.", "hold Tom letter; interact Tom give Anna"),
        ("Anna takes out her phone, and puts it down.", "hold Anna phone; hold Anna None"),
        ("He embraces his mother.", "interact Tom hug Mrs. Vane"),
        ("Mrs. Vane looks at him; he shrugs.", "look Mrs. Vane Tom; gesture Tom shrug"),
        ("Tom and Anna shake hands.", "interact Tom handshake Anna"),
        ("Anna shoves Tom away.", "interact Anna push Tom"),
        ("Anna pats him on the shoulder.", "interact Anna comfort Tom"),
        ("Tom turns to Anna, who shakes her head.", "look Tom Anna; gesture Anna shake_no"),
        ("Tom, a lad in glasses, throws himself into the armchair.", "posture Tom sit armchair"),
        ("Exit.", "leave Tom"),
        ("Exeunt all but Anna.", "leave Mrs. Vane; leave Tom"),
        ("Anna goes out. Tom follows her.", "leave Anna; leave Tom"),
        ("As Anna sits on the floor Tom nods.", "posture Anna sit floor; gesture Tom nod_yes"),
        ("A long pause.", "look Anna Tom"),
    ],
)
def test_a_direction_becomes_events(directed, direction, expected):
    assert acted(directed(f"{OPENING}[{direction}]")) == expected


@pytest.mark.parametrize(
    "direction",
    [
        "Tom does not sit down.",
        "Tom is about to go out.",
        "Tom tries to rise and go to the door.",
        "Anna and Tom want to kneel and hug.",
        "Anna wishes he would leave.",
        "Tom sat down and left.",
        "Tom always sits by the fire.",
        "If Anna sits, Tom leaves.",
        "Tom speaks as if he hugs Anna.",
        "Without looking at Anna, Tom eats.",
        "A cat comes in and sits down.",
        "The curtain rises, and a clock stands by the door.",
        "Exit Gardener.",
        "Tom leaves the lamp alight.",
        "Tom takes her hand.",
        "Anna claps him on the back.",
        "Tom half rises.",
        "Tom goes to the harpsichord.",
    ],
)
def test_what_is_denied_wished_past_or_unknown_is_listed_and_not_acted(directed, direction):
    script = directed(f"{OPENING}[{direction}]")
    assert acted(script) == ""
    assert script.not_understood[-1].line == 11


def test_only_the_part_that_was_not_understood_is_listed(directed):
    script = directed(f"{OPENING}ANNA. No. [She lights a lamp, sits down, and winds her watch.]")
    assert script.not_understood[-1].text == "She lights a lamp ... winds her watch"


def test_a_direction_within_a_line_lands_on_its_word(directed):
    script = directed(f"{OPENING}ANNA [sadly, to Tom] I shall not stay. [She points at the door.] Look there.")
    line, point = (each.message for each in script.messages[-2:])
    assert (line["text"], line["emotion"], line["to"]) == ("I shall not stay. Look there.", "sadness", "Tom")
    assert (point["clip"], point["during"], point["word"]) == ("point", line["id"], 4)


def test_someone_is_absent_until_they_enter_and_comes_back_to_speak(directed):
    script = directed("Tom: Alone.\n[Enter Anna.]\nAnna: No. [Exit.]\nTom: Gone.\nAnna: Not quite.", ("Tom", "Anna"))
    assert script.present == ("Tom",)
    assert acted(script, with_lines=True) == (
        "say Tom Alone.; join Anna; say Anna No.; leave Anna; say Tom Gone.; join Anna; say Anna Not quite."
    )


def test_someone_who_enters_twice_has_gone_out_between(directed):
    talk = "TOM. So.\n\nMRS. VANE. Quite.\n\n" * 2
    assert acted(directed(f"{OPENING}{talk}[Enter Anna.]\n\nANNA. Again.")) == "leave Anna; join Anna"


def test_those_who_talk_as_they_go_out_are_not_gone_until_they_stop(directed):
    script = directed(f"{OPENING}TOM [to Anna, as they go out] Come.\n\nANNA. Coming.\n\nTOM. So.\n\nMRS. VANE. Well!")
    assert acted(script, with_lines=True).endswith("Coming.; leave Anna; say Tom So.; leave Tom; say Mrs. Vane Well!")


def test_a_heading_cuts_to_its_set_and_its_people_and_a_voice_over_is_unseen(directed):
    text = "INT. PARLOUR - DAY\n\nTOM\nOne.\n\nINT. CAFE - DAY\n\nAnna sits.\n\nANNA\nTwo.\n\nTOM (V.O.)\nThree.\n"
    script = directed(text, ("Tom", "Anna"), "film.fountain")
    assert acted(script) == "set cafe; leave Tom; join Anna; posture Anna sit table; join Tom True; leave Tom"


def test_role_play_needs_no_capitals_or_subjects(directed):
    script = directed("Sam: I failed\nKim: *hugs sam* oh no\nSam: *sighs*", ("Sam", "Kim"))
    assert acted(script) == "interact Kim hug Sam; gesture Sam sigh"


def test_a_chat_s_notices_bring_people_on_and_off_and_its_times_are_kept(directed):
    said = ["Sam: hi", "Sam added Kim", "Kim: hello", "Kim left", "Sam: oh"]
    text = "".join(f"[12/03/2024, 14:05:{second * 10:02}] {each}\n" for second, each in enumerate(said))
    script = directed(text, ("Sam", "Kim"))
    assert acted(script, with_lines=True) == "say Sam hi; join Kim; say Kim hello; leave Kim; say Sam oh"
    lines = [each.message for each in script.messages if each.message["type"] == "say"]
    assert [(each["at"], each.get("after")) for each in lines] == [(0.5, None), (20.5, None), (40.5, None)]


@pytest.mark.parametrize(
    ("speech", "spoken"),
    [
        ("Sit. He shakes Anna's hand, and drops it; then goes to the door.", "Sit."),
        ("Good night. Exit.", "Good night."),
        ("No. (Anna shuts the piano. She hums.) Never.", "No. Never."),
        ("Ask Anna. She sits down.", "Ask Anna. She sits down."),
        ("It is so. He goes out every night, drinks, and comes back.", None),
        ("It is so. (I mean it.) Go.", None),
    ],
)
def test_a_printed_direction_needs_no_square_brackets_but_talk_of_others_is_spoken(directed, speech, spoken):
    lines = [each.message for each in directed(f"{OPENING}TOM. {speech}").messages if each.message["type"] == "say"]
    assert lines[-1]["text"] == (spoken or speech)


@pytest.mark.parametrize("staging", ["natural", "tableau"])
def test_a_user_s_scene_acts_directions_only_under_natural_staging(tmp_path, caplog, staging):
    (path := tmp_path / "chat.txt").write_text("Tom: Hm. (He sits down.) So.\n[Enter Anna, juggling.]\nAnna: Hello.")
    table = {"staging": staging, "set": "living_room", "cast": {"Tom": {}, "Anna": {}, "Dave": {}}}
    scene, events = read_scene_and_script(table, path)
    listed = [each for each in describe_transcript(path, read_scene_and_script(table)[0]) if "not acted" in each]
    if staging == "natural":
        assert [each.name for each in scene.cast] == ["Tom", "Dave"]
        assert [each.type for each in events] == ["say", "posture", "join", "say"]
        assert listed == ["Line 2, not acted: 'juggling' was not understood."]
        assert "'juggling' was not understood" in caplog.text
    else:
        assert (len(scene.cast), listed) == (3, [])
        assert [(each.text, each.id) for each in events] == [("Hm. (He sits down.) So.", None), ("Hello.", None)]


@pytest.mark.parametrize(
    "rising",
    ["They all rise.", "All three rise.", "All of them rise.", "Tom gives such a shout that they all rise, flustered."],
)
def test_everyone_rises(directed, rising):
    script = directed(f"{OPENING}[They all sit.]\n\nANNA. So.\n\n[{rising}]\n\nTOM. Oh.")
    assert acted(script).count(" stand") == 3


@pytest.mark.parametrize("rising", ["They both rise.", "Both rise.", "They all sit down again. They both rise."])
def test_both_are_the_two_who_last_spoke(directed, rising):
    script = directed(f"{OPENING}[They all sit.]\n\nANNA. So.\n\nTOM. Oh.\n\n[{rising}]\n\nTOM. Well.")
    assert acted(script).count(" stand") == 2


@pytest.mark.parametrize(
    ("direction", "sits_again"),
    [
        ("Anna enters. Mrs. Vane rises. Anna sits.", True),
        ("Anna enters. Mrs. Vane rises. Anna sits. Mrs. Vane goes to the window.", False),
        ("Mrs. Vane rises.", False),
    ],
)
def test_someone_who_rose_to_greet_a_guest_sits_again(directed, direction, sits_again):
    talk = "TOM. Well.\n\nMRS. VANE. Quite.\n\n" * 4
    script = directed(f"ACT I\n\n[Mrs. Vane and Tom are seated.]\n\n{talk}[{direction}]\n\n{talk}")
    assert acted(script).count("posture Mrs. Vane sit") == 1 + sits_again
