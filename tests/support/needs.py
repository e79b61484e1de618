"""What a test needs from the machine, and the marks that say so."""

import os

import pytest

running_test = None  # tests/conftest.py sets it. Benchmarks, which borrow these helpers, have none.


def require_mark(name):
    """Fails a test that would bring a display, a browser or a database into the quick tier."""
    if running_test and not running_test.get_closest_marker(name):
        pytest.fail(f"this test needs @pytest.mark.{name}, or a fixture that implies it")


def lacking(what):
    """Skip for want of something on this machine, except in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
