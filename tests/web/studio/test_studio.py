import random
import re
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from functools import partial
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from PIL import Image
from playwright.sync_api import expect

import classroom
from browsers import serving
from classroom_pages import SLOW_NETWORK
from greenroom.base.errors import GreenroomError
from greenroom.web.studio.editor import Editor
from greenroom.web.studio.routes import PAGE, add_studio
from places import FIXTURES

SCENE = """\
# Two friends.
title = "Break time"
script = "lines.jsonl"

[cast.lisa]
[cast.dave]   # the listener

[relationships.dave.lisa]
responses = [{ sees = "sad", feels = "pity", weight = 0.2 }]  # not much
"""
SCRIPT = """\
{"at": 0.2, "type": "emotion", "character": "dave", "emotion": "anger", "seconds": 60}
{"type": "join", "character": "kenji"}
{"type": "leave", "character": "lisa"}
"""
SLIDER = "Sees sadness, feels pity"
# The flat view, which leaves the processor to the test.
NO_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
};
"""
UNLABELLED = """() => [...document.querySelectorAll("button, input, select, textarea")]
  .filter((each) => !(each.ariaLabel || each.labels.length || (each.tagName === "BUTTON" && each.textContent)))
  .map((each) => each.outerHTML)"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lines.jsonl").write_text(SCRIPT)
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path / "scene.toml"


@pytest.fixture
def open_studio(path, open_page):
    editor = Editor(path)
    with serving(editor.preview.live, mount=partial(add_studio, editor=editor)) as server:
        yield partial(open_page, server.url + PAGE, (1366, 768), NO_WEBGL + SLOW_NETWORK)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def slider(page):
    return page.get_by_role("slider", name=SLIDER)


def expect_state(page, words):
    expect(page.locator("header").get_by_role("status")).to_have_text(words)


def test_dragging_a_weight_moves_the_preview_and_saving_changes_only_that_value(open_studio, path):
    page = open_studio()
    box = slider(page).bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.6, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, middle, steps=8)
    page.mouse.up()
    expect(page.get_by_text("When Lisa shows sadness, Dave feels intense pity.")).to_be_visible()

    button(page, "Try: lisa shows sadness, and dave looks").click()
    # At the old weight it could not pass 0.16.
    expect(page.get_by_role("group", name="dave", exact=True)).to_contain_text(re.compile(r"pity 0\.[5-8]"))
    expect(page.locator("#preview")).to_contain_text("pity")
    assert path.read_text() == SCENE

    button(page, "Save").click()
    expect_state(page, "Saved")
    assert path.read_text() == SCENE.replace("0.2", "1.0")
    button(page, "Undo").click()
    expect(slider(page)).to_have_value("0.2")
    expect(button(page, "Undo")).to_be_disabled()
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1366, 768]


def test_the_keyboard_alone_relates_a_pair_and_sets_an_inherited_weight(open_studio, path):
    page = open_studio()

    def tab_to(target, key="Tab"):
        expect(target).to_be_visible()
        for _ in range(60):
            page.keyboard.press(key)
            if target.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"{target} cannot be reached")

    tab_to(button(page, "lisa"))
    page.keyboard.press("Enter")
    tab_to(button(page, "lisa responds to dave not at all"), "Shift+Tab")
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("radio", name="friend"))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Lisa is a parent to Dave")).to_be_visible()
    tab_to(page.get_by_role("tab", name="Sliders"))
    page.keyboard.press("ArrowRight")
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_label("Sees satisfaction, feels happy for: 0.65, from the family's head")).to_be_focused()
    for key in ("Tab", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_label("Sees satisfaction, feels happy for: 0.63, set here")).to_be_visible()
    page.keyboard.press("Control+s")
    expect_state(page, "Saved")
    assert path.read_text() == SCENE + (
        '\n[relationships.lisa.dave]\nkind = "parent"\n'
        'responses = [{ sees = "satisfaction", feels = "happy_for", weight = 0.63 }]\n'
    )


