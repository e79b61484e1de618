"""The first run, which compiles every kernel, beside a later one. Run: python benchmarks/compiling.py"""

import os
import subprocess
import sys
import tempfile
import time

POSING = "from greenroom import Stage; Stage.load('school_gate').pose()"


def seconds_to_pose(cache: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", POSING], env=os.environ | {"GREENROOM_CACHE": cache}, check=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(f"From starting Python to a pose, with an empty cache: {seconds_to_pose(folder):.1f} s (target 30)")
        print(f"The same again (baseline): {seconds_to_pose(folder):.1f} s")
