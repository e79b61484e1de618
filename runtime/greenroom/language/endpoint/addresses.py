"""Where requests go: the endpoint's address, and the proxy that the user asked for."""

from urllib.request import getproxies, proxy_bypass

from yarl import URL

from greenroom.base.errors import GreenroomError, quote

_SYSTEM_PROXY = "system"


def completions_url(url: str) -> URL:
    """The user may give the server alone, the base of its API, or the whole address."""
    found = _parsed(url)
    if found is None or found.user or found.password:
        shown = "an address with a password" if "@" in url else quote(url.partition("?")[0])
        raise GreenroomError(f"{shown} is not an endpoint; give one like http://localhost:11434/v1")
    base = found.raw_path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return found.with_path(f"{base}/chat/completions", encoded=True, keep_query=True)


def proxy_for(url: URL, choice: str | None) -> URL | None:
    """`choice` is an address, or "system" for the machine's settings. It may hold a password, so is never shown."""
    if choice is None:
        return None
    if choice.lower() != _SYSTEM_PROXY:
        address, source = choice, "--model-proxy"
    elif proxy_bypass(url.host_port_subcomponent or ""):
        return None
    else:
        address, source = getproxies().get(url.scheme, ""), f"the system's {url.scheme} proxy"
        if not address:
            raise GreenroomError(
                f"{source} is not set; set {url.scheme.upper()}_PROXY, or give --model-proxy an address"
            )
    # Settings often give a proxy as HOST:PORT.
    found = _parsed(address if "://" in address or ":" not in address else f"http://{address}")
    if found is None:
        raise GreenroomError(f"{source} is not the address of an HTTP proxy; give one like http://proxy.example:3128")
    return found


def _parsed(address: str) -> URL | None:
    try:
        url = URL(address)
    except ValueError:
        return None
    return url if url.scheme in ("http", "https") and url.host and address.isascii() else None
