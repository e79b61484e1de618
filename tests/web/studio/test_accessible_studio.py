"""axe-core, on every tab of the studio, with every section unfolded."""

from functools import partial

from playwright.sync_api import expect

from accessibility import audit
from browsers import serving
from classroom_pages import FEW_FRAMES, button
from greenroom.web.studio.editor import Editor
from greenroom.web.studio.routes import PAGE, add_studio

SCENE = """\
staging = "natural"
[scenario]
story = "Dave has lost his bag."
questions = ["Who knew?"]
[cast.lisa]
base = { sadness = 0.9 }
[cast.dave]
base = { pity = 0.9 }
personality = { agreeableness = -0.5 }
goals.win = {}
[relationships.dave.lisa]
kind = "friend"
responses = [{ sees = "sadness", feels = "pity", weight = 1 }]
actions = [{ sees = "sadness", does = "comfort", weight = 0.6 }]
[crowd]
count = 3
area = [8, 8]
"""


def test_no_screen_of_the_studio_has_a_serious_fault(open_page, tmp_path):
    def choose(tab):
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        while (folded := page.locator("details:not([open]) > summary")).count():
            folded.evaluate_all("all => all.forEach((each) => each.click())")

    path = tmp_path / "scene.toml"
    path.write_text(SCENE)
    editor = Editor(path)
    with audit() as check, serving(editor.preview.live, mount=partial(add_studio, editor=editor)) as server:
        page = open_page(server.url + PAGE, (1366, 768), FEW_FRAMES)
        button(page, "Feel it").click()
        tabs, visited = page.get_by_role("tablist"), []
        for panel in tabs.first.get_by_role("tab").all():
            choose(panel)
            for each in tabs.nth(1).get_by_role("tab").all() or [panel]:
                choose(each)
                visited.append(each.inner_text())
                check(page, page.get_by_role("tab", name=visited[-1], exact=True))
        assert {"Sliders", "Wardrobe", "Crowd", "Scenario"} < set(visited)

        page.get_by_label("New name").fill("LISA")
        button(page, "Add to cast").click()
        page.get_by_label("What to try").select_option("an event")
        page.set_viewport_size({"width": 360, "height": 640})
        check(page, page.get_by_role("alert").get_by_text("in the cast already"))
