"""axe-core, on the viewer in each of its views."""

import pytest

from accessibility import audit
from browsers import paused_stage, serving
from greenroom.net.address import with_token
from tones import sounded, tone

SCENE = """
[cast.lisa]
personality = { agreeableness = 0.5 }
[cast.dave]
[crowd]
count = 12
area = [8, 8]
emotions = { anger = 0.9 }
"""
EVENTS = (
    {"type": "happen", "name": "gift", "affects": "lisa", "gain": -0.8},
    {"type": "say", "character": "dave", "text": "Hello there.", "seconds": 500},
    sounded(tone(5)),
)


@pytest.mark.parametrize(("quality", "size"), [("flat", (360, 640)), ("light", (640, 360))])
def test_no_view_has_a_serious_fault(open_page, tmp_path, quality, size):
    (tmp_path / "scene.toml").write_text(SCENE)
    with audit() as check:
        with serving(paused_stage(tmp_path / "scene.toml", 1, *EVENTS), "secret") as server:
            address = f"{server.url}?quality={quality}&muted"
            page = open_page(address, size)
            check(page, page.get_by_text("needs its token"))
            page.goto("about:blank")
            page.goto(with_token(address, "secret"))
            check(page, page.locator(".greenroom-viewer[data-state=paused]"))
            page.get_by_text("Why?").click()
            check(page, page.locator(".reasons p"))
        check(page, page.get_by_text("Trying again"))
