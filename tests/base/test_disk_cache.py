import grimp
import pytest

from greenroom.base.disk_cache import source_files
from greenroom.bodies import cache as figures
from greenroom.bodies.scenery import cache as sets
from greenroom.content.appearance import avatar_files
from greenroom.motion.crowd import baked_clips


def test_a_key_covers_every_module_that_its_maker_imports():
    graph = grimp.build_graph("greenroom", cache_dir=None)
    for maker in (module._CACHE.maker for module in (figures, sets, avatar_files, baked_clips)):
        found = {
            "greenroom." + ".".join(path.with_suffix("").parts).rpartition("greenroom.")[2]
            for path in source_files(maker)
        }
        assert found == {maker, *graph.find_upstream_modules(maker)}
        assert len(found) > 10


def test_a_maker_that_has_moved_is_noticed():
    with pytest.raises(ModuleNotFoundError):
        source_files("greenroom.bodies.gone")
