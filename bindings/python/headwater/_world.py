"""The carve, and what can be asked of a finished world."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._control import run
from ._maps import Floats, Heightmap, map_from, point_of, points_of, whole_ground
from ._native import InputError
from ._options import Options, folder_of
from ._recipe import AnyPath, Recipe
from ._report import Report, report_from
from ._solution import Solution
from ._water import Flood, Water


@dataclass(frozen=True, eq=False)
class Readings:
    """What a world holds at some points. Each array has their shape; `flow` has a last axis for east and north."""

    height: Floats
    """Of the finished ground; NaN where there is none."""
    level: Floats
    """Of open water; NaN where it is dry."""
    depth: Floats
    flow: Floats


def readings_from(fields: dict[str, Any], points: Floats) -> Readings:
    return Readings(**{name: rows.reshape(points.shape[:-1] + rows.shape[1:]) for name, rows in fields.items()})


class World:
    """Carved ground and its solution. It comes from `carve`, `World.open` or `Planet.patch`, and never changes."""

    def __init__(self, handle: _native.Finished, recipe: Recipe | None, *, is_part: bool = False) -> None:
        self._handle = handle
        self._is_part = is_part
        self._recipe = recipe
        self.ground = map_from(_native.world_ground(handle))
        """Carved, and read-only."""
        self.places: dict[str, tuple[float, float]] = _native.world_places(handle)
        """The recipe's named places, and those found for its disks."""

    @staticmethod
    def open(folder: AnyPath) -> "World":
        """Reads a baked folder."""
        return World(run(_native.open_world, folder), None, is_part=Path(folder, "rim.tif").exists())

    @cached_property
    def solution(self) -> Solution:
        return Solution(_native.world_solution(self._handle), self._recipe)

    def before(self) -> Heightmap:
        """A new array of the uncarved ground."""
        return map_from(run(_native.ground_before, self._handle))

    def water(self, **settings: Any) -> Water:
        """Meshes the water. `settings` vary the `[water]` of the recipe that it was solved with."""
        return Water(run(_native.build_water, self._handle, self._water_recipe(settings)), self.ground.grid.origin)

    def _water_recipe(self, settings: dict[str, Any]) -> _native.Recipe:
        recipe = Recipe(terrain={"sea_level": self.solution.sea_level}) if self._recipe is None else self._recipe
        return (recipe.vary(water=settings) if settings else recipe)._handle

    def measure(self) -> dict[str, Any]:
        """The `figures` of a report: lengths, flows, cut and fill."""
        return report_from(run(_native.measure, self._handle)).figures

    def verify(self, water: Water | None = None, *, edited: ArrayLike | None = None, step: float = 0) -> Report:
        """Runs the ground's checks, and the water's if it is given.

        edited: heights to check against these rivers, in place of the world's own.
        step: the metres between two heights that an editor could store them at; 0 for floats.
        """
        if not 0 <= step <= 1000:
            raise InputError(f"step: expected a number from 0 to 1000 (metres), found {step}.")
        other = None if edited is None else whole_ground(self.ground.with_heights(edited))
        return report_from(run(_native.verify, self._handle, None if water is None else water._handle, other, step))

    def query(self, points: ArrayLike) -> Readings:
        """At one map point, or at any array of them."""
        array = points_of(points, "points")
        return readings_from(run(_native.query, self._handle, array), array)

    def flood(self, rise: float) -> Flood:
        """All the water once the rivers have risen by this many metres."""
        return Flood(self._handle, run(_native.flood_by_rise, self._handle, rise), self.ground.grid.origin)

    def fill(self, level: float, at: ArrayLike) -> Flood:
        """The ground under `level` that connects to the map point `at`."""
        depths = run(_native.flood_to_level, self._handle, level, *point_of(at, "at"))
        return Flood(self._handle, depths, self.ground.grid.origin)

    def first_flood(self, greatest: float = 10) -> NDArray[np.float32]:
        """The rise at which each sample gets wet; NaN where the greatest does not reach."""
        return map_from(run(_native.first_flood, self._handle, greatest)).heights

    def preview(self, pixels: int = 1024) -> bytes:
        """A PNG of the shaded relief with its water, this many pixels along its longer side."""
        if not 16 <= pixels <= 8192:
            raise InputError(f"pixels: expected 16 to 8192, found {pixels}.")
        return run(_native.preview, self._handle, pixels)

    def save(self, out: AnyPath, *, only: Literal["solution", "height"] | None = None, **water: Any) -> Report:
        """Writes and verifies a baked folder, as `bake` does. Further keywords are as in `water`."""
        if self._is_part:
            raise InputError("a hex, window or tile would no longer match its neighbours. Copy its folder, or bake it.")
        if only not in ("solution", "height", None):
            raise InputError(f"only: expected 'solution', 'height' or None, found {only!r}.")
        return report_from(run(_native.save, self._handle, self._water_recipe(water), Options(folder_of(out), only)))

    def _repr_png_(self) -> bytes:
        return self.preview(640)

    def __repr__(self) -> str:
        return f"<World {self.solution.id} of {self.ground.grid.columns} x {self.ground.grid.rows} samples>"


def carve(ground: Heightmap, solution: Solution) -> World:
    """Carves a copy of the uncarved ground that the solution was solved on."""
    return World(run(_native.carve, whole_ground(ground), solution._handle), solution._recipe)
