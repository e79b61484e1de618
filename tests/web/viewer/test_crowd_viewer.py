"""A crowd in a real browser, and what is sent for it."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browsers import paused_stage, serving
from greenroom.web.viewer.crowd_reports import CrowdReporter
from staging import stage_of
from waiting import wait_for

SCENE = """
[crowd]
count = 300
area = [24, 16]
rate = 0
emotions = { anger = 0.9 }
mask = { intensity = 0.5, mode = "published" }
"""


@pytest.mark.parametrize("quality", ["light", "flat"])
def test_a_crowd_is_counted_and_drawn_in_the_chosen_colours(open_page, tmp_path, quality):
    (tmp_path / "crowd.toml").write_text(SCENE)
    with serving(paused_stage(tmp_path / "crowd.toml", 1)) as server:
        page = open_page(f"{server.url}?quality={quality}", (800, 400))

        def red_share():
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, 0, 450, 400))
            red, green, _ = np.moveaxis(np.asarray(picture, int), 2, 0)
            return (red > green + 80).mean()

        expect(page.locator("tr", has_text="anger").locator("td")).to_have_text(["300", "0"])
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-view", quality)
        page.get_by_role("button", name="felt").click()
        wait_for(lambda: red_share() > 0.04, "the crowd to turn red")
        page.get_by_role("button", name="shown").click()
        wait_for(lambda: red_share() == 0, "the crowd to turn grey")


def test_what_is_sent_in_a_second_does_not_grow_with_the_crowd():
    def sent(count):
        stage, reporter, reports = stage_of(f"[crowd]\ncount = {count}\narea = [400, 400]"), CrowdReporter(), set()
        for _ in range(18):
            reports.add(json.dumps(reporter.describe(stage._performance.frame())["crowdNow"]))
            stage.step(0.05)
        return sum(map(len, reports)) / 0.9

    assert sent(40_000) == pytest.approx(sent(4000), rel=0.01)
    assert sent(4000) < 120_000
