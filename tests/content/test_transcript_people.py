import pytest

from greenroom.base.toml_files import read_toml
from greenroom.content.protocol.scripts import bare_transcript
from greenroom.content.scenes.sets import set_names
from greenroom.content.transcripts.clues.words import CASTING
from greenroom.content.transcripts.names import without_capitals
from greenroom.content.transcripts.people import people_in
from greenroom.content.transcripts.settings import set_for


@pytest.fixture
def people_of(tmp_path):
    def read(*paragraphs):
        (tmp_path / "play.txt").write_text("\n\n".join(["ACT I", *paragraphs]), encoding="utf-8")
        return people_in(bare_transcript(tmp_path / "play.txt"))

    return read


TALK = ("QUILL. Good day.", "VANE. Is it?")


@pytest.mark.parametrize(
    ("direction", "topic", "value"),
    [
        ("[Quill comes in. She is out of breath.]", "pronoun", "she"),
        ("[Quill seats himself.]", "pronoun", "he"),
        ("[Enter Lady Quill.]", "pronoun", None),  # She may be his wife.
        ("[Vane greets Quill. She is out of breath.]", "pronoun", None),
        ("[Vane and his sister Quill come in.]", "pronoun", "she"),
        ("[QUILL, a tall, tired sort of man of forty or so, comes in.]", "years", 40),
        ("[QUILL HARDING (late 30s) comes in.]", "years", 38),
        ("[Quill, now over sixty, sits.]", "years", 60),
        ("[QUILL, 45, a tired doctor, comes in.]", "job", "doctor"),
        ("[QUILL (30s, female) comes in.]", "pronoun", "she"),
        ("[Quill, alone, calls a doctor.]", "job", None),
        ("[Quill is ten minutes late.]", "years", None),
        ("[Quill looks in: she is Vane's housekeeper.]", "job", "housekeeper"),
        ("[Quill is calling the doctor.]", "job", None),
        ("[Quill, grey-haired, comes in.]", "hair_colour", "grey"),
        ("[Quill looks at him; he shrugs.]", "pronoun", None),
        ("[Quill hands her a cup. She drinks.]", "pronoun", None),
        ("[Quill calls the waiter. He comes.]", "pronoun", None),
        ("[Quill looks at him. She shrugs.]", "pronoun", "she"),
        ("[Quill shuts the door behind her. She sits.]", "pronoun", "she"),
        ("[Quill, a Black woman of forty, comes in.]", "skin", "brown"),
        ("[Quill has dark brown skin.]", "skin", "deep"),
        ("[Quill turns pale.]", "skin", None),
        ("[Quill looks at a dark-skinned man.]", "skin", None),
        ("[Quill comes in. Her hair is black.]", "hair_colour", "black"),
        ("[Quill, with long brown hair, comes in.]", "hair_colour", "brown"),
        ("[Quill is not wearing a turban.]", "hair", None),
    ],
)
def test_directions_describe_only_whom_they_are_about(people_of, direction, topic, value):
    assert people_of(direction, *TALK).find("quill").value(topic) == value


def test_what_the_text_says_outweighs_a_given_name(people_of):
    guessed = people_of("MARY. Get out! [He goes.]", "VANE. No.").find("Mary")
    told = people_of("[Mary, a young man, comes in.]", "MARY. Hello.", "VANE. No.").find("Mary")
    assert (guessed.pronoun, told.pronoun) == ("she", "he")
    assert "guess" in str(guessed.clue("pronoun"))
    assert str(told.clue("pronoun")) == "is described as 'a young man' (line 3)"


def test_a_list_of_characters_gives_kin_and_jobs(tmp_path):
    text = "CHARACTERS\n\nOsk Vane.\nQuill, his wife.\nTeal, daughter to Vane.\nRook, a butler.\n\nACT I\n\n"
    (tmp_path / "a.txt").write_text(text + "VANE. Well?\n\nQUILL. Well.\n\nTEAL. So.\n\nROOK. Dinner.")
    vane, quill, teal, rook = people_in(bare_transcript(tmp_path / "a.txt"))
    assert (quill.kin_to(vane), teal.kin_to(vane), teal.pronoun) == ("partner", "child", "she")
    assert (rook.value("job"), rook.kin) == ("butler", {})


