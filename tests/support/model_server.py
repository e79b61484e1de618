"""Local servers for a language model's client: one that speaks chat completions, well or badly, and a proxy."""

import asyncio
import json
import threading
from contextlib import contextmanager

import aiohttp
from aiohttp import web


def completion(text, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]}).encode()


@contextmanager
def model_server(answer):
    """`answer` takes a request, and gives a status, a body and maybe headers. Yields the address and the requests."""
    received = []

    async def handle(request):
        sent = await request.json() | {"path": request.path_qs, "authorization": request.headers.get("Authorization")}
        received.append(sent)
        try:
            status, body, *headers = await asyncio.to_thread(answer, sent)
        except asyncio.CancelledError:
            sent["hung_up"] = True
            raise
        return web.Response(status=status, body=body, headers=dict(*headers))

    with _serving(handle) as address:
        yield f"{address}/v1", received


@contextmanager
def proxy_server(only_to, password=None):
    """It passes plain requests on to that one server, and refuses tunnels. Yields its address and the headers seen."""
    seen = []

    async def handle(request):
        seen.append(dict(request.headers))
        if password and request.headers.get("Proxy-Authorization") != password:
            return web.Response(status=407)
        if request.method == "CONNECT" or not request.raw_path.startswith(only_to):
            return web.Response(
                status=403, text="<style>p{}</style><h1>Blocked</h1><p>Ask the school&#39;s office.</p>"
            )
        async with aiohttp.request("POST", request.raw_path, json=await request.json()) as reply:
            return web.Response(status=reply.status, body=await reply.read())

    with _serving(handle) as address:
        yield address, seen


@contextmanager
def _serving(handle):
    async def start():
        runner = web.ServerRunner(web.Server(handle, handler_cancellation=True), shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(start())
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