def test_two_tabs_agree_and_a_change_on_disk_is_followed_or_put_to_the_author(open_studio, path):
    page, other = open_studio(), open_studio()
    path.write_text(SCENE.replace("0.2", "0.3"))
    expect(slider(page)).to_have_value("0.3")
    slider(page).fill("0.8")
    expect(slider(other)).to_have_value("0.8")

    path.write_text(SCENE + "# Theirs.\n")
    button(other, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("scene.toml was changed elsewhere")
    assert path.read_text() == SCENE + "# Theirs.\n"
    with page.expect_event("dialog") as leaving:
        page.close(run_before_unload=True)
    assert leaving.value.type == "beforeunload"
    leaving.value.dismiss()
    button(page, "Overwrite it").click()
    expect_state(other, "Saved")
    expect(other.get_by_role("alert")).to_be_empty()
    expect(page.get_by_label("Editor")).to_be_focused()
    assert path.read_text() == SCENE.replace("0.2", "0.8")

    path.unlink()
    expect(page.get_by_role("alert")).to_contain_text("scene.toml is gone")
    expect(button(page, "Reload it")).to_have_count(0)
    button(page, "Save it again").click()
    expect_state(page, "Saved")
    assert path.read_text() == SCENE.replace("0.2", "0.8")


def test_names_stay_text_and_refusals_say_why_and_lose_nothing(open_studio, path):
    page, name = open_studio(), '<img src=x onerror="alert(1)">'
    page.get_by_label("New name").fill("LISA")
    button(page, "Add to cast").click()
    expect(page.get_by_role("alert")).to_contain_text("'lisa' is in the cast already")
    expect(page.get_by_label("New name")).to_have_value("LISA")
    page.get_by_label("New name").fill(name)
    button(page, "Add to cast").click()
    expect(page.get_by_role("group", name=name, exact=True)).to_contain_text("<img", ignore_case=True)
    page.get_by_label("Whom to try it on").select_option(name)
    page.get_by_label("Line to say").fill("<img src=y> hello" + ", and again" * 12)  # Long enough to be seen.
    button(page, "Say it").click()
    expect(page.locator("#preview")).to_contain_text("<img src=y> hello")
    expect(page.locator("main img")).to_have_count(0)

    button(page, "dave").click()
    unfold(page, "Rename").get_by_role("textbox").fill("Dan")
    button(page, "Rename").click()
    button(page, "Rename them in a copy of the script").click()
    expect(button(page, "Dan")).to_be_visible()
    button(page, "Undo").click()
    button(page, "dave").click()
    button(page, "Remove from cast").click()
    expect(page.get_by_role("alert")).to_contain_text("The script still names Dave")
    button(page, "Remove, and stop using the script").click()
    expect(button(page, "dave")).to_have_count(0)
    expect(page.get_by_label("Editor")).to_be_focused()
    page.get_by_role("tab", name="Scene").click()
    page.get_by_label("Title").fill(name)
    page.keyboard.press("Control+s")
    expect_state(page, "Saved")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert Editor(path).document.draft.scene.title == name


def test_a_character_is_dressed_and_placed_and_a_warning_shows_where_it_applies(open_studio, path):
    page = open_studio()
    slider(page).fill("1")
    button(page, "dave").click()
    page.get_by_label("Another base emotion").select_option("pity")
    button(page, "Add base emotion").click()
    page.get_by_role("slider", name="Always feels pity").fill("0.9")
    button(page, "lisa").click()
    page.get_by_label("Another base emotion").select_option("sadness")
    button(page, "Add base emotion").click()
    expect(page.get_by_label("Editor")).to_contain_text("dave's pity saturates")
    expect(page.get_by_role("button", name=re.compile("dave responds to lisa .* with a warning"))).to_be_attached()

    page.get_by_role("tab", name="Wardrobe").click()
    page.get_by_role("combobox", name="Top colour").select_option("plum")
    page.get_by_role("tab", name="Place").click()
    page.get_by_role("img", name="The stage from above").click()
    button(page, "Save").click()
    expect_state(page, "Saved")
    lisa = '[cast.lisa]\nbase = { sadness = 0.2 }\nlook = { top_colour = "plum" }\nposition = [0, 0]\n[cast.dave]'
    assert lisa in path.read_text()


def test_a_warning_leaves_the_focused_slider_in_sight(open_studio, path):
    loop = 'kind = "rival"\nresponses = [{ sees = "anger", feels = "anger", weight = %s }]\n'
    pairs = f"[relationships.dave.lisa]\n{loop % 0.1}[relationships.lisa.dave]\n{loop % 1}"
    path.write_text("[cast.dave]\n[cast.lisa]\n" + pairs)
    page = open_studio()
    page.set_viewport_size({"width": 1366, "height": 625})
    page.get_by_label("Who responds", exact=True).select_option("dave")
    anger = page.get_by_role("slider", name="Sees anger, feels anger")
    expect(anger).to_have_value("0.1")
    anger.evaluate("it => { it.focus(); it.scrollIntoView({ block: 'end' }); }")
    page.keyboard.press("End")
    expect(page.get_by_label("Editor")).to_contain_text("a loop never calms")
    expect(anger).to_be_in_viewport(ratio=0.9)


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def unfold(within, title):
    """By keyboard. Gives what the section holds."""
    within.locator("summary").get_by_text(title, exact=True).press("Enter")
    return within.get_by_role("group", name=title, exact=True)


def add(within, noun, entry):
    within.get_by_label(f"New {noun}", exact=True).fill(entry)
    button(within, f"Add {noun}").press("Enter")


def lane(page, name):
    return page.locator("#lanes").get_by_role("group", name=name, exact=True)


def saved(page, path):
    page.keyboard.press("Control+s")
    expect_state(page, "Saved")
    assert not page.evaluate(UNLABELLED)
    return Editor(path).document.draft.scene


def test_a_personality_with_a_goal_says_why_it_feels_an_event(open_studio, path):
    page = open_studio()
    button(page, "dave").click()
    tab(page, "Personality")
    button(page, "Give them a personality").click()
    page.get_by_role("slider", name="Agreeableness").fill("-0.8")
    page.get_by_role("slider", name="Neuroticism").fill("0.9")
    expect(page.get_by_text("At rest, Dave's mood is hostile.")).to_be_visible()
    add(page, "goal", "Win")
    goal = page.get_by_role("group", name="Win", exact=True)
    goal.get_by_label("In words").fill("winning the cup")
    goal.get_by_role("slider", name="How much it is wanted").press("End")
    add(unfold(goal, "Events that affect it"), "event", "final")
    goal.get_by_label("Outcome").select_option("happened")
    add(page, "goal", "fame")
    links = unfold(goal, "Links to other goals")
    links.get_by_label("New goal that it leads to").select_option("fame")
    button(links, "Add goal that it leads to").click()
    expect(button(links, "Remove goal that it leads to fame")).to_be_visible()
    add(page, "attitude", "lisa")
    page.get_by_role("slider", name="Liking").fill("-0.5")

    page.get_by_label("What to try").select_option("an event")
    page.get_by_label("Whom to try it on").select_option("dave")
    page.get_by_label("What happens").fill("final")
    button(page, "Make it happen").click()
    expect(lane(page, "dave")).to_contain_text(re.compile("Mood: .* because of the final.* winning the cup"))
    dave = saved(page, path).cast[1]
    assert (dave.goals["win"].leads_to, dave.attitudes["lisa"].liking) == (("fame",), -0.5)
    assert re.findall("#.*", path.read_text()) == re.findall("#.*", SCENE)


@pytest.mark.thorough
def test_emotion_is_caught_masked_and_spread_to_a_crowd(open_studio, path):
    page = open_studio()
    tab(page, "Contagion")
    page.get_by_label("Dave catches Lisa's emotions").click()
    page.get_by_role("slider", name="Intimacy").fill("0.9")
    page.get_by_role("slider", name="Dave's power").fill("0.5")
    button(page, "Reset Dave's power").click()
    expect(page.get_by_role("slider", name="Dave's power")).to_be_focused()
    button(page, "dave").click()
    unfold(page, "Catching and spreading emotion").get_by_role("slider", name="Susceptibility").press("End")
    button(page, "lisa").click()
    page.get_by_role("slider", name="Extroversion").press("End")
    tab(page, "Scene")
    unfold(page, "Contagion").get_by_label("People pass on an emotion").select_option("continuous")
    unfold(page, "Models").get_by_label("Gaze").first.select_option("random")
    button(unfold(page, "Mask weights"), "Add mask weight").click()
    page.get_by_role("spinbutton", name="Happiness under neutral").fill("3")
    page.get_by_label("Emotion to try").select_option("anger")
    button(page, "Feel it").click()
    expect(lane(page, "dave")).to_contain_text("Caught anger from Lisa.")
    expect(lane(page, "dave").get_by_role("img")).to_have_accessible_name(re.compile(r"base 0\.00, caught (?!0\.00)"))
    page.get_by_label("What to try").select_option("a mask")
    button(page, "Mask").click()
    expect(lane(page, "lisa")).to_contain_text("Behind a mask")

    tab(page, "Crowd")
    button(page, "Add a crowd").click()
    unfold(page, "What they take in").get_by_label("From voices: to").fill("0.5")
    add(page, "group", "stewards")
    page.get_by_label("People in the group").fill("5")
    page.keyboard.press("Tab")
    page.get_by_label("What to try").select_option("a shock in one place")
    page.get_by_label("All within").fill("50")
    button(page, "Shock them").click()
    expect(lane(page, "lisa")).to_contain_text("Behind a mask: fear")
    scene = saved(page, path)
    pair, crowd = scene.relationships["dave"]["lisa"], scene.crowd
    assert (pair.model, pair.intimacy, pair.power) == ("contagion", 0.9, None)
    assert (scene.models.gaze, scene.mask_weights[0].weight) == ("random", 3)
    assert (crowd.channels.voice, crowd.groups["stewards"].count) == ((0, 0.5), 5)


@pytest.mark.thorough
def test_a_scene_becomes_a_scenario_that_the_ai_actor_plays_and_refused_text_is_kept(open_studio, path):
    path.write_text("[cast.lisa]\n[cast.dave]\n")
    page, story = open_studio(), "Dave has lost his <b>bag</b>.\n\nLisa knows."
    tab(page, "Scenario")
    button(page, "Make this a scenario").click()
    page.get_by_role("textbox", name="Story").fill(story)
    ai = unfold(unfold(page, "Dave"), "When the AI actor plays it")
    ai.get_by_label("New occasion").select_option("press")
    button(ai, "Add occasion").click()
    add(ai, "line", "Where is it?")
    line = ai.get_by_role("textbox", name="Line 1")
    line.fill("My bag, {nmae}!")
    line.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("did you mean 'name'")
    expect(line).to_have_value("My bag, {nmae}!")
    line.fill("I want my bag back.")
    button(page, "Let the AI actor play").click()
    expect(page.locator("#preview")).to_contain_text("I want my bag back.")
    button(page, "Stop the AI actor").click()

    button(page, "dave").click()
    unfold(page, "Rename").get_by_role("textbox").fill("Tom")
    button(page, "Rename").click()
    expect(page.get_by_role("combobox", name="Character", exact=True)).to_have_value("Tom")
    assert not any(member.actor for member in saved(page, path).cast)
    assert f'story = """{story.replace("Dave", "Tom")}"""' in path.read_text()


@contextmanager
def unanswered(page):
    page.evaluate("hold()")
    yield
    page.evaluate("deliver()")


def enter(field, text):
    field.fill(text)
    field.press("Tab")


def test_edits_made_before_the_last_is_answered_all_count(open_studio, path):
    crowd = "[crowd]\ncount = 3\narea = [8, 8]\n"
    path.write_text(f'[scenario]\nquestions = ["A?", "B?", "C?", "D?"]\n[cast.lisa]\n[cast.dave]\n{crowd}')
    page = open_studio()
    expect(page.get_by_role("textbox", name="Question 4")).to_have_value("D?")
    with unanswered(page):
        enter(page.get_by_role("textbox", name="Question 2"), "Edited, and then removed?")
        button(page, "Remove question 2").click()
        button(page, "Remove question 1").click()
        enter(page.get_by_role("textbox", name="Question 3"), "See?")
        add(page, "question", "E?")
        add(page, "question", "F?")
        tab(page, "Crowd")
        enter(page.get_by_label("Area in metres: width"), "5")
        enter(page.get_by_label("Area in metres: depth"), "6")
        button(page, "dave").click()
        tab(page, "Place")
        enter(page.get_by_label("Right, metres"), "1.5")
        enter(page.get_by_label("Forward, metres"), "-2")
    expect_state(page, "Unsaved changes")
    scene = saved(page, path)
    assert (scene.cast[1].position, scene.crowd.area) == ((1.5, -2), (5, 6))
    assert 'questions = ["See?", "D?", "E?", "F?"]' in path.read_text()


def test_dragging_a_face_on_the_plan_moves_that_person_and_a_click_only_chooses_them(open_studio, path):
    path.write_text("[cast.lisa]\nposition = [-1, 0]\n[cast.dave]\nposition = [1, 0]\n")
    page = open_studio()
    button(page, "lisa").click()
    tab(page, "Place")
    lisa, dave = page.locator(".plan .backing").all()
    page.get_by_label("Forward, metres").fill("0.5")  # It is still being typed.
    metre = page.locator(".plan").bounding_box()["width"] / 6
    box = dave.bounding_box()
    x, y = box["x"] + box["width"] * 0.3, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + metre, y - metre, steps=4)
    page.mouse.up()
    chosen = page.get_by_role("combobox", name="Character", exact=True)
    expect(chosen).to_have_value("dave")
    expect(page.get_by_label("Forward, metres")).to_have_value("-1")
    lisa.click(position={"x": 6, "y": 20}, force=True)
    expect(chosen).to_have_value("lisa")
    assert [member.position for member in saved(page, path).cast] == [(-1, 0.5), (2, -1)]


