import itertools

import pytest

from greenroom.base.schema import validate
from greenroom.base.toml_files import read_toml
from greenroom.content.appearance.looks import Look, load_character, look_for
from greenroom.content.scenes.casting import character_path
from greenroom.content.transcripts.clues.words import CASTING, person_words
from greenroom.stage.loading import read_scene_and_script
from outside_data import data_file


@pytest.fixture
def scene_of(tmp_path):
    def read(text, name="chat.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_scene_and_script(tmp_path / name)[0]

    return read


def looks(scene):
    return {member.name: member.look for member in scene.everyone()}


def kinds(scene):
    return {(one, other): each.kind for one, theirs in scene.relationships.items() for other, each in theirs.items()}


def test_a_meeting_has_adults_in_work_clothes_seated_in_the_meeting_room(scene_of):
    scene = scene_of("Ann Lee: First on the agenda.\nSam King: The budget.\nTom Roe: And the deadline.")
    assert (scene.set, scene.camera) == ("meeting_room", "film")
    assert all(member.seated and member.look.age == "adult" for member in scene.cast)
    assert {look.top for look in looks(scene).values()} <= {
        "suit",
        "shirt",
        "collared_sweater",
        "open_blazer",
        "blouse",
    }


def test_a_chat_has_adults_unless_it_shows_school_life(scene_of):
    assert {look.age for look in looks(scene_of("Ann: Lunch?\nTom: Yes.")).values()} == {"adult"}
    school = scene_of("Ann: Done the homework?\nTom: No, I had detention.\nMiss Roe: Quiet, please.")
    assert ([look.age for look in looks(school).values()], school.set) == (["teen", "teen", "adult"], "schoolyard")
    parents = scene_of("Ann: My kids have homework.\nTom: My son had detention. Wine?")
    assert {look.age for look in looks(parents).values()} == {"adult"}


def test_a_stray_remark_in_a_long_chat_changes_nobody(scene_of):
    strays = "Ann: Take a coat.\nTom: OK mum\nAnn: I'm 5, wait there\nTom: Meeting ran late, project budget.\n"
    scene = scene_of(
        strays + "Ann: The bus is at six, or a little after that, I think.\nTom: I will be at the stop by then.\n" * 60
    )
    assert (scene.set, kinds(scene), {look.age for look in looks(scene).values()}) == ("cafe", {}, {"adult"})


def test_a_family_is_related_and_looks_it(scene_of):
    scene = scene_of(
        "Mum: Tea?\nBen: Yes please, mum.\nDad: Me too.\nIda: Thanks dad!\nGrandma: Lovely.\nIda: Hi grandma!"
    )
    assert len({look.skin for look in looks(scene).values()}) == 1
    assert looks(scene)["Grandma"].age == "elder"
    found = kinds(scene)
    assert [found["Mum", "Ida"], found["Ben", "Dad"], found["Mum", "Dad"], found["Ben", "Ida"]] == [
        "parent",
        "child",
        "partner",
        "sibling",
    ]


def test_an_aunt_in_a_familys_chat_is_not_one_of_the_children(scene_of):
    sent = "Mum: Lunch?", "Auntie Jo: Lovely", "Dad: Yes", "Tom: ok"
    found = kinds(scene_of("".join(f"14/03/2025, 18:0{number} - {line}\n" for number, line in enumerate(sent))))
    assert (found["Mum", "Tom"], found.get(("Mum", "Auntie Jo"))) == ("parent", None)


def test_insults_that_go_one_way_make_a_bully_and_both_ways_rivals(scene_of):
    insults = ["You are an idiot, {}.", "You are so stupid, {}.", "You are a pathetic loser, {}."]
    one_way = "".join(f"Tom: {each.format('Ann')}\nAnn: I was only asking.\n" for each in insults)
    both_ways = "".join(f"Tom: {each.format('Ann')}\nAnn: {each.format('Tom')}\n" for each in insults)
    assert kinds(scene_of(one_way)) == {("Tom", "Ann"): "bully", ("Ann", "Tom"): "victim"}
    assert set(kinds(scene_of(both_ways)).values()) == {"rival"}
    assert kinds(scene_of("Tom: It is Tuesday.\nAnn: The bus is at six.")) == {}


def test_a_name_gives_no_built_in_character_and_no_religious_dress(scene_of):
    scene = scene_of("Amina: Hello.\nMr Singh: Hello.\nLisa: Hello.")
    assert not {look.hair for look in looks(scene).values()} & {"hijab", "turban"}
    assert all(not member.base and member.look.age == "adult" for member in scene.cast)
    described = scene_of("[Amina, a doctor in a green hijab, comes in.]\nAmina: Hello.\nTom: Hello.")
    assert (looks(described)["Amina"].hair, looks(described)["Amina"].top) == ("hijab", "lab_coat")


def test_a_scene_of_ones_own_still_draws_looks_from_names(tmp_path):
    (tmp_path / "chat.txt").write_text("Lisa: Hello.\nKim: Hello.")
    scene, _ = read_scene_and_script({"cast": {"Lisa": {}, "Kim": {}}}, tmp_path / "chat.txt")
    assert looks(scene) == {"Lisa": load_character(character_path("lisa", None)).look, "Kim": look_for("Kim")}


def test_six_men_are_easy_to_tell_apart(scene_of):
    cast = looks(scene_of("".join(f"Mr {name}: Hello.\n" for name in ["Ash", "Birch", "Cole", "Dean", "Eyre", "Ford"])))
    assert len({look.top_colour for look in cast.values()}) == 6
    assert len({(look.hair, look.hair_colour, look.skin) for look in cast.values()}) == 6
    assert not any(look.lashes for look in cast.values())


@pytest.mark.parametrize(
    ("opening", "top"),
    [("A parlour, 1890.", "frock_coat"), ("A hall, in 1590.", "doublet"), ("A flat at 1890 Elm Road.", None)],
)
def test_a_date_gives_period_clothes(scene_of, opening, top):
    worn = looks(scene_of(f"ACT I\n\n[{opening}]\n\nMR. ASH. Well?\n\nMRS. ASH. Well."))["MR. ASH"].top
    assert worn == top if top else worn not in ("frock_coat", "doublet")


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.txt", "Title: Plums\n\n", "Plums"),
        ("WhatsApp Chat with Book Club.txt", "", "Book Club"),
        ("zoom_export_0312.txt", "", ""),
        ("weekend_plans.txt", "", "Weekend Plans"),
        ("the-end-of-tom's-party.txt", "", "The End of Tom's Party"),
        ("saved_chat.txt", "", ""),
    ],
)
def test_the_title_is_the_files_own_or_none(scene_of, name, text, title):
    assert scene_of(text + "Ann: Hello.\nTom: Hello.", name).title == title


