"""Hex worlds: the coarse solve, and the detail of any part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._control import run
from ._maps import Floats, Grid, Heightmap, Window, map_from, point_of, window_in
from ._native import InputError
from ._options import folder_of, hex_of
from ._recipe import AnyPath, Recipe, recipe_of
from ._report import Report, report_from
from ._solution import Solution


@dataclass(frozen=True, eq=False)
class HexTable:
    """Each array has a row for each hex of the map."""

    qr: NDArray[np.int64]
    centre: Floats
    height: NDArray[np.float32]
    water: NDArray[np.str_]
    """Each is river, lake or sea. A hex that drains too little for a river has a dry valley."""
    exit: NDArray[np.uint8]
    """The side by which its water leaves. Side 0 leads to q + 1, and the others follow anticlockwise."""
    level: NDArray[np.float32]
    """Of the water where it leaves."""
    discharge: NDArray[np.float32]


class HexMap:
    """The coarse solve, from which any hex is made. It comes from `HexMap.solve` or `HexMap.open`."""

    def __init__(self, handle: _native.Hexes, recipe: Recipe) -> None:
        self._handle = handle
        self._recipe = recipe
        self._fields = run(_native.hex_fields, handle)
        self._range = Window(*self._fields["range"])
        self.id: str = self._fields["id"]
        self.grid = Grid(*self._fields["grid"])
        """The whole map's, however large."""

    @staticmethod
    def solve(recipe: Recipe | AnyPath) -> "HexMap":
        recipe = recipe_of(recipe)
        recipe._require("hexes")
        return HexMap(run(_native.open_hexes, recipe._handle, None), recipe)

    @staticmethod
    def open(folder: AnyPath, recipe: Recipe | AnyPath) -> "HexMap":
        """The solve that was saved there, which must be this recipe's."""
        recipe = recipe_of(recipe)
        recipe._require("hexes")
        return HexMap(run(_native.open_hexes, recipe._handle, Path(folder, "hexes.json")), recipe)

    @cached_property
    def table(self) -> HexTable:
        slots = np.flatnonzero(~np.isnan(self._fields["height"]))
        rows, columns = np.divmod(slots, self._range.columns)
        qr = np.stack([columns + self._range.column, rows + self._range.row], axis=1)
        return HexTable(
            qr,
            qr @ np.array(self._fields["steps"]),
            water=np.array(["river", "lake", "sea"])[self._fields["water"][slots]],
            **{name: self._fields[name][slots] for name in ("height", "exit", "level", "discharge")},
        )

    def __contains__(self, hex: Sequence[int]) -> bool:
        q, r = hex_of(hex)
        column, row = q - self._range.column, r - self._range.row
        if not (0 <= column < self._range.columns and 0 <= row < self._range.rows):
            return False
        return not np.isnan(self._fields["height"][row * self._range.columns + column])

    def _own(self, hex: Sequence[int]) -> tuple[int, int]:
        q, r = hex_of(hex)
        if hex not in self:
            raise InputError(f"{self._recipe._file}: the map has no hex {q},{r}. Give the q and r of one of its hexes.")
        return q, r

    def hex_at(self, point: ArrayLike) -> tuple[int, int]:
        """The q and r of the hex that holds a map point, whether the map has it or not."""
        q, r = _native.hex_at(self._handle, *point_of(point, "point"))
        return q, r

    def window(self, hex: Sequence[int]) -> Window:
        """The least window of the grid that holds a hex."""
        return Window(*run(_native.hex_window, self._handle, *self._own(hex)))

    def ground(self, window: Sequence[int] | None = None) -> Heightmap:
        """The land with its valleys but no channels. Its cost follows the window, whatever the map's size."""
        return map_from(run(_native.hex_ground, self._handle, window_in(self.grid, window)))

    def rivers(self, window: Sequence[int] | None = None) -> Solution:
        """The rivers and lakes that come near a window."""
        return Solution(run(_native.hex_rivers, self._handle, window_in(self.grid, window)), None)

    def bake(self, hex: Sequence[int], out: AnyPath) -> Report:
        """As `bake(recipe, out, hex=hex)`, with no solve."""
        return report_from(run(_native.bake_hex, self._handle, self._recipe._handle, *self._own(hex), folder_of(out)))