def test_weights_of_ones_own_are_said_to_remain_under_a_new_kind_and_can_be_cleared(open_studio, path):
    path.write_text(SCENE.replace("pity", "gloating"))
    page = open_studio()
    page.get_by_role("radio", name="friend").click()
    expect(page.get_by_label("Editor")).to_contain_text("1 weight of your own remains")
    button(page, "Clear it").click()
    expect(page.get_by_label("Editor")).not_to_contain_text(re.compile("of your own|When Lisa.*feels \\w+ gloating"))
    pair = saved(page, path).relationships["dave"]["lisa"]
    assert (pair.kind, pair.responses) == ("friend", ())


def test_a_crowd_is_added_within_the_walls_and_one_left_outside_can_be_brought_in(open_studio, path):
    path.write_text('set = "classroom"\n[cast.lisa]\n')
    page = open_studio()
    tab(page, "Crowd")
    button(page, "Add a crowd").click()
    expect(page.get_by_label("Area in metres: width")).to_have_value("10.4")
    expect(button(page, "Bring it inside")).to_have_count(0)
    enter(page.get_by_label("Centre: z"), "-6")
    tab(page, "Scene")
    button(page, "Bring it inside").click()
    crowd = saved(page, path).crowd
    assert (crowd.area, crowd.centre) == ((10.4, 6.4), (0, 0.3))


