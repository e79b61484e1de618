"""The other sites whose pages may embed a stage, and the headers that tell a browser so."""

from collections.abc import Iterable

from aiohttp import web

from greenroom.base.errors import GreenroomError
from greenroom.net.address import Origin, origin_of, parse_allowed_origin

SCRIPT_PATH = "/greenroom-stage.js"

_PREFLIGHT_SECONDS = 600


class EmbeddingSites:
    """The origins named by --allow-origin. There may be none."""

    def __init__(self, origins: Iterable[Origin]) -> None:
        self.origins = tuple(dict.fromkeys(origins))

    def lets_in(self, request: web.Request) -> bool:
        return origin_of(request.headers.get("Origin", "")) in self.origins

    def preflight(self, request: web.Request, header: str) -> web.Response | None:
        """A browser asks before it sends `header` to another origin, and asks without it."""
        if request.method != "OPTIONS" or not self.lets_in(request):
            return None
        headers = {
            "Access-Control-Allow-Headers": header,
            "Access-Control-Allow-Private-Network": "true",  # A public site may embed the visitor's own stage.
            "Access-Control-Max-Age": str(_PREFLIGHT_SECONDS),
        }
        return web.Response(status=web.HTTPNoContent.status_code, headers=headers)

    def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.add("Vary", "Origin")  # Or a cache would give one site the answer to another.
        # Any page may read why it was refused the script, and nothing else.
        is_explanation = request.path == SCRIPT_PATH and response.status == web.HTTPForbidden.status_code
        if self.lets_in(request) or (is_explanation and origin_of(request.headers.get("Origin", ""))):
            response.headers["Access-Control-Allow-Origin"] = str(origin_of(request.headers["Origin"]))

    def foreseen_refusal(self, request: web.Request) -> str | None:
        """What the browser is about to refuse by itself. Such a request has no Origin, so it is answered as usual."""
        headers = request.headers
        if "Origin" in headers or headers.get("Sec-Fetch-Site") not in ("same-site", "cross-site"):
            return None
        if request.path == SCRIPT_PATH and headers.get("Sec-Fetch-Dest") == "script":
            return f'a page cannot load {SCRIPT_PATH} as a plain script; add type="module" to its tag'
        site = origin_of(headers.get("Referer", ""))
        if headers.get("Sec-Fetch-Dest") == "iframe" and site and site not in self.origins:
            return f"a page from another address may not frame the viewer; {how_to_allow(str(site))}"
        return None


def how_to_allow(origin: str) -> str:
    """`origin` is as a browser sent it."""
    try:
        return f"to let it embed the stage, start Greenroom with --allow-origin {parse_allowed_origin(origin)}"
    except GreenroomError:
        return "a file or a sandboxed frame has no origin; serve the page over HTTP, and name it with --allow-origin"
