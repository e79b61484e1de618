"""Other people's avatars, motion and labelled text, which the repository may not hold."""

import os
from pathlib import Path

import pytest


def data_file(*names):
    """Skips where there is no such folder, in CI too, since nothing can install it."""
    folder = os.environ.get("GREENROOM_TEST_DATA")
    if not folder:
        pytest.skip("needs other people's files, in the folder that GREENROOM_TEST_DATA names")
    path = Path(folder, *names)
    assert path.exists(), f"GREENROOM_TEST_DATA has no {'/'.join(names)}"
    return path
