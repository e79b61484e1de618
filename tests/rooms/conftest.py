import pytest

from classroom import serving


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """Each test makes a class of its own on it."""
    with serving(tmp_path_factory.mktemp("rooms") / "data") as started:
        yield started
