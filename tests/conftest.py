"""The fixtures that many folders share, the choice of tests for --quick and --thorough, and their order."""

import gc
import os
from contextlib import suppress
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

import needs
import scheduling
from greenroom.base import garbage
from greenroom.base.compiling.kernels import CAST, CROWDS, IMPORTS

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The test workers already fill the cores.
garbage.collect_less()

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    max_examples=60,
    database=None,
)
settings.load_profile("seeded")

# --quick leaves out every test that has one of these marks. pyproject.toml says what each means.
NOT_QUICK = {"window", "browser", "database", "models", "cluster", "graphics", "process", "slow", "thorough"}
# A test that uses one of these fixtures, directly or through another, gets its mark.
MARK_OF_FIXTURE = {
    "display": "window",
    "browser": "browser",
    "postgres_server": "database",
    "hints": "models",
    "synthesiser": "models",
    "served": "process",
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the marked tests, and keep meshes between runs.")
    parser.addoption("--thorough", action="store_true", help="Run the longest tests too.")
    parser.addoption("--update-references", action="store_true", help="Rewrite tests/references/expected.")


def pytest_itemcollected(item):
    for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
        item.add_marker(MARK_OF_FIXTURE[fixture])


def pytest_collection_modifyitems(config, items):
    is_quick = config.getoption("--quick")
    unwanted = NOT_QUICK if is_quick else set() if config.getoption("--thorough") else {"thorough"}
    left_out = {item for item in items if any(mark.name in unwanted for mark in item.iter_markers())}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
    if hasattr(config, "workerinput") and not is_quick:
        items[:] = scheduling.in_order(items)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # Or each full collection would search every test and every module again.


def pytest_xdist_make_scheduler(config, log):
    return scheduling.FromBothEnds(config, log) if config.getoption("dist") == "loadfile" else None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    needs.running_test = item


@pytest.fixture(scope="session", autouse=True)
def private_cache(pytestconfig, tmp_path_factory, worker_id):
    """Tests build meshes once between them, and leave the user's cache alone.

    A full run starts with none. Quick runs share theirs, as a cache key covers the code that made the mesh. All runs
    share the kernels, which are loaded now, before any test chooses another cache.
    """
    if pytestconfig.getoption("--quick"):
        folder = pytestconfig.cache.mkdir("greenroom")
    else:
        own = tmp_path_factory.getbasetemp()
        folder = (own if worker_id == "master" else own.parent) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GREENROOM_CACHE", str(folder))
        folder.mkdir(exist_ok=True)
        with suppress(FileExistsError):
            (folder / "kernels").symlink_to(pytestconfig.cache.mkdir("kernels"))
        import_module("greenroom.base.compiling.kernel_cache").load_groups(CAST, CROWDS, IMPORTS)
        if not pytestconfig.getoption("--quick"):  # Only now, as the others would have waited for its compiling.
            scheduling.lower_priority_of_background_worker()
        yield


# These fixtures import their helpers when first used, so that a run of one small file starts quickly.


@pytest.fixture(scope="module")
def display():
    from displays import xvfb

    with xvfb() as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so `asyncio.run` cannot be used in the same module."""
    from browsers import chromium

    with chromium() as started:
        yield started


@pytest.fixture
def open_page(browser):
    """Opens an address in a new profile. The test fails if a page throws, logs an error or breaks its policy."""
    from browsers import page_opener

    with page_opener(browser) as opener:
        yield opener


@pytest.fixture(scope="module")
def postgres_server():
    from postgres import postgres

    with postgres() as started:
        yield started


@pytest.fixture(scope="session")
def meshoptimizer():
    """The reference encoder. It needs a C++ compiler, so only CI insists on it."""
    return import_module("meshoptimizer") if os.environ.get("CI") else pytest.importorskip("meshoptimizer")