def test_no_notice_covers_the_toolbar_at_any_width(open_studio, path):
    page = open_studio()
    slider(page).fill("0.8")
    expect_state(page, "Unsaved changes")
    path.write_text(SCENE + "# Theirs.\n")
    expect(page.locator("#notices > div")).to_contain_text("changed elsewhere")
    for width in (1366, 900, 600, 360):
        page.set_viewport_size({"width": width, "height": 700})
        page.evaluate("scrollTo(0, 0)")
        header, notice = page.locator("header").bounding_box(), page.locator("#notices > div").bounding_box()
        assert notice["y"] >= header["y"] + header["height"]
    page.evaluate("scrollTo(0, 900)")
    expect(page.locator("#notices > div")).to_be_in_viewport(ratio=1)


def test_unsaved_edits_outlast_a_restart_and_the_page_says_so_if_they_do_not(path, open_page):
    def studio(port=0):
        editor = Editor(path)
        return serving(editor.preview.live, port=port, mount=partial(add_studio, editor=editor))

    with studio() as server:
        page, port = open_page(server.url + PAGE, (1366, 768), NO_WEBGL), urlsplit(server.url).port
        slider(page).fill("0.8")
        expect_state(page, "Unsaved changes")
    with studio(port):
        expect(page.get_by_role("alert")).to_contain_text("have been brought back")
        expect(slider(page)).to_have_value("0.8")
        expect_state(page, "Unsaved changes")
    path.with_name(".scene.toml.unsaved").unlink()
    with studio(port):
        expect(page.get_by_role("alert")).to_contain_text("without the edits that were unsaved")
    assert path.read_text() == SCENE


