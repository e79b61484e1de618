"""A real PostgreSQL server of the tests' own, on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from displays import PATIENCE, lacking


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

    def new_database(self):
        self._databases += 1
        self.run("createdb", "-h", self._folder, "-U", "teacher", name := f"school{self._databases}")
        return f"postgresql://teacher@/{name}?host={self._folder}"


@contextmanager
def postgres():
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
