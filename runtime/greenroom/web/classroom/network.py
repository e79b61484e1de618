"""The addresses by which pupils' machines can reach this one."""

import ipaddress
import re

import ifaddr

from greenroom.net.address import DEFAULT_HOST, page_url

EVERY_INTERFACE = "0.0.0.0", "::"
# Containers, virtual machines and tunnels: Linux's and macOS's names, then words from Windows's descriptions.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|tailscale|bridge)|virtual|vmware|vpn|wireguard", re.IGNORECASE
)


def host_to_use(given: str | None, lan: bool) -> str:
    return given or (EVERY_INTERFACE[0] if lan else DEFAULT_HOST)


def page_addresses(host: str, port: int) -> tuple[str, list[str]]:
    """A server's address on this machine, and those that other machines might use."""
    here = page_url(host, port)
    return here, [page_url(each, port) for each in local_addresses()] if host in EVERY_INTERFACE else [here]


def local_addresses() -> list[str]:
    """IPv4, the likeliest first. Nothing is sent to find them, and no name is looked up."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: bool(_VIRTUAL.search(adapter.nice_name)))
    addresses = (ipaddress.IPv4Address(each.ip) for adapter in adapters for each in adapter.ips if each.is_IPv4)
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
