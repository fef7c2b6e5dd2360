"""Whole planets, and patches of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from numpy.typing import ArrayLike

from . import _native
from ._control import run
from ._maps import Floats, points_of
from ._options import LAT_LON_LIMITS, Options, folder_of, lat_lon_of
from ._recipe import AnyPath, Recipe, recipe_of
from ._report import Report, report_from
from ._solution import Mouth
from ._world import Readings, World, readings_from


@dataclass(frozen=True, eq=False)
class PlanetRiver:
    """Its read-only arrays run from source to mouth."""

    name: str
    into: Mouth
    lat_lon: Floats = field(repr=False)
    surface: Floats = field(repr=False)
    width: Floats = field(repr=False)
    depth: Floats = field(repr=False)
    velocity: Floats = field(repr=False)
    discharge: Floats = field(repr=False)
    catchment: Floats = field(repr=False)
    """Square kilometres."""


class Planet:
    """One height function, and the water on it. It comes from `Planet.make` or `Planet.open`."""

    def __init__(self, handle: _native.Planet, recipe: Recipe | None) -> None:
        self._handle = handle
        self._recipe = Recipe(planet={}) if recipe is None else recipe

    @staticmethod
    def make(recipe: Recipe | AnyPath) -> "Planet":
        recipe = recipe_of(recipe)
        return Planet(run(_native.make_planet, recipe._handle), recipe)

    @staticmethod
    def open(folder: AnyPath, recipe: Recipe | AnyPath | None = None) -> "Planet":
        """The planet that was baked or solved there. Given a recipe, it must be that recipe's."""
        known = None if recipe is None else recipe_of(recipe)
        return Planet(run(_native.open_planet, folder, None if known is None else known._handle), known)

    @cached_property
    def id(self) -> str:
        return run(_native.planet_id, self._handle)

    @cached_property
    def rivers(self) -> dict[str, PlanetRiver]:
        rivers = _native.planet_rivers(self._handle)
        return {river["name"]: PlanetRiver(into=Mouth(*river.pop("into")), **river) for river in rivers}

    def query(self, points: ArrayLike) -> Readings:
        """At one latitude and longitude, or at any array of them."""
        array = points_of(points, "points", "(latitude, longitude)", LAT_LON_LIMITS)
        return readings_from(run(_native.query_planet, self._handle, array), array)

    def patch(
        self, at: Sequence[float], size: float | Sequence[float] | None = None, cell_size: float | None = None
    ) -> World:
        """The flat world round a latitude and longitude. What is left out is as in the recipe's `[patch]`."""
        given = {"at": lat_lon_of(at, "at"), "size": size, "cell_size": cell_size}
        recipe = self._recipe.vary(patch={key: value for key, value in given.items() if value is not None})
        return World(run(_native.planet_patch, self._handle, recipe._handle), recipe)

    def bake(self, at: Sequence[float], out: AnyPath) -> Report:
        """As `bake(recipe, out, patch=at)`, without making the planet again."""
        options = Options(folder_of(out), patch=at)
        return report_from(run(_native.bake_patch, self._handle, self._recipe._handle, options))
