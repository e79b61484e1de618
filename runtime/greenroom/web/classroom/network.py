"""The addresses by which pupils' machines can reach this one."""

import ipaddress
import socket
import struct
import sys
from contextlib import suppress

_SIOCGIFADDR = 0x8915
_VIRTUAL = "docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "tap", "wg"


def local_addresses() -> list[str]:
    """The likeliest first. Nothing is sent to find them."""
    found = []
    if sys.platform == "linux":  # Where the machine's own name often means loopback.
        import fcntl

        names = sorted((name for _, name in socket.if_nameindex()), key=lambda name: name.startswith(_VIRTUAL))
        with socket.socket(type=socket.SOCK_DGRAM) as handle:
            for name in names:
                with suppress(OSError):
                    found.append(
                        socket.inet_ntoa(fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", name.encode()))[20:24])
                    )
    else:
        with suppress(OSError, UnicodeError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    addresses = map(ipaddress.ip_address, found)
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
