"""A real PostgreSQL server of the tests' own, on a Unix socket."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from needs import lacking, require_mark
from waiting import PATIENCE


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder, self._databases = programs, folder, 0

    def run(self, program, *arguments):
        user = {"user": "postgres", "group": "postgres"} if os.getuid() == 0 else {}  # It refuses to run as root.
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, timeout=PATIENCE, **user)
        assert done.returncode == 0, done.stderr

    def start(self):
        options = f"-c listen_addresses= -c unix_socket_directories={self._folder}"
        self.run("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "--wait", "-D", "data", "-m", "immediate")

    @property
    def socket(self):
        return f"{self._folder}/.s.PGSQL.5432"

    def new_database(self, encoding="UTF8"):
        self._databases += 1
        options = f"--encoding={encoding}", "--locale=C", "--template=template0"
        self.run("createdb", "-h", self._folder, "-U", "teacher", *options, name := f"school{self._databases}")
        return f"postgresql://teacher@/{name}?host={self._folder}"


@contextmanager
def postgres():
    require_mark("database")
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        lacking("PostgreSQL")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users.
        if os.getuid() == 0:
            shutil.chown(folder, "postgres")
        server = Postgres(Path(found).resolve().parent, folder)
        server.run("initdb", "-D", "data", "-U", "teacher", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Relay:
    """A port on loopback that passes connections on to a new database, until they are silenced."""

    def __init__(self, server, listener):
        name = server.new_database().partition("?")[0].rpartition("/")[2]
        self.url = f"postgresql://teacher@127.0.0.1:{listener.getsockname()[1]}/{name}"
        self._server, self._listener = server, listener
        self._peers, self._discarded, self._opened = {}, set(), []
        self.stopping = threading.Event()

    def silence(self, discarding):
        """Those open now stay open, and TCP acknowledges what they are sent, but nothing more is passed on."""
        self._discarded, self._peers = set(self._peers) if discarding else set(), {}

    def run(self):
        while not self.stopping.is_set():
            for ready in select.select([self._listener, *self._peers, *self._discarded], [], [], 0.02)[0]:
                with suppress(OSError):
                    self._accept() if ready is self._listener else self._pass_on(ready)
        for each in self._opened:
            each.close()

    def _accept(self):
        near, far = self._listener.accept()[0], socket.socket(socket.AF_UNIX)
        self._opened += near, far
        far.connect(self._server.socket)
        self._peers |= {near: far, far: near}

    def _pass_on(self, source):
        if not (data := source.recv(65536)):
            self._discarded.discard(source)
            if peer := self._peers.pop(source, None):
                peer.shutdown(socket.SHUT_WR)
        elif peer := self._peers.get(source):
            peer.sendall(data)


@contextmanager
def relayed(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(server, listener)
        thread = threading.Thread(target=relay.run)
        thread.start()
        try:
            yield relay
        finally:
            relay.stopping.set()
            thread.join()