def test_an_avatar_is_uploaded_and_a_bad_one_is_refused(open_studio, path):
    page, model = open_studio(), FIXTURES / "avatar" / "boxes.glb"
    button(page, "lisa").click()
    tab(page, "Wardrobe")
    chooser = page.get_by_label("Choose a file")
    chooser.set_input_files(model)
    expect(page.get_by_role("combobox", name="Avatar file")).to_have_value("avatars/boxes.glb")
    chooser.set_input_files({"name": "cut.glb", "mimeType": "model/gltf-binary", "buffer": model.read_bytes()[:999]})
    expect(page.get_by_role("alert")).to_contain_text("cut.glb")
    button(page, "Feel it").click()
    expect(page.locator("#preview")).to_contain_text(re.compile("joy|happy"))
    assert saved(page, path).cast[0].look.avatar.path == str(path.parent / "avatars" / "boxes.glb")


@pytest.mark.thorough
def test_a_teacher_copies_a_scenario_edits_it_and_starts_a_class_with_it(open_page, tmp_path):
    picture = tmp_path / "gate.png"
    Image.frombytes("RGB", (1000, 800), random.Random(0).randbytes(2_400_000)).save(picture)  # It takes two pieces.
    with classroom.serving(tmp_path / "data") as served:
        director = open_page(served.director_link, before=NO_WEBGL)
        director.get_by_role("radio", name="School bullying").check()
        button(director, "Make your own from this one").click()
        director.get_by_label("Name of your scenario").fill("Our yard")
        button(director, "Make the copy").click()
        director.context.add_init_script(NO_WEBGL)
        director.get_by_role("link", name="Open the studio").wait_for()
        with director.context.expect_page() as opening:
            director.get_by_role("link", name="Open the studio").click()
        page = opening.value
        page.get_by_role("textbox", name="Story").fill("It began on the bus.")
        unfold(page, "Lisa").get_by_label("What only the actor is told").fill("You kept the ticket.")
        page.keyboard.press("Tab")
        page.get_by_label("Choose a file").set_input_files(picture)
        expect(page.get_by_alt_text("The introductory picture")).to_have_js_property("naturalWidth", 1000)
        tab(page, "Scene")
        page.get_by_label("Title").fill("On the bus")
        saved(page, served.data / "scenarios" / "our_yard.toml")
        page.close()

        director.get_by_role("radio", name="On the bus").check()
        director.get_by_label("Number of pupils").fill("4")
        button(director, "Start the class").click()
        code = director.get_by_role("dialog").locator(".code").inner_text()
        pupil = open_page(f"{served.url}#code={code}", before=NO_WEBGL)
        pupil.get_by_role("button", name=re.compile("^Lisa")).click()
        expect(pupil.get_by_text("You kept the ticket.").first).to_be_visible()
        expect(pupil.get_by_text("It began on the bus.").first).to_be_visible()
        expect(pupil.get_by_alt_text("introduction")).to_have_js_property("naturalWidth", 1000)


