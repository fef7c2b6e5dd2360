import gc

import numpy as np
import pytest
from support import BROOK, HILLS, valley_heights

import headwater as hw


def test_the_library_reads_the_callers_own_samples():
    heights = valley_heights().astype(np.float32)
    ground = hw.Heightmap(heights, 1)
    assert ground.heights is heights

    # A copy made on the way in would not show what is written while the stage runs.
    def raise_a_peak(stage, done):
        heights[20, 30] = 99

    with hw.control(progress=raise_a_peak):
        assert hw.drain(ground).filled[20, 30] == 99


def test_results_are_views_of_the_librarys_memory(ground):
    world = hw.carve(ground, hw.solve(ground, BROOK))
    stations = world.solution.rivers["brook"].stations
    mesh = world.water().surface
    for one, other in (stations.xy, stations.surface), (mesh.positions, mesh.normals):
        assert np.may_share_memory(one, other)  # They are interleaved, as the library's structs are.
    for array in world.ground.heights, stations.xy, mesh.positions, mesh.triangles:
        assert not array.flags.owndata
        with pytest.raises(ValueError):
            array.flags.writeable = True
    own = HILLS.ground().heights
    assert own.flags.writeable and not own.flags.owndata


def test_arrays_outlive_all_that_they_came_from():
    def arrays(lift):
        ground = hw.Heightmap(valley_heights() + lift, 1)
        world = hw.carve(ground, hw.solve(ground, BROOK))
        river = world.solution.rivers["brook"]
        return world.ground.heights[::2], river.stations.surface, world.water().surface.positions

    kept = arrays(0)
    copies = [array.copy() for array in kept]
    gc.collect()
    arrays(100)
    assert all(np.array_equal(array, copy) for array, copy in zip(kept, copies))


def test_no_stage_changes_the_callers_array():
    heights = valley_heights().astype(np.float32)
    ground = hw.Heightmap(heights, 1)
    world = hw.carve(ground, hw.solve(ground, BROOK.vary(network={"min_catchment": 0.002})))
    hw.drain(ground)
    world.verify(edited=heights)
    assert np.array_equal(heights, valley_heights().astype(np.float32))
    assert (world.ground.heights < heights).any()
    assert np.array_equal(world.before(), heights)


@pytest.mark.parametrize(
    "disguise",
    [
        lambda heights: heights.astype(np.float64),
        lambda heights: heights.astype(">f4"),
        np.asfortranarray,
        lambda heights: heights[::-1].copy()[::-1],
        lambda heights: np.repeat(heights, 2, axis=1)[:, ::2],
        np.ndarray.tolist,
    ],
)
def test_any_other_array_is_converted_once(ground, world, disguise):
    converted = hw.Heightmap(disguise(ground.heights), 1)
    assert converted.heights.dtype == np.float32 and converted.heights.flags.c_contiguous
    assert hw.solve(converted, BROOK).id == world.solution.id


def test_masked_samples_are_nodata():
    masked = np.ma.masked_equal(np.array([[1, 2], [-9999, 4]], np.float32), -9999)
    assert np.array_equal(hw.Heightmap(masked, 1), [[1, 2], [np.nan, 4]], equal_nan=True)
    assert masked.data[1, 0] == -9999


@pytest.mark.parametrize(
    "heights, cell_size, message",
    [
        (np.zeros(9), 1, "rows of numbers"),
        (np.zeros((9, 9, 3)), 1, "rows of numbers"),
        (np.zeros((9, 9), complex), 1, "rows of numbers"),
        (np.zeros((1, 9)), 1, "two samples or more"),
        (np.zeros((9, 9)), None, "needs a cell_size"),
        (np.zeros((9, 9)), 0, "cell_size: expected"),
        (np.zeros((9, 9)), np.nan, "cell_size: expected"),
        (np.full((9, 9), np.nan), 1, "all are NaN"),
        (np.diag([np.inf, 1]), 1, "make it NaN"),
        (np.diag([-3.4e38, np.nan]), 1, "make it NaN"),
    ],
)
def test_what_is_no_ground_is_refused(heights, cell_size, message):
    with pytest.raises(hw.InputError, match=message):
        hw.drain(hw.Heightmap(heights, cell_size))


def test_an_array_that_was_reshaped_since_is_refused():
    ground = hw.Heightmap(valley_heights(), 1)
    ground.heights.shape = (129, 97)
    with pytest.raises(hw.InputError, match="changed shape"):
        hw.drain(ground)
