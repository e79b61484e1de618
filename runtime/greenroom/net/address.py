"""Where a stage listens, and who may reach it there."""

import errno
import ipaddress
import re
import socket
import sys
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote_plus, urlsplit

from greenroom.base.errors import GreenroomError, quote

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 7340

_LAST_PORT = 65535
_OPEN_FILES = 4096
_WEB_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")


class Origin(NamedTuple):
    """The scheme, host and port of a web address, by which a browser tells one site from another."""

    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        """As a browser writes it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == _WEB_PORTS[self.scheme] else f":{self.port}")


def url(host: str, port: int) -> str:
    return f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"


def page_url(host: str, port: int) -> str:
    """A browser cannot open the address that stands for every interface, so it is given loopback."""
    host = {"0.0.0.0": DEFAULT_HOST, "::": "::1"}.get(host, host)
    return f"http{url(host, port).removeprefix('tcp')}/"


def with_token(page: str, token: str | None) -> str:
    """In the fragment, which a browser sends to no server and a proxy therefore cannot log."""
    return f"{page}#token={quote_plus(token, errors='surrogatepass')}" if token else page


def parse_public_url(address: str) -> str:
    """As a page's address, ending in a slash."""
    if origin_of(address) is None or not address.isprintable() or {"?", "#", " "} & set(address):
        fix = "write it like https://example.org/stage/"
        raise GreenroomError(f"--public-url {quote(address)} is not the address of a page; {fix}")
    return address.removesuffix("/") + "/"


def parse_allowed_origin(text: str) -> Origin:
    """Capitals, a default port and a last slash are forgiven. Anything that might mean less or more is not."""

    def bad(problem: str) -> GreenroomError:
        return GreenroomError(f"--allow-origin {quote(text)} {problem}")

    example = "like https://example.org or http://localhost:8000"
    if "*" in text:
        raise bad(f"has a wildcard, but a site that is let in can drive the stage; name each one, {example}")
    if text.lower() == "null" or text.lower().startswith("file:"):
        raise bad(f"cannot be told from any other file or sandboxed frame; serve the page at an address {example}")
    if "," in text or len(text.split()) > 1:
        raise bad("is more than one address; repeat the option for each")
    if "://" not in text:
        raise bad(f"does not begin with http:// or https://; write it {example}")
    origin = origin_of(text) if text.isprintable() and " " not in text else None
    if origin is None or urlsplit(text).port == 0 or not (_HOST_NAME.fullmatch(origin.host) or is_number(origin.host)):
        raise bad(f"is not the address of a site; write it {example}")
    if ":" in origin.host:
        origin = origin._replace(host=ipaddress.ip_address(origin.host.partition("%")[0]).compressed)
    if text.partition("://")[2].removeprefix(urlsplit(text).netloc) not in ("", "/"):
        raise bad(f"names a page, but a browser lets in a whole site or none of it; write {origin}")
    return origin


def origin_of(address: str) -> Origin | None:
    """None unless it is an http or https address with a host and no user name."""
    try:
        parts = urlsplit(address)
        if parts.scheme not in _WEB_PORTS or not parts.hostname or "@" in parts.netloc:
            return None
        return Origin(parts.scheme, parts.hostname.encode("idna").decode(), parts.port or _WEB_PORTS[parts.scheme])
    except ValueError:
        return None


def is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    """No name but localhost counts, because what another name means can change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int, token: str | None, option: str = "--port") -> socket.socket:
    if not token and not is_loopback(host):
        raise GreenroomError(
            f"--host {quote(host)} lets other machines drive the stage, so it needs a secret: "
            "add --token, or set GREENROOM_TOKEN"
        )
    _allow_many_clients()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # create_server sets SO_REUSEADDR except on Windows, where it would let two stages share a port.
        return socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise GreenroomError(
                f"port {port} is already in use, perhaps by another stage; "
                f"close that, or choose another with {option} (0 picks a free one)"
            ) from None
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise GreenroomError(f"cannot listen on {url(host, port)}: {reason}; check --host and {option}") from None


def listen_for_browsers(host: str, port: int | None, token: str | None, tcp_port: int) -> socket.socket:
    """With no `port`, on the one after `tcp_port` if that is free, and otherwise on any."""
    if port is None and 0 < tcp_port < _LAST_PORT:
        with suppress(GreenroomError):
            return listen(host, tcp_port + 1, token)
    return listen(host, port or 0, token, "--web-port")


def _allow_many_clients() -> None:
    """macOS starts a program with room for 256 open files, which one class's browsers would fill."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < _OPEN_FILES else _OPEN_FILES, most))
