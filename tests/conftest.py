import os
from importlib import import_module

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The test workers already fill the cores.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-references", action="store_true", help="Rewrite tests/references/expected.")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory, worker_id):
    """Tests build meshes once between them, and leave the user's cache alone."""
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GREENROOM_CACHE", str((folder if worker_id == "master" else folder.parent) / "cache"))
        yield


@pytest.fixture(scope="session")
def meshoptimizer():
    """The reference encoder. It needs a C++ compiler, so only CI insists on it."""
    return import_module("meshoptimizer") if os.environ.get("CI") else pytest.importorskip("meshoptimizer")