def test_the_script_plays_only_on_request_and_calming_takes_it_back(path):
    editor = Editor(path)
    performance = editor.preview.live._performance

    def after(request):
        if request:
            editor.handle({"do": request})
        performance.step(1.0)
        return {name: each["shown"]["emotion"] for name, each in performance.state()["characters"].items()}

    assert after(None) == {"lisa": "neutral", "dave": "neutral"}
    assert after("play") == {"dave": "anger", "kenji": "neutral"}
    assert after("calm") == {"lisa": "neutral", "dave": "neutral"}
    assert after("play") == {"dave": "anger", "kenji": "neutral"}


def test_a_scene_opens_with_a_faulty_script_but_a_transcript_is_no_scene(path):
    path.with_name("lines.jsonl").write_text(SCRIPT.replace("dave", "nobody"))
    editor = Editor(path)
    assert "lines.jsonl, line 1" in editor.overview
    with pytest.raises(GreenroomError, match="unknown character 'nobody'"):
        editor.handle({"do": "play"})
    path.with_name("chat.txt").write_text("Lisa: hello\n")
    with pytest.raises(GreenroomError, match="is not a scene file"):
        Editor(path.with_name("chat.txt"))


@pytest.mark.process
def test_the_command_prints_its_address_and_refuses_a_foreign_page(path):
    command = [sys.executable, "-m", "greenroom", "studio", str(path), "--port", "0"]
    opener = build_opener(ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/studio", address)
            with opener.open(address) as response:
                assert "Greenroom Studio" in response.read().decode()
            for headers in ({"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}):
                with pytest.raises(HTTPError, match="403"):
                    opener.open(Request(address + "/socket", headers=headers))
        finally:
            process.terminate()


def test_a_double_click_removes_one_person_and_undoes_two_steps(open_studio, path):
    path.write_text("[cast.lisa]\n[cast.dave]\n[cast.kenji]\n[cast.amina]\n")
    page = open_studio()
    button(page, "dave").click()
    cast = page.get_by_role("combobox", name="Character", exact=True).locator("option")
    with unanswered(page):
        button(page, "Remove from cast").click()
        button(page, "Remove from cast").click()
    expect(cast).to_have_count(3)
    button(page, "Remove from cast").click()
    expect(cast).to_have_count(2)
    page.mouse.down(click_count=2)  # The second click of the pair, after the answer.
    page.mouse.up(click_count=2)
    button(page, "Undo").dblclick()
    expect(cast).to_have_count(4)


@pytest.mark.browser
def test_an_author_stages_naturally_weighs_an_action_and_lays_out_the_floor(open_studio, path):
    page = open_studio()
    page.get_by_role("combobox", name="Who responds").select_option("dave")
    page.get_by_role("tab", name="Actions").click()
    button(page, "Stage it naturally").click()
    page.get_by_role("combobox", name="Emotion that leads to it").select_option("sadness")
    page.get_by_role("combobox", name="Action", exact=True).select_option("comfort")
    button(page, "Add action").click()
    expect(page.get_by_text("When Lisa shows sadness, Dave comforts Lisa.")).to_be_visible()
    page.get_by_role("tab", name="Scene", exact=True).click()
    for section in ("Places", "Obstacles", "Models"):
        page.locator("summary", has_text=section).click()
    page.get_by_role("textbox", name="New place").fill("bench")
    button(page, "Add place").click()
    button(page, "Add an obstacle").click()
    page.get_by_role("spinbutton", name="bench: forward").fill("1.5")
    page.keyboard.press("Tab")
    page.get_by_role("combobox", name="They touch").select_option("false")
    expect(page.get_by_text("the place bench, [0, 1.5], is inside obstacle 1")).to_be_visible()
    assert page.evaluate(UNLABELLED) == []
    button(page, "Save").click()
    expect_state(page, "Saved")
    saved = tomllib.loads(path.read_text())
    assert (saved["staging"], saved["models"]) == ("natural", {"touch": False})
    assert saved["relationships"]["dave"]["lisa"]["actions"] == [{"sees": "sadness", "does": "comfort", "weight": 0.6}]
