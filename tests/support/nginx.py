"""A real nginx on loopback, with TLS and the configuration that the manual gives."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from needs import lacking
from waiting import wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "server" / "nginx.conf"
_KINDS_OF_TEMPORARY_FILE = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"


@dataclass
class Proxy:
    url: str
    trust: ssl.SSLContext  # It trusts this proxy's certificate, and no other.


def reserved_port():
    """A socket that keeps a port from being given to anyone else, though a server may still listen on it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


@contextmanager
def nginx(folder, port, server_ports):
    """Only what the manual says to change is changed: the addresses, the name and the certificate."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or lacking("nginx")
    folder.mkdir()
    certificate = folder / "certificate.pem"
    key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / "key.pem"
    name = "-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", "req", "-x509", *key, *name, "-out", certificate], check=True, capture_output=True)
    site = EXAMPLE.read_text()
    for old, new in {
        r"(    server 127.0.0.1:\d+;\n)+": "".join(f"    server 127.0.0.1:{each};\n" for each in server_ports),
        "listen 443": f"listen 127.0.0.1:{port}",
        "drama.school.example": "127.0.0.1",
        "/etc/ssl/greenroom": str(folder),
    }.items():
        site, changes = re.subn(old, new, site)
        assert changes, old
    temporary = " ".join(f"{kind}_temp_path {folder / kind};" for kind in _KINDS_OF_TEMPORARY_FILE)
    main = f"daemon off; master_process off; pid {folder / 'pid'}; events {{ worker_connections 4096; }}"
    (folder / "nginx.conf").write_text(f"{main}\nhttp {{ {temporary}\n{site}}}\n")
    command = [program, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "errors.log"]

    def is_listening():
        assert process.poll() is None, (folder / "errors.log").read_text()
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(command) as process:
        try:
            wait_for(is_listening, "nginx to listen")
            yield Proxy(f"https://127.0.0.1:{port}/", ssl.create_default_context(cafile=certificate))
        finally:
            process.terminate()
