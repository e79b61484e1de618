"""The addresses by which pupils' machines can reach this one."""

import ipaddress
import re

import ifaddr

# Containers, virtual machines and tunnels: Linux's and macOS's names, then words from Windows's descriptions.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|tailscale|bridge)|virtual|vmware|vpn|wireguard", re.IGNORECASE
)


def local_addresses() -> list[str]:
    """IPv4, the likeliest first. Nothing is sent to find them, and no name is looked up."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: bool(_VIRTUAL.search(adapter.nice_name)))
    addresses = (ipaddress.IPv4Address(each.ip) for adapter in adapters for each in adapter.ips if each.is_IPv4)
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
