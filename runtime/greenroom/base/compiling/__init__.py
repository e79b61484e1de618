"""Compiling the inner loops with numba, keeping the result on disk, and running it on several cores."""
