"""The solve, and the rivers and lakes that it finds."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._control import run
from ._maps import Floats, Grid, Heightmap, whole_ground
from ._native import InputError
from ._recipe import AnyPath, Recipe, recipe_of


class Mouth(NamedTuple):
    """Where a river ends, and the name of that river or lake."""

    kind: Literal["end", "edge", "river", "lake", "sea"]
    name: str


@dataclass(frozen=True, eq=False)
class Stations:
    """A river from source to mouth, as read-only arrays over the solution. Units are metres and seconds."""

    xy: Floats
    surface: Floats
    """The water's height."""
    width: Floats
    depth: Floats
    velocity: Floats
    discharge: Floats
    corridor: Floats
    """How far to each side the carve may change the ground."""
    kind_code: NDArray[np.uint8]

    @cached_property
    def kind(self) -> NDArray[np.str_]:
        """Each is open, rapids, fall, broad, lake, underground or overrun."""
        kinds: NDArray[np.str_] = np.array(_native.kind_names)[self.kind_code]
        return kinds

    @cached_property
    def distance(self) -> Floats:
        """From the source."""
        return np.cumsum(np.linalg.norm(np.diff(self.xy, axis=0, prepend=self.xy[:1]), axis=1))

    def __len__(self) -> int:
        return len(self.surface)


@dataclass(frozen=True, eq=False)
class River:
    name: str
    into: Mouth
    parent: str
    """The river that it branches from, or empty."""
    stations: Stations = field(repr=False)
    spline: Floats = field(repr=False)
    """The x, y and level of the fewest stations that keep its line within 0.1 m."""


@dataclass(frozen=True, eq=False)
class Lake:
    name: str
    level: float
    outlet: str
    """The river that leaves it, or empty."""
    outline: Floats = field(repr=False)
    islands: list[Floats] = field(repr=False)


class Solution:
    """All that the later stages know about the water. It comes from `solve`, `Solution.read` or a `World`."""

    def __init__(self, handle: _native.Solved, recipe: Recipe | None) -> None:
        fields = _native.solution_fields(handle)
        self._handle = handle
        self._recipe = recipe
        self.id: str = fields["id"]
        """Of the world that it makes."""
        self.sea_level: float | None = fields["sea_level"]
        self.rivers: dict[str, River] = {
            river["name"]: River(into=Mouth(*river.pop("into")), stations=Stations(**river.pop("stations")), **river)
            for river in fields["rivers"]
        }
        self.lakes: dict[str, Lake] = {lake["name"]: Lake(**lake) for lake in fields["lakes"]}

    @staticmethod
    def read(file: AnyPath, ground: Heightmap) -> "Solution":
        """Reads a saved, perhaps edited rivers.json, and refuses it unless it can be carved into this ground."""
        return Solution(run(_native.read_solution, file, whole_ground(ground)), None)

    def json(self) -> str:
        """The text of rivers.json."""
        return run(_native.solution_json, self._handle)

    def __repr__(self) -> str:
        return f"<Solution {self.id}: {len(self.rivers)} rivers, {len(self.lakes)} lakes>"


def solve(ground: Heightmap, recipe: Recipe | AnyPath) -> Solution:
    """Finds the recipe's rivers and lakes on `ground`, which stands in for the recipe's own uncarved ground."""
    recipe = recipe_of(recipe)
    recipe._require("flat")
    whole_ground(ground)
    # Its points are in the file's own system, so the file must tell where they lie on the map.
    land = recipe._opened() if "file" in recipe.values.get("terrain", {}) else None
    if land is not None and Grid(*_native.land_grid(land))[:6] != ground.grid[:6]:
        raise InputError(
            f"{recipe._file}: the heights do not lie on the grid of its terrain file. "
            "Use recipe.ground().with_heights(array), or recipe.vary(terrain=None)."
        )
    return Solution(run(_native.solve, ground, recipe._handle, land), recipe)