@pytest.mark.parametrize(
    ("paragraphs", "labels"),
    [
        (["THE STRANGER. I am Holt.", "VANE. Sit.", "HOLT. Thanks."], [("HOLT", "THE STRANGER"), ("VANE",)]),
        (["THE STRANGER. I know Holt.", "HOLT. You do."], [("THE STRANGER",), ("HOLT",)]),
        (["HOLT. Who?", "THE STRANGER. I am Holt.", "HOLT. No."], [("HOLT",), ("THE STRANGER",)]),
        (["A PORTER. Oi.", "THE PORTER. You.", "THE PORTER. Yes."], [("THE PORTER", "A PORTER")]),
        (["JO. Yes.", "AL. No.", "JO and AL. Maybe."], [("JO", "JO and AL"), ("AL",)]),
        (
            ["MISS VANE. Hello.", "MRS. VANE. My daughter Ida.", "IDA. Hello."],
            [("IDA", "MISS VANE"), ("MRS. VANE",)],
        ),
        (
            ["MISS VANE. Hello.", "MRS. VANE. My daughter Ida.", "IDA. Hello.", "MISS VANE. Hush, Ida."],
            [("MISS VANE",), ("MRS. VANE",), ("IDA",)],
        ),
    ],
)
def test_labels_are_one_person_only_where_the_text_makes_it_plain(people_of, paragraphs, labels):
    assert [person.labels for person in people_of(*paragraphs)] == labels


def test_a_list_of_characters_with_colons_is_not_spoken(tmp_path):
    text = "CHARACTERS\nQUILL: A lawyer. Late forties. Female.\nVANE: her son, 8.\nQUILL: Bed.\nVANE: No."
    (tmp_path / "a.txt").write_text(text)
    transcript = bare_transcript(tmp_path / "a.txt")
    quill, vane = people_in(transcript)
    assert [cue.text for cue in transcript.cues] == ["Bed.", "No."]
    assert (quill.value("years"), quill.pronoun, vane.value("years"), vane.kin_to(quill)) == (48, "she", 8, "child")


def test_directions_may_use_other_forms_of_a_name(people_of):
    text = "Mr. and Mrs. Vane bow to Vane's guest, Colonel Rook. Hamlet will mark Miss Rook."
    people = people_of(f"[{text}]", "MR. VANE. A.", "MRS. VANE. B.", "ROOK. C.", "HAM. D.", "WILL. E.")
    found = [(text[start:end], person.name) for start, end, person in people.mentions(text)]
    assert found == [("Mr", "MR. VANE"), ("Mrs. Vane", "MRS. VANE"), ("Colonel Rook", "ROOK"), ("Hamlet", "Hamlet")]
    assert people.find("the Colonel").name == "ROOK"


def test_a_place_under_a_heading_is_no_speaker(people_of):
    assert [each.name for each in people_of("Elsinore. A room in the castle.", *["Ann. Hi.", "Bo. Ho."] * 2)] == [
        "Ann",
        "Bo",
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("INT. HOSPITAL ROOM - DAY", "hospital"),
        ("Her drawing-room, which looks on the street.", "drawing_room"),
        ("A room in Wimpole Street.", "living_room"),
        ("EXT. NOWHERE - NIGHT", "street"),
        ("The same. Later.", None),
    ],
)
def test_a_heading_suggests_a_set(text, name):
    assert set_for(text) == name


def test_every_set_that_words_suggest_is_built_in():
    sets = read_toml(CASTING / "settings.toml")["sets"]
    usual = read_toml(CASTING / "occasions.toml")["sets"].values()
    assert {*sets, *usual, *(each[key] for each in sets.values() for key in ("past", "older") if key in each)} <= set(
        set_names()
    )


def test_names_in_capitals_are_shown_as_names():
    names = ["MRS. O'HARA", "THE PARLOR-MAID", "TOM'S DATE", "MCKAY", "AI", "DJ ÉMILE", "JoJo"]
    shown = ["Mrs. O'Hara", "The Parlor-Maid", "Tom's Date", "McKay", "AI", "DJ Émile", "JoJo"]
    assert list(map(without_capitals, names)) == shown


@pytest.mark.parametrize("place", ["BLOOM BACK YARD", "FRONT YARD", "BACKYARD", "BACK GARDEN"])
def test_the_ground_round_a_house_is_green(place):
    assert set_for(f"EXT. {place} - NIGHT") == "park"
