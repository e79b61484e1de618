import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest

from greenroom.base.arrays import Floats1
from greenroom.base.compiling import kernel_cache, machine_code, threads
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body.skeleton import unposed
from greenroom.motion.pose.world import place_in_world
from running import COMMAND, PAIR

POSING = "from greenroom import Stage; print(Stage.load('scene.toml').pose().positions.tobytes().hex())"
FACTOR = 2.0


@compiled
def scaled(value: float) -> float:
    return FACTOR * value


@kernel
def scale_rows(first: int, stop: int, values: Floats1) -> None:
    for row in range(first, stop):
        values[row] = scaled(values[row])


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The file of one small kernel, in a copy of the cache."""
    (tmp_path / "kernels").mkdir()
    for each in kernel_cache.every_kernel():
        shutil.copy(kernel_cache._path(each), tmp_path / "kernels")
    (tmp_path / "scene.toml").write_text(PAIR)
    monkeypatch.setenv("GREENROOM_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return kernel_cache._path(place_in_world)


def pose_together(count=1):
    """What each of some new processes prints, and what it says while doing so."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", POSING], **pipes) for _ in range(count)]
    results = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0] * count, results
    return results


@pytest.mark.process
@pytest.mark.thorough
def test_a_damaged_kernel_is_compiled_again_once_by_processes_that_start_together(stored):
    [(expected, said)] = pose_together()
    assert said == ""
    whole = stored.read_bytes()
    stored.write_bytes(whole[:3000] + b"damage" * 20 + whole[3120:])
    poses, said = zip(*pose_together(3), strict=True)
    assert set(poses) == {expected}
    assert "".join(said).count("is compiling") == "".join(said).count("Compiled 1 of 1") == 1
    assert pose_together() == [(expected, "")]


@pytest.mark.process
@pytest.mark.thorough
def test_a_cache_that_cannot_be_written_still_gives_a_pose_and_says_what_to_do(stored):
    [(expected, _)] = pose_together()
    stored.unlink()
    stored.mkdir()
    [(pose, said)] = pose_together()
    assert pose == expected
    assert "Set GREENROOM_CACHE" in said


@pytest.mark.process
@pytest.mark.parametrize("command", ["--help", "stage --help", "send lisa sad --port {port}"])
def test_help_and_send_import_no_compiler(command):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        words = command.format(port=deaf.getsockname()[1]).split()
        imported = subprocess.run([*COMMAND, *words], env=environment, capture_output=True, text=True).stderr
    assert "greenroom.cli" in imported
    assert "numba" not in imported


def test_a_constant_of_a_called_function_is_part_of_the_recipe(monkeypatch):
    before = machine_code.recipe(scale_rows.function)
    assert machine_code.recipe(scale_rows.function) == before
    monkeypatch.setitem(globals(), "FACTOR", 3.0)
    assert machine_code.recipe(scale_rows.function) != before


@pytest.mark.slow
@pytest.mark.parametrize("cores", [1, 2, 7])
def test_every_row_is_done_once_on_any_number_of_cores(monkeypatch, cores):
    monkeypatch.setattr(threads, "core_count", lambda: cores)
    values = np.arange(1003.0)
    threads.in_parallel(scale_rows, len(values), 10, values)
    assert (values == 2 * np.arange(1003)).all()


@pytest.mark.slow
@pytest.mark.parametrize("values", [np.zeros(4, np.float32), np.zeros((2, 2)), np.zeros(8)[::2], [0.0] * 4])
def test_an_array_unlike_its_annotation_is_refused(values):
    with pytest.raises(TypeError):
        scale_rows(0, 4, values)


def test_a_named_tuple_is_refused_if_it_is_another_kind_or_holds_a_wrong_array():
    root, scale, skeletons = np.zeros((0, 3)), np.ones(0), unposed(np.zeros((1, 55, 3)), np.zeros(0, int))
    place_in_world(root, scale, skeletons)
    for wrong in (tuple(skeletons), skeletons._replace(body=np.zeros(0))):
        with pytest.raises(TypeError):
            place_in_world(root, scale, wrong)
    with pytest.raises(TypeError):
        place_in_world(skeletons, scale, skeletons)
