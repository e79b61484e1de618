"""What browsers cost a stage, in bytes and processor time, beside the same stage with none watching."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

import aiohttp

SCENE = "school_gate"
AUDIENCES = (0, 1, 5, 30)
SECONDS = 10.0
ASPECTS = (16 / 9, 1366 / 650, 4 / 3, 0.5)
REPORT_EVERY = 4  # frames, as the page does


def serve() -> None:
    """In the child process: prints its address, and then its processor time for each line that it is sent."""
    from greenroom.net.address import listen
    from greenroom.stage.live import LiveStage
    from greenroom.web.viewer.server import WebServer

    with listen("127.0.0.1", 0, None) as listener, WebServer(LiveStage(SCENE), listener) as server:
        print(server.url, flush=True)
        for _ in sys.stdin:
            print(time.process_time(), flush=True)


async def watch(url: str, aspect: float) -> tuple[float, float]:
    """Bytes and frames a second."""
    needs, size, frames = {"aspect": aspect, "detail": "full"}, 0, 0
    async with aiohttp.ClientSession() as session, session.ws_connect(url + "view") as link:
        await link.send_json(needs)
        ends = time.monotonic() + SECONDS
        while time.monotonic() < ends:
            message = await link.receive()
            size += len(message.data) + 4  # with the WebSocket's own header
            if message.type is aiohttp.WSMsgType.BINARY and (frames := frames + 1) % REPORT_EVERY == 0:
                await link.send_json(needs | {"seen": frames})
    return size / SECONDS, frames / SECONDS


async def audience(url: str, count: int) -> list[tuple[float, float]]:
    viewers = (watch(url, ASPECTS[number % len(ASPECTS)]) for number in range(count))
    return (await asyncio.gather(asyncio.sleep(SECONDS), *viewers))[1:]


def start() -> "subprocess.Popen[str]":
    command = [sys.executable, __file__, "serve"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def processor_time(stage: "subprocess.Popen[str]") -> float:
    stage.stdin.write("\n")
    return float(stage.stdout.readline())


def first_picture(url: str, quality: str) -> str:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
    from browsers import chromium

    with chromium() as browser:
        page = browser.new_page(viewport={"width": 960, "height": 540})
        page.goto(f"{url}?quality={quality}")
        page.wait_for_selector("[data-state=live]", timeout=0)
        sizes = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
        size, milliseconds = page.evaluate(f"[{sizes}, performance.now()]")
    return f"{size / 1e6:.2f} MB (target under 5) in {milliseconds / 1000:.1f} s"


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run")
    with start() as stage:
        url = stage.stdout.readline().strip()
        for quality in ("full", "light", "flat"):
            first_picture(url, quality)  # The stage makes its meshes.
            print(f"First picture, {quality}: {first_picture(url, quality)}")
    for count in AUDIENCES:
        with start() as stage:
            url, before = stage.stdout.readline().strip(), processor_time(stage)
            rates = asyncio.run(audience(url, count))
            line = f"{count} viewers: {(processor_time(stage) - before) / SECONDS:.1%} of a core"
        if rates:
            sizes, frames = zip(*rates, strict=True)
            line += (
                f"; each at most {max(sizes) / 1000:.1f} kB/s (target under 40), at least {min(frames):.1f} frames/s"
            )
        print(line)


if __name__ == "__main__":
    serve() if sys.argv[1:] else main()
