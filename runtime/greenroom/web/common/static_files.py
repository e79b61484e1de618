"""The files in static/. They are the same for every stage, so they need no token."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from greenroom.web.common.guards import without_token

STATIC = Path(__file__).parents[1] / "static"

# Not `mimetypes`, which on Windows may call a script plain text, and a browser would then refuse it.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def page(name: str) -> Handler:
    """A handler that serves one file, named by its path in static/."""

    async def serve(_: web.Request) -> web.StreamResponse:
        return _file(STATIC / name)

    return without_token(serve)


def module(name: str) -> Handler:
    """A handler that gives a script in static/ a public address at the server's root."""

    async def serve(_: web.Request) -> web.StreamResponse:
        return web.Response(text=f'import "./static/{name}";\n', content_type=_TYPES[".js"])

    return without_token(serve)


def add_static_files(app: web.Application) -> None:
    # A request only chooses from this list, and never becomes a path.
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}

    async def serve(request: web.Request) -> web.StreamResponse:
        if (path := files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        return _file(path)

    app.router.add_get("/static/{name:.+}", without_token(serve))


def _file(path: Path) -> web.FileResponse:
    headers = {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8", "Cache-Control": "no-cache"}
    return web.FileResponse(path, headers=headers)
