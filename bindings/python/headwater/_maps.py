"""Heights as arrays, where they lie, and how water drains off them."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._control import run
from ._native import InputError

Floats = NDArray[np.float64]

GREATEST_COORDINATE = 10**9
GREATEST_HEIGHT = 1e6


class Window(NamedTuple):
    """A rectangle of samples, by their index in the whole map. Row 0 is the northernmost."""

    column: int
    row: int
    columns: int
    rows: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """Picks the window out of an array of the whole map."""
        return slice(self.row, self.row + self.rows), slice(self.column, self.column + self.columns)


class Grid(NamedTuple):
    """Where the samples of a north-up map lie. `west` and `north` are its outer edges, and `crs` is WKT or empty."""

    columns: int
    rows: int
    west: float
    north: float
    cell_x: float
    cell_y: float
    crs: str = ""

    @property
    def whole(self) -> Window:
        return Window(0, 0, self.columns, self.rows)

    @property
    def origin(self) -> tuple[float, float]:
        """The map point at the centre of the bottom-left sample."""
        return self.west + self.cell_x / 2, self.north - (self.rows - 0.5) * self.cell_y


def whole_numbers(given: Sequence[int], name: str, form: str) -> tuple[int, ...]:
    """As many as `form` names."""
    try:
        numbers = tuple(operator.index(number) for number in given)
    except TypeError:
        numbers = ()
    if len(numbers) != form.count(",") + 1 or any(abs(number) > GREATEST_COORDINATE for number in numbers):
        raise InputError(f"{name}: expected ({form}) in whole numbers within ±10**9, found {given!r:.60}.")
    return numbers


def window_of(given: Sequence[int]) -> Window:
    return Window(*whole_numbers(given, "window", "column, row, columns, rows"))


def window_in(grid: Grid, given: Sequence[int] | None) -> Window:
    window = grid.whole if given is None else window_of(given)
    rows, columns = window.slices
    if not (0 <= columns.start < columns.stop <= grid.columns and 0 <= rows.start < rows.stop <= grid.rows):
        raise InputError(f"window: {tuple(window)} is empty, or leaves the map of {grid.columns} x {grid.rows}.")
    return window


def points_of(given: ArrayLike, name: str, form: str = "(x, y)", limit: ArrayLike = GREATEST_COORDINATE) -> Floats:
    """Any array whose last axis is a point."""
    points = np.asarray(given, np.float64, order="C")
    if points.shape[-1:] != (2,):
        raise InputError(f"{name}: expected {form}, or an array of them, but its shape is {points.shape}.")
    sound = (np.abs(points) <= np.asarray(limit)).all(axis=-1)
    if not sound.all():
        raise InputError(f"{name}: expected {form} within ±{limit!s}, found {points[~sound][0].tolist()}.")
    return points


def point_of(
    given: ArrayLike, name: str, form: str = "(x, y)", limit: ArrayLike = GREATEST_COORDINATE
) -> tuple[float, float]:
    point = points_of(given, name, form, limit)
    if point.ndim != 1:
        raise InputError(f"{name}: expected one {form}, found an array of shape {point.shape}.")
    return float(point[0]), float(point[1])


class Heightmap:
    """Heights in metres, as `heights[row, column]` with north first and NaN for NoData.

    A C-ordered float32 array is shared, and never changed. Any other is converted once; masked samples become NaN.
    Give the `cell_size` in metres, which puts the centre of the bottom-left sample at (0, 0), or a `grid`.
    """

    def __init__(
        self,
        heights: ArrayLike,
        cell_size: float | None = None,
        *,
        grid: Grid | None = None,
        window: Sequence[int] | None = None,
    ) -> None:
        array = np.asarray(heights)
        if array.ndim != 2 or array.dtype.kind not in "fiu":
            raise InputError(f"heights: expected rows of numbers, found {array.dtype} of shape {array.shape}.")
        if isinstance(heights, np.ma.MaskedArray) and heights.mask.any():
            array = np.array(array, np.float32, order="C")
            array[heights.mask] = np.nan
        rows, columns = array.shape
        if grid is None and cell_size is not None:
            size = float(cell_size)
            grid = Grid(columns, rows, -size / 2, (rows - 0.5) * size, size, size)
        elif grid is None or cell_size is not None:
            raise InputError("a Heightmap needs a cell_size in metres or a grid, and not both.")
        _check_grid(grid)
        self._grid = grid
        self._window = window_in(grid, window)
        if array.shape != (shape := (self._window.rows, self._window.columns)):
            raise InputError(f"heights: expected the shape {shape}, found {array.shape}.")
        self._heights: NDArray[np.float32] = np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])

    @property
    def heights(self) -> NDArray[np.float32]:
        return self._heights

    @property
    def grid(self) -> Grid:
        """The whole map's."""
        return self._grid

    @property
    def window(self) -> Window:
        """The samples of the grid that `heights` holds."""
        return self._window

    @property
    def x(self) -> Floats:
        """Metres east, for each column."""
        return self.grid.west + (np.arange(self.window.columns) + self.window.column + 0.5) * self.grid.cell_x

    @property
    def y(self) -> Floats:
        """Metres north, for each row."""
        return self.grid.north - (np.arange(self.window.rows) + self.window.row + 0.5) * self.grid.cell_y

    def with_heights(self, heights: ArrayLike) -> "Heightmap":
        """Other heights in the same place."""
        return Heightmap(heights, grid=self.grid, window=self.window)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.heights, dtype) if copy else np.asarray(self.heights, dtype)

    def __repr__(self) -> str:
        return f"<Heightmap of {self.window.columns} x {self.window.rows} samples, {self.grid.cell_x:g} m apart>"


