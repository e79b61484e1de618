"""Calls in other processes: their results and faults, and the life of the processes."""

import os
import signal
import subprocess
import sys
import time
from operator import truediv

import psutil
import pytest

from greenroom import GreenroomError
from greenroom.base.files import read_bytes
from greenroom.base.worker_pool import WorkerError, WorkerPool, WorkerStoppedError
from waiting import PATIENCE, wait_for

UNGUARDED_SCRIPT = """
import os, signal, time
from greenroom.base.worker_pool import WorkerPool
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.
try:
    with WorkerPool(quiet=False) as pool:
        print(pool.submit(os.getpid).result(), flush=True)
        pool.submit(time.sleep, 600).result()
except KeyboardInterrupt:
    print("interrupted")
"""


def wait_until_ended(pid):
    def has_ended():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended, "the worker to end")


def test_one_process_makes_the_calls_in_order_with_the_arguments_as_they_were():
    with WorkerPool(niceness=3, environment={"COLOUR": "teal"}) as pool:
        items = [1]
        calls = [(len, items), (os.write, 1, b"chatter"), (os.chdir, "/"), (os.getcwd,), (os.getenv, "COLOUR")]
        futures = [pool.submit(*call) for call in calls]
        items.append(2)
        assert [future.result(PATIENCE) for future in futures] == [1, 7, None, "/", "teal"]
        assert pool.submit(os.nice, 0).result(PATIENCE) == min(os.nice(0) + 3, 19)
        large = [pool.submit(bytes.upper, b"a" * 2**20) for _ in range(3)]  # Each is more than a pipe holds.
        assert [future.result(PATIENCE) for future in large] == [b"A" * 2**20] * 3


def test_bad_input_a_bug_and_a_crash_are_told_apart_and_the_next_call_works(tmp_path):
    with WorkerPool("the server") as pool:
        refusal = pool.submit(read_bytes, tmp_path / "absent").exception(PATIENCE)
        assert (type(refusal), "absent: cannot be read" in str(refusal)) == (GreenroomError, True)
        bug = pool.submit(truediv, 1, 0).exception(PATIENCE)
        assert (type(bug), "ZeroDivisionError" in str(bug)) == (WorkerError, True)
        with pytest.raises(WorkerStoppedError, match="A process of the server's stopped"):
            pool.submit(os._exit, 1).result(PATIENCE)
        assert pool.submit(abs, -2).result(PATIENCE) == 2


def test_a_busy_process_holds_up_neither_the_caller_nor_the_other_processes():
    with WorkerPool(processes=2) as pool:
        slow = pool.submit(time.sleep, 600)
        pid = pool.submit(os.getpid).result(PATIENCE)
        unread = [pool.submit(time.sleep, 600), pool.submit(len, bytes(2**22))]
    assert all(future.cancelled() for future in (slow, *unread, pool.submit(abs, 1)))
    wait_until_ended(pid)


def test_an_idle_process_ends_but_a_slow_call_is_finished():
    with WorkerPool(idle_seconds=0.05) as pool:
        assert pool.submit(time.sleep, 0.2).result(PATIENCE) is None
        wait_until_ended(pool.submit(os.getpid).result(PATIENCE))
        assert pool.submit(abs, -2).result(PATIENCE) == 2


@pytest.mark.process
@pytest.mark.parametrize(("stop", "said"), [(signal.SIGINT, b"interrupted\n"), (signal.SIGKILL, b"")])
def test_a_users_script_runs_once_in_any_folder_and_its_worker_ends_with_it(tmp_path, stop, said):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    (folder := tmp_path / "work").mkdir()
    for name in ("random", "pickle"):
        (folder / f"{name}.py").write_text("raise SystemExit('imported')")
    options = {"cwd": folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "process_group": 0}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], **options) as script:
        pid = int(script.stdout.readline())
        os.killpg(script.pid, stop)
        assert script.communicate(timeout=PATIENCE) == (said, b"")
    wait_until_ended(pid)
