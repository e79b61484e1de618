import re
import tomllib
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.base.errors import GreenroomError
from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import validate
from greenroom.content.animation.faces import FACE_CHANNELS, faces
from greenroom.content.appearance.looks import CharacterFile, Look, load_character, look_for
from greenroom.content.appearance.wardrobe import choices, colours
from greenroom.content.psychology.vocabulary import Vocabulary
from places import manual_page

MANUAL = manual_page("characters.md")
BUILT_IN = {path.stem: path for path in CHARACTERS.glob("*.toml")}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('top = "hoody"', "look.top: unknown top 'hoody'; did you mean 'hoodie'?"),
        ('hair = "mullet"', "unknown hair style 'mullet'; choose from short, quiff"),
        ('skin = "zzz"', "unknown skin tone 'zzz'"),
        ('top_colour = "#12345"', "is not a colour"),
        ('top_colour = "#12345g"', "is not a colour"),
        ('hair_color = "black"', "did you mean 'hair_colour'?"),
        ("height = 170", "less than or equal to 2.2"),
        ("glasses = true", "should be text in quotes"),
    ],
)
def test_a_fault_is_named_with_its_line_and_fix(tmp_path, line, message):
    path = tmp_path / "sam.toml"
    path.write_text(f"format = 1\n[look]\n{line}\n")
    with pytest.raises(GreenroomError, match=f"sam.toml, line 3: .*{re.escape(message)}"):
        load_character(path)


def test_names_match_whatever_their_case_and_spacing():
    written = {"top": "T-Shirt", "hair_colour": "Dark Brown", "top_colour": "#AABBCC"}
    assert validate(Look, written) == Look(top="t_shirt", hair_colour="dark_brown", top_colour="#aabbcc")


def test_an_empty_file_is_a_whole_character(tmp_path):
    (tmp_path / "empty.toml").touch()
    assert load_character(tmp_path / "empty.toml").look == validate(Look, Look().model_dump(mode="json"))


@given(st.text())
def test_any_name_has_a_look_that_survives_storage(name):
    look = look_for(name)
    stored = validate(Look, look.model_dump(mode="json"))
    assert (stored, hash(stored)) == (look, hash(look))


def test_a_name_keeps_its_look_and_names_differ():
    assert look_for("Priya") == look_for(" priya ")
    looks = [look_for(f"pupil {number}") for number in range(200)]
    assert len(set(looks)) == 200
    assert {look.skin for look in looks} == set(colours().skin)


def test_the_built_in_characters_are_all_different():
    looks = [load_character(path).look for path in BUILT_IN.values()]
    assert len({look.hair for look in looks}) == len(looks) >= 12


def test_every_emotion_has_a_face_unlike_any_other():
    rows = {label: np.array(list(face.model_dump().values())) for label, face in faces().emotions.items()}
    assert (len(rows), set(rows)) == (31, set(Vocabulary().labels))
    assert [pair for pair in combinations(rows, 2) if np.linalg.norm(rows[pair[0]] - rows[pair[1]]) < 0.5] == []
    assert not any(face.blink or face.gaze_x or face.gaze_y for face in faces().emotions.values())


def test_the_manual_names_every_choice():
    palettes = colours().model_dump(exclude={"format"}).values()
    words = {*Look.model_fields, *FACE_CHANNELS, *BUILT_IN}.union(*choices().values(), *palettes)
    assert sorted(words - set(re.findall(r"`(\w+)`", MANUAL))) == []


def test_the_manuals_example_is_a_character():
    (example,) = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert validate(CharacterFile, tomllib.loads(example)).look != Look()