def _check_grid(grid: Grid) -> None:
    if min(whole_numbers(grid[:2], "grid", "columns, rows")) < 2:
        raise InputError(f"a map needs two samples or more each way, and this has {grid.columns} x {grid.rows}.")
    for cell in grid.cell_x, grid.cell_y:
        if not 0.001 <= cell <= 100_000:
            raise InputError(f"cell_size: expected a number from 0.001 to 100000 (metres), found {cell}.")
    points_of((grid.west, grid.north), "grid", "(west, north)")


def map_from(fields: tuple[Any, ...]) -> Heightmap:
    heights, grid, window = fields
    return Heightmap(heights, grid=Grid(*grid), window=window)


def whole_ground(ground: Heightmap) -> Heightmap:
    """Checks heights as they go to a stage, since their owner may have changed them."""
    if not isinstance(ground, Heightmap):
        raise TypeError(f"expected a Heightmap, found {type(ground).__name__}. Use Heightmap(array, cell_size).")
    if ground.window != ground.grid.whole:
        raise InputError("this stage needs the whole map. To make a part of a world, use bake(..., window=...).")
    for extreme in np.fmin.reduce(ground.heights, axis=None), np.fmax.reduce(ground.heights, axis=None):
        if math.isnan(extreme):
            raise InputError("heights: all are NaN. Give a map with some ground.")
        if abs(extreme) > GREATEST_HEIGHT:
            raise InputError(f"heights: {extreme:g} is no height in metres. If it stands for NoData, make it NaN.")
    return ground


@dataclass(frozen=True, eq=False)
class Drainage:
    """Where water goes from each sample."""

    directions: NDArray[np.uint8]
    """0 is east, 1 south-east and so on clockwise to 7. 8 leaves the map, and 255 is NoData."""
    catchment: NDArray[np.float32]
    """Square metres that drain through it."""
    filled: NDArray[np.float32]
    """The level to which water would stand if every depression were full."""


def drain(ground: Heightmap) -> Drainage:
    """Routes water by steepest descent, and out of each depression over its lowest pass."""
    directions, catchment, filled = run(_native.drain, whole_ground(ground))
    return Drainage(directions.reshape(ground.heights.shape), catchment[0], filled[0])
