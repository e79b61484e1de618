"""The first runs, which compile the kernels, beside later ones. Run: python benchmarks/compiling.py"""

import os
import subprocess
import sys
import tempfile
import time

POSING = "from greenroom import Stage; Stage.load({!r}).pose(crowd=True)"
IMPORTING = "from greenroom.base.compiling import kernel_cache, kernels; kernel_cache.compile_missing(kernels.IMPORTS)"
RUNS = {
    "The first pose of a cast (target 30)": POSING.format("school_gate"),
    "The same again (baseline)": POSING.format("school_gate"),
    "Then the first pose of a crowd": POSING.format("panic"),
    "Then the code for avatars and imported motion": IMPORTING,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for title, program in RUNS.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], env=os.environ | {"GREENROOM_CACHE": folder}, check=True)
            print(f"{title}: {time.perf_counter() - began:.1f} s")
