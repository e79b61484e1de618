from playwright.sync_api import expect

from browsers import browser, open_page, serving  # noqa: F401
from greenroom.stage.live import LiveStage


def test_the_page_names_the_cast(open_page):  # noqa: F811
    with serving(LiveStage("school_gate")) as server:
        expect(open_page(server.url).locator("main")).to_contain_text("lisa")
