import pytest

from browsers import WITHOUT_WEBGL, chromium
from classroom import serving


@pytest.fixture(scope="module")
def browser():
    with chromium(WITHOUT_WEBGL) as started:
        yield started


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("pages") / "data") as it:
        yield it
