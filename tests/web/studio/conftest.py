import pytest

from browsers import WITHOUT_WEBGL, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium(WITHOUT_WEBGL) as started:
        yield started