def test_a_narrator_is_heard_and_not_seen(scene_of):
    assert [member.unseen for member in scene_of("Narrator: Once.\nAnn: Hello.").everyone()] == [True, False]


def test_every_value_that_casting_may_choose_is_in_the_wardrobe():
    file = read_toml(CASTING / "looks.toml")
    assert set(person_words().job.values()) <= file["clothes"].keys()
    described = [look for look in person_words().appearance.values() if "top_colour" not in look]
    for entry in itertools.chain(file["colouring"], file["body"], *file["clothes"].values(), described):
        for key in entry.keys() - {"for"}:
            for value in entry[key] if isinstance(entry[key], list) else [entry[key]]:
                validate(Look, {key: "red" if value == "as top" else value})


@pytest.mark.slow
@pytest.mark.thorough
def test_the_third_act_of_pygmalion():
    scene, _ = read_scene_and_script(data_file("plays", "pygmalion.txt"), part="act 3")
    cast = looks(scene)
    women = {"MRS. HIGGINS", "THE PARLOR-MAID", "MRS. EYNSFORD HILL", "CLARA", "LIZA"}
    assert {name for name, look in cast.items() if look.lashes} == women
    assert cast.keys() - women == {"HIGGINS", "PICKERING", "FREDDY"}
    assert (scene.set, cast["MRS. HIGGINS"].age, cast["HIGGINS"].top) == ("drawing_room", "elder", "frock_coat")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("MRS. ASH: Hello.\nTOM: Hello.", {"MRS. ASH": "Mrs. Ash", "TOM": "Tom"}),
        ("NASA: Hello.\nTom: Hello.", {"NASA": None, "Tom": None}),
    ],
)
def test_subtitles_drop_capitals_only_where_the_file_writes_most_names_so(scene_of, text, names):
    assert {each.name: each.subtitle_name for each in scene_of(text).cast} == names


def test_a_stated_skin_tone_is_used_and_relatives_share_it(scene_of):
    opening = "Tom is a dark-skinned man. Tom and his sister Ann come in. Ida has pale skin and auburn hair."
    cast = looks(scene_of(f"ACT I\n\n[{opening}]\n\nANN. Well?\n\nTOM. Well.\n\nIDA. So.\n\nANN. Yes."))
    assert [cast[name].skin for name in ("TOM", "ANN", "IDA")] == ["deep", "deep", "porcelain"]
    assert cast["IDA"].hair_colour == "auburn"
