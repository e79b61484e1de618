import numpy as np

from greenroom.base import recycling

SHAPE = (3, 500_000)


def test_memory_is_used_again_only_when_no_view_of_it_is_left():
    array = recycling.empty(SHAPE, np.float32)
    assert (array.shape, array.dtype, array.flags.writeable) == (SHAPE, np.float32, True)
    address, view = array.ctypes.data, array[1, ::2].view(np.int32)
    del array
    other = recycling.empty(SHAPE, np.float32)
    assert not np.shares_memory(other, view)
    del view
    assert recycling.empty_like(other).ctypes.data == address
