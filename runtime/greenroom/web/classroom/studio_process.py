"""A studio that only the role-play server can use, though others on this computer can reach its port.

It prints one line of JSON, and ends with its input, so that a killed server leaves no studio behind.
"""

import json
import secrets
import select
import sys
import time
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from greenroom.base.errors import GreenroomError
from greenroom.net.address import DEFAULT_HOST, listen
from greenroom.web.common.guards import TOKEN_HEADER, is_token
from greenroom.web.studio.editor import Editor
from greenroom.web.studio.routes import PAGE, add_studio
from greenroom.web.viewer.server import WebServer

_LOOK_SECONDS = 0.2


def _serve(path: Path) -> None:
    editor, secret = Editor(path), secrets.token_hex(24)

    # Not the stage's own token, which the page would have to know in order to open its sockets.
    @web.middleware
    async def only_the_relay(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_token(request.headers.get(TOKEN_HEADER, "").encode(errors="surrogateescape"), secret):
            raise web.HTTPForbidden(text="Open this studio from the director's page.")
        return await handler(request)

    def mount(app: web.Application) -> None:
        app.middlewares.append(only_the_relay)
        add_studio(app, editor)

    with listen(DEFAULT_HOST, 0, None) as listener, WebServer(editor.preview.live, listener, mount=mount) as server:
        print(json.dumps({"page": server.url + PAGE, "secret": secret}), flush=True)
        while not (editor.preview.live.stopped or _input_has_ended()):
            time.sleep(_LOOK_SECONDS)


def _input_has_ended() -> bool:
    """Nothing is ever written to it."""
    if sys.platform == "win32":  # There, a thread that waits to read would stop libraries from loading.
        import _winapi
        import msvcrt

        try:
            _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))
        except OSError:
            return True
        return False
    return bool(select.select([0], [], [], 0)[0])


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]))
    except GreenroomError as error:
        print(json.dumps({"fault": str(error)}))
