import pytest

from browsers import chromium
from classroom import serving


@pytest.fixture(scope="module")
def browser():
    """The flat view needs no WebGL, and a page costs far less to draw without it."""
    with chromium(["--disable-gpu", "--disable-software-rasterizer"]) as started:
        yield started


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("pages") / "data") as it:
        yield it
