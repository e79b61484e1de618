"""A stage that several threads share."""

from concurrent.futures import ThreadPoolExecutor

from greenroom.stage.live import LiveStage
from waiting import PATIENCE


def test_a_large_crowd_is_drawn_while_another_thread_holds_the_stage(tmp_path):
    (tmp_path / "scene.toml").write_text("[crowd]\ncount = 20_000\narea = [300, 300]\n")
    live = LiveStage(tmp_path / "scene.toml")
    first = live.frame()
    with ThreadPoolExecutor(1) as window:
        with live._lock:
            live._performance.step(0.1)
            window.submit(live.advance).result(PATIENCE)
            assert window.submit(live.frame).result(PATIENCE) is first
        assert window.submit(live.frame).result(PATIENCE).time == 0.1
