import numpy as np
import pytest
from support import BROOK, valley_heights

import headwater as hw


@pytest.fixture(scope="session")
def ground():
    heights = valley_heights().astype(np.float32)
    heights.flags.writeable = False
    return hw.Heightmap(heights, 1)


@pytest.fixture(scope="session")
def world(ground):
    return hw.carve(ground, hw.solve(ground, BROOK))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
