import pytest

from greenroom.net.address import listen


def test_a_server_has_room_for_more_clients_than_macos_starts_it_with():
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))
    try:
        with listen("127.0.0.1", 0, None):
            assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= 1024
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
