"""Two computers on a network of their own: network namespaces, in a user namespace that needs no privilege."""

import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest

from needs import lacking

_HOLD = ["sh", "-c", "echo ready; exec cat"]  # A namespace lasts as long as a process in it.
_ADAPTER = "wlan0"


@dataclass(frozen=True)
class Computer:
    process_id: int
    address: str

    @property
    def prefix(self):
        """Runs the rest of a command line on this computer."""
        return ["nsenter", "--target", str(self.process_id), "--user", "--net", "--preserve-credentials"]

    def launcher(self, program, folder):
        """Writes a script that runs `program` here, for a library that takes only a program's path."""
        script = folder / "launch"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.prefix, program])} "$@"\n')
        script.chmod(0o755)
        return script


@contextmanager
def two_computers():
    """Each can reach the other, and nothing else."""
    ip = shutil.which("ip", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"]))
    if not (ip and shutil.which("unshare") and shutil.which("nsenter")):
        lacking("Linux's ip, unshare and nsenter")
    with ExitStack() as stack:

        def start(command, address):
            pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
            holder = stack.enter_context(subprocess.Popen([*command, *_HOLD], **pipes))
            if not holder.stdout.readline():  # Some containers forbid them, so this skips even in CI.
                pytest.skip("needs leave to make user and network namespaces")
            return Computer(holder.pid, address)

        def configure(computer, *commands):
            subprocess.run([*computer.prefix, ip, "-batch", "-"], input="\n".join(commands), text=True, check=True)

        first = start(["unshare", "--user", "--map-root-user", "--net"], "192.0.2.1")
        second = start([*first.prefix, "unshare", "--net"], "192.0.2.2")
        configure(first, f"link add {_ADAPTER} type veth peer name {_ADAPTER} netns {second.process_id}")
        for each in (first, second):
            configure(
                each, f"address add {each.address}/24 dev {_ADAPTER}", f"link set {_ADAPTER} up", "link set lo up"
            )
        yield first, second
