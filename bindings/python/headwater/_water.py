"""Water meshes and floods. Their arrays are read-only views of the library's memory."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._control import run
from ._maps import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Each array but `triangles` has a row for each vertex."""

    origin: tuple[float, float]
    positions: Floats
    """Metres east and north of the map point `origin`, and the height."""
    normals: Floats
    uvs: Floats
    flow: Floats
    """Metres a second, east and north."""
    depth: Floats
    foam: Floats
    opacity: Floats
    triangles: NDArray[np.uint32]
    """Anticlockwise, seen from the front."""

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.positions)} vertices and {len(self.triangles)} triangles>"


@dataclass(frozen=True, eq=False)
class Patches:
    """Puffs of spray and patches of foam, a row for each. `at` is a map point and the water's level."""

    at: Floats
    radius: Floats
    height: Floats
    flow: Floats
    opacity: Floats


@dataclass(frozen=True)
class Waterfall:
    river: str
    lip: list[float]
    landing: list[float]
    drop: float
    width: float
    discharge: float


@dataclass(frozen=True, eq=False)
class Culvert:
    """The mouth of a tunnel."""

    record: dict[str, Any]
    """As in water.json."""
    meshes: dict[str, Mesh] = field(repr=False)
    """masonry, paving, bars, darkness and blocker."""


class Water:
    """The water as an engine draws it. It comes from `World.water`."""

    def __init__(self, handle: _native.Water, origin: tuple[float, float]) -> None:
        fields = _native.water_fields(handle)
        records = json.loads(fields["records"])
        self._handle = handle
        self.surface = Mesh(origin, **fields["surface"])
        self.curtains = Mesh(origin, **fields["curtains"])
        self.spray = Mesh(origin, **fields["spray"])
        self.patches = Patches(**fields["patches"])
        self.falls = [Waterfall(**fall) for fall in records["waterfalls"]]
        self.culverts = [
            Culvert(record, {name: Mesh(origin, **mesh) for name, mesh in meshes.items()})
            for record, meshes in zip(records["culverts"], fields["culvert_meshes"])
        ]


class Polygon(NamedTuple):
    """Rings of map points. The last point does not repeat the first."""

    outline: Floats
    holes: list[Floats]


class Flood:
    """Water over a finished world. It comes from `World.flood` or `World.fill`."""

    def __init__(self, world: _native.Finished, depths: _native.Depths, origin: tuple[float, float]) -> None:
        fields = run(_native.flood_fields, world, depths)
        self._world = world
        self._depths = depths
        self._origin = origin
        self.depth: NDArray[np.float32] = fields["depth"][0]
        """Metres of water over each sample, and 0 where it is dry."""
        self.area: float = fields["area"]
        self.volume: float = fields["volume"]
        self.max_depth: float = fields["max_depth"]
        self.places: dict[str, float] = fields["places"]
        """The depth at each named place."""
        self.protected: dict[str, float] = fields["protected"]
        """The greatest depth in each protected area."""

    @cached_property
    def mesh(self) -> Mesh:
        return Mesh(self._origin, **run(_native.flood_mesh, self._world, self._depths))

    @cached_property
    def outlines(self) -> list[Polygon]:
        """One for each connected sheet of water."""
        return [Polygon(rings[0], rings[1:]) for rings in run(_native.flood_outlines, self._world, self._depths)]
