"""The address in the QR code."""

import socket
import sys

import ifaddr

from greenroom.web.classroom.network import local_addresses


def test_a_mac_whose_name_means_loopback_still_gives_its_wifi_address_first(monkeypatch):
    named = {"lo0": "127.0.0.1", "utun3": "100.64.0.2", "en5": "169.254.3.4", "en0": "192.168.1.20"}
    named |= {"Hyper-V Virtual Ethernet Adapter": "172.20.0.1", "en1": ("fe80::1", 0, 4)}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(socket, "gethostbyname_ex", lambda name: (name, [], ["127.0.0.1"]))
    assert local_addresses() == ["192.168.1.20", "100.64.0.2", "172.20.0.1"]
