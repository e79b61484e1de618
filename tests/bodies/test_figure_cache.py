import numpy as np
import pytest

from greenroom.bodies import cache
from greenroom.content.appearance.looks import Look

LOOK = Look(hair="bald")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GREENROOM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_prepared_figure_is_read_back_without_building(monkeypatch):
    assert not cache.is_prepared(LOOK, "light")
    built = cache.load_figure(LOOK, "light")
    assert cache.is_prepared(LOOK, "light")
    assert not cache.is_prepared(LOOK, "full")
    assert not cache.is_prepared(Look(hair="bald", top_colour="red"), "light")
    monkeypatch.delattr(cache, "build_figure")
    np.testing.assert_equal(cache.load_figure(LOOK, "light"), built)


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    ],
    ids=["empty", "cut short", "one bit"],
)
def test_a_damaged_file_is_built_again(folder, damage):
    built = cache.load_figure(LOOK, "light")
    (path,) = folder.rglob("*.npz")
    spoiled = damage(path.read_bytes())
    path.write_bytes(spoiled)
    np.testing.assert_equal(cache.load_figure(LOOK, "light"), built)
    assert path.read_bytes() != spoiled


def test_with_nowhere_to_write_figures_are_kept_in_memory(folder):
    folder.write_text("a file, where the folder should be")
    cache.prepare([LOOK], "light")
    assert cache.is_prepared(LOOK, "light")
    assert len(cache.load_figure(LOOK, "light")["body"]["triangles"]) > 1000


def test_the_oldest_files_make_way(folder, monkeypatch):
    monkeypatch.setattr(cache._CACHE, "most_files", 1)
    cache.prepare([LOOK, Look()], "light")
    assert (cache.is_prepared(LOOK, "light"), cache.is_prepared(Look(), "light")) == (False, True)
